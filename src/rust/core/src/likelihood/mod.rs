//! The likelihood kernel: for each row of responses, a sum over its answers for every profile.
//!
//! The sampler and scoring sum log-probabilities, the nonparametric methods sum distances,
//! and EM's [`Expectation`] walks the same tree both ways. Profiles lie along the vector lanes.
//! A likelihood has no prior in it: the caller brings one for each row.

mod block;
mod expectation;
mod prior;
mod sample;
mod space;
mod tree;

pub(crate) use expectation::Expectation;
pub use prior::LogPrior;
pub(crate) use sample::Sample;
pub use space::ProfileSpace;
use tree::AnswerTree;

use crate::simd::{padded, vectorize, Buffer, Real, Simd, Vector};
use crate::{Progress, Responses, Result};

/// Bound to its rows once, and loaded with new parameters many times.
pub struct Kernel<'a, T> {
    space: &'a ProfileSpace,
    tree: AnswerTree,
    stride: usize,
    /// The items that some row answered. In a large bank they are few.
    items: Vec<usize>,
    /// A line of profiles for the wrong and the right answer to each of those, which the tree's
    /// terms are renumbered to count.
    terms: Buffer<T>,
    /// A line of profiles for each node of the tree.
    sums: Buffer<T>,
}

/// A row's posterior is its weights divided by `total`.
#[derive(Clone, Copy)]
pub struct Evidence<T> {
    pub peak: T,
    pub total: T,
}

impl<T: Real> Evidence<T> {
    /// The log of the row's marginal probability.
    #[cfg(test)]
    pub fn log_likelihood(self) -> f64 {
        self.peak.as_f64() + self.total.as_f64().ln()
    }
}

impl<'a, T: Real> Kernel<'a, T> {
    pub fn new(space: &'a ProfileSpace, rows: &Responses, progress: Progress) -> Result<Self> {
        let line_bytes = padded::<T>(space.n_profiles()) * size_of::<T>();
        Self::with_group_size(space, rows, AnswerTree::best_group_size(rows, line_bytes), progress)
    }

    /// With a fixed `group_size`, a row's sums are the same to the last bit whatever the other rows are.
    pub fn with_group_size(
        space: &'a ProfileSpace,
        rows: &Responses,
        group_size: usize,
        progress: Progress,
    ) -> Result<Self> {
        let mut tree = AnswerTree::new(rows, group_size, progress)?;
        let items = tree.renumber_items(rows.n_items());
        let stride = padded::<T>(space.n_profiles());
        let terms = Buffer::try_zeros(2 * items.len() * stride)?;
        let sums = Buffer::try_zeros(tree.nodes.len() * stride)?;
        Ok(Self { space, tree, stride, items, terms, sums })
    }

    pub fn n_rows(&self) -> usize {
        self.tree.n_rows()
    }

    /// Room for one number per profile, padded to whole vectors.
    pub fn new_line(&self) -> Buffer<T> {
        Buffer::zeros(self.stride)
    }

    /// Loads the probability of success in each cell. Where it is unknown, both answers are as likely.
    pub fn load_success(&mut self, success: &[f64]) {
        let mut terms = vec![[T::zero(); 2]; success.len()];
        for cell in self.items.iter().flat_map(|&item| self.space.test().cells(item)) {
            let p = if success[cell].is_nan() { 0.5 } else { success[cell] };
            terms[cell] = [prior::log(1.0 - p), prior::log(p)];
        }
        self.load_terms(&terms);
    }

    /// Loads what a wrong and a right answer add in each cell.
    pub fn load_terms(&mut self, cell_terms: &[[T; 2]]) {
        for (&item, lines) in self.items.iter().zip(self.terms.chunks_exact_mut(2 * self.stride)) {
            let (wrong, right) = lines.split_at_mut(self.stride);
            for ((wrong, right), &cell) in wrong.iter_mut().zip(right).zip(self.space.cells(item)) {
                [*wrong, *right] = cell_terms[cell as usize];
            }
        }
        vectorize!(|simd| self.sum_down_the_tree(simd));
    }

    #[inline(always)]
    fn sum_down_the_tree<S: Simd>(&mut self, simd: S) {
        let width = self.stride / Vector::<T, S>::LANES;
        let terms = Vector::slice(simd, &self.terms);
        let sums = Vector::slice_mut(simd, &mut self.sums);
        for (index, node) in self.tree.nodes.iter().enumerate().skip(1) {
            let (earlier, own) = sums.split_at_mut(index * width);
            let parent = &earlier[node.parent as usize * width..][..width];
            let term = &terms[node.term as usize * width..][..width];
            for ((sum, &parent), &term) in own.iter_mut().zip(parent).zip(term) {
                *sum = parent + term;
            }
        }
    }

    /// Writes `start` plus the row's sum for every profile into `line`, and returns the largest.
    #[inline(always)]
    pub fn scores<S: Simd>(&self, simd: S, row: usize, start: &[T], line: &mut [T]) -> T {
        let (start, line) = (Vector::slice(simd, start), Vector::slice_mut(simd, line));
        let leaves = self.tree.leaves(row);
        let mut peak = Vector::splat(simd, T::neg_infinity());
        // Four vectors at a time share the cost of finding each leaf.
        let blocked = line.len() / 4 * 4;
        for first in (0..blocked).step_by(4) {
            peak = peak.max(self.add_leaves::<S, 4>(simd, leaves, first, start, line));
        }
        for first in blocked..line.len() {
            peak = peak.max(self.add_leaves::<S, 1>(simd, leaves, first, start, line));
        }
        peak.largest()
    }

    #[inline(always)]
    fn add_leaves<S: Simd, const N: usize>(
        &self,
        simd: S,
        leaves: &[u32],
        first: usize,
        start: &[Vector<T, S>],
        line: &mut [Vector<T, S>],
    ) -> Vector<T, S> {
        let sums = Vector::slice(simd, &self.sums);
        let mut totals = [Vector::splat(simd, T::zero()); N];
        totals.copy_from_slice(&start[first..][..N]);
        for &leaf in leaves {
            let part = &sums[leaf as usize * line.len() + first..][..N];
            for index in 0..N {
                totals[index] = totals[index] + part[index];
            }
        }
        line[first..][..N].copy_from_slice(&totals);
        let mut peak = totals[0];
        for &total in &totals[1..] {
            peak = peak.max(total);
        }
        peak
    }

    /// Writes weights in proportion to the row's posterior into `line`. `log_prior` is a line of a [`LogPrior`].
    #[inline(always)]
    pub fn weights<S: Simd>(
        &self,
        simd: S,
        row: usize,
        log_prior: &[T],
        line: &mut [T],
    ) -> Evidence<T> {
        let peak = self.scores(simd, row, log_prior, line);
        let mut lane_totals = Vector::splat(simd, T::zero());
        for weight in Vector::slice_mut(simd, line) {
            *weight = (*weight - Vector::splat(simd, peak)).exp();
            lane_totals = lane_totals + *weight;
        }
        Evidence { peak, total: lane_totals.total() }
    }
}

#[cfg(test)]
mod tests {
    use ndarray::{array, Array2};
    use rand::Rng;

    use super::*;
    use crate::random::stream;
    use crate::simd::Scalar;
    use crate::{Labels, SkillSet, Test};

    fn space(needs: &[u64], n_skills: usize) -> ProfileSpace {
        ProfileSpace::of(&Test::from_bits(needs, n_skills)).unwrap()
    }

    /// Each row's log-likelihood, with vectors and without.
    fn log_likelihoods<T: Real>(
        mut kernel: Kernel<T>,
        success: &[f64],
        shares: &[f64],
    ) -> Vec<[f64; 2]> {
        let (mut prior, mut line) = (LogPrior::flat(kernel.space), kernel.new_line());
        kernel.load_success(success);
        prior.load(shares);
        let both = |row| {
            [
                vectorize!(|simd| kernel.weights(simd, row, prior.line(), &mut line)),
                kernel.weights(Scalar, row, prior.line(), &mut line),
            ]
        };
        (0..kernel.n_rows()).map(both).map(|both| both.map(Evidence::log_likelihood)).collect()
    }

    #[test]
    fn every_path_and_precision_matches_the_plain_product() {
        let (mut rng, nobody) = (stream(3, 0), Progress::unwatched());
        let space = space(&(0..23).map(|_| rng.random_range(1..128)).collect::<Vec<_>>(), 7);
        let success: Vec<f64> =
            (0..space.test().n_cells()).map(|_| rng.random_range(0.05..0.95)).collect();
        let shares: Vec<f64> = (1..=128).map(|index| f64::from(index) / 8256.0).collect();
        // Later rows answer less, down to nothing.
        let rows = Responses::of(Array2::from_shape_fn((400, 23), |(row, _)| {
            rng.random_range(0..2 + row as i32 / 8)
        }));
        let single = Kernel::<f32>::new(&space, &rows, nobody).unwrap();
        let double = Kernel::<f64>::with_group_size(&space, &rows, 5, nobody).unwrap();
        let single = log_likelihoods(single, &success, &shares);
        let double = log_likelihoods(double, &success, &shares);

        for ((row, single), double) in rows.rows().zip(single).zip(double) {
            let joint = |profile: usize| {
                let chances = row.answers().map(|(item, right)| {
                    (f64::from(!right) - success[space.cells(item)[profile] as usize]).abs()
                });
                shares[profile] * chances.product::<f64>()
            };
            let exact = (0..128).map(joint).sum::<f64>().ln();
            assert!(double.iter().all(|found| (found - exact).abs() < 1e-12));
            assert!(single.iter().all(|found| (found - exact).abs() < 1e-5));
        }
    }

    #[test]
    fn a_known_label_rules_out_the_profiles_that_contradict_it() {
        let (space, rows) = (space(&[0b01, 0b10], 2), Responses::of(array![[0, 0]]));
        let mut kernel = Kernel::<f64>::new(&space, &rows, Progress::unwatched()).unwrap();
        kernel.load_success(&[0.2, 0.8, 0.2, 0.8]);
        let (mut prior, mut line) = (LogPrior::flat(&space), kernel.new_line());
        kernel.weights(
            Scalar,
            0,
            prior.given(Labels { held: SkillSet(1), ..Labels::NONE }),
            &mut line,
        );
        for (weight, expected) in line.iter().zip([0.0, 1.0, 0.0, 0.25]) {
            assert!((weight - expected).abs() < 1e-12);
        }
    }
}
