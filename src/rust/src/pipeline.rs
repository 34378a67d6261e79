//! Teaching the network from a calibration.

use dualqnet_core::pipeline::{group_offsets, teach, Class, Kind, Plan};
use dualqnet_core::Progress;
use extendr_api::prelude::{extendr, extendr_module, Robj};

use crate::from_r::{self, by_row, count, field, flag, matrix, number, places, skill_sets};
use crate::job;
use crate::model::model_of;
use crate::observations::observations_of;
use crate::outcome::answer;
use crate::value::{record, Value};

/// `prob` holds the model's probabilities for the students, given their labels.
#[extendr]
fn rust_teach_network(
    model: Robj,
    observations: Robj,
    prob: Robj,
    interactions: Robj,
    control: Robj,
) -> Robj {
    job::start(|| {
        let (model, observations) = (model_of(&model)?, observations_of(&observations)?);
        let (mastery, interactions) =
            (by_row(&prob, |p: f64| p as f32)?, skill_sets(&interactions)?);
        let setting = |name| field(&control, name);
        let plan = Plan {
            seed: from_r::seed(&setting("seed"))?,
            copies: count(&setting("copies"))?,
            n_simulated: count(&setting("n_simulated"))?,
            epochs: count(&setting("epochs"))?,
            max_gap: number(&setting("max_gap"))?,
            max_copies: count(&setting("max_copies"))?,
            max_interactions: count(&setting("max_interactions"))?,
            is_bank: flag(&setting("is_bank"))?,
            overall: count(&setting("overall"))?,
        };
        Ok(move |progress: Progress| {
            let class = Class { observations: &observations, mastery: mastery.view() };
            let taught = teach(&model, &interactions, class, plan, progress)?;
            Ok(record!(
                network = &taught.network,
                history = taught.history.as_slice(),
                gap = taught.fidelity.fitted,
                gaps = taught.fidelity.fresh.to_vec(),
                kinds = Value::Strings(Kind::ALL.map(Kind::name).to_vec()),
                is_faithful = taught.fidelity.is_faithful,
                widest_gap = taught.fidelity.widest_fitted,
                interactions = Value::places(taught.interactions.iter().copied())
            ))
        })
    })
}

#[extendr]
fn rust_group_offsets(groups: Robj, with: Robj, without: Robj) -> Robj {
    answer(|| group_offsets(&places(&groups)?, matrix(&with)?, matrix(&without)?).map(Value::from))
}

extendr_module! {
    mod pipeline;
    fn rust_teach_network;
    fn rust_group_offsets;
}
