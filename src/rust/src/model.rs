//! Diagnostic models: storing them in R, and scoring and simulating with them.

use dualqnet_core::model::{evenly_chosen, packed, Draw, Model, Scoring};
use dualqnet_core::population::{Cohorts, Course, FactorTable, Population, Shares, Tilts};
use dualqnet_core::random::stream;
use dualqnet_core::{memory, Arrangement, Hierarchy, ItemModel, Progress, Result};
use extendr_api::prelude::{extendr, extendr_module, Robj};

use crate::from_r::{
    self, choice, count, doubles, expected, field, hierarchy, matrix, optional, places, skill_sets,
};
use crate::job;
use crate::observations::{context_of, observations_of};
use crate::outcome::answer;
use crate::test::test_of;
use crate::value::{record, Value};

pub const ITEM_MODELS: [(&str, ItemModel); 6] = [
    ("gdina", ItemModel::Gdina),
    ("dina", ItemModel::Dina),
    ("dino", ItemModel::Dino),
    ("acdm", ItemModel::Acdm),
    ("rrum", ItemModel::Rrum),
    ("llm", ItemModel::Llm),
];

/// What R's `new_population()` makes: a population for each draw.
pub fn populations_of(stored: &Robj, hierarchy: &Hierarchy) -> Result<Vec<Population>> {
    let values = field(stored, "values");
    let values = matrix::<f64>(&values)?;
    let kind = if choice(&field(stored, "kind"), &[("shares", true), ("factor", false)])? {
        let profiles = optional(&field(stored, "profiles"), skill_sets)?;
        let profiles = profiles.or_else(|| hierarchy.profiles(values.nrows())).unwrap_or_default();
        Population::Listed(Shares { profiles: profiles.into(), values: Vec::new() })
    } else {
        Population::OneFactor(FactorTable(Vec::new()))
    };
    Ok(values.columns().into_iter().map(|values| kind.with_values(values.to_vec())).collect())
}

/// Shares must be those of every permitted profile, as they are in all that the core returns.
pub fn stored_populations(populations: &[&Population]) -> Result<Value> {
    let kind = match populations[0] {
        Population::Listed(_) => "shares",
        Population::OneFactor(_) => "factor",
    };
    let values = by_draw(populations.iter().map(|population| population.values()).collect())?;
    Ok(record!(kind = Value::Strings(vec![kind]), values = values))
}

/// A model's `cohorts`, for each of its draws. Any shares are of the `pooled` population's profiles.
fn cohorts_of(stored: &Robj, pooled: &Population, n_skills: usize) -> Result<Vec<Option<Cohorts>>> {
    let values = field(stored, "values");
    let values = matrix::<f64>(&values)?;
    let (n_groups, n_occasions) =
        (count(&field(stored, "n_groups"))?, count(&field(stored, "n_occasions"))?);
    if !(1..=values.nrows()).contains(&n_groups.saturating_mul(n_occasions)) {
        return Err(expected("parameters for each group and occasion"));
    }
    let kind = match field(stored, "kind").as_str() {
        Some("free") => Cohorts::Free(vec![pooled.clone(); n_groups]),
        Some("tilts") => {
            Cohorts::Tilts(Tilts { base: pooled.clone(), logs: memory::table(n_groups, n_skills)? })
        }
        Some("course") => Cohorts::Course(Course::even((n_groups, n_occasions, n_skills))),
        _ => return Err(expected("a kind of groups")),
    };
    values
        .columns()
        .into_iter()
        .map(|values| kind.with_values(&values.to_vec()).map(Some))
        .collect()
}

fn stored_cohorts(draws: &[Draw]) -> Result<Option<Value>> {
    let Some(first) = &draws[0].cohorts else { return Ok(None) };
    let values: Vec<_> = draws.iter().flat_map(|draw| &draw.cohorts).map(Cohorts::values).collect();
    let kind = match first {
        Cohorts::Free(_) => "free",
        Cohorts::Tilts(_) => "tilts",
        Cohorts::Course(_) => "course",
    };
    Ok(Some(record!(
        kind = Value::Strings(vec![kind]),
        n_groups = first.shape().0,
        n_occasions = first.shape().1,
        values = by_draw(values.iter().map(Vec::as_slice).collect())?
    )))
}

/// A matrix with a column per draw.
fn by_draw(draws: Vec<&[f64]>) -> Result<Value> {
    let mut table = memory::table::<f64>(draws[0].len(), draws.len())?;
    for (mut column, values) in table.columns_mut().into_iter().zip(draws) {
        column.assign(&ndarray::aview1(values));
    }
    Ok(table.into())
}

fn stored_success(model: &Model) -> Result<Value> {
    by_draw(model.draws().iter().map(|draw| draw.success.as_slice()).collect())
}

/// What R's `new_model()` makes.
pub fn model_of(stored: &Robj) -> Result<Model> {
    model_with_draws(stored, usize::MAX)
}

/// With only the draws that score students. Copying the others takes longer than scoring a few.
fn scoring_model_of(stored: &Robj) -> Result<Model> {
    let n_draws = optional(&field(&field(stored, "scoring"), "n_draws"), count)?;
    model_with_draws(stored, n_draws.unwrap_or(usize::MAX))
}

fn model_with_draws(stored: &Robj, n_draws: usize) -> Result<Model> {
    let (test, packed) = (test_of(&field(stored, "test"))?, field(stored, "packed"));
    let is_packed = optional(&packed, |_| Ok(()))?.is_some();
    let success = if is_packed { packed } else { field(stored, "success") };
    let (success, chains) = (matrix::<f64>(&success)?, places(&field(stored, "chain"))?);
    let populations = populations_of(&field(stored, "population"), test.hierarchy())?;
    let pooled = populations.first().ok_or_else(|| expected("a draw"))?;
    let cohorts =
        optional(&field(stored, "cohorts"), |own| cohorts_of(own, pooled, test.n_skills()))?;
    let cohorts = cohorts.unwrap_or_else(|| vec![None; populations.len()]);
    if [populations.len(), cohorts.len(), chains.len()] != [success.ncols(); 3] {
        return Err(expected("a population and a chain for each draw"));
    }
    let all: Vec<usize> = (0..success.ncols()).collect();
    let draws = evenly_chosen(&all, n_draws).map(|&draw| {
        let values = memory::collect(success.column(draw).iter().copied())?;
        Ok(Draw {
            success: if is_packed { packed::unpack(&test, &values)? } else { values },
            population: populations[draw].clone(),
            cohorts: cohorts[draw].clone(),
            chain: chains[draw],
        })
    });
    let draws = draws.collect::<Result<_>>()?;
    let model = Model::new(test, draws)?;
    let scoring = scoring_of(&field(stored, "scoring"), model.scoring().clone())?;
    model.with(scoring)
}

/// A part that is `NULL` is as in `plain`.
fn scoring_of(stored: &Robj, plain: Scoring) -> Result<Scoring> {
    let assessed = optional(&field(stored, "assessed"), places)?;
    Ok(Scoring {
        n_draws: optional(&field(stored, "n_draws"), count)?.unwrap_or(plain.n_draws),
        sharpness: optional(&field(stored, "sharpness"), doubles)?.unwrap_or(plain.sharpness),
        assessed: assessed.map_or(plain.assessed, |skills| skills.into_iter().collect()),
    })
}

/// The parts of a model that R adds its test to.
pub fn stored_draws(model: &Model) -> Result<Value> {
    let (draws, scoring) = (model.draws(), model.scoring());
    let packed = model.packed_success();
    Ok(record!(
        success = packed.is_none().then(|| stored_success(model)).transpose()?,
        packed = packed.map(|all| by_draw(all.iter().map(Vec::as_slice).collect())).transpose()?,
        population =
            stored_populations(&draws.iter().map(|draw| &draw.population).collect::<Vec<_>>())?,
        cohorts = stored_cohorts(draws)?,
        chain = Value::places(draws.iter().map(|draw| draw.chain)),
        scoring = record!(
            n_draws = scoring.n_draws,
            sharpness = scoring.sharpness.clone(),
            assessed = Value::places(scoring.assessed.iter())
        )
    ))
}

/// Fails if the model is damaged.
#[extendr]
fn rust_check_model(model: Robj) -> Robj {
    answer(|| model_of(&model).map(drop))
}

/// Cells by draws, for a model that is packed.
#[extendr]
fn rust_unpack_success(model: Robj) -> Robj {
    answer(|| stored_success(&model_of(&model)?)?.within_memory())
}

/// The draws with the model's `items` and `skills` in that order, or `NULL` if its population
/// does not suit the `prerequisites`.
#[extendr]
fn rust_line_up_model(model: Robj, items: Robj, skills: Robj, prerequisites: Robj) -> Robj {
    answer(|| {
        let arrangement = Arrangement { items: places(&items)?, skills: places(&skills)? };
        let model = model_of(&model)?.lined_up(&arrangement, hierarchy(&prerequisites)?)?;
        Value::from(model.as_ref().map(stored_draws).transpose()?).within_memory()
    })
}

#[extendr]
fn rust_score_model(model: Robj, observations: Robj) -> Robj {
    job::start(|| {
        let (model, observations) = (scoring_model_of(&model)?, observations_of(&observations)?);
        Ok(move |progress: Progress| {
            let posterior = model.score(&observations, progress)?;
            Ok(record!(
                prob = posterior.mastery,
                confidence = posterior.confidence,
                log_lik = posterior.log_likelihood
            ))
        })
    })
}

/// The probability, under the model, of classes that may come from another scorer.
#[extendr]
fn rust_class_confidence(model: Robj, observations: Robj, classes: Robj) -> Robj {
    job::start(|| {
        let (model, observations) = (scoring_model_of(&model)?, observations_of(&observations)?);
        let classes = skill_sets(&classes)?;
        Ok(move |progress: Progress| {
            Ok(model.confidence_in(&classes, &observations, progress)?.into())
        })
    })
}

/// Students by items: the chance of a right answer under each student's posterior.
#[extendr]
fn rust_expected_success(model: Robj, observations: Robj) -> Robj {
    job::start(|| {
        let (model, observations) = (scoring_model_of(&model)?, observations_of(&observations)?);
        Ok(move |progress: Progress| Ok(model.expected_success(&observations, progress)?.into()))
    })
}

/// What the score on each item would tell about one student.
#[extendr]
fn rust_item_information(model: Robj, student: Robj) -> Robj {
    job::start(|| {
        let (model, student) = (scoring_model_of(&model)?, observations_of(&student)?);
        Ok(move |progress: Progress| Ok(model.information(&student, progress)?.into()))
    })
}

/// With a `context`, `n` counts its rows.
#[extendr]
fn rust_simulate_model(model: Robj, n: Robj, context: Robj, seed: Robj) -> Robj {
    job::start(|| {
        let (model, n, seed) = (model_of(&model)?, count(&n)?, from_r::seed(&seed)?);
        let context = optional(&context, context_of)?;
        Ok(move |progress: Progress| {
            let rng = &mut stream(seed, 0);
            let (profiles, responses) = match &context {
                Some(context) => model.simulate_in(context, n, rng, progress)?,
                None => model.simulate(n, rng, progress)?,
            };
            Ok(record!(
                responses = responses,
                mastery = Value::SkillSets(profiles, model.test().n_skills())
            ))
        })
    })
}

extendr_module! {
    mod model;
    fn rust_check_model;
    fn rust_unpack_success;
    fn rust_line_up_model;
    fn rust_score_model;
    fn rust_class_confidence;
    fn rust_expected_success;
    fn rust_item_information;
    fn rust_simulate_model;
}
