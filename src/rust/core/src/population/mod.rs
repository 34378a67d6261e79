//! How common the profiles are. Everything that differs between kinds of population is here.

mod cohorts;
mod course;
mod paths;
mod tilts;

use std::collections::HashMap;
use std::sync::Arc;

use rand::distr::weighted::WeightedIndex;
use rand::Rng;

pub use self::cohorts::Cohorts;
pub use self::course::Course;
pub(crate) use self::course::{Chances, Odds};
pub use self::tilts::Tilts;
pub(crate) use self::tilts::{tilt_one, tilted};
use crate::arrangement::Arrangement;
use crate::error::ensure;
use crate::random::{stream, Generator};
use crate::{memory, Error, Hierarchy, Progress, Result, SkillSet};

/// The equally likely levels of general ability in the one-factor model.
pub const LEVELS: usize = 16;
/// The most profiles that can be listed. R refuses far fewer, with a better message.
pub const MAX_PROFILES: usize = 1 << 20;
/// Profiles drawn where they cannot be listed. Implied correlations are then within about 0.003.
const SAMPLED_PROFILES: usize = 1 << 15;

/// The means of the upper eight of 16 equally likely slices of the standard normal.
const UPPER_ABILITIES: [f64; LEVELS / 2] =
    [0.0785, 0.2377, 0.4032, 0.5807, 0.7788, 1.0143, 1.3259, 1.9677];

pub(crate) fn ability(level: usize) -> f64 {
    level
        .checked_sub(LEVELS / 2)
        .map_or_else(|| -UPPER_ABILITIES[LEVELS / 2 - 1 - level], |upper| UPPER_ABILITIES[upper])
}

#[derive(Debug, Clone, PartialEq)]
pub enum Population {
    Listed(Shares),
    OneFactor(FactorTable),
}

/// A share for each of some profiles. Any other profile has none.
#[derive(Debug, Clone, PartialEq)]
pub struct Shares {
    /// The draws of a model have one list between them.
    pub profiles: Arc<[SkillSet]>,
    pub values: Vec<f64>,
}

/// For each skill and level, the probability of mastery for a student who has the prerequisites.
#[derive(Debug, Clone, PartialEq)]
pub struct FactorTable(pub Vec<[f64; LEVELS]>);

impl FactorTable {
    /// `values` holds one skill after another.
    pub fn from_values(values: &[f64]) -> Self {
        let skills = values.chunks_exact(LEVELS);
        Self(skills.map(|levels| std::array::from_fn(|level| levels[level])).collect())
    }

    /// Each profile's probability at each level.
    pub(crate) fn by_level(
        &self,
        profiles: &[SkillSet],
        hierarchy: &Hierarchy,
    ) -> Vec<[f64; LEVELS]> {
        let chances: Vec<_> = self.0.iter().map(|&hold| [hold.map(|p| 1.0 - p), hold]).collect();
        let of_profile = |&profile: &SkillSet| {
            let mut product = [1.0; LEVELS];
            for skill in hierarchy.within_reach(profile).iter() {
                let chances = &chances[skill][usize::from(profile.has(skill))];
                product.iter_mut().zip(chances).for_each(|(product, chance)| *product *= chance);
            }
            product
        };
        profiles.iter().map(of_profile).collect()
    }

    /// The population as shares of the `listed` profiles, or else as it is.
    pub(crate) fn over(
        self,
        listed: Option<&Arc<[SkillSet]>>,
        hierarchy: &Hierarchy,
    ) -> Population {
        let Some(profiles) = listed else { return Population::OneFactor(self) };
        let values = self.by_level(profiles, hierarchy).iter().map(mean_over_levels).collect();
        Population::Listed(Shares { profiles: profiles.clone(), values })
    }
}

pub(crate) fn mean_over_levels(by_level: &[f64; LEVELS]) -> f64 {
    by_level.iter().sum::<f64>() / LEVELS as f64
}

type Rearranger<'a> = Box<dyn Fn(&Population) -> Population + 'a>;

/// What scoring starts from under each of several populations, which are of one kind.
pub(crate) enum Priors<'a> {
    Listed,
    OneFactor(Vec<&'a FactorTable>),
}

impl<'a> Priors<'a> {
    pub fn of(populations: impl IntoIterator<Item = &'a Population>) -> Result<Self> {
        let (mut listed, mut tables) = (Vec::new(), Vec::new());
        for population in populations {
            match population {
                Population::Listed(shares) => listed.push(shares),
                Population::OneFactor(table) => tables.push(table),
            }
        }
        let is_alike = |pair: &[&Shares]| {
            Arc::ptr_eq(&pair[0].profiles, &pair[1].profiles)
                || pair[0].profiles == pair[1].profiles
        };
        ensure(
            listed.is_empty() != tables.is_empty() && listed.windows(2).all(is_alike),
            "a model needs draws, with populations of one kind",
        )?;
        Ok(if tables.is_empty() { Self::Listed } else { Self::OneFactor(tables) })
    }
}

impl Population {
    /// The shares, or the table a skill at a time.
    pub fn values(&self) -> &[f64] {
        match self {
            Self::Listed(shares) => &shares.values,
            Self::OneFactor(table) => table.0.as_flattened(),
        }
    }

    /// The profiles, if they are listed.
    pub fn listed(&self) -> Option<&Arc<[SkillSet]>> {
        match self {
            Self::Listed(shares) => Some(&shares.profiles),
            Self::OneFactor(_) => None,
        }
    }

    /// A population of the same kind with other [`Self::values`].
    pub fn with_values(&self, values: Vec<f64>) -> Self {
        match self {
            Self::Listed(shares) => {
                Self::Listed(Shares { profiles: shares.profiles.clone(), values })
            }
            Self::OneFactor(_) => Self::OneFactor(FactorTable::from_values(&values)),
        }
    }

    pub(crate) fn check(&self, hierarchy: &Hierarchy) -> Result<()> {
        ensure(
            self.values().iter().all(|p| (0.0..=1.0).contains(p)),
            "the population holds a value that is not a probability",
        )?;
        match self {
            Self::Listed(Shares { profiles, values }) => {
                let is_permitted = |&profile: &SkillSet| hierarchy.permits(profile);
                ensure(
                    profiles.len() == values.len() && profiles.iter().all(is_permitted),
                    "the shares do not match the permitted profiles",
                )?;
                ensure(values.iter().any(|&share| share > 0.0), "no profile has a share")
            }
            Self::OneFactor(table) => ensure(
                table.0.len() == hierarchy.n_skills(),
                "the population does not match the skills",
            ),
        }
    }

    /// The profiles of `n` new students.
    pub fn draw_profiles(
        &self,
        hierarchy: &Hierarchy,
        n: usize,
        rng: &mut Generator,
        progress: Progress,
    ) -> Result<Vec<SkillSet>> {
        let mut profiles = memory::with_room(n)?;
        let mut fill = |draw: &mut dyn FnMut() -> SkillSet| {
            (0..n).try_for_each(|_| progress.check().map(|()| profiles.push(draw())))
        };
        match self {
            Self::Listed(shares) => {
                let weights = WeightedIndex::new(&shares.values)
                    .map_err(|cause| Error::Invalid(cause.to_string()))?;
                fill(&mut || shares.profiles[rng.sample(&weights)])?;
            }
            Self::OneFactor(FactorTable(table)) => fill(&mut || {
                let level = rng.random_range(0..LEVELS);
                let learnt = (0..table.len()).filter(|&k| rng.random::<f64>() < table[k][level]);
                hierarchy.prune(learnt.collect())
            })?,
        }
        Ok(profiles)
    }

    /// Profiles that occur, with their shares: all of them, or else a large sample.
    pub fn weighted_profiles(&self, hierarchy: &Hierarchy) -> Result<Vec<(SkillSet, f64)>> {
        if let Self::Listed(Shares { profiles, values }) = self {
            let pairs = profiles.iter().copied().zip(values.iter().copied());
            return Ok(pairs.filter(|&(_, share)| share > 0.0).collect());
        }
        let (rng, nobody) = (&mut stream(0, 0), Progress::unwatched());
        let sample = self.draw_profiles(hierarchy, SAMPLED_PROFILES, rng, nobody)?;
        Ok(sample.into_iter().map(|profile| (profile, 1.0 / SAMPLED_PROFILES as f64)).collect())
    }

    /// The function that takes this population, or one like it, from under the hierarchy `old`
    /// to the arranged skills under `new`. Shares then list all of `new`'s profiles, in its order.
    /// `None` if `new` rules out a listed profile, or if a table would mean something else there.
    pub(crate) fn rearranger<'a>(
        &self,
        arrangement: &'a Arrangement,
        old: &Hierarchy,
        new: &Hierarchy,
    ) -> Option<Rearranger<'a>> {
        let Self::Listed(shares) = self else {
            let rearrange = |table: &Self| {
                let levels = |skill: &usize| &table.values()[skill * LEVELS..][..LEVELS];
                table.with_values(arrangement.skills.iter().flat_map(levels).copied().collect())
            };
            return arrangement
                .hierarchy(old)
                .ok()?
                .has_rules_of(new)
                .then(|| Box::new(rearrange) as _);
        };
        let profiles: Arc<[SkillSet]> = new.profiles(MAX_PROFILES)?.into();
        let place_of: HashMap<SkillSet, usize> = profiles.iter().copied().zip(0..).collect();
        let places =
            shares.profiles.iter().map(|&old| place_of.get(&arrangement.set(old)).copied());
        let places: Vec<usize> = places.collect::<Option<_>>()?;
        Some(Box::new(move |shares: &Self| {
            let mut values = vec![0.0; profiles.len()];
            // A profile that is listed twice has both shares.
            for (&place, share) in places.iter().zip(shares.values()) {
                values[place] = f64::min(values[place] + share, 1.0);
            }
            Self::Listed(Shares { profiles: profiles.clone(), values })
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hierarchy::Rule;

    fn listed(profiles: &[u64], values: &[f64]) -> Population {
        let profiles = profiles.iter().copied().map(SkillSet).collect();
        Population::Listed(Shares { profiles, values: values.to_vec() })
    }

    fn second_needs_first() -> Hierarchy {
        Hierarchy::new(vec![Rule { skill: 1, any_of: SkillSet(1) }], 2).unwrap()
    }

    #[test]
    fn rearranged_shares_add_up_repeats_and_must_be_permitted() {
        let (swap, flat) = (Arrangement { items: vec![], skills: vec![1, 0] }, Hierarchy::flat(2));
        let shares = listed(&[2, 3, 2], &[0.25, 0.25, 0.5]);
        let rearrange = shares.rearranger(&swap, &flat, &second_needs_first()).unwrap();
        assert_eq!(rearrange(&shares), listed(&[0, 1, 3], &[0.0, 0.75, 0.25]));
        assert!(listed(&[1], &[1.0]).rearranger(&swap, &flat, &second_needs_first()).is_none());
    }

    #[test]
    fn a_table_keeps_to_its_own_hierarchy() {
        let table = Population::OneFactor(FactorTable(vec![[0.5; LEVELS]; 2]));
        let (same, ranked) =
            (Arrangement { items: vec![], skills: vec![0, 1] }, second_needs_first());
        assert!(table.rearranger(&same, &ranked, &ranked).is_some());
        assert!(table.rearranger(&same, &ranked, &Hierarchy::flat(2)).is_none());
        let profiles = table.weighted_profiles(&ranked).unwrap();
        assert!(profiles.iter().all(|&(profile, _)| ranked.permits(profile)));
        assert!(Priors::of([&table, &listed(&[0], &[1.0])]).is_err());
    }
}
