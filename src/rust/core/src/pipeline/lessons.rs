//! What the network learns from: simulated and real students, with a model's view of each.

use ndarray::ArrayView2;
use rayon::prelude::*;

use super::students::{Kind, Simulator};
use crate::random::stream;
use crate::{memory, Error, Observations, Progress, Responses, Result};

/// Students are simulated in blocks, each from its own draw and random stream, with this many of
/// each of [`Kind::ALL`].
const BLOCK: [usize; 6] = [48, 80, 36, 40, 28, 24];
/// Bounds the memory that simulating takes beside its result.
const BLOCKS_AT_ONCE: usize = 1024;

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

    /// About `n` students of all kinds.
    pub fn simulate(
        simulator: &Simulator,
        n: usize,
        seed: u64,
        progress: Progress,
    ) -> Result<Self> {
        let kinds = Kind::ALL.into_iter().zip(BLOCK);
        let kinds: Vec<_> = kinds.flat_map(|(kind, n)| std::iter::repeat_n(kind, n)).collect();
        let (calibration, n_blocks) = (simulator.calibration, n.div_ceil(kinds.len()));
        let simulate_block = |block: usize| {
            let (mut rng, unreported) = (stream(seed, block as u64), progress.part(0.0));
            let (profiles, responses) = simulator.students(&kinds, &mut rng, unreported)?;
            let students = Observations::from(responses);
            // A target need not be exact: the network averages the noise of a few draws away.
            let mastery = calibration.rough_mastery(&students, &profiles, &mut rng, unreported)?;
            progress.advance(1.0 / n_blocks as f64)?;
            Ok(Self::new(students.responses().clone(), mastery.view()))
        };
        let n_skills = calibration.test().n_skills();
        let mut responses = Responses::new(calibration.test().n_items());
        let mut targets = memory::with_room(n_blocks * kinds.len() * n_skills)?;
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
}
