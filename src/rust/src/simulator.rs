//! Generating models, and students drawn from them.

use dualqnet_core::model::{Draw, Model};

use dualqnet_core::random::stream;
use dualqnet_core::simulator::{
    draw_success, ideal_responses, sample, Item, Students, ThresholdModel,
};
use dualqnet_core::{Progress, Result};
use extendr_api::prelude::{extendr, extendr_module, Robj};

use crate::from_r::{
    self, choice, count, doubles, expected, field, hierarchy, number, optional, skill_sets,
};
use crate::job;
use crate::model::{populations_of, stored_draws, stored_populations, ITEM_MODELS};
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

#[extendr]
fn rust_simulate_cdm(design: Robj, seed: Robj) -> Robj {
    job::start(|| {
        let part = |name| field(&design, name);
        let (test, seed) = (test_of(&part("test"))?, from_r::seed(&seed)?);
        let success = draw_success(test.q(), &items(&part("items"))?, &mut stream(seed, 0));
        let population = populations_of(&part("population"), test.hierarchy())?.pop();
        let population = population.ok_or_else(|| expected("a population"))?;
        let model = Model::new(test, vec![Draw::single(success, population)])?;
        let students = match optional(&part("mastery"), skill_sets)? {
            Some(profiles) => Students::Given(profiles),
            None => Students::Drawn(count(&part("n"))?),
        };
        let missing_rate = number(&part("missing_rate"))?;
        Ok(move |progress: Progress| {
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
