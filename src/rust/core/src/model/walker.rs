//! Gibbs sampling of one student's skills, one at a time, under the one-factor model.
//!
//! Given the level, skills are *learnt* independently, and a student holds those learnt skills
//! whose prerequisites they hold. The chain moves on what is learnt, so a prerequisite takes its
//! dependants with it. Moving on what is held would cross a hierarchy only one step at a time.

use rand::Rng;

use super::conditionals::{band_of, Conditionals, BANDS};
use crate::observations::Row;
use crate::population::LEVELS;
use crate::random::{pick, Generator};
use crate::{Hierarchy, Labels, SkillSet, Test};

/// Sweeps recorded under each draw, after one that is not.
pub(super) const SWEEPS_PER_DRAW: usize = 3;
pub(super) const SETTLING_SWEEPS: usize = 6;

/// One student's chain. It is reused from student to student.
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
    /// Each skill's probability given the others, when it was last drawn.
    chances: Vec<f32>,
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
            chances: vec![0.0; test.n_skills()],
        }
    }

    pub fn profile(&self) -> SkillSet {
        self.profile
    }

    pub fn chances(&self) -> &[f32] {
        &self.chances
    }

    /// Walks on under another hierarchy, which must permit the student's profile.
    pub fn follow(&mut self, hierarchy: &'a Hierarchy) {
        self.hierarchy = hierarchy;
    }

    /// The cell of each of the student's answers, and whether it was right.
    pub fn cells(&self) -> impl Iterator<Item = (usize, bool)> + '_ {
        self.slots.iter().map(|&slot| (slot as usize / 2, slot % 2 == 1))
    }

    /// Turns to another student, who must then be placed or settled.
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

    /// Starts a chain. The answers count for little at first, lest it stick where it starts.
    pub fn settle(&mut self, conditionals: &Conditionals, rng: &mut Generator) {
        self.place(self.fullest_profile());
        for sweep in 1..=SETTLING_SWEEPS {
            self.sweep(conditionals, sweep as f32 / SETTLING_SWEEPS as f32, rng);
        }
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

    /// Draws the level, which it returns, and then each skill. The answers' evidence is multiplied by `trust`.
    pub fn sweep(&mut self, conditionals: &Conditionals, trust: f32, rng: &mut Generator) -> usize {
        let level = self.draw_level(conditionals, rng);
        let terms = &conditionals.terms[level * conditionals.terms.len() / LEVELS];
        let mut learnt = self.draw_learnt(level, conditionals, rng);
        for skill in 0..self.uses.len() {
            let held = self.profile.has(skill);
            let moving = self.moving(learnt.with(skill, held), skill);
            let chance = match self.label_evidence(moving, conditionals) {
                Some(labels) if moving.has(skill) => {
                    let prior = conditionals.odds[skill][level] + labels;
                    1.0 / (1.0 + (-prior - trust * self.joint_evidence(moving, terms)).exp())
                }
                _ => f32::from(u8::from(held)),
            };
            self.chances[skill] = chance;
            if (rng.random::<f32>() < chance) != held {
                learnt = learnt.with(skill, !held);
                moving.iter().for_each(|skill| self.flip(skill));
            }
        }
        level
    }

    /// The skills held, and a draw from the prior of those that are out of reach.
    fn draw_learnt(
        &self,
        level: usize,
        conditionals: &Conditionals,
        rng: &mut Generator,
    ) -> SkillSet {
        let hidden =
            SkillSet(self.hierarchy.skills().0 ^ self.hierarchy.within_reach(self.profile).0);
        hidden.iter().fold(self.profile, |learnt, skill| {
            learnt.with(skill, rng.random::<f32>() < conditionals.levels[skill][1][level] as f32)
        })
    }

    fn draw_level(&self, conditionals: &Conditionals, rng: &mut Generator) -> usize {
        let mut weights = [1.0; LEVELS];
        for skill in self.hierarchy.within_reach(self.profile).iter() {
            let chances = &conditionals.levels[skill][usize::from(self.profile.has(skill))];
            weights.iter_mut().zip(chances).for_each(|(weight, chance)| *weight *= chance);
        }
        if !conditionals.by_band.is_empty() {
            let mut fits = [0.0; BANDS];
            for &slot in &self.slots {
                let terms = conditionals.by_band[slot as usize];
                fits = std::array::from_fn(|band| fits[band] + terms[band]);
            }
            let best = fits.into_iter().fold(f32::MIN, f32::max);
            let likelihoods = fits.map(|fit| f64::from((fit - best).exp()));
            (0..LEVELS).for_each(|level| weights[level] *= likelihoods[band_of(level)]);
        }
        pick(&weights, rng)
    }

    /// What labels add to the log-odds of holding all of `skills`. `None` if they fix one of them.
    #[inline]
    fn label_evidence(&self, skills: SkillSet, conditionals: &Conditionals) -> Option<f32> {
        let labelled = SkillSet(skills.0 & self.labels.known().0);
        if labelled == SkillSet::NONE {
            return Some(0.0);
        }
        let odds = conditionals.label_odds.as_ref()?;
        Some(
            labelled.iter().map(|k| if self.labels.held.has(k) { odds[k] } else { -odds[k] }).sum(),
        )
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

    /// Adds `share` of the mean chances over a few sweeps to `mastery`, and reports each profile visited.
    pub fn record(
        &mut self,
        conditionals: &Conditionals,
        share: f64,
        mastery: &mut [f64],
        mut visit: impl FnMut(SkillSet),
        rng: &mut Generator,
    ) {
        self.sweep(conditionals, 1.0, rng);
        for _ in 0..SWEEPS_PER_DRAW {
            self.sweep(conditionals, 1.0, rng);
            for (sum, &chance) in mastery.iter_mut().zip(&self.chances) {
                *sum = (*sum + share * f64::from(chance) / SWEEPS_PER_DRAW as f64).min(1.0);
            }
            visit(self.profile);
        }
    }
}
