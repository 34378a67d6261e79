//! The shares of listed profiles: Dirichlet about the one-factor model.

use std::sync::Arc;

use rand::Rng;

use super::factor::{Factor, LevelTallies};
use super::parts::Learner;
use crate::population::{self, Population, LEVELS};
use crate::random::{accepts, gamma, normal, Generator, Running};
use crate::{Hierarchy, SkillSet};

/// The concentration is log-normal, with a median of this many students for each profile.
pub(super) const CONCENTRATION_PER_PROFILE: f64 = 12.0;
pub(super) const LOG_CONCENTRATION_SD: f64 = 2.0;

#[derive(Debug, Clone)]
pub(super) struct Shares {
    pub values: Vec<f64>,
    profiles: Arc<[SkillSet]>,
    /// The skills whose prerequisites each profile holds.
    within_reach: Vec<SkillSet>,
    n_skills: usize,
    factor: Factor,
    /// Each profile's probability at each level, under `factor`.
    by_level: Vec<[f64; LEVELS]>,
    /// How many students' worth of trust the one-factor model gets.
    concentration: f64,
}

fn base_share(by_level: &[f64; LEVELS]) -> f64 {
    by_level.iter().sum::<f64>() / LEVELS as f64
}

impl Shares {
    pub fn new(profiles: &Arc<[SkillSet]>, hierarchy: &Hierarchy) -> Self {
        let mut shares = Self {
            values: vec![1.0 / profiles.len() as f64; profiles.len()],
            profiles: profiles.clone(),
            within_reach: profiles.iter().map(|&profile| hierarchy.within_reach(profile)).collect(),
            n_skills: hierarchy.n_skills(),
            factor: Factor::new(hierarchy),
            by_level: vec![[0.0; LEVELS]; profiles.len()],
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
        let (mut tallies, mut from_factor) = (LevelTallies::new(self.n_skills), 0.0);
        for (index, &count) in counts.iter().enumerate().filter(|(_, &count)| count > 0) {
            let (profile, levels) = (self.profiles[index], Running::new(self.by_level[index]));
            let weight = self.concentration * levels.total() / LEVELS as f64;
            for earlier in 0..count {
                if rng.random::<f64>() * (weight + f64::from(earlier)) <= weight {
                    tallies.add(profile, self.within_reach[index], levels.pick(rng), 1);
                    from_factor += 1.0;
                }
            }
        }
        (tallies, from_factor)
    }

    fn apply_factor(&mut self) {
        let table = self.factor.table().0;
        let chances: Vec<_> = table.iter().map(|&hold| [hold.map(|p| 1.0 - p), hold]).collect();
        let profiles = self.profiles.iter().zip(&self.within_reach);
        for (by_level, (profile, within_reach)) in self.by_level.iter_mut().zip(profiles) {
            let mut product = [1.0; LEVELS];
            for skill in within_reach.iter() {
                let chances = &chances[skill][usize::from(profile.has(skill))];
                product.iter_mut().zip(chances).for_each(|(product, chance)| *product *= chance);
            }
            *by_level = product;
        }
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
            *share = gamma(f64::from(count) + self.concentration * base_share(by_level), rng);
        }
        let total: f64 = self.values.iter().sum();
        self.values.iter_mut().for_each(|share| *share /= total);
    }

    fn population(&self) -> Population {
        let (profiles, values) = (self.profiles.clone(), self.values.clone());
        Population::Listed(population::Shares { profiles, values })
    }
}

impl From<Shares> for Factor {
    fn from(shares: Shares) -> Self {
        shares.factor
    }
}
