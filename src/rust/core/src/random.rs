//! Seeded random streams.

use num_traits::Float;
use rand::distr::{Distribution, StandardUniform};
use rand::{Rng, RngCore, SeedableRng};

pub type Generator = rand_xoshiro::Xoshiro256PlusPlus;

/// Stream `index` of a seed. Parallel work takes one stream per block, never
/// per thread, so that the thread count changes nothing.
pub fn stream(seed: u64, index: u64) -> Generator {
    Generator::seed_from_u64(Generator::seed_from_u64(seed).next_u64() ^ index)
}

/// The running sums of a short list of weights.
pub struct Running<T, const N: usize>([T; N]);

impl<T: Float, const N: usize> Running<T, N>
where
    StandardUniform: Distribution<T>,
{
    #[inline(always)]
    pub fn new(mut weights: [T; N]) -> Self {
        for index in 1..N {
            weights[index] = weights[index] + weights[index - 1];
        }
        Self(weights)
    }

    pub fn total(&self) -> T {
        self.0[N - 1]
    }

    /// Draws an index in proportion to its weight.
    #[inline(always)]
    pub fn pick(&self, rng: &mut Generator) -> usize {
        let target = rng.random::<T>() * self.total();
        self.0.iter().filter(|&&sum| sum <= target).count().min(N - 1)
    }
}

/// One draw of an index in proportion to `weights`.
#[inline]
pub fn pick<const N: usize>(weights: &[f64; N], rng: &mut Generator) -> usize {
    Running::new(*weights).pick(rng)
}

pub fn normal(rng: &mut Generator) -> f64 {
    rng.sample(rand_distr::StandardNormal)
}

pub fn exponential(rng: &mut Generator) -> f64 {
    rng.sample(rand_distr::Exp1)
}

/// A gamma variate of scale 1.
pub fn gamma(shape: f64, rng: &mut Generator) -> f64 {
    rand_distr::Gamma::new(shape, 1.0).map_or(0.0, |gamma| rng.sample(gamma))
}

/// The Metropolis test, for the log of the ratio of densities. NaN is a refusal.
pub fn accepts(log_ratio: f64, rng: &mut Generator) -> bool {
    log_ratio > -exponential(rng)
}
