//! The course of mastery in each group, from occasion to occasion.
//!
//! A student has one level of general ability throughout. Given that, each skill is a Markov chain
//! of its own: *learnt* or not at first, and then learnt, kept or forgotten. A student holds those
//! learnt skills whose prerequisites they hold.

use ndarray::{s, Array3, Axis};

use super::{ability, FactorTable, LEVELS};
use crate::observations::Cohort;

/// Nothing is certain, so that any answers can be explained.
pub(super) const LEAST_CHANCE: f32 = 1e-6;
/// Keeps odds finite in single precision.
const LARGEST_LOGIT: f64 = 30.0;

/// The log-odds of having a skill learnt are a base, plus the group's shift, plus a slope times ability.
#[derive(Debug, Clone, PartialEq)]
pub struct Course {
    /// On the first occasion, and on later ones.
    pub slopes: [f64; 2],
    /// By occasion, by whether the skill was learnt on the one before, and by skill.
    /// Nothing is learnt before the first.
    pub base: Array3<f64>,
    /// By group, occasion and skill.
    pub shifts: Array3<f64>,
}

/// At each level, the chance of having a skill learnt for those who had not, and for those who had.
pub(crate) type Chances = [[f32; LEVELS]; 2];

/// A course, with what all groups share worked out.
pub(crate) struct Odds<'a> {
    course: &'a Course,
    /// By occasion and then skill.
    base: Vec<Chances>,
}

fn odds(logit: f64) -> f32 {
    (logit.clamp(-LARGEST_LOGIT, LARGEST_LOGIT) as f32).exp()
}

impl Course {
    /// Even odds throughout, for so many groups, occasions and skills.
    pub fn even(shape: (usize, usize, usize)) -> Self {
        let base = Array3::zeros((shape.1, 2, shape.2));
        Self { slopes: [0.0; 2], base, shifts: Array3::zeros(shape) }
    }

    pub fn n_occasions(&self) -> usize {
        self.shifts.dim().1
    }

    pub(super) fn values(&self) -> impl Iterator<Item = &f64> {
        self.slopes.iter().chain(&self.base).chain(&self.shifts)
    }

    pub(super) fn values_mut(&mut self) -> impl Iterator<Item = &mut f64> {
        self.slopes.iter_mut().chain(&mut self.base).chain(&mut self.shifts)
    }

    /// Whether it says more about a cohort than the pooled population does.
    pub(crate) fn knows(&self, cohort: Cohort) -> bool {
        if self.n_occasions() > 1 { cohort.occasion } else { cohort.group }.is_some()
    }

    pub(super) fn with_skills(&self, skills: &[usize]) -> Self {
        let [base, shifts] = [&self.base, &self.shifts].map(|table| table.select(Axis(2), skills));
        Self { slopes: self.slopes, base, shifts }
    }

    pub(crate) fn odds(&self) -> Odds<'_> {
        let by_occasion = self.base.outer_iter().enumerate().flat_map(|(occasion, logits)| {
            let slope = self.slopes[occasion.min(1)];
            let at_levels =
                move |logit: f64| std::array::from_fn(|level| odds(logit + slope * ability(level)));
            (0..logits.ncols()).map(move |skill| [0, 1].map(|had| at_levels(logits[[had, skill]])))
        });
        Odds { course: self, base: by_occasion.collect() }
    }
}

impl Odds<'_> {
    pub fn course(&self) -> &Course {
        self.course
    }

    /// Each skill's chances on an occasion. An unknown group is an average one.
    #[inline]
    pub fn chances(
        &self,
        group: Option<u32>,
        occasion: usize,
    ) -> impl Iterator<Item = Chances> + '_ {
        let n_skills = self.course.shifts.dim().2;
        let shifts = group.map(|group| self.course.shifts.slice(s![group as usize, occasion, ..]));
        self.base[occasion * n_skills..][..n_skills].iter().enumerate().map(move |(skill, base)| {
            let shift = shifts.as_ref().map_or(1.0, |shifts| odds(shifts[skill]));
            let chance = |odds: f32| 1.0 / (1.0 + 1.0 / (odds * shift));
            base.map(|levels| {
                levels.map(|odds| chance(odds).clamp(LEAST_CHANCE, 1.0 - LEAST_CHANCE))
            })
        })
    }

    /// The population of a cohort, whose students have been in its group all along.
    pub fn table(&self, cohort: Cohort) -> FactorTable {
        let mut table = vec![[0.0; LEVELS]; self.course.shifts.dim().2];
        for occasion in 0..=cohort.occasion.unwrap_or(0) as usize {
            for (learnt, [learn, keep]) in
                table.iter_mut().zip(self.chances(cohort.group, occasion))
            {
                for (level, p) in learnt.iter_mut().enumerate() {
                    *p = *p * f64::from(keep[level]) + (1.0 - *p) * f64::from(learn[level]);
                }
            }
        }
        FactorTable(table)
    }

    /// One table for a mixture of cohorts, each given with a whole number of parts. All their
    /// levels are ranked and cut into new ones, so what sets cohorts apart joins general ability.
    pub fn pooled(&self, cohorts: &[(Cohort, usize)]) -> FactorTable {
        let tables: Vec<_> = cohorts.iter().map(|&(cohort, _)| self.table(cohort).0).collect();
        let strength = |index: usize, level: usize| tables[index].iter().map(|p| p[level]).sum();
        let mut ranked: Vec<(f64, usize, usize)> = (0..tables.len())
            .flat_map(|index| (0..LEVELS).map(move |level| (strength(index, level), index, level)))
            .collect();
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));

        let per_level: usize = cohorts.iter().map(|&(_, parts)| parts).sum();
        let (mut pooled, mut filled) = (vec![[0.0; LEVELS]; tables[0].len()], 0);
        for (_, index, level) in ranked {
            let end = filled + cohorts[index].1;
            while filled < end {
                let new = filled / per_level;
                let parts = end.min((new + 1) * per_level) - filled;
                for (sum, own) in pooled.iter_mut().zip(&tables[index]) {
                    sum[new] += own[level] * parts as f64 / per_level as f64;
                }
                filled += parts;
            }
        }
        FactorTable(pooled)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::population::mean_over_levels;

    #[test]
    fn a_cohorts_rate_follows_learning_and_forgetting_and_pooling_keeps_the_mean() {
        let logit = |p: f64| (p / (1.0 - p)).ln();
        let mut course = Course::even((2, 2, 1));
        course.base.slice_mut(s![1, .., 0]).assign(&ndarray::array![logit(0.3), logit(0.9)]);
        course.shifts[[1, 0, 0]] = logit(0.2);
        let cohort = |group, occasion| Cohort { group, occasion: Some(occasion) };
        let rate = |table: FactorTable| mean_over_levels(&table.0[0]);
        let odds = course.odds();
        assert!((rate(odds.table(cohort(None, 1))) - 0.6).abs() < 1e-6);
        assert!((rate(odds.table(cohort(Some(1), 1))) - 0.42).abs() < 1e-6);

        let pooled = odds.pooled(&[(cohort(Some(0), 1), 1), (cohort(Some(1), 0), 2)]);
        assert!(pooled.0[0].is_sorted_by(|low, high| low <= &(high + 1e-9)));
        assert!((rate(pooled) - (0.6 + 2.0 * 0.2) / 3.0).abs() < 1e-6);
    }
}
