//! The standard deviation of some normal effects, which says how far they are pooled.

use crate::random::{accepts, normal, Generator};

/// A spread is exponential with this mean. That lets it fall to none where nothing differs, and
/// reach the logit or so by which real classes do.
pub(super) const MEAN_SPREAD: f64 = 0.7;
/// Wide, since a chain finds its way down far sooner than up.
pub(super) const STARTING_SPREAD: f64 = 1.0;
/// What a student tells about a logit, at a chance of about 0.15.
const INFORMATION: f64 = 0.12;

/// A random-walk step for an effect at `value` that so many `students` bear on, and what it adds
/// to the log of the prior.
#[inline]
pub(super) fn propose_step(
    value: f64,
    spread: f64,
    students: f64,
    rng: &mut Generator,
) -> (f64, f64) {
    let precision = spread.powi(-2);
    let step = 2.0 * normal(rng) / (precision + INFORMATION * students).sqrt();
    (step, -precision * step * (value + step / 2.0))
}

/// Moves the spread with the `effects` held, which is quick where the data fix them.
pub(super) fn move_spread(
    spread: &mut f64,
    effects: impl Iterator<Item = f64>,
    rng: &mut Generator,
) {
    let (count, squares) =
        effects.fold((0.0, 0.0), |(n, sum), value| (n + 1.0, sum + value * value));
    let log_density = |spread: f64| {
        (1.0 - count) * spread.ln() - squares / (2.0 * spread * spread) - spread / MEAN_SPREAD
    };
    // Effects that have yet to leave zero would drag it there.
    for _ in 0..if squares > 0.0 { 3 } else { 0 } {
        let proposal = *spread * (1.5 * normal(rng) / (count + 1.0f64).sqrt()).exp();
        if accepts(log_density(proposal) - log_density(*spread), rng) {
            *spread = proposal;
        }
    }
}

/// A factor for the spread and its effects together, and what it adds to the log of the prior.
/// That move is quick where the data say little of each effect.
pub(super) fn propose_stretch(spread: f64, students: f64, rng: &mut Generator) -> (f64, f64) {
    // The change is added, so that a spread near zero can leave it in one move.
    let proposal = (spread + 4.0 * normal(rng) / (16.0 + students).sqrt()).abs();
    (proposal / spread, (spread - proposal) / MEAN_SPREAD)
}
