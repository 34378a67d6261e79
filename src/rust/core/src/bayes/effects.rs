//! Random effects on the log-odds of having a skill learnt, and the moves that update them.

use super::spread::{move_spread, propose_step, propose_stretch, STARTING_SPREAD};
use crate::population::{ability, LEVELS};
use crate::random::{accepts, normal, Generator};
use crate::simd::logs;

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
        // Odds beyond this would overflow. Only skills that nearly coincide have such a slope.
        const LARGEST_LOGIT: f64 = 80.0;
        let of_learnt =
            f64::from(self.learnt) * logit + f64::from(self.ability_of_learnt) * slope.value;
        if logit.abs() + slope.value.abs() * ability(LEVELS - 1) > LARGEST_LOGIT {
            let softplus = |x: f64| x.max(0.0) + (-x.abs()).exp().ln_1p();
            let term = |level: usize| {
                f64::from(self.by_level[level]) * softplus(logit + slope.value * ability(level))
            };
            return of_learnt - (0..LEVELS).map(term).sum::<f64>();
        }
        let (odds, mut sums) = ((logit as f32).exp(), [0.0; 4]);
        for (counts, factors) in self.by_level.chunks_exact(4).zip(slope.factors.chunks_exact(4)) {
            let logs = logs(std::array::from_fn(|lane| 1.0 + odds * factors[lane]));
            sums = std::array::from_fn(|lane| sums[lane] + counts[lane] * logs[lane]);
        }
        of_learnt - sums.into_iter().map(f64::from).sum::<f64>()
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
            let seen = self.values.iter().zip(&students).filter(|(_, &n)| n > 0.0);
            move_spread(&mut self.spread, seen.map(|(&value, _)| value), rng);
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
        let propose = |(&value, &n): (&f64, &f64)| match n > 0.0 {
            true => propose_step(value, self.spread, n, rng),
            false => (0.0, 0.0),
        };
        let (mut steps, mut gains): (Vec<f64>, Vec<f64>) =
            self.values.iter().zip(students).map(propose).unzip();
        let fits = self.fits_after(&steps, units, slope);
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

    fn stretch(
        &mut self,
        students: &[f64],
        units: &mut [Unit],
        slope: &Slope,
        rng: &mut Generator,
    ) {
        let (factor, prior_gain) = propose_stretch(self.spread, students.iter().sum(), rng);
        let steps: Vec<f64> = self.values.iter().map(|value| value * (factor - 1.0)).collect();
        let fits = self.fits_after(&steps, units, slope);
        let gain: f64 = units.iter().zip(&fits).map(|(unit, fit)| fit - unit.fit).sum();
        if accepts(gain + prior_gain, rng) {
            self.take(&steps, fits, units);
            self.spread *= factor;
        }
    }
}
