//! Checks of a model's fit. What could not be checked is NaN.

use dualqnet_core::checks::{
    check_fit, Contest, ItemCheck, Method, PairCheck, Residuals, Settings, StudentCheck,
};
use dualqnet_core::Progress;
use extendr_api::prelude::{extendr, extendr_module, Robj};

use crate::from_r::{choice, flag, optional};
use crate::job;
use crate::model::{model_of, ITEM_MODELS};
use crate::observations::responses_of;
use crate::value::{record, Value};

fn column<T: Copy>(rows: &[Option<T>], value: impl Fn(T) -> f64) -> Vec<f64> {
    rows.iter().map(|row| row.map_or(f64::NAN, &value)).collect()
}

fn flagged(flags: impl Iterator<Item = bool>) -> Value {
    Value::places(flags.enumerate().filter_map(|(row, flag)| flag.then_some(row)))
}

fn residuals(rows: &[Option<Residuals>]) -> Value {
    record!(
        srmsr = column(rows, |row| row.srmsr),
        srmsr_chance = column(rows, |row| row.chance),
        srmsr_excess = column(rows, |row| row.excess()),
        p_value = column(rows, |row| row.p_value)
    )
}

fn items(rows: &[Option<ItemCheck>]) -> Value {
    record!(
        residuals = residuals(&rows.iter().map(|row| Some((*row)?.residuals)).collect::<Vec<_>>()),
        flagged = flagged(rows.iter().map(|row| row.is_some_and(|row| row.flag)))
    )
}

fn pairs(rows: &[PairCheck]) -> Value {
    let column = |value: fn(&PairCheck) -> f64| rows.iter().map(value).collect::<Vec<_>>();
    record!(
        first = Value::places(rows.iter().map(|row| row.pair.items[0])),
        second = Value::places(rows.iter().map(|row| row.pair.items[1])),
        n_answered = rows.iter().map(|row| row.pair.n_students as i32).collect::<Vec<_>>(),
        observed = column(|row| row.pair.observed.correlation),
        implied = column(|row| row.pair.implied.correlation),
        p_value = column(|row| row.p_value),
        copies = flagged(rows.iter().map(|row| row.is_copy)),
        flagged = flagged(rows.iter().map(|row| row.flag))
    )
}

fn students(rows: &[Option<StudentCheck>]) -> Value {
    record!(
        n_unexpected = column(rows, |row| row.n_unexpected.into()),
        surprise = column(rows, |row| row.surprise),
        p_value = column(rows, |row| row.p_value),
        flagged = flagged(rows.iter().map(|row| row.is_some_and(|row| row.flag)))
    )
}

fn contest(contest: Option<Contest>) -> Value {
    record!(
        n_held_out = contest.map_or(0, |contest| contest.n_answers),
        brier_skills = column(&[contest], |contest| contest.skills_error),
        brier_ability = column(&[contest], |contest| contest.ability_error),
        brier_se = column(&[contest], |contest| contest.standard_error)
    )
}

/// The model is fitted again by maximum likelihood as `item_model`, or by the sampler if that is `NULL`.
#[extendr]
fn rust_check_fit(model: Robj, observations: Robj, item_model: Robj, is_fitted: Robj) -> Robj {
    job::start(|| {
        let (model, responses) = (model_of(&model)?, responses_of(&observations)?);
        let item_model = optional(&item_model, |name| choice(name, &ITEM_MODELS))?;
        let method = item_model.map_or(Method::Bayes, Method::MaximumLikelihood);
        let settings = Settings { method, is_fitted: flag(&is_fitted)? };
        Ok(move |progress: Progress| {
            let check = check_fit(&model, &responses, settings, progress)?;
            Ok(record!(
                n_replicates = check.dependence.n_replicates,
                test = residuals(&[check.dependence.test]),
                items = items(&check.dependence.items),
                pairs = pairs(&check.dependence.pairs),
                students = students(&check.students),
                contest = contest(check.contest)
            ))
        })
    })
}

extendr_module! {
    mod checks;
    fn rust_check_fit;
}
