//! Whether a model accounts for the answers.
//!
//! A *replicate* is a set of answers simulated from one of the model's draws, with the gaps of the
//! real ones. From many draws that is a posterior predictive check, and from a single estimate a
//! parametric bootstrap. `dependence` holds items and their pairs against replicates, and
//! `students` the students. `held_out` fits the model again, and pits it against `one_ability`.
//! `dif` finds items that differ by group or from an anchor, by the `shifts` of `left_out` answers.

mod dependence;
mod dif;
mod held_out;
mod left_out;
mod one_ability;
mod shifts;
mod students;
#[cfg(test)]
mod tests;

pub use dependence::{Dependence, ItemCheck, PairCheck, Residuals};
pub use dif::{check_dif, check_drift, Effect};
pub use held_out::{Contest, Method};
pub use students::StudentCheck;

use crate::error::ensure;
use crate::model::{Draw, Model};
use crate::{memory, Arrangement, Observations, Progress, Result, Test};

/// The chance that a sound test has any item flagged, and likewise any pair or any student.
const LEVEL: f64 = 0.05;

#[derive(Debug, Clone)]
pub struct Settings {
    /// How to fit the model again.
    pub method: Method,
    /// Whether the model was fitted to these very answers, and so lies closer to them.
    pub is_fitted: bool,
    /// Whether each item came from an anchor. It may be empty.
    pub anchored: Vec<bool>,
}

/// Items and students are in the order given. One without answers to judge by has no check.
#[derive(Debug, Clone, PartialEq)]
pub struct FitCheck {
    pub dependence: Dependence,
    pub students: Vec<Option<StudentCheck>>,
    /// `None` if there are too few answers to hold some out.
    pub contest: Option<Contest>,
}

/// Labels play no part: the model is judged on the answers alone.
pub fn check_fit(
    model: &Model,
    students: &Observations,
    settings: Settings,
    progress: Progress,
) -> Result<FitCheck> {
    let responses = students.responses();
    let answers = Observations::from(responses.clone()).with(students.context().clone())?;
    model.check(&answers)?;
    ensure(responses.n_answers() > 0, "there are no answers to check")?;
    let arrangement = Arrangement::of_responses(model.test().q(), responses);
    let model = model.arranged(&arrangement)?;
    let is_anchored = |&item: &usize| settings.anchored.get(item) == Some(&true);
    let settings =
        Settings { anchored: arrangement.items.iter().map(is_anchored).collect(), ..settings };
    let data = arrangement.observations(&answers, progress)?.collapse(progress)?;
    let rows = data.rows.responses();
    let mut answering = memory::with_room(data.n_students())?;
    let counts =
        |&row: &usize| rows.row(row).n_answers() > 0 && data.rows.context().weight(row) > 0.0;
    answering.extend(data.sorted_rows().filter(counts));
    ensure(!answering.is_empty(), "no student with an answer has any weight")?;
    let sorted = data.rows.select(&answering)?;

    let dependence = dependence::check(&model, &sorted, &settings, progress.part(0.4))?;
    let by_row = students::check(&model, &data.rows, &sorted, progress.part(0.2))?;
    Ok(FitCheck {
        dependence: dependence.restored(&arrangement),
        students: data.expand_list(&by_row)?,
        contest: held_out::contest(&model, &sorted, &settings, progress.part(0.4))?,
    })
}

/// A draw's `success`, but the `mean` of all draws for the items that are `anchored`.
fn with_mean_items(test: &Test, success: &[f64], mean: &[f64], anchored: &[bool]) -> Vec<f64> {
    let cells = |item: usize| &(if anchored[item] { mean } else { success })[test.cells(item)];
    (0..test.n_items()).flat_map(cells).copied().collect()
}

/// The draw behind one of `n` replicates. They are spread evenly over the chains.
fn draw_for(model: &Model, replicate: usize, n: usize) -> &Draw {
    &model.draws()[replicate * model.draws().len() / n]
}
