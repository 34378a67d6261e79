//! EM from one starting point, accelerated by squared extrapolation (Varadhan and Roland, 2008).

use super::additive::MARGIN;
use super::problem::{Parameters, Problem};
use crate::likelihood::Expectation;
use crate::Result;

/// A leap empties a shrinking profile that is left with fewer students than this.
/// Empty profiles cost the E-step nothing, and with many skills most end up empty.
const FEWEST_STUDENTS: f64 = 0.05;
/// A share too small to change any likelihood, which shows whether an empty profile would grow.
const PROBE_SHARE: f64 = 1e-30;
/// An empty profile returns if an EM step would multiply its share by more than this.
const RETURNING_GROWTH: f64 = 1.01;
/// A leap leaves at least this fraction of a value's distance from 0 and 1, because EM
/// is slow to leave the boundary.
const KEPT_DISTANCE: f64 = 0.1;
/// The longest leap grows by this factor when it succeeds, and shrinks by it when it fails.
const LEAP_FACTOR: f64 = 2.0;

/// Parameters, with their likelihood and the parameters to which one EM step leads.
#[derive(Debug, Clone)]
pub(super) struct Point {
    pub at: Parameters,
    pub log_likelihood: f64,
    /// The expected wrong and right answers in each cell.
    pub answers: Vec<[f64; 2]>,
    next: Parameters,
}

#[derive(Debug, Clone)]
pub(super) struct Climb {
    pub point: Point,
    /// The E-steps taken.
    pub iterations: usize,
    longest_leap: f64,
    /// Starts at [`FEWEST_STUDENTS`] and falls when a leap fails, in case emptying was the cause.
    fewest_students: f64,
}

impl Problem {
    fn em_step(&self, expectation: &mut Expectation, at: Parameters) -> Result<Point> {
        let counts = expectation.counts(&at.success, &at.shares)?;
        let (test, mut success) = (self.space.test(), at.success.clone());
        for cells in (0..test.n_items()).map(|item| test.cells(item)) {
            let (answers, reachable) =
                (&counts.answers[cells.clone()], &self.reachable[cells.clone()]);
            self.model.maximise(answers, reachable, &mut success[cells]);
        }
        let next = Parameters { success, shares: as_shares(counts.profiles) };
        Ok(Point { at, log_likelihood: counts.log_likelihood, answers: counts.answers, next })
    }
}

impl Climb {
    /// The most E-steps that [`Self::refill`] takes.
    pub const REFILL_STEPS: usize = 3;

    pub fn new(
        problem: &Problem,
        expectation: &mut Expectation,
        start: Parameters,
    ) -> Result<Self> {
        Ok(Self {
            point: problem.em_step(expectation, start)?,
            iterations: 1,
            longest_leap: 1.0,
            fewest_students: FEWEST_STUDENTS,
        })
    }

    /// The most that an EM step would move any parameter.
    pub fn change(&self) -> f64 {
        let pairs = values(&self.point.at).zip(values(&self.point.next));
        pairs.map(|(at, next)| (next - at).abs()).fold(0.0, f64::max)
    }

    /// Takes an EM step, then a leap if `max_iterations` allows one and it raises the likelihood.
    pub fn advance(
        &mut self,
        problem: &Problem,
        expectation: &mut Expectation,
        max_iterations: usize,
    ) -> Result<()> {
        let stepped = problem.em_step(expectation, self.point.next.clone())?;
        let origin = std::mem::replace(&mut self.point, stepped).at;
        self.iterations += 1;
        if self.iterations + 2 > max_iterations {
            return Ok(());
        }
        let path = [&origin, &self.point.at, &self.point.next];
        let length = leap_length(path).clamp(1.0, self.longest_leap);
        let smallest_share = self.fewest_students / expectation.n_students();
        let target = leap(path, length, smallest_share, problem.space.n_profiles());
        if !self.try_moving_to(problem, expectation, target)? {
            self.fewest_students /= LEAP_FACTOR;
            self.longest_leap = (length / LEAP_FACTOR).max(1.0);
        } else if length == self.longest_leap {
            self.longest_leap *= LEAP_FACTOR;
        }
        Ok(())
    }

    /// Gives students back to the empty profiles that would grow, and says whether that helped.
    pub fn refill(&mut self, problem: &Problem, expectation: &mut Expectation) -> Result<bool> {
        let mut target = self.point.at.clone();
        if !target.shares.contains(&0.0) {
            return Ok(false);
        }
        let probe: Vec<f64> = target.shares.iter().map(|share| share.max(PROBE_SHARE)).collect();
        let (students, n) =
            (expectation.counts(&target.success, &probe)?.profiles, expectation.n_students());
        self.iterations += 1;
        let growth = |profile: usize| students[profile] / (n * PROBE_SHARE);
        let returning: Vec<usize> = (0..probe.len())
            .filter(|&profile| target.shares[profile] == 0.0 && growth(profile) > RETURNING_GROWTH)
            .collect();
        let group_of = |profile: usize| profile / problem.space.n_profiles();
        for newcomers in returning.chunk_by(|&a, &b| group_of(a) == group_of(b)) {
            for &profile in newcomers {
                // The best share if all of the growth came from one student, split among them.
                target.shares[profile] =
                    (1.0 - 1.0 / growth(profile)) / (n * newcomers.len() as f64);
            }
        }
        target.shares = as_shares(target.shares);
        Ok(!returning.is_empty() && self.try_moving_to(problem, expectation, target)?)
    }

    /// Moves to one EM step past `target`, unless that lowers the likelihood. The step brings
    /// the parameters back inside the item model.
    fn try_moving_to(
        &mut self,
        problem: &Problem,
        expectation: &mut Expectation,
        target: Parameters,
    ) -> Result<bool> {
        let landing = problem.em_step(expectation, target)?.next;
        let landed = problem.em_step(expectation, landing)?;
        self.iterations += 2;
        let is_higher = landed.log_likelihood >= self.point.log_likelihood;
        if is_higher {
            self.point = landed;
        }
        Ok(is_higher)
    }
}

fn values(parameters: &Parameters) -> impl Iterator<Item = f64> + '_ {
    parameters.success.iter().chain(&parameters.shares).copied()
}

fn as_shares(mut weights: Vec<f64>) -> Vec<f64> {
    let total: f64 = weights.iter().sum();
    weights.iter_mut().for_each(|weight| *weight /= total);
    weights
}

/// The size of the first step over the size of the change from it to the second.
fn leap_length([first, second, third]: [&Parameters; 3]) -> f64 {
    let (mut step, mut bend) = (0.0, f64::MIN_POSITIVE);
    for ((a, b), c) in values(first).zip(values(second)).zip(values(third)) {
        step += (b - a).powi(2);
        bend += (c - 2.0 * b + a).powi(2);
    }
    (step / bend).sqrt()
}

/// Follows the parabola of two EM steps. A `length` of 1 ends where they did.
fn leap(path: [&Parameters; 3], length: f64, smallest_share: f64, n_profiles: usize) -> Parameters {
    let extend = |[first, second, third]: [&Vec<f64>; 3], margin: f64| {
        let triples = first.iter().zip(second).zip(third);
        let far = triples.map(|((a, b), c)| {
            let far = a + 2.0 * length * (b - a) + length * length * (c - 2.0 * b + a);
            far.max((KEPT_DISTANCE * c).max(margin))
                .min(1.0 - (KEPT_DISTANCE * (1.0 - c)).max(margin))
        });
        far.collect()
    };
    let mut shares: Vec<f64> = extend(path.map(|parameters| &parameters.shares), 0.0);
    for (group, before) in shares.chunks_mut(n_profiles).zip(path[1].shares.chunks(n_profiles)) {
        // However little a group weighs, its students need a profile.
        let largest = before.iter().copied().fold(0.0, f64::max);
        for (share, &before) in group.iter_mut().zip(before) {
            if (*share < smallest_share.min(before) && before < largest) || before == 0.0 {
                *share = 0.0;
            }
        }
    }
    Parameters {
        success: extend(path.map(|parameters| &parameters.success), MARGIN),
        shares: as_shares(shares),
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::{cases, MODELS};
    use super::*;
    use crate::likelihood::Sample;
    use crate::random::stream;
    use crate::{Link, Progress};

    #[test]
    fn no_step_leap_or_refill_lowers_the_likelihood() {
        for (case, (test, data)) in cases(12).enumerate() {
            for model in MODELS {
                let problem = Problem::new(model, &test).unwrap();
                let sample = Sample::new(&problem.space, &data, Progress::unwatched()).unwrap();
                let mut expectation = Expectation::new(&sample, Progress::unwatched());
                let start = problem.start(model, Some(stream(case as u64, 1)));
                let mut climb = Climb::new(&problem, &mut expectation, start).unwrap();
                let first = climb.point.log_likelihood;
                for round in 0..40 {
                    let before = climb.point.log_likelihood;
                    match round % 8 {
                        // With no room for a leap, this is a plain EM step.
                        0..4 => climb.advance(&problem, &mut expectation, 0).unwrap(),
                        4..7 => climb.advance(&problem, &mut expectation, usize::MAX).unwrap(),
                        _ => _ = climb.refill(&problem, &mut expectation).unwrap(),
                    }
                    let gain = climb.point.log_likelihood - before;
                    // The M-step is less exact where a link flattens out.
                    let is_curved = matches!(model.link(), Some(Link::Log | Link::Logit));
                    let allowed = if is_curved { 1e-6 } else { 1e-8 };
                    assert!(gain > -allowed, "{model:?} lost {gain} in case {case}");
                }
                assert!(climb.point.log_likelihood > first);
            }
        }
    }

    #[test]
    fn a_profile_emptied_by_mistake_comes_back() {
        let (test, data) = cases(1).next().unwrap();
        let problem = Problem::new(MODELS[0], &test).unwrap();
        let sample = Sample::new(&problem.space, &data, Progress::unwatched()).unwrap();
        let mut expectation = Expectation::new(&sample, Progress::unwatched());
        let mut start = problem.start(MODELS[0], None);
        start.shares[0] = 0.0;
        start.shares = as_shares(start.shares);
        let mut climb = Climb::new(&problem, &mut expectation, start).unwrap();
        climb.advance(&problem, &mut expectation, usize::MAX).unwrap();
        assert_eq!(climb.point.at.shares[0], 0.0);
        assert!(climb.refill(&problem, &mut expectation).unwrap());
        assert!(climb.point.at.shares[0] > 0.0);
    }
}
