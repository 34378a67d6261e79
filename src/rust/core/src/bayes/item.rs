//! One item's parameters, and the moves that update them from its tallies.

use rand::Rng;

use super::census::ShapeCensus;
use super::logistic;
use super::quality::{Errors, QualityPrior};
use super::shape::{Lifts, SHAPES};
use crate::random::{accepts, normal, pick, Generator};

/// The wrong and the right answers in one cell.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Tally(pub [u32; 2]);

impl Tally {
    pub fn students(self) -> f64 {
        f64::from(self.0[0] + self.0[1])
    }

    #[inline]
    pub fn log_likelihood(self, success: f64) -> f64 {
        let term = |count: u32, p: f64| if count == 0 { 0.0 } else { f64::from(count) * p.ln() };
        term(self.0[0], 1.0 - success) + term(self.0[1], success)
    }
}

#[derive(Debug, Clone)]
pub(super) struct Item {
    pub errors: Errors,
    pub lifts: Lifts,
    /// Room for proposals.
    spare: Lifts,
}

/// Turns a lift into a probability: `guess + (1 - slip - guess) * lift`.
fn success_at(errors: Errors) -> impl Fn(f64) -> f64 {
    let [guess, slip] = errors.map(logistic);
    move |lift| guess + (1.0 - slip - guess) * lift
}

fn log_likelihood(errors: Errors, lifts: &Lifts, tallies: &[Tally]) -> f64 {
    let success = success_at(errors);
    tallies
        .iter()
        .zip(&lifts.values)
        .map(|(tally, &lift)| tally.log_likelihood(success(lift)))
        .sum()
}

impl Item {
    pub fn new(lifts: Lifts) -> Self {
        Self { errors: QualityPrior::START, spare: lifts.clone(), lifts }
    }

    /// With one skill there is no pattern between none and all.
    pub fn has_shape(&self) -> bool {
        self.lifts.n_skills() > 1
    }

    pub fn success(&self) -> impl Iterator<Item = f64> + '_ {
        self.lifts.values.iter().copied().map(success_at(self.errors))
    }

    pub fn update(
        &mut self,
        tallies: &[Tally],
        quality: &QualityPrior,
        census: &mut ShapeCensus,
        rng: &mut Generator,
    ) {
        let mut fit = log_likelihood(self.errors, &self.lifts, tallies);
        for end in 0..2 {
            self.move_error(end, tallies, quality, &mut fit, rng);
        }
        if !self.has_shape() {
            return;
        }
        census.remove(self.lifts.shape);
        self.jump_shape(tallies, census, &mut fit, rng);
        census.add(self.lifts.shape);

        let students: f64 = tallies.iter().map(|tally| tally.students()).sum();
        let step = (10.0 / (100.0 + students).sqrt()) * rng.random_range(0.3..1.5);
        if let Some(prior_gain) = self.spare.nudge_weight(&self.lifts, step, rng) {
            self.consider_spare(prior_gain, tallies, &mut fit, rng);
        }
        self.lifts.move_free_lifts(tallies, success_at(self.errors), rng);
    }

    /// A random-walk step for the guess (`end` 0) or the slip (`end` 1).
    fn move_error(
        &mut self,
        end: usize,
        tallies: &[Tally],
        quality: &QualityPrior,
        fit: &mut f64,
        rng: &mut Generator,
    ) {
        // The answers near this end say how wide the posterior is.
        let near = tallies
            .iter()
            .zip(&self.lifts.values)
            .filter(|(_, &lift)| (lift - end as f64).abs() < 0.25);
        let [wrong, right] = near.fold([0.5; 2], |sum, (tally, _)| {
            [0, 1].map(|answer| sum[answer] + f64::from(tally.0[answer]))
        });
        let precision = quality.precision(end) + wrong * right / (wrong + right);

        let mut errors = self.errors;
        errors[end] += 2.0 * normal(rng) / precision.sqrt();
        // On the logit scale, this is guess < 1 - slip.
        if errors[0] + errors[1] >= 0.0 {
            return;
        }
        let n_skills = self.lifts.n_skills();
        let prior_gain =
            quality.log_density(errors, n_skills) - quality.log_density(self.errors, n_skills);
        let new_fit = log_likelihood(errors, &self.lifts, tallies);
        if accepts(new_fit - *fit + prior_gain, rng) {
            (self.errors, *fit) = (errors, new_fit);
        }
    }

    /// Proposes whole new sets of lifts from the prior: first in a shape that other
    /// items favour, then in any shape, so that one which no item has can take hold.
    fn jump_shape(
        &mut self,
        tallies: &[Tally],
        census: &ShapeCensus,
        fit: &mut f64,
        rng: &mut Generator,
    ) {
        let weights = census.weights();
        for follows_others in [true, false] {
            let shape = if follows_others {
                pick(&weights, rng)
            } else {
                rng.random_range(0..SHAPES.len())
            };
            if !SHAPES[shape].suits(self.lifts.n_skills()) {
                continue;
            }
            let old = self.lifts.shape;
            let prior_gain =
                if follows_others { 0.0 } else { (weights[shape] / weights[old]).ln() };
            // Lifts that fit many students are never drawn by luck, so between free shapes they may stay.
            if SHAPES[shape].is_free() && SHAPES[old].is_free() && rng.random() {
                if accepts(
                    prior_gain + self.lifts.free_log_prior(shape) - self.lifts.free_log_prior(old),
                    rng,
                ) {
                    self.lifts.shape = shape;
                }
            } else {
                self.spare.redraw(shape, rng);
                self.consider_spare(prior_gain, tallies, fit, rng);
            }
        }
    }

    fn consider_spare(
        &mut self,
        prior_gain: f64,
        tallies: &[Tally],
        fit: &mut f64,
        rng: &mut Generator,
    ) {
        let new_fit = log_likelihood(self.errors, &self.spare, tallies);
        if accepts(new_fit - *fit + prior_gain, rng) {
            std::mem::swap(&mut self.lifts, &mut self.spare);
            *fit = new_fit;
        }
    }
}
