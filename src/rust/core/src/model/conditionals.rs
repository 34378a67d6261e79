//! A draw's parameters, laid out for drawing one skill at a time.

use crate::population::{FactorTable, LEVELS};
use crate::simd::{ln, vectorize, MAX_LANES};

/// Where ability acts on answers directly, its levels are joined into this many equal bands.
pub(crate) const BANDS: usize = 4;
/// The mean of a standard normal in each of its quarters.
pub(crate) const BAND_ABILITIES: [f64; BANDS] = [-1.271, -0.325, 0.325, 1.271];

#[inline(always)]
pub(crate) fn band_of(level: usize) -> usize {
    level * BANDS / LEVELS
}

/// What ability multiplies the odds of a right answer by, in each band.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Boosts {
    factors: [f32; BANDS],
    logs: [f32; BANDS],
}

impl Boosts {
    /// `effect` is the change in the logit for a standard deviation of ability.
    pub fn new(effect: f64) -> Self {
        let logs = BAND_ABILITIES.map(|ability| (effect * ability) as f32);
        Self { factors: logs.map(f32::exp), logs }
    }

    /// In each band, the chance of a wrong answer plus the boosted chance of a right one.
    #[inline(always)]
    pub fn totals(self, success: f32) -> [f32; BANDS] {
        self.factors.map(|boost| 1.0 - success + success * boost)
    }
}

/// One draw's parameters, in the form that a crowd reads.
pub(crate) struct Conditionals {
    /// The [`log_terms`], unless there are bands.
    pub(super) terms: Vec<f32>,
    /// The same in each band, if there are any.
    pub(super) by_band: Vec<[f32; BANDS]>,
    /// For each skill and level, the chance of learning it.
    pub(super) learning: Vec<[f32; LEVELS]>,
    /// The logs of the chances of lacking it and of holding it.
    pub(super) levels: Vec<[[f32; LEVELS]; 2]>,
    /// The same as log-odds.
    pub(super) odds: Vec<[f32; LEVELS]>,
    /// For each skill, the log-odds that a label is right. `None` if labels are beyond doubt.
    pub(super) label_odds: Option<Vec<f32>>,
}

/// It stays finite at zero, and where a probability was not estimated.
#[inline(always)]
fn log(p: f64) -> f32 {
    ln((p as f32).max(f32::MIN_POSITIVE))
}

/// The log of the chance of a wrong and then of a right answer, for one cell after another.
pub(crate) fn log_terms(success: &[f64]) -> Vec<f32> {
    let mut terms = vec![[0.0; 2]; success.len()];
    vectorize!(|_simd| for (terms, &p) in terms.iter_mut().zip(success) {
        *terms = [log(1.0 - p), log(p)];
    });
    terms.into_flattened()
}

impl Conditionals {
    pub fn new(success: &[f64], table: &FactorTable) -> Self {
        Self::with_terms(log_terms(success), table)
    }

    /// Under fewer assumptions: ability acts on answers, and each skill's labels are wrong at some rate.
    pub fn relaxed(success: &[f64], table: &FactorTable, boosts: Boosts, errors: &[f64]) -> Self {
        let mut by_band = Vec::with_capacity(success.len());
        vectorize!(|_simd| for cells in success.chunks(MAX_LANES) {
            // Cells lie along the lanes while the logarithms are taken.
            let (mut plain, mut totals) = ([[0.5; MAX_LANES]; 2], [[1.0; MAX_LANES]; BANDS]);
            for (lane, &p) in cells.iter().enumerate() {
                (plain[0][lane], plain[1][lane]) = ((1.0 - p) as f32, p as f32);
            }
            for (totals, factor) in totals.iter_mut().zip(boosts.factors) {
                for lane in 0..MAX_LANES {
                    totals[lane] = ln(plain[0][lane] + factor * plain[1][lane]);
                }
            }
            for p in plain.as_flattened_mut() {
                *p = ln(*p);
            }
            for lane in 0..cells.len() {
                let [mut wrong, mut right] = [[0.0; BANDS]; 2];
                for band in 0..BANDS {
                    wrong[band] = plain[0][lane] - totals[band][lane];
                    right[band] = plain[1][lane] + boosts.logs[band] - totals[band][lane];
                }
                by_band.push([wrong, right]);
            }
        });
        Self {
            by_band: by_band.into_flattened(),
            label_odds: Some(errors.iter().map(|&error| log(1.0 - error) - log(error)).collect()),
            ..Self::with_terms(Vec::new(), table)
        }
    }

    fn with_terms(terms: Vec<f32>, FactorTable(table): &FactorTable) -> Self {
        let levels: Vec<_> = table.iter().map(|p| [p.map(|p| log(1.0 - p)), p.map(log)]).collect();
        let odds = |[lack, hold]: &[[f32; LEVELS]; 2]| std::array::from_fn(|l| hold[l] - lack[l]);
        Self {
            terms,
            by_band: Vec::new(),
            learning: table.iter().map(|hold| hold.map(|p| p as f32)).collect(),
            odds: levels.iter().map(odds).collect(),
            levels,
            label_odds: None,
        }
    }

    #[inline(always)]
    pub(super) fn has_bands(&self) -> bool {
        !self.by_band.is_empty()
    }
}
