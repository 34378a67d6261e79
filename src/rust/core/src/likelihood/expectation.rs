//! The E-step: how many students are expected in each profile, and behind each answer in each cell.
//!
//! It walks the kernel's tree down and back up. A row's posterior is added to its few leaves,
//! and each node then hands its weight to its answer and to its parent. EM keeps probabilities
//! away from 0 and 1, so they are multiplied as they are, which spares an exponential per profile.

use rayon::prelude::*;

use super::block::{Block, Inputs};
use super::sample::Sample;
use super::tree::AnswerTree;
use crate::simd::{enter, padded, vectorize, Buffer, Simd, Vector};
use crate::{Progress, Result};

/// Rows are cut into blocks by their number alone, so that the thread count changes no sum.
const MAX_BLOCKS: usize = 8;
/// A block has at least this many rows, which pays for merging its tree with the others'.
const BLOCK_ROWS: usize = 4000;
/// Each block has its own weights, so there are only as many as fit in this.
const BLOCKS_BYTES: usize = 1 << 30;

/// Expected numbers of students under a model.
#[derive(Debug, Clone)]
pub struct Counts {
    /// Wrong and right answers in each cell.
    pub answers: Vec<[f64; 2]>,
    /// By group and then profile.
    pub profiles: Vec<f64>,
    pub log_likelihood: f64,
}

/// The working memory of E-steps. Its tables hold lines with a number for each live profile.
pub struct Expectation<'a> {
    sample: &'a Sample<'a>,
    /// One step can take many seconds, so it looks out for being cancelled.
    progress: Progress<'a>,
    /// The profiles with a share above zero in some group.
    live: Vec<usize>,
    stride: usize,
    shares: Buffer<f64>,
    /// A line for each item's wrong and right answer: probabilities going down, students coming up.
    terms: Buffer<f64>,
    /// A line for each node: the product of the terms above it.
    products: Buffer<f64>,
    blocks: Vec<Block>,
}

impl<'a> Expectation<'a> {
    pub fn new(sample: &'a Sample<'a>, progress: Progress<'a>) -> Self {
        let (n_rows, empty) = (sample.students.len(), || Buffer::zeros(0));
        let block_bytes = sample.n_lines() * sample.space.n_profiles() * size_of::<f64>();
        let n_blocks =
            1 << (n_rows / BLOCK_ROWS).min(BLOCKS_BYTES / block_bytes).clamp(1, MAX_BLOCKS).ilog2();
        let blocks = (0..n_blocks).map(|block| Block {
            rows: block * n_rows / n_blocks..(block + 1) * n_rows / n_blocks,
            weights: empty(),
            line: empty(),
        });
        let blocks = blocks.collect();
        Self {
            sample,
            progress,
            live: Vec::new(),
            stride: 0,
            shares: empty(),
            terms: empty(),
            products: empty(),
            blocks,
        }
    }

    pub fn n_students(&self) -> f64 {
        self.sample.n_students
    }

    /// Every probability of `success` must lie between 1e-4 and 1 - 1e-4. `shares` are of all
    /// students, by group and then profile, so the likelihood is that of their groups too.
    pub fn counts(&mut self, success: &[f64], shares: &[f64]) -> Result<Counts> {
        vectorize!(|simd| self.counts_with(simd, success, shares))
    }

    #[inline(always)]
    fn counts_with<S: Simd>(&mut self, simd: S, success: &[f64], shares: &[f64]) -> Result<Counts> {
        self.load(success, shares)?;
        self.multiply_down_the_tree(simd)?;
        let inputs = Inputs {
            sample: self.sample,
            stride: self.stride,
            shares: &self.shares,
            products: &self.products,
            progress: self.progress,
        };
        let by_block = (self.blocks.par_iter_mut())
            .map(|block| {
                enter(
                    simd,
                    #[inline(always)]
                    || block.weigh_leaves(simd, inputs),
                )
            })
            .collect::<Result<Vec<f64>>>()?;
        self.sum_up_the_tree(simd)?;

        let mut profiles = vec![0.0; shares.len()];
        let Sample { space, tree, groups, .. } = self.sample;
        let first = if groups.is_empty() { AnswerTree::ROOT } else { tree.nodes.len() };
        let lines = self.blocks[0].weights[first * self.stride..].chunks_exact(self.stride);
        for (group, line) in profiles.chunks_exact_mut(space.n_profiles()).zip(lines) {
            self.live.iter().zip(line).for_each(|(&profile, &students)| group[profile] = students);
        }
        Ok(Counts {
            answers: self.answers_by_cell(),
            profiles,
            log_likelihood: by_block.iter().sum(),
        })
    }

    fn load(&mut self, success: &[f64], shares: &[f64]) -> Result<()> {
        let (space, n_nodes) = (self.sample.space, self.sample.tree.nodes.len());
        let groups = shares.chunks_exact(space.n_profiles());
        let is_live = |&profile: &usize| groups.clone().any(|shares| shares[profile] > 0.0);
        self.live = (0..space.n_profiles()).filter(is_live).collect();
        // Long lines are walked four of the widest vectors at a time.
        let stride = padded::<f64>(self.live.len());
        let stride = if stride > 16 { stride.next_multiple_of(32) } else { stride };
        self.stride = stride;
        make_room(&mut self.shares, groups.len() * stride)?;
        make_room(&mut self.terms, 2 * space.test().n_items() * stride)?;
        make_room(&mut self.products, n_nodes * stride)?;
        for block in &mut self.blocks {
            make_room(&mut block.weights, self.sample.n_lines() * stride)?;
            make_room(&mut block.line, stride)?;
        }

        for (item, lines) in
            (0..space.test().n_items()).zip(self.terms.chunks_exact_mut(2 * stride))
        {
            let ((wrong, right), cells) = (lines.split_at_mut(stride), space.cells(item));
            for ((wrong, right), &profile) in wrong.iter_mut().zip(right).zip(&self.live) {
                *right = success[cells[profile] as usize];
                *wrong = 1.0 - *right;
            }
        }
        self.shares.fill(0.0);
        for (line, shares) in self.shares.chunks_exact_mut(stride).zip(groups) {
            line.iter_mut().zip(&self.live).for_each(|(share, &profile)| *share = shares[profile]);
        }
        self.products[AnswerTree::ROOT * stride..][..stride].fill(1.0);
        Ok(())
    }

    #[inline(always)]
    fn multiply_down_the_tree<S: Simd>(&mut self, simd: S) -> Result<()> {
        let width = self.stride / Vector::<f64, S>::LANES;
        let terms = Vector::slice(simd, &self.terms);
        let products = Vector::slice_mut(simd, &mut self.products);
        for (index, node) in self.sample.tree.nodes.iter().enumerate().skip(1) {
            self.progress.check()?;
            let (earlier, own) = products.split_at_mut(index * width);
            let parent = &earlier[node.parent as usize * width..][..width];
            let term = &terms[node.term as usize * width..][..width];
            for ((product, &parent), &term) in own.iter_mut().zip(parent).zip(term) {
                *product = parent * term;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn sum_up_the_tree<S: Simd>(&mut self, simd: S) -> Result<()> {
        let (stride, nodes) = (self.stride, &self.sample.tree.nodes);
        let (first, others) = self.blocks.split_first_mut().expect("there is a block");
        for other in others {
            self.progress.check()?;
            add(simd, &mut first.weights, &other.weights[..self.sample.n_lines() * stride]);
        }
        self.terms[..2 * self.sample.space.test().n_items() * stride].fill(0.0);
        for (index, node) in nodes.iter().enumerate().skip(1).rev() {
            self.progress.check()?;
            let (earlier, own) = first.weights.split_at_mut(index * stride);
            // The root hears from one group alone, and so counts each student once.
            if node.parent as usize != AnswerTree::ROOT || self.sample.tree.is_in_first_group(*node)
            {
                add(simd, &mut earlier[node.parent as usize * stride..], &own[..stride]);
            }
            add(simd, &mut self.terms[node.term as usize * stride..], &own[..stride]);
        }
        Ok(())
    }

    fn answers_by_cell(&self) -> Vec<[f64; 2]> {
        let (space, stride) = (self.sample.space, self.stride);
        let mut answers = vec![[0.0; 2]; space.test().n_cells()];
        for (item, lines) in (0..space.test().n_items()).zip(self.terms.chunks_exact(2 * stride)) {
            let ((wrong, right), cells) = (lines.split_at(stride), space.cells(item));
            for ((wrong, right), &profile) in wrong.iter().zip(right).zip(&self.live) {
                let sums = &mut answers[cells[profile] as usize];
                *sums = [sums[0] + wrong, sums[1] + right];
            }
        }
        answers
    }
}

fn make_room(buffer: &mut Buffer<f64>, len: usize) -> Result<()> {
    if buffer.len() < len {
        *buffer = Buffer::try_zeros(len)?;
    }
    Ok(())
}

#[inline(always)]
fn add<S: Simd>(simd: S, sums: &mut [f64], terms: &[f64]) {
    for (sum, &term) in Vector::slice_mut(simd, sums).iter_mut().zip(Vector::slice(simd, terms)) {
        *sum = *sum + term;
    }
}

#[cfg(test)]
mod tests {
    use ndarray::Array2;
    use rand::Rng;

    use super::*;
    use crate::likelihood::ProfileSpace;
    use crate::random::stream;
    use crate::simd::Scalar;
    use crate::{Error, Monitor, Observations, Responses, Test};

    fn plain_counts(
        space: &ProfileSpace,
        rows: &Responses,
        success: &[f64],
        shares: &[f64],
    ) -> Counts {
        let mut counts = Counts {
            answers: vec![[0.0; 2]; success.len()],
            profiles: vec![0.0; shares.len()],
            log_likelihood: 0.0,
        };
        for row in rows.rows() {
            let answered = |profile: usize| {
                row.answers().map(move |(item, right)| {
                    (space.cells(item)[profile] as usize, usize::from(right))
                })
            };
            let log_joint = |profile: usize| {
                let logs = answered(profile)
                    .map(|(cell, answer)| [1.0 - success[cell], success[cell]][answer].ln());
                shares[profile].ln() + logs.sum::<f64>()
            };
            let logs: Vec<f64> = (0..shares.len()).map(log_joint).collect();
            let peak = logs.iter().copied().fold(f64::MIN, f64::max);
            let log_total = peak + logs.iter().map(|log| (log - peak).exp()).sum::<f64>().ln();
            counts.log_likelihood += log_total;
            for (profile, log) in logs.iter().enumerate() {
                let posterior = (log - log_total).exp();
                counts.profiles[profile] += posterior;
                answered(profile)
                    .for_each(|(cell, answer)| counts.answers[cell][answer] += posterior);
            }
        }
        counts
    }

    #[test]
    fn both_paths_match_plain_sums() {
        // Repeated rows, several blocks, a test whose likelihood underflows, and long lines.
        for (n_rows, n_items, n_skills) in [(300, 4, 2), (9000, 14, 3), (12, 1900, 4), (80, 20, 7)]
        {
            let mut rng = stream(n_rows as u64, 0);
            let needs: Vec<u64> =
                (0..n_items).map(|_| rng.random_range(1..1 << n_skills)).collect();
            let space = ProfileSpace::of(&Test::from_bits(&needs, n_skills)).unwrap();
            let success: Vec<f64> =
                (0..space.test().n_cells()).map(|_| rng.random_range(0.05..0.95)).collect();
            let codes = Array2::from_shape_fn((n_rows, n_items), |_| rng.random_range(0..3));
            let rows = Observations::of(codes);
            let (data, monitor) = (rows.collapsed(), Monitor::default());
            let sample = Sample::new(&space, &data, monitor.progress()).unwrap();
            let mut expectation = Expectation::new(&sample, monitor.progress());
            // Profiles die and return between steps.
            for dead in [3, usize::MAX, 2] {
                let share = |profile: usize| f64::from(profile % dead != 1) / (2 + profile) as f64;
                let shares: Vec<f64> = (0..space.n_profiles()).map(share).collect();
                let numbers = |counts: Counts| {
                    [counts.answers.concat(), counts.profiles, vec![counts.log_likelihood]].concat()
                };
                let expected = numbers(plain_counts(&space, rows.responses(), &success, &shares));
                let found = [
                    expectation.counts(&success, &shares),
                    expectation.counts_with(Scalar, &success, &shares),
                ];
                for found in found.map(Result::unwrap).map(numbers) {
                    let mut pairs = found.iter().zip(&expected);
                    assert!(pairs.all(|(a, b)| (a - b).abs() < 1e-9 * (1.0 + b.abs())));
                }
            }
            monitor.cancel();
            let outcome = expectation.counts(&success, &vec![1.0; space.n_profiles()]);
            assert_eq!(outcome.err(), Some(Error::Cancelled));
        }
    }
}
