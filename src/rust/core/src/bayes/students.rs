//! Drawing every student's profile, and the population's parameters from those.

use rand::Rng;

use super::factor::{Factor, LevelTallies};
use super::item::Tally;
use super::shares::Shares;
use crate::likelihood::{Kernel, LogPrior, ProfileSpace};
use crate::model::walker::{Conditionals, Walker};
use crate::observations::{Collapsed, ItemTallies};
use crate::population::{self, Population};
use crate::random::Generator;
use crate::simd::{vectorize, Simd, Vector, MAX_LANES};
use crate::{Progress, Result, SkillSet, Test};

/// What the items and the trace need to know of one draw of all students.
pub(super) struct Assignment {
    /// One per cell.
    pub tallies: Vec<Tally>,
    /// The students who hold each skill.
    pub masters: Vec<u32>,
}

impl Assignment {
    fn new(test: &Test) -> Self {
        Self { tallies: vec![Tally::default(); test.n_cells()], masters: vec![0; test.n_skills()] }
    }
}

/// The half of a sweep that depends on whether profiles are listed.
pub(super) trait Students<'a>: Send {
    /// Replaces the students, and keeps what was learnt about the population.
    fn enrol(&mut self, data: &'a Collapsed, progress: Progress) -> Result<()>;
    /// Draws the profiles given each cell's probability of success, and then the population.
    fn draw(
        &mut self,
        success: &[f64],
        rng: &mut Generator,
        progress: Progress,
    ) -> Result<Assignment>;

    fn population(&self) -> Population;
}

/// Draws whole profiles from their exact conditional distribution.
pub(super) struct Listed<'a> {
    space: &'a ProfileSpace,
    data: &'a Collapsed,
    kernel: Kernel<'a, f32>,
    shares: Shares,
}

impl<'a> Listed<'a> {
    pub fn new(space: &'a ProfileSpace, data: &'a Collapsed, progress: Progress) -> Result<Self> {
        Ok(Self {
            space,
            data,
            kernel: Kernel::new(space, data.rows.responses(), progress)?,
            shares: Shares::new(space.profiles(), space.test().hierarchy()),
        })
    }

    /// Returns the students in each profile, and the tallies of their answers.
    #[inline(always)]
    fn draw_profiles<S: Simd>(
        &self,
        simd: S,
        rng: &mut Generator,
        progress: Progress,
    ) -> Result<(Vec<u32>, ItemTallies)> {
        let (n_profiles, n_items) = (self.space.n_profiles(), self.space.test().n_items());
        let (mut counts, mut answers) =
            (vec![0; n_profiles], ItemTallies::new(n_profiles, n_items));
        let (mut prior, mut line) = (LogPrior::flat(self.space), self.kernel.new_line());
        prior.load(&self.shares.values);
        for (row, &count) in self.data.counts.iter().enumerate() {
            progress.check()?;
            self.kernel.weights(simd, row, prior.given(self.data.rows.labels(row)), &mut line);
            let columns = Columns::new(simd, &line);
            for _ in 0..count {
                let profile = columns.pick(rng).min(n_profiles - 1);
                counts[profile] += 1;
                answers.add(profile, self.data.rows.responses().row(row), 1);
            }
        }
        Ok((counts, answers))
    }
}

/// A line of weights as a table, from which a draw chooses a column by its total and then a
/// place within it. That visits few of the weights. The table is as wide on every instruction
/// set, so that all of them make the same draws.
struct Columns<'w> {
    weights: &'w [f32],
    totals: [f32; MAX_LANES],
    total: f32,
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
        let mut folded = totals;
        for half in [8, 4, 2, 1] {
            for column in 0..half {
                folded[column] += folded[column + half];
            }
        }
        Self { weights, totals, total: folded[0] }
    }

    #[inline(always)]
    fn pick(&self, rng: &mut Generator) -> usize {
        let column = locate(self.totals.iter(), rng.random::<f32>() * self.total);
        if self.weights.len() == MAX_LANES {
            return column;
        }
        let weights = self.weights.chunks_exact(MAX_LANES).map(|row| &row[column]);
        locate(weights, rng.random::<f32>() * self.totals[column]) * MAX_LANES + column
    }
}

/// The weight within which `target` falls. Rounding can only give the last weight that matters.
#[inline(always)]
fn locate<'w>(weights: impl Iterator<Item = &'w f32>, target: f32) -> usize {
    let target = target * (1.0 - 1e-5) + 1e-20;
    let (mut below, mut passed, mut count) = (0.0, 0, 0);
    for weight in weights {
        below += weight;
        passed += usize::from(below < target);
        count += 1;
    }
    passed.min(count - 1)
}

impl<'a> Students<'a> for Listed<'a> {
    fn enrol(&mut self, data: &'a Collapsed, progress: Progress) -> Result<()> {
        (self.data, self.kernel) =
            (data, Kernel::new(self.space, data.rows.responses(), progress)?);
        Ok(())
    }

    fn draw(
        &mut self,
        success: &[f64],
        rng: &mut Generator,
        progress: Progress,
    ) -> Result<Assignment> {
        self.kernel.load_success(success);
        let (counts, answers) = vectorize!(|simd| self.draw_profiles(simd, rng, progress))?;
        self.shares.update(&counts, rng);

        let mut assignment = Assignment::new(self.space.test());
        for (profile, &count) in counts.iter().enumerate().filter(|(_, &count)| count > 0) {
            self.space.profiles()[profile]
                .iter()
                .for_each(|skill| assignment.masters[skill] += count);
            for (item, given) in answers.of_set(profile).enumerate() {
                let Tally(tally) =
                    &mut assignment.tallies[self.space.cells(item)[profile] as usize];
                tally[0] += given.answered - given.right;
                tally[1] += given.right;
            }
        }
        Ok(assignment)
    }

    fn population(&self) -> Population {
        Population::Listed(population::Shares {
            profiles: self.space.profiles().clone(),
            values: self.shares.values.clone(),
        })
    }
}

/// Draws one skill at a time under the one-factor model, and lists no profiles.
pub(super) struct Skillwise<'a> {
    test: &'a Test,

    data: &'a Collapsed,
    /// Each student's last profile. Empty until the first draw.
    profiles: Vec<SkillSet>,
    factor: Factor,
}

impl<'a> Skillwise<'a> {
    pub fn new(test: &'a Test, data: &'a Collapsed) -> Self {
        Self { test, data, profiles: Vec::new(), factor: Factor::new(test.hierarchy()) }
    }
}

impl<'a> Students<'a> for Skillwise<'a> {
    fn enrol(&mut self, data: &'a Collapsed, _: Progress) -> Result<()> {
        self.data = data;
        self.profiles.clear();
        Ok(())
    }

    fn draw(
        &mut self,
        success: &[f64],
        rng: &mut Generator,
        progress: Progress,
    ) -> Result<Assignment> {
        let conditionals = Conditionals::new(success, &self.factor.table());
        let mut walker = Walker::new(self.test);
        let (mut assignment, mut levels) =
            (Assignment::new(self.test), LevelTallies::new(self.test.n_skills()));
        let rows = self.data.counts.iter().enumerate();
        for (student, row) in
            rows.flat_map(|(row, &count)| std::iter::repeat_n(row, count as usize)).enumerate()
        {
            progress.check()?;
            walker.take_up(self.data.rows.responses().row(row), self.data.rows.labels(row));
            if let Some(&profile) = self.profiles.get(student) {
                walker.place(profile);
            } else {
                walker.settle(&conditionals, rng);
                self.profiles.push(walker.profile());
            }
            let level = walker.sweep(&conditionals, 1.0, rng);
            let profile = walker.profile();
            self.profiles[student] = profile;
            levels.add(profile, self.test.hierarchy().within_reach(profile), level, 1);
            profile.iter().for_each(|skill| assignment.masters[skill] += 1);
            walker
                .cells()
                .for_each(|(cell, right)| assignment.tallies[cell].0[usize::from(right)] += 1);
        }
        self.factor.update(&levels, rng);
        Ok(assignment)
    }

    fn population(&self) -> Population {
        Population::OneFactor(self.factor.table())
    }
}
