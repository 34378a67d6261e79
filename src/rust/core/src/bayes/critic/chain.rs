//! One chain of the critic.

use super::ability::Ability;
use super::doubts::Doubts;
use super::entries::Entries;
use super::exceptions::Exceptions;
use crate::bayes::chain::State;
use crate::bayes::factor::Factor;
use crate::bayes::items::Pace;
use crate::bayes::parts::Learner;
use crate::bayes::skillwise::Skillwise;
use crate::bayes::weights::Weights;
use crate::model::conditionals::Conditionals;
use crate::observations::Collapsed;
use crate::random::Generator;
use crate::{Progress, Result};

/// The calibration's items have bent to any wrong hierarchy or labels. They get this many
/// sweeps to straighten before the critic weighs those, or blames the Q-matrix.
const STRAIGHTENING_SWEEPS: usize = 16;
/// Listed shares can leave the one-factor model far from the data, so it must catch up quickly.
const STRICT_POPULATION_STEPS: usize = 3;

pub(super) struct Chain<'a> {
    data: &'a Collapsed,
    pub state: State<Factor>,
    pub students: Skillwise,
    pub ability: Ability,
    pub entries: Entries<'a>,
    exceptions: Exceptions,
    free_sweeps: usize,
}

impl<'a> Chain<'a> {
    /// The items of `state` must be for the `entries` as they stand.
    pub fn new(data: &'a Collapsed, state: State<Factor>, entries: Entries<'a>) -> Result<Self> {
        let test = entries.test()?;
        Ok(Self {
            data,
            students: Skillwise::new(&test, Weights::EQUAL),
            ability: Ability::new(state.items.quality.kind),
            exceptions: Exceptions::new(test.n_skills()),
            state,
            entries,
            free_sweeps: 0,
        })
    }

    /// A sweep under the calibration's assumptions. `watch` sees each row's chance of each skill.
    pub fn sweep_strictly(
        &mut self,
        watch: impl FnMut(usize, &[f32]),
        rng: &mut Generator,
        progress: Progress,
    ) -> Result<()> {
        let State { items, population } = &mut self.state;
        let conditionals = Conditionals::new(&items.success(), &population.table());
        let drawn = self.students.walk(self.data, &conditionals, watch, rng, progress)?;
        (0..STRICT_POPULATION_STEPS).for_each(|_| population.update(&drawn.counts, rng));
        items.update(&self.students.test, &drawn.tallies, None, Pace::ONE_STEP, rng);
        self.ability = Ability::new(items.quality.kind);
        Ok(())
    }

    /// The same without them, with so many `proposals` of other skills for each item.
    pub fn sweep_freely(
        &mut self,
        proposals: usize,
        watch: impl FnMut(usize, &[f32]),
        rng: &mut Generator,
        progress: Progress,
    ) -> Result<()> {
        let Self { data, state, students, ability, entries, exceptions, free_sweeps } = self;
        let (State { items, population }, boosts) = (state, ability.boosts());
        let (success, table) = (items.success(), population.table());
        let conditionals =
            Conditionals::relaxed(&success, &table, boosts, &exceptions.label_errors);
        let drawn = students.walk(data, &conditionals, watch, rng, progress)?;
        population.update(&drawn.counts, rng);
        items.update(&students.test, &drawn.tallies, Some(boosts), Pace::ONE_STEP, rng);
        ability.update(items, &students.test, &drawn.tallies, rng);
        exceptions.draw(students, &population.table(), rng);
        *free_sweeps += 1;
        if *free_sweeps > STRAIGHTENING_SWEEPS {
            exceptions.learn(students, data, rng);
            entries.update(items, students, (&drawn.tallies, ability), proposals, rng)?;
        }
        Ok(())
    }

    /// What this sweep holds to be wrong.
    pub fn doubts(&self) -> Doubts {
        Doubts {
            q: self.entries.changed(),
            ability_effect: self.ability.effect,
            hierarchy: self.exceptions.breaking.clone(),
            labels: self.exceptions.mislabelled.clone(),
        }
    }
}
