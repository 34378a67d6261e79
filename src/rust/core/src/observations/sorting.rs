//! An order of the students that depends on their answers alone.

use std::cmp::Ordering;

use rayon::prelude::*;

use super::responses::Responses;
use super::row::{Row, Word};
use crate::{memory, Progress, Result};

/// A [`key`] tells any two rows of this many items apart.
const KEYED_ITEMS: usize = 40;
/// Longer lists are halved first, so that a sort can stop soon after it is cancelled.
const LONGEST_SORT: usize = 1 << 20;
/// Stands for the words after a row's last. It is above every [`rank`].
const NO_WORD: u64 = (1 << 48) - 1;

/// A number of 48 bits by which words sort item by item: wrong, then right, then no answer.
#[inline]
fn rank(word: &Word) -> u64 {
    let mut spread = u64::from(word.right) << 32 | u64::from(!word.answered);
    spread = (spread | spread << 8) & 0x00ff_00ff_00ff_00ff;
    spread = (spread | spread << 4) & 0x0f0f_0f0f_0f0f_0f0f;
    spread = (spread | spread << 2) & 0x3333_3333_3333_3333;
    spread = (spread | spread << 1) & 0x5555_5555_5555_5555;
    let digits = (spread | spread >> 31) as u32;
    u64::from(word.block) << 32 | u64::from(digits.reverse_bits())
}

/// The start of a row's ranks. Most comparisons end here, without visiting the rows.
fn key(row: Row) -> (u64, u64) {
    let [first, second, third] =
        [0, 1, 2].map(|index| row.words().get(index).map_or(NO_WORD, rank));
    (first << 16 | second >> 32, second << 32 | third >> 16)
}

/// Sorts the students, with `tie` to order equal rows. Then calls `visit` on each in turn,
/// with whether they equal the one before.
pub(crate) fn sort_students(
    responses: &Responses,
    tie: impl Fn(usize, usize) -> Ordering + Sync,
    mut visit: impl FnMut(usize, bool),
    progress: Progress,
) -> Result<()> {
    let mut students = memory::with_room(responses.n_students())?;
    for (student, row) in responses.rows().enumerate() {
        progress.check()?;
        students.push((key(row), student));
    }
    let by_rest = |a: usize, b: usize| {
        if responses.n_items() <= KEYED_ITEMS {
            return Ordering::Equal;
        }
        let (a, b) = (responses.row(a).words(), responses.row(b).words());
        let shared = a.iter().zip(b).take_while(|(a, b)| a == b).count();
        a.get(shared).map_or(NO_WORD, rank).cmp(&b.get(shared).map_or(NO_WORD, rank))
    };
    let compare = |a: &((u64, u64), usize), b: &((u64, u64), usize)| {
        let wide = |(high, low): (u64, u64)| u128::from(high) << 64 | u128::from(low);
        wide(a.0).cmp(&wide(b.0)).then_with(|| by_rest(a.1, b.1)).then_with(|| tie(a.1, b.1))
    };
    sort(&mut students, &compare, progress)?;
    for (index, student) in students.iter().enumerate() {
        progress.check()?;
        visit(student.1, index > 0 && compare(&students[index - 1], student).is_eq());
    }
    Ok(())
}

fn sort<T: Send>(
    values: &mut [T],
    compare: &(impl Fn(&T, &T) -> Ordering + Sync),
    progress: Progress,
) -> Result<()> {
    progress.check()?;
    if values.len() <= LONGEST_SORT {
        values.par_sort_unstable_by(compare);
        return Ok(());
    }
    let (low, _, high) = values.select_nth_unstable_by(values.len() / 2, compare);
    let (low, high) =
        rayon::join(|| sort(low, compare, progress), || sort(high, compare, progress));
    low.and(high)
}

#[cfg(test)]
mod tests {
    use ndarray::Array2;
    use rand::Rng;

    use super::*;
    use crate::random::stream;
    use crate::{Error, Monitor};

    #[test]
    fn students_sort_as_their_dense_rows_do() {
        let mut rng = stream(1, 0);
        for n_items in [1, 16, 17, KEYED_ITEMS, KEYED_ITEMS + 1, 100] {
            // Rows that are nearly all alike differ late, or not at all.
            for usual in 0..3 {
                let code = || if rng.random_bool(0.97) { usual } else { rng.random_range(0..3) };
                let codes = Array2::from_shape_simple_fn((200, n_items), code);
                let (responses, mut sorted) = (Responses::of(codes.clone()), Vec::new());
                let visit = |student, repeats| sorted.push((codes.row(student).to_vec(), repeats));
                sort_students(&responses, |_, _| Ordering::Equal, visit, Progress::unwatched())
                    .unwrap();
                assert!(sorted.is_sorted_by(|a, b| a.0 <= b.0 && b.1 == (a.0 == b.0)));
            }
        }
    }

    #[test]
    fn a_long_list_is_sorted_in_parts_unless_it_is_cancelled() {
        let (mut rng, monitor) = (stream(2, 0), Monitor::default());
        let mut values: Vec<u32> = (0..LONGEST_SORT + 9).map(|_| rng.random()).collect();
        sort(&mut values, &u32::cmp, monitor.progress()).unwrap();
        assert!(values.is_sorted());
        monitor.cancel();
        assert_eq!(sort(&mut values, &u32::cmp, monitor.progress()), Err(Error::Cancelled));
    }
}
