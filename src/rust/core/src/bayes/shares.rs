//! The shares of listed profiles: Dirichlet about the one-factor model.

use std::sync::Arc;

use rand::Rng;

use super::factor::{Factor, LevelTallies};
use super::parts::Learner;
use crate::population::{self, mean_over_levels, Cohorts, Population, LEVELS};
use crate::random::{accepts, gamma, normal, Generator, Running};
use crate::{Hierarchy, SkillSet};

/// The concentration is log-normal, with a median of this many students for each profile.
pub(super) const CONCENTRATION_PER_PROFILE: f64 = 12.0;
pub(super) const LOG_CONCENTRATION_SD: f64 = 2.0;

#[derive(Debug, Clone)]
pub(super) struct Shares {
    pub values: Vec<f64>,
    profiles: Arc<[SkillSet]>,
    hierarchy: Hierarchy,
    factor: Factor,
    /// Each profile's probability at each level, under `factor`.
    by_level: Vec<[f64; LEVELS]>,
    /// How many students' worth of trust the one-factor model gets.
    concentration: f64,
}

impl Shares {
    pub fn new(profiles: &Arc<[SkillSet]>, hierarchy: &Hierarchy) -> Self {
        let mut shares = Self {
            values: vec![1.0 / profiles.len() as f64; profiles.len()],
            profiles: profiles.clone(),
            hierarchy: hierarchy.clone(),
            factor: Factor::new(hierarchy),
            by_level: Vec::new(),
            concentration: 0.0,
        };
        shares.concentration = shares.usual_concentration();
        shares.apply_factor();
        shares
    }

    fn usual_concentration(&self) -> f64 {
        CONCENTRATION_PER_PROFILE * self.profiles.len() as f64
    }

    /// With the shares summed out, each student either copies an earlier one or comes
    /// from the factor model (Polya's urn). Draws which did the latter, and at what level.
    fn trace_to_factor(&self, counts: &[u32], rng: &mut Generator) -> (LevelTallies, f64) {
        let (mut tallies, mut from_factor) = (LevelTallies::new(self.hierarchy.n_skills()), 0.0);
        for (index, &count) in counts.iter().enumerate().filter(|(_, &count)| count > 0) {
            let (profile, levels) = (self.profiles[index], Running::new(self.by_level[index]));
            let weight = self.concentration * levels.total() / LEVELS as f64;
            let within_reach = self.hierarchy.within_reach(profile);
            for earlier in 0..count {
                if rng.random::<f64>() * (weight + f64::from(earlier)) <= weight {
                    tallies.add(profile, within_reach, levels.pick(rng), 1.0);
                    from_factor += 1.0;
                }
            }
        }
        (tallies, from_factor)
    }

    fn apply_factor(&mut self) {
        self.by_level = self.factor.table().by_level(&self.profiles, &self.hierarchy);
    }

    fn move_concentration(&mut self, counts: &[u32], from_factor: f64, rng: &mut Generator) {
        let (students, usual) = (f64::from(counts.iter().sum::<u32>()), self.usual_concentration());
        let log_density = |c: f64| {
            let log_prior = -0.5 * ((c / usual).ln() / LOG_CONCENTRATION_SD).powi(2);
            log_prior + from_factor * c.ln() + libm::lgamma(c) - libm::lgamma(c + students)
        };
        for step in [1.5, 0.4, 0.1] {
            let proposal = self.concentration * (step * normal(rng)).exp();
            if accepts(log_density(proposal) - log_density(self.concentration), rng) {
                self.concentration = proposal;
            }
        }
    }
}

impl Learner for Shares {
    /// The students in each profile.
    type Counts = Vec<u32>;

    fn update(&mut self, counts: &Vec<u32>, rng: &mut Generator) {
        let (tallies, from_factor) = self.trace_to_factor(counts, rng);
        self.factor.update(&tallies, rng);
        self.apply_factor();
        self.move_concentration(counts, from_factor, rng);

        for ((share, by_level), &count) in self.values.iter_mut().zip(&self.by_level).zip(counts) {
            *share = gamma(f64::from(count) + self.concentration * mean_over_levels(by_level), rng);
        }
        let total: f64 = self.values.iter().sum();
        self.values.iter_mut().for_each(|share| *share /= total);
    }

    fn population(&self) -> (Population, Option<Cohorts>) {
        let (profiles, values) = (self.profiles.clone(), self.values.clone());
        (Population::Listed(population::Shares { profiles, values }), None)
    }
}

impl From<Shares> for Factor {
    fn from(shares: Shares) -> Self {
        shares.factor
    }
}
