//! Students' answers, stored a student at a time.

use ndarray::{ArrayView2, ArrayViewMut2, Axis, Zip};

use super::row::{Row, Word, BLOCK_ITEMS};
use crate::error::ensure;
use crate::{memory, Error, Progress, Result};

/// R stores by column, so tables are turned in bands of students that stay in the cache.
const BAND: usize = 1024;

/// A sparse students-by-items table: its size follows the answers given.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Responses {
    n_items: usize,
    words: Vec<Word>,
    /// Where each student's words start, and then where the last one's end.
    starts: Vec<u32>,
}

impl Responses {
    /// No students yet.
    pub fn new(n_items: usize) -> Self {
        assert!(n_items.div_ceil(BLOCK_ITEMS) <= u16::MAX.into(), "there are too many items");
        Self { n_items, words: Vec::new(), starts: vec![0] }
    }

    /// No students yet, and room for `n_students` who answer everything.
    pub fn with_room(n_students: usize, n_items: usize) -> Result<Self> {
        let mut responses = Self::new(n_items);
        responses.reserve(n_students, n_students.saturating_mul(responses.n_blocks()))?;
        Ok(responses)
    }

    pub(super) fn reserve(&mut self, n_students: usize, n_words: usize) -> Result<()> {
        let room = self.starts.try_reserve(n_students).and(self.words.try_reserve(n_words));
        room.map_err(|_| Error::OutOfMemory)
    }

    /// From every student's words, one student after another, and how many each has.
    pub fn from_words(
        n_items: usize,
        words: Vec<Word>,
        lengths: impl ExactSizeIterator<Item = u32>,
    ) -> Result<Self> {
        let mut responses = Self { words, ..Self::new(n_items) };
        responses.reserve(lengths.len(), 0)?;
        let mut end = 0u32;
        responses.starts.extend(lengths.map(|length| {
            end = end.saturating_add(length);
            end
        }));
        let is_sound = |word: &Word| {
            let span = BLOCK_ITEMS - word.answered.leading_zeros() as usize;
            span > 0 && word.first_item() + span <= n_items && word.right & !word.answered == 0
        };
        let is_ordered = |row: Row| row.words().is_sorted_by(|a, b| a.block < b.block);
        ensure(
            end as usize == responses.words.len()
                && responses.words.iter().all(is_sound)
                && responses.rows().all(is_ordered),
            "the stored answers are damaged",
        )?;
        Ok(responses)
    }

    /// Reads 0 as wrong, 1 as right and any other code as no answer.
    pub fn from_codes(codes: ArrayView2<i32>) -> Result<Self> {
        let mut responses = Self::with_room(codes.nrows(), codes.ncols())?;
        let mut bits = Vec::new();
        for band in codes.axis_chunks_iter(Axis(0), BAND) {
            let n = band.nrows();
            bits.clear();
            bits.resize(responses.n_blocks() * n, 0u32);
            for (item, column) in band.columns().into_iter().enumerate() {
                let (wrong, right) = (1 << (item % BLOCK_ITEMS), 0x10001 << (item % BLOCK_ITEMS));
                Zip::from(&mut bits[item / BLOCK_ITEMS * n..][..n]).and(column).for_each(
                    |bits, &code| {
                        *bits |=
                            if code == 0 { wrong } else { 0 } | if code == 1 { right } else { 0 };
                    },
                );
            }
            for student in 0..n {
                responses.push((0..responses.n_blocks()).map(|block| {
                    let bits = bits[block * n + student];
                    Word { block: block as u16, answered: bits as u16, right: (bits >> 16) as u16 }
                }));
            }
        }
        Ok(responses)
    }

    /// The inverse of [`Self::from_codes`], into a table of the right shape.
    pub fn write_codes(&self, mut codes: ArrayViewMut2<i32>, missing: i32) {
        assert_eq!(codes.dim(), (self.n_students(), self.n_items));
        let mut bits = Vec::new();
        for (index, mut band) in codes.axis_chunks_iter_mut(Axis(0), BAND).enumerate() {
            let n = band.nrows();
            bits.clear();
            bits.resize(self.n_blocks() * n, 0u32);
            for student in 0..n {
                for word in self.row(index * BAND + student).words() {
                    bits[usize::from(word.block) * n + student] =
                        u32::from(word.answered) | u32::from(word.right) << 16;
                }
            }
            for (item, column) in band.columns_mut().into_iter().enumerate() {
                let shift = item % BLOCK_ITEMS;
                Zip::from(column).and(&bits[item / BLOCK_ITEMS * n..][..n]).for_each(
                    |code, bits| {
                        let right = (bits >> (16 + shift) & 1) as i32;
                        *code = if bits >> shift & 1 == 1 { right } else { missing };
                    },
                );
            }
        }
    }

    /// Adds a student, whose words come in the order of their blocks.
    #[inline]
    pub fn push(&mut self, words: impl IntoIterator<Item = Word>) {
        for word in words.into_iter().filter(|word| word.answered != 0) {
            self.words.push(word);
        }
        self.starts.push(self.words.len().try_into().expect("there are too many answers"));
    }

    /// Adds a student who answers every item. `is_right` is asked about each in order.
    #[inline]
    pub fn push_complete(&mut self, mut is_right: impl FnMut(usize) -> bool) {
        let n_items = self.n_items;
        self.push((0..self.n_blocks()).map(|block| {
            let first = block * BLOCK_ITEMS;
            let size = BLOCK_ITEMS.min(n_items - first);
            let right =
                (0..size).fold(0, |bits, bit| bits | u16::from(is_right(first + bit)) << bit);
            Word { block: block as u16, answered: u16::MAX >> (BLOCK_ITEMS - size), right }
        }));
    }

    /// Adds a student, whose answers come in the order of their items.
    #[inline]
    pub fn push_answers(&mut self, answers: impl Iterator<Item = (usize, bool)>) {
        let mut answers = answers.peekable();
        self.push(std::iter::from_fn(|| {
            let block = answers.peek()?.0 / BLOCK_ITEMS;
            let mut word = Word { block: block as u16, answered: 0, right: 0 };
            while let Some((item, right)) = answers.next_if(|next| next.0 / BLOCK_ITEMS == block) {
                word.answered |= 1 << (item % BLOCK_ITEMS);
                word.right |= u16::from(right) << (item % BLOCK_ITEMS);
            }
            Some(word)
        }));
    }

    /// Adds the students of `other` below.
    pub fn append(&mut self, other: &Self) -> Result<()> {
        assert_eq!(self.n_items, other.n_items);
        self.reserve(other.n_students(), other.words.len())?;
        other.rows().for_each(|row| self.push(row.words().iter().copied()));
        Ok(())
    }

    pub fn n_students(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn n_items(&self) -> usize {
        self.n_items
    }

    pub fn n_blocks(&self) -> usize {
        self.n_items.div_ceil(BLOCK_ITEMS)
    }

    /// Every student's words, one student after another.
    pub fn words(&self) -> &[Word] {
        &self.words
    }

    #[inline(always)]
    pub fn row(&self, student: usize) -> Row<'_> {
        Row(&self.words[self.starts[student] as usize..self.starts[student + 1] as usize])
    }

    pub fn rows(&self) -> impl ExactSizeIterator<Item = Row<'_>> + Clone {
        self.starts.windows(2).map(|ends| Row(&self.words[ends[0] as usize..ends[1] as usize]))
    }

    pub fn n_answers(&self) -> usize {
        Row(&self.words).n_answers()
    }

    /// How many students like these give about so many `answers` to each item.
    pub fn students_for(&self, answers: usize) -> usize {
        answers * self.n_items * self.n_students() / self.n_answers().max(1)
    }

    pub fn has_missing(&self) -> bool {
        self.n_answers() < self.n_students() * self.n_items
    }

    /// The given students, in the given order.
    pub fn select(&self, students: impl ExactSizeIterator<Item = usize>) -> Result<Self> {
        let mut selected = Self::new(self.n_items);
        let usual_words = self.words.len().div_ceil(self.n_students().max(1));
        selected.reserve(students.len(), students.len() * usual_words)?;
        students.for_each(|student| selected.push(self.row(student).words().iter().copied()));
        Ok(selected)
    }

    /// The given items, none of them twice, in the given order.
    pub fn select_items(&self, items: &[usize], progress: Progress) -> Result<Self> {
        let mut selected = Self::new(items.len());
        selected.reserve(self.n_students(), self.words.len())?;
        // Each old item's new block and bit. Those left out have no bit.
        let mut places = vec![(0, 0u16); self.n_items];
        for (place, &item) in items.iter().enumerate() {
            places[item] = (place / BLOCK_ITEMS, 1 << (place % BLOCK_ITEMS));
        }
        let (mut bits, mut blocks) = (memory::zeros::<u32>(selected.n_blocks())?, Vec::new());
        for row in self.rows() {
            progress.check()?;
            for (item, right) in row.answers() {
                let (block, bit) = places[item];
                if bits[block] == 0 {
                    blocks.push(block);
                }
                bits[block] |= u32::from(bit) * (1 | u32::from(right) << 16);
            }
            blocks.sort_unstable();
            selected.push(blocks.drain(..).map(|block| {
                let bits = std::mem::take(&mut bits[block]);
                Word { block: block as u16, answered: bits as u16, right: (bits >> 16) as u16 }
            }));
        }
        Ok(selected)
    }

    /// Only the answers that `keeps`, which is asked about each student's items in order.
    pub fn filter(&self, mut keeps: impl FnMut(usize) -> bool) -> Self {
        let mut kept = Self::new(self.n_items);
        for row in self.rows() {
            kept.push(row.words().iter().map(|word| word.filter(&mut keeps)));
        }
        kept
    }
}

#[cfg(test)]
impl Responses {
    pub(crate) fn of(codes: ndarray::Array2<i32>) -> Self {
        Self::from_codes(codes.view()).unwrap()
    }

    pub(crate) fn to_codes(&self, missing: i32) -> ndarray::Array2<i32> {
        let mut codes = ndarray::Array2::zeros((self.n_students(), self.n_items));
        self.write_codes(codes.view_mut(), missing);
        codes
    }
}

#[cfg(test)]
mod tests {
    use ndarray::Array2;
    use rand::seq::SliceRandom;
    use rand::Rng;

    use super::*;
    use crate::random::stream;

    /// Tables of many shapes, from complete to nearly empty, with 9 for no answer.
    fn tables() -> impl Iterator<Item = Array2<i32>> {
        let shapes = [(1, 1), (BAND + 3, 5), (40, 16), (30, 17), (20, 300)];
        shapes.into_iter().flat_map(|shape| {
            [1.0, 0.6, 0.02].map(|rate| {
                let mut rng = stream(shape.1 as u64, 0);
                let code = || if rng.random_bool(rate) { rng.random_range(0..2) } else { 9 };
                Array2::from_shape_simple_fn(shape, code)
            })
        })
    }

    #[test]
    fn rows_hold_the_answers_given_and_codes_survive_a_round_trip() {
        for codes in tables() {
            let responses = Responses::of(codes.clone());
            assert_eq!(responses.to_codes(9), codes);
            assert_eq!(responses.has_missing(), codes.iter().any(|&code| code == 9));
            for (row, codes) in responses.rows().zip(codes.rows()) {
                let given = codes.iter().enumerate().filter(|(_, &code)| code != 9);
                assert!(row.answers().eq(given.map(|(item, &code)| (item, code == 1))));
            }
        }
    }

    #[test]
    fn selecting_and_filtering_items_match_the_dense_table() {
        for codes in tables() {
            let responses = Responses::of(codes.clone());
            let mut items: Vec<usize> = (0..codes.ncols()).collect();
            items.shuffle(&mut stream(1, 0));
            items.truncate(1 + 2 * items.len() / 3);
            let selected = responses.select_items(&items, Progress::unwatched()).unwrap();
            assert_eq!(selected, Responses::of(codes.select(Axis(1), &items)));

            let even = |(row, item)| if item % 2 == 0 { codes[[row, item]] } else { 9 };
            let expected = Responses::of(Array2::from_shape_fn(codes.dim(), even));
            assert_eq!(responses.filter(|item| item % 2 == 0), expected);
        }
    }

    #[test]
    fn a_few_answers_among_20000_items_take_a_few_words() {
        let code = |(student, item)| if item % 5000 == student { 1 } else { 9 };
        assert_eq!(Responses::of(Array2::from_shape_fn((3, 20_000), code)).words().len(), 12);
    }

    #[test]
    fn damaged_words_are_refused() {
        let word = |block, answered, right| Word { block, answered, right };
        let accepts = |words: &[Word], length| {
            Responses::from_words(20, words.to_vec(), [length].into_iter()).is_ok()
        };
        assert!(accepts(&[word(0, 3, 1), word(1, 8, 8)], 2));
        assert!(!accepts(&[word(0, 3, 1)], 2));
        assert!(!accepts(&[word(1, 8, 8), word(0, 3, 1)], 2));
        for damaged in [word(1, 16, 0), word(0, 0, 0), word(0, 1, 2)] {
            assert!(!accepts(&[damaged], 1));
        }
    }
}
