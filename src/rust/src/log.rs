//! Logs of answers, whose students and marks R counts from 1.

use dualqnet_core::memory;
use dualqnet_core::observations::log::{Legend, Log, Marks};
use extendr_api::prelude::{extendr, extendr_module, Robj};

use crate::from_r::{count, field, flag, matrix, vector};
use crate::observations::stored;
use crate::outcome::answer;
use crate::value::{record, Value};

/// `None` for `NA`.
fn index(place: i32) -> Option<usize> {
    (place > 0).then(|| place as usize - 1)
}

/// `sizes` counts the `students`, `items` and `scores`. An entry whose mark is `NA` is no answer.
#[extendr]
fn rust_gather_log(students: Robj, marks: Robj, sizes: Robj, keeps_last: Robj) -> Robj {
    answer(|| {
        let size = |name| count(&field(&sizes, name));
        let numbering = Marks { n_items: size("items")?, n_scores: size("scores")? };
        let entries = vector::<i32>(&students)?.iter().zip(vector::<i32>(&marks)?);
        let entries =
            entries.filter_map(|(&student, &mark)| Some((index(student)?, index(mark)? as u32)));
        let log = if flag(&keeps_last)? {
            Log::gather(entries.rev(), size("students")?, numbering)?
        } else {
            Log::gather(entries, size("students")?, numbering)?
        };
        record!(
            lengths = log.lengths.into_iter().map(|length| length as i32).collect::<Vec<_>>(),
            marks = log.marks.into_iter().map(|mark| mark as i32 + 1).collect::<Vec<_>>(),
            repeated =
                log.repeat.map(|(row, mark)| Value::places([row, mark as usize].into_iter()))
        )
        .within_memory()
    })
}

/// From what R's `new_sparse_responses()` makes.
#[extendr]
fn rust_pack_log(responses: Robj) -> Robj {
    answer(|| {
        let part = |name| field(&responses, name);
        let (marks, lengths, sources) = (part("marks"), part("lengths"), part("sources"));
        let sources = memory::collect(vector::<i32>(&sources)?.iter().copied().map(index))?;
        stored(&Legend::new(matrix(&part("legend"))?, &sources)?.read(
            vector::<i32>(&marks)?.iter().map(|&mark| index(mark).unwrap_or(usize::MAX)),
            vector::<i32>(&lengths)?.iter().map(|&length| length as usize),
        )?)
    })
}

extendr_module! {
    mod log;
    fn rust_gather_log;
    fn rust_pack_log;
}
