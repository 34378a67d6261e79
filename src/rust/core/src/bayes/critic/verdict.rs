//! How much of their accuracy the calibration's classes lose without its assumptions.

use ndarray::{Array1, ArrayView2, Axis};
use rayon::prelude::*;

use super::chain::Chain;
use super::doubts::Doubts;
use super::entries::Entries;
use crate::bayes::chain::State;
use crate::bayes::effort::{chains_wanted, Average};
use crate::bayes::factor::Factor;
use crate::bayes::Settings;
use crate::model::temper;
use crate::observations::Collapsed;
use crate::random::stream;
use crate::{Progress, Result, SkillSet, Test};

/// A chain has about this many answers to each item. More would cost time and change the
/// verdict little, except to let the skills drift further.
const ANSWERS_PER_ITEM: usize = 300;
const MOST_STUDENTS: usize = 20_000;
/// The sweeps thrown away and kept under the calibration's assumptions, and then without them.
const STRICT_SWEEPS: (usize, usize) = (8, 24);
const RELAXED_SWEEPS: (usize, usize) = (48, 48);
/// The first round has enough chains to see this many students in all, within these bounds.
/// A log's chains have so many that two say enough.
const FIRST_STUDENTS: usize = 18_000;
const FIRST_CHAINS: (usize, usize) = (2, 6);
const MOST_CHAINS: usize = 32;
/// Later rounds stop once the chains' cells add up to this, which only items of many skills reach.
const MOST_CELLS: usize = 1 << 21;
/// The critic's share of the Monte Carlo error that the settings tolerate.
const SHARE_OF_TOLERANCE: f64 = 0.55;
/// A skill's loss of accuracy is noisy, so this much of it is its part of the loss over all
/// skills, which they share as they share the errors.
const POOLING: f64 = 0.5;
/// Where the model holds, the critic's freedom alone finds a loss of about this much
/// over the root of the number of a chain's students. It is forgiven as far as no fault is found.
const ALLOWANCE: f64 = 0.09;
/// Probabilities never fall to one half, so no class changes.
const LEAST_SHARPNESS: f64 = 0.02;

pub(in crate::bayes) fn students_needed(data: &Collapsed) -> usize {
    students_for(ANSWERS_PER_ITEM, data)
}

/// The students who give about so many `answers` to each item.
pub(super) fn students_for(answers: usize, data: &Collapsed) -> usize {
    data.rows.responses().students_for(answers).min(MOST_STUDENTS)
}

pub(in crate::bayes) struct Critic<'a> {
    pub test: &'a Test,
    pub students: &'a Collapsed,
    /// The calibration's probabilities for each of them.
    pub mastery: ArrayView2<'a, f64>,
    pub assessed: SkillSet,
    /// For each skill, the factor that an anchor's own misfit has already set.
    pub sharpest: Vec<f64>,
}

pub(in crate::bayes) struct Verdict {
    /// For each skill, the factor on the logit that makes its probabilities claim no more than is left.
    pub sharpness: Vec<f64>,
    /// How far that moves each skill's mean probability.
    pub rate_shifts: Vec<f64>,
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
        let skills: Vec<_> = (0..self.test.n_skills()).map(|skill| self.claims(skill)).collect();
        let errors: Array1<f64> = skills.iter().map(|claims| claims.errors(1.0)).collect();
        let (mut doubts, mut loss) = (Doubts::none(self.test), Average::new((1, skills.len())));
        let n_students = students_needed(self.students).min(self.students.n_students());
        let first = FIRST_STUDENTS.div_ceil(n_students.max(1)).next_multiple_of(2);
        let (mut n_chains, mut wanted) = (0, first.clamp(FIRST_CHAINS.0, FIRST_CHAINS.1));
        let most = (MOST_CELLS / self.test.n_cells()).clamp(wanted, MOST_CHAINS);
        while n_chains < wanted {
            progress = progress.part(0.5);
            let part = progress.part(1.0 / (wanted - n_chains) as f64);
            let run = |chain| self.run(&ends[chain % ends.len()], chain, settings, part);
            let round = (n_chains..wanted).into_par_iter().map(run);
            for critique in round.collect::<Result<Vec<_>>>()? {
                loss.add(&self.pooled(critique.loss, &errors).insert_axis(Axis(0)));
                doubts.add(&critique.doubts);
            }
            n_chains = wanted;
            let (error, tolerance) =
                (loss.errors().mean(), SHARE_OF_TOLERANCE * settings.tolerance);
            wanted = chains_wanted(wanted, error.unwrap_or(0.0), tolerance, most);
        }
        progress.advance(1.0)?;

        let doubts = doubts.over(n_chains);
        let losses =
            loss.mean() - (1.0 - doubts.strength()) * ALLOWANCE / (n_students as f64).sqrt();
        // Linked skills share a factor, so that none becomes likelier than its prerequisite.
        let shared = |skill| {
            let group = self.test.hierarchy().connected_to(skill);
            let open = group.iter().flat_map(|member| skills[member].open.clone()).collect();
            let assessed = group.iter().filter(|&member| self.assessed.has(member));
            let loss = assessed.map(|k| losses[(0, k)]).sum();
            let own = Claims { open, ..skills[skill] }.sharpness(loss);
            group.iter().map(|member| self.sharpest[member]).fold(own, f64::min)
        };
        let sharpness: Vec<f64> = (0..skills.len()).map(shared).collect();
        let shifts = skills.iter().zip(&sharpness).map(|(claims, &factor)| claims.shift(factor));
        Ok(Verdict { rate_shifts: shifts.collect(), sharpness, doubts })
    }

    fn claims(&self, skill: usize) -> Claims {
        let students = self.mastery.column(skill).into_iter().zip(&self.students.row_of);
        let is_open =
            |row| self.assessed.has(skill) && !self.students.rows.labels(row).known().has(skill);
        let open = students.filter(|(_, &row)| is_open(row)).map(|(&p, _)| p).collect();
        Claims { open, n_students: self.students.n_students() as f64 }
    }

    /// Judges the classes of some students twice: under the assumptions, and then without. What the
    /// two runs share, such as their mode and their population, drops out of the difference.
    fn run(
        &self,
        start: &State<Factor>,
        chain: usize,
        settings: Settings,
        progress: Progress,
    ) -> Result<Critique> {
        // The calibration's chains take their streams from the other end.
        let rng = &mut stream(settings.seed, u64::MAX - 1 - chain as u64);
        let chosen = self.students.sample(students_needed(self.students), rng)?;
        let few = self.students.select(&chosen)?.collapse(progress)?;
        let mut classes = vec![SkillSet::NONE; few.counts.len()];
        for (&student, &row) in chosen.iter().zip(&few.row_of) {
            classes[row] = self.test.hierarchy().class_of(&self.mastery.row(student).to_vec());
        }

        let all = self.test.hierarchy().skills();
        let fixed =
            start.items.each.iter().map(|item| if item.is_pinned { all } else { SkillSet::NONE });
        let entries = Entries::new(self.test, &fixed.collect::<Vec<_>>());
        let mut chain = Chain::new(&few, start.clone(), entries, rng)?;
        let (mut loss, mut doubts) = (Array1::zeros(self.test.n_skills()), Doubts::none(self.test));
        for (is_free, (burn_in, kept)) in [(false, STRICT_SWEEPS), (true, RELAXED_SWEEPS)] {
            let mut mastery = chain.students.new_mastery();
            for sweep in 0..burn_in + kept {
                match is_free {
                    false => chain.sweep_strictly(rng, progress)?,
                    true => chain.sweep_freely(1, rng, progress)?,
                }
                if sweep >= burn_in {
                    mastery.add(&chain.students);
                    is_free.then(|| chain.add_doubts(&mut doubts));
                }
            }
            let share = if is_free { 1.0 } else { -1.0 } / few.n_students() as f64;
            for (student, row) in few.sorted_rows().enumerate() {
                // A label counts as right.
                let known = few.rows.labels(row).known();
                for (skill, p) in mastery.of(student).enumerate().filter(|&(k, _)| !known.has(k)) {
                    loss[skill] += share * (f64::from(classes[row].has(skill)) - p).abs();
                }
            }
            progress.advance(0.5)?;
        }
        Ok(Critique { loss, doubts: doubts.over(RELAXED_SWEEPS.1) })
    }

    fn pooled(&self, mut loss: Array1<f64>, errors: &Array1<f64>) -> Array1<f64> {
        (0..loss.len())
            .filter(|&skill| !self.assessed.has(skill))
            .for_each(|skill| loss[skill] = 0.0);
        let per_error = loss.sum() / errors.sum().max(f64::MIN_POSITIVE);
        loss * (1.0 - POOLING) + errors * (POOLING * per_error)
    }
}

/// What one chain found.
struct Critique {
    /// For each skill, how much less often the classes are right once the assumptions are dropped.
    loss: Array1<f64>,
    doubts: Doubts,
}

/// What the calibration says about one skill.
struct Claims {
    /// The probabilities of the students who have no label for it. None, if it is not assessed.
    open: Vec<f64>,
    n_students: f64,
}

impl Claims {
    /// The share of all students whose class the probabilities expect to be wrong.
    fn errors(&self, sharpness: f64) -> f64 {
        self.open.iter().map(|&p| temper(p.min(1.0 - p), sharpness)).sum::<f64>() / self.n_students
    }

    fn shift(&self, sharpness: f64) -> f64 {
        self.open.iter().map(|&p| temper(p, sharpness) - p).sum::<f64>() / self.n_students
    }

    /// The factor under which they expect `loss` more errors.
    fn sharpness(&self, loss: f64) -> f64 {
        let (mut low, mut high, wanted) = (LEAST_SHARPNESS, 1.0, self.errors(1.0) + loss);
        while loss > 0.0 && high - low > 1e-3 {
            let middle = (low + high) / 2.0;
            *(if self.errors(middle) < wanted { &mut high } else { &mut low }) = middle;
        }
        high
    }
}
