//! Drawing a crowd's levels of general ability, with students along the vector lanes.

use rand::Rng;

use super::Crowd;
use crate::model::conditionals::{band_of, Conditionals, BANDS};
use crate::population::LEVELS;
use crate::simd::{Simd, Vector, MAX_LANES};
use crate::SkillSet;

type Lanes = [f32; MAX_LANES];

impl Crowd {
    /// Given the skills within each student's `reach`, and their answers if ability acts on those.
    #[inline(always)]
    pub(super) fn draw_levels<S: Simd>(&mut self, simd: S, conditionals: &Conditionals) {
        self.fits.fill([0.0; BANDS]);
        if conditionals.has_bands() {
            self.fits.resize(self.profiles.len(), [0.0; BANDS]);
            let fits = &mut self.fits[..self.profiles.len()];
            for item in &self.items {
                let terms = &conditionals.by_band[item.slots.clone()];
                self.answers.each_slot(
                    item.answers(),
                    &self.profiles,
                    #[inline(always)]
                    |student, slot| {
                        let (fit, terms) = (fits[student], terms[slot]);
                        fits[student] = std::array::from_fn(|band| fit[band] + terms[band]);
                    },
                );
            }
        }
        for first in (0..self.profiles.len()).step_by(MAX_LANES) {
            let students = first..self.profiles.len().min(first + MAX_LANES);
            let mut sets = [[SkillSet::NONE; MAX_LANES]; 2];
            let (mut uniforms, mut weights) = ([0.0; MAX_LANES], [[0.0; MAX_LANES]; LEVELS]);
            for (lane, student) in students.clone().enumerate() {
                sets[1][lane] = self.profiles[student];
                sets[0][lane] = SkillSet(self.reach[student].0 & !self.profiles[student].0);
                uniforms[lane] = self.streams[student].random::<f64>() as f32;
                if let Some(fits) = self.fits.get(student) {
                    (0..LEVELS).for_each(|level| weights[level][lane] = fits[band_of(level)]);
                }
            }
            let levels = pick_levels(simd, (&sets, &conditionals.levels), &weights, &uniforms);
            for (level, found) in self.levels[students].iter_mut().zip(levels) {
                *level = found as u8;
            }
        }
    }
}

/// `sets` are the skills that each student lacks and holds, and `logs` their log-probabilities.
/// The log-weights `start` from the answers' fit.
#[inline(always)]
fn pick_levels<S: Simd>(
    simd: S,
    (sets, logs): (&[[SkillSet; MAX_LANES]; 2], &[[[f32; LEVELS]; 2]]),
    start: &[Lanes; LEVELS],
    uniforms: &Lanes,
) -> Lanes {
    let (zero, one) = (Vector::splat(simd, 0.0), Vector::splat(simd, 1.0));
    let mut levels = [0.0; MAX_LANES];
    for (part, level) in Vector::slice_mut(simd, &mut levels).iter_mut().enumerate() {
        let mut weights = [zero; LEVELS];
        for (weight, start) in weights.iter_mut().zip(start) {
            *weight = Vector::slice(simd, start)[part];
        }
        for (skill, logs) in logs.iter().enumerate() {
            for (sets, logs) in sets.iter().zip(logs) {
                let mut marks = [0.0; MAX_LANES];
                for (mark, set) in marks.iter_mut().zip(sets) {
                    *mark = if set.has(skill) { 1.0 } else { 0.0 };
                }
                let marks = Vector::slice(simd, &marks)[part];
                for (weight, &log) in weights.iter_mut().zip(logs) {
                    *weight = marks.mul_add(Vector::splat(simd, log), *weight);
                }
            }
        }
        let (mut peak, mut total) = (weights[0], zero);
        for &weight in &weights {
            peak = peak.max(weight);
        }
        for weight in &mut weights {
            total = total + (*weight - peak).exp();
            *weight = total;
        }
        let target = Vector::slice(simd, uniforms)[part] * total;
        for &running in &weights[..LEVELS - 1] {
            *level = *level + running.if_greater(target, zero, one);
        }
    }
    levels
}
