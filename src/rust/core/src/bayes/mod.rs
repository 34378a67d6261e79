//! The Bayesian calibration: a monotone G-DINA model whose priors are learnt across the test.
//!
//! A sweep draws the students' profiles (`listed`, `skillwise`), the population (`shares`,
//! `factor`), each item (`item`, `shape`) and the items' common priors (`quality`, `census`).
//! An `ensemble` of short chains makes the model, and the `critic` says how far to trust it.

mod census;
mod chain;
mod critic;
mod effort;
mod ensemble;
mod factor;
mod item;
mod items;
mod listed;
mod parts;
mod quality;
mod shape;
mod shares;
mod skillwise;
mod tally;
#[cfg(test)]
mod tests;

use ndarray::{Array2, Axis};

use self::chain::Sampler;
pub use self::critic::{validate_q, Doubts, Validation};
use self::critic::{Critic, Verdict};
use self::effort::Effort;
use self::ensemble::Ensemble;
use self::factor::Factor;
use self::items::Items;
use self::listed::Listed;
use self::shares::Shares;
use self::skillwise::Skillwise;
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

#[derive(Debug, Clone, Copy)]
pub struct Settings {
    pub seed: u64,
    /// Chains are added until the mean Monte Carlo error of a student's probability is below this.
    pub tolerance: f64,
    /// Over all chains. By default it depends on the number of students.
    pub max_sweeps: Option<usize>,
    /// With more permitted profiles than this, skills are drawn one at a time.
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
    pub doubts: Doubts,
}

fn logistic(logit: f64) -> f64 {
    1.0 / (1.0 + (-logit).exp())
}

pub fn calibrate(
    test: &Test,
    observations: &Observations,
    settings: Settings,
    progress: Progress,
) -> Result<Calibration> {
    test.check(observations)?;
    ensure(observations.n_students() > 0, "there is nothing to calibrate on")?;
    let arrangement = Arrangement::of_responses(test.q(), observations.responses());
    let data = arrangement.observations(observations, progress)?.collapse(progress)?;
    let found = calibrate_arranged(&arrangement.test(test)?, &data, settings, progress)?;
    let back = arrangement.inverse();
    Ok(Calibration {
        model: found.model.arranged(&back)?,
        rate_interval: found.rate_interval.select(Axis(0), &back.skills),
        doubts: found.doubts.arranged(&back),
        ..found
    })
}

fn calibrate_arranged(
    test: &Test,
    data: &Collapsed,
    settings: Settings,
    progress: Progress,
) -> Result<Calibration> {
    // The same students for every seed, so that their choice adds nothing to the seed's say.
    let n_watched = WATCHED_STUDENTS.max(critic::students_needed(test, data));
    let watched = data.select(&data.sample(n_watched, &mut stream(0, 0))?)?.collapse(progress)?;
    let assessed = test.assessed_by(&data.rows);
    let (ensemble, effort) = sample(test, data, &watched, settings, progress.part(0.75))?;

    let mastery = ensemble.mastery.mean();
    let critic = Critic { test, students: &watched, mastery: mastery.view(), assessed };
    let Verdict { sharpness, rate_shifts, doubts } =
        critic.judge(&ensemble.ends, settings, progress.part(0.25))?;

    let rate_interval = Array2::from_shape_fn((test.n_skills(), 2), |(skill, end)| {
        // The critic moves the rate that the probabilities imply, and the interval stretches with it.
        let shift = rate_shifts[skill];
        (ensemble.rate_interval(skill)[end] + [shift.min(0.0), shift.max(0.0)][end]).clamp(0.0, 1.0)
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
        doubts,
    })
}

/// Runs the chains, with the profiles listed if there are few enough.
fn sample(
    test: &Test,
    data: &Collapsed,
    watched: &Collapsed,
    settings: Settings,
    progress: Progress,
) -> Result<(Ensemble, Effort)> {
    let (hierarchy, watched) = (test.hierarchy(), (watched, test.assessed_by(&data.rows)));
    let profiles = hierarchy.profiles(settings.max_listed);
    let effort =
        Effort::new(data.n_students(), test.n_cells(), profiles.is_some(), settings.max_sweeps);
    let items = Items::starts(test, &data.rows.responses().tally(|row| data.counts[row]));
    let ensemble = if let Some(profiles) = profiles {
        let space = ProfileSpace::new(test, profiles.into())?;
        let population = Shares::new(space.profiles(), hierarchy);
        let enrol = |data: &Collapsed| Listed::new(&space, data, progress);
        Ensemble::run(
            &Sampler { test, data, effort, items, population, enrol },
            watched,
            settings,
            progress,
        )
    } else {
        let (population, enrol) =
            (Factor::new(hierarchy), |_: &Collapsed| Ok(Skillwise::new(test)));
        Ensemble::run(
            &Sampler { test, data, effort, items, population, enrol },
            watched,
            settings,
            progress,
        )
    };
    Ok((ensemble?, effort))
}
