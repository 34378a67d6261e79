//! Exact posteriors, by summing over listed profiles.

use std::collections::HashMap;
use std::ops::Range;

use super::posterior::{Belief, Posterior};
use super::scoring::Scoring;
use super::Draw;
use crate::likelihood::{Kernel, LogPrior, ProfileSpace};
use crate::observations::Cohort;
use crate::simd::{padded, vectorize, Buffer, Simd, Vector};
use crate::{Hierarchy, Observations, Progress, Result, SkillSet};

/// Fixed, so that a student scored alone gets the same result to the last bit.
pub(super) const GROUP_SIZE: usize = 4;
/// A block of students holds about this many posterior probabilities.
pub(super) const BLOCK_VALUES: usize = 1 << 17;
/// It grows to give each item this many answers, up to that many probabilities.
const ANSWERS_PER_LOAD: usize = 48;
const MOST_VALUES: usize = 1 << 21;

pub(super) fn posterior(
    (space, scoring): (&ProfileSpace, &Scoring),
    draws: &[&Draw],
    rows: &Observations,
    classes: Option<&[SkillSet]>,
    progress: Progress,
) -> Result<Posterior> {
    let (n_rows, stride) = (rows.n_students(), padded::<f64>(space.n_profiles()));
    let index_of: HashMap<SkillSet, usize> = space.profiles().iter().copied().zip(0..).collect();
    let holders = holders(space, stride);
    // Each block loads every item under every draw, which takes many students to repay in a log.
    let repaying = rows.responses().students_for(ANSWERS_PER_LOAD).min(MOST_VALUES / stride);
    let block_rows = (BLOCK_VALUES / stride).clamp(64, 1024).max(repaying);

    Posterior::in_blocks((n_rows, space.test().n_skills()), block_rows, |block| {
        let progress = progress.part(block.len() as f64 / n_rows as f64);
        let mixture = Mixture::of(space, draws, rows, block.clone(), progress)?;
        let students = mixture.posteriors.chunks_exact(stride).zip(&mixture.likelihoods).zip(block);
        let beliefs = students.map(|((posterior, &(peak, total)), row)| {
            let mastery = vectorize!(|simd| marginals(simd, posterior, &holders));
            let chance_of = |class: SkillSet| -> f64 {
                if scoring.assessed == space.test().hierarchy().skills() {
                    return index_of.get(&class).map_or(0.0, |&index| posterior[index]);
                }
                let agrees = |profile: SkillSet| (profile.0 ^ class.0) & scoring.assessed.0 == 0;
                space
                    .profiles()
                    .iter()
                    .zip(posterior)
                    .filter(|(&p, _)| agrees(p))
                    .map(|(_, p)| p)
                    .sum()
            };
            let student = (rows.labels(row), classes.map(|classes| classes[row]));
            let belief = scoring.belief(space.test(), &mastery, student, chance_of);
            Belief { log_likelihood: peak + total.ln(), ..belief }
        });
        Ok(beliefs.collect())
    })
}

/// The posterior of the first row, with a weight for each profile.
pub(super) fn weights(
    space: &ProfileSpace,
    draws: &[&Draw],
    rows: &Observations,
) -> Result<Vec<f64>> {
    let mixture = Mixture::of(space, draws, rows, 0..1, Progress::unwatched())?;
    Ok(mixture.posteriors[..space.n_profiles()].to_vec())
}

/// Each row's prior under one draw, given its group and its labels.
pub(super) struct RowPrior<'a> {
    draw: &'a Draw,
    hierarchy: &'a Hierarchy,
    rows: &'a Observations,
    line: LogPrior<'a, f64>,
    /// The cohort that `line` is for. Sorted rows seldom change it.
    loaded: Option<Cohort>,
}

impl<'a> RowPrior<'a> {
    pub fn new(space: &'a ProfileSpace, draw: &'a Draw, rows: &'a Observations) -> Self {
        let (hierarchy, line) = (space.test().hierarchy(), LogPrior::flat(space));
        Self { draw, hierarchy, rows, line, loaded: None }
    }

    #[inline(always)]
    pub fn of(&mut self, row: usize) -> &[f64] {
        let cohort = self.rows.context().cohort(row);
        if self.loaded.replace(cohort) != Some(cohort) {
            self.line.load(self.draw.population_of(cohort, self.hierarchy).values());
        }
        self.line.given(self.rows.labels(row))
    }
}

/// For each skill, a line that is 1 at the profiles that hold it.
fn holders(space: &ProfileSpace, stride: usize) -> Buffer<f64> {
    let mut lines = Buffer::zeros(space.test().n_skills() * stride);
    for (index, profile) in space.profiles().iter().enumerate() {
        profile.iter().for_each(|skill| lines[skill * stride + index] = 1.0);
    }
    lines
}

#[inline(always)]
fn marginals<S: Simd>(simd: S, posterior: &[f64], holders: &[f64]) -> Vec<f64> {
    let mut mastery = Vec::with_capacity(holders.len() / posterior.len());
    for line in holders.chunks_exact(posterior.len()) {
        let mut sum = Vector::splat(simd, 0.0);
        for (&holds, &probability) in
            Vector::slice(simd, line).iter().zip(Vector::slice(simd, posterior))
        {
            sum = holds.mul_add(probability, sum);
        }
        mastery.push(sum.total().min(1.0));
    }
    mastery
}

/// A block of students' posteriors and likelihoods, averaged over draws.
struct Mixture {
    posteriors: Buffer<f64>,
    /// `(peak, total)` stands for `exp(peak) * total`, which could underflow.
    likelihoods: Vec<(f64, f64)>,
    line: Buffer<f64>,
}

impl Mixture {
    fn of(
        space: &ProfileSpace,
        draws: &[&Draw],
        rows: &Observations,
        block: Range<usize>,
        progress: Progress,
    ) -> Result<Self> {
        let own = rows.select(&block.collect::<Vec<_>>())?;
        let mut kernel = Kernel::with_group_size(space, own.responses(), GROUP_SIZE, progress)?;
        let mut mixture = Self::new(own.n_students(), padded::<f64>(space.n_profiles()));
        let share = 1.0 / draws.len() as f64;
        for draw in draws {
            kernel.load_success(&draw.success);
            let mut prior = RowPrior::new(space, draw, &own);
            vectorize!(|simd| mixture.add(simd, &kernel, &mut prior, share));
            progress.advance(share)?;
        }
        Ok(mixture)
    }

    fn new(n_rows: usize, stride: usize) -> Self {
        Self {
            posteriors: Buffer::zeros(n_rows * stride),
            likelihoods: vec![(f64::NEG_INFINITY, 0.0); n_rows],
            line: Buffer::zeros(stride),
        }
    }

    #[inline(always)]
    fn add<S: Simd>(&mut self, simd: S, kernel: &Kernel<f64>, prior: &mut RowPrior, share: f64) {
        let students = self.posteriors.chunks_exact_mut(self.line.len()).zip(&mut self.likelihoods);
        for (row, (posterior, (peak, total))) in students.enumerate() {
            let evidence = kernel.weights(simd, row, prior.of(row), &mut self.line);
            let scale = Vector::splat(simd, share / evidence.total);
            for (sum, &weight) in
                Vector::slice_mut(simd, posterior).iter_mut().zip(Vector::slice(simd, &self.line))
            {
                *sum = weight.mul_add(scale, *sum);
            }
            if evidence.peak > *peak {
                *total *= (*peak - evidence.peak).exp();
                *peak = evidence.peak;
            }
            *total += share * evidence.total * (evidence.peak - *peak).exp();
        }
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use crate::model::Model;
    use crate::{Observations, Progress, Test};

    #[test]
    fn posteriors_and_likelihoods_are_averaged_over_draws() {
        let test = Test::from_bits(&[1], 1);
        let draws = [[0.2, 0.8], [0.4, 0.5]].map(|success| {
            Model::listed(&test, &success, &[0.25, 0.75]).unwrap().draws()[0].clone()
        });
        let (model, students) =
            (Model::new(test, draws.to_vec()).unwrap(), Observations::of(array![[1], [-1], [1]]));
        let posterior = model.score(&students, Progress::unwatched()).unwrap();
        let mastery = (0.6 / 0.65 + 0.375 / 0.475) / 2.0;
        for (student, expected) in [mastery, 0.75, mastery].into_iter().enumerate() {
            assert!((posterior.mastery[[student, 0]] - expected).abs() < 1e-12);
            assert!((posterior.confidence[student] - expected).abs() < 1e-12);
        }
        assert!((posterior.log_likelihood[0] - f64::ln((0.65 + 0.475) / 2.0)).abs() < 1e-12);
    }
}
