//! Gibbs sampling of one student's skills, one at a time, under the one-factor model.
//!
//! Given the level, skills are *learnt* independently, and a student holds those learnt skills
//! whose prerequisites they hold. The chain moves on what is learnt, so a prerequisite takes its
//! dependants with it. Moving on what is held would cross a hierarchy only one step at a time.

use rand::Rng;

use crate::observations::Row;
use crate::population::{FactorTable, LEVELS};
use crate::random::{pick, Generator};
use crate::{Hierarchy, Labels, SkillSet, Test};

/// Sweeps recorded under each draw, after one that is not.
pub(super) const SWEEPS_PER_DRAW: usize = 3;
const SETTLING_SWEEPS: usize = 6;

/// One draw's parameters, as logs.
pub(crate) struct Conditionals {
    /// For each cell, what a wrong and a right answer add.
    terms: Vec<[f32; 2]>,
    /// For each skill, of lacking it and of holding it at each level.
    levels: Vec<[[f32; LEVELS]; 2]>,
}

impl Conditionals {
    pub fn new(success: &[f64], table: &FactorTable) -> Self {
        let log = |p: f64| (p as f32).max(f32::MIN_POSITIVE).ln();
        let by_level = |p: &[f64; LEVELS]| {
            [
                std::array::from_fn(|level| log(1.0 - p[level])),
                std::array::from_fn(|level| log(p[level])),
            ]
        };
        Self {
            terms: success.iter().map(|&p| [log(1.0 - p), log(p)]).collect(),
            levels: table.0.iter().map(by_level).collect(),
        }
    }
}

/// One student's chain. It is reused from student to student.
pub(crate) struct Walker<'a> {
    test: &'a Test,
    hierarchy: &'a Hierarchy,
    /// The block and the answered items of each of the student's words.
    answered: Vec<(u16, u16)>,
    /// One for each answer.
    items: Vec<Standing>,
    /// For each skill, the places in `items` that need it, with its bit in their patterns.
    uses: Vec<Vec<(u32, u32)>>,
    profile: SkillSet,
    /// The skills with a label never move.
    labels: Labels,
    /// Each skill's probability given the others, when it was last drawn.
    chances: Vec<f32>,
}

/// Where the student stands on one item.
#[derive(Clone, Copy)]
struct Standing {
    first_cell: u32,
    pattern: u32,
    right: bool,
}

impl<'a> Walker<'a> {
    pub fn new(test: &'a Test) -> Self {
        Self {
            test,
            hierarchy: test.hierarchy(),
            answered: Vec::new(),
            items: Vec::new(),
            uses: vec![Vec::new(); test.n_skills()],
            profile: SkillSet::NONE,
            labels: Labels::NONE,
            chances: vec![0.0; test.n_skills()],
        }
    }

    pub fn profile(&self) -> SkillSet {
        self.profile
    }

    /// The cell of each of the student's answers, and whether it was right.
    pub fn cells(&self) -> impl Iterator<Item = (usize, bool)> + '_ {
        self.items.iter().map(|item| ((item.first_cell + item.pattern) as usize, item.right))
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
        self.items.iter_mut().zip(row.answers()).for_each(|(item, (_, right))| item.right = right);
        self.labels = labels;
    }

    fn list_items(&mut self, row: Row) {
        self.profile = SkillSet::NONE;
        self.items.clear();
        self.uses.iter_mut().for_each(Vec::clear);
        for (place, (item, right)) in (0..).zip(row.answers()) {
            let skills = self.test.needs()[item].iter().enumerate();
            skills.for_each(|(bit, skill)| self.uses[skill].push((place, 1 << bit)));
            self.items.push(Standing {
                first_cell: self.test.cells(item).start as u32,
                pattern: 0,
                right,
            });
        }
    }

    pub fn place(&mut self, profile: SkillSet) {
        SkillSet(self.profile.0 ^ profile.0).iter().for_each(|skill| self.flip(skill));
    }

    /// Starts a chain. The answers count for little at first, lest it stick where it starts.
    pub fn settle(&mut self, conditionals: &Conditionals, rng: &mut Generator) {
        self.place(
            self.hierarchy.prune(SkillSet(self.hierarchy.skills().0 & !self.labels.lacked.0)),
        );
        for sweep in 1..=SETTLING_SWEEPS {
            self.sweep(conditionals, sweep as f32 / SETTLING_SWEEPS as f32, rng);
        }
    }

    fn flip(&mut self, skill: usize) {
        self.profile.0 ^= 1 << skill;
        self.uses[skill].iter().for_each(|&(item, bit)| self.items[item as usize].pattern ^= bit);
    }

    /// Draws the level, which it returns, and then each skill. The answers' evidence is multiplied by `trust`.
    pub fn sweep(&mut self, conditionals: &Conditionals, trust: f32, rng: &mut Generator) -> usize {
        let level = self.draw_level(conditionals, rng);
        let mut learnt = self.draw_learnt(level, conditionals, rng);
        for skill in 0..self.uses.len() {
            let held = self.profile.has(skill);
            let other = self.hierarchy.prune_from(self.profile, learnt.with(skill, !held));
            let moving = SkillSet(other.0 ^ self.profile.0);
            let chance = if moving.has(skill) && !moving.has_any(self.labels.known()) {
                let [lack, hold] = &conditionals.levels[skill];
                let prior = hold[level] - lack[level];
                1.0 / (1.0 + (-prior - trust * self.joint_evidence(moving, conditionals)).exp())
            } else {
                f32::from(u8::from(held))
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
            learnt.with(skill, rng.random::<f32>() < conditionals.levels[skill][1][level].exp())
        })
    }

    fn draw_level(&self, conditionals: &Conditionals, rng: &mut Generator) -> usize {
        let mut logs = [0.0; LEVELS];
        for skill in self.hierarchy.within_reach(self.profile).iter() {
            let terms = &conditionals.levels[skill][usize::from(self.profile.has(skill))];
            logs.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
        }
        let peak = logs.into_iter().fold(f32::MIN, f32::max);
        pick(&logs.map(|log| f64::from((log - peak).exp())), rng)
    }

    /// The log-likelihood with all of `skills` less that with none. The student holds all or none.
    #[inline]
    fn joint_evidence(&mut self, skills: SkillSet, conditionals: &Conditionals) -> f32 {
        let first = skills.0.trailing_zeros() as usize;
        let (others, mut total) = (skills.with(first, false), 0.0);
        for skill in others.iter() {
            total += self.evidence(skill, conditionals);
            self.flip(skill);
        }
        total += self.evidence(first, conditionals);
        others.iter().for_each(|skill| self.flip(skill));
        total
    }

    /// The log-likelihood with the skill less that without it.
    #[inline]
    fn evidence(&self, skill: usize, conditionals: &Conditionals) -> f32 {
        let gains = self.uses[skill].iter().map(|&(item, bit)| {
            let Standing { first_cell, pattern, right } = self.items[item as usize];
            let term = |pattern: u32| {
                conditionals.terms[(first_cell + pattern) as usize][usize::from(right)]
            };
            term(pattern | bit) - term(pattern & !bit)
        });
        gains.sum()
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
