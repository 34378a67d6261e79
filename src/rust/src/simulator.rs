//! Generating models, and students drawn from them.

use dualqnet_core::model::{Draw, Model};

use dualqnet_core::random::stream;
use dualqnet_core::simulator::{
    draw_success, ideal_responses, sample, Item, School, Students, ThresholdModel,
};
use dualqnet_core::{Progress, Result};
use extendr_api::prelude::{extendr, extendr_module, Robj};

use crate::from_r::{
    self, choice, count, doubles, expected, field, hierarchy, number, optional, skill_sets,
};
use crate::job;
use crate::model::{populations_of, stored_draws, stored_populations, ITEM_MODELS};
use crate::observations::context_of;
use crate::outcome::answer;
use crate::test::test_of;
use crate::value::{record, Value};

fn items(table: &Robj) -> Result<Vec<Item>> {
    let models = field(table, "model").as_string_vector().unwrap_or_default();
    let (guess, slip) = (doubles(&field(table, "guess"))?, doubles(&field(table, "slip"))?);
    let item = |((name, guess), slip): ((&String, f64), f64)| {
        let model = choice(&name.into(), &ITEM_MODELS)?;
        Ok(Item { model, guess, slip })
    };
    models.iter().zip(guess).zip(slip).map(item).collect()
}

fn school_of(stored: &Robj) -> Result<School> {
    let part = |name| field(stored, name);
    let (correlation, thresholds) = (number(&part("correlation"))?, doubles(&part("thresholds"))?);
    Ok(School {
        start: ThresholdModel { correlation, thresholds },
        group_sd: number(&part("group_sd"))?,
        learn: doubles(&part("learn"))?,
        forget: doubles(&part("forget"))?,
    })
}

/// The threshold model as shares, or as a factor table with more than `limit` profiles.
#[extendr]
fn rust_threshold_population(
    correlation: Robj,
    thresholds: Robj,
    prerequisites: Robj,
    limit: Robj,
) -> Robj {
    answer(|| {
        let model = ThresholdModel {
            correlation: number(&correlation)?,
            thresholds: doubles(&thresholds)?,
        };
        stored_populations(&[&model.population(&hierarchy(&prerequisites)?, count(&limit)?)])
    })
}

/// With a `school`, `n` counts the rows of its `context`.
#[extendr]
fn rust_simulate_cdm(design: Robj, seed: Robj) -> Robj {
    job::start(|| {
        let part = |name| field(&design, name);
        let (test, seed) = (test_of(&part("test"))?, from_r::seed(&seed)?);
        let mut rng = stream(seed, 0);
        let success = draw_success(test.q(), &items(&part("items"))?, &mut rng);
        let population = populations_of(&part("population"), test.hierarchy())?.pop();
        let mut draw = Draw::single(success, population.ok_or_else(|| expected("a population"))?);
        let (n, mut given) = (count(&part("n"))?, optional(&part("mastery"), skill_sets)?);
        let (school, context) =
            (optional(&part("school"), school_of)?, context_of(&part("context"))?);
        let missing_rate = number(&part("missing_rate"))?;
        Ok(move |progress: Progress| {
            if let Some(school) = school {
                draw = school.fill(draw, test.hierarchy(), &context, &mut rng)?;
                given =
                    Some(draw.profiles_in(test.hierarchy(), &context, n, &mut rng, progress)?);
            }
            let model = Model::new(test, vec![draw])?;
            let students = given.map_or(Students::Drawn(n), Students::Given);
            let (profiles, responses) = sample(&model, &students, missing_rate, seed, progress)?;
            Ok(record!(
                responses = responses,
                mastery = Value::SkillSets(profiles, model.test().n_skills()),
                draws = stored_draws(&model)?
            ))
        })
    })
}

#[extendr]
fn rust_ideal_responses(test: Robj, model: Robj, profiles: Robj) -> Robj {
    job::start(|| {
        let gate = choice(&model, &ITEM_MODELS)?.gate().ok_or_else(|| expected("a gated model"))?;
        let (test, profiles) = (test_of(&test)?, skill_sets(&profiles)?);
        Ok(move |progress: Progress| {
            Ok(ideal_responses(test.q(), gate, &profiles, progress)?.into())
        })
    })
}

extendr_module! {
    mod simulator;
    fn rust_threshold_population;
    fn rust_simulate_cdm;
    fn rust_ideal_responses;
}
