//! The one-factor model of the skills: all of them rise with a general ability.

use std::f64::consts::PI;

use super::logistic;
use super::parts::Learner;
use crate::model::crowd::Crowd;
use crate::population::{ability, mean_over_levels, Cohorts, FactorTable, Population, LEVELS};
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

/// For each skill and level, how many who had its prerequisites lack it and hold it.
#[derive(Debug, Clone)]
pub(super) struct LevelTallies(Vec<[[f64; 2]; LEVELS]>);

impl LevelTallies {
    pub fn new(n_skills: usize) -> Self {
        Self(vec![[[0.0; 2]; LEVELS]; n_skills])
    }

    #[inline]
    pub fn add(&mut self, profile: SkillSet, within_reach: SkillSet, level: usize, count: f64) {
        within_reach
            .iter()
            .for_each(|skill| self.0[skill][level][usize::from(profile.has(skill))] += count);
    }

    /// The same for each of a crowd's students, who counts for so many `parts`.
    #[inline(always)]
    pub fn add_crowd(&mut self, crowd: &Crowd, parts: impl Fn(usize) -> u32, parts_of_one: u32) {
        // A student adds to this many skills at once.
        const SKILLS: usize = 16;
        for (group, skills) in self.0.chunks_mut(SKILLS).enumerate() {
            let mut counts = [[[0u32; SKILLS]; 2]; LEVELS];
            let students = crowd.profiles.iter().zip(&crowd.reach).zip(&crowd.levels);
            for (student, ((profile, reach), &level)) in students.enumerate() {
                let (sets, parts) = ([reach.0 & !profile.0, profile.0], parts(student));
                for (counts, set) in counts[usize::from(level) % LEVELS].iter_mut().zip(sets) {
                    let set = (set >> (group * SKILLS)) as u32;
                    for (bit, count) in counts.iter_mut().enumerate() {
                        *count += if set & 1 << bit != 0 { parts } else { 0 };
                    }
                }
            }
            for (bit, own) in skills.iter_mut().enumerate() {
                for (own, counts) in own.as_flattened_mut().iter_mut().zip(counts.as_flattened()) {
                    *own += f64::from(counts[bit]) / f64::from(parts_of_one);
                }
            }
        }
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

/// The intercept of the log-odds of mastery, and their slope on ability.
fn line(easiness: f64, correlation: f64) -> (f64, f64) {
    let odds = correlation.exp();
    (easiness * (1.0 + odds).sqrt(), PI * (odds / 3.0).sqrt())
}

/// The log-odds of mastery at each level.
pub(super) fn log_odds(easiness: f64, correlation: f64) -> [f64; LEVELS] {
    at_levels(line(easiness, correlation))
}

fn at_levels((intercept, slope): (f64, f64)) -> [f64; LEVELS] {
    // The clamp keeps every profile possible.
    std::array::from_fn(|level| (intercept + slope * ability(level)).clamp(-20.0, 20.0))
}

fn log_likelihood(line: (f64, f64), tallies: &[[f64; 2]; LEVELS]) -> f64 {
    let levels = at_levels(line).into_iter().zip(tallies).filter(|(_, tally)| **tally != [0.0; 2]);
    levels.map(|(odds, &[lack, hold])| hold * odds - (lack + hold) * (1.0 + odds.exp()).ln()).sum()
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

    /// The intercept of a skill's log-odds, and their slope on ability.
    pub fn line(&self, skill: usize) -> (f64, f64) {
        line(self.easiness[skill], self.correlation)
    }

    /// With about the mastery rates of a `table`.
    pub fn near(mut self, FactorTable(table): &FactorTable) -> Self {
        let rates = table.iter().map(mean_over_levels);
        self.easiness = rates.map(|rate| (rate / (1.0 - rate)).ln()).collect();
        self
    }

    /// Updates from so many `students` for each skill, whose log-likelihood under a line is `fit`.
    pub fn update_by(
        &mut self,
        students: &[f64],
        fit: impl Fn(usize, (f64, f64)) -> f64,
        rng: &mut Generator,
    ) {
        let skills = students.iter().enumerate();
        let old_fit: f64 =
            skills.map(|(k, &n)| self.move_easiness(k, |line| fit(k, line), n, rng)).sum();
        self.draw_pooled(rng);

        let step = 2.0 / (0.3 + 0.03 * students.iter().sum::<f64>()).sqrt();
        let proposal = self.correlation + step * normal(rng);
        let skills = self.easiness.iter().enumerate();
        let new_fit: f64 =
            skills.map(|(skill, &easiness)| fit(skill, line(easiness, proposal))).sum();
        let log_prior = |logit: f64| {
            CORRELATION_PRIOR.0 * logistic(logit).ln() + CORRELATION_PRIOR.1 * logistic(-logit).ln()
        };
        if accepts(new_fit - old_fit + log_prior(proposal) - log_prior(self.correlation), rng) {
            self.correlation = proposal;
        }
    }

    /// Returns the skill's log-likelihood after the step.
    fn move_easiness(
        &mut self,
        skill: usize,
        fit: impl Fn((f64, f64)) -> f64,
        students: f64,
        rng: &mut Generator,
    ) -> f64 {
        let (old, (mean, variance)) = (self.easiness[skill], self.pooled);
        let new = old + 2.0 * normal(rng) / (1.0 / variance + 0.25 * students).sqrt();
        let log_prior =
            |easiness: f64| -0.5 * (easiness - self.offsets[skill] - mean).powi(2) / variance;
        let [old_fit, new_fit] = [old, new].map(|easiness| fit(line(easiness, self.correlation)));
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
        let students: Vec<f64> =
            tallies.0.iter().map(|own| own.as_flattened().iter().sum()).collect();
        self.update_by(&students, |skill, line| log_likelihood(line, &tallies.0[skill]), rng);
    }

    fn population(&self) -> (Population, Option<Cohorts>) {
        (Population::OneFactor(self.table()), None)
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
