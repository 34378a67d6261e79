//! The real students, as lessons and as the measure of how well the network has learnt.

use ndarray::{Array2, ArrayView2, Axis};

use super::lessons::Lessons;

use crate::model::Model;
use crate::network::Stress;
use crate::random::stream;
use crate::{Arrangement, Labels, Observations, Progress, Result};

/// Beyond this many, further real students teach the network nothing new.
const MAX_REAL: usize = 20_000;
/// A small class is repeated until it has one student for this many simulated ones, and each of
/// its students then counts as several.
const SIMULATED_PER_REAL: usize = 4;
const STRESS: f64 = 8.0;

/// The real students, and the calibration's posterior for each, given any labels.
pub struct Class<'a> {
    pub observations: &'a Observations,
    pub mastery: ArrayView2<'a, f32>,
}

pub(super) struct RealLessons {
    pub all: Lessons,
    /// Those of `all` who have no label.
    unlabelled: Vec<usize>,
    labelled: Vec<usize>,
}

impl RealLessons {
    pub fn new(
        class: Class,
        arrangement: &Arrangement,
        seed: u64,
        progress: Progress,
    ) -> Result<Self> {
        let data = arrangement.observations(class.observations, progress)?.collapse(progress)?;
        let students = data.sample(MAX_REAL, &mut stream(seed, u64::MAX))?;
        let rows = data.select(&students)?;
        let mastery = class.mastery.select(Axis(0), &students).mapv(f64::from);
        let mastery = arrangement.skill_columns(mastery.view())?;
        let (unlabelled, labelled) =
            (0..students.len()).partition(|&row| rows.labels(row) == Labels::NONE);
        Ok(Self {
            all: Lessons::new(rows.responses().clone(), mastery.view()),
            unlabelled,
            labelled,
        })
    }

    /// The simulated students, then the real ones. If those are few, the unlabelled are repeated and
    /// stressed, or the network's own seed would move their probabilities as much as the sampler's
    /// does. Labels would be learnt by heart.
    pub fn mixed_with(&self, simulated: Lessons) -> Result<(Lessons, Stress)> {
        let n_repeated = simulated.n_students() / SIMULATED_PER_REAL;
        let times = if self.unlabelled.len() < n_repeated { STRESS } else { 1.0 };
        let stress = Stress { first: simulated.n_students() + self.labelled.len(), times };
        let again = self.unlabelled.iter().cycle().take(n_repeated.max(self.unlabelled.len()));
        let students: Vec<usize> = self.labelled.iter().chain(again).copied().collect();
        Ok((simulated.with(&self.all, &students)?, stress))
    }

    /// The network never sees a student's labels, so it is held to a model that does not either.
    pub fn mastery_by_answers(
        &self,
        calibration: &Model,
        progress: Progress,
    ) -> Result<Array2<f64>> {
        if self.labelled.is_empty() {
            return Ok(self.all.targets().mapv(f64::from));
        }
        Ok(calibration.score(&self.all.responses.clone().into(), progress)?.mastery)
    }
}
