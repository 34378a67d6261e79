//! Which skills each item needs, and which items are the steps of one question.
//!
//! To the core, each step of a question with partial credit is an item, right or wrong. A student
//! answers it only after passing the step before (Ma and de la Torre, 2016). So the likelihood
//! needs nothing new, and whatever makes up answers must go through [`QMatrix::attempt`].

use std::ops::Range;

use crate::error::ensure;
use crate::{Result, SkillSet};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct QMatrix {
    needs: Vec<SkillSet>,
    n_skills: usize,
    /// Whether each item is a further step of the one above it. Empty if none is.
    follows: Vec<bool>,
}

impl QMatrix {
    pub fn new(needs: Vec<SkillSet>, n_skills: usize) -> Result<Self> {
        ensure(!needs.is_empty(), "there is no item")?;
        ensure(!needs.contains(&SkillSet::NONE), "an item needs no skill")?;
        Ok(Self { needs, n_skills, follows: Vec::new() })
    }

    /// `follows` says whether each item is a further step of the one above it.
    pub fn with_steps(self, follows: Vec<bool>) -> Result<Self> {
        ensure(follows.len() == self.n_items() && !follows[0], "the steps are of other items")?;
        Ok(Self { follows: if follows.contains(&true) { follows } else { Vec::new() }, ..self })
    }

    pub fn n_items(&self) -> usize {
        self.needs.len()
    }

    pub fn n_skills(&self) -> usize {
        self.n_skills
    }

    /// The skills of each item.
    #[inline]
    pub fn needs(&self) -> &[SkillSet] {
        &self.needs
    }

    pub fn has_steps(&self) -> bool {
        !self.follows.is_empty()
    }

    /// The step that must be passed before `item`, which is always the item above it.
    #[inline]
    pub fn step_before(&self, item: usize) -> Option<usize> {
        (self.follows.get(item) == Some(&true)).then(|| item - 1)
    }

    /// All the steps of the question that `item` is part of. Without partial credit, itself alone.
    #[inline]
    pub fn question(&self, item: usize) -> Range<usize> {
        let is_later = |step: &usize| self.step_before(*step).is_some();
        let n_before = (0..=item).rev().take_while(is_later).count();
        item - n_before..item + 1 + (item + 1..).take_while(is_later).count()
    }

    /// Whether `item` is one of several steps. Those are never alike: the first of ten marks is
    /// won by nearly all, and the last by few. A fit that starts by taking them so does not recover.
    pub fn is_one_of_several(&self, item: usize) -> bool {
        self.question(item).len() > 1
    }

    /// The steps of each question in turn.
    pub fn questions(&self) -> impl Iterator<Item = Range<usize>> + '_ {
        let firsts = (0..self.n_items()).filter(|&item| self.step_before(item).is_none());
        firsts.map(|first| self.question(first))
    }

    /// The chance of passing `item` and the steps before it, from that of each once it is reached.
    #[inline]
    pub fn chance_from_start(&self, item: usize, chance: impl Fn(usize) -> f64) -> f64 {
        (self.question(item).start..=item).map(chance).product()
    }

    /// The answers of a student who is set the questions whose first steps are among `items`.
    /// Each goes on until a step is failed, and `is_right` is asked only about those reached.
    #[inline]
    pub fn attempt<'a>(
        &'a self,
        items: impl Iterator<Item = usize> + 'a,
        mut is_right: impl FnMut(usize) -> bool + 'a,
    ) -> impl Iterator<Item = (usize, bool)> + 'a {
        let (mut firsts, mut next) = (items.filter(|&item| self.step_before(item).is_none()), None);
        std::iter::from_fn(move || {
            let item = next.or_else(|| firsts.next())?;
            let right = is_right(item);
            next = (right && self.step_before(item + 1).is_some()).then_some(item + 1);
            Some((item, right))
        })
    }
}

#[cfg(test)]
impl QMatrix {
    /// A Q-matrix from each item's skills as bits, for tests.
    pub(crate) fn from_bits(needs: &[u64], n_skills: usize) -> Self {
        Self::new(needs.iter().copied().map(SkillSet).collect(), n_skills).unwrap()
    }

    /// The same items as questions of so many steps each.
    pub(crate) fn in_steps(&self, sizes: &[usize]) -> Self {
        let follows = sizes.iter().flat_map(|&size| (0..size).map(|step| step > 0));
        self.clone().with_steps(follows.collect()).unwrap()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_item_without_skills_is_refused() {
        assert!(QMatrix::new(vec![SkillSet::NONE], 1).is_err());
    }

    #[test]
    fn an_attempt_takes_whole_questions_as_far_as_the_first_failure() {
        let q = QMatrix::from_bits(&[1; 8], 1).in_steps(&[3, 1, 2, 2]);
        assert!(q.questions().eq([0..3, 3..4, 4..6, 6..8]));
        assert_eq!((q.question(1), q.step_before(5), q.step_before(4)), (0..3, Some(4), None));
        let answers = q.attempt([0, 2, 5, 6].into_iter(), |item| item != 1);
        assert!(answers.eq([(0, true), (1, false), (6, true), (7, true)]));
    }
}
