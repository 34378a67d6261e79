//! One item's parameters, and the moves that update them from its tallies.

use rand::Rng;

use super::census::ShapeCensus;
use super::logistic;
use super::quality::{is_monotone, Errors, QualityPrior};
use super::shape::{Lifts, Shape, SHAPES};
use super::tally::{Evidence, Tally};
use crate::random::{accepts, normal, pick, Generator};

#[derive(Debug, Clone)]
pub(super) struct Item {
    pub errors: Errors,
    pub lifts: Lifts,
    /// Whether an anchor sets its parameters, so that these answers do not move them.
    pub is_pinned: bool,
    /// Room for proposals.
    spare: Lifts,
}

/// Turns a lift into a probability: `guess + (1 - slip - guess) * lift`.
fn success_at(errors: Errors) -> impl Fn(f64) -> f64 {
    let [guess, slip] = errors.map(logistic);
    move |lift| guess + (1.0 - slip - guess) * lift
}

pub(super) fn log_likelihood(errors: Errors, lifts: &Lifts, evidence: Evidence) -> f64 {
    let success = success_at(errors);
    evidence.log_likelihood(|pattern| success(lifts.values[pattern]))
}

/// The tallies of the patterns whose lift is near 0 (`end` 0) or near 1 (`end` 1).
pub(super) fn near_end<'a>(
    end: usize,
    lifts: &'a Lifts,
    evidence: Evidence<'a>,
) -> impl Iterator<Item = &'a Tally> + Clone {
    let is_near = move |lift: f64| (lift - end as f64).abs() < 0.25;
    evidence.tallies.iter().filter(move |tally| is_near(lifts.values[tally.pattern as usize]))
}

/// Their wrong and right answers, with half of each added.
pub(super) fn smoothed_answers<'a>(tallies: impl Iterator<Item = &'a Tally>) -> [f64; 2] {
    tallies
        .fold([0.5; 2], |sum, tally| [0, 1].map(|side| sum[side] + f64::from(tally.answers[side])))
}

impl Item {
    pub fn new(errors: Errors, lifts: Lifts) -> Self {
        Self { errors, is_pinned: false, spare: lifts.clone(), lifts }
    }

    /// Takes a probability of `success` for each pattern. One that is NaN lies midway.
    pub fn pin(&mut self, success: impl Iterator<Item = f64>) {
        // Keeps logits finite, and the two ends apart.
        const MARGIN: f64 = 1e-6;
        let lifts = &mut self.lifts.values;
        lifts.iter_mut().zip(success).for_each(|(lift, p)| *lift = p.clamp(MARGIN, 1.0 - MARGIN));
        let [guess, best] =
            [lifts[0], lifts[lifts.len() - 1]].map(|p| if p.is_nan() { 0.5 } else { p });
        let best = if (best - guess).abs() < MARGIN / 4.0 { guess + MARGIN / 2.0 } else { best };
        for lift in lifts {
            *lift = if lift.is_nan() { 0.5 } else { (*lift - guess) / (best - guess) };
        }
        self.errors = [guess, 1.0 - best].map(|p| (p / (1.0 - p)).ln());
        self.is_pinned = true;
    }

    /// With one skill there is no pattern between none and all, and so no shape.
    /// A pinned item's is not known.
    pub fn shape(&self) -> Option<usize> {
        (self.lifts.n_skills() > 1 && !self.is_pinned).then_some(self.lifts.shape)
    }

    pub fn success(&self) -> impl Iterator<Item = f64> + '_ {
        self.lifts.values.iter().copied().map(success_at(self.errors))
    }

    /// Without their prior, the guess and the slip stay as they are.
    pub fn update(
        &mut self,
        evidence: Evidence,
        quality: Option<&QualityPrior>,
        census: &mut ShapeCensus,
        rng: &mut Generator,
    ) {
        if self.is_pinned {
            return;
        }
        let mut fit = log_likelihood(self.errors, &self.lifts, evidence);
        if let Some(quality) = quality {
            (0..2).for_each(|end| self.move_error(end, evidence, quality, &mut fit, rng));
        }
        if self.shape().is_none() {
            return;
        }
        census.remove(self.lifts.shape);
        self.jump_shape(evidence, census, &mut fit, rng);
        census.add(self.lifts.shape);

        let students: f64 = evidence.tallies.iter().map(Tally::students).sum();
        let step = (10.0 / (100.0 + students).sqrt()) * rng.random_range(0.3..1.5);
        if let Some(prior_gain) = self.spare.nudge_weight(&self.lifts, step, rng) {
            self.consider_spare(prior_gain, evidence, &mut fit, rng);
        }
        self.lifts.move_free_lifts(evidence, success_at(self.errors), rng);
    }

    /// A random-walk step for the guess (`end` 0) or the slip (`end` 1).
    fn move_error(
        &mut self,
        end: usize,
        evidence: Evidence,
        quality: &QualityPrior,
        fit: &mut f64,
        rng: &mut Generator,
    ) {
        // The answers near this end say how wide the posterior is.
        let [wrong, right] = smoothed_answers(near_end(end, &self.lifts, evidence));
        let precision = quality.precision(end) + wrong * right / (wrong + right);

        let mut errors = self.errors;
        errors[end] += 2.0 * normal(rng) / precision.sqrt();
        if !is_monotone(errors) {
            return;
        }
        let n_skills = self.lifts.n_skills();
        let prior_gain =
            quality.log_density(errors, n_skills) - quality.log_density(self.errors, n_skills);
        let new_fit = log_likelihood(errors, &self.lifts, evidence);
        if accepts(new_fit - *fit + prior_gain, rng) {
            (self.errors, *fit) = (errors, new_fit);
        }
    }

    /// Proposes whole new sets of lifts from the prior: first in a shape that other
    /// items favour, then in any shape, so that one which no item has can take hold.
    fn jump_shape(
        &mut self,
        evidence: Evidence,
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
            let is_no_move = shape == self.lifts.shape && matches!(SHAPES[shape], Shape::Gated(_));
            if is_no_move || !SHAPES[shape].suits(self.lifts.n_skills()) {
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
                self.consider_spare(prior_gain, evidence, fit, rng);
            }
        }
    }

    fn consider_spare(
        &mut self,
        prior_gain: f64,
        evidence: Evidence,
        fit: &mut f64,
        rng: &mut Generator,
    ) {
        let new_fit = log_likelihood(self.errors, &self.spare, evidence);
        if accepts(new_fit - *fit + prior_gain, rng) {
            std::mem::swap(&mut self.lifts, &mut self.spare);
            *fit = new_fit;
        }
    }
}
