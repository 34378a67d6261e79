//! The statistics behind summaries and plots.

use dualqnet_core::diagnostics::{count_profiles, srmsr, success_by_skills_held, ItemStatistics};
use dualqnet_core::{Progress, SkillSet};
use extendr_api::prelude::{extendr, extendr_module, Robj};

use crate::from_r::{self, n_skills, skill_sets};
use crate::job;
use crate::model::model_of;
use crate::outcome::answer;
use crate::value::record;

/// A correlation that does not exist is NaN.
#[extendr]
fn rust_item_statistics(responses: Robj) -> Robj {
    job::start(|| {
        let responses = from_r::responses(&responses)?;
        Ok(move |progress: Progress| {
            let ItemStatistics { tallies, rest_correlations } =
                ItemStatistics::new(&responses, progress)?;
            let correlations = rest_correlations.iter().map(|r| r.unwrap_or(f64::NAN));
            Ok(record!(
                answered = tallies.iter().map(|tally| tally.answered as i32).collect::<Vec<_>>(),
                right = tallies.iter().map(|tally| tally.right as i32).collect::<Vec<_>>(),
                rest_cor = correlations.collect::<Vec<_>>()
            ))
        })
    })
}

#[extendr]
fn rust_srmsr(fit: Robj, responses: Robj) -> Robj {
    job::start(|| {
        let (model, responses) = (model_of(&fit)?, from_r::responses(&responses)?);
        Ok(move |progress: Progress| {
            Ok(record!(value = srmsr(&model, &responses.into(), progress)?))
        })
    })
}

#[extendr]
fn rust_success_by_skills_held(
    responses: Robj,
    q: Robj,
    prerequisites: Robj,
    classes: Robj,
) -> Robj {
    answer(|| {
        let (responses, classes) = (from_r::responses(&responses)?, skill_sets(&classes)?);
        let tallies = success_by_skills_held(
            &from_r::test(&q, &prerequisites)?,
            &responses.into(),
            &classes,
            Progress::unwatched(),
        )?;
        Ok(record!(
            answered = tallies.map(|tally| tally.answered as i32),
            right = tallies.map(|tally| tally.right as i32)
        ))
    })
}

/// The probability, under a calibration, of classes that may come from another scorer.
#[extendr]
fn rust_class_confidence(fit: Robj, responses: Robj, labels: Robj, classes: Robj) -> Robj {
    job::start(|| {
        let (model, responses) = (model_of(&fit)?, from_r::observations(&responses, &labels)?);
        let classes = skill_sets(&classes)?;
        Ok(move |progress: Progress| {
            Ok(model.confidence_in(&classes, &responses, progress)?.into())
        })
    })
}

/// The `most` commonest profiles.
#[extendr]
fn rust_count_profiles(classes: Robj, most: Robj) -> Robj {
    answer(|| {
        let counts = count_profiles(&skill_sets(&classes)?);
        let (profiles, students): (Vec<_>, Vec<_>) =
            counts.iter().take(from_r::count(&most)?).map(|&(set, n)| (set, n as i32)).unzip();
        Ok(record!(
            profiles = SkillSet::to_rows(&profiles, n_skills(&classes)?),
            students = students
        ))
    })
}

extendr_module! {
    mod diagnostics;
    fn rust_item_statistics;
    fn rust_srmsr;
    fn rust_success_by_skills_held;
    fn rust_class_confidence;
    fn rust_count_profiles;
}
