//! Listing, choosing and comparing profiles.

use dualqnet_core::agreement::Agreement;
use dualqnet_core::{memory, Hierarchy, Progress, Result};
use extendr_api::prelude::{extendr, extendr_module, Robj};
use ndarray::{ArrayView2, Axis};

use crate::from_r::{by_row, count, hierarchy, matrix, n_skills, skill_sets};
use crate::job;
use crate::outcome::answer;
use crate::value::{record, Value};

/// The permitted profiles, or `NULL` if there are more than `limit`.
#[extendr]
fn rust_list_profiles(prerequisites: Robj, limit: Robj) -> Robj {
    answer(|| {
        let hierarchy = hierarchy(&prerequisites)?;
        let profiles = hierarchy.profiles(count(&limit)?);
        Ok(Value::from(profiles.map(|profiles| Value::SkillSets(profiles, hierarchy.n_skills()))))
    })
}

fn classes(hierarchy: &Hierarchy, prob: ArrayView2<f64>, progress: Progress) -> Result<Value> {
    let mut classes = memory::with_room(prob.nrows())?;
    for students in prob.axis_chunks_iter(Axis(0), 256) {
        classes.extend(hierarchy.classify(students));
        progress.advance(students.nrows() as f64 / prob.nrows() as f64)?;
    }
    Ok(Value::SkillSets(classes, hierarchy.n_skills()))
}

/// Only prerequisites call for a search, which can take long.
#[extendr]
fn rust_classify(prob: Robj, prerequisites: Robj) -> Robj {
    if matrix::<i32>(&prerequisites).is_ok_and(|rules| rules.is_empty()) {
        return job::done(|| {
            classes(&hierarchy(&prerequisites)?, matrix(&prob)?, Progress::unwatched())
        });
    }
    job::start(|| {
        let (hierarchy, prob) = (hierarchy(&prerequisites)?, by_row(&prob, |p: f64| p)?);
        Ok(move |progress: Progress| classes(&hierarchy, prob.view(), progress))
    })
}

#[extendr]
fn rust_agreement(estimate: Robj, truth: Robj) -> Robj {
    answer(|| {
        let rates =
            Agreement::new(&skill_sets(&estimate)?, &skill_sets(&truth)?, n_skills(&truth)?);
        Ok(record!(
            aar = rates.aar(),
            par = rates.par(),
            par_k_minus_1 = rates.par_k_minus_1(),
            par_at_least = rates.par_at_least,
            by_skill = rates.by_skill
        ))
    })
}

extendr_module! {
    mod profiles;
    fn rust_list_profiles;
    fn rust_classify;
    fn rust_agreement;
}
