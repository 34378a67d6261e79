//! The two-parameter logistic model: the rival that explains answers by one normal ability.

use std::array::from_fn;

use crate::observations::Row;
use crate::simd::vectorize;
use crate::{Progress, Responses, Result};

/// Ability lies on this many even steps, out to this many standard deviations.
const NODES: usize = 32;
const REACH: f64 = 4.0;
/// Normal priors, as a mean and a precision. They keep a small class's estimates finite.
const INTERCEPT_PRIOR: (f64, f64) = (0.0, 0.25);
const SLOPE_PRIOR: (f64, f64) = (1.0, 1.0);
/// EM stops when no parameter moves by more than this.
const TOLERANCE: f64 = 2e-3;
const MOST_STEPS: usize = 100;

type Line = [f32; NODES];

fn ability(node: usize) -> f64 {
    REACH * (2.0 * node as f64 / (NODES - 1) as f64 - 1.0)
}

#[derive(Debug, Clone, Copy)]
struct Item {
    intercept: f64,
    slope: f64,
}

impl Item {
    fn chance(self, node: usize) -> f64 {
        1.0 / (1.0 + (-self.intercept - self.slope * ability(node)).exp())
    }

    /// One Newton step, given the expected wrong and right answers at each node. Returns its size.
    fn improve(&mut self, [wrong, right]: &[Line; 2]) -> f64 {
        let (mut aa, mut ab, mut bb) = (INTERCEPT_PRIOR.1, 0.0, SLOPE_PRIOR.1);
        let mut a = aa * (INTERCEPT_PRIOR.0 - self.intercept);
        let mut b = bb * (SLOPE_PRIOR.0 - self.slope);
        for node in 0..NODES {
            let (p, x, n) =
                (self.chance(node), ability(node), f64::from(wrong[node] + right[node]));
            let (residual, weight) = (f64::from(right[node]) - n * p, n * p * (1.0 - p));
            (a, b) = (a + residual, b + residual * x);
            (aa, ab, bb) = (aa + weight, ab + weight * x, bb + weight * x * x);
        }
        let step = [bb * a - ab * b, aa * b - ab * a].map(|part| part / (aa * bb - ab * ab));
        let size = step[0].abs().max(step[1].abs());
        // A long step could overshoot.
        self.intercept += step[0] / size.max(1.0);
        self.slope += step[1] / size.max(1.0);
        size
    }
}

pub(super) struct OneAbility {
    log_prior: Line,
    /// For each item, the log of the chance of a wrong and of a right answer at each node.
    terms: Vec<[Line; 2]>,
}

impl OneAbility {
    /// The posterior mode, by EM.
    pub fn fit(responses: &Responses, progress: Progress) -> Result<Self> {
        let mut items = vec![Item { intercept: 0.0, slope: 1.0 }; responses.n_items()];
        for _ in 0..MOST_STEPS {
            let model = Self::new(&items);
            let counts = vectorize!(|_simd| model.expected_counts(responses, progress))?;
            let steps = items.iter_mut().zip(&counts).map(|(item, counts)| item.improve(counts));
            if steps.fold(0.0, f64::max) < TOLERANCE {
                break;
            }
        }
        progress.advance(1.0)?;
        Ok(Self::new(&items))
    }

    fn new(items: &[Item]) -> Self {
        let terms = items.iter().map(|item| {
            let chances: [f64; NODES] = from_fn(|node| item.chance(node).clamp(1e-9, 1.0 - 1e-9));
            [chances.map(|p| (1.0 - p).ln() as f32), chances.map(|p| p.ln() as f32)]
        });
        Self {
            log_prior: from_fn(|node| -0.5 * ability(node).powi(2) as f32),
            terms: terms.collect(),
        }
    }

    #[inline(always)]
    fn posterior(&self, row: Row) -> Line {
        let mut line = self.log_prior;
        for (item, right) in row.answers() {
            let terms = &self.terms[item][usize::from(right)];
            line.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
        }
        let peak = line.into_iter().fold(f32::MIN, f32::max);
        // The floor keeps weights from becoming subnormal numbers, which are slow.
        line.iter_mut().for_each(|value| *value = (*value - peak).max(-50.0).exp());
        let scale = line.iter().sum::<f32>().recip();
        line.map(|weight| weight * scale)
    }

    #[inline(always)]
    fn expected_counts(&self, responses: &Responses, progress: Progress) -> Result<Vec<[Line; 2]>> {
        let mut counts = vec![[[0.0; NODES]; 2]; self.terms.len()];
        for row in responses.rows() {
            progress.check()?;
            let posterior = self.posterior(row);
            for (item, right) in row.answers() {
                let counts = &mut counts[item][usize::from(right)];
                counts.iter_mut().zip(&posterior).for_each(|(count, weight)| *count += weight);
            }
        }
        Ok(counts)
    }

    /// The chance of a right answer to any item, for a student with these answers.
    pub fn chances_given(&self, row: Row) -> impl Fn(usize) -> f64 + '_ {
        let posterior = self.posterior(row);
        move |item| {
            let nodes = posterior.iter().zip(&self.terms[item][1]);
            nodes.map(|(weight, log)| f64::from(weight * log.exp())).sum()
        }
    }
}

#[cfg(test)]
pub(super) mod tests {
    use rand::Rng;

    use super::*;
    use crate::random::{normal, stream};

    fn true_item(item: usize) -> Item {
        Item { intercept: (item % 5) as f64 / 2.0 - 1.0, slope: 0.8 + (item % 3) as f64 / 2.0 }
    }

    pub fn students_of_one_ability(n_students: usize, n_items: usize) -> Responses {
        let (mut responses, mut rng) = (Responses::new(n_items), stream(5, 0));
        for _ in 0..n_students {
            let ability = normal(&mut rng);
            responses.push_complete(|item| {
                let Item { intercept, slope } = true_item(item);
                rng.random::<f64>() < 1.0 / (1.0 + (-intercept - slope * ability).exp())
            });
        }
        responses
    }

    #[test]
    fn the_true_curves_are_recovered() {
        let responses = students_of_one_ability(8000, 15);
        let model = OneAbility::fit(&responses, Progress::unwatched()).unwrap();
        for (item, [_, right]) in model.terms.iter().enumerate() {
            for node in [12, 16, 20] {
                assert!((f64::from(right[node].exp()) - true_item(item).chance(node)).abs() < 0.03);
            }
        }
    }
}
