//! Standard errors and the M2 test, for maximum-likelihood fits.

use dualqnet_core::{inference, Progress};
use extendr_api::prelude::{extendr, extendr_module, Robj};

use crate::from_r::choice;
use crate::job;
use crate::model::{model_of, ITEM_MODELS};
use crate::observations::observations_of;
use crate::value::{record, Value};

#[extendr]
fn rust_spread(model: Robj, method: Robj, observations: Robj) -> Robj {
    job::start(|| {
        let (model, observations) = (model_of(&model)?, observations_of(&observations)?);
        let item_model = choice(&method, &ITEM_MODELS)?;
        Ok(move |progress: Progress| {
            let spread = inference::spread(&model, item_model, &observations, progress)?;
            let cells = 0..spread.is_identified.len();
            let unidentified = Value::places(cells.filter(|&cell| !spread.is_identified[cell]));
            Ok(record!(root = spread.root, unidentified = unidentified))
        })
    })
}

#[extendr]
fn rust_m2(model: Robj, method: Robj, observations: Robj) -> Robj {
    job::start(|| {
        let (model, observations) = (model_of(&model)?, observations_of(&observations)?);
        let item_model = choice(&method, &ITEM_MODELS)?;
        Ok(move |progress: Progress| {
            let found = inference::m2(&model, item_model, &observations, progress)?;
            Ok(record!(m2 = found.m2, df = found.df, n_students = found.n_students))
        })
    })
}

extendr_module! {
    mod inference;
    fn rust_spread;
    fn rust_m2;
}
