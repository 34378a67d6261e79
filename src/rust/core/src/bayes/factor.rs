//! The one-factor model of the skills: all of them rise with a general ability.

use std::f64::consts::PI;

use super::logistic;
use super::parts::Learner;
use crate::population::{FactorTable, Population, LEVELS};
use crate::random::{accepts, gamma, normal, Generator};
use crate::{Hierarchy, SkillSet};

/// The parameters of a beta distribution.
pub(super) const CORRELATION_PRIOR: (f64, f64) = (0.8, 1.2);
/// The variance of easiness is inverse gamma, with this shape and an exponential scale.
pub(super) const VARIANCE_SHAPE: f64 = 1.5;
pub(super) const MEAN_SCALE: f64 = 0.35;
/// Keeps the variance away from zero, where the chain would stick.
pub(super) const MIN_SCALE: f64 = 0.02;
/// The mean easiness is pulled to zero with the weight of this many skills.
pub(super) const MEAN_WEIGHT: f64 = 8.0;

/// The means of the upper eight of 16 equally likely slices of the standard normal.
const UPPER_ABILITIES: [f64; LEVELS / 2] =
    [0.0785, 0.2377, 0.4032, 0.5807, 0.7788, 1.0143, 1.3259, 1.9677];

fn ability(level: usize) -> f64 {
    level
        .checked_sub(LEVELS / 2)
        .map_or_else(|| -UPPER_ABILITIES[LEVELS / 2 - 1 - level], |upper| UPPER_ABILITIES[upper])
}

/// For each skill and level, how many who had its prerequisites lack it and hold it.
#[derive(Debug, Clone)]
pub(super) struct LevelTallies(Vec<[[u32; 2]; LEVELS]>);

impl LevelTallies {
    pub fn new(n_skills: usize) -> Self {
        Self(vec![[[0; 2]; LEVELS]; n_skills])
    }

    #[inline]
    pub fn add(&mut self, profile: SkillSet, within_reach: SkillSet, level: usize, count: u32) {
        within_reach
            .iter()
            .for_each(|skill| self.0[skill][level][usize::from(profile.has(skill))] += count);
    }
}

#[derive(Debug, Clone)]
pub(super) struct Factor {
    /// Roughly the logit of each skill's mastery rate, whatever the correlation.
    easiness: Vec<f64>,
    /// What a skill's easiness would be if all permitted profiles were about equally common.
    offsets: Vec<f64>,
    /// The mean and variance across skills of easiness less offset.
    pooled: (f64, f64),
    /// The logit of the correlation between the skills' latent scores.
    correlation: f64,
}

/// The log-odds of mastery at each level.
pub(super) fn log_odds(easiness: f64, correlation: f64) -> [f64; LEVELS] {
    let odds = correlation.exp();
    let (intercept, slope) = (easiness * (1.0 + odds).sqrt(), PI * (odds / 3.0).sqrt());
    // The clamp keeps every profile possible.
    std::array::from_fn(|level| (intercept + slope * ability(level)).clamp(-20.0, 20.0))
}

fn log_likelihood(easiness: f64, correlation: f64, tallies: &[[u32; 2]; LEVELS]) -> f64 {
    let levels = log_odds(easiness, correlation)
        .into_iter()
        .zip(tallies)
        .filter(|(_, tally)| **tally != [0, 0]);
    levels
        .map(|(odds, &[lack, hold])| {
            f64::from(hold) * odds - f64::from(lack + hold) * (1.0 + odds.exp()).ln()
        })
        .sum()
}

impl Factor {
    pub fn new(hierarchy: &Hierarchy) -> Self {
        let n_skills = hierarchy.n_skills();
        let all = hierarchy.skills();
        let lost_without = |skill| n_skills - hierarchy.prune(all.with(skill, false)).count();
        let offsets: Vec<f64> =
            (0..n_skills).map(|skill| (lost_without(skill) as f64).ln()).collect();
        Self { easiness: offsets.clone(), offsets, pooled: (0.0, 1.0), correlation: -1.0 }
    }

    pub fn table(&self) -> FactorTable {
        let skills = self.easiness.iter();
        FactorTable(
            skills.map(|&easiness| log_odds(easiness, self.correlation).map(logistic)).collect(),
        )
    }

    /// Returns the skill's log-likelihood after the step.
    fn move_easiness(
        &mut self,
        skill: usize,
        tallies: &[[u32; 2]; LEVELS],
        students: f64,
        rng: &mut Generator,
    ) -> f64 {
        let (old, (mean, variance)) = (self.easiness[skill], self.pooled);
        let new = old + 2.0 * normal(rng) / (1.0 / variance + 0.25 * students).sqrt();
        let log_prior =
            |easiness: f64| -0.5 * (easiness - self.offsets[skill] - mean).powi(2) / variance;
        let [old_fit, new_fit] =
            [old, new].map(|easiness| log_likelihood(easiness, self.correlation, tallies));
        if accepts(new_fit - old_fit + log_prior(new) - log_prior(old), rng) {
            self.easiness[skill] = new;
            return new_fit;
        }
        old_fit
    }

    /// The variance's scale is itself drawn, so the prior can close in on all skills
    /// being half mastered, and can also grow very wide.
    fn draw_pooled(&mut self, rng: &mut Generator) {
        let n_skills = self.easiness.len() as f64;
        let centred =
            || self.easiness.iter().zip(&self.offsets).map(|(easiness, offset)| easiness - offset);
        let (variance, weight) = (self.pooled.1, n_skills + MEAN_WEIGHT);
        let mean = centred().sum::<f64>() / weight + normal(rng) * (variance / weight).sqrt();
        let squares =
            MEAN_WEIGHT * mean * mean + centred().map(|value| (value - mean).powi(2)).sum::<f64>();
        let scale =
            gamma(1.0 + VARIANCE_SHAPE, rng) / (1.0 / MEAN_SCALE + 1.0 / variance) + MIN_SCALE;
        self.pooled =
            (mean, (scale + squares / 2.0) / gamma(VARIANCE_SHAPE + (n_skills + 1.0) / 2.0, rng));
    }
}

impl Learner for Factor {
    type Counts = LevelTallies;

    fn update(&mut self, tallies: &LevelTallies, rng: &mut Generator) {
        let (mut fit, mut observations) = (0.0, 0.0);
        for (skill, tallies) in tallies.0.iter().enumerate() {
            let students = f64::from(tallies.as_flattened().iter().sum::<u32>());
            fit += self.move_easiness(skill, tallies, students, rng);
            observations += students;
        }
        self.draw_pooled(rng);

        let proposal = self.correlation + 2.0 * normal(rng) / (0.3 + 0.03 * observations).sqrt();
        let skills = self.easiness.iter().zip(&tallies.0);
        let new_fit: f64 =
            skills.map(|(&easiness, tallies)| log_likelihood(easiness, proposal, tallies)).sum();
        let log_prior = |logit: f64| {
            CORRELATION_PRIOR.0 * logistic(logit).ln() + CORRELATION_PRIOR.1 * logistic(-logit).ln()
        };
        if accepts(new_fit - fit + log_prior(proposal) - log_prior(self.correlation), rng) {
            self.correlation = proposal;
        }
    }

    fn population(&self) -> Population {
        Population::OneFactor(self.table())
    }
}

#[cfg(test)]
mod tests {
    use ndarray::Array1;

    use super::*;
    use crate::random::stream;

    #[test]
    fn without_data_the_correlation_keeps_its_beta_prior() {
        let (mut factor, mut rng) = (Factor::new(&Hierarchy::flat(2)), stream(1, 0));
        let correlations = Array1::from_shape_simple_fn(50_000, || {
            factor.update(&LevelTallies::new(2), &mut rng);
            logistic(factor.correlation)
        });
        let (a, b) = CORRELATION_PRIOR;
        assert!((correlations.mean().unwrap() - a / (a + b)).abs() < 0.01);
        assert!((correlations.var(0.0) - a * b / (a + b).powi(2) / (a + b + 1.0)).abs() < 0.004);
    }
}
