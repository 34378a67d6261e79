//! Drawing whole profiles from their exact conditional distribution.

use rand::Rng;

use super::parts::{Assignment, Drawer};
use super::shares::Shares;
use super::tally::Tally;
use crate::likelihood::{Kernel, LogPrior, ProfileSpace};
use crate::observations::{Collapsed, ItemTallies};
use crate::random::{Generator, Running};
use crate::simd::{vectorize, Buffer, Simd, Vector, MAX_LANES};
use crate::{Progress, Result};

/// A batch of rows has about this many weights, which stay in the nearest cache.
const BATCH_WEIGHTS: usize = 2048;
/// Drawn profiles are tallied this many at a time.
const BATCH_PROFILES: usize = 128;

pub(super) struct Listed<'a> {
    space: &'a ProfileSpace,
    kernel: Kernel<'a, f32>,
    prior: LogPrior<'a, f32>,
}

impl<'a> Listed<'a> {
    pub fn new(space: &'a ProfileSpace, data: &Collapsed, progress: Progress) -> Result<Self> {
        let kernel = Kernel::new(space, data.rows.responses(), progress)?;
        Ok(Self { space, kernel, prior: LogPrior::flat(space) })
    }

    /// Returns the students in each profile, and the tallies of their answers.
    #[inline(always)]
    fn draw_profiles<S: Simd>(
        &mut self,
        simd: S,
        data: &Collapsed,
        rng: &mut Generator,
        progress: Progress,
    ) -> Result<(Vec<u32>, ItemTallies)> {
        let (n_profiles, n_items) = (self.space.n_profiles(), self.space.test().n_items());
        let (mut counts, mut answers) =
            (vec![0; n_profiles], ItemTallies::new(n_profiles, n_items));
        // Each step waits on the one before, so rows take each step together to keep the processor busy.
        let (stride, mut drawn) = (self.prior.line().len(), Vec::new());
        let n_lines = (BATCH_WEIGHTS / stride).max(1);
        let mut lines = Buffer::zeros(n_lines * stride);
        for (batch, students) in data.counts.chunks(n_lines).enumerate() {
            progress.check()?;
            let rows = (batch * n_lines..).take(students.len());
            for (row, line) in rows.clone().zip(lines.chunks_exact_mut(stride)) {
                self.kernel.weights(simd, row, self.prior.given(data.rows.labels(row)), line);
            }
            for ((row, line), &count) in rows.zip(lines.chunks_exact(stride)).zip(students) {
                let columns = Columns::new(simd, line);
                for _ in 0..count {
                    drawn.push((row, columns.pick(rng).min(n_profiles - 1)));
                    if drawn.len() == BATCH_PROFILES {
                        progress.check()?;
                        tally(&mut drawn, data, &mut counts, &mut answers);
                    }
                }
            }
        }
        tally(&mut drawn, data, &mut counts, &mut answers);
        Ok((counts, answers))
    }
}

/// Empties a list of rows and their profiles into the sums for those profiles.
#[inline(always)]
fn tally(
    drawn: &mut Vec<(usize, usize)>,
    data: &Collapsed,
    counts: &mut [u32],
    answers: &mut ItemTallies,
) {
    for (row, profile) in drawn.drain(..) {
        counts[profile] += 1;
        answers.add(profile, data.rows.responses().row(row), 1);
    }
}

impl Drawer for Listed<'_> {
    type Population = Shares;

    fn draw(
        &mut self,
        data: &Collapsed,
        success: &[f64],
        shares: &Shares,
        rng: &mut Generator,
        progress: Progress,
    ) -> Result<Assignment<Vec<u32>>> {
        self.kernel.load_success(success);
        self.prior.load(&shares.values);
        let (counts, answers) = vectorize!(|simd| self.draw_profiles(simd, data, rng, progress))?;

        let mut tallies = vec![Tally::default(); success.len()];
        let mut masters = vec![0; self.space.test().n_skills()];
        for (profile, &count) in counts.iter().enumerate().filter(|(_, &count)| count > 0) {
            self.space.profiles()[profile].iter().for_each(|skill| masters[skill] += count);
            for (item, tally) in answers.of_set(profile).enumerate() {
                let sums = &mut tallies[self.space.cells(item)[profile] as usize].answers;
                sums[0] += (tally.answered - tally.right) as f32;
                sums[1] += tally.right as f32;
            }
        }
        Ok(Assignment { tallies, masters, counts })
    }
}

/// A line of weights as a table, from which a draw chooses a column by its total and then a
/// place within it. That visits few of the weights. The table is as wide on every instruction
/// set, so that all of them make the same draws.
struct Columns<'w> {
    weights: &'w [f32],
    totals: [f32; MAX_LANES],
    running: Running<f32, MAX_LANES>,
}

impl<'w> Columns<'w> {
    #[inline(always)]
    fn new<S: Simd>(simd: S, weights: &'w [f32]) -> Self {
        let mut totals = [0.0; MAX_LANES];
        for row in weights.chunks_exact(MAX_LANES) {
            for (sum, &weight) in
                Vector::slice_mut(simd, &mut totals).iter_mut().zip(Vector::slice(simd, row))
            {
                *sum = *sum + weight;
            }
        }
        Self { weights, totals, running: Running::new(totals) }
    }

    #[inline(always)]
    fn pick(&self, rng: &mut Generator) -> usize {
        let column = self.running.pick(rng);
        if self.weights.len() == MAX_LANES {
            return column;
        }
        let weights = self.weights.chunks_exact(MAX_LANES).map(|row| row[column]);
        // Kept inside the column, so that rounding can only give the last weight that matters.
        let target = rng.random::<f32>() * self.totals[column] * (1.0 - 1e-5) + 1e-20;
        let (mut below, mut passed) = (0.0, 0);
        for weight in weights {
            below += weight;
            passed += usize::from(below < target);
        }
        passed * MAX_LANES + column
    }
}
