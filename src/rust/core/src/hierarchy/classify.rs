//! From mastery probabilities to the permitted profile with the most skills right in expectation.
//!
//! "And" rules are solved exactly, in polynomial time. "Or" rules make the problem
//! NP-hard, and are branched on within each group of skills that rules connect.

use ndarray::ArrayView2;

use super::closure::best_closure;
use super::Hierarchy;
use crate::SkillSet;

/// The search of one group ends here, with the best permitted profile so far.
/// That is enough to try every way of meeting nine rules of the form "a or b".
const MAX_BRANCHES: usize = 1 << 10;

impl Hierarchy {
    /// The class of each row of mastery probabilities.
    pub fn classify(&self, mastery: ArrayView2<f64>) -> Vec<SkillSet> {
        let mut row = vec![0.0; mastery.ncols()];
        let classes = mastery.rows().into_iter().map(|student| {
            row.iter_mut().zip(student).for_each(|(copy, &p)| *copy = p);
            self.class_of(&row)
        });
        classes.collect()
    }

    /// The class of one student. In a tie, a skill is dropped rather than its prerequisite added.
    pub fn class_of(&self, mastery: &[f64]) -> SkillSet {
        assert_eq!(mastery.len(), self.n_skills(), "the hierarchy is for other skills");
        let mut class = above(mastery, 0.5);
        while let Some(&rule) = self.broken_rule(class) {
            let group = self.connected_to(rule.skill);
            class = SkillSet(class.0 & !group.0 | Search::best_within(group, self, mastery).0);
        }
        class
    }

    /// A skill, with all that a path of rules links it to.
    pub(crate) fn connected_to(&self, skill: usize) -> SkillSet {
        let mut group = SkillSet::NONE.with(skill, true);
        loop {
            let members = self.rules.iter().map(|rule| rule.any_of.with(rule.skill, true));
            let grown = members.fold(group, |group, members| {
                SkillSet(group.0 | if group.has_any(members) { members.0 } else { 0 })
            });
            if grown == group {
                return group;
            }
            group = grown;
        }
    }
}

fn above(values: &[f64], threshold: f64) -> SkillSet {
    let skills = values.iter().enumerate();
    skills.fold(SkillSet::NONE, |set, (skill, &value)| set.with(skill, value > threshold))
}

/// Branch and bound. A branch settles an "or" rule on one of its prerequisites, and
/// its bound is the best profile that ignores the "or" rules not yet settled.
struct Search<'a> {
    hierarchy: &'a Hierarchy,
    /// Each skill's probability less one half, or zero outside the group.
    gains: Vec<f64>,
    likely: SkillSet,
    /// What each skill needs on this branch.
    needs: Vec<SkillSet>,
    best: SkillSet,
    branches: usize,
}

impl<'a> Search<'a> {
    fn best_within(group: SkillSet, hierarchy: &'a Hierarchy, mastery: &[f64]) -> SkillSet {
        let mut gains = vec![0.0; mastery.len()];
        for skill in group.iter().filter(|&skill| mastery[skill].is_finite()) {
            gains[skill] = mastery[skill] - 0.5;
        }
        let mut needs = vec![SkillSet::NONE; mastery.len()];
        for rule in hierarchy.rules.iter().filter(|rule| rule.any_of.count() == 1) {
            needs[rule.skill].0 |= rule.any_of.0;
        }
        let likely = above(&gains, 0.0);
        let best = hierarchy.prune(likely);
        let mut search = Self { hierarchy, gains, likely, needs, best, branches: 0 };
        search.branch();
        search.best
    }

    fn beats_the_best(&self, profile: SkillSet) -> bool {
        let cost = |profile: SkillSet| -> f64 {
            SkillSet(profile.0 ^ self.likely.0).iter().map(|skill| self.gains[skill].abs()).sum()
        };
        cost(profile) < cost(self.best)
    }

    fn branch(&mut self) {
        if self.branches == MAX_BRANCHES {
            return;
        }
        self.branches += 1;
        let bound = best_closure(&self.gains, &self.needs);
        if !self.beats_the_best(bound) {
            return;
        }
        let permitted = self.hierarchy.prune(bound);
        if self.beats_the_best(permitted) {
            self.best = permitted;
        }
        let Some(&rule) = self.hierarchy.broken_rule(bound) else { return };
        let mut options: Vec<usize> = rule.any_of.iter().collect();
        options.sort_by(|&a, &b| self.gains[b].total_cmp(&self.gains[a]));
        let settled = self.needs[rule.skill];
        for prerequisite in options {
            self.needs[rule.skill] = settled.with(prerequisite, true);
            self.branch();
        }
        self.needs[rule.skill] = settled;
    }
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::super::tests::convergent;
    use super::super::Rule;
    use super::*;
    use crate::random::{stream, Generator};

    /// Each rule offers up to `width` earlier skills.
    fn tangle(n_skills: usize, n_rules: usize, width: usize, rng: &mut Generator) -> Hierarchy {
        let rules = (0..n_rules).map(|_| {
            let skill = rng.random_range(1..n_skills);
            Rule { skill, any_of: (0..width).map(|_| rng.random_range(0..skill)).collect() }
        });
        Hierarchy::new(rules.collect(), n_skills).unwrap()
    }

    fn gain(profile: SkillSet, mastery: &[f64]) -> f64 {
        profile.iter().map(|skill| mastery[skill] - 0.5).sum()
    }

    #[test]
    fn the_class_is_the_best_permitted_profile() {
        let mut rng = stream(1, 0);
        for case in 0..300 {
            let hierarchy = tangle(10, case % 20, 1 + case % 3, &mut rng);
            let profiles = hierarchy.profiles(1 << 10).unwrap();
            for _ in 0..20 {
                let row: [f64; 10] = rng.random();
                let best =
                    profiles.iter().max_by(|&&a, &&b| gain(a, &row).total_cmp(&gain(b, &row)));
                assert_eq!(Some(&hierarchy.class_of(&row)), best);
            }
        }
    }

    #[test]
    fn a_tie_drops_the_skill_and_nan_counts_as_one_half() {
        assert_eq!(convergent().class_of(&[0.0, 1.0, 0.0, 0.0, 0.5, 0.5]), SkillSet::NONE);
        assert_eq!(convergent().class_of(&[f64::NAN, 0.6, 0.0, f64::NAN, 0.0, 0.0]), SkillSet(3));
    }

    #[test]
    fn many_broken_rules_below_one_root_are_each_mended_the_best_way() {
        let parent = |skill: usize| if skill % 2 == 1 { 0 } else { skill - 1 };
        let rule = |skill| Rule { skill, any_of: SkillSet::NONE.with(parent(skill), true) };
        let hierarchy = Hierarchy::new((1..64).map(rule).collect(), 64).unwrap();
        let mut mastery = [0.49, 0.52, 0.48, 0.51].repeat(16);
        mastery.rotate_right(1);
        let expected = (0..64).filter(|skill| skill == &0 || [1, 2].contains(&(skill % 4)));
        assert_eq!(hierarchy.class_of(&mastery), expected.collect());
    }

    #[test]
    fn any_64_skills_near_one_half_get_a_permitted_class_no_worse_than_pruning() {
        let mut rng = stream(2, 0);
        for case in 0..30 {
            let hierarchy = tangle(64, 10 * case, 1 + case % 3, &mut rng);
            let mastery: Vec<f64> = (0..64).map(|_| rng.random_range(0.49..0.51)).collect();
            let class = hierarchy.class_of(&mastery);
            assert_eq!(hierarchy.prune(class), class);
            assert!(gain(class, &mastery) >= gain(hierarchy.prune(above(&mastery, 0.5)), &mastery));
        }
    }
}
