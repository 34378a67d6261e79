//! The critic: the same sampler with fewer assumptions, which judges the calibration's classes.
//!
//! It lets entries of the Q-matrix be wrong (`entries`), ability act on answers directly
//! (`ability`), and students be exceptions to the hierarchy and to their labels (`exceptions`).
//! Its skills can drift from their meaning, so it never classifies.

mod ability;
mod chain;
mod entries;
mod exceptions;
#[cfg(test)]
mod tests;

use ndarray::{Array1, ArrayView2, Axis};
use rayon::prelude::*;

pub use self::chain::Doubts;
use self::chain::{criticise, Critique};
use super::chain::State;
use super::effort::{chains_wanted, standard_errors};
use super::factor::Factor;
use super::Settings;
use crate::model::temper;
use crate::observations::Collapsed;
use crate::random::stream;
use crate::{Progress, Result, SkillSet, Test};

/// A chain has about this many answers to each item. More would cost time and change the
/// verdict little, except to let the skills drift further.
const ANSWERS_PER_ITEM: usize = 300;
const MOST_STUDENTS: usize = 20_000;
const FEWEST_CHAINS: usize = 6;
const MOST_CHAINS: usize = 32;
/// The critic's share of the Monte Carlo error that the settings tolerate.
const SHARE_OF_TOLERANCE: f64 = 0.55;
/// A skill's loss of accuracy is noisy, so this much of it is the mean over all skills.
const POOLING: f64 = 0.5;
/// Where the model holds, the critic's freedom alone finds a loss of about this much
/// over the root of the number of students. That is forgiven.
const ALLOWANCE: f64 = 0.02;
/// Probabilities never fall to one half, so no class changes.
const LEAST_SHARPNESS: f64 = 0.02;

pub(super) fn students_needed(test: &Test, data: &Collapsed) -> usize {
    let responses = data.rows.responses();
    let places = ANSWERS_PER_ITEM * test.n_items() * responses.n_students();
    (places / responses.n_answers().max(1)).min(MOST_STUDENTS)
}

pub(super) struct Critic<'a> {
    pub test: &'a Test,
    pub students: &'a Collapsed,
    /// The calibration's probabilities for each of them.
    pub mastery: ArrayView2<'a, f64>,
    pub assessed: SkillSet,
}

pub(super) struct Verdict {
    /// For each skill, the factor on the logit that makes its probabilities claim no more than is left.
    pub sharpness: Vec<f64>,
    pub doubts: Doubts,
}

impl Critic<'_> {
    /// Its chains set out from the `ends` of the calibration's.
    pub fn judge(
        &self,
        ends: &[State<Factor>],
        settings: Settings,
        mut progress: Progress,
    ) -> Result<Verdict> {
        let (mut critiques, mut losses) = (Vec::new(), Vec::new());
        let mut wanted = FEWEST_CHAINS;
        while critiques.len() < wanted {
            progress = progress.part(0.5);
            let part = progress.part(1.0 / (wanted - critiques.len()) as f64);
            let round = (critiques.len()..wanted).into_par_iter();
            let round =
                round.map(|chain| self.run(&ends[chain % ends.len()], chain, settings, part));
            for critique in round.collect::<Result<Vec<_>>>()? {
                losses.push(self.pooled(&critique.loss).insert_axis(Axis(0)));
                critiques.push(critique);
            }
            let errors = standard_errors(&losses);
            let tolerance = SHARE_OF_TOLERANCE * settings.tolerance;
            wanted = chains_wanted(wanted, errors.mean().unwrap_or(0.0), tolerance, MOST_CHAINS);
        }
        progress.advance(1.0)?;

        let allowance = ALLOWANCE / (self.students.n_students() as f64).sqrt();
        let loss = |skill| losses.iter().map(|loss| loss[[0, skill]]).sum::<f64>() / wanted as f64;
        let skills = 0..self.test.n_skills();
        Ok(Verdict {
            sharpness: skills.map(|skill| self.sharpness(skill, loss(skill) - allowance)).collect(),
            doubts: Doubts::mean(critiques.iter().map(|critique| &critique.doubts)),
        })
    }

    fn run(
        &self,
        start: &State<Factor>,
        chain: usize,
        settings: Settings,
        progress: Progress,
    ) -> Result<Critique> {
        // The calibration's chains take their streams from the other end.
        let rng = &mut stream(settings.seed, u64::MAX - 1 - chain as u64);
        let chosen = self.students.sample(students_needed(self.test, self.students), rng)?;
        let few = self.students.select(&chosen)?.collapse(progress)?;
        let mut classes = vec![SkillSet::NONE; few.counts.len()];
        for (&student, &row) in chosen.iter().zip(&few.row_of) {
            classes[row] = self.test.hierarchy().class_of(&self.mastery.row(student).to_vec());
        }
        criticise(self.test, &few, &classes, start.clone(), rng, progress)
    }

    fn pooled(&self, loss: &Array1<f64>) -> Array1<f64> {
        let mean =
            self.assessed.iter().map(|k| loss[k]).sum::<f64>() / self.assessed.count() as f64;
        let pool =
            |k| if self.assessed.has(k) { loss[k] + POOLING * (mean - loss[k]) } else { 0.0 };
        (0..loss.len()).map(pool).collect()
    }

    /// The factor under which a skill's probabilities claim an accuracy that is lower by `loss`.
    fn sharpness(&self, skill: usize, loss: f64) -> f64 {
        let column = self.mastery.column(skill);
        let claim = |sharpness: f64| {
            column.iter().map(|&p| temper(p.max(1.0 - p), sharpness)).sum::<f64>()
                / column.len() as f64
        };
        let (mut low, mut high, wanted) = (LEAST_SHARPNESS, 1.0, claim(1.0) - loss);
        while loss > 0.0 && high - low > 1e-3 {
            let middle = (low + high) / 2.0;
            *(if claim(middle) > wanted { &mut high } else { &mut low }) = middle;
        }
        high
    }
}
