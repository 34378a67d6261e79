//! Drawing one skill at a time under the one-factor model, which lists no profiles.

use rand::SeedableRng;

use super::factor::{Factor, LevelTallies};
use super::parts::{Assignment, Drawer};
use super::tally::{Counts, Tallies, Tally};
use super::weights::Weights;
use crate::model::conditionals::{band_of, Conditionals, BANDS};
use crate::model::crowd::Crowd;
use crate::observations::Collapsed;
use crate::random::Generator;
use crate::simd::vectorize;
use crate::{memory, Progress, Result, Test};

/// The profiles and chances of this many students stay in the cache.
const CROWD_STUDENTS: usize = 20_000;

pub(super) struct Skillwise<'a> {
    test: &'a Test,
    weights: Weights,
    sums: Sums,
    /// In the order of the rows, each with its students' [`Weights::parts`]. Empty until the first draw.
    crowds: Vec<(Crowd, Vec<u32>)>,
}

impl<'a> Skillwise<'a> {
    pub fn new(test: &'a Test, weights: Weights) -> Self {
        Self { test, weights, sums: Sums::new(test), crowds: Vec::new() }
    }
}

/// The students of these `rows`, whose streams come from the chain's.
pub(super) fn crowd_of(
    test: &Test,
    (data, rows): (&Collapsed, &[usize]),
    rng: &mut Generator,
) -> Result<Crowd> {
    Crowd::new(test, (&data.rows, rows.iter().copied()), |_| Generator::from_rng(rng))
}

/// What crowds' profiles say about the items and the population.
pub(super) struct Sums {
    answers: Vec<Counts>,
    /// Whether each cell has any. Items of many skills have too many cells to read or clear them all.
    is_used: Vec<bool>,
    levels: LevelTallies,
}

impl Sums {
    pub fn new(test: &Test) -> Self {
        Self {
            answers: Vec::new(),
            is_used: Vec::new(),
            levels: LevelTallies::new(test.n_skills()),
        }
    }

    /// Each student counts for so many `parts`, of which a whole student has `parts_of_one`.
    pub fn add(&mut self, crowd: &mut Crowd, parts: impl Fn(usize) -> u32, parts_of_one: u32) {
        crowd.find_reach();
        self.answers.resize(crowd.test().n_cells(), Counts::default());
        self.is_used.resize(self.answers.len(), false);
        let (answers, is_used) = (self.answers.as_flattened_mut(), &mut self.is_used[..]);
        vectorize!(|_simd| {
            crowd.each_answer(
                #[inline(always)]
                |student, slot| {
                    answers[slot][band_of(crowd.levels[student].into()) % BANDS] += parts(student);
                    is_used[slot / 2] = true;
                },
            );
            self.levels.add_crowd(crowd, &parts, parts_of_one);
        });
    }

    /// Takes all that was added.
    pub fn drain(&mut self, test: &Test, weights: &Weights) -> (Tallies, LevelTallies) {
        let tallies = weights.in_students(test, |cell| {
            self.is_used[cell].then(|| Tally::new(0, &std::mem::take(&mut self.answers[cell])))
        });
        self.is_used.fill(false);
        (tallies, std::mem::replace(&mut self.levels, LevelTallies::new(test.n_skills())))
    }
}

impl Drawer for Skillwise<'_> {
    type Population = Factor;

    fn draw(
        &mut self,
        data: &Collapsed,
        success: &[f64],
        factor: &Factor,
        rng: &mut Generator,
        progress: Progress,
    ) -> Result<Assignment<LevelTallies>> {
        let conditionals = Conditionals::new(success, &factor.table());
        if self.crowds.is_empty() {
            let rows: Vec<usize> = data.sorted_rows().collect();
            for rows in rows.chunks(rows.len().div_ceil(rows.len().div_ceil(CROWD_STUDENTS))) {
                progress.check()?;
                let mut crowd = crowd_of(self.test, (data, rows), rng)?;
                crowd.settle(&conditionals);
                self.crowds
                    .push((crowd, rows.iter().map(|&row| self.weights.parts(row)).collect()));
            }
        }
        let mut profiles = memory::with_room(data.n_students())?;
        for (crowd, parts) in &mut self.crowds {
            progress.check()?;
            crowd.sweep(&conditionals);
            self.sums.add(crowd, |student| parts[student], self.weights.parts_of_one);
            profiles.extend(&crowd.profiles);
        }
        let (tallies, counts) = self.sums.drain(self.test, &self.weights);
        Ok(Assignment { tallies, profiles, counts })
    }
}
