//! The Bayesian calibration.

use dualqnet_core::bayes::{calibrate, Settings};
use dualqnet_core::certainty::expected_accuracy;
use dualqnet_core::{Progress, Result};
use extendr_api::prelude::{extendr, extendr_module, Robj};

use crate::from_r::{self, count, field, hierarchy, matrix, number, optional};
use crate::job;
use crate::outcome::answer;
use crate::value::record;

/// A `cdm_control()`, in which `NULL` means the default.
fn settings_of(control: &Robj) -> Result<Settings> {
    let default = Settings::default();
    Ok(Settings {
        seed: from_r::seed(&field(control, "seed"))?,
        tolerance: optional(&field(control, "tolerance"), number)?.unwrap_or(default.tolerance),
        max_sweeps: optional(&field(control, "max_iterations"), count)?
            .unwrap_or(default.max_sweeps),
        // Not a setting for users: the accuracy benchmark compares the two samplers with it.
        max_listed: optional(&field(control, "max_listed"), count)?.unwrap_or(default.max_listed),
    })
}

#[extendr]
fn rust_fit_bayes(
    responses: Robj,
    labels: Robj,
    q: Robj,
    prerequisites: Robj,
    control: Robj,
) -> Robj {
    job::start(|| {
        let rows = from_r::observations(&responses, &labels)?;
        let (test, settings) = (from_r::test(&q, &prerequisites)?, settings_of(&control)?);
        Ok(move |progress: Progress| {
            let calibration = calibrate(&test, &rows, settings, progress.part(0.8))?;
            let posterior = calibration.model.score(&rows, progress.part(0.2))?;
            Ok(record!(
                model = &calibration.model,
                prob = posterior.mastery,
                confidence = posterior.confidence,
                log_lik = posterior.log_likelihood.iter().sum::<f64>(),
                sweeps = calibration.sweeps,
                error = calibration.error,
                rate_interval = calibration.rate_interval,
            ))
        })
    })
}

/// Holds the classes of `prob` against those of a posterior: their expected accuracy for each
/// skill, and the numbers of the students whose classes differ.
#[extendr]
fn rust_judge_classes(prob: Robj, posterior: Robj, prerequisites: Robj) -> Robj {
    answer(|| {
        let (hierarchy, posterior) = (hierarchy(&prerequisites)?, matrix(&posterior)?);
        let classes = hierarchy.classify(matrix(&prob)?);
        let pairs = classes.iter().zip(hierarchy.classify(posterior)).zip(1..);
        let differing: Vec<i32> = pairs
            .filter(|((ours, theirs), _)| *ours != theirs)
            .map(|(_, student)| student)
            .collect();
        Ok(record!(accuracy = expected_accuracy(posterior, &classes), differing = differing))
    })
}

extendr_module! {
    mod bayes;
    fn rust_fit_bayes;
    fn rust_judge_classes;
}
