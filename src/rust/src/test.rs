//! Tests, and the numbering of their cells for R. Rows and items count from 1 there.

use dualqnet_core::{memory, Result, Test};
use extendr_api::prelude::{extendr, extendr_module, Robj};
use ndarray::Array2;

use crate::from_r::{field, hierarchy, optional, q_matrix, skill_sets, vector};
use crate::observations::{observations_of, responses_of};
use crate::outcome::answer;
use crate::value::{record, Value};

/// What R's `new_test()` makes.
pub fn test_of(stored: &Robj) -> Result<Test> {
    let mut q = q_matrix(&field(stored, "q"))?;
    if let Some(from) = optional(&field(stored, "steps"), |steps| Ok(field(steps, "from")))? {
        q = q.with_steps(vector::<i32>(&from)?.iter().map(|&score| score > 0).collect())?;
    }
    Test::new(q, hierarchy(&field(stored, "prerequisites"))?)
}

/// The cells that some permitted profile reaches, with a digit for each of the item's skills.
#[extendr]
fn rust_list_cells(test: Robj) -> Robj {
    answer(|| {
        let test = test_of(&test)?;
        let cells = test.listed_cells();
        let most = test.needs().iter().map(|needs| needs.count()).max().unwrap_or(0);
        let mut digits = memory::table(cells.len(), most)?;
        for (row, &(item, held)) in cells.iter().enumerate() {
            for (digit, skill) in test.needs()[item].iter().enumerate() {
                digits[[row, digit]] = i32::from(held.has(skill));
            }
        }
        Ok(record!(
            row = Value::places(cells.iter().map(|&(item, held)| test.cell(item, held))),
            item = Value::places(cells.iter().map(|&(item, _)| item)),
            held = digits
        ))
    })
}

/// Items by profiles: the cell in which each profile answers.
#[extendr]
fn rust_find_cells(test: Robj, profiles: Robj) -> Robj {
    answer(|| {
        let (test, profiles) = (test_of(&test)?, skill_sets(&profiles)?);
        let row = |(item, profile): (usize, usize)| test.cell(item, profiles[profile]) as i32 + 1;
        Ok(Value::from(Array2::from_shape_fn((test.n_items(), profiles.len()), row)))
    })
}

/// The numbers of the skills on which the observations hold any evidence.
#[extendr]
fn rust_assessed_skills(test: Robj, observations: Robj) -> Robj {
    answer(|| {
        let (test, observations) = (test_of(&test)?, observations_of(&observations)?);
        test.check(&observations)?;
        Ok(Value::places(test.assessed_by(&observations).iter()))
    })
}

/// How many questions each student answered, however many steps they reached.
#[extendr]
fn rust_count_questions(test: Robj, observations: Robj) -> Robj {
    answer(|| {
        let (test, responses) = (test_of(&test)?, responses_of(&observations)?);
        let is_first = |&(item, _): &(usize, bool)| test.q().step_before(item).is_none();
        let counts = responses.rows().map(|row| row.answers().filter(is_first).count() as i32);
        Ok(Value::from(memory::collect(counts)?))
    })
}

extendr_module! {
    mod test;
    fn rust_list_cells;
    fn rust_find_cells;
    fn rust_assessed_skills;
    fn rust_count_questions;
}
