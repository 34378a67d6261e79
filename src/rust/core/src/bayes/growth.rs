//! The population of occasions, and of groups with unlisted profiles: a [`Course`], whose parts are pooled by as much as the data say.

use std::sync::Arc;

use super::effects::{Effects, Place, Slope, Trials, Unit};
use super::factor::Factor;
use super::parts::Learner;
use crate::observations::{Cohort, Collapsed};
use crate::population::{ability, Cohorts, Course, Population};
use crate::random::{accepts, normal, Generator};
use crate::{Hierarchy, SkillSet};

/// The prior means of the log-odds of learning a skill between two occasions, and of keeping one.
/// Where no item is asked twice, only the belief that few forget links the occasions.
pub(super) const USUAL_CHANGE: [f64; 2] = [-1.0, 3.0];
pub(super) const CHANGE_SD: f64 = 1.25;
/// The centre and standard deviation of ability's slope on both.
pub(super) const SLOPE_PRIOR: (f64, f64) = (0.25, 0.5);
/// The pooled population is a mixture of this many equal parts of the students.
const POOLED_PARTS: usize = 256;

/// The sides of a [`Place`].
const GROUP: usize = 0;
const OCCASION: usize = 1;
const BEFORE: usize = 2;
const SKILL: usize = 3;

/// The trials at every [`Place`].
pub(super) struct Outcomes {
    sizes: Place,
    trials: Vec<Trials>,
}

fn sizes_of(course: &Course) -> Place {
    let (n_groups, n_occasions, n_skills) = course.shifts.dim();
    [n_groups, n_occasions, n_occasions.min(2), n_skills]
}

impl Outcomes {
    pub fn new(course: &Course) -> Self {
        let sizes = sizes_of(course);
        Self { sizes, trials: vec![Trials::default(); sizes.iter().product()] }
    }

    /// Adds what a student had learnt `before` an occasion and on it.
    #[inline]
    pub fn add(
        &mut self,
        (group, occasion): (Option<u32>, usize),
        (before, now): (SkillSet, SkillSet),
        level: usize,
        weight: f64,
    ) {
        let [_, n_occasions, n_before, n_skills] = self.sizes;
        let cohort = group.unwrap_or(0) as usize * n_occasions + occasion;
        let own = &mut self.trials[cohort * n_before * n_skills..];
        let (weight, ability) = (weight as f32, ability(level) as f32);
        for skill in 0..n_skills {
            let trials = &mut own[usize::from(before.has(skill)) * n_skills + skill];
            let learnt = weight * f32::from(u8::from(now.has(skill)));
            trials.by_level[level] += weight;
            trials.learnt += learnt;
            trials.ability_of_learnt += learnt * ability;
        }
    }

    /// The places that have students, on the first occasion and on later ones.
    fn units(&self, course: &Course) -> (Vec<Unit<'_>>, Vec<Unit<'_>>) {
        let places = ndarray::indices(self.sizes).into_iter().map(Place::from);
        let seen = places.zip(&self.trials).filter(|(_, trials)| trials.students() > 0.0);
        let units = seen.map(|(place @ [group, occasion, before, skill], trials)| {
            let logit =
                course.base[[occasion, before, skill]] + course.shifts[[group, occasion, skill]];
            Unit { place, trials, logit, fit: 0.0 }
        });
        units.partition(|unit| unit.place[OCCASION] == 0)
    }
}

#[derive(Debug, Clone)]
pub(super) struct Growth {
    /// The sum of the parts below.
    pub course: Course,
    /// An average group on the first occasion.
    factor: Factor,
    /// Each group's shift there: one for all skills, and one for each.
    first_shifts: Vec<Effects>,
    /// Learning and keeping on later occasions, and each group's shift in both.
    changes: Vec<Effects>,
    later_shifts: Vec<Effects>,
    hierarchy: Hierarchy,
    listed: Option<Arc<[SkillSet]>>,
    mixture: Arc<[(Cohort, usize)]>,
}

impl Growth {
    /// Its pooled population is of the `listed` profiles, if any.
    pub fn new(hierarchy: &Hierarchy, data: &Collapsed, listed: Option<&Arc<[SkillSet]>>) -> Self {
        let (n_groups, n_occasions) = data.rows.context().shape();
        let course = Course::even((n_groups, n_occasions, hierarchy.n_skills()));
        let sizes = sizes_of(&course);
        let effects = |is_needed: bool, kinds: &[&[usize]]| -> Vec<Effects> {
            let spread = |sides: &[usize]| (sides == [BEFORE]).then_some(CHANGE_SD);
            kinds
                .iter()
                .filter(|_| is_needed)
                .map(|sides| Effects::new(sides, sizes, spread(sides)))
                .collect()
        };
        let (has_groups, has_occasions) = (n_groups > 1, n_occasions > 1);
        let mut growth = Self {
            course,
            factor: Factor::new(hierarchy),
            first_shifts: effects(has_groups, &[&[GROUP], &[GROUP, SKILL]]),
            changes: effects(
                has_occasions,
                &[&[BEFORE], &[BEFORE, OCCASION], &[BEFORE, SKILL], &[BEFORE, OCCASION, SKILL]],
            ),
            later_shifts: effects(
                has_groups && has_occasions,
                &[&[GROUP, OCCASION], &[GROUP, OCCASION, SKILL]],
            ),
            hierarchy: hierarchy.clone(),
            listed: listed.cloned(),
            mixture: mixture(data).into(),
        };
        growth.add_up();
        growth
    }

    fn add_up(&mut self) {
        let total =
            |effects: &[Effects], place| effects.iter().map(|own| own.at(place)).sum::<f64>();
        let Self { course, factor, .. } = self;
        course.slopes[0] = factor.line(0).1;
        for ((occasion, before, skill), base) in course.base.indexed_iter_mut() {
            *base = match occasion {
                0 => factor.line(skill).0,
                _ => USUAL_CHANGE[before] + total(&self.changes, [0, occasion, before, skill]),
            };
        }
        for ((group, occasion, skill), shift) in course.shifts.indexed_iter_mut() {
            let effects = if occasion == 0 { &self.first_shifts } else { &self.later_shifts };
            *shift = total(effects, [group, occasion, 0, skill]);
        }
    }

    fn update_first(&mut self, units: &mut [Unit], rng: &mut Generator) {
        let mut by_skill = vec![Vec::new(); self.hierarchy.n_skills()];
        for &Unit { place: [group, .., skill], trials, .. } in &*units {
            by_skill[skill].push((trials, self.course.shifts[[group, 0, skill]]));
        }
        let students =
            by_skill.iter().map(|own| own.iter().map(|(trials, _)| trials.students()).sum());
        let fit = |skill: usize, (intercept, slope)| {
            let slope = Slope::new(slope);
            by_skill[skill]
                .iter()
                .map(|(trials, shift)| trials.log_likelihood(intercept + shift, &slope))
                .sum()
        };
        self.factor.update_by(&students.collect::<Vec<_>>(), fit, rng);

        let lines: Vec<_> = (0..by_skill.len()).map(|skill| self.factor.line(skill)).collect();
        let slope = Slope::new(lines[0].1);
        for unit in &mut *units {
            let skill = unit.place[SKILL];
            unit.logit += lines[skill].0 - self.course.base[[0, 0, skill]];
            unit.fit = unit.trials.log_likelihood(unit.logit, &slope);
        }
        self.first_shifts.iter_mut().for_each(|effects| effects.update(units, &slope, rng));
    }

    fn update_later(&mut self, units: &mut [Unit], rng: &mut Generator) {
        let (old, slope) = (self.course.slopes[1], Slope::new(self.course.slopes[1]));
        units.iter_mut().for_each(|unit| unit.fit = unit.trials.log_likelihood(unit.logit, &slope));
        let all = self.changes.iter_mut().chain(&mut self.later_shifts);
        all.for_each(|effects| effects.update(units, &slope, rng));

        let students: f64 = units.iter().map(|unit| unit.trials.students()).sum();
        let new = old + 2.0 * normal(rng) / (SLOPE_PRIOR.1.powi(-2) + 0.1 * students).sqrt();
        let (slope, log_prior) =
            (Slope::new(new), |x: f64| -0.5 * ((x - SLOPE_PRIOR.0) / SLOPE_PRIOR.1).powi(2));
        let gain: f64 = units
            .iter()
            .map(|unit| unit.trials.log_likelihood(unit.logit, &slope) - unit.fit)
            .sum();
        if accepts(gain + log_prior(new) - log_prior(old), rng) {
            self.course.slopes[1] = new;
        }
    }
}

/// The cohorts at evenly spaced points of the students' weight, and how many points each has.
fn mixture(data: &Collapsed) -> Vec<(Cohort, usize)> {
    let context = data.rows.context();
    let mut rows: Vec<usize> = (0..data.counts.len()).collect();
    rows.sort_by_key(|&row| context.cohort(row));
    let weight = |&row: &usize| f64::from(data.counts[row]) * context.weight(row);
    let (total, mut so_far) = (rows.iter().map(weight).sum::<f64>(), 0.0);
    let points = |weight: f64| (POOLED_PARTS as f64 * weight / total).round() as usize;
    let cohorts = rows.chunk_by(|&a, &b| context.cohort(a) == context.cohort(b)).map(|own| {
        let before = points(so_far);
        so_far += own.iter().map(weight).sum::<f64>();
        (context.cohort(own[0]), points(so_far) - before)
    });
    cohorts.filter(|&(_, parts)| parts > 0).collect()
}

impl Learner for Growth {
    type Counts = Outcomes;

    fn update(&mut self, outcomes: &Outcomes, rng: &mut Generator) {
        let (mut first, mut later) = outcomes.units(&self.course);
        self.update_first(&mut first, rng);
        if self.course.n_occasions() > 1 {
            self.update_later(&mut later, rng);
        }
        self.add_up();
    }

    fn population(&self) -> (Population, Option<Cohorts>) {
        let pooled = self.course.odds().pooled(&self.mixture);
        (
            pooled.over(self.listed.as_ref(), &self.hierarchy),
            Some(Cohorts::Course(self.course.clone())),
        )
    }
}

impl From<Growth> for Factor {
    fn from(growth: Growth) -> Self {
        growth.factor.near(&growth.course.odds().pooled(&growth.mixture))
    }
}
