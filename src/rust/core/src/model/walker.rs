//! One student's answers on one occasion, and what they say as the student's skills change.

use crate::observations::Row;
use crate::{Hierarchy, Labels, SkillSet, Test};

/// It is reused from student to student.
pub(crate) struct Walker<'a> {
    test: &'a Test,
    hierarchy: &'a Hierarchy,
    /// The block and the answered items of each of the student's words.
    answered: Vec<(u16, u16)>,
    /// For each answer, twice its cell, plus one if it was right.
    slots: Vec<u32>,
    /// For each skill, the answers that need it, and how far holding it moves their slots.
    uses: Vec<Vec<(u32, u32)>>,
    profile: SkillSet,
    labels: Labels,
}

impl<'a> Walker<'a> {
    pub fn new(test: &'a Test) -> Self {
        Self {
            test,
            hierarchy: test.hierarchy(),
            answered: Vec::new(),
            slots: Vec::new(),
            uses: vec![Vec::new(); test.n_skills()],
            profile: SkillSet::NONE,
            labels: Labels::NONE,
        }
    }

    pub fn profile(&self) -> SkillSet {
        self.profile
    }

    /// The cell of each of the student's answers, and whether it was right.
    pub fn cells(&self) -> impl Iterator<Item = (usize, bool)> + '_ {
        self.slots.iter().map(|&slot| (slot as usize / 2, slot % 2 == 1))
    }

    /// Turns to another student, who must then be placed.
    pub fn take_up(&mut self, row: Row, labels: Labels) {
        let answered = || row.words().iter().map(|word| (word.block, word.answered));
        // Students often answer the same items as the one before.
        if !answered().eq(self.answered.iter().copied()) {
            self.answered.clear();
            self.answered.extend(answered());
            self.list_items(row);
        }
        let mut slots = self.slots.iter_mut();
        for word in row.words() {
            for (bit, slot) in SkillSet(word.answered.into()).iter().zip(&mut slots) {
                *slot = *slot & !1 | u32::from(word.right >> bit & 1);
            }
        }
        self.labels = labels;
    }

    fn list_items(&mut self, row: Row) {
        self.profile = SkillSet::NONE;
        self.slots.clear();
        self.uses.iter_mut().for_each(Vec::clear);
        for (place, (item, _)) in (0..).zip(row.answers()) {
            let skills = self.test.needs()[item].iter().enumerate();
            skills.for_each(|(bit, skill)| self.uses[skill].push((place, 2 << bit)));
            self.slots.push(2 * self.test.cells(item).start as u32);
        }
    }

    pub fn place(&mut self, profile: SkillSet) {
        SkillSet(self.profile.0 ^ profile.0).iter().for_each(|skill| self.flip(skill));
    }

    /// Every skill that the student's labels allow.
    pub(super) fn fullest_profile(&self) -> SkillSet {
        self.hierarchy.prune(SkillSet(self.hierarchy.skills().0 & !self.labels.lacked.0))
    }

    #[inline]
    pub(super) fn is_labelled(&self, skills: SkillSet) -> bool {
        skills.has_any(self.labels.known())
    }

    /// The skills that are gained or lost if `skill` joins or leaves those `learnt`.
    #[inline]
    pub(super) fn moving(&self, learnt: SkillSet, skill: usize) -> SkillSet {
        let other = self.hierarchy.prune_from(self.profile, SkillSet(learnt.0 ^ 1 << skill));
        SkillSet(other.0 ^ self.profile.0)
    }

    /// 1 if the student lacks a skill, and -1 if they hold it, in wrapping arithmetic.
    #[inline(always)]
    fn direction(&self, skill: usize) -> u32 {
        if self.profile.has(skill) {
            u32::MAX
        } else {
            1
        }
    }

    #[inline]
    pub(super) fn flip(&mut self, skill: usize) {
        let (direction, slots) = (self.direction(skill), self.slots.as_mut_slice());
        self.profile.0 ^= 1 << skill;
        for &(answer, step) in &self.uses[skill] {
            let slot = &mut slots[answer as usize];
            *slot = slot.wrapping_add(step.wrapping_mul(direction));
        }
    }

    /// The log-likelihood with all of `skills` less that with none. The student holds all or none.
    #[inline]
    pub(super) fn joint_evidence(&mut self, skills: SkillSet, terms: &[f32]) -> f32 {
        let first = skills.0.trailing_zeros() as usize;
        let (others, mut total) = (skills.with(first, false), 0.0);
        for skill in others.iter() {
            total += self.evidence(skill, terms);
            self.flip(skill);
        }
        total += self.evidence(first, terms);
        others.iter().for_each(|skill| self.flip(skill));
        total
    }

    /// The log-likelihood with the skill less that without it.
    #[inline]
    fn evidence(&self, skill: usize, terms: &[f32]) -> f32 {
        let (direction, mut change) = (self.direction(skill), 0.0);
        for &(answer, step) in &self.uses[skill] {
            let slot = self.slots[answer as usize];
            let other = slot.wrapping_add(step.wrapping_mul(direction));
            change += terms[other as usize] - terms[slot as usize];
        }
        change * direction as i32 as f32
    }
}
