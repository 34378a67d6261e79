//! Prerequisites among skills, and the profiles that respect them.

mod classify;
mod closure;

use crate::error::ensure;
use crate::skills::MAX_SKILLS;
use crate::{Result, SkillSet};

/// `skill` needs at least one of `any_of`. Several rules for a skill must all hold.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Rule {
    pub skill: usize,
    pub any_of: SkillSet,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Hierarchy {
    rules: Vec<Rule>,
    /// The skills, each after its prerequisites.
    order: Vec<usize>,
}

impl Hierarchy {
    /// No prerequisites: every profile is permitted.
    pub fn flat(n_skills: usize) -> Self {
        Self { rules: Vec::new(), order: (0..n_skills).collect() }
    }

    pub fn new(rules: Vec<Rule>, n_skills: usize) -> Result<Self> {
        ensure((1..=MAX_SKILLS).contains(&n_skills), "there must be 1 to 64 skills")?;
        ensure(
            rules.iter().all(|rule| rule.skill < n_skills),
            "a prerequisite names an unknown skill",
        )?;
        let (mut order, mut placed) = (Vec::new(), SkillSet::NONE);
        while let Some(next) = (0..n_skills).find(|&skill| {
            !placed.has(skill)
                && rules.iter().all(|rule| rule.skill != skill || placed.has_all(rule.any_of))
        }) {
            order.push(next);
            placed = placed.with(next, true);
        }
        ensure(order.len() == n_skills, "the prerequisites form a cycle")?;
        Ok(Self { rules, order })
    }

    pub fn n_skills(&self) -> usize {
        self.order.len()
    }

    /// The profile with every skill.
    #[inline]
    pub fn skills(&self) -> SkillSet {
        SkillSet(u64::MAX >> (MAX_SKILLS - self.n_skills()))
    }

    pub fn rules(&self) -> &[Rule] {
        &self.rules
    }

    /// Whether the two have the same rules, in any order.
    pub fn has_rules_of(&self, other: &Self) -> bool {
        let within = |a: &Self, b: &Self| a.rules.iter().all(|rule| b.rules.contains(rule));
        within(self, other) && within(other, self)
    }

    pub fn permits(&self, profile: SkillSet) -> bool {
        self.within_reach(profile).has_all(profile)
    }

    /// Whether `profile` holds what `skill` needs.
    #[inline]
    pub fn is_ready_for(&self, skill: usize, profile: SkillSet) -> bool {
        self.rules.iter().all(|rule| rule.skill != skill || profile.has_any(rule.any_of))
    }

    /// The skills whose prerequisites `profile` holds.
    #[inline]
    pub fn within_reach(&self, profile: SkillSet) -> SkillSet {
        let unmet = self.rules.iter().filter(|rule| !profile.has_any(rule.any_of));
        unmet.fold(self.skills(), |reach, rule| reach.with(rule.skill, false))
    }

    /// A skill with its prerequisites, theirs, and so on.
    pub(crate) fn resting_on(&self, skill: usize) -> SkillSet {
        let mut found = SkillSet::NONE.with(skill, true);
        loop {
            let rules = self.rules.iter().filter(|rule| found.has(rule.skill));
            let more = SkillSet(rules.fold(found.0, |all, rule| all | rule.any_of.0));
            if std::mem::replace(&mut found, more) == more {
                return found;
            }
        }
    }

    #[inline]
    fn broken_rule(&self, profile: SkillSet) -> Option<&Rule> {
        self.rules.iter().find(|rule| profile.has(rule.skill) && !profile.has_any(rule.any_of))
    }

    /// `profile` without the skills that lack their prerequisites: the largest permitted part of it.
    pub fn prune(&self, profile: SkillSet) -> SkillSet {
        self.prune_from(profile, profile)
    }

    /// [`Self::prune`], which takes fewer rounds the nearer `guess` is to the result.
    #[inline]
    pub(crate) fn prune_from(&self, mut guess: SkillSet, profile: SkillSet) -> SkillSet {
        // The rules have no cycle, so each round settles one more layer of skills.
        loop {
            let kept = SkillSet(profile.0 & self.within_reach(guess).0);
            if kept == guess {
                return kept;
            }
            guess = kept;
        }
    }

    /// The permitted profiles, or `None` if there are more than `limit`.
    pub fn profiles(&self, limit: usize) -> Option<Vec<SkillSet>> {
        let mut profiles = vec![SkillSet::NONE];
        for &skill in &self.order {
            let ready = profiles.iter().filter(|&&profile| self.is_ready_for(skill, profile));
            let grown: Vec<_> = ready.map(|profile| profile.with(skill, true)).collect();
            profiles.extend(grown);
            if profiles.len() > limit {
                return None;
            }
        }
        profiles.sort_unstable_by_key(|profile| profile.listing_key());
        Some(profiles)
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;

    /// Chen and Yan's convergent hierarchy, in which skill 5 needs 3 or 4.
    pub(crate) fn convergent() -> Hierarchy {
        let rules = [(1, 0b1), (2, 0b10), (3, 0b10), (4, 0b1100), (5, 0b10000)];
        Hierarchy::new(
            rules.map(|(skill, bits)| Rule { skill, any_of: SkillSet(bits) }).to_vec(),
            6,
        )
        .unwrap()
    }

    #[test]
    fn profiles_come_in_gdinas_order_up_to_a_limit() {
        let bits: Vec<u64> =
            Hierarchy::flat(3).profiles(8).unwrap().iter().map(|profile| profile.0).collect();
        assert_eq!(bits, [0, 1, 2, 4, 3, 5, 6, 7]);
        assert_eq!(convergent().profiles(64).unwrap().len(), 12);
        assert_eq!(Hierarchy::flat(64).profiles(1000), None);
    }

    #[test]
    fn a_cycle_is_refused() {
        let rules =
            vec![Rule { skill: 0, any_of: SkillSet(2) }, Rule { skill: 1, any_of: SkillSet(1) }];
        assert!(Hierarchy::new(rules, 2).is_err());
    }

    #[test]
    fn pruning_drops_what_lost_its_footing() {
        assert_eq!(convergent().prune(SkillSet(0b110011)), SkillSet(0b000011));
        assert_eq!(convergent().prune(SkillSet(0b111011)), SkillSet(0b111011));
    }
}
