//! One Markov chain, and what it remembers.

use super::census::ShapeCensus;
use super::item::Item;
use super::quality::QualityPrior;
use super::shape::Lifts;
use super::students::Students;
use crate::model::Draw;
use crate::observations::Collapsed;
use crate::random::Generator;
use crate::{Progress, Result, SkillSet, Test};

/// The share of a chain, from its start, that is thrown away.
const BURN_IN: f64 = 0.2;
/// With many students, items cost little beside them and can afford more steps in a sweep.
const STUDENTS_PER_ITEM_STEP: usize = 1000;
const MAX_ITEM_STEPS: usize = 10;

pub(super) struct Chain<'a> {
    number: usize,
    test: &'a Test,
    students: Box<dyn Students<'a> + 'a>,
    n_students: usize,
    items: Vec<Item>,
    quality: QualityPrior,
    census: ShapeCensus,
    rng: Generator,
    /// For each sweep, the mastery rate of each skill.
    rates: Vec<Vec<f64>>,
    /// The parameters after every `thinning` sweeps.
    draws: Vec<Draw>,
    thinning: usize,
}

fn after_burn_in<T>(history: &[T]) -> &[T] {
    &history[(history.len() as f64 * BURN_IN) as usize..]
}

fn census_of(items: &[Item]) -> ShapeCensus {
    let mut census = ShapeCensus::new();
    items.iter().filter(|item| item.has_shape()).for_each(|item| census.add(item.lifts.shape));
    census
}

impl<'a> Chain<'a> {
    /// `power` sets the items' starting shape, as in [`Lifts::starting`].
    pub fn new(
        number: usize,
        test: &'a Test,
        students: Box<dyn Students<'a> + 'a>,
        n_students: usize,
        power: i32,
        rng: Generator,
    ) -> Self {
        let start = |skills: &SkillSet| Item::new(Lifts::starting(skills.count(), power));
        let items: Vec<Item> = test.needs().iter().map(start).collect();
        let census = census_of(&items);
        Self {
            number,
            test,
            students,
            n_students,
            items,
            quality: QualityPrior::new(),
            census,
            rng,
            rates: Vec::new(),
            draws: Vec::new(),
            thinning: 1,
        }
    }

    /// Carries on from the present parameters with other students, and forgets the past.
    pub fn enrol(&mut self, data: &'a Collapsed, progress: Progress) -> Result<()> {
        self.students.enrol(data, progress)?;
        // A simple shape that fitted the few may not fit the many, who would never let it go.
        self.items.iter_mut().for_each(|item| item.lifts = item.lifts.loosened());
        self.census = census_of(&self.items);
        (self.n_students, self.rates, self.draws, self.thinning) =
            (data.n_students(), Vec::new(), Vec::new(), 1);
        Ok(())
    }

    /// Runs `sweeps` more, and keeps enough draws to choose `n_draws` from.
    pub fn run(&mut self, sweeps: usize, n_draws: usize, progress: Progress) -> Result<()> {
        for _ in 0..sweeps {
            self.sweep(progress)?;
            if self.rates.len() % self.thinning == 0 {
                self.draws.push(Draw {
                    success: self.success(),
                    population: self.students.population(),
                    chain: self.number,
                });
            }
            if self.draws.len() == 4 * n_draws {
                self.draws = self.draws.drain(..).skip(1).step_by(2).collect();
                self.thinning *= 2;
            }
            progress.advance(1.0 / sweeps as f64)?;
        }
        Ok(())
    }

    fn success(&self) -> Vec<f64> {
        let mut success = Vec::with_capacity(self.test.n_cells());
        self.items.iter().for_each(|item| success.extend(item.success()));
        success
    }

    fn sweep(&mut self, progress: Progress) -> Result<()> {
        let assignment = self.students.draw(&self.success(), &mut self.rng, progress)?;
        for _ in 0..(1 + self.n_students / STUDENTS_PER_ITEM_STEP).min(MAX_ITEM_STEPS) {
            for (index, item) in self.items.iter_mut().enumerate() {
                item.update(
                    &assignment.tallies[self.test.cells(index)],
                    &self.quality,
                    &mut self.census,
                    &mut self.rng,
                );
            }
        }
        let errors: Vec<_> =
            self.items.iter().map(|item| (item.errors, item.lifts.n_skills())).collect();
        self.quality.update(&errors, &mut self.rng);
        self.census.update(&mut self.rng);
        self.rates.push(
            assignment
                .masters
                .iter()
                .map(|&masters| f64::from(masters) / self.n_students as f64)
                .collect(),
        );
        Ok(())
    }

    pub fn rates(&self) -> &[Vec<f64>] {
        after_burn_in(&self.rates)
    }

    /// Up to `n` draws, evenly spaced after the burn-in.
    pub fn draws(&self, n: usize) -> impl Iterator<Item = Draw> + '_ {
        let kept = after_burn_in(&self.draws);
        let n = n.min(kept.len());
        (1..=n).map(move |index| kept[index * kept.len() / n - 1].clone())
    }
}
