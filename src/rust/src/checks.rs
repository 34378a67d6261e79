//! Checks of a model's fit. What could not be checked is NaN.

use dualqnet_core::checks::{
    check_dif, check_drift, check_fit, Contest, Effect, ItemCheck, Method, PairCheck, Residuals,
    Settings, StudentCheck,
};
use dualqnet_core::Progress;
use extendr_api::prelude::{extendr, extendr_module, Robj};

use crate::from_r::{choice, doubles, flag, optional, places};
use crate::job;
use crate::model::{model_of, ITEM_MODELS};
use crate::observations::observations_of;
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
/// `anchored` has the numbers of the items that came from an anchor.
#[extendr]
fn rust_check_fit(
    model: Robj,
    observations: Robj,
    item_model: Robj,
    is_fitted: Robj,
    anchored: Robj,
) -> Robj {
    job::start(|| {
        let (model, rows) = (model_of(&model)?, observations_of(&observations)?);
        let item_model = optional(&item_model, |name| choice(name, &ITEM_MODELS))?;
        let method = item_model.map_or(Method::Bayes, Method::MaximumLikelihood);
        let places = places(&anchored)?;
        let anchored = (0..model.test().n_items()).map(|item| places.contains(&item)).collect();
        let settings = Settings { method, is_fitted: flag(&is_fitted)?, anchored };
        Ok(move |progress: Progress| {
            let check = check_fit(&model, &rows, settings, progress)?;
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

fn effects(rows: &[Effect]) -> Value {
    record!(
        item = Value::places(rows.iter().map(|row| row.item)),
        group = Value::places(rows.iter().map(|row| row.group)),
        n_answered = rows.iter().map(|row| row.n_answers as i32).collect::<Vec<_>>(),
        effect = rows.iter().map(|row| row.value).collect::<Vec<_>>(),
        se = rows.iter().map(|row| row.variance.sqrt()).collect::<Vec<_>>()
    )
}

#[extendr]
fn rust_check_dif(model: Robj, observations: Robj) -> Robj {
    job::start(|| {
        let (model, students) = (model_of(&model)?, observations_of(&observations)?);
        Ok(move |progress: Progress| Ok(effects(&check_dif(&model, &students, progress)?)))
    })
}

/// `n_earlier` has the answers behind each item in the anchor, or 0 if it is not from there.
#[extendr]
fn rust_check_drift(model: Robj, observations: Robj, n_earlier: Robj) -> Robj {
    job::start(|| {
        let (model, students) = (model_of(&model)?, observations_of(&observations)?);
        let anchored: Vec<_> =
            doubles(&n_earlier)?.iter().map(|&n| (n > 0.0).then_some(n)).collect();
        Ok(move |progress: Progress| {
            Ok(effects(&check_drift(&model, &students, &anchored, progress)?))
        })
    })
}

extendr_module! {
    mod checks;
    fn rust_check_fit;
    fn rust_check_dif;
    fn rust_check_drift;
}
