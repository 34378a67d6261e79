//! The prior that pools shapes across a test's items.

use super::shape::{Shape, SHAPES};
use crate::random::{accepts, normal, Generator};
use crate::Gate;

/// How many items have each shape. The shapes' weights are summed out under a
/// Dirichlet prior, so a shape that suits some items becomes likelier for the rest.
#[derive(Debug, Clone)]
pub(super) struct ShapeCensus {
    counts: [f64; SHAPES.len()],
    /// The Dirichlet's total. It is small where a test's items all work alike.
    variety: f64,
}

/// The median of the variety's prior, whose log has a standard deviation of 1.
pub(super) const USUAL_VARIETY: f64 = 0.6;

/// Most Q-matrices list the skills that an item cannot be solved without, so DINA comes first.
pub(super) fn prior_share(shape: usize) -> f64 {
    let (all, any) = (0.45, 0.1);
    match SHAPES[shape] {
        Shape::Gated(Gate::AllSkills) => all,
        Shape::Gated(Gate::AnySkill) => any,
        _ => (1.0 - all - any) / (SHAPES.len() - 2) as f64,
    }
}

impl ShapeCensus {
    pub fn new() -> Self {
        Self { counts: [0.0; SHAPES.len()], variety: 2.0 }
    }

    pub fn add(&mut self, shape: usize) {
        self.counts[shape] += 1.0;
    }

    pub fn remove(&mut self, shape: usize) {
        self.counts[shape] -= 1.0;
    }

    /// In proportion to the prior probability of each shape for an item that is not counted.
    pub fn weights(&self) -> [f64; SHAPES.len()] {
        std::array::from_fn(|shape| self.counts[shape] + self.variety * prior_share(shape))
    }

    pub fn update(&mut self, rng: &mut Generator) {
        let rising = |from: f64, steps: f64| {
            if steps > 0.0 {
                libm::lgamma(from + steps) - libm::lgamma(from)
            } else {
                0.0
            }
        };
        let log_density = |variety: f64| {
            let shapes = self
                .counts
                .iter()
                .enumerate()
                .map(|(shape, &count)| rising(variety * prior_share(shape), count));
            let log_prior = -0.5 * (variety / USUAL_VARIETY).ln().powi(2);
            log_prior + shapes.sum::<f64>() - rising(variety, self.counts.iter().sum())
        };
        let proposal = self.variety * (1.5 * normal(rng)).exp();
        if accepts(log_density(proposal) - log_density(self.variety), rng) {
            self.variety = proposal;
        }
    }
}

#[cfg(test)]
mod tests {
    use ndarray::Array1;

    use super::*;
    use crate::random::{pick, stream};

    #[test]
    fn with_shapes_drawn_from_the_prior_the_variety_keeps_its_own() {
        let (mut census, mut rng) = (ShapeCensus::new(), stream(1, 0));
        let logs = Array1::from_shape_simple_fn(100_000, || {
            census.counts.fill(0.0);
            (0..8).for_each(|_| census.add(pick(&census.weights(), &mut rng)));
            census.update(&mut rng);
            (census.variety / USUAL_VARIETY).ln()
        });
        assert!(logs.mean().unwrap().abs() < 0.05 && (logs.std(0.0) - 1.0).abs() < 0.05);
    }
}
