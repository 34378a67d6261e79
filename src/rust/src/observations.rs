//! Observations, whose answers R keeps packed as the core does.

use dualqnet_core::observations::{Context, Sitting, Word};
use dualqnet_core::{memory, Labels, Observations, Responses, Result, SkillSet};
use extendr_api::prelude::{extendr, extendr_module, Robj};

use crate::from_r::{count, field, known_places, matrix, optional, places, vector};
use crate::outcome::answer;
use crate::value::{record, Value};

/// A word is stored as its block, its answered items and its right ones, each little-endian.
const WORD_BYTES: usize = 6;

/// What R's `new_observations()` makes.
pub fn observations_of(stored: &Robj) -> Result<Observations> {
    let labels = optional(&field(stored, "labels"), |labels| {
        let table = matrix::<i32>(labels)?;
        memory::collect((0..table.nrows()).map(|student| {
            let with = |code| -> SkillSet {
                (0..table.ncols()).filter(|&skill| table[[student, skill]] == code).collect()
            };
            Labels { held: with(1), lacked: with(0) }
        }))
    })?;
    Observations::new(responses_of(stored)?, labels.unwrap_or_default())?
        .with(context_of(&field(stored, "context"))?)
}

pub fn context_of(stored: &Robj) -> Result<Context> {
    let codes =
        |name| optional(&field(stored, name), known_places::<u32>).map(Option::unwrap_or_default);
    let pairs = codes("student")?.into_iter().zip(codes("occasion")?);
    let sittings = pairs
        .filter_map(|(student, occasion)| Some(Sitting { student: student?, occasion: occasion? }));
    let weights = optional(&field(stored, "weights"), |weights| {
        memory::collect(vector::<f64>(weights)?.iter().map(|&weight| weight as f32))
    })?;
    Ok(Context {
        groups: codes("group")?,
        sittings: sittings.collect(),
        weights: weights.unwrap_or_default(),
    })
}

/// The answers alone of such observations.
pub fn responses_of(stored: &Robj) -> Result<Responses> {
    let part = |name| field(&field(stored, "answers"), name);
    let (bytes, n_words) = (part("words"), part("n_words"));
    let words = vector::<u8>(&bytes)?.chunks_exact(WORD_BYTES).map(|bytes| {
        let [block, answered, right] =
            [0, 2, 4].map(|at| u16::from_le_bytes([bytes[at], bytes[at + 1]]));
        Word { block, answered, right }
    });
    let lengths = vector::<i32>(&n_words)?.iter().map(|&length| length as u32);
    Responses::from_words(count(&part("n_items"))?, memory::collect(words)?, lengths)
}

pub fn stored(responses: &Responses) -> Result<Value> {
    let mut bytes = memory::zeros::<u8>(WORD_BYTES * responses.words().len())?;
    for (bytes, word) in bytes.chunks_exact_mut(WORD_BYTES).zip(responses.words()) {
        bytes.copy_from_slice(
            [word.block, word.answered, word.right].map(u16::to_le_bytes).as_flattened(),
        );
    }
    record!(
        n_items = responses.n_items(),
        n_answered = memory::collect(responses.rows().map(|row| row.n_answers() as i32))?,
        n_words = memory::collect(responses.rows().map(|row| row.words().len() as i32))?,
        words = bytes
    )
    .within_memory()
}

/// From an integer matrix of 0, 1 and `NA`.
#[extendr]
fn rust_pack_answers(responses: Robj) -> Robj {
    answer(|| stored(&Responses::from_codes(matrix(&responses)?)?))
}

#[extendr]
fn rust_select_answers(observations: Robj, students: Robj) -> Robj {
    answer(|| stored(&responses_of(&observations)?.select(places(&students)?.into_iter())?))
}

#[extendr]
fn rust_unpack_answers(observations: Robj) -> Robj {
    answer(|| Value::from(responses_of(&observations)?).within_memory())
}

/// How many answers each item has.
#[extendr]
fn rust_count_by_item(observations: Robj) -> Robj {
    answer(|| {
        let tallies = responses_of(&observations)?.tally(|_| 1);
        Ok(Value::Integers(tallies.iter().map(|tally| tally.answered as i32).collect()))
    })
}

extendr_module! {
    mod observations;
    fn rust_pack_answers;
    fn rust_select_answers;
    fn rust_unpack_answers;
    fn rust_count_by_item;
}
