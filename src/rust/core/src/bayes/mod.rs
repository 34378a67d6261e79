//! The Bayesian calibration: a monotone G-DINA model whose priors are learnt across the test.
//!
//! A sweep draws the students' profiles (`listed`, `skillwise`, `histories`), the population (`shares`,
//! `factor`, `groups`, `growth`), each item (`item`, `shape`) and the items' common priors (`quality`, `census`).
//! An `ensemble` of short chains makes the model, and the `critic` says how far to trust it.

mod anchor;
mod census;
mod chain;
#[cfg(test)]
mod cohort_tests;
mod cost;
mod critic;
mod effects;
mod effort;
mod ensemble;
mod factor;
mod groups;
mod growth;
mod histories;
mod item;
mod items;
mod listed;
mod parts;
mod quality;
mod rates;
mod shape;
mod shares;
mod skillwise;
mod spread;
mod tally;
#[cfg(test)]
mod tests;
mod weights;

use ndarray::{Array2, Axis};

pub use self::anchor::Anchor;
use self::anchor::Pins;
use self::chain::{Chains, Sampler};
pub use self::critic::{validate_q, Doubts, Validation};
use self::critic::{Critic, Verdict};
use self::effort::Effort;
use self::ensemble::Ensemble;
use self::factor::Factor;
use self::groups::{Groups, ListedGroups};
use self::growth::Growth;
use self::histories::Histories;
use self::items::Items;
use self::listed::Listed;
pub use self::rates::{Intervals, Rates};
use self::shares::Shares;
use self::skillwise::Skillwise;
use self::weights::Weights;
use crate::error::ensure;
use crate::likelihood::ProfileSpace;
use crate::model::{Model, Scoring};
use crate::observations::Collapsed;
use crate::random::stream;
use crate::{Arrangement, Observations, Progress, Result, Test};

/// The chains are compared on this many students, or on as many as the critic needs.
const WATCHED_STUDENTS: usize = 1000;
/// With a larger Monte Carlo error in some skill's probabilities, another seed could tell another story.
const SETTLED_ERROR: f64 = 0.025;
/// Each group needs its own shares, so profiles are listed only up to this many for each of its students.
const PROFILES_PER_STUDENT: usize = 64;

#[derive(Debug, Clone, Copy)]
pub struct Settings {
    pub seed: u64,
    /// Chains are added until the mean Monte Carlo error of a student's probability is below this.
    pub tolerance: f64,
    /// Over all chains. By default it depends on the number of students.
    pub max_sweeps: Option<usize>,
    /// With more permitted profiles than this, or than are worth their cost, skills are drawn one at a time.
    pub max_listed: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self { seed: 1, tolerance: 0.0065, max_sweeps: None, max_listed: 1024 }
    }
}

#[derive(Debug, Clone)]
pub struct Calibration {
    pub model: Model,
    /// Over all chains.
    pub sweeps: usize,
    pub converged: bool,
    /// For each skill, a 95% interval of the share of these students who master it.
    pub rate_interval: Array2<f64>,
    /// By group and occasion, before any allowance for misfit.
    pub rates: Rates,
    pub doubts: Doubts,
}

fn logistic(logit: f64) -> f64 {
    1.0 / (1.0 + (-logit).exp())
}

pub fn calibrate(
    test: &Test,
    observations: &Observations,
    anchor: Option<Anchor>,
    settings: Settings,
    progress: Progress,
) -> Result<Calibration> {
    test.check(observations)?;
    ensure(observations.n_students() > 0, "there is nothing to calibrate on")?;
    let arrangement = Arrangement::of_responses(test.q(), observations.responses());
    let data = arrangement.observations(observations, progress)?.collapse(progress)?;
    let pins = anchor.map(|anchor| Pins::new(anchor, test, &arrangement)).transpose()?;
    let found =
        calibrate_arranged(&arrangement.test(test)?, &data, pins.as_ref(), settings, progress)?;
    let back = arrangement.inverse();
    Ok(Calibration {
        model: found.model.arranged(&back)?,
        rate_interval: found.rate_interval.select(Axis(0), &back.skills),
        rates: found.rates.with_skills(&back.skills),
        doubts: found.doubts.arranged(&back),
        ..found
    })
}

fn calibrate_arranged(
    test: &Test,
    data: &Collapsed,
    pins: Option<&Pins>,
    settings: Settings,
    progress: Progress,
) -> Result<Calibration> {
    // The same students for every seed, so that their choice adds nothing to the seed's say.
    let n_watched = WATCHED_STUDENTS.max(critic::students_needed(data));
    let watched = data.select(&data.sample(n_watched, &mut stream(0, 0))?)?.collapse(progress)?;
    let assessed = test.assessed_by(&data.rows);
    let (ensemble, effort) = sample(test, (data, &watched), pins, settings, progress.part(0.75))?;

    let mastery = ensemble.mastery.mean();
    let sharpest = pins.map_or(vec![1.0; test.n_skills()], |pins| pins.sharpness.clone());
    let critic = Critic { test, students: &watched, mastery: mastery.view(), assessed, sharpest };
    let Verdict { sharpness, rate_shifts, doubts } =
        critic.judge(&ensemble.ends, settings, progress.part(0.25))?;

    let (overall, rates) = rates::Layout::new(data, test.n_skills())
        .summarise(ensemble.traces.iter().flat_map(|trace| &trace.rates));
    let rate_interval = Array2::from_shape_fn((test.n_skills(), 2), |(skill, end)| {
        // The critic moves the rate that the probabilities imply, and the interval stretches with it.
        let shift = rate_shifts[skill];
        ([&overall.lower, &overall.upper][end][[0, skill]] + [shift.min(0.0), shift.max(0.0)][end])
            .clamp(0.0, 1.0)
    });
    let n_chains = ensemble.traces.len();
    let converged = effort.is_full && ensemble.errors().iter().all(|&e| e <= SETTLED_ERROR);
    let n_draws = n_chains * effort.scoring_draws_per_chain(n_chains);
    let draws = ensemble.traces.into_iter().flat_map(|trace| trace.draws).collect();
    Ok(Calibration {
        model: Model::new(test.clone(), draws)?.with(Scoring { n_draws, sharpness, assessed })?,
        sweeps: effort.sweeps(n_chains),
        converged,
        rate_interval,
        rates,
        doubts,
    })
}

/// Runs the chains, with the population that the students call for, and with the profiles listed
/// if there are few enough.
fn sample(
    test: &Test,
    (data, watched): (&Collapsed, &Collapsed),
    pins: Option<&Pins>,
    settings: Settings,
    progress: Progress,
) -> Result<(Ensemble, Effort)> {
    let (hierarchy, watched) = (test.hierarchy(), (watched, test.assessed_by(&data.rows)));
    let (n_groups, n_occasions) = data.rows.context().shape();
    let affordable = match (n_groups, n_occasions) {
        (2.., 1) => PROFILES_PER_STUDENT * data.n_students() / n_groups,
        _ => usize::MAX,
    };
    let most_listed = cost::most_listed(test, data.rows.responses()).min(affordable);
    let profiles = hierarchy.profiles(settings.max_listed.min(most_listed));
    let space = profiles.map(|listed| ProfileSpace::new(test, listed.into())).transpose()?;
    let drawn_whole = space.as_ref().filter(|_| n_occasions == 1);

    let n_values = test.n_cells() + (n_groups * n_occasions - 1) * test.n_skills();
    let effort =
        Effort::new(data.n_students(), n_values, drawn_whole.is_some(), settings.max_sweeps);
    let is_log = drawn_whole.is_none() && cost::is_log(data.rows.responses());
    let effort = if is_log && settings.max_sweeps.is_none() {
        effort.for_log(data.n_students())
    } else {
        effort
    };
    let items = Items::starts(test, &data.rows.responses().tally(|row| data.counts[row]));
    let sampler = &Sampler { test, data, effort, items, pins };
    let ensemble = match (drawn_whole, n_groups * n_occasions > 1) {
        (Some(space), false) => {
            let population = Shares::new(space.profiles(), hierarchy);
            let enrol = |data: &Collapsed| Listed::new(space, data, progress);
            Ensemble::run(&Chains { sampler, population, enrol }, watched, settings, progress)
        }
        (None, false) => {
            let population = Factor::new(hierarchy);
            let enrol = |data: &Collapsed| Ok(Skillwise::new(test, Weights::new(data)));
            Ensemble::run(&Chains { sampler, population, enrol }, watched, settings, progress)
        }
        (Some(space), true) => {
            let population =
                Groups::new(Shares::new(space.profiles(), hierarchy), data, test.n_skills());
            let enrol = |data: &Collapsed| Listed::new(space, data, progress).map(ListedGroups);
            Ensemble::run(&Chains { sampler, population, enrol }, watched, settings, progress)
        }
        (None, true) => {
            let population =
                Growth::new(hierarchy, data, space.as_ref().map(ProfileSpace::profiles));
            let enrol = |data: &Collapsed| Ok(Histories::new(test, data));
            Ensemble::run(&Chains { sampler, population, enrol }, watched, settings, progress)
        }
    };
    Ok((ensemble?, effort))
}
