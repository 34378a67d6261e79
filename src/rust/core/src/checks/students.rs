//! Students whose answers go against the odds under any profile, as careless answers do.

use rand::Rng;

use super::{draw_for, LEVEL};
use crate::diagnostics::Roster;
use crate::model::{Chance, Model};
use crate::observations::Row;
use crate::population::Population;
use crate::random::stream;
use crate::{Observations, Progress, Responses, Result};

/// Real and simulated students are scored alike, so a few draws do.
const SCORING_DRAWS: usize = 8;
/// The simulated students come in this many batches, each from one draw.
const BATCHES: usize = 100;
/// A batch has between these numbers of students, and within them about this much work: a
/// student's answers, times the profiles to sum over or what drawing profiles costs instead.
const BATCH_STUDENTS: (usize, usize) = (25, 200);
const BATCH_WORK: usize = 400_000;
const COST_OF_DRAWING: usize = 512;
/// Beyond this many of the most aberrant simulated students, the tail is taken as exponential.
/// Counting would need twenty simulated students for each real one.
const TAIL: usize = 50;
/// No single answer counts as less likely than this.
const LEAST_CHANCE: f64 = 0.02;
/// A smaller surprise is a trifle, however long the test.
const TRIFLE: f64 = 1.5;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct StudentCheck {
    /// The answers that had less than an even chance.
    pub n_unexpected: u32,
    /// Their log-odds in total, over what the model expects of that total.
    pub surprise: f64,
    /// It allows for the number of students.
    pub p_value: f64,
    pub flag: bool,
}

/// Checks the distinct `rows` of a set of `students` who all gave some answer.
pub(super) fn check(
    model: &Model,
    rows: &Observations,
    students: &Observations,
    progress: Progress,
) -> Result<Vec<Option<StudentCheck>>> {
    let scorer = model.thinned(SCORING_DRAWS)?;
    let weigh = |rows: &Observations| {
        let answers = rows.responses();
        let upsets = |student, chances: &[f64]| Upsets::of(answers.row(student), chances);
        scorer.map_success(rows, Chance::OnceReached, Some(answers), upsets, progress.part(0.5))
    };
    let simulated = weigh(&replicates(model, students, progress)?)?;
    let tail = Tail::new(simulated.iter().flatten().map(Upsets::deviance).collect());
    let judge = |upsets: Upsets| {
        let p_value = (tail.beyond(upsets.deviance()) * students.n_students() as f64).min(1.0);
        let surprise = upsets.total / upsets.mean;
        let flag = p_value <= LEVEL && surprise >= TRIFLE;
        StudentCheck { n_unexpected: upsets.count, surprise, p_value, flag }
    };
    // Like a simulated one, a row is judged without its student's other occasions.
    let alone = rows.context().cohorts_of(&(0..rows.n_students()).collect::<Vec<_>>())?;
    Ok(weigh(&rows.clone().with(alone)?)?.into_iter().map(|upsets| upsets.map(judge)).collect())
}

/// Simulated students, each with the gaps and the cohort of a real one.
fn replicates(model: &Model, real: &Observations, progress: Progress) -> Result<Observations> {
    let (test, students, mut rng) = (model.test(), real.responses(), stream(2, 0));
    let cost = match &model.draws()[0].population {
        Population::Listed(shares) if real.context().sittings.is_empty() => shares.profiles.len(),
        _ => COST_OF_DRAWING,
    };
    let work = cost * students.n_answers().div_ceil(students.n_students());
    let size = (BATCH_WORK / work).clamp(BATCH_STUDENTS.0, BATCH_STUDENTS.1);
    let (mut simulated, mut sources) = (Responses::new(test.n_items()), Vec::new());
    for batch in 0..BATCHES {
        let draw = draw_for(model, batch, BATCHES);
        let mut rows: Vec<_> = (0..size).map(|_| rng.random_range(0..real.n_students())).collect();
        rows.sort_by_key(|&row| real.context().cohort(row));
        let chosen = real.select(&rows)?;
        let profiles = Roster::new(test, &chosen)?.draw_profiles(draw, 1, &mut rng, progress)?;
        sources.extend(rows);
        for (real, profile) in chosen.responses().rows().zip(profiles) {
            let is_right = |item| rng.random::<f64>() < draw.success[test.cell(item, profile)];
            simulated
                .push_answers(test.q().attempt(real.answers().map(|(item, _)| item), is_right));
        }
    }
    Observations::from(simulated).with(real.context().cohorts_of(&sources)?)
}

/// A student's answers against the odds, each weighed by its log-odds, with the mean and the
/// variance of that total. Standardised, it would be the person-fit index lz.
#[derive(Debug, Clone, Copy, Default)]
struct Upsets {
    count: u32,
    total: f64,
    mean: f64,
    variance: f64,
}

impl Upsets {
    /// `None` if no answer had odds to go against.
    fn of(row: Row, chances: &[f64]) -> Option<Self> {
        let mut upsets = Self::default();
        for (item, right) in row.answers() {
            let rarer = chances[item].min(1.0 - chances[item]).max(LEAST_CHANCE);
            let weight = ((1.0 - rarer) / rarer).ln();
            let is_upset = right != (chances[item] > 0.5);
            upsets.count += u32::from(is_upset);
            upsets.total += weight * f64::from(is_upset);
            upsets.mean += weight * rarer;
            upsets.variance += weight * weight * rarer * (1.0 - rarer);
        }
        (upsets.variance > 1e-12).then_some(upsets)
    }

    /// As for a scaled Poisson count, so that one slip among a few answers is no outlier.
    /// It is negative for a student with fewer upsets than expected.
    fn deviance(&self) -> f64 {
        let Self { total, mean, variance, .. } = *self;
        let half = total * (total.max(f64::MIN_POSITIVE) / mean).ln() - (total - mean);
        (2.0 * half * mean / variance).copysign(total - mean)
    }
}

/// The simulated students' deviances, from the smallest.
struct Tail(Vec<f64>);

impl Tail {
    fn new(mut deviances: Vec<f64>) -> Self {
        deviances.sort_unstable_by(f64::total_cmp);
        Self(deviances)
    }

    /// The chance of a deviance at least this large.
    fn beyond(&self, deviance: f64) -> f64 {
        let (all, n) = (&self.0, self.0.len());
        let as_large = n - all.partition_point(|&value| value < deviance);
        let counted = (as_large + 1) as f64 / (n + 1) as f64;
        if as_large >= TAIL || n <= TAIL {
            return counted;
        }
        let start = all[n - TAIL - 1];
        let scale = all[n - TAIL..].iter().map(|value| value - start).sum::<f64>() / TAIL as f64;
        let fitted = TAIL as f64 / n as f64 * (-(deviance - start) / scale).exp();
        // On a short test the tail is a few lumps, which the curve could pass under.
        fitted.max(as_large as f64 / n as f64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tail_is_counted_and_then_extended() {
        let quantiles = (0..10_000).map(|rank| -((f64::from(rank) + 0.5) / 1e4).ln());
        let tail = Tail::new(quantiles.collect());
        for deviance in [1.0, 6.0, 14.0] {
            assert!((tail.beyond(deviance).ln() + deviance).abs() < 0.15);
        }
    }
}
