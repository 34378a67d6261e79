//! Teaching the network from a calibration.

use dualqnet_core::pipeline::{teach, Class, Plan};
use dualqnet_core::Progress;
use extendr_api::prelude::{extendr, extendr_module, Robj};

use crate::from_r::{self, count, field, matrix, number, skill_sets};
use crate::job;
use crate::model::model_of;
use crate::value::record;

/// `teacher` is a `dualqnet_cdm` fit to the students, whose probabilities take `labels` into account.
#[extendr]
fn rust_teach_network(teacher: Robj, labels: Robj, interactions: Robj, control: Robj) -> Robj {
    job::start(|| {
        let (model, interactions) = (model_of(&teacher)?, skill_sets(&interactions)?);
        let rows = from_r::observations(&field(&field(&teacher, "data"), "responses"), &labels)?;
        let mastery = matrix::<f64>(&field(&teacher, "prob"))?.mapv(|p| p as f32);
        let setting = |name| field(&control, name);
        let plan = Plan {
            seed: from_r::seed(&setting("seed"))?,
            copies: count(&setting("copies"))?,
            n_simulated: count(&setting("n_simulated"))?,
            epochs: count(&setting("epochs"))?,
            max_gap: number(&setting("max_gap"))?,
            overall: count(&setting("overall"))?,
        };
        Ok(move |progress: Progress| {
            let class = Class { observations: &rows, mastery: mastery.view() };
            let taught = teach(&model, &interactions, class, plan, progress)?;
            Ok(record!(
                network = &taught.network,
                history = taught.history.as_slice(),
                gap = taught.gap
            ))
        })
    })
}

extendr_module! {
    mod pipeline;
    fn rust_teach_network;
}
