//! Counts of the answers to each item.

use super::responses::Responses;
use super::row::{Row, BLOCK_ITEMS};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Tally {
    pub answered: u32,
    pub right: u32,
}

impl Tally {
    #[inline]
    pub fn add(&mut self, right: bool, times: u32) {
        self.answered += times;
        self.right += times * u32::from(right);
    }

    /// Of a right answer, with one more of each kind to keep it finite.
    pub fn log_odds(self) -> f64 {
        (f64::from(self.right + 1) / f64::from(self.answered - self.right + 1)).ln()
    }

    /// The share of the answers that are right, if there are any.
    pub fn rate(self) -> Option<f64> {
        (self.answered > 0).then(|| f64::from(self.right) / f64::from(self.answered))
    }
}

/// A [`Tally`] per item for each of several sets of students. It adds a word at a time.
#[derive(Debug, Clone)]
pub struct ItemTallies {
    n_items: usize,
    /// For each set and block, the answers and the right answers.
    counts: Vec<[[u32; BLOCK_ITEMS]; 2]>,
}

impl ItemTallies {
    pub fn new(n_sets: usize, n_items: usize) -> Self {
        Self {
            n_items,
            counts: vec![[[0; BLOCK_ITEMS]; 2]; n_sets * n_items.div_ceil(BLOCK_ITEMS)],
        }
    }

    /// Sums wrap around, so `times` may also be a hash.
    #[inline(always)]
    pub fn add(&mut self, set: usize, row: Row, times: u32) {
        let blocks = &mut self.counts[set * self.n_items.div_ceil(BLOCK_ITEMS)..];
        for word in row.words() {
            let counts = &mut blocks[usize::from(word.block)];
            for (counts, bits) in counts.iter_mut().zip([word.answered, word.right]) {
                for (bit, count) in counts.iter_mut().enumerate() {
                    let is_set = u32::from(bits) & 1 << bit != 0;
                    *count = count.wrapping_add(if is_set { times } else { 0 });
                }
            }
        }
    }

    /// One set's tally of each item.
    #[inline]
    pub fn of_set(&self, set: usize) -> impl Iterator<Item = Tally> + '_ {
        let blocks = &self.counts[set * self.n_items.div_ceil(BLOCK_ITEMS)..];
        (0..self.n_items).map(|item| {
            let [answered, right] = &blocks[item / BLOCK_ITEMS];
            Tally { answered: answered[item % BLOCK_ITEMS], right: right[item % BLOCK_ITEMS] }
        })
    }
}

impl Responses {
    /// Each item's tally, in which a row counts `times(row)` times.
    pub fn tally(&self, times: impl Fn(usize) -> u32) -> Vec<Tally> {
        let mut tallies = ItemTallies::new(1, self.n_items());
        self.rows().enumerate().for_each(|(index, row)| tallies.add(0, row, times(index)));
        tallies.of_set(0).collect()
    }
}

#[cfg(test)]
mod tests {
    use ndarray::Array2;

    use super::*;

    #[test]
    fn tallies_match_a_plain_count() {
        let codes = Array2::from_shape_fn((30, 37), |(i, j)| ((i * 7 + j * i / 5) % 3) as i32);
        let responses = Responses::of(codes.clone());
        let mut expected = vec![Tally::default(); 37];
        for ((row, item), &code) in codes.indexed_iter().filter(|(_, &code)| code < 2) {
            expected[item].add(code == 1, row as u32);
        }
        assert_eq!(responses.tally(|row| row as u32), expected);
    }
}
