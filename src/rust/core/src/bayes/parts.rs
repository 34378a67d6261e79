//! The two halves of a sweep that depend on the kind of population.

use super::tally::Tallies;
use crate::observations::Collapsed;
use crate::population::{Cohorts, Population};
use crate::random::Generator;
use crate::{Progress, Result, SkillSet};

/// One draw of all students' profiles, summed for those who learn from it.
pub(super) struct Assignment<Counts> {
    pub tallies: Tallies,
    /// In the order of [`Collapsed::sorted_rows`].
    pub profiles: Vec<SkillSet>,
    pub counts: Counts,
}

/// A population's parameters, which update themselves from the drawn profiles.
pub(super) trait Learner: Clone + Send + Sync {
    type Counts;

    fn update(&mut self, counts: &Self::Counts, rng: &mut Generator);
    fn population(&self) -> (Population, Option<Cohorts>);
}

/// Draws the profiles of the students whom it was made for. It owns no parameters.
pub(super) trait Drawer {
    type Population: Learner;

    /// `success` is the probability of a right answer in each cell.
    fn draw(
        &mut self,
        data: &Collapsed,
        success: &[f64],
        population: &Self::Population,
        rng: &mut Generator,
        progress: Progress,
    ) -> Result<Assignment<<Self::Population as Learner>::Counts>>;
}
