//! The real students, as lessons and as the measure of how well the network has learnt.

use ndarray::{ArrayView2, Axis};

use super::lessons::Lessons;

use crate::model::Model;
use crate::network::Network;
use crate::random::stream;
use crate::{Arrangement, Labels, Observations, Progress, Result};

/// Beyond this many, further real students teach the network nothing new.
const MAX_REAL: usize = 20_000;

/// The real students, and the calibration's posterior for each, given any labels.
pub struct Class<'a> {
    pub observations: &'a Observations,
    pub mastery: ArrayView2<'a, f32>,
}

pub(super) struct RealLessons {
    pub all: Lessons,
    /// Those of `all` who have no label.
    unlabelled: Vec<usize>,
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
        Ok(Self {
            unlabelled: (0..students.len())
                .filter(|&row| rows.labels(row) == Labels::NONE)
                .collect(),
            all: Lessons::new(rows.responses().clone(), mastery.view()),
        })
    }

    /// Every student once, then the unlabelled again up to `n`. Repeated labels would be learnt by heart.
    pub fn repeated(&self, n: usize) -> Vec<usize> {
        let again =
            self.unlabelled.iter().copied().cycle().take(n.saturating_sub(self.all.n_students()));
        (0..self.all.n_students()).chain(again).collect()
    }

    pub fn gap(&self, calibration: &Model, network: &Network, progress: Progress) -> Result<f64> {
        let unwatched = progress.part(0.0);
        // The network never sees a student's labels, so it is held to a model that does not either.
        let responses = &self.all.responses;
        let targets = if self.unlabelled.len() == self.all.n_students() {
            self.all.targets().mapv(f64::from)
        } else {
            calibration.score(&responses.clone().into(), unwatched)?.mastery
        };
        Ok((network.score(responses, unwatched)? - targets).abs().mean().unwrap_or(0.0))
    }
}
