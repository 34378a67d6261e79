//! The Bayesian calibration: a monotone G-DINA model whose priors are learnt across the test.
//!
//! A sweep draws the students' profiles (`students`), the population (`shares`,
//! `factor`), each item (`item`, `shape`) and the items' common priors (`quality`, `census`).

mod census;
mod chain;
mod factor;
mod item;
mod quality;
mod shape;
mod shares;
mod students;
#[cfg(test)]
mod tests;

use ndarray::{Array2, Axis};
use rayon::prelude::*;

use self::chain::Chain;
use self::students::{Listed, Skillwise, Students};

use crate::error::ensure;
use crate::likelihood::ProfileSpace;
use crate::model::Model;
use crate::observations::Collapsed;
use crate::random::stream;
use crate::{Arrangement, Observations, Progress, Result, Test};

/// One chain starts from additive items and one from nearly conjunctive items, so that their
/// agreement means something. Their number is fixed, so the number of threads changes nothing.
const STARTING_POWERS: [i32; 2] = [1, 6];
const MIN_SWEEPS: usize = 500;
/// Larger samples first run on this many of their students, to find the posterior cheaply.
const WARM_UP_STUDENTS: usize = 2000;
const WARM_UP_SWEEPS: usize = 300;
/// After a warm-up, the first round draws about this many profiles, in 40 to 100 sweeps.
const FIRST_ROUND_PROFILES: usize = 10_000_000;
/// The sharper the posterior, the fewer draws describe it: a chain gives this many, over the number of students.
const STUDENT_DRAWS: usize = 30_000;
/// The most probabilities in a chain's draws. Only dozens of items with 12 skills each reach it.
const MAX_DRAWN_CELLS: usize = 1 << 24;
/// The probability beyond each end of a mastery rate's interval.
const TAIL: f64 = 0.025;

#[derive(Debug, Clone, Copy)]
pub struct Settings {
    pub seed: u64,
    /// The chains stop once the Monte Carlo error of the mastery rates is below this.
    pub tolerance: f64,
    pub max_sweeps: usize,
    /// With more permitted profiles than this, skills are drawn one at a time.
    pub max_listed: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self { seed: 1, tolerance: 0.005, max_sweeps: 1600, max_listed: 1024 }
    }
}

#[derive(Debug, Clone)]
pub struct Calibration {
    pub model: Model,
    /// In each chain.
    pub sweeps: usize,
    /// The Monte Carlo standard error of the mastery rates, as a root mean square over skills.
    pub error: f64,
    /// For each skill, the central 95% interval of the share of these students who master it.
    pub rate_interval: Array2<f64>,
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
    let arrangement = Arrangement::of_responses(test.q(), observations.responses());
    let data = arrangement.observations(observations, progress)?.collapse(progress)?;
    let found = sample(&arrangement.test(test)?, &data, settings, progress)?;
    let back = arrangement.inverse();
    Ok(Calibration {
        model: found.model.arranged(&back)?,
        rate_interval: found.rate_interval.select(Axis(0), &back.skills),
        ..found
    })
}

fn sample(
    test: &Test,
    data: &Collapsed,
    settings: Settings,
    progress: Progress,
) -> Result<Calibration> {
    ensure(data.n_students() > 0 && settings.max_sweeps > 0, "there is nothing to calibrate on")?;
    let profiles = test.hierarchy().profiles(settings.max_listed);
    let space = profiles.map(|profiles| ProfileSpace::new(test, profiles.into())).transpose()?;
    let few = (data.n_students() > 2 * WARM_UP_STUDENTS).then(|| {
        let students = data.sample(WARM_UP_STUDENTS, &mut stream(settings.seed, 0))?;
        data.select(&students)?.collapse(progress)
    });
    let few = few.transpose()?;
    let first = few.as_ref().unwrap_or(data);
    let mut chains = Vec::new();
    for (number, power) in STARTING_POWERS.into_iter().enumerate() {
        let students: Box<dyn Students> = match &space {
            Some(space) => Box::new(Listed::new(space, first, progress)?),
            None => Box::new(Skillwise::new(test, first)),
        };
        let rng = stream(settings.seed, number as u64 + 1);
        chains.push(Chain::new(number, test, students, first.n_students(), power, rng));
    }

    let n_draws = draws_per_chain(data.n_students(), test.n_cells());
    let mut planned = MIN_SWEEPS;
    if few.is_some() {
        chains.par_iter_mut().try_for_each(|chain| {
            chain
                .run(WARM_UP_SWEEPS, 1, progress.part(0.0))
                .and_then(|()| chain.enrol(data, progress))
        })?;
        planned = (FIRST_ROUND_PROFILES / data.n_students()).clamp(40, 100);
    }
    let (sweeps, error) = run_until_settled(&mut chains, planned, n_draws, settings, progress)?;

    let draws = chains.iter().flat_map(|chain| chain.draws(n_draws)).collect();
    Ok(Calibration {
        model: Model::new(test.clone(), draws)?,
        sweeps,
        error,
        rate_interval: rate_interval(&chains, test.n_skills()),
    })
}

fn draws_per_chain(n_students: usize, n_cells: usize) -> usize {
    (STUDENT_DRAWS / n_students).clamp(8, 128).min(MAX_DRAWN_CELLS.div_ceil(n_cells))
}

/// Lengthens the chains by half until they agree. Returns their length and their error.
fn run_until_settled(
    chains: &mut [Chain],
    mut planned: usize,
    n_draws: usize,
    settings: Settings,
    mut progress: Progress,
) -> Result<(usize, f64)> {
    let mut sweeps = 0;
    loop {
        let more = planned.min(settings.max_sweeps) - sweeps;
        // The end is not known in advance, so each round gets half of the progress that is left.
        progress = progress.part(0.5);
        chains.par_iter_mut().try_for_each(|chain| {
            chain.run(more, n_draws, progress.part(1.0 / STARTING_POWERS.len() as f64))
        })?;
        sweeps += more;
        let error = monte_carlo_error(chains);
        if error <= settings.tolerance || sweeps == settings.max_sweeps {
            progress.advance(1.0)?;
            return Ok((sweeps, error));
        }
        planned = sweeps * 3 / 2;
    }
}

/// By batch means over all chains, so that both drift and disagreement count.
fn monte_carlo_error(chains: &[Chain]) -> f64 {
    const BATCHES_PER_CHAIN: usize = 4;
    let batches: Vec<&[Vec<f64>]> = chains
        .iter()
        .flat_map(|chain| chain.rates().chunks(chain.rates().len().div_ceil(BATCHES_PER_CHAIN)))
        .collect();
    let means = Array2::from_shape_fn((batches.len(), batches[0][0].len()), |(batch, skill)| {
        batches[batch].iter().map(|rates| rates[skill]).sum::<f64>() / batches[batch].len() as f64
    });
    let variances = means.var_axis(Axis(0), 1.0);
    (variances.sum() / (variances.len() * batches.len()) as f64).sqrt()
}

fn rate_interval(chains: &[Chain], n_skills: usize) -> Array2<f64> {
    let mut interval = Array2::zeros((n_skills, 2));
    for (skill, mut bounds) in interval.rows_mut().into_iter().enumerate() {
        let mut rates: Vec<f64> =
            chains.iter().flat_map(Chain::rates).map(|rates| rates[skill]).collect();
        rates.sort_unstable_by(f64::total_cmp);
        let tail = (rates.len() as f64 * TAIL) as usize;
        (bounds[0], bounds[1]) = (rates[tail], rates[rates.len() - 1 - tail]);
    }
    interval
}
