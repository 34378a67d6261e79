//! Students whom the hierarchy does not bind, and labels that are wrong.

use ndarray::Array1;
use rand::Rng;

use crate::bayes::factor::Factor;
use crate::model::crowd::Crowd;
use crate::population::FactorTable;
use crate::random::{gamma, Generator};
use crate::SkillSet;

/// The beta prior of the share of exceptions, and of each skill's wrong labels. Most of it
/// lies near none, which lets a sound hierarchy inform the critic, and its tail reaches all.
pub(super) const PRIOR: (f64, f64) = (0.15, 1.5);
/// Both start high, since a chain finds its way down far sooner than up.
const START: f64 = 0.9;
const START_OF_LABELS: f64 = 0.3;

pub(super) struct Exceptions {
    /// The share of the students to whom the hierarchy does not apply.
    share: f64,
    /// For each skill, the chance that a label is wrong.
    pub label_errors: Vec<f64>,
    /// For each skill, the share of the students who now hold it without its prerequisites.
    pub breaking: Array1<f64>,
    /// For each skill, the share of its labels that are now wrong.
    pub mislabelled: Array1<f64>,
}

fn draw_share(hits: f64, total: f64, rng: &mut Generator) -> f64 {
    let (yes, no) = (gamma(PRIOR.0 + hits, rng), gamma(PRIOR.1 + total - hits, rng));
    yes / (yes + no)
}

impl Exceptions {
    pub fn new(n_skills: usize) -> Self {
        Self {
            share: START,
            label_errors: vec![START_OF_LABELS; n_skills],
            breaking: Array1::zeros(n_skills),
            mislabelled: Array1::zeros(n_skills),
        }
    }

    /// Draws which students are exceptions, given their profiles.
    pub fn draw(&self, students: &mut Crowd, population: &Factor, rng: &mut Generator) {
        let hierarchy = students.test().hierarchy();
        if hierarchy.rules().is_empty() {
            return;
        }
        let FactorTable(table) = population.table();
        let is_exception = |(&profile, &level): (&SkillSet, &u8)| {
            // An exception could have learnt the skills that the hierarchy puts out of reach.
            let beyond = SkillSet(hierarchy.skills().0 ^ hierarchy.within_reach(profile).0);
            let lacks = beyond.iter().map(|skill| 1.0 - table[skill][usize::from(level)]);
            let weight = self.share * lacks.product::<f64>();
            profile.has_any(beyond) || rng.random::<f64>() * (weight + 1.0 - self.share) < weight
        };
        students.exceptions =
            students.profiles.iter().zip(&students.levels).map(is_exception).collect();
    }

    /// Draws how common the exceptions and the wrong labels are.
    pub fn learn(&mut self, students: &Crowd, rng: &mut Generator) {
        if students.is_unbound() {
            return;
        }
        let (n_students, mut n_exceptions) = (students.profiles.len() as f64, 0.0);
        let mut labels = vec![[0.0; 2]; self.label_errors.len()];
        self.breaking.fill(0.0);
        for (student, &profile) in students.profiles.iter().enumerate() {
            let known = students.labels(student);
            n_exceptions += f64::from(students.exceptions[student]);
            let unready =
                SkillSet(profile.0 & !students.test().hierarchy().within_reach(profile).0);
            unready.iter().for_each(|skill| self.breaking[skill] += 1.0 / n_students);
            for skill in known.known().iter() {
                labels[skill][usize::from(profile.has(skill) != known.held.has(skill))] += 1.0;
            }
        }
        self.share = draw_share(n_exceptions, n_students, rng);
        for (skill, [right, wrong]) in labels.into_iter().enumerate() {
            self.label_errors[skill] = draw_share(wrong, right + wrong, rng);
            self.mislabelled[skill] = wrong / f64::max(right + wrong, 1.0);
        }
    }
}
