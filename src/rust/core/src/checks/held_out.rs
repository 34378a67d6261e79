//! Whether the skills predict answers better than one ability does.
//!
//! Each student's answers are dealt into folds. Both models are fitted afresh without a fold, and
//! predict it from the student's other answers. Nothing comes from the fit to all the answers.
//! The skills keep their groups, occasions and anchor. Neither model has sampling weights.

use rand::seq::{index, SliceRandom};
use rayon::prelude::*;

use super::one_ability::OneAbility;
use super::Settings;
use crate::bayes::Anchor;
use crate::model::{Chance, Model};
use crate::observations::{Context, Row};
use crate::random::stream;
use crate::{bayes, em, ItemModel, Observations, Progress, Responses, Result, Test};

/// A fit to four fifths of the answers is nearly the fit to all.
const FOLDS: usize = 5;
/// Folds are held out until this many answers have been, which leaves little error.
const ENOUGH_HELD_OUT: usize = 5000;
/// A larger test is sampled down to about this many answers, or this many for each item.
const MOST_ANSWERS: usize = 200_000;
const MOST_PER_ITEM: usize = 500;
const FEWEST_GROUPS: usize = 20;
/// With fewer students, the spread of their scores says little about the error.
const FEWEST_STUDENTS: usize = 10;
const SCORING_DRAWS: usize = 32;

#[derive(Debug, Clone, Copy)]
pub enum Method {
    Bayes,
    MaximumLikelihood(ItemModel),
}

/// Errors are Brier scores: mean squared differences between an answer and its predicted chance.
/// A log score would be ruled by the near-certainties of maximum likelihood in small samples.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Contest {
    pub n_answers: usize,
    pub skills_error: f64,
    pub ability_error: f64,
    /// Of their difference, with students as the units.
    pub standard_error: f64,
}

/// One student's held-out answers, and each model's squared errors on them.
#[derive(Debug, Clone, Copy, Default)]
struct Errors {
    n_answers: usize,
    skills: f64,
    ability: f64,
}

impl Errors {
    fn plus(self, other: Self) -> Self {
        Self {
            n_answers: self.n_answers + other.n_answers,
            skills: self.skills + other.skills,
            ability: self.ability + other.ability,
        }
    }
}

pub(super) fn contest(
    model: &Model,
    students: &Observations,
    &Settings { method, ref anchored, .. }: &Settings,
    progress: Progress,
) -> Result<Option<Contest>> {
    let (test, students) = (model.test(), sample(students, progress)?);
    let (responses, context) = (students.responses(), students.context());
    // The model's own draws of its anchored items are the anchor's.
    let items: Vec<_> = anchored.iter().zip(0..).map(|(is, item)| is.then_some(item)).collect();
    let skills: Vec<_> = (0..test.n_skills()).map(Some).collect();
    let anchor =
        anchored.contains(&true).then_some(Anchor { model, items: &items, skills: &skills });
    if responses.n_students() < FEWEST_STUDENTS {
        return Ok(None);
    }
    let folds = deal(responses);
    let n_folds = match method {
        // The sampler costs as much on a small class as on a large one, and more than all the rest.
        Method::Bayes => 1,
        Method::MaximumLikelihood(_) => (ENOUGH_HELD_OUT * FOLDS).div_ceil(folds.len()).min(FOLDS),
    };
    let by_fold = (0..n_folds).into_par_iter().map(|fold| {
        let part = |is_held_out: bool| {
            let (mut folds, mut is_spoilt) = (folds.iter(), false);
            responses.filter(|item| {
                // That a later step was reached would give a held-out one away.
                let is_dropped = is_spoilt && test.q().step_before(item).is_some();
                let is_in_fold = folds.next() == Some(&fold);
                is_spoilt = is_dropped || is_in_fold;
                !is_dropped && is_in_fold == is_held_out
            })
        };
        let progress = progress.part(1.0 / n_folds as f64);
        let kept = Observations::from(part(false));
        let kept = kept.with(Context { weights: Vec::new(), ..context.clone() })?;
        errors(test, &kept, &part(true), (method, anchor), progress)
    });
    let by_fold = by_fold.collect::<Result<Vec<_>>>()?;
    let of_student = |student: usize| {
        by_fold.iter().map(|fold| fold[student]).fold(Errors::default(), Errors::plus)
    };
    Ok(Some(summarise(&(0..responses.n_students()).map(of_student).collect::<Vec<_>>())))
}

/// The students who have an answer to predict from, or a sample of them.
fn sample(all: &Observations, progress: Progress) -> Result<Observations> {
    let responses = all.responses();
    let students: Vec<usize> =
        (0..responses.n_students()).filter(|&row| responses.row(row).n_answers() > 1).collect();
    let most = MOST_ANSWERS.max(MOST_PER_ITEM * responses.n_items());
    let size = students.len().min(students.len() * most / responses.n_answers());
    let (able, rng) = (all.select(&students)?, &mut stream(3, 0));
    if size < students.len() && !all.context().is_empty() {
        // Groups and students stay whole, so that they tell as much as they did.
        return able.select(&able.collapse(progress)?.sample_groups((size, FEWEST_GROUPS), rng)?);
    }
    able.select(&index::sample(rng, students.len(), size).into_vec())
}

/// The fold of every answer, one student after another. A student's folds are as even as can be.
fn deal(responses: &Responses) -> Vec<usize> {
    let (mut folds, mut rng) = (Vec::new(), stream(3, 1));
    for row in responses.rows() {
        let first = folds.len();
        folds.extend((first..first + row.n_answers()).map(|place| place % FOLDS));
        folds[first..].shuffle(&mut rng);
    }
    folds
}

fn errors(
    test: &Test,
    kept: &Observations,
    held_out: &Responses,
    method: (Method, Option<Anchor>),
    progress: Progress,
) -> Result<Vec<Errors>> {
    let by_skills = || {
        let model = refit(test, kept, method, progress.part(0.7))?;
        let error = |student, chances: &[f64]| squared_error(held_out.row(student), |i| chances[i]);
        model.map_success(kept, Chance::OnceReached, Some(held_out), error, progress.part(0.1))
    };
    let by_ability = || OneAbility::fit(kept.responses(), progress.part(0.2));
    let (skills, one_ability) = rayon::join(by_skills, by_ability);
    let one_ability = one_ability?;
    let students = kept.responses().rows().zip(held_out.rows()).zip(skills?);
    let errors = students.map(|((kept, held_out), skills)| {
        progress.check()?;
        let ability = squared_error(held_out, one_ability.chances_given(kept));
        Ok(Errors { n_answers: held_out.n_answers(), skills, ability })
    });
    errors.collect()
}

/// Predictions settle long before parameters do, so these fits stop early.
fn refit(
    test: &Test,
    kept: &Observations,
    (method, anchor): (Method, Option<Anchor>),
    progress: Progress,
) -> Result<Model> {
    match method {
        Method::Bayes => {
            let settings = bayes::Settings { tolerance: 1.0, ..Default::default() };
            bayes::calibrate(test, kept, anchor, settings, progress)?.model.thinned(SCORING_DRAWS)
        }
        Method::MaximumLikelihood(model) => {
            let settings =
                em::Settings { model, tolerance: 1e-3, max_iterations: 200, starts: 1, seed: 1 };
            Ok(em::fit(test, kept, settings, progress)?.0.model)
        }
    }
}

fn squared_error(row: Row, chance: impl Fn(usize) -> f64) -> f64 {
    row.answers().map(|(item, right)| (f64::from(right) - chance(item)).powi(2)).sum()
}

fn summarise(students: &[Errors]) -> Contest {
    let all = students.iter().copied().fold(Errors::default(), Errors::plus);
    let (n_answers, n_students) = (all.n_answers as f64, students.len() as f64);
    let lead = (all.ability - all.skills) / n_answers;
    let squares =
        students.iter().map(|e| (e.ability - e.skills - lead * e.n_answers as f64).powi(2));
    Contest {
        n_answers: all.n_answers,
        skills_error: all.skills / n_answers,
        ability_error: all.ability / n_answers,
        standard_error: (squares.sum::<f64>() * n_students / (n_students - 1.0)).sqrt() / n_answers,
    }
}
