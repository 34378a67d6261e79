//! Nonparametric classification.

use dualqnet_core::npc::{self, Classifier, Nearest, Settings};
use dualqnet_core::{Gate, Progress, SkillSet, Test};
use extendr_api::prelude::{extendr, extendr_module, Robj};

use crate::from_r::{self, doubles, field};
use crate::job;
use crate::value::{record, Value};

/// Each student's nearest profile.
fn by_student(nearest: &[Nearest], test: &Test) -> Value {
    let students = || nearest.iter();
    record!(
        profile = SkillSet::to_rows(
            &students().map(|near| near.profile).collect::<Vec<_>>(),
            test.n_skills()
        ),
        distance = students().map(|near| near.distance).collect::<Vec<_>>(),
        ties = students().map(|near| near.ties as i32).collect::<Vec<_>>()
    )
}

#[extendr]
fn rust_fit_npc(responses: Robj, q: Robj, prerequisites: Robj, settings: Robj) -> Robj {
    job::start(|| {
        let (responses, test) = (from_r::responses(&responses)?, from_r::test(&q, &prerequisites)?);
        let is = |name: &str, value: &str| field(&settings, name).as_str() == Some(value);
        let settings = Settings {
            gate: if is("gate", "or") { Gate::AnySkill } else { Gate::AllSkills },
            weighted: is("distance", "weighted"),
            general: is("method", "gnpc"),
        };
        Ok(move |progress: Progress| {
            let found = npc::fit(&test, &responses.into(), settings, progress)?;
            Ok(record!(
                classifier =
                    record!(ideal = found.classifier.ideal, weights = found.classifier.weights),
                nearest = by_student(&found.nearest, &test),
                converged = found.converged,
                iterations = found.rounds
            ))
        })
    })
}

#[extendr]
fn rust_score_npc(responses: Robj, q: Robj, prerequisites: Robj, classifier: Robj) -> Robj {
    job::start(|| {
        let (responses, test) = (from_r::responses(&responses)?, from_r::test(&q, &prerequisites)?);
        let part = |name| doubles(&field(&classifier, name));
        let classifier = Classifier { ideal: part("ideal")?, weights: part("weights")? };
        Ok(move |progress: Progress| {
            Ok(by_student(&classifier.classify(&test, &responses.into(), progress)?, &test))
        })
    })
}

extendr_module! {
    mod npc;
    fn rust_fit_npc;
    fn rust_score_npc;
}
