//! The answers in an item's cells, and their likelihood.

use super::shape::MAX_FREE_SKILLS;
use crate::model::conditionals::{Boosts, BANDS, BAND_ABILITIES};
use crate::simd::logs;
use crate::Test;

/// The answers in one cell.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Tally {
    pub pattern: u32,
    /// Wrong and right.
    pub answers: [f32; 2],
    /// Both kinds together, in each band of ability. Only [`Boosts`] need them.
    pub by_band: [f32; BANDS],
    /// The total ability of those who were right.
    pub ability_of_right: f32,
}

/// The wrong and the right answers in one cell and each band, as they are counted.
pub(super) type Counts = [[u32; BANDS]; 2];

/// The tallies of one item after another.
#[derive(Debug)]
pub(super) struct Tallies {
    all: Vec<Tally>,
    starts: Vec<usize>,
}

impl Tallies {
    /// `tally_of` a cell is `None` if it has no answers. An item of many skills has far more such
    /// cells than others, and they are left out. Any other item has a tally for each pattern.
    #[inline]
    pub fn new(test: &Test, mut tally_of: impl FnMut(usize) -> Option<Tally>) -> Self {
        let (mut all, mut starts) = (Vec::new(), vec![0]);
        for (item, needs) in test.needs().iter().enumerate() {
            let keeps_empty = needs.count() <= MAX_FREE_SKILLS;
            for (pattern, cell) in (0..).zip(test.cells(item)) {
                match tally_of(cell) {
                    Some(tally) => all.push(Tally { pattern, ..tally }),
                    None if keeps_empty => all.push(Tally { pattern, ..Tally::default() }),
                    None => {}
                }
            }
            starts.push(all.len());
        }
        Self { all, starts }
    }

    pub fn of(&self, item: usize) -> &[Tally] {
        &self.all[self.starts[item]..self.starts[item + 1]]
    }

    pub fn all(&self) -> &[Tally] {
        &self.all
    }
}

impl std::ops::AddAssign<&Self> for Tally {
    fn add_assign(&mut self, other: &Self) {
        self.answers = std::array::from_fn(|side| self.answers[side] + other.answers[side]);
        self.by_band = std::array::from_fn(|band| self.by_band[band] + other.by_band[band]);
        self.ability_of_right += other.ability_of_right;
    }
}

impl Tally {
    pub fn new(pattern: u32, [wrong, right]: &Counts) -> Self {
        Self {
            pattern,
            answers: [wrong, right].map(|counts| counts.iter().sum::<u32>() as f32),
            by_band: std::array::from_fn(|band| (wrong[band] + right[band]) as f32),
            ability_of_right: total_ability(right.map(|count| count as f32)) as f32,
        }
    }

    pub fn scaled(self, by: f32) -> Self {
        Self {
            answers: self.answers.map(|count| count * by),
            by_band: self.by_band.map(|count| count * by),
            ability_of_right: self.ability_of_right * by,
            ..self
        }
    }

    pub fn students(&self) -> f64 {
        f64::from(self.answers[0] + self.answers[1])
    }

    pub fn total_ability(&self) -> f64 {
        total_ability(self.by_band)
    }
}

fn total_ability(counts: [f32; BANDS]) -> f64 {
    counts.into_iter().zip(BAND_ABILITIES).map(|(count, ability)| f64::from(count) * ability).sum()
}

/// What one item's parameters must explain.
#[derive(Debug, Clone, Copy)]
pub(super) struct Evidence<'a> {
    /// As in [`Tallies`].
    pub tallies: &'a [Tally],
    pub boosts: Option<Boosts>,
}

impl Evidence<'_> {
    pub fn of_pattern(self, pattern: usize) -> Self {
        Self { tallies: &self.tallies[pattern..=pattern], ..self }
    }

    /// The log-likelihood if each pattern has this chance of `success` before any boost,
    /// less a term in [`Tally::ability_of_right`] that no chance changes.
    #[inline]
    pub fn log_likelihood(self, success: impl Fn(usize) -> f64) -> f64 {
        let mut sums = [0.0; 4];
        let mut add = |counts: [f32; 4], chances: [f32; 4]| {
            for ((sum, count), log) in sums.iter_mut().zip(counts).zip(logs(chances)) {
                *sum += count * log;
            }
        };
        let success = |tally: &Tally| success(tally.pattern as usize);
        for tallies in self.tallies.chunks(2) {
            let (first, last) = (success(&tallies[0]), success(&tallies[tallies.len() - 1]));
            let [a, b] = tallies[0].answers;
            let [c, d] = tallies.get(1).map_or([0.0; 2], |tally| tally.answers);
            add([a, b, c, d], [1.0 - first, first, 1.0 - last, last].map(|p| p as f32));
        }
        if let Some(boosts) = self.boosts {
            for tally in self.tallies {
                add(tally.by_band.map(|count| -count), boosts.totals(success(tally) as f32));
            }
        }
        sums.into_iter().map(f64::from).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn boosts_change_the_likelihood_as_a_shift_of_the_logit_does() {
        let counts: [Counts; 3] =
            [[[9, 4, 2, 0], [1, 2, 0, 1]], [[3, 3, 1, 1], [0, 2, 5, 4]], [[0; 4], [1, 0, 2, 7]]];
        let tallies = [0, 1, 2].map(|pattern| Tally::new(pattern, &counts[pattern as usize]));
        let effect = 0.8;
        let plain = |success: [f64; 3]| {
            let terms = (0..3 * BANDS).map(|index| {
                let (p, band) = (success[index / BANDS], index % BANDS);
                let odds = p / (1.0 - p) * (effect * BAND_ABILITIES[band]).exp();
                let [wrong, right] = counts[index / BANDS].map(|counts| f64::from(counts[band]));
                right * odds.ln() - (wrong + right) * odds.ln_1p()
            });
            terms.sum::<f64>()
        };
        let evidence = Evidence { tallies: &tallies, boosts: Some(Boosts::new(effect)) };
        let ours = |success: [f64; 3]| evidence.log_likelihood(|pattern| success[pattern]);
        let (first, second) = ([0.2, 0.5, 0.9], [0.35, 0.4, 0.7]);
        assert!((ours(first) - ours(second) - plain(first) + plain(second)).abs() < 1e-4);
    }
}
