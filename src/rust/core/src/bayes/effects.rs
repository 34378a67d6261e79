//! Random effects on the log-odds of having a skill learnt, and the moves that update them.

use super::tally::logs;
use crate::population::{ability, LEVELS};
use crate::random::{accepts, normal, Generator};

/// The spread of a kind of effect is exponential with this mean. That lets it fall to none where
/// nothing differs, and reach the 1 to 1.5 logits by which real classes do.
pub(super) const MEAN_SPREAD: f64 = 0.7;
/// Wide, since a chain finds its way down far sooner than up.
const STARTING_SPREAD: f64 = 1.0;

/// A group, an occasion, whether the skill was learnt before, and the skill.
pub(super) type Place = [usize; 4];

/// The students at one [`Place`].
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Trials {
    pub by_level: [f32; LEVELS],
    /// Those who now have the skill learnt, and their total ability.
    pub learnt: f32,
    pub ability_of_learnt: f32,
}

/// What ability multiplies the odds by at each level.
#[derive(Clone, Copy)]
pub(super) struct Slope {
    value: f64,
    factors: [f32; LEVELS],
}

impl Slope {
    pub fn new(value: f64) -> Self {
        Self {
            value,
            factors: std::array::from_fn(|level| ((value * ability(level)) as f32).exp()),
        }
    }
}

impl Trials {
    pub fn students(&self) -> f64 {
        self.by_level.iter().sum::<f32>().into()
    }

    #[inline]
    pub fn log_likelihood(&self, logit: f64, slope: &Slope) -> f64 {
        let (odds, mut sums) = ((logit as f32).exp(), [0.0; 4]);
        for (counts, factors) in self.by_level.chunks_exact(4).zip(slope.factors.chunks_exact(4)) {
            let logs = logs(std::array::from_fn(|lane| 1.0 + odds * factors[lane]));
            sums = std::array::from_fn(|lane| sums[lane] + counts[lane] * logs[lane]);
        }
        f64::from(self.learnt) * logit + f64::from(self.ability_of_learnt) * slope.value
            - sums.into_iter().map(f64::from).sum::<f64>()
    }
}

/// Some trials, with their present log-odds at average ability and their log-likelihood there.
pub(super) struct Unit<'a> {
    pub place: Place,
    pub trials: &'a Trials,
    pub logit: f64,
    pub fit: f64,
}

/// Normal effects, one for each combination of some sides of a [`Place`].
#[derive(Debug, Clone)]
pub(super) struct Effects {
    strides: Place,
    values: Vec<f64>,
    spread: f64,
    learns_spread: bool,
}

impl Effects {
    /// They vary along the `sides`, of which the places have these `sizes`. Unless a `spread` is given, it is learnt.
    pub fn new(sides: &[usize], sizes: Place, spread: Option<f64>) -> Self {
        let (mut strides, mut n_values) = ([0; 4], 1);
        for &side in sides {
            (strides[side], n_values) = (n_values, n_values * sizes[side]);
        }
        let (values, learns_spread) = (vec![0.0; n_values], spread.is_none());
        Self { strides, values, spread: spread.unwrap_or(STARTING_SPREAD), learns_spread }
    }

    #[inline]
    fn index(&self, place: Place) -> usize {
        (0..place.len()).map(|side| place[side] * self.strides[side]).sum()
    }

    #[inline]
    pub fn at(&self, place: Place) -> f64 {
        self.values[self.index(place)]
    }

    pub fn update(&mut self, units: &mut [Unit], slope: &Slope, rng: &mut Generator) {
        let mut students = vec![0.0; self.values.len()];
        units.iter().for_each(|unit| students[self.index(unit.place)] += unit.trials.students());
        self.move_each(&students, units, slope, rng);
        if self.learns_spread {
            self.move_spread(&students, rng);
            self.stretch(&students, units, slope, rng);
        }
        // Effects that no student bears on were summed out of those moves.
        let unseen = self.values.iter_mut().zip(&students).filter(|(_, &n)| n == 0.0);
        unseen.for_each(|(value, _)| *value = self.spread * normal(rng));
    }

    /// The log-likelihood of each unit if each effect made its step.
    fn fits_after(&self, steps: &[f64], units: &[Unit], slope: &Slope) -> Vec<f64> {
        let fit = |unit: &Unit| {
            unit.trials.log_likelihood(unit.logit + steps[self.index(unit.place)], slope)
        };
        units.iter().map(fit).collect()
    }

    /// A step of zero is no move.
    fn take(&mut self, steps: &[f64], fits: Vec<f64>, units: &mut [Unit]) {
        for (unit, fit) in units.iter_mut().zip(fits) {
            let step = steps[self.index(unit.place)];
            if step != 0.0 {
                (unit.logit, unit.fit) = (unit.logit + step, fit);
            }
        }
        self.values.iter_mut().zip(steps).for_each(|(value, step)| *value += step);
    }

    /// A random-walk step for every effect at once, since no two share a unit.
    fn move_each(
        &mut self,
        students: &[f64],
        units: &mut [Unit],
        slope: &Slope,
        rng: &mut Generator,
    ) {
        // What a student tells about a logit, at a chance of about 0.15.
        const INFORMATION: f64 = 0.12;
        let precision = self.spread.powi(-2);
        let step = |&n: &f64| {
            if n > 0.0 {
                2.0 * normal(rng) / (precision + INFORMATION * n).sqrt()
            } else {
                0.0
            }
        };
        let mut steps: Vec<f64> = students.iter().map(step).collect();
        let fits = self.fits_after(&steps, units, slope);
        let prior_gain = |(value, step): (&f64, &f64)| -precision * step * (value + step / 2.0);
        let mut gains: Vec<f64> = self.values.iter().zip(&steps).map(prior_gain).collect();
        units
            .iter()
            .zip(&fits)
            .for_each(|(unit, fit)| gains[self.index(unit.place)] += fit - unit.fit);
        for (step, gain) in steps.iter_mut().zip(gains) {
            if *step != 0.0 && !accepts(gain, rng) {
                *step = 0.0;
            }
        }
        self.take(&steps, fits, units);
    }

    /// Moves the spread with the effects held, which is quick where the data fix them.
    fn move_spread(&mut self, students: &[f64], rng: &mut Generator) {
        let seen = self.values.iter().zip(students).filter(|(_, &n)| n > 0.0);
        let (count, squares) =
            seen.fold((0.0, 0.0), |(n, sum), (value, _)| (n + 1.0, sum + value * value));
        let log_density = |spread: f64| {
            (1.0 - count) * spread.ln() - squares / (2.0 * spread * spread) - spread / MEAN_SPREAD
        };
        // Effects that have yet to leave zero would drag it there.
        for _ in 0..if squares > 0.0 { 3 } else { 0 } {
            let proposal = self.spread * (1.5 * normal(rng) / (count + 1.0f64).sqrt()).exp();
            if accepts(log_density(proposal) - log_density(self.spread), rng) {
                self.spread = proposal;
            }
        }
    }

    /// Moves the spread and the effects together, which is quick where the data say little of each.
    fn stretch(
        &mut self,
        students: &[f64],
        units: &mut [Unit],
        slope: &Slope,
        rng: &mut Generator,
    ) {
        // The change is added, so that a spread near zero can leave it in one move.
        let step = 4.0 / (16.0 + students.iter().sum::<f64>()).sqrt();
        let proposal = (self.spread + step * normal(rng)).abs();
        let steps: Vec<f64> =
            self.values.iter().map(|value| value * (proposal / self.spread - 1.0)).collect();
        let fits = self.fits_after(&steps, units, slope);
        let gain: f64 = units.iter().zip(&fits).map(|(unit, fit)| fit - unit.fit).sum();
        if accepts(gain - (proposal - self.spread) / MEAN_SPREAD, rng) {
            self.take(&steps, fits, units);
            self.spread = proposal;
        }
    }
}
