//! A diagnostic model with known parameters: what calibration returns, and what scores and simulates students.

mod arrange;
mod choice;
pub(crate) mod conditionals;
pub(crate) mod crowd;
mod histories;
pub(crate) mod history;
mod listed;
pub mod packed;
mod posterior;
mod scoring;
mod simulate;
mod skillwise;
mod success;
pub(crate) mod walker;

use std::borrow::Cow;
use std::sync::OnceLock;

use ndarray::Array2;
use rand::seq::IndexedRandom;

pub use self::posterior::Posterior;
pub(crate) use self::scoring::is_evenly_chosen;
pub(crate) use self::scoring::temper;
pub use self::scoring::{evenly_chosen, Scoring};
pub(crate) use self::success::Chance;
use crate::error::ensure;
use crate::likelihood::ProfileSpace;
use crate::observations::Cohort;
use crate::population::{Cohorts, Course, Population, Priors};
use crate::random::Generator;
use crate::{memory, Hierarchy, Observations, Progress, Result, SkillSet, Test};

/// Scoring copies its students twice, so it takes no more than these at once.
const SLICE_STUDENTS: usize = 1 << 17;

/// One set of parameters.
#[derive(Debug, Clone, PartialEq)]
pub struct Draw {
    /// The probability of a right answer in each cell of the test. It may be NaN, for
    /// "not estimated", in a cell that nobody in the population reaches.
    pub success: Vec<f64>,
    /// What is expected of a student whose group and occasion are unknown.
    pub population: Population,
    pub cohorts: Option<Cohorts>,
    /// The Markov chain that drew it, from 0.
    pub chain: usize,
}

/// An equal mixture of draws: many from a posterior, or a single estimate.
#[derive(Debug, Clone)]
pub struct Model {
    test: Test,
    draws: Vec<Draw>,
    scoring: Scoring,
    /// Made when listed profiles are first scored.
    space: OnceLock<Result<ProfileSpace>>,
}

impl Draw {
    /// The only draw of a model without groups or occasions.
    pub fn single(success: Vec<f64>, population: Population) -> Self {
        Self { success, population, cohorts: None, chain: 0 }
    }

    /// What is expected of a student in a cohort, before any of their answers.
    pub fn population_of(&self, cohort: Cohort, hierarchy: &Hierarchy) -> Cow<'_, Population> {
        let own = (self.cohorts.as_ref())
            .and_then(|all| all.population_of(cohort, &self.population, hierarchy));
        own.map_or(Cow::Borrowed(&self.population), Cow::Owned)
    }

    fn course(&self) -> Option<&Course> {
        self.cohorts.as_ref()?.course()
    }

    fn check(&self, test: &Test) -> Result<()> {
        self.population.check(test.hierarchy())?;
        self.cohorts.iter().try_for_each(|all| all.check(&self.population, test.hierarchy()))?;
        ensure(
            self.success.len() == test.n_cells(),
            "the model's parameters do not match its Q-matrix",
        )?;
        ensure(
            self.success.iter().all(|p| p.is_nan() || (0.0..=1.0).contains(p)),
            "the model holds a value that is not a probability",
        )?;
        if !self.success.iter().any(|p| p.is_nan()) {
            return Ok(());
        }
        let is_estimated = |&(profile, _): &(SkillSet, f64)| {
            (0..test.n_items()).all(|item| !self.success[test.cell(item, profile)].is_nan())
        };
        ensure(
            self.population.weighted_profiles(test.hierarchy())?.iter().all(is_estimated),
            "the model lacks a probability that its students need",
        )
    }
}

impl Model {
    pub fn new(test: Test, draws: Vec<Draw>) -> Result<Self> {
        Priors::of(draws.iter().map(|draw| &draw.population))?;
        draws.iter().try_for_each(|draw| draw.check(&test))?;
        let kind =
            |draw: &Draw| (draw.cohorts.as_ref().map(Cohorts::shape), draw.course().is_some());
        ensure(
            draws.iter().all(|draw| kind(draw) == kind(&draws[0])),
            "the draws differ in their groups",
        )?;
        let scoring = Scoring::plain(&test, draws.len().max(skillwise::FEWEST_DRAWS));
        Ok(Self { test, draws, scoring, space: OnceLock::new() })
    }

    pub fn with(self, scoring: Scoring) -> Result<Self> {
        scoring.check(&self.test)?;
        Ok(Self { scoring, ..self })
    }

    pub fn scoring(&self) -> &Scoring {
        &self.scoring
    }

    pub fn test(&self) -> &Test {
        &self.test
    }

    pub fn draws(&self) -> &[Draw] {
        &self.draws
    }

    /// The mean of the draws' items and pooled populations.
    pub fn mean_draw(&self) -> Draw {
        let mean = |part: fn(&Draw) -> &[f64]| {
            let total = |index: usize| self.draws.iter().map(|draw| part(draw)[index]).sum::<f64>();
            (0..part(&self.draws[0]).len())
                .map(|index| total(index) / self.draws.len() as f64)
                .collect()
        };
        let population =
            self.draws[0].population.with_values(mean(|draw| draw.population.values()));
        Draw::single(mean(|draw| &draw.success), population)
    }

    fn priors(&self) -> Result<Priors<'_>> {
        Priors::of(self.draws.iter().map(|draw| &draw.population))
    }

    /// Fails unless these students took its test, in groups and on occasions that it knows.
    pub(crate) fn check(&self, students: &Observations) -> Result<()> {
        self.test.check(students)?;
        self.draws[0].cohorts.iter().try_for_each(|all| all.check_context(students.context()))
    }

    /// The profiles to sum over for these students, or `None` if theirs must be sampled.
    fn space_for(&self, students: &Observations) -> Result<Option<&ProfileSpace>> {
        self.check(students)?;
        let listed = self.draws[0].population.listed().filter(|_| !self.walks_histories(students));
        let space = listed
            .map(|listed| self.space.get_or_init(|| ProfileSpace::new(&self.test, listed.clone())));
        space.map(|space| space.as_ref().map_err(Clone::clone)).transpose()
    }

    fn scoring_draws(&self) -> Vec<&Draw> {
        evenly_chosen(&self.draws, self.scoring.n_draws).collect()
    }

    /// For each draw that scores students, its probabilities of success beside its prior.
    fn with_success<P: Copy>(&self, priors: Vec<P>) -> Vec<(&[f64], P)> {
        let all: Vec<_> =
            self.draws.iter().map(|draw| draw.success.as_slice()).zip(priors).collect();
        evenly_chosen(&all, self.scoring.n_draws).copied().collect()
    }

    /// Averages each student's posterior over the draws. It does not depend on the other students.
    pub(crate) fn posterior(
        &self,
        students: &Observations,
        classes: Option<&[SkillSet]>,
        progress: Progress,
    ) -> Result<Posterior> {
        if let Some(space) = self.space_for(students)? {
            let draws = self.scoring_draws();
            return listed::posterior((space, &self.scoring), &draws, students, classes, progress);
        }
        // Sampling spends random numbers skill by skill, so it works in the model's own order.
        let arrangement = self.own_arrangement();
        let (arranged, rows) =
            (self.arranged(&arrangement)?, arrangement.observations(students, progress)?);
        let arrange = |classes: &[SkillSet]| {
            memory::collect(classes.iter().map(|&class| arrangement.set(class)))
        };
        let classes = classes.map(arrange).transpose()?;
        let found = match arranged.priors()? {
            Priors::OneFactor(tables) if !self.walks_histories(students) => skillwise::posterior(
                (&arranged.test, &arranged.scoring),
                &arranged.with_success(tables),
                &rows,
                classes.as_deref(),
                progress,
            ),
            _ => arranged.posterior_of_histories(&rows, classes.as_deref(), progress),
        }?;
        Ok(Posterior {
            mastery: arrangement.inverse().skill_columns(found.mastery.view())?,
            ..found
        })
    }

    /// A cheap and noisy estimate of simulated students' mastery probabilities, from a few draws
    /// chosen at random. `truth` has the profiles of those who came from the model itself.
    pub(crate) fn rough_mastery(
        &self,
        students: &Observations,
        truth: &[Option<SkillSet>],
        rng: &mut Generator,
        progress: Progress,
    ) -> Result<Array2<f64>> {
        match self.priors()? {
            Priors::Listed => {
                let space =
                    self.space_for(students)?.expect("simulated students have no occasions");
                let few: Vec<_> = self.scoring_draws().choose_multiple(rng, 3).copied().collect();
                Ok(listed::posterior(
                    (space, &self.scoring),
                    &few,
                    students,
                    // Any classes will do, and spare the search for the best.
                    Some(&vec![SkillSet::NONE; truth.len()]),
                    progress,
                )?
                .mastery)
            }
            Priors::OneFactor(tables) => {
                let few: Vec<_> =
                    self.with_success(tables).choose_multiple(rng, 1).copied().collect();
                skillwise::mastery_near((&self.test, &self.scoring), &few, students, truth, rng)
            }
        }
    }

    /// The probability of each student's class, where equal students have equal classes.
    pub fn confidence_in(
        &self,
        classes: &[SkillSet],
        students: &Observations,
        progress: Progress,
    ) -> Result<Vec<f64>> {
        ensure(classes.len() == students.n_students(), "each student needs a class")?;
        let collapsed = students.collapse(progress)?;
        let mut by_row = memory::collect(collapsed.counts.iter().map(|_| SkillSet::NONE))?;
        collapsed.row_of.iter().zip(classes).for_each(|(&row, &class)| by_row[row] = class);
        let posterior = self.posterior(&collapsed.rows, Some(&by_row), progress)?;
        collapsed.expand_list(&posterior.confidence)
    }

    /// As [`Self::posterior`] for the model's own classes, working once on each distinct row.
    pub fn score(&self, students: &Observations, progress: Progress) -> Result<Posterior> {
        self.score_in_slices(students, SLICE_STUDENTS, progress)
    }

    fn score_in_slices(
        &self,
        students: &Observations,
        slice: usize,
        progress: Progress,
    ) -> Result<Posterior> {
        let n_students = students.n_students();
        // A student's occasions must stay together.
        if n_students <= slice || !students.context().sittings.is_empty() {
            return self.score_together(students, progress);
        }
        let mut all = Posterior::zeros(n_students, self.test.n_skills())?;
        for first in (0..n_students).step_by(slice) {
            let rows: Vec<_> = (first..n_students.min(first + slice)).collect();
            let share = progress.part(rows.len() as f64 / n_students as f64);
            all.copy_in(first, &self.score_together(&students.select(&rows)?, share)?);
        }
        Ok(all)
    }

    fn score_together(&self, students: &Observations, progress: Progress) -> Result<Posterior> {
        let collapsed = students.collapse(progress)?;
        let by_row = self.posterior(&collapsed.rows, None, progress)?;
        Ok(Posterior {
            mastery: collapsed.expand(by_row.mastery.view(), progress)?,
            confidence: collapsed.expand_list(&by_row.confidence)?,
            log_likelihood: collapsed.expand_list(&by_row.log_likelihood)?,
        })
    }
}

#[cfg(test)]
impl Model {
    /// One draw, with a share for each permitted profile.
    pub(crate) fn listed(test: &Test, success: &[f64], shares: &[f64]) -> Result<Self> {
        let profiles = ProfileSpace::of(test)?.profiles().clone();
        let population =
            Population::Listed(crate::population::Shares { profiles, values: shares.to_vec() });
        Self::new(test.clone(), vec![Draw::single(success.to_vec(), population)])
    }

    pub(crate) fn one_factor(test: &Test, success: &[f64], table: &[f64]) -> Result<Self> {
        let population = Population::OneFactor(crate::population::FactorTable::from_values(table));
        Self::new(test.clone(), vec![Draw::single(success.to_vec(), population)])
    }

    pub(crate) fn students(&self, n: usize, rng: &mut Generator) -> (Vec<SkillSet>, Observations) {
        let (profiles, responses) = self.simulate(n, rng, Progress::unwatched()).unwrap();
        (profiles, responses.into())
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    fn model(success: &[f64], shares: &[f64]) -> Result<Model> {
        Model::listed(&Test::from_bits(&[1], 1), success, shares)
    }

    #[test]
    fn damaged_models_are_refused() {
        assert!(model(&[0.2, 0.8], &[0.5, 0.5]).is_ok());
        assert!(model(&[0.2], &[0.5, 0.5]).is_err());
        assert!(model(&[0.2, 1.5], &[0.5, 0.5]).is_err());
        assert!(model(&[0.2, 0.8], &[0.0, 0.0]).is_err());
        assert!(model(&[0.2, 0.8], &[0.25; 4]).is_err());
        assert!(Model::new(Test::from_bits(&[1], 1), Vec::new()).is_err());
    }

    #[test]
    fn a_cell_may_lack_an_estimate_only_if_nobody_reaches_it() {
        assert!(model(&[0.2, f64::NAN], &[0.5, 0.5]).is_err());
        let model = model(&[0.2, f64::NAN], &[1.0, 0.0]).unwrap();
        let scored = model.score(&Observations::of(array![[1]]), Progress::unwatched()).unwrap();
        assert!(
            scored.mastery[[0, 0]] < 1e-12
                && (scored.log_likelihood[0] - 0.2f64.ln()).abs() < 1e-12
        );
    }

    #[test]
    fn slices_change_no_score() {
        let model = model(&[0.2, 0.9], &[0.5, 0.5]).unwrap();
        let students = Observations::of(array![[1], [0], [9], [0], [1]]);
        let [sliced, whole] =
            [2, 5].map(|n| model.score_in_slices(&students, n, Progress::unwatched()).unwrap());
        assert_eq!(sliced.mastery, whole.mastery);
        assert_eq!(sliced.confidence, whole.confidence);
        assert_eq!(sliced.log_likelihood, whole.log_likelihood);
    }

    #[test]
    fn confidence_is_in_the_class_that_was_asked_about() {
        let model = model(&[0.2, 0.9], &[0.5, 0.5]).unwrap();
        let students = Observations::of(array![[1], [0], [1]]);
        let found = model.confidence_in(&[SkillSet::NONE; 3], &students, Progress::unwatched());
        for (found, expected) in found.unwrap().iter().zip([2.0 / 11.0, 8.0 / 9.0, 2.0 / 11.0]) {
            assert!((found - expected).abs() < 1e-12);
        }
    }
}
