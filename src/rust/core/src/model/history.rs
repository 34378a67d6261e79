//! Gibbs sampling of one student's skills on all of their occasions, under a [`Course`].
//!
//! A sweep draws the student's level, and then each skill's whole path by forward filtering and
//! backward sampling. Drawn one occasion at a time, a skill that is seldom forgotten would stick.
//!
//! [`Course`]: crate::population::Course

use rand::Rng;

use super::crowd::SETTLING_SWEEPS;
use super::walker::Walker;
use crate::population::{Chances, FactorTable, Odds, LEVELS};
use crate::random::{Generator, Running};
use crate::{Observations, SkillSet, Test};

/// A level's weight is scaled back up after this many factors, before it can underflow.
const SAFE_FACTORS: usize = 5;
/// Beyond this, the answers of one occasion would overflow their odds.
const LARGEST_EVIDENCE: f32 = 60.0;

/// What one skill's path has at one occasion.
#[derive(Clone, Copy, Default)]
struct Step {
    /// The skills that change if this one does.
    moving: SkillSet,
    /// The chances that it is not learnt and that it is, given the answers so far.
    filtered: [f32; 2],
}

/// One student's chain. It is reused from student to student.
pub(crate) struct History<'a> {
    test: &'a Test,
    /// One for each occasion, since an occasion's students often answer the same items.
    walkers: Vec<Walker<'a>>,
    /// Up to the student's last occasion, the row of each that they sat.
    rows: Vec<Option<usize>>,
    /// Their group on each. On a missed occasion it is the one that they are next seen in.
    groups: Vec<Option<u32>>,
    /// By occasion and then skill, and the groups that these are for.
    chances: Vec<Chances>,
    loaded: Vec<Option<u32>>,
    steps: Vec<Step>,
    learnt: Vec<SkillSet>,
    /// By occasion and then skill: its probability given the other skills, when it was last drawn.
    mastery: Vec<f32>,
}

impl<'a> History<'a> {
    pub fn new(test: &'a Test, n_occasions: usize) -> Self {
        Self {
            test,
            walkers: (0..n_occasions).map(|_| Walker::new(test)).collect(),
            rows: Vec::new(),
            groups: Vec::new(),
            chances: Vec::new(),
            loaded: Vec::new(),
            steps: vec![Step::default(); n_occasions],
            learnt: Vec::new(),
            mastery: vec![0.0; n_occasions * test.n_skills()],
        }
    }

    /// Turns to the student with these `rows`, in the order of their occasions.
    /// They must then be given odds, and be placed or settled.
    pub fn take_up(&mut self, students: &Observations, rows: impl Iterator<Item = usize>) {
        self.rows.clear();
        self.groups.clear();
        for row in rows {
            let cohort = students.context().cohort(row);
            let occasion = cohort.occasion.unwrap_or(0) as usize;
            self.rows.resize(occasion, None);
            self.rows.push(Some(row));
            self.groups.resize(occasion + 1, cohort.group);
            self.walkers[occasion].take_up(students.responses().row(row), students.labels(row));
        }
    }

    pub fn load(&mut self, odds: &Odds) {
        self.chances.clear();
        for (occasion, &group) in self.groups.iter().enumerate() {
            self.chances.extend(odds.chances(group, occasion));
        }
        self.loaded.clone_from(&self.groups);
    }

    /// Whether the odds that were last loaded serve this student too.
    pub fn is_loaded(&self) -> bool {
        self.loaded.starts_with(&self.groups)
    }

    /// For a student with one occasion and a population in place of odds.
    pub fn load_table(&mut self, FactorTable(table): &FactorTable) {
        self.chances.clear();
        self.chances.extend(table.iter().map(|levels| [levels.map(|p| p as f32); 2]));
        self.loaded.clear();
    }

    /// The skills learnt on each occasion up to the student's last.
    pub fn learnt(&self) -> &[SkillSet] {
        &self.learnt
    }

    /// The row of each occasion that the student sat, its walker, and its chance of each skill.
    pub fn sittings(&self) -> impl Iterator<Item = (usize, &Walker<'a>, &[f32])> {
        let each = self.walkers.iter().zip(self.mastery.chunks_exact(self.test.n_skills()));
        self.rows
            .iter()
            .zip(each)
            .filter_map(|(row, (walker, mastery))| Some(((*row)?, walker, mastery)))
    }

    /// Takes one set for each occasion from the start of `learnt`.
    pub fn place(&mut self, learnt: &[SkillSet]) {
        self.learnt.clear();
        self.learnt.extend(&learnt[..self.rows.len()]);
        for (walker, &learnt) in self.walkers.iter_mut().zip(&self.learnt) {
            walker.place(self.test.hierarchy().prune(learnt));
        }
    }

    /// Starts a chain, as a crowd does.
    pub fn settle(&mut self, terms: &[f32], rng: &mut Generator) {
        let start = |(row, walker): (&Option<usize>, &Walker)| {
            row.map_or(self.test.hierarchy().skills(), |_| walker.fullest_profile())
        };
        self.place(&self.rows.iter().zip(&self.walkers).map(start).collect::<Vec<_>>());
        for sweep in 1..=SETTLING_SWEEPS {
            self.sweep(terms, sweep as f32 / SETTLING_SWEEPS as f32, rng);
        }
    }

    /// Returns the level. The answers' evidence is multiplied by `trust`.
    pub fn sweep(&mut self, terms: &[f32], trust: f32, rng: &mut Generator) -> usize {
        let level = self.draw_level(rng);
        for skill in 0..self.test.n_skills() {
            self.filter_forwards(skill, level, (terms, trust));
            self.draw_backwards(skill, level, rng);
        }
        level
    }

    fn draw_level(&self, rng: &mut Generator) -> usize {
        let (mut weights, mut before, mut factors) = ([1f32; LEVELS], SkillSet::NONE, 0);
        for (&now, chances) in
            self.learnt.iter().zip(self.chances.chunks_exact(self.test.n_skills()))
        {
            for (skill, chances) in chances.iter().enumerate() {
                let lacks = f32::from(u8::from(!now.has(skill)));
                let chances = &chances[usize::from(before.has(skill))];
                weights =
                    std::array::from_fn(|level| weights[level] * (lacks - chances[level]).abs());
                factors += 1;
                if factors % SAFE_FACTORS == 0 {
                    let scale = weights.iter().sum::<f32>().recip();
                    weights = weights.map(|weight| weight * scale);
                }
            }
            before = now;
        }
        Running::new(weights).pick(rng)
    }

    /// The chances of learning a skill and of keeping it, on the way to an occasion.
    #[inline(always)]
    fn moves(&self, occasion: usize, skill: usize, level: usize) -> [f32; 2] {
        let [learn, keep] = &self.chances[occasion * self.test.n_skills() + skill];
        [learn[level], keep[level]]
    }

    #[inline]
    fn filter_forwards(&mut self, skill: usize, level: usize, (terms, trust): (&[f32], f32)) {
        let [mut lacks, mut has] = [1.0, 0.0];
        for occasion in 0..self.rows.len() {
            let [learn, keep] = self.moves(occasion, skill, level);
            [lacks, has] = [lacks * (1.0 - learn) + has * (1.0 - keep), lacks * learn + has * keep];
            let (walker, learnt) = (&mut self.walkers[occasion], self.learnt[occasion]);
            let moving =
                self.rows[occasion].map_or(SkillSet::NONE, |_| walker.moving(learnt, skill));
            if walker.is_labelled(moving) {
                has = f32::from(u8::from(learnt.has(skill)));
                lacks = 1.0 - has;
            } else if moving.has(skill) {
                let evidence = trust * walker.joint_evidence(moving, terms);
                has *= evidence.clamp(-LARGEST_EVIDENCE, LARGEST_EVIDENCE).exp();
            }
            let scale = (lacks + has).recip();
            [lacks, has] = [lacks * scale, has * scale];
            self.steps[occasion] = Step { moving, filtered: [lacks, has] };
        }
    }

    #[inline]
    fn draw_backwards(&mut self, skill: usize, level: usize, rng: &mut Generator) {
        let (mut is_learnt, mut smoothed) = (false, 0.0);
        for occasion in (0..self.rows.len()).rev() {
            let Step { moving, filtered: [lacks, has] } = self.steps[occasion];
            let given_next = if occasion + 1 < self.rows.len() {
                let [learn, keep] = self.moves(occasion + 1, skill, level);
                let share =
                    |of_has: f32, of_lacks: f32| has * of_has / (has * of_has + lacks * of_lacks);
                [share(1.0 - keep, 1.0 - learn), share(keep, learn)]
            } else {
                [has; 2]
            };
            smoothed = given_next[0] + smoothed * (given_next[1] - given_next[0]);
            is_learnt = rng.random::<f32>() < given_next[usize::from(is_learnt)];
            if is_learnt != self.learnt[occasion].has(skill) {
                self.learnt[occasion].0 ^= 1 << skill;
                moving.iter().for_each(|skill| self.walkers[occasion].flip(skill));
            }
            // Without its prerequisites, a skill is not held whether it is learnt or not.
            self.mastery[occasion * self.test.n_skills() + skill] =
                if moving.has(skill) { smoothed } else { 0.0 };
        }
    }
}
