//! A test: its items, the skills that each needs, and the prerequisites among those.

use std::ops::Range;

use crate::error::ensure;
use crate::observations::BLOCK_ITEMS;
use crate::{Hierarchy, Observations, QMatrix, Result, SkillSet};

/// An item's *pattern* is a profile cut down to the item's own skills, as a
/// binary number with its first skill as the lowest bit. A *cell* is an item
/// with one of its patterns. Tables over cells list the items one after another.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Test {
    q: QMatrix,
    hierarchy: Hierarchy,
    first_cells: Vec<usize>,
}

impl Test {
    pub fn new(q: QMatrix, hierarchy: Hierarchy) -> Result<Self> {
        ensure(hierarchy.n_skills() == q.n_skills(), "the hierarchy is for other skills")?;
        // Saturating, because networks take items with too many skills for any table.
        let mut first_cells = vec![0usize];
        for (item, skills) in q.needs().iter().enumerate() {
            let n_patterns = 2usize.saturating_pow(skills.count() as u32);
            first_cells.push(first_cells[item].saturating_add(n_patterns));
        }
        Ok(Self { q, hierarchy, first_cells })
    }

    pub fn q(&self) -> &QMatrix {
        &self.q
    }

    pub fn hierarchy(&self) -> &Hierarchy {
        &self.hierarchy
    }

    pub fn n_items(&self) -> usize {
        self.q.n_items()
    }

    pub fn n_skills(&self) -> usize {
        self.q.n_skills()
    }

    /// The skills of each item.
    #[inline]
    pub fn needs(&self) -> &[SkillSet] {
        self.q.needs()
    }

    pub fn n_cells(&self) -> usize {
        self.first_cells[self.n_items()]
    }

    /// An item's cells, from none of its skills to all of them.
    #[inline]
    pub fn cells(&self, item: usize) -> Range<usize> {
        self.first_cells[item]..self.first_cells[item + 1]
    }

    /// The cell in which a student with `profile` answers `item`.
    #[inline]
    pub fn cell(&self, item: usize, profile: SkillSet) -> usize {
        self.first_cells[item] + profile.pattern(self.needs()[item])
    }

    /// Each cell in turn: its item, and those of the item's skills that it holds.
    pub fn patterns(&self) -> impl Iterator<Item = (usize, SkillSet)> + '_ {
        self.needs().iter().enumerate().flat_map(|(item, &needs)| {
            // Counting within the bits of `needs`.
            let next = move |held: &SkillSet| {
                (*held != needs).then(|| SkillSet(held.0.wrapping_sub(needs.0) & needs.0))
            };
            std::iter::successors(Some(SkillSet::NONE), next).map(move |held| (item, held))
        })
    }

    /// Whether some permitted profile answers in each cell.
    pub fn reachable_cells(&self) -> Vec<bool> {
        let is_reachable = |(item, held): (usize, SkillSet)| {
            // Holding every other skill gives the pattern its best chance.
            self.hierarchy.prune(SkillSet(held.0 | !self.needs()[item].0)).has_all(held)
        };
        self.patterns().map(is_reachable).collect()
    }

    /// The reachable ones of [`Self::patterns`], with each item's in the order of listed profiles.
    pub fn listed_cells(&self) -> Vec<(usize, SkillSet)> {
        let cells = self.patterns().zip(self.reachable_cells());
        let mut cells: Vec<_> =
            cells.filter_map(|(cell, is_reachable)| is_reachable.then_some(cell)).collect();
        cells.sort_unstable_by_key(|&(item, held)| (item, held.listing_key()));
        cells
    }

    /// The skills on which `observations` hold any evidence: an answer to one of their items,
    /// a label, or either for a skill that the hierarchy links them to.
    pub fn assessed_by(&self, observations: &Observations) -> SkillSet {
        let mut answered = vec![0u16; observations.responses().n_blocks()];
        for word in observations.responses().words() {
            answered[usize::from(word.block)] |= word.answered;
        }
        let is_answered =
            |item: &usize| answered[item / BLOCK_ITEMS] >> (item % BLOCK_ITEMS) & 1 == 1;
        let items = (0..self.n_items()).filter(is_answered);
        let direct =
            items.fold(observations.labelled_skills().0, |all, item| all | self.needs()[item].0);
        SkillSet(direct)
            .iter()
            .flat_map(|skill| self.hierarchy.connected_to(skill).iter())
            .collect()
    }

    pub fn check(&self, observations: &Observations) -> Result<()> {
        ensure(
            observations.responses().n_items() == self.n_items(),
            "the responses do not match the items",
        )?;
        ensure(
            self.hierarchy.skills().has_all(observations.labelled_skills()),
            "the labels do not match the skills",
        )
    }
}

#[cfg(test)]
impl Test {
    /// A test without a hierarchy, from each item's skills as bits.
    pub(crate) fn from_bits(needs: &[u64], n_skills: usize) -> Self {
        Self::new(QMatrix::from_bits(needs, n_skills), Hierarchy::flat(n_skills)).unwrap()
    }

    pub(crate) fn in_steps(&self, sizes: &[usize]) -> Self {
        Self::new(self.q.in_steps(sizes), self.hierarchy.clone()).unwrap()
    }

    pub(crate) fn under(&self, hierarchy: Hierarchy) -> Self {
        Self::new(self.q.clone(), hierarchy).unwrap()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hierarchy::tests::convergent;

    #[test]
    fn cells_count_an_items_own_skills_in_binary() {
        let test = Test::from_bits(&[0b010, 0b101], 3);
        assert_eq!((test.cells(0), test.cells(1)), (0..2, 2..6));
        assert_eq!(test.cell(0, SkillSet(0b110)), 1);
        assert_eq!(test.cell(1, SkillSet(0b110)), 4);
        assert!(test.patterns().map(|(item, held)| test.cell(item, held)).eq(0..6));
    }

    #[test]
    fn reachable_cells_are_those_of_the_listed_profiles() {
        let test = Test::from_bits(&(1..64).collect::<Vec<_>>(), 6).under(convergent());
        let mut expected = vec![false; test.n_cells()];
        for profile in test.hierarchy().profiles(64).unwrap() {
            (0..test.n_items()).for_each(|item| expected[test.cell(item, profile)] = true);
        }
        assert_eq!(test.reachable_cells(), expected);
    }

    #[test]
    fn a_skill_is_assessed_by_an_answer_a_label_or_a_link_to_either() {
        let rule = crate::hierarchy::Rule { skill: 2, any_of: SkillSet(2) };
        let test = Test::from_bits(&[1, 2, 4, 8, 16], 5);
        let responses = crate::Responses::of(ndarray::array![[0, 9, 9, 9, 9], [9, 1, 9, 9, 9]]);
        let label = crate::Labels { held: SkillSet::NONE, lacked: SkillSet(16) };
        let labelled = Observations::new(responses.clone(), vec![label; 2]).unwrap();
        assert_eq!(test.assessed_by(&responses.into()), SkillSet(0b00011));
        let ranked = test.under(Hierarchy::new(vec![rule], 5).unwrap());
        assert_eq!(ranked.assessed_by(&labelled), SkillSet(0b10111));
    }

    #[test]
    fn a_hierarchy_of_other_skills_is_refused() {
        assert!(Test::new(QMatrix::from_bits(&[1], 1), Hierarchy::flat(2)).is_err());
    }
}
