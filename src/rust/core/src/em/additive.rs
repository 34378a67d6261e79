//! The additive models' M-step, which has no closed form.
//!
//! Under each link, the objective is concave in the intercept and the effects, and the bounds on the
//! probabilities are linear in them. A primal-dual interior-point method solves that
//! in a dozen Newton steps, also when the best point lies on a bound, as it often does.

use crate::{Link, SkillSet};

/// Success probabilities stay this far from 0 and 1, as in the GDINA package.
pub(super) const MARGIN: f64 = 1e-4;

/// A bound on one M-step's work. EM's next iteration tries again.
const MAX_STEPS: usize = 60;
/// The log-likelihood per answer that may be left ungained, for each unit of the predictor's range.
const SHORTFALL: f64 = 1e-13;
/// Each step aims at this fraction of the present shortfall.
const CENTRING: f64 = 0.05;
/// A step covers at most this much of the way to a bound.
const REACH: f64 = 0.99;
/// The most that a step moves a predictor. The log and logit flatten out, so Newton overshoots.
const LONGEST_MOVE: f64 = 2.0;
/// A predictor that moves further than this is still crossing such a flat.
const LONG_MOVE: f64 = 0.5;

/// A link, with the lowest and highest predictor.
#[derive(Clone, Copy)]
struct Scale {
    link: Link,
    bounds: [f64; 2],
}

/// A cell that some profile reaches. Pairs are for the lower bound, then the upper.
struct Cell {
    /// The parameters that add up to its predictor: bit 0 is the intercept.
    terms: SkillSet,
    wrong: f64,
    right: f64,
    predictor: f64,
    multipliers: [f64; 2],
}

impl Cell {
    fn slacks(&self, scale: Scale) -> [f64; 2] {
        [self.predictor - scale.bounds[0], scale.bounds[1] - self.predictor]
    }

    /// The log-likelihood's first derivative in the predictor, and minus its second.
    fn slope_and_curvature(&self, link: Link) -> (f64, f64) {
        let (right, wrong, p) = (self.right, self.wrong, link.success(self.predictor));
        let q = 1.0 - p;
        match link {
            Link::Identity => (right / p - wrong / q, right / p.powi(2) + wrong / q.powi(2)),
            Link::Log => (right - wrong * p / q, wrong * p / q.powi(2)),
            Link::Logit => (right * q - wrong * p, (right + wrong) * p * q),
        }
    }

    /// How the multipliers move when the predictor moves by `change`.
    fn multiplier_changes(&self, scale: Scale, change: f64, target: f64) -> [f64; 2] {
        let ([below, above], [low, high]) = (self.slacks(scale), self.multipliers);
        [(target - low * change) / below - low, (target + high * change) / above - high]
    }
}

pub(super) fn maximise(link: Link, answers: &[[f64; 2]], reachable: &[bool], success: &mut [f64]) {
    let total: f64 = answers.iter().flatten().sum();
    if total == 0.0 {
        return;
    }
    let scale = Scale { link, bounds: [MARGIN, 1.0 - MARGIN].map(|p| link.predictor(p)) };
    let middle = link.predictor(0.5);
    let terms = |pattern: usize| SkillSet((pattern as u64) << 1 | 1);
    let patterns = (0..answers.len()).filter(|&pattern| reachable[pattern]);
    let mut cells: Vec<Cell> = patterns
        .map(|pattern| Cell {
            terms: terms(pattern),
            wrong: answers[pattern][0] / total,
            right: answers[pattern][1] / total,
            predictor: middle,
            multipliers: [1.0 / answers.len() as f64; 2],
        })
        .collect();
    let mut effects = vec![0.0; 1 + answers.len().ilog2() as usize];
    effects[0] = middle;
    let mut centring = CENTRING;
    for _ in 0..MAX_STEPS {
        let Some(moved) = improve(scale, centring, &mut cells, &mut effects) else { break };
        // A low barrier hides flat directions in rounding, so it waits for those still moving.
        centring = if link != Link::Identity && moved > LONG_MOVE { 0.5 } else { CENTRING };
    }
    for (pattern, success) in success.iter_mut().enumerate() {
        *success = link.success(sum(&effects, terms(pattern))).clamp(MARGIN, 1.0 - MARGIN);
    }
}

fn sum(effects: &[f64], terms: SkillSet) -> f64 {
    terms.iter().map(|term| effects[term]).sum()
}

/// Takes one Newton step, and gives its largest move if another is needed.
fn improve(scale: Scale, centring: f64, cells: &mut [Cell], effects: &mut [f64]) -> Option<f64> {
    let shortfall_of = |cell: &Cell| {
        cell.slacks(scale)[0] * cell.multipliers[0] + cell.slacks(scale)[1] * cell.multipliers[1]
    };
    let shortfall: f64 = cells.iter().map(shortfall_of).sum();
    // A wide scale rounds coarsely near its bounds.
    let allowed = SHORTFALL * (scale.bounds[1] - scale.bounds[0]).ceil();
    let target = (centring * shortfall).max(allowed / 2.0) / (2 * cells.len()) as f64;
    let direction = newton_direction(scale, cells, effects.len(), target);

    let (mut length, mut largest_change) = (1.0f64, 0.0f64);
    for cell in cells.iter() {
        let change = sum(&direction, cell.terms);
        let values = cell.slacks(scale).into_iter().chain(cell.multipliers);
        let changes =
            [change, -change].into_iter().chain(cell.multiplier_changes(scale, change, target));
        for (value, change) in values.zip(changes).filter(|&(_, change)| change < 0.0) {
            length = length.min(-REACH * value / change);
        }
        largest_change = largest_change.max(change.abs());
    }
    length = length.min(LONGEST_MOVE / largest_change);
    for cell in cells {
        let change = sum(&direction, cell.terms);
        let [low, high] = cell.multiplier_changes(scale, change, target);
        cell.multipliers =
            [cell.multipliers[0] + length * low, cell.multipliers[1] + length * high];
        cell.predictor += length * change;
    }
    effects.iter_mut().zip(direction).for_each(|(effect, change)| *effect += length * change);
    (shortfall > allowed || largest_change > 1e-8).then_some(largest_change)
}

fn newton_direction(scale: Scale, cells: &[Cell], n_effects: usize, target: f64) -> Vec<f64> {
    let (mut hessian, mut gradient) = (vec![0.0; n_effects * n_effects], vec![0.0; n_effects]);
    for cell in cells {
        let ([below, above], [low, high]) = (cell.slacks(scale), cell.multipliers);
        let (slope, curvature) = cell.slope_and_curvature(scale.link);
        let slope = slope + target / below - target / above;
        let curvature = curvature + low / below + high / above;
        for row in cell.terms.iter() {
            gradient[row] += slope;
            cell.terms.iter().for_each(|column| hessian[row * n_effects + column] += curvature);
        }
    }
    solve(hessian, gradient)
}

/// Solves a positive semi-definite system. An unknown that rounding leaves undetermined is zero.
fn solve(mut matrix: Vec<f64>, mut values: Vec<f64>) -> Vec<f64> {
    let n = values.len();
    let floors: Vec<f64> = (0..n).map(|row| 1e-15 * matrix[row * n + row]).collect();
    for pivot in 0..n {
        if matrix[pivot * n + pivot] <= floors[pivot] {
            matrix[pivot * n + pivot] = f64::INFINITY;
        }
        for row in pivot + 1..n {
            let factor = matrix[row * n + pivot] / matrix[pivot * n + pivot];
            for column in pivot + 1..n {
                matrix[row * n + column] -= factor * matrix[pivot * n + column];
            }
            values[row] -= factor * values[pivot];
        }
    }
    for row in (0..n).rev() {
        let known: f64 = (row + 1..n).map(|column| matrix[row * n + column] * values[column]).sum();
        values[row] = (values[row] - known) / matrix[row * n + row];
    }
    values
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;
    use crate::random::stream;

    fn objective(answers: &[[f64; 2]], success: &[f64]) -> f64 {
        answers.iter().zip(success).map(|(n, p)| n[0] * (1.0 - p).ln() + n[1] * p.ln()).sum()
    }

    #[test]
    fn no_feasible_neighbour_is_better() {
        let mut rng = stream(5, 0);
        for case in 0..1200 {
            let link = [Link::Identity, Link::Log, Link::Logit][case / 400];
            let n_cells = 2 << (case % 4);
            // Many counts are zero or nearly so, which puts the best point on a bound.
            let mut count = || rng.random_range(-0.5..1.0f64).max(0.0).powi(6) * 100.0;
            let answers: Vec<[f64; 2]> = (0..n_cells).map(|_| [count(), count()]).collect();
            let mut best = vec![0.5; n_cells];
            maximise(link, &answers, &vec![true; n_cells], &mut best);
            assert!(best.iter().all(|p| p.is_finite()));
            for _ in 0..200 {
                let size = 10f64.powi(-rng.random_range(1..6));
                let moves: Vec<f64> =
                    (0..5).map(|_| size * f64::from(rng.random_range(-1..=1))).collect();
                let moved = |cell: usize| {
                    link.success(
                        link.predictor(best[cell]) + sum(&moves, SkillSet((cell as u64) << 1 | 1)),
                    )
                };
                let near: Vec<f64> = (0..n_cells).map(moved).collect();
                if near.iter().all(|p| (MARGIN..=1.0 - MARGIN).contains(p)) {
                    let gain = objective(&answers, &near) - objective(&answers, &best);
                    let allowed = if link == Link::Identity { 1e-8 } else { 1e-6 };
                    assert!(gain <= allowed, "{link:?} leaves {gain} of {answers:?} at {best:?}");
                }
            }
        }
    }
}
