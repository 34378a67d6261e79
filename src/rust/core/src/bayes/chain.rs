//! One Markov chain, and what it leaves behind.

use super::effort::{Effort, WARM_UP_STUDENTS};
use super::items::{Items, Pace};
use super::parts::{Drawer, Learner};
use crate::model::{is_evenly_chosen, Draw};
use crate::observations::Collapsed;
use crate::random::Generator;
use crate::{Progress, Result, Test};

/// Each chain records its mastery rates this often.
const RATES: usize = 48;
/// The sweeps at the start of a chain in which only the items' shapes move.
const SHAPING_SWEEPS: usize = 24;

fn pace(sweep: usize, effort: Effort, data: &Collapsed) -> Pace {
    match sweep < SHAPING_SWEEPS.min((effort.warm_up + effort.burn_in) / 4) {
        true => Pace::SHAPES_FIRST,
        false => Pace::for_students(data.n_students()),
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
    /// For some of the sweeps, the share of the students who held each skill.
    pub rates: Vec<Vec<f64>>,
}

/// What the chains of one calibration have in common.
pub(super) struct Sampler<'a, P, F> {
    pub test: &'a Test,
    pub data: &'a Collapsed,
    pub effort: Effort,
    /// Chains take these in turn.
    pub items: [Items; 2],
    pub population: P,
    /// Makes the drawer of some students' profiles.
    pub enrol: F,
}

impl<P, D, F> Sampler<'_, P, F>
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
        let (burn_in, kept) = (self.effort.burn_in, self.effort.kept(chain));
        let mut state = self.warmed_up(chain, rng, progress)?;
        let mut drawer = (self.enrol)(self.data)?;
        let mut trace = Trace { draws: Vec::new(), rates: Vec::new() };
        for sweep in 0..burn_in + kept {
            let pace = pace(self.effort.warm_up + sweep, self.effort, self.data);
            let masters = self.sweep(&mut state, &mut drawer, (self.data, pace), rng, progress)?;
            progress.advance(1.0 / (burn_in + kept) as f64)?;
            let Some(place) = sweep.checked_sub(burn_in) else { continue };
            if is_evenly_chosen(place, n_draws, kept) {
                let (success, population) = (state.items.success(), state.population.population());
                trace.draws.push(Draw { success, population, chain });
            }
            if is_evenly_chosen(place, RATES, kept) {
                let rate = |&masters: &u32| f64::from(masters) / self.data.n_students() as f64;
                trace.rates.push(masters.iter().map(rate).collect());
            }
        }
        Ok((trace, state))
    }

    /// Each chain warms up on students of its own, lest one sample lead them all to its mode.
    fn warmed_up(&self, chain: usize, rng: &mut Generator, progress: Progress) -> Result<State<P>> {
        let mut state =
            State { items: self.items[chain % 2].clone(), population: self.population.clone() };
        if self.effort.warm_up == 0 {
            return Ok(state);
        }
        let few =
            self.data.select(&self.data.sample(WARM_UP_STUDENTS, rng)?)?.collapse(progress)?;
        let mut drawer = (self.enrol)(&few)?;
        for sweep in 0..self.effort.warm_up {
            self.sweep(
                &mut state,
                &mut drawer,
                (&few, pace(sweep, self.effort, &few)),
                rng,
                progress,
            )?;
        }
        Ok(State { items: state.items.loosened(), ..state })
    }

    /// Returns the students who hold each skill.
    fn sweep(
        &self,
        State { items, population }: &mut State<P>,
        drawer: &mut D,
        (data, pace): (&Collapsed, Pace),
        rng: &mut Generator,
        progress: Progress,
    ) -> Result<Vec<u32>> {
        let drawn = drawer.draw(data, &items.success(), population, rng, progress)?;
        population.update(&drawn.counts, rng);
        items.update(self.test, &drawn.tallies, None, pace, rng);
        Ok(drawn.masters)
    }
}
