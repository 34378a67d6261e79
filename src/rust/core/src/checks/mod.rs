//! Whether a model accounts for the answers.
//!
//! A *replicate* is a set of answers simulated from one of the model's draws, with the gaps of the
//! real ones. From many draws that is a posterior predictive check, and from a single estimate a
//! parametric bootstrap. `dependence` holds items and their pairs against replicates, and
//! `students` the students. `held_out` fits the model again, and pits it against `one_ability`.

mod dependence;
mod held_out;
mod one_ability;
mod students;
#[cfg(test)]
mod tests;

pub use dependence::{Dependence, ItemCheck, PairCheck, Residuals};
pub use held_out::{Contest, Method};
pub use students::StudentCheck;

use crate::error::ensure;
use crate::model::{Draw, Model};
use crate::{memory, Arrangement, Observations, Progress, Responses, Result};

/// The chance that a sound test has any item flagged, and likewise any pair or any student.
const LEVEL: f64 = 0.05;

#[derive(Debug, Clone, Copy)]
pub struct Settings {
    /// How to fit the model again.
    pub method: Method,
    /// Whether the model was fitted to these very answers, and so lies closer to them.
    pub is_fitted: bool,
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
    responses: &Responses,
    settings: Settings,
    progress: Progress,
) -> Result<FitCheck> {
    let answers = Observations::from(responses.clone());
    model.test().check(&answers)?;
    ensure(responses.n_answers() > 0, "there are no answers to check")?;
    let arrangement = Arrangement::of_responses(model.test().q(), responses);
    let model = model.arranged(&arrangement)?;
    let data = arrangement.observations(&answers, progress)?.collapse(progress)?;
    let rows = data.rows.responses();
    let mut answering = memory::with_room(data.n_students())?;
    answering.extend(data.sorted_rows().filter(|&row| rows.row(row).n_answers() > 0));
    let sorted = rows.select(answering.into_iter())?;

    let dependence = dependence::check(&model, &sorted, settings.is_fitted, progress.part(0.4))?;
    let by_row = students::check(&model, &data.rows, &sorted, progress.part(0.2))?;
    Ok(FitCheck {
        dependence: dependence.restored(&arrangement),
        students: data.expand_list(&by_row)?,
        contest: held_out::contest(model.test(), &sorted, settings.method, progress.part(0.4))?,
    })
}

/// The draw behind one of `n` replicates. They are spread evenly over the chains.
fn draw_for(model: &Model, replicate: usize, n: usize) -> &Draw {
    &model.draws()[replicate * model.draws().len() / n]
}
