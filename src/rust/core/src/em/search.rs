//! The search among starts for the highest maximum.

use rayon::prelude::*;

use super::climb::Climb;
use super::problem::{Parameters, Problem};
use crate::likelihood::{Expectation, Sample};

use crate::random::stream;
use crate::{ItemModel, Progress, Result};

#[derive(Debug, Clone, Copy)]
pub struct Settings {
    pub model: ItemModel,
    /// EM has converged when a step moves no probability or share by more than this.
    pub tolerance: f64,
    /// The most E-steps from any one start.
    pub max_iterations: usize,
    pub starts: usize,
    pub seed: u64,
}

/// The E-steps by the end of the first heat and of the second.
const HEATS: [usize; 2] = [22, 49];
/// Within a heat, a start that moves less than this has shown what it can do.
const HEAT_TOLERANCE: f64 = 1e-3;
/// Empty profiles are refilled until that gains less log-likelihood than this.
const SMALLEST_GAIN: f64 = 0.05;

/// Every start climbs for a while, a quarter of them for longer, and an eighth to the top. The
/// first start always goes on as well, so that more starts never end lower than one.
pub(super) fn race(
    problem: &Problem,
    sample: &Sample,
    settings: Settings,
    progress: Progress,
) -> Result<Climb> {
    let heat = |steps: usize| Settings {
        tolerance: settings.tolerance.max(HEAT_TOLERANCE),
        max_iterations: settings.max_iterations.min(steps),
        ..settings
    };
    let starts = (0..settings.starts).into_par_iter().map(|index| {
        let mut expectation = Expectation::new(sample, progress);
        let start = match index {
            0 => first_start(problem, &mut expectation)?,
            _ => problem.start(problem.model, Some(stream(settings.seed, index as u64))),
        };
        let mut climb = Climb::new(problem, &mut expectation, start)?;
        let mut steps =
            Steps::new(problem, expectation, progress.part(0.4 / settings.starts as f64));
        steps.converge(&mut climb, heat(HEATS[0]))?;
        steps.finish().map(|()| climb)
    });
    let mut climbs = starts.collect::<Result<Vec<_>>>()?;

    for (divisor, is_final) in [(4, false), (8, true)] {
        rank(problem, &mut climbs[1..]);
        climbs.truncate(1 + settings.starts.div_ceil(divisor));
        let part = progress.part(0.3 / climbs.len() as f64);
        climbs.par_iter_mut().try_for_each(|climb| {
            let mut steps = Steps::new(problem, Expectation::new(sample, progress), part);
            if is_final {
                steps.reach_the_top(climb, settings)?;
            } else {
                steps.converge(climb, heat(HEATS[1]))?;
            }
            steps.finish()
        })?;
    }
    rank(problem, &mut climbs);
    Ok(climbs.swap_remove(0))
}

/// G-DINA starts from whichever of its three special cases fits best, as in the GDINA package.
fn first_start(problem: &Problem, expectation: &mut Expectation) -> Result<Parameters> {
    if problem.model != ItemModel::Gdina {
        return Ok(problem.start(problem.model, None));
    }
    let mut starts = Vec::new();
    for shape in [ItemModel::Dina, ItemModel::Dino, ItemModel::Acdm] {
        let start = problem.start(shape, None);
        starts.push((expectation.counts(&start.success, &start.shares)?.log_likelihood, start));
    }
    Ok(starts.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).expect("there are three").1)
}

/// Puts the best first: by the skills that keep their meaning, then by likelihood.
fn rank(problem: &Problem, climbs: &mut [Climb]) {
    climbs.sort_by(|a, b| b.point.log_likelihood.total_cmp(&a.point.log_likelihood));
    climbs.sort_by_cached_key(|climb| problem.lost_skills(&climb.point).count());
}

/// One start's steps in one round of the race.
struct Steps<'a> {
    problem: &'a Problem,
    expectation: Expectation<'a>,
    progress: Progress<'a>,
    /// The number of steps is unknown, so each reports a fixed part of what is left.
    left: f64,
}

impl<'a> Steps<'a> {
    fn new(problem: &'a Problem, expectation: Expectation<'a>, progress: Progress<'a>) -> Self {
        Self { problem, expectation, progress, left: 1.0 }
    }

    fn converge(&mut self, climb: &mut Climb, settings: Settings) -> Result<()> {
        while climb.change() > settings.tolerance && climb.iterations < settings.max_iterations {
            climb.advance(self.problem, &mut self.expectation, settings.max_iterations)?;
            self.progress.advance(0.02 * self.left)?;
            self.left *= 0.98;
        }
        Ok(())
    }

    /// Converges, and goes on from there for as long as an emptied profile has something to add.
    fn reach_the_top(&mut self, climb: &mut Climb, settings: Settings) -> Result<()> {
        let mut before = f64::NEG_INFINITY;
        loop {
            self.converge(climb, settings)?;
            let is_worth_it = climb.point.log_likelihood - before > SMALLEST_GAIN
                && climb.iterations + Climb::REFILL_STEPS <= settings.max_iterations;
            before = climb.point.log_likelihood;
            if !is_worth_it || !climb.refill(self.problem, &mut self.expectation)? {
                return Ok(());
            }
        }
    }

    fn finish(self) -> Result<()> {
        self.progress.advance(self.left)
    }
}
