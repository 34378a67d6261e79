//! One Markov chain, and what it leaves behind.

use super::anchor::Pins;
use super::effort::{Effort, WARM_UP_ANSWERS, WARM_UP_GROUPS, WARM_UP_STUDENTS};
use super::items::{Items, Pace};
use super::parts::{Drawer, Learner};
use super::rates::{Layout, Snapshot};
use crate::model::{is_evenly_chosen, Draw};
use crate::observations::Collapsed;
use crate::random::Generator;
use crate::{Progress, Result, SkillSet, Test};

/// The sweeps at the start of a chain in which only the items' shapes move.
const SHAPING_SWEEPS: usize = 24;

fn pace(sweep: usize, effort: Effort, usual: Pace) -> Pace {
    match sweep < SHAPING_SWEEPS.min((effort.warm_up + effort.burn_in) / 4) {
        true => Pace::SHAPES_FIRST,
        false => usual,
    }
}

/// The parameters at one point of a chain.
#[derive(Debug, Clone)]
pub(super) struct State<P> {
    pub items: Items,
    pub population: P,
}

/// What a chain saw after its burn-in.
pub(super) struct Trace {
    pub draws: Vec<Draw>,
    /// One for each draw.
    pub rates: Vec<Snapshot>,
}

/// What the chains of one calibration have in common.
pub(super) struct Sampler<'a> {
    pub test: &'a Test,
    pub data: &'a Collapsed,
    pub effort: Effort,
    /// Chains take these in turn.
    pub items: [Items; 2],
    pub pins: Option<&'a Pins<'a>>,
}

/// A sampler with one kind of population.
pub(super) struct Chains<'a, P, F> {
    pub sampler: &'a Sampler<'a>,
    pub population: P,
    /// Makes the drawer of some students' profiles.
    pub enrol: F,
}

impl<P, D, F> Chains<'_, P, F>
where
    P: Learner,
    D: Drawer<Population = P>,
    F: Fn(&Collapsed) -> Result<D>,
{
    /// Runs chain number `chain`, and keeps `n_draws` of it.
    pub fn run(
        &self,
        chain: usize,
        n_draws: usize,
        rng: &mut Generator,
        progress: Progress,
    ) -> Result<(Trace, State<P>)> {
        let &Sampler { test, data, effort, .. } = self.sampler;
        let (burn_in, kept) = (effort.burn_in, effort.kept(chain));
        let mut state = self.warmed_up(chain, rng, progress)?;
        let (mut drawer, layout) = ((self.enrol)(data)?, Layout::new(data, test.n_skills()));
        let mut trace = Trace { draws: Vec::new(), rates: Vec::new() };
        let usual = Pace::for_data(data);
        for sweep in 0..burn_in + kept {
            let at = (chain, effort.warm_up + sweep);
            let profiles = self.sweep(&mut state, (&mut drawer, data, usual), at, rng, progress)?;
            progress.advance(1.0 / (burn_in + kept) as f64)?;
            if sweep
                .checked_sub(burn_in)
                .is_some_and(|place| is_evenly_chosen(place, n_draws, kept))
            {
                let (population, cohorts) = state.population.population();
                trace.draws.push(Draw {
                    success: state.items.success(),
                    population,
                    cohorts,
                    chain,
                });
                trace.rates.push(layout.snapshot(&profiles));
            }
        }
        Ok((trace, state))
    }

    /// Each chain warms up on students of its own, lest one sample lead them all to its mode.
    fn warmed_up(&self, chain: usize, rng: &mut Generator, progress: Progress) -> Result<State<P>> {
        let Sampler { data, effort, items, .. } = self.sampler;
        let mut state =
            State { items: items[chain % 2].clone(), population: self.population.clone() };
        if effort.warm_up == 0 {
            return Ok(state);
        }
        let wanted = data.rows.responses().students_for(WARM_UP_ANSWERS);
        let few = data.sample_groups((wanted.max(WARM_UP_STUDENTS), WARM_UP_GROUPS), rng)?;
        let few = data.select(&few)?.collapse(progress)?;
        let (mut drawer, usual) = ((self.enrol)(&few)?, Pace::for_data(&few));
        for sweep in 0..effort.warm_up {
            self.sweep(&mut state, (&mut drawer, &few, usual), (chain, sweep), rng, progress)?;
        }
        Ok(State { items: state.items.loosened(), ..state })
    }

    /// Returns the profiles drawn.
    fn sweep(
        &self,
        State { items, population }: &mut State<P>,
        (drawer, data, usual): (&mut D, &Collapsed, Pace),
        (chain, sweep): (usize, usize),
        rng: &mut Generator,
        progress: Progress,
    ) -> Result<Vec<SkillSet>> {
        let Sampler { effort, pins, .. } = *self.sampler;
        pins.inspect(|pins| pins.apply(items, chain, sweep));
        let drawn = drawer.draw(data, &items.success(), population, rng, progress)?;
        population.update(&drawn.counts, rng);
        items.update(&drawn.tallies, None, pace(sweep, effort, usual), rng);
        Ok(drawn.profiles)
    }
}
