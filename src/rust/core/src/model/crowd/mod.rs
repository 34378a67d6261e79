//! Gibbs sampling of many students' skills, one skill at a time, under the one-factor model.
//!
//! Given the level, skills are *learnt* independently, and a student holds those learnt skills
//! whose prerequisites they hold. The chain moves on what is learnt, so a prerequisite takes its
//! dependants with it. Moving on what is held would cross a hierarchy only one step at a time.
//!
//! All students take each step together, going through the answers an item at a time. So no step
//! waits on the one before, an item's table stays in the cache, and the cost follows the answers.
//! Each student has a random stream of their own, so their chain is the same in any company.

mod answers;
mod levels;
mod skills;

use std::ops::Range;

use rand::Rng;

use self::answers::ByItem;
use super::conditionals::{Conditionals, BANDS};
use crate::random::Generator;
use crate::simd::{padded, vectorize, Buffer};
use crate::{Labels, Observations, Result, SkillSet, Test};

/// Sweeps recorded under each draw, after one that is not.
pub(super) const SWEEPS_PER_DRAW: usize = 3;
pub(super) const SETTLING_SWEEPS: usize = 6;

/// An item that somebody answered.
struct Answered {
    places: Range<usize>,
    needs: SkillSet,
    /// Twice its cells.
    slots: Range<usize>,
}

impl Answered {
    #[inline(always)]
    fn answers(&self) -> (Range<usize>, SkillSet) {
        (self.places.clone(), self.needs)
    }
}

pub(crate) struct Crowd {
    test: Test,
    pub answers: ByItem,
    items: Vec<Answered>,
    /// For each skill, the places in `items` of those that need it or one of its dependants.
    affected: Vec<Vec<u32>>,
    /// The skills that have dependants, and those that a rule or a label concerns.
    prerequisites: SkillSet,
    bound: SkillSet,
    /// Empty if nobody has any. This and the rest have an entry for each student.
    labels: Vec<Labels>,
    streams: Vec<Generator>,
    pub profiles: Vec<SkillSet>,
    pub levels: Vec<u8>,
    /// Whether the hierarchy does not bind a student. Only the critic allows that.
    pub exceptions: Vec<bool>,
    /// The skills whose prerequisites they hold, and those learnt though out of reach.
    pub reach: Vec<SkillSet>,
    hidden: Vec<SkillSet>,
    /// A line for each skill: its probability given the others, when it was last drawn.
    chances: Buffer<f32>,
    stride: usize,
    /// Room for a sweep's work.
    moving: Vec<SkillSet>,
    side: Vec<SkillSet>,
    fits: Vec<[f32; BANDS]>,
}

impl Crowd {
    /// A student for each of these `rows`, who holds every skill that their labels allow.
    pub fn new(
        test: &Test,
        (students, rows): (&Observations, impl Iterator<Item = usize> + Clone),
        stream_of: impl FnMut(usize) -> Generator,
    ) -> Result<Self> {
        let hierarchy = test.hierarchy();
        let mut labels: Vec<Labels> = rows.clone().map(|row| students.labels(row)).collect();
        let fullest =
            |own: &Labels| hierarchy.prune(SkillSet(hierarchy.skills().0 & !own.lacked.0));
        let profiles: Vec<SkillSet> = labels.iter().map(fullest).collect();
        let labelled = labels.iter().fold(0, |all, own| all | own.known().0);
        if labelled == 0 {
            labels = Vec::new();
        }
        let prerequisites = hierarchy.rules().iter().fold(0, |all, rule| all | rule.any_of.0);
        let dependants: SkillSet = hierarchy.rules().iter().map(|rule| rule.skill).collect();
        let (n_students, stride) = (profiles.len(), padded::<f32>(profiles.len()));
        let answers = rows.clone().map(|row| students.responses().row(row));
        let mut crowd = Self {
            test: test.clone(),
            answers: ByItem::new(test.n_items(), answers)?,
            items: Vec::new(),
            affected: vec![Vec::new(); test.n_skills()],
            prerequisites: SkillSet(prerequisites),
            bound: SkillSet(prerequisites | dependants.0 | labelled),
            labels,
            streams: rows.map(stream_of).collect(),
            profiles,
            levels: vec![0; n_students],
            exceptions: vec![false; n_students],
            reach: vec![hierarchy.skills(); n_students],
            hidden: vec![SkillSet::NONE; n_students],
            chances: Buffer::try_zeros(test.n_skills() * stride)?,
            stride,
            moving: Vec::new(),
            side: Vec::new(),
            fits: Vec::new(),
        };
        crowd.list_items();
        Ok(crowd)
    }

    pub fn test(&self) -> &Test {
        &self.test
    }

    /// Walks on under another Q-matrix.
    pub fn follow(&mut self, test: Test) {
        self.test = test;
        self.list_items();
    }

    fn list_items(&mut self) {
        let Self { test, answers, items, affected, .. } = self;
        let all = test.needs().iter().enumerate().map(|(item, &needs)| {
            let cells = test.cells(item);
            Answered { places: answers.places(item), needs, slots: 2 * cells.start..2 * cells.end }
        });
        *items = all.filter(|item| !item.places.is_empty()).collect();
        // Items of one size share their code, so the processor then foresees which runs next.
        items.sort_by_key(|item| item.needs.count());
        affected.iter_mut().for_each(Vec::clear);
        let below: Vec<_> = (0..test.n_skills()).map(|k| test.hierarchy().resting_on(k)).collect();
        for (place, item) in (0..).zip(items) {
            let skills = SkillSet(item.needs.iter().fold(0, |all, skill| all | below[skill].0));
            skills.iter().for_each(|skill| affected[skill].push(place));
        }
    }

    /// Whether there are neither prerequisites nor labels.
    pub fn is_unbound(&self) -> bool {
        self.bound == SkillSet::NONE
    }

    pub fn labels(&self, student: usize) -> Labels {
        self.labels.get(student).copied().unwrap_or_default()
    }

    /// Starts the chains afresh. The answers count for little at first, lest they stick where they start.
    pub fn settle(&mut self, conditionals: &Conditionals) {
        let hierarchy = self.test.hierarchy();
        for student in 0..self.profiles.len() {
            let allowed = SkillSet(hierarchy.skills().0 & !self.labels(student).lacked.0);
            self.profiles[student] = hierarchy.prune(allowed);
        }
        for sweep in 1..=SETTLING_SWEEPS {
            self.sweep_trusting(conditionals, sweep as f32 / SETTLING_SWEEPS as f32);
        }
    }

    /// Draws each student's level, and then each of their skills.
    pub fn sweep(&mut self, conditionals: &Conditionals) {
        self.sweep_trusting(conditionals, 1.0);
    }

    fn sweep_trusting(&mut self, conditionals: &Conditionals, trust: f32) {
        self.find_reach();
        vectorize!(|simd| self.draw_levels(simd, conditionals));
        self.draw_hidden(conditionals);
        for skill in 0..self.test.n_skills() {
            vectorize!(|simd| self.draw_skill(simd, skill, (conditionals, trust)));
        }
    }

    /// Brings `reach` up to date.
    pub fn find_reach(&mut self) {
        if self.prerequisites == SkillSet::NONE {
            return;
        }
        let (hierarchy, students) =
            (self.test.hierarchy(), self.profiles.iter().zip(&self.exceptions));
        for (reach, (&profile, &is_exception)) in self.reach.iter_mut().zip(students) {
            *reach =
                if is_exception { hierarchy.skills() } else { hierarchy.within_reach(profile) };
        }
    }

    /// The skills that are out of reach are learnt as the prior says.
    fn draw_hidden(&mut self, conditionals: &Conditionals) {
        if self.prerequisites == SkillSet::NONE {
            return;
        }
        for (student, rng) in self.streams.iter_mut().enumerate() {
            let beyond = SkillSet(self.test.hierarchy().skills().0 ^ self.reach[student].0).iter();
            let level = usize::from(self.levels[student]);
            self.hidden[student] =
                beyond.filter(|&k| rng.random::<f32>() < conditionals.learning[k][level]).collect();
        }
    }

    /// Gives `visit` the student of each answer, and twice its cell plus one if it was right.
    #[inline(always)]
    pub fn each_answer(&self, mut visit: impl FnMut(usize, usize)) {
        for item in &self.items {
            let first = item.slots.start;
            self.answers.each_slot(
                item.answers(),
                &self.profiles,
                #[inline(always)]
                |student, slot| visit(student, first + slot),
            );
        }
    }

    pub fn new_mastery(&self) -> Mastery {
        Mastery { sums: vec![0.0; self.chances.len()], stride: self.stride, n_sweeps: 0 }
    }

    /// Records a few sweeps under one draw, and shows `visit` the profiles after each.
    pub fn record(
        &mut self,
        conditionals: &Conditionals,
        mastery: &mut Mastery,
        mut visit: impl FnMut(&[SkillSet]),
    ) {
        self.sweep(conditionals);
        for _ in 0..SWEEPS_PER_DRAW {
            self.sweep(conditionals);
            mastery.add(self);
            visit(&self.profiles);
        }
    }
}

/// A crowd's chances of each skill, averaged over sweeps.
pub(crate) struct Mastery {
    sums: Vec<f64>,
    stride: usize,
    n_sweeps: u32,
}

impl Mastery {
    pub fn add(&mut self, crowd: &Crowd) {
        vectorize!(|_simd| for (sum, &chance) in self.sums.iter_mut().zip(&*crowd.chances) {
            *sum += f64::from(chance);
        });
        self.n_sweeps += 1;
    }

    pub fn of(&self, student: usize) -> impl Iterator<Item = f64> + '_ {
        self.sums[student..].iter().step_by(self.stride).map(|sum| sum / f64::from(self.n_sweeps))
    }
}
