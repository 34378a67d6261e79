//! Nonparametric classification.

use dualqnet_core::npc::{self, Classifier, Nearest, Settings};
use dualqnet_core::{memory, Gate, Progress, Result, Test};
use extendr_api::prelude::{extendr, extendr_module, Robj};

use crate::from_r::{doubles, field};
use crate::job;
use crate::observations::observations_of;
use crate::test::test_of;
use crate::value::{record, Value};

/// Each student's nearest profile.
fn by_student(nearest: &[Nearest], test: &Test) -> Result<Value> {
    let students = || nearest.iter();
    Ok(record!(
        profile = Value::SkillSets(
            memory::collect(students().map(|near| near.profile))?,
            test.n_skills()
        ),
        distance = memory::collect(students().map(|near| near.distance))?,
        ties = memory::collect(students().map(|near| near.ties as i32))?
    ))
}

#[extendr]
fn rust_fit_npc(test: Robj, observations: Robj, settings: Robj) -> Robj {
    job::start(|| {
        let (test, observations) = (test_of(&test)?, observations_of(&observations)?);
        let is = |name: &str, value: &str| field(&settings, name).as_str() == Some(value);
        let settings = Settings {
            gate: if is("gate", "or") { Gate::AnySkill } else { Gate::AllSkills },
            weighted: is("distance", "weighted"),
            general: is("method", "gnpc"),
        };
        Ok(move |progress: Progress| {
            let found = npc::fit(&test, &observations, settings, progress)?;
            Ok(record!(
                classifier =
                    record!(ideal = found.classifier.ideal, weights = found.classifier.weights),
                nearest = by_student(&found.nearest, &test)?,
                converged = found.converged,
                iterations = found.rounds
            ))
        })
    })
}

#[extendr]
fn rust_score_npc(test: Robj, observations: Robj, classifier: Robj) -> Robj {
    job::start(|| {
        let (test, observations) = (test_of(&test)?, observations_of(&observations)?);
        let part = |name| doubles(&field(&classifier, name));
        let classifier = Classifier { ideal: part("ideal")?, weights: part("weights")? };
        Ok(move |progress: Progress| {
            by_student(&classifier.classify(&test, &observations, progress)?, &test)
        })
    })
}

extendr_module! {
    mod npc;
    fn rust_fit_npc;
    fn rust_score_npc;
}
