//! How far a network is from its teacher, on the real students and on fresh ones of every kind.

use ndarray::{Array2, Axis};

use super::real::RealLessons;
use super::students::{Kind, Simulator};
use super::teacher::Attempt;
use crate::model::{Model, Scoring};
use crate::random::stream;
use crate::{Observations, Progress, Responses, Result};

/// Enough to know a gap within about a tenth.
const STUDENTS_PER_KIND: usize = 64;
/// More draws than this cost much and take little noise from a gap.
const MAX_DRAWS: usize = 192;
/// For students who have a profile and take a whole test: the widest gap, and the widest sum of
/// gaps over the skills. Wider ones lose the right profile of over one student in a hundred.
const WIDEST_GAP: f64 = 0.025;
const WIDEST_TOTAL: f64 = 0.2;
/// Where answers say little, many probabilities are near one half and less hangs on them.
const WIDEST_VAGUE_GAP: f64 = 0.05;

/// A *gap* is the mean distance between the network's probabilities and the calibration's.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Fidelity {
    /// The gap on the real students.
    pub fitted: f64,
    /// The gap on students of each of [`Kind::ALL`] who were not among the lessons.
    pub fresh: [f64; Kind::ALL.len()],
    /// The largest of all these gaps, each as a multiple of the widest that it may be.
    pub strain: f64,
    /// Whether the network may stand in for the calibration.
    pub is_faithful: bool,
    /// The widest gap on the real students with which it may.
    pub widest_fitted: f64,
}

fn widest_gap(kind: Kind, n_skills: usize) -> f64 {
    match kind {
        Kind::Usual | Kind::AnyProfile => WIDEST_GAP.min(WIDEST_TOTAL / n_skills as f64),
        _ => WIDEST_VAGUE_GAP,
    }
}

/// Students, with the calibration's probabilities for them.
pub(super) struct Examiner<'a> {
    fitted: (&'a Responses, Array2<f64>),
    /// One kind after another.
    fresh: (Observations, Array2<f64>),
}

impl<'a> Examiner<'a> {
    pub fn new(
        simulator: &Simulator,
        real: &'a RealLessons,
        seed: u64,
        progress: Progress,
    ) -> Result<Self> {
        let calibration = simulator.calibration;
        let kinds = Kind::ALL.map(|kind| [kind; STUDENTS_PER_KIND]);
        let mut rng = stream(seed, u64::MAX - 1);
        let fresh = simulator.students(kinds.as_flattened(), &mut rng, progress)?.1.into();
        let mastery = score_cheaply(calibration, &fresh, progress)?;
        Ok(Self {
            fitted: (&real.all.responses, real.mastery_by_answers(calibration, progress)?),
            fresh: (fresh, mastery),
        })
    }

    pub fn examine(&self, attempt: &Attempt, progress: Progress) -> Result<Fidelity> {
        let network = &attempt.network;
        let distances = (network.score(self.fitted.0, progress)? - &self.fitted.1).abs();
        let fitted = distances.mean().unwrap_or(0.0);
        let distances = (network.score(self.fresh.0.responses(), progress)? - &self.fresh.1).abs();
        let kinds: Vec<_> = distances.axis_chunks_iter(Axis(0), STUDENTS_PER_KIND).collect();
        let fresh = std::array::from_fn(|kind| kinds[kind].mean().unwrap_or(0.0));

        let widest = |kind| widest_gap(kind, network.n_skills());
        let gaps = Kind::ALL.into_iter().zip(fresh).chain([(Kind::Usual, fitted)]);
        let strain = gaps.map(|(kind, gap)| gap / widest(kind)).fold(0.0, f64::max);
        let is_faithful = strain <= 1.0 && attempt.is_fair;
        Ok(Fidelity { fitted, fresh, strain, is_faithful, widest_fitted: widest(Kind::Usual) })
    }
}

fn score_cheaply(
    model: &Model,
    students: &Observations,
    progress: Progress,
) -> Result<Array2<f64>> {
    if model.scoring().n_draws <= MAX_DRAWS {
        return Ok(model.score(students, progress)?.mastery);
    }
    let scoring = Scoring { n_draws: MAX_DRAWS, ..model.scoring().clone() };
    Ok(model.thinned(MAX_DRAWS)?.with(scoring)?.score(students, progress)?.mastery)
}
