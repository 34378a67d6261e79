//! Maximum-likelihood fits.

use dualqnet_core::em::{self, Settings};
use dualqnet_core::{ItemModel, Progress, Result};
use extendr_api::prelude::{extendr, extendr_module, Robj};

use crate::from_r::{self, choice, count, field, number};
use crate::job;
use crate::outcome::answer;
use crate::value::record;

const ITEM_MODELS: [(&str, ItemModel); 4] = [
    ("gdina", ItemModel::Gdina),
    ("dina", ItemModel::Dina),
    ("dino", ItemModel::Dino),
    ("acdm", ItemModel::Acdm),
];

fn settings_of(model: &Robj, control: &Robj) -> Result<Settings> {
    Ok(Settings {
        model: choice(model, &ITEM_MODELS)?,
        tolerance: number(&field(control, "tolerance"))?,
        max_iterations: count(&field(control, "max_iterations"))?,
        starts: count(&field(control, "starts"))?,
        seed: from_r::seed(&field(control, "seed"))?,
    })
}

#[extendr]
fn rust_fit_em(responses: Robj, q: Robj, prerequisites: Robj, model: Robj, control: Robj) -> Robj {
    job::start(|| {
        let (responses, settings) =
            (from_r::responses(&responses)?, settings_of(&model, &control)?);
        let test = from_r::test(&q, &prerequisites)?;
        Ok(move |progress: Progress| {
            let (estimate, mastery) = em::fit(&test, &responses.into(), settings, progress)?;
            let reversed = estimate.reversed.iter().map(|skill| skill as i32 + 1);
            Ok(record!(
                model = &estimate.model,
                prob = mastery,
                log_lik = estimate.log_likelihood,
                df = estimate.n_parameters,
                converged = estimate.converged,
                iterations = estimate.iterations,
                reversed = reversed.collect::<Vec<_>>()
            ))
        })
    })
}

/// 1 for each cell in which some permitted profile answers, and 0 for the others.
#[extendr]
fn rust_reachable_cells(q: Robj, prerequisites: Robj) -> Robj {
    answer(|| {
        let reachable = from_r::test(&q, &prerequisites)?.reachable_cells();
        Ok(reachable.into_iter().map(i32::from).collect::<Vec<_>>())
    })
}

extendr_module! {
    mod em;
    fn rust_fit_em;
    fn rust_reachable_cells;
}
