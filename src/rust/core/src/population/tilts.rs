//! Groups whose shares are common ones, tilted: each skill held multiplies a profile's share by a
//! factor of the group's own. Whatever patterns the skills form, all groups have them.

use ndarray::{Array2, ArrayView1};

use super::Population;
use crate::SkillSet;

#[derive(Debug, Clone, PartialEq)]
pub struct Tilts {
    /// Listed shares, before any tilt.
    pub base: Population,
    /// Groups by skills: the logs of the factors.
    pub logs: Array2<f64>,
}

/// Multiplies the weight of each profile that holds a skill.
#[inline]
pub(crate) fn tilt_one(weights: &mut [f64], profiles: &[SkillSet], skill: usize, factor: f64) {
    for (weight, profile) in weights.iter_mut().zip(profiles) {
        *weight *= if profile.has(skill) { factor } else { 1.0 };
    }
}

/// The `weights` of the profiles under the `logs` of a factor for each skill.
pub(crate) fn tilted(weights: &[f64], profiles: &[SkillSet], logs: ArrayView1<f64>) -> Vec<f64> {
    let mut weights = weights.to_vec();
    for (skill, log) in logs.iter().enumerate() {
        tilt_one(&mut weights, profiles, skill, log.exp());
    }
    weights
}

impl Tilts {
    /// A group's share of each profile.
    pub fn shares(&self, group: usize) -> Vec<f64> {
        let profiles = self.base.listed().expect("a checked base is listed");
        let mut shares = tilted(self.base.values(), profiles, self.logs.row(group));
        let total: f64 = shares.iter().sum();
        shares.iter_mut().for_each(|share| *share /= total);
        shares
    }
}
