//! A generating model for students who come in groups and on occasions.

use ndarray::s;

use super::{normal_cdf, ThresholdModel};
use crate::error::ensure;
use crate::model::Draw;
use crate::observations::{Cohort, Context};
use crate::population::{ability, Cohorts, Course, LEVELS};
use crate::random::{normal, Generator};
use crate::{Hierarchy, Result};

/// A logistic curve this steep is within 0.01 of the normal distribution function.
const LOGIT_SCALE: f64 = 1.702;
/// Log-odds beyond this are certain.
const SURE_LOGIT: f64 = 30.0;

#[derive(Debug, Clone)]
pub struct School {
    /// The students of an average group, on the first occasion.
    pub start: ThresholdModel,
    /// The standard deviation of a group's mean score on a skill. Its skills share half the variance.
    pub group_sd: f64,
    /// For each skill, the chance of learning it between two occasions, and of forgetting it.
    pub learn: Vec<f64>,
    pub forget: Vec<f64>,
}

impl School {
    /// Gives a `draw` newly drawn groups and the occasions of `context`, and the pool of them all.
    pub fn fill(
        &self,
        draw: Draw,
        hierarchy: &Hierarchy,
        context: &Context,
        rng: &mut Generator,
    ) -> Result<Draw> {
        let lengths = [self.start.thresholds.len(), self.learn.len(), self.forget.len()];
        ensure(lengths == [hierarchy.n_skills(); 3], "the rates do not match the skills")?;
        let course = self.draw_course(context.shape(), rng);
        let n_rows = context.groups.len().max(context.sittings.len()).max(1);
        let mut sizes = std::collections::BTreeMap::<Cohort, usize>::new();
        (0..n_rows).for_each(|row| *sizes.entry(context.cohort(row)).or_default() += 1);
        let pooled = course.odds().pooled(&Vec::from_iter(sizes));
        let population = pooled.over(draw.population.listed(), hierarchy);
        Ok(Draw { population, cohorts: Some(Cohorts::Course(course)), ..draw })
    }

    fn draw_course(&self, (n_groups, n_occasions): (usize, usize), rng: &mut Generator) -> Course {
        let ThresholdModel { correlation, thresholds } = &self.start;
        let slope = LOGIT_SCALE * (correlation / (1.0 - correlation)).sqrt();
        let mut course = Course::even((n_groups, n_occasions, thresholds.len()));
        course.slopes = [slope, 0.0];
        let logit = |p: f64| (p / (1.0 - p)).ln().clamp(-SURE_LOGIT, SURE_LOGIT);
        for (skill, &threshold) in thresholds.iter().enumerate() {
            course.base[[0, 0, skill]] = intercept(normal_cdf(-threshold), slope);
            course.base.slice_mut(s![1.., 0, skill]).fill(logit(self.learn[skill]));
            course.base.slice_mut(s![1.., 1, skill]).fill(-logit(self.forget[skill]));
        }
        // A lone group has no others to differ from.
        for group in (0..n_groups).filter(|_| n_groups > 1) {
            let shared = normal(rng);
            for (skill, threshold) in thresholds.iter().enumerate() {
                let lead = self.group_sd * (shared + normal(rng)) / std::f64::consts::SQRT_2;
                let own = intercept(normal_cdf(lead - threshold), slope);
                course.shifts[[group, 0, skill]] = own - course.base[[0, 0, skill]];
            }
        }
        course
    }
}

/// The log-odds at average ability that make a skill as common as `rate`, by bisection.
fn intercept(rate: f64, slope: f64) -> f64 {
    let rate_at = |logit: f64| {
        let chance = |level| 1.0 / (1.0 + (-logit - slope * ability(level)).exp());
        (0..LEVELS).map(chance).sum::<f64>() / LEVELS as f64
    };
    let (mut logit, mut step) = (0.0, SURE_LOGIT);
    while step > 1e-6 {
        logit += if rate_at(logit) <= rate { step } else { -step };
        step /= 2.0;
    }
    logit
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::observations::Sitting;
    use crate::random::stream;
    use crate::{Progress, SkillSet};

    fn profiles(school: &School, context: &Context, n_rows: usize) -> Vec<SkillSet> {
        let (flat, rng) = (Hierarchy::flat(2), &mut stream(1, 0));
        let draw = Draw::single(Vec::new(), school.start.population(&flat, 4));
        let draw = school.fill(draw, &flat, context, rng).unwrap();
        draw.profiles_in(&flat, context, n_rows, rng, Progress::unwatched()).unwrap()
    }

    fn school() -> School {
        let start = ThresholdModel { correlation: 0.5, thresholds: vec![0.0, 1.0] };
        School { start, group_sd: 0.4, learn: vec![0.3, 1.0], forget: vec![0.1, 0.0] }
    }

    fn rate(profiles: &[SkillSet], skills: u64) -> f64 {
        let holders = profiles.iter().filter(|profile| profile.has_all(SkillSet(skills)));
        holders.count() as f64 / profiles.len() as f64
    }

    #[test]
    fn students_start_as_the_threshold_model_has_them_and_change_on_missed_occasions_too() {
        let n = 40_000;
        let sit = |occasion| (0..n as u32).map(move |student| Sitting { student, occasion });
        let context = Context { sittings: sit(2).chain(sit(0)).collect(), ..Context::default() };
        let all = profiles(&school(), &context, 2 * n);
        let (last, first) = all.split_at(n);
        let shares = school().start.shares(&Hierarchy::flat(2), &[SkillSet(3)]);
        let later = |rate: f64| 0.9 * rate + 0.3 * (1.0 - rate);
        for (found, expected) in [
            (rate(first, 1), 0.5),
            (rate(first, 2), normal_cdf(-1.0)),
            (rate(first, 3), shares[0]),
            (rate(last, 1), later(later(0.5))),
        ] {
            assert!((found - expected).abs() < 0.01, "{found} is not {expected}");
        }
        assert_eq!(rate(last, 2), 1.0);
    }

    #[test]
    fn groups_differ_by_their_standard_deviation() {
        let (n_groups, size) = (400, 500);
        let groups = (0..n_groups * size).map(|row| Some((row / size) as u32)).collect();
        let all = profiles(&school(), &Context { groups, ..Context::default() }, n_groups * size);
        let squares: f64 = all.chunks(size).map(|group| (rate(group, 1) - 0.5).powi(2)).sum();
        // The variance of the normal distribution function of a normal variable.
        let expected = (0.16f64 / 1.16).asin() / std::f64::consts::TAU;
        assert!((squares / n_groups as f64 / expected - 1.0).abs() < 0.2);
    }
}
