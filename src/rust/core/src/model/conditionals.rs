//! A draw's parameters, laid out for drawing one skill at a time.

use crate::population::{FactorTable, LEVELS};

/// Where ability acts on answers directly, its levels are joined into this many equal bands.
pub(crate) const BANDS: usize = 4;
/// The mean of a standard normal in each of its quarters.
pub(crate) const BAND_ABILITIES: [f64; BANDS] = [-1.271, -0.325, 0.325, 1.271];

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

/// One draw's parameters, in the form that a walker reads.
pub(crate) struct Conditionals {
    /// One table of [`log_terms`] for everybody, or one for each band.
    pub(super) terms: Vec<Vec<f32>>,
    /// The same with the bands side by side, if there are any.
    pub(super) by_band: Vec<[f32; BANDS]>,
    /// For each skill, the chance of lacking it and of holding it at each level.
    pub(super) levels: Vec<[[f64; LEVELS]; 2]>,
    /// The same as log-odds.
    pub(super) odds: Vec<[f32; LEVELS]>,
    /// For each skill, the log-odds that a label is right. `None` if labels are beyond doubt.
    pub(super) label_odds: Option<Vec<f32>>,
}

fn log(p: f64) -> f32 {
    (p as f32).max(f32::MIN_POSITIVE).ln()
}

/// The log of the chance of a wrong and then of a right answer, for one cell after another.
pub(crate) fn log_terms(success: &[f64]) -> Vec<f32> {
    success.iter().flat_map(|&p| [log(1.0 - p), log(p)]).collect()
}

impl Conditionals {
    pub fn new(success: &[f64], table: &FactorTable) -> Self {
        Self::with_terms(vec![log_terms(success)], table)
    }

    /// Under fewer assumptions: ability acts on answers, and each skill's labels are wrong at some rate.
    pub fn relaxed(success: &[f64], table: &FactorTable, boosts: Boosts, errors: &[f64]) -> Self {
        let by_band = success.iter().flat_map(|&p| {
            let totals = boosts.totals(p as f32).map(f32::ln);
            let right = std::array::from_fn(|band| log(p) + boosts.logs[band] - totals[band]);
            [totals.map(|total| log(1.0 - p) - total), right]
        });
        let by_band: Vec<[f32; BANDS]> = by_band.collect();
        let terms =
            (0..BANDS).map(|band| by_band.iter().map(|terms| terms[band]).collect()).collect();
        Self {
            by_band,
            label_odds: Some(errors.iter().map(|&error| log(1.0 - error) - log(error)).collect()),
            ..Self::with_terms(terms, table)
        }
    }

    fn with_terms(terms: Vec<Vec<f32>>, FactorTable(table): &FactorTable) -> Self {
        Self {
            terms,
            by_band: Vec::new(),
            levels: table.iter().map(|&hold| [hold.map(|p| 1.0 - p), hold]).collect(),
            odds: table.iter().map(|hold| hold.map(|p| log(p) - log(1.0 - p))).collect(),
            label_odds: None,
        }
    }
}
