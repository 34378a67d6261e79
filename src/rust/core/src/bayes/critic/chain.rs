//! One chain of the critic.

use super::ability::Ability;
use super::doubts::Doubts;
use super::entries::Entries;
use super::exceptions::Exceptions;
use crate::bayes::chain::State;
use crate::bayes::factor::{Factor, LevelTallies};
use crate::bayes::items::Pace;
use crate::bayes::parts::Learner;
use crate::bayes::skillwise::{crowd_of, Sums};
use crate::bayes::tally::Tallies;
use crate::bayes::weights::Weights;
use crate::model::conditionals::Conditionals;
use crate::model::crowd::Crowd;
use crate::observations::Collapsed;
use crate::random::Generator;
use crate::{Progress, Result};

/// The calibration's items have bent to any wrong hierarchy or labels. They get this many
/// sweeps to straighten before the critic weighs those, or blames the Q-matrix.
const STRAIGHTENING_SWEEPS: usize = 16;
/// Listed shares can leave the one-factor model far from the data, so it must catch up quickly.
const STRICT_POPULATION_STEPS: usize = 3;

pub(super) struct Chain<'a> {
    pub state: State<Factor>,
    /// In the order of [`Collapsed::sorted_rows`].
    pub students: Crowd,
    pub ability: Ability,
    pub entries: Entries<'a>,
    exceptions: Exceptions,
    sums: Sums,
    is_settled: bool,
    free_sweeps: usize,
}

impl<'a> Chain<'a> {
    /// The items of `state` must be for the `entries` as they stand.
    pub fn new(
        data: &Collapsed,
        state: State<Factor>,
        entries: Entries<'a>,
        rng: &mut Generator,
    ) -> Result<Self> {
        let (test, rows) = (entries.test()?, data.sorted_rows().collect::<Vec<_>>());
        Ok(Self {
            students: crowd_of(&test, (data, &rows), rng)?,
            ability: Ability::new(state.items.quality.kind),
            exceptions: Exceptions::new(test.n_skills()),
            state,
            entries,
            sums: Sums::new(&test),
            is_settled: false,
            free_sweeps: 0,
        })
    }

    fn draw_students(&mut self, conditionals: &Conditionals) -> (Tallies, LevelTallies) {
        if !std::mem::replace(&mut self.is_settled, true) {
            self.students.settle(conditionals);
        }
        self.students.sweep(conditionals);
        self.sums.add(&mut self.students, |_| 1, 1);
        self.sums.drain(self.students.test(), &Weights::EQUAL)
    }

    /// A sweep under the calibration's assumptions.
    pub fn sweep_strictly(&mut self, rng: &mut Generator, progress: Progress) -> Result<()> {
        let State { items, population } = &self.state;
        let (tallies, levels) =
            self.draw_students(&Conditionals::new(&items.success(), &population.table()));
        let State { items, population } = &mut self.state;
        (0..STRICT_POPULATION_STEPS).for_each(|_| population.update(&levels, rng));
        items.update(&tallies, None, Pace::ONE_STEP, rng);
        self.ability = Ability::new(items.quality.kind);
        progress.check()
    }

    /// The same without them, with so many `proposals` of other skills for each item.
    pub fn sweep_freely(
        &mut self,
        proposals: usize,
        rng: &mut Generator,
        progress: Progress,
    ) -> Result<()> {
        let (success, table) = (self.state.items.success(), self.state.population.table());
        let (boosts, errors) = (self.ability.boosts(), &self.exceptions.label_errors);
        let (tallies, levels) =
            self.draw_students(&Conditionals::relaxed(&success, &table, boosts, errors));
        let Self { state, students, ability, entries, exceptions, free_sweeps, .. } = self;
        let State { items, population } = state;
        population.update(&levels, rng);
        items.update(&tallies, Some(boosts), Pace::ONE_STEP, rng);
        ability.update(items, &tallies, rng);
        exceptions.draw(students, population, rng);
        *free_sweeps += 1;
        if *free_sweeps > STRAIGHTENING_SWEEPS {
            exceptions.learn(students, rng);
            entries.update(items, students, (&tallies, ability), proposals, rng)?;
        }
        progress.check()
    }

    /// Adds what this sweep holds to be wrong.
    pub fn add_doubts(&self, sum: &mut Doubts) {
        self.entries.changed().for_each(|entry| sum.q[entry] += 1.0);
        sum.ability_effect += self.ability.effect;
        sum.hierarchy += &self.exceptions.breaking;
        sum.labels += &self.exceptions.mislabelled;
    }
}
