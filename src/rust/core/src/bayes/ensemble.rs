//! Chains that are run in rounds, until they agree about the students.

use ndarray::Array1;
use rayon::prelude::*;

use super::chain::{Chains, State, Trace};
use super::effort::{chains_wanted, Average};
use super::factor::Factor;
use super::parts::{Drawer, Learner};
use super::{Settings, SETTLED_ERROR};
use crate::model::{evenly_chosen, Model, Scoring};
use crate::observations::Collapsed;
use crate::random::stream;
use crate::{Progress, Result, SkillSet};

pub(super) struct Ensemble {
    pub traces: Vec<Trace>,
    /// Where each chain stopped.
    pub ends: Vec<State<Factor>>,
    /// The chains' mastery probabilities for the watched students.
    pub mastery: Average,
    assessed: SkillSet,
}

impl Ensemble {
    /// Judges agreement on the `assessed` skills of the `watched` students.
    pub fn run<P, D, F>(
        chains: &Chains<P, F>,
        (watched, assessed): (&Collapsed, SkillSet),
        settings: Settings,
        mut progress: Progress,
    ) -> Result<Self>
    where
        P: Learner + Into<Factor>,
        D: Drawer<Population = P>,
        F: Fn(&Collapsed) -> Result<D> + Sync,
    {
        let (sampler, effort) = (chains.sampler, chains.sampler.effort);
        let mastery = Average::new((watched.n_students(), sampler.test.n_skills()));
        let mut all = Self { traces: Vec::new(), ends: Vec::new(), mastery, assessed };
        let mut wanted = effort.fewest_chains;
        while all.traces.len() < wanted {
            // The end is not known in advance, so each round gets half of the progress that is left.
            progress = progress.part(0.5);
            let (round, n_draws) = (all.traces.len()..wanted, effort.draws_per_chain(wanted));
            let part = progress.part(1.0 / round.len() as f64);
            for trace in &mut all.traces {
                trace.draws = evenly_chosen(&trace.draws, n_draws).cloned().collect();
                trace.rates = evenly_chosen(&trace.rates, n_draws).cloned().collect();
            }
            let runs = round.into_par_iter().map(|chain| {
                let rng = &mut stream(settings.seed, chain as u64);
                let (trace, end) = chains.run(chain, n_draws, rng, part)?;
                let scoring = Scoring {
                    n_draws: effort.scoring_draws_per_chain(wanted),
                    ..Scoring::plain(sampler.test, n_draws)
                };
                let model = Model::new(sampler.test.clone(), trace.draws.clone())?.with(scoring)?;
                let opinion = model.posterior(&watched.rows, None, part.part(0.0))?.mastery;
                Ok((trace, end, watched.expand(opinion.view(), part)?))
            });
            for (trace, end, opinion) in runs.collect::<Result<Vec<_>>>()? {
                all.traces.push(trace);
                all.ends.push(State { items: end.items, population: end.population.into() });
                all.mastery.add(&opinion);
            }
            let error = error_to_reduce(&all.errors(), settings.tolerance);
            wanted = chains_wanted(wanted, error, settings.tolerance, effort.most_chains);
        }
        progress.advance(1.0)?;
        Ok(all)
    }

    /// For each assessed skill, the mean Monte Carlo standard error of a student's probability.
    pub fn errors(&self) -> Array1<f64> {
        let errors = self.mastery.errors();
        self.assessed.iter().map(|skill| errors[skill]).collect()
    }
}

/// The skills' mean error. Once that is tolerable it is the worst skill's, which a mean over many
/// skills can hide, on the scale on which the default tolerance just settles it.
fn error_to_reduce(errors: &Array1<f64>, tolerance: f64) -> f64 {
    match errors.mean().unwrap_or(0.0) {
        mean if mean > tolerance => mean,
        _ => errors.fold(0.0, |a, &b| b.max(a)) * Settings::default().tolerance / SETTLED_ERROR,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_unsettled_skill_among_many_asks_for_more_chains() {
        let tolerance = Settings::default().tolerance;
        let asks_for_more = |worst| {
            let errors = [vec![0.001; 19], vec![worst]].concat();
            error_to_reduce(&errors.into(), tolerance) > tolerance
        };
        assert!(asks_for_more(1.1 * SETTLED_ERROR) && !asks_for_more(0.9 * SETTLED_ERROR));
    }
}
