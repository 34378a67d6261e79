//! Generating models, and students drawn from them.

use dualqnet_core::model::{Draw, Model};
use dualqnet_core::population::Population;
use dualqnet_core::random::stream;
use dualqnet_core::simulator::{draw_success, sample, Item, Students, ThresholdModel};
use dualqnet_core::{ItemModel, Progress, Result, SkillSet};
use extendr_api::prelude::{extendr, extendr_module, Rinternals, Robj};

use crate::from_r::{
    self, count, doubles, expected, field, hierarchy, number, optional, skill_sets,
};
use crate::job;
use crate::model::population_of;
use crate::outcome::answer;
use crate::value::{record, Value};

fn items(table: &Robj) -> Result<Vec<Item>> {
    let models = field(table, "model").as_string_vector().unwrap_or_default();
    let (guess, slip) = (doubles(&field(table, "guess"))?, doubles(&field(table, "slip"))?);
    let item = |((name, guess), slip): ((&String, f64), f64)| {
        let model = match name.as_str() {
            "dina" => ItemModel::Dina,
            "dino" => ItemModel::Dino,
            "acdm" => ItemModel::Acdm,
            "rrum" => ItemModel::Rrum,
            "gdina" => ItemModel::Gdina,
            _ => return Err(expected("an item model")),
        };
        Ok(Item { model, guess, slip })
    };
    models.iter().zip(guess).zip(slip).map(item).collect()
}

/// The threshold model as `shares`, or as a `factor` table with more than `limit` profiles.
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
        let hierarchy = hierarchy(&prerequisites)?;
        Ok::<Value, _>(match model.population(&hierarchy, count(&limit)?) {
            Population::Listed(shares) => record!(shares = shares.values),
            Population::OneFactor(table) => record!(factor = table.0.concat()),
        })
    })
}

#[extendr]
fn rust_simulate_cdm(design: Robj, seed: Robj) -> Robj {
    job::start(|| {
        let part = |name| field(&design, name);
        let (test, seed) =
            (from_r::test(&part("q"), &part("prerequisites"))?, from_r::seed(&seed)?);
        let is_listed = !part("shares").is_null();
        let values = doubles(&part(if is_listed { "shares" } else { "factor" }))?;
        let draw = Draw {
            success: draw_success(test.q(), &items(&part("items"))?, &mut stream(seed, 0)),
            population: population_of(&test, is_listed, values),
            chain: 0,
        };
        let model = Model::new(test, vec![draw])?;
        let students = match optional(&part("mastery"), skill_sets)? {
            Some(profiles) => Students::Given(profiles),
            None => Students::Drawn(count(&part("n"))?),
        };
        let missing_rate = number(&part("missing_rate"))?;
        Ok(move |progress: Progress| {
            let (profiles, responses) = sample(&model, &students, missing_rate, seed, progress)?;
            Ok(record!(
                responses = &responses,
                mastery = SkillSet::to_rows(&profiles, model.test().n_skills()),
                model = &model
            ))
        })
    })
}

extendr_module! {
    mod simulator;
    fn rust_threshold_population;
    fn rust_simulate_cdm;
}
