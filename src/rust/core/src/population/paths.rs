//! Students drawn along a course: the skills that they learn and forget from occasion to occasion.

use rand::Rng;

use super::course::LEAST_CHANCE;
use super::{Odds, LEVELS};
use crate::observations::Cohort;
use crate::random::Generator;
use crate::SkillSet;

impl Odds<'_> {
    /// The skills that one new student has learnt in each of these cohorts, which are in order of
    /// time. On an occasion that they miss, they are already in their next group.
    pub(crate) fn draw_path<'a>(
        &'a self,
        cohorts: impl Iterator<Item = Cohort> + 'a,
        rng: &'a mut Generator,
    ) -> impl Iterator<Item = SkillSet> + 'a {
        let (level, mut learnt, mut next) = (rng.random_range(0..LEVELS), SkillSet::NONE, 0);
        cohorts.map(move |cohort| {
            while next <= cohort.occasion.unwrap_or(0) as usize {
                for (skill, chances) in self.chances(cohort.group, next).enumerate() {
                    // Chances are kept off 0 and 1, and those at the bounds must still be certain.
                    let luck = rng.random_range(LEAST_CHANCE..1.0 - LEAST_CHANCE);
                    let chance = chances[usize::from(learnt.has(skill))][level];
                    learnt = learnt.with(skill, luck < chance);
                }
                next += 1;
            }
            learnt
        })
    }
}
