//! How much each row counts in what the sampler learns.
//!
//! Sampling weights raise each student's likelihood to a power. Within a group they are scaled to
//! sum to Kish's effective number of students, so uneven weights widen the posterior and their
//! own scale changes nothing. Between groups they are not needed, since each has its own mastery.

use rand::Rng;

use super::tally::{Tallies, Tally};
use crate::observations::Collapsed;
use crate::random::Generator;
use crate::Test;

/// Answers are counted in whole numbers, so an average student is cut into about this many parts.
const PARTS: u32 = 1024;

pub(super) struct Weights {
    /// For each row, or empty if all are 1.
    parts: Vec<u32>,
    pub parts_of_one: u32,
}

impl Weights {
    pub const EQUAL: Self = Self { parts: Vec::new(), parts_of_one: 1 };

    pub fn new(data: &Collapsed) -> Self {
        let context = data.rows.context();
        if context.weights.is_empty() {
            return Self::EQUAL;
        }
        // No count may overflow.
        let parts_of_one = PARTS.min(u32::MAX / 2 / data.n_students() as u32);
        let mut parts = Vec::with_capacity(data.counts.len());
        for rows in data.by_group() {
            let sum = |power| -> f64 {
                rows.clone()
                    .map(|row| f64::from(data.counts[row]) * context.weight(row).powi(power))
                    .sum()
            };
            let scale = f64::from(parts_of_one) * sum(1) / sum(2).max(f64::MIN_POSITIVE);
            parts.extend(rows.map(|row| (scale * context.weight(row)).round() as u32));
        }
        Self { parts, parts_of_one }
    }

    #[inline(always)]
    pub fn parts(&self, row: usize) -> u32 {
        self.parts.get(row).copied().unwrap_or(1)
    }

    /// In students.
    #[inline(always)]
    pub fn of(&self, row: usize) -> f64 {
        self.parts.get(row).map_or(1.0, |&parts| f64::from(parts) / f64::from(self.parts_of_one))
    }

    /// Converts each cell's tally of parts, as [`Tallies::new`] takes them.
    pub fn in_students(
        &self,
        test: &Test,
        mut tally_of: impl FnMut(usize) -> Option<Tally>,
    ) -> Tallies {
        let by = (self.parts_of_one as f32).recip();
        Tallies::new(test, |cell| tally_of(cell).map(|tally| tally.scaled(by)))
    }

    /// Whole students, rounded up or down at random so as to be right on average.
    pub fn rounded(&self, parts: u32, rng: &mut Generator) -> u32 {
        let left = parts % self.parts_of_one;
        parts / self.parts_of_one + u32::from(left > 0 && rng.random_ratio(left, self.parts_of_one))
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;
    use crate::observations::Context;
    use crate::Observations;

    #[test]
    fn each_group_counts_for_its_effective_number_of_students() {
        let groups = [0, 0, 1, 1, 2].map(Some).to_vec();
        let context =
            Context { groups, weights: vec![10.0, 30.0, 7.0, 7.0, 0.0], ..Context::default() };
        let students = Observations::of(array![[0], [1], [0], [1], [0]]).with(context).unwrap();
        let weights = Weights::new(&students.collapsed());
        for (row, expected) in [0.4, 1.2, 1.0, 1.0, 0.0].into_iter().enumerate() {
            assert!((weights.of(row) - expected).abs() < 1e-3);
        }
    }
}
