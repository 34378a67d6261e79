//! What a row's sums start from: the log of each listed profile's probability.

use super::space::ProfileSpace;
use crate::simd::{padded, Buffer, Real};
use crate::{Labels, SkillSet};

/// The score of what cannot happen. It is finite, so that sums never make a NaN.
const IMPOSSIBLE: f64 = -1e30;

/// The log of a probability, which stays finite at zero.
pub(super) fn log<T: Real>(p: f64) -> T {
    T::of(p).max(T::min_positive_value()).ln()
}

/// A line of log-priors for a kernel, in which the padding cannot happen.
pub struct LogPrior<'a, T> {
    profiles: &'a [SkillSet],
    line: Buffer<T>,
    /// The line of the last row with labels.
    masked: Buffer<T>,
}

impl<'a, T: Real> LogPrior<'a, T> {
    /// Zero for every profile, which leaves a row's sums as they are.
    pub fn flat(space: &'a ProfileSpace) -> Self {
        let line = || {
            let mut line = Buffer::zeros(padded::<T>(space.n_profiles()));
            line[space.n_profiles()..].fill(T::of(IMPOSSIBLE));
            line
        };
        Self { profiles: space.profiles(), line: line(), masked: line() }
    }

    pub fn load(&mut self, shares: &[f64]) {
        self.line.iter_mut().zip(shares).for_each(|(prior, &share)| *prior = log(share));
    }

    #[inline(always)]
    pub fn line(&self) -> &[T] {
        &self.line
    }

    /// The line for a student with these labels, which rule out the profiles that contradict them.
    #[inline(always)]
    pub fn given(&mut self, labels: Labels) -> &[T] {
        if labels == Labels::NONE {
            return &self.line;
        }
        for ((masked, &prior), &profile) in
            self.masked.iter_mut().zip(&*self.line).zip(self.profiles)
        {
            *masked = if labels.allow(profile) { prior } else { T::of(IMPOSSIBLE) };
        }
        &self.masked
    }
}
