//! What a summary says about items, profiles and a model's fit.

pub(crate) mod correlations;
mod coverage;
mod faults;
mod items;
mod rates;
mod roster;

use std::cmp::Reverse;
use std::collections::HashMap;

pub use correlations::{srmsr, Pair, Rates};
pub use coverage::Coverage;
pub use faults::Fault;
pub use items::{success_by_skills_held, ItemStatistics};
pub use rates::mastery_rates;
pub(crate) use roster::Roster;

use crate::SkillSet;

/// Each distinct profile with its number of students, commonest first.
pub fn count_profiles(profiles: &[SkillSet]) -> Vec<(SkillSet, usize)> {
    let mut counts = HashMap::new();
    profiles.iter().for_each(|&profile| *counts.entry(profile).or_insert(0) += 1);
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_unstable_by_key(|&(profile, count)| (Reverse(count), profile));
    counts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_commonest_profile_comes_first() {
        let profiles = [5, 1 << 63, 2, 1 << 63].map(SkillSet);
        let expected = [(SkillSet(1 << 63), 2), (SkillSet(2), 1), (SkillSet(5), 1)];
        assert_eq!(count_profiles(&profiles), expected);
    }
}
