//! The E-step's inner loop: one block of rows, from the leaves' products to their weights.

use std::ops::Range;

use super::sample::Sample;
use crate::simd::{Buffer, Simd, Vector};
use crate::{Progress, Result};

/// What every block of an E-step reads. Each line has a number for each live profile.
#[derive(Clone, Copy)]
pub(super) struct Inputs<'a> {
    pub sample: &'a Sample<'a>,
    pub stride: usize,
    /// A line for each group.
    pub shares: &'a [f64],
    /// A line for each node.
    pub products: &'a [f64],
    pub progress: Progress<'a>,
}

pub(super) struct Block {
    pub rows: Range<usize>,
    /// A line for each node and group: the students who pass through it.
    pub weights: Buffer<f64>,
    /// One row's joint probabilities.
    pub line: Buffer<f64>,
}

impl Block {
    /// Adds each row's posterior to its leaves, and returns the rows' log-likelihood.
    #[inline(always)]
    pub fn weigh_leaves<S: Simd>(&mut self, simd: S, inputs: Inputs) -> Result<f64> {
        let stride = inputs.stride;
        for part in self.weights[..inputs.sample.n_lines() * stride].chunks_mut(1 << 20) {
            inputs.progress.check()?;
            part.fill(0.0);
        }
        // A constant width lets the compiler drop the loops over a short line.
        match stride / Vector::<f64, S>::LANES {
            1 => self.weigh_in_runs::<S, 1>(simd, inputs, 1),
            2 => self.weigh_in_runs::<S, 2>(simd, inputs, 2),
            4 => self.weigh_in_runs::<S, 4>(simd, inputs, 4),
            width => self.weigh_in_runs::<S, 4>(simd, inputs, width),
        }
    }

    /// Runs of `N` vectors share the cost of finding each leaf.
    #[inline(always)]
    fn weigh_in_runs<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        Inputs { sample, shares, products, progress, .. }: Inputs,
        width: usize,
    ) -> Result<f64> {
        let (all_shares, products) = (Vector::slice(simd, shares), Vector::slice(simd, products));
        let weights = Vector::slice_mut(simd, &mut self.weights);
        let line = &mut Vector::slice_mut(simd, &mut self.line)[..width];
        let mut likelihood = LogProduct::default();
        for row in self.rows.clone() {
            progress.check()?;
            let (all_leaves, students) = (sample.tree.leaves(row), sample.students[row]);
            if students == 0.0 {
                continue;
            }
            let group = sample.groups.get(row).map(|&group| group as usize);
            let shares = &all_shares[group.unwrap_or(0) * width..][..width];
            let (mut leaves, mut total) = (all_leaves, None);
            while !leaves.is_empty() {
                let safe;
                (safe, leaves) = leaves.split_at(leaves.len().min(sample.safe_leaves));
                let factor = multiply_leaves::<S, N>(simd, shares, products, safe, line, total);
                likelihood.multiply(factor, students);
                total = Some(factor);
            }
            let scale = Vector::splat(simd, students / total.unwrap_or(1.0));
            for run in 0..width / N {
                let mut posterior = [scale; N];
                for index in 0..N {
                    posterior[index] = scale * line[run * N + index];
                }
                for &leaf in all_leaves {
                    add_run(&mut weights[leaf as usize * width + run * N..], &posterior);
                }
                if let Some(group) = group {
                    let own = sample.tree.nodes.len() + group;
                    add_run(&mut weights[own * width + run * N..], &posterior);
                }
            }
        }
        Ok(likelihood.log())
    }
}

#[inline(always)]
fn add_run<S: Simd, const N: usize>(sums: &mut [Vector<f64, S>], run: &[Vector<f64, S>; N]) {
    let sums = &mut sums[..N];
    for index in 0..N {
        sums[index] = sums[index] + run[index];
    }
}

/// Writes the shares times `leaves` into `line`, and returns its sum. Given the sum of what the
/// line holds so far, it continues that product instead, scaled to sum to one.
#[inline(always)]
fn multiply_leaves<S: Simd, const N: usize>(
    simd: S,
    shares: &[Vector<f64, S>],
    products: &[Vector<f64, S>],
    leaves: &[u32],
    line: &mut [Vector<f64, S>],
    sum_so_far: Option<f64>,
) -> f64 {
    let (width, mut sums) = (line.len(), [Vector::splat(simd, 0.0); N]);
    for run in 0..width / N {
        let (own, mut product) = (&mut line[run * N..][..N], [Vector::splat(simd, 1.0); N]);
        product.copy_from_slice(&shares[run * N..][..N]);
        if let Some(sum) = sum_so_far {
            for index in 0..N {
                product[index] = own[index] * Vector::splat(simd, 1.0 / sum);
            }
        }
        for &leaf in leaves {
            let factors = &products[leaf as usize * width + run * N..][..N];
            for index in 0..N {
                product[index] = product[index] * factors[index];
            }
        }
        for index in 0..N {
            own[index] = product[index];
            sums[index] = sums[index] + product[index];
        }
    }
    let mut sum = sums[0];
    for &other in &sums[1..] {
        sum = sum + other;
    }
    sum.total()
}

/// A product of many probabilities, which takes a logarithm only when it nears underflow.
struct LogProduct {
    log: f64,
    pending: f64,
}

impl Default for LogProduct {
    fn default() -> Self {
        Self { log: 0.0, pending: 1.0 }
    }
}

impl LogProduct {
    #[inline(always)]
    fn multiply(&mut self, probability: f64, times: f64) {
        if times != 1.0 || probability < 1e-100 {
            self.log += times * probability.ln();
            return;
        }
        self.pending *= probability;
        if self.pending < 1e-200 {
            *self = Self { log: self.log(), pending: 1.0 };
        }
    }

    fn log(&self) -> f64 {
        self.log + self.pending.ln()
    }
}
