//! The Bayesian calibration.

use dualqnet_core::bayes::{calibrate, validate_q, Anchor, Doubts, Intervals, Rates, Settings};
use dualqnet_core::certainty::{expected_accuracy, expected_consistency};
use dualqnet_core::{Progress, Result};
use extendr_api::prelude::{extendr, extendr_module, Robj};

use crate::from_r::{self, count, field, known_places, matrix, number, optional, skill_sets};
use crate::job;
use crate::model::{model_of, stored_draws};
use crate::observations::observations_of;
use crate::outcome::answer;
use crate::test::test_of;
use crate::value::{record, Value};

/// A `cdm_control()`, in which `NULL` means the default.
fn settings_of(control: &Robj) -> Result<Settings> {
    let default = Settings::default();
    Ok(Settings {
        seed: from_r::seed(&field(control, "seed"))?,
        tolerance: optional(&field(control, "tolerance"), number)?.unwrap_or(default.tolerance),
        max_sweeps: optional(&field(control, "max_iterations"), count)?,
        // Not a setting for users: the accuracy benchmark compares the two samplers with it.
        max_listed: optional(&field(control, "max_listed"), count)?.unwrap_or(default.max_listed),
    })
}

impl From<Doubts> for Value {
    fn from(doubts: Doubts) -> Self {
        record!(
            q = doubts.q,
            ability_effect = doubts.ability_effect,
            hierarchy = doubts.hierarchy.to_vec(),
            labels = doubts.labels.to_vec()
        )
    }
}

impl From<Intervals> for Value {
    fn from(Intervals { mean, lower, upper }: Intervals) -> Self {
        record!(mean = mean, lower = lower, upper = upper)
    }
}

impl From<Rates> for Value {
    fn from(Rates { held, learnt, forgot, followed }: Rates) -> Self {
        // Occasions count from 1, and 0 is none.
        let since = followed.iter().map(|own| own.since.map_or(0, |since| since as i32 + 1));
        let counts = followed.iter().map(|own| own.n_students as i32);
        record!(
            held = held,
            learnt = learnt,
            forgot = forgot,
            since = since.collect::<Vec<_>>(),
            n_followed = counts.collect::<Vec<_>>()
        )
    }
}

/// `anchor` is `NULL`, or has a `model` and the places in it of the test's `items` and `skills`.
#[extendr]
fn rust_fit_bayes(test: Robj, observations: Robj, anchor: Robj, control: Robj) -> Robj {
    job::start(|| {
        let (test, observations) = (test_of(&test)?, observations_of(&observations)?);
        let settings = settings_of(&control)?;
        let anchor = optional(&anchor, |anchor| {
            let places = |name| known_places(&field(anchor, name));
            Ok((model_of(&field(anchor, "model"))?, places("items")?, places("skills")?))
        })?;
        Ok(move |progress: Progress| {
            let anchor =
                anchor.as_ref().map(|(model, items, skills)| Anchor { model, items, skills });
            let calibration =
                calibrate(&test, &observations, anchor, settings, progress.part(0.9))?;
            let posterior = calibration.model.score(&observations, progress.part(0.1))?;
            Ok(record!(
                draws = stored_draws(&calibration.model)?,
                prob = posterior.mastery,
                confidence = posterior.confidence,
                log_lik = posterior.log_likelihood.iter().sum::<f64>(),
                sweeps = calibration.sweeps,
                converged = calibration.converged,
                doubts = calibration.doubts,
                rate_interval = calibration.rate_interval,
                rates = calibration.rates,
            ))
        })
    })
}

/// `fixed` is a 0/1 matrix like the Q-matrix.
#[extendr]
fn rust_validate_q(test: Robj, observations: Robj, fixed: Robj, seed: Robj) -> Robj {
    job::start(|| {
        let (test, observations) = (test_of(&test)?, observations_of(&observations)?);
        let (fixed, seed) = (skill_sets(&fixed)?, from_r::seed(&seed)?);
        Ok(move |progress: Progress| {
            let found = validate_q(&test, &observations, &fixed, seed, progress)?;
            Ok(record!(prob = found.prob, q = Value::SkillSets(found.suggested, test.n_skills())))
        })
    })
}

/// Holds `classes` against a `posterior` and its `own` classes: their expected accuracy for each
/// skill, and the numbers of the students whose classes differ.
#[extendr]
fn rust_judge_classes(classes: Robj, posterior: Robj, own: Robj) -> Robj {
    answer(|| {
        let (classes, own) = (skill_sets(&classes)?, skill_sets(&own)?);
        Ok(record!(
            accuracy = expected_accuracy(matrix(&posterior)?, &classes),
            differing = Value::places((0..classes.len()).filter(|&row| classes[row] != own[row]))
        ))
    })
}

#[extendr]
fn rust_consistency(posterior: Robj) -> Robj {
    answer(|| Ok(Value::from(expected_consistency(matrix(&posterior)?))))
}

extendr_module! {
    mod bayes;
    fn rust_fit_bayes;
    fn rust_validate_q;
    fn rust_judge_classes;
    fn rust_consistency;
}
