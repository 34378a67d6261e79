//! The statistics behind summaries and plots.

use dualqnet_core::diagnostics::{
    count_profiles, mastery_rates, srmsr, success_by_skills_held, Coverage, Fault, ItemStatistics,
};
use dualqnet_core::Progress;
use extendr_api::prelude::{extendr, extendr_module, Robj};

use crate::from_r::{self, n_skills, skill_sets};
use crate::job;
use crate::model::model_of;
use crate::observations::observations_of;
use crate::outcome::answer;
use crate::test::test_of;
use crate::value::{record, Value};

/// A correlation that does not exist is NaN.
#[extendr]
fn rust_item_statistics(test: Robj, observations: Robj) -> Robj {
    job::start(|| {
        let (test, observations) = (test_of(&test)?, observations_of(&observations)?);
        Ok(move |progress: Progress| {
            let ItemStatistics { tallies, rest_correlations, faults } =
                ItemStatistics::new(&test, &observations, progress)?;
            let correlations = rest_correlations.iter().map(|r| r.unwrap_or(f64::NAN));
            let with =
                |fault| Value::places((0..faults.len()).filter(|&j| faults[j] == Some(fault)));
            Ok(record!(
                answered = tallies.iter().map(|tally| tally.answered as i32).collect::<Vec<_>>(),
                right = tallies.iter().map(|tally| tally.right as i32).collect::<Vec<_>>(),
                rest_cor = correlations.collect::<Vec<_>>(),
                miskeyed = with(Fault::Miskeyed),
                weak = with(Fault::Weak)
            ))
        })
    })
}

/// Draws by skills.
#[extendr]
fn rust_mastery_rates(model: Robj) -> Robj {
    job::start(|| {
        let model = model_of(&model)?;
        Ok(move |progress: Progress| Ok(mastery_rates(&model, progress)?.into()))
    })
}

#[extendr]
fn rust_srmsr(model: Robj, observations: Robj) -> Robj {
    job::start(|| {
        let (model, observations) = (model_of(&model)?, observations_of(&observations)?);
        Ok(move |progress: Progress| Ok(srmsr(&model, &observations, progress)?.into()))
    })
}

#[extendr]
fn rust_success_by_skills_held(test: Robj, observations: Robj, classes: Robj) -> Robj {
    job::start(|| {
        let (test, observations) = (test_of(&test)?, observations_of(&observations)?);
        let classes = skill_sets(&classes)?;
        Ok(move |progress: Progress| {
            let tallies = success_by_skills_held(&test, &observations, &classes, progress)?;
            Ok(record!(
                answered = tallies.map(|tally| tally.answered as i32),
                right = tallies.map(|tally| tally.right as i32)
            ))
        })
    })
}

#[extendr]
fn rust_coverage(test: Robj, observations: Robj) -> Robj {
    job::start(|| {
        let (test, observations) = (test_of(&test)?, observations_of(&observations)?);
        Ok(move |progress: Progress| {
            let Coverage { tested, questions_set } = Coverage::new(&test, &observations, progress)?;
            Ok(record!(tested = tested, n_set = questions_set))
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
        Ok(record!(profiles = Value::SkillSets(profiles, n_skills(&classes)?), students = students))
    })
}

extendr_module! {
    mod diagnostics;
    fn rust_item_statistics;
    fn rust_mastery_rates;
    fn rust_srmsr;
    fn rust_success_by_skills_held;
    fn rust_coverage;
    fn rust_count_profiles;
}
