//! Diagnostic models: storing them in R, and scoring and simulating with them.

use dualqnet_core::model::{Draw, Model};
use dualqnet_core::population::{FactorTable, Population, Shares};
use dualqnet_core::random::stream;
use dualqnet_core::{Progress, Result, SkillSet, Test};
use extendr_api::prelude::{extendr, extendr_module, Rinternals, Robj};
use ndarray::Array2;

use crate::from_r::{self, count, field, matrix};
use crate::job;
use crate::value::{record, Value};

/// The model inside a `dualqnet_cdm` fit.
pub fn model_of(fit: &Robj) -> Result<Model> {
    let stored = field(fit, "model");
    let (success, shares, factor) =
        (field(&stored, "success"), field(&stored, "shares"), field(&stored, "factor"));
    let (success, population) = (
        matrix::<f64>(&success)?,
        matrix::<f64>(if shares.is_null() { &factor } else { &shares })?,
    );
    let test = from_r::test(&field(&field(fit, "data"), "q"), &field(fit, "prerequisites"))?;
    let kind = population_of(&test, !shares.is_null(), population.column(0).to_vec());
    let columns = success.columns().into_iter().zip(population.columns());
    let draws = columns.map(|(success, values)| Draw {
        success: success.to_vec(),
        population: kind.with_values(values.to_vec()),
        chain: 0,
    });
    Model::new(test, draws.collect())
}

pub fn population_of(test: &Test, is_listed: bool, values: Vec<f64>) -> Population {
    if !is_listed {
        return Population::OneFactor(FactorTable::from_values(&values));
    }
    let profiles = test.hierarchy().profiles(values.len()).unwrap_or_default().into();
    Population::Listed(Shares { profiles, values })
}

impl From<&Model> for Value {
    fn from(model: &Model) -> Self {
        let draws = model.draws();
        let table = |part: fn(&Draw) -> &[f64]| {
            Array2::from_shape_fn((part(&draws[0]).len(), draws.len()), |(row, draw)| {
                part(&draws[draw])[row]
            })
        };
        let (success, population) =
            (table(|draw| &draw.success), table(|draw| draw.population.values()));
        match draws[0].population {
            Population::Listed(_) => record!(success = success, shares = population),
            Population::OneFactor(_) => record!(success = success, factor = population),
        }
    }
}

#[extendr]
fn rust_score_model(fit: Robj, responses: Robj, labels: Robj) -> Robj {
    job::start(|| {
        let (model, responses) = (model_of(&fit)?, from_r::observations(&responses, &labels)?);
        Ok(move |progress: Progress| {
            let posterior = model.score(&responses, progress)?;
            Ok(record!(
                prob = posterior.mastery,
                confidence = posterior.confidence,
                log_lik = posterior.log_likelihood
            ))
        })
    })
}

#[extendr]
fn rust_simulate_model(fit: Robj, n: Robj, seed: Robj) -> Robj {
    job::start(|| {
        let (model, n, seed) = (model_of(&fit)?, count(&n)?, from_r::seed(&seed)?);
        Ok(move |progress: Progress| {
            let (profiles, responses) = model.simulate(n, &mut stream(seed, 0), progress)?;
            Ok(record!(
                responses = &responses,
                mastery = SkillSet::to_rows(&profiles, model.test().n_skills())
            ))
        })
    })
}

extendr_module! {
    mod model;
    fn rust_score_model;
    fn rust_simulate_model;
}
