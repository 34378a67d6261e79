//! The answers in an item's cells, and their likelihood.

use crate::model::conditionals::{Boosts, BANDS, BAND_ABILITIES};

/// The answers in one cell.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Tally {
    /// Wrong and right.
    pub answers: [f32; 2],
    /// Both kinds together, in each band of ability. Only [`Boosts`] need them.
    pub by_band: [f32; BANDS],
    /// The total ability of those who were right.
    pub ability_of_right: f32,
}

/// The wrong and the right answers in one cell and each band, as they are counted.
pub(super) type Counts = [[u32; BANDS]; 2];

impl From<&Counts> for Tally {
    fn from([wrong, right]: &Counts) -> Self {
        Self {
            answers: [wrong, right].map(|counts| counts.iter().sum::<u32>() as f32),
            by_band: std::array::from_fn(|band| (wrong[band] + right[band]) as f32),
            ability_of_right: total_ability(right.map(|count| count as f32)) as f32,
        }
    }
}

impl Tally {
    pub fn scaled(self, by: f32) -> Self {
        Self {
            answers: self.answers.map(|count| count * by),
            by_band: self.by_band.map(|count| count * by),
            ability_of_right: self.ability_of_right * by,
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
    /// One per pattern.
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
        for (pair, tallies) in self.tallies.chunks(2).enumerate() {
            let (first, last) = (success(2 * pair), success(2 * pair + tallies.len() - 1));
            let [a, b] = tallies[0].answers;
            let [c, d] = tallies.get(1).map_or([0.0; 2], |tally| tally.answers);
            add([a, b, c, d], [1.0 - first, first, 1.0 - last, last].map(|p| p as f32));
        }
        if let Some(boosts) = self.boosts {
            for (pattern, tally) in self.tallies.iter().enumerate() {
                add(tally.by_band.map(|count| -count), boosts.totals(success(pattern) as f32));
            }
        }
        sums.into_iter().map(f64::from).sum()
    }
}

/// Natural logarithms, in a form that compiles to one set of vector instructions.
#[inline(always)]
pub(super) fn logs(mut values: [f32; 4]) -> [f32; 4] {
    const FRACTION_BITS: u32 = f32::MANTISSA_DIGITS - 1;
    const ROOT_HALF: i32 = std::f32::consts::FRAC_1_SQRT_2.to_bits() as i32;
    for value in &mut values {
        // The value is a power of two times a number near 1, whose series in atanh is short.
        let bits = (value.to_bits() as i32).max(1 << FRACTION_BITS) - ROOT_HALF;
        let near_one = f32::from_bits(((bits & ((1 << FRACTION_BITS) - 1)) + ROOT_HALF) as u32);
        let ratio = (near_one - 1.0) / (near_one + 1.0);
        let square = ratio * ratio;
        let series = 2.0 + square * (2.0 / 3.0 + square * (2.0 / 5.0 + square * (2.0 / 7.0)));
        *value = (bits >> FRACTION_BITS) as f32 * std::f32::consts::LN_2 + ratio * series;
    }
    values
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn logs_are_accurate_and_finite_at_zero() {
        for value in (-900..100).map(|step| 1.07f32.powi(step)) {
            let error = f64::from(logs([value; 4])[0]) - f64::from(value).ln();
            assert!(error.abs() < 2e-7 * (1.0 + f64::from(value).ln().abs()), "{value}");
        }
        assert!(logs([0.0; 4])[0].is_finite());
    }

    #[test]
    fn boosts_change_the_likelihood_as_a_shift_of_the_logit_does() {
        let counts: [Counts; 3] =
            [[[9, 4, 2, 0], [1, 2, 0, 1]], [[3, 3, 1, 1], [0, 2, 5, 4]], [[0; 4], [1, 0, 2, 7]]];
        let tallies = counts.each_ref().map(Tally::from);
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
