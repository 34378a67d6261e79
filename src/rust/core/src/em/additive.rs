//! The additive model's M-step, which has no closed form.
//!
//! The objective is concave in the intercept and the effects, and the bounds on the
//! probabilities are linear in them. A primal-dual interior-point method solves that
//! in a dozen Newton steps, also when the best point lies on a bound, as it often does.

use crate::SkillSet;

/// Success probabilities stay this far from 0 and 1, as in the GDINA package.
pub(super) const MARGIN: f64 = 1e-4;

const MAX_STEPS: usize = 60;
/// The log-likelihood per answer that may be left ungained.
const SHORTFALL: f64 = 1e-13;
/// Each step aims at this fraction of the present shortfall.
const CENTRING: f64 = 0.05;
/// A step covers at most this much of the way to a bound.
const REACH: f64 = 0.99;

/// A cell that some profile reaches. Pairs are for the lower bound, then the upper.
struct Cell {
    /// The parameters that add up to its probability: bit 0 is the intercept.
    terms: SkillSet,
    wrong: f64,
    right: f64,
    success: f64,
    multipliers: [f64; 2],
}

impl Cell {
    fn slacks(&self) -> [f64; 2] {
        [self.success - MARGIN, 1.0 - MARGIN - self.success]
    }

    fn slope(&self) -> f64 {
        self.right / self.success - self.wrong / (1.0 - self.success)
    }

    fn curvature(&self) -> f64 {
        self.right / self.success.powi(2) + self.wrong / (1.0 - self.success).powi(2)
    }

    /// How the multipliers move when the probability moves by `change`.
    fn multiplier_changes(&self, change: f64, target: f64) -> [f64; 2] {
        let ([below, above], [low, high]) = (self.slacks(), self.multipliers);
        [(target - low * change) / below - low, (target + high * change) / above - high]
    }
}

pub(super) fn maximise(answers: &[[f64; 2]], reachable: &[bool], success: &mut [f64]) {
    let total: f64 = answers.iter().flatten().sum();
    if total == 0.0 {
        return;
    }
    let terms = |pattern: usize| SkillSet((pattern as u64) << 1 | 1);
    let patterns = (0..answers.len()).filter(|&pattern| reachable[pattern]);
    let mut cells: Vec<Cell> = patterns
        .map(|pattern| Cell {
            terms: terms(pattern),
            wrong: answers[pattern][0] / total,
            right: answers[pattern][1] / total,
            success: 0.5,
            multipliers: [1.0 / answers.len() as f64; 2],
        })
        .collect();
    let mut effects = vec![0.0; 1 + answers.len().ilog2() as usize];
    effects[0] = 0.5;
    for _ in 0..MAX_STEPS {
        if !improve(&mut cells, &mut effects) {
            break;
        }
    }
    for (pattern, success) in success.iter_mut().enumerate() {
        *success = sum(&effects, terms(pattern)).clamp(MARGIN, 1.0 - MARGIN);
    }
}

fn sum(effects: &[f64], terms: SkillSet) -> f64 {
    terms.iter().map(|term| effects[term]).sum()
}

/// Takes one Newton step, and says whether another is needed.
fn improve(cells: &mut [Cell], effects: &mut [f64]) -> bool {
    let shortfall_of = |cell: &Cell| {
        cell.slacks()[0] * cell.multipliers[0] + cell.slacks()[1] * cell.multipliers[1]
    };
    let shortfall: f64 = cells.iter().map(shortfall_of).sum();
    let target = (CENTRING * shortfall).max(SHORTFALL / 2.0) / (2 * cells.len()) as f64;
    let direction = newton_direction(cells, effects.len(), target);

    let (mut length, mut largest_change) = (1.0f64, 0.0f64);
    for cell in cells.iter() {
        let change = sum(&direction, cell.terms);
        let values = cell.slacks().into_iter().chain(cell.multipliers);
        let changes = [change, -change].into_iter().chain(cell.multiplier_changes(change, target));
        for (value, change) in values.zip(changes).filter(|&(_, change)| change < 0.0) {
            length = length.min(-REACH * value / change);
        }
        largest_change = largest_change.max(change.abs());
    }
    for cell in cells {
        let change = sum(&direction, cell.terms);
        let [low, high] = cell.multiplier_changes(change, target);
        cell.multipliers =
            [cell.multipliers[0] + length * low, cell.multipliers[1] + length * high];
        cell.success += length * change;
    }
    effects.iter_mut().zip(direction).for_each(|(effect, change)| *effect += length * change);
    shortfall > SHORTFALL || largest_change > 1e-8
}

fn newton_direction(cells: &[Cell], n_effects: usize, target: f64) -> Vec<f64> {
    let (mut hessian, mut gradient) = (vec![0.0; n_effects * n_effects], vec![0.0; n_effects]);
    for cell in cells {
        let ([below, above], [low, high]) = (cell.slacks(), cell.multipliers);
        let slope = cell.slope() + target / below - target / above;
        let curvature = cell.curvature() + low / below + high / above;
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
        for case in 0..400 {
            let n_cells = 2 << (case % 4);
            // Many counts are zero or nearly so, which puts the best point on a bound.
            let mut count = || rng.random_range(-0.5..1.0f64).max(0.0).powi(6) * 100.0;
            let answers: Vec<[f64; 2]> = (0..n_cells).map(|_| [count(), count()]).collect();
            let mut best = vec![0.5; n_cells];
            maximise(&answers, &vec![true; n_cells], &mut best);
            for _ in 0..200 {
                let size = 10f64.powi(-rng.random_range(1..6));
                let moves: Vec<f64> =
                    (0..5).map(|_| size * f64::from(rng.random_range(-1..=1))).collect();
                let moved =
                    |cell: usize| best[cell] + sum(&moves, SkillSet((cell as u64) << 1 | 1));
                let near: Vec<f64> = (0..n_cells).map(moved).collect();
                if near.iter().all(|p| (MARGIN..=1.0 - MARGIN).contains(p)) {
                    assert!(objective(&answers, &near) <= objective(&answers, &best) + 1e-8);
                }
            }
        }
    }
}
