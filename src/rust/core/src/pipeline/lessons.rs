//! What the network learns from: simulated and real students, with a model's view of each.

use ndarray::ArrayView2;
use rand::Rng;
use rayon::prelude::*;

use crate::model::Model;
use crate::network::Examples;
use crate::observations::Row;
use crate::random::{stream, Generator};
use crate::{memory, Error, Observations, Progress, QMatrix, Responses, Result};

/// Students are simulated in blocks of this size, each from its own draw and random stream.
const BLOCK: usize = 256;
/// Bounds the memory that simulating takes beside its result.
const BLOCKS_AT_ONCE: usize = 1024;
/// The share of simulated students whose omissions are made up, rather than copied from a real student.
const INVENTED_OMISSIONS: f64 = 0.35;
/// The share of those who stop early, rather than skip items at random.
const EARLY_STOPS: f64 = 0.2;

pub(super) struct Lessons {
    pub responses: Responses,
    /// One student after another.
    targets: Vec<f32>,
    n_skills: usize,
}

impl Lessons {
    pub fn new(responses: Responses, mastery: ArrayView2<f64>) -> Self {
        Self {
            responses,
            targets: mastery.iter().map(|&p| p as f32).collect(),
            n_skills: mastery.ncols(),
        }
    }

    /// About `n` students simulated from `calibration`, who skip items as the students of `real` do.
    pub fn simulate(
        calibration: &Model,
        real: &Responses,
        n: usize,
        seed: u64,
        progress: Progress,
    ) -> Result<Self> {
        let n_blocks = n.div_ceil(BLOCK);
        let simulate_block = |block: usize| {
            let (mut rng, unreported) = (stream(seed, block as u64), progress.part(0.0));
            let (profiles, complete) = calibration.simulate(BLOCK, &mut rng, unreported)?;
            let mut responses = Responses::new(complete.n_items());
            for row in complete.rows() {
                push_with_omissions(&mut responses, calibration.test().q(), row, real, &mut rng);
            }
            let students = Observations::from(responses);
            // A target need not be exact: the network averages the noise of a few draws away.
            let mastery = calibration.rough_mastery(&students, &profiles, &mut rng, unreported)?;
            progress.advance(1.0 / n_blocks as f64)?;
            Ok(Self::new(students.responses().clone(), mastery.view()))
        };
        let n_skills = calibration.test().n_skills();
        let (mut responses, mut targets) =
            (Responses::new(real.n_items()), memory::with_room(n_blocks * BLOCK * n_skills)?);
        for first in (0..n_blocks).step_by(BLOCKS_AT_ONCE) {
            let wave = (first..n_blocks.min(first + BLOCKS_AT_ONCE)).into_par_iter();
            for block in wave.map(simulate_block).collect::<Result<Vec<_>>>()? {
                responses.append(&block.responses)?;
                targets.extend(block.targets);
            }
        }
        Ok(Self { responses, targets, n_skills })
    }

    pub fn n_students(&self) -> usize {
        self.responses.n_students()
    }

    /// Students by skills.
    pub fn targets(&self) -> ArrayView2<'_, f32> {
        ArrayView2::from_shape((self.n_students(), self.n_skills), &self.targets)
            .expect("the length is the shape's")
    }

    /// These lessons, and then the given students of `other`.
    pub fn with(mut self, other: &Self, students: &[usize]) -> Result<Self> {
        self.responses.append(&other.responses.select(students.iter().copied())?)?;
        self.targets
            .try_reserve_exact(students.len() * self.n_skills)
            .map_err(|_| Error::OutOfMemory)?;
        for student in students {
            self.targets.extend(&other.targets[student * self.n_skills..][..self.n_skills]);
        }
        Ok(self)
    }

    pub fn examples(&self) -> Result<Examples<'_>> {
        Examples::unsorted(&self.responses, self.targets())
    }
}

/// Adds a student who would have given the `complete` row. Most leave out what a real student did.
/// A later student may skip what nobody has skipped yet, so the others skip at random or stop early.
fn push_with_omissions(
    responses: &mut Responses,
    q: &QMatrix,
    complete: Row,
    real: &Responses,
    rng: &mut Generator,
) {
    let is_right = |item| complete.is_right(item);
    if !rng.random_bool(INVENTED_OMISSIONS) {
        let seen = real.row(rng.random_range(0..real.n_students())).answers();
        return responses.push_answers(q.attempt(seen.map(|(item, _)| item), is_right));
    }
    // Squared, so that a few omissions are commoner than many.
    let rate = rng.random::<f64>().powi(2);
    if rng.random_bool(EARLY_STOPS) {
        let reached = ((1.0 - rate) * real.n_items() as f64) as usize;
        responses.push_answers(q.attempt(0..reached, is_right));
    } else {
        let items = (0..q.n_items()).filter(|_| !rng.random_bool(rate));
        responses.push_answers(q.attempt(items, is_right));
    }
}
