//! Maximum-likelihood fits.

use dualqnet_core::em::{self, Settings};
use dualqnet_core::{Progress, Result};
use extendr_api::prelude::{extendr, extendr_module, Robj};

use crate::from_r::{self, choice, count, field, number};
use crate::job;
use crate::model::{stored_draws, ITEM_MODELS};
use crate::observations::observations_of;
use crate::test::test_of;
use crate::value::{record, Value};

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
fn rust_fit_em(test: Robj, observations: Robj, model: Robj, control: Robj) -> Robj {
    job::start(|| {
        let (test, observations) = (test_of(&test)?, observations_of(&observations)?);
        let settings = settings_of(&model, &control)?;
        Ok(move |progress: Progress| {
            let (estimate, mastery) = em::fit(&test, &observations, settings, progress)?;
            Ok(record!(
                draws = stored_draws(&estimate.model)?,
                prob = mastery,
                log_lik = estimate.log_likelihood,
                df = estimate.n_parameters,
                converged = estimate.converged,
                iterations = estimate.iterations,
                reversed = Value::places(estimate.reversed.iter())
            ))
        })
    })
}

extendr_module! {
    mod em;
    fn rust_fit_em;
}
