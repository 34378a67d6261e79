//! Drawing whole profiles from their exact conditional distribution.

use std::ops::Range;

use rand::Rng;

use super::parts::{Assignment, Drawer};
use super::shares::Shares;
use super::tally::Tally;
use super::weights::Weights;
use crate::likelihood::{Kernel, LogPrior, ProfileSpace};
use crate::observations::{Collapsed, ItemTallies};
use crate::random::{Generator, Running};
use crate::simd::{vectorize, Buffer, Simd, Vector, MAX_LANES};
use crate::{memory, Progress, Result};

/// A batch of rows has about this many weights, which stay in the nearest cache.
const BATCH_WEIGHTS: usize = 2048;
/// Drawn profiles are tallied this many at a time.
const BATCH_PROFILES: usize = 128;

pub(super) struct Listed<'a> {
    space: &'a ProfileSpace,
    pub weights: Weights,
    kernel: Kernel<'a, f32>,
    prior: LogPrior<'a, f32>,
    lines: Buffer<f32>,
}

/// The profiles drawn so far in a sweep.
pub(super) struct Drawn {
    /// Each student's row, and the place of their profile in the list.
    pub students: Vec<(u32, u32)>,
    /// The [`Weights::parts`] in each profile, and their answers.
    counts: Vec<u32>,
    answers: ItemTallies,
    n_tallied: usize,
}

impl<'a> Listed<'a> {
    pub fn new(space: &'a ProfileSpace, data: &Collapsed, progress: Progress) -> Result<Self> {
        let kernel = Kernel::new(space, data.rows.responses(), progress)?;
        let prior = LogPrior::flat(space);
        let lines = Buffer::zeros((BATCH_WEIGHTS / prior.line().len()).max(1) * prior.line().len());
        Ok(Self { space, weights: Weights::new(data), kernel, prior, lines })
    }

    /// Starts a sweep under these probabilities of `success`.
    pub fn start(&mut self, data: &Collapsed, success: &[f64]) -> Result<Drawn> {
        self.kernel.load_success(success);
        let (n_profiles, n_items) = (self.space.n_profiles(), self.space.test().n_items());
        Ok(Drawn {
            students: memory::with_room(data.n_students())?,
            counts: vec![0; n_profiles],
            answers: ItemTallies::new(n_profiles, n_items),
            n_tallied: 0,
        })
    }

    /// Draws the students of some `rows`, whose profiles have these `shares`.
    pub fn draw_rows(
        &mut self,
        (data, rows): (&Collapsed, Range<usize>),
        shares: &[f64],
        drawn: &mut Drawn,
        rng: &mut Generator,
        progress: Progress,
    ) -> Result<()> {
        self.prior.load(shares);
        vectorize!(|simd| self.draw_profiles(simd, (data, rows), drawn, rng, progress))
    }

    #[inline(always)]
    fn draw_profiles<S: Simd>(
        &mut self,
        simd: S,
        (data, all): (&Collapsed, Range<usize>),
        drawn: &mut Drawn,
        rng: &mut Generator,
        progress: Progress,
    ) -> Result<()> {
        // Each step waits on the one before, so rows take each step together to keep the processor busy.
        let (stride, last_profile) = (self.prior.line().len(), self.space.n_profiles() - 1);
        let n_lines = self.lines.len() / stride;
        for first in all.clone().step_by(n_lines) {
            progress.check()?;
            let rows = first..all.end.min(first + n_lines);
            for (row, line) in rows.clone().zip(self.lines.chunks_exact_mut(stride)) {
                self.kernel.weights(simd, row, self.prior.given(data.rows.labels(row)), line);
            }
            for (row, line) in rows.zip(self.lines.chunks_exact(stride)) {
                let columns = Columns::new(simd, line);
                for _ in 0..data.counts[row] {
                    drawn.students.push((row as u32, columns.pick(rng).min(last_profile) as u32));
                    if drawn.students.len() == drawn.n_tallied + BATCH_PROFILES {
                        progress.check()?;
                        drawn.tally(data, &self.weights);
                    }
                }
            }
        }
        drawn.tally(data, &self.weights);
        Ok(())
    }

    /// The whole students in each profile.
    pub fn rounded_counts(&self, drawn: &Drawn, rng: &mut Generator) -> Vec<u32> {
        drawn.counts.iter().map(|&parts| self.weights.rounded(parts, rng)).collect()
    }

    /// Ends a sweep, whose population learns from these `counts`.
    pub fn finish<C>(&self, drawn: &Drawn, counts: C) -> Assignment<C> {
        let mut tallies = vec![Tally::default(); self.space.test().n_cells()];
        for profile in (0..drawn.counts.len()).filter(|&profile| drawn.counts[profile] > 0) {
            for (item, tally) in drawn.answers.of_set(profile).enumerate() {
                let sums = &mut tallies[self.space.cells(item)[profile] as usize].answers;
                sums[0] += (tally.answered - tally.right) as f32;
                sums[1] += tally.right as f32;
            }
        }
        let listed = self.space.profiles();
        let profiles = drawn.students.iter().map(|&(_, place)| listed[place as usize]).collect();
        let tally_of = |cell: usize| Some(tallies[cell]).filter(|tally| tally.students() > 0.0);
        Assignment {
            tallies: self.weights.in_students(self.space.test(), tally_of),
            profiles,
            counts,
        }
    }
}

impl Drawn {
    /// Adds the latest students to the sums for their profiles.
    #[inline(always)]
    fn tally(&mut self, data: &Collapsed, weights: &Weights) {
        for &(row, profile) in &self.students[self.n_tallied..] {
            let parts = weights.parts(row as usize);
            self.counts[profile as usize] += parts;
            self.answers.add(profile as usize, data.rows.responses().row(row as usize), parts);
        }
        self.n_tallied = self.students.len();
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
        let mut drawn = self.start(data, success)?;
        self.draw_rows((data, 0..data.counts.len()), &shares.values, &mut drawn, rng, progress)?;
        Ok(self.finish(&drawn, self.rounded_counts(&drawn, rng)))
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
