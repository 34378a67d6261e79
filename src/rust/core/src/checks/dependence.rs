//! Whether items go together as the model says: over the test, item by item and pair by pair.
//!
//! An item or a pair is held against the worst one of each replicate, which allows for how many
//! there are and for the few joint answers of sparse data.

use std::collections::HashMap;

use rand::Rng;
use rayon::prelude::*;

use super::{draw_for, with_mean_items, Settings, LEVEL};
use crate::diagnostics::correlations::{for_each_pair, BitColumn, BitWeights, ImpliedMoments};
use crate::diagnostics::{count_profiles, Pair, Rates, Roster};
use crate::model::{Draw, Model};
use crate::random::{stream, Generator};
use crate::{memory, Arrangement, Observations, Progress, Responses, Result, Test};

/// With the real answers, these make the level a whole number of data sets.
const REPLICATES: [usize; 4] = [199, 99, 39, 19];
/// The most answers in all replicates, unless even the fewest replicates have more.
const USUAL_WORK: usize = 50_000_000;
/// A pair costs about as much as this many answers.
const ANSWERS_PER_PAIR: usize = 25;
/// Smaller residual correlations are trifles: a pair's, and an item's typical one beyond chance.
const PAIR_TRIFLE: f64 = 0.1;
const ITEM_TRIFLE: f64 = 0.05;
/// Copies correlate this well, with at least this many right and this many wrong answers each.
const COPY_CORRELATION: f64 = 0.95;
const COPY_ANSWERS: f64 = 10.0;

#[derive(Debug, Clone, PartialEq)]
pub struct Dependence {
    pub n_replicates: usize,
    /// `None` if no pair has a correlation.
    pub test: Option<Residuals>,
    /// An item needs two pairs.
    pub items: Vec<Option<ItemCheck>>,
    pub pairs: Vec<PairCheck>,
}

/// The root mean square of some residual correlations.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Residuals {
    pub srmsr: f64,
    /// The same in the replicates.
    pub chance: f64,
    pub p_value: f64,
}

impl Residuals {
    /// What is left when chance, which adds to the squares, is taken out.
    pub fn excess(&self) -> f64 {
        (self.srmsr.powi(2) - self.chance.powi(2)).max(0.0).sqrt()
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ItemCheck {
    pub residuals: Residuals,
    pub flag: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PairCheck {
    pub pair: Pair,
    pub p_value: f64,
    pub is_copy: bool,
    pub flag: bool,
}

pub(super) fn check(
    model: &Model,
    students: &Observations,
    settings: &Settings,
    progress: Progress,
) -> Result<Dependence> {
    let (responses, roster) = (students.responses(), Roster::new(model.test(), students)?);
    let (test, n_replicates) = (model.test(), count_replicates(responses));
    let progress = progress.part(1.0 / (n_replicates + 2) as f64);
    let implied = roster.moments_of(model, progress)?;
    let weights = BitWeights::of(students.context());
    let columns = BitColumn::of_items(responses, progress)?;
    let original = Original {
        test,
        columns: &columns,
        weights: &weights,
        roster,
        anchored: &settings.anchored,
        mean_success: model.mean_draw().success,
        implied: (!settings.is_fitted).then_some(&implied),
    };
    let replicates = (0..n_replicates).into_par_iter().map(|index| {
        let draw = draw_for(model, index, n_replicates);
        original.replicate(draw, &mut stream(1, index as u64), progress)
    });
    let replicates = replicates.collect::<Result<Vec<_>>>()?;
    let reference = |part: fn(&Misfit) -> f64| Reference(replicates.iter().map(part).collect());

    let (worst_pairs, mut real) = (reference(Misfit::worst_pair), Misfit::new(test.n_items()));
    let noise = LeastNoise::of(model);
    let mut pairs = memory::with_room(test.n_items() * (test.n_items() - 1) / 2)?;
    for_each_pair((&columns, &weights), &implied, progress, |pair| {
        let p_value = worst_pairs.p_value(real.add(&pair));
        let departs = p_value <= LEVEL && pair.residual().abs() >= PAIR_TRIFLE;
        let is_copy = are_alike(&pair) && (departs || noise.rules_out(&pair));
        let flag = departs || is_copy;
        pairs.push(PairCheck { pair, p_value, is_copy, flag });
    })?;

    let worst_items = reference(Misfit::worst_item);
    let items = real.items.iter().enumerate().map(|(item, own)| {
        let others = own.others;
        let residuals = Residuals {
            srmsr: others.srmsr()?,
            chance: pooled(replicates.iter().map(|misfit| misfit.items[item].others))?,
            p_value: worst_items.p_value(others.z()),
        };
        let flag = residuals.p_value <= LEVEL && residuals.excess() >= ITEM_TRIFLE;
        Some(ItemCheck { residuals, flag })
    });
    let chance = pooled(replicates.iter().map(|misfit| misfit.all));
    let test = real.all.srmsr().zip(chance).map(|(srmsr, chance)| {
        let p_value = reference(|misfit| misfit.all.srmsr().unwrap_or(0.0)).p_value(srmsr);
        Residuals { srmsr, chance, p_value }
    });
    Ok(Dependence { n_replicates, test, items: items.collect(), pairs })
}

impl Dependence {
    /// In the order of the items before they were arranged.
    pub(super) fn restored(mut self, arrangement: &Arrangement) -> Self {
        for PairCheck { pair, .. } in &mut self.pairs {
            pair.items = pair.items.map(|item| arrangement.items[item]);
            if pair.items[0] > pair.items[1] {
                pair.items.reverse();
                pair.observed.each.reverse();
                pair.implied.each.reverse();
            }
        }
        self.pairs.par_sort_unstable_by_key(|check| check.pair.items);
        let items = arrangement.inverse().items.iter().map(|&place| self.items[place]).collect();
        Self { items, ..self }
    }
}

fn count_replicates(responses: &Responses) -> usize {
    let per_pair = ANSWERS_PER_PAIR + responses.n_students() / 128;
    let work = responses.n_answers() + responses.n_items().pow(2) / 2 * per_pair;
    let [.., fewest] = REPLICATES;
    REPLICATES.into_iter().find(|n| n * work <= USUAL_WORK).unwrap_or(fewest)
}

/// What replicates keep of the real answers.
struct Original<'a> {
    test: &'a Test,
    columns: &'a [BitColumn],
    weights: &'a BitWeights,
    roster: Roster<'a>,
    anchored: &'a [bool],
    mean_success: Vec<f64>,
    /// What every replicate is compared with, unless each has a fit of its own.
    implied: Option<&'a ImpliedMoments>,
}

impl Original<'_> {
    fn replicate(&self, draw: &Draw, rng: &mut Generator, progress: Progress) -> Result<Misfit> {
        let (test, profiles) = (self.test, self.roster.draw_profiles(draw, 1, rng, progress)?);
        let distinct = count_profiles(&profiles);
        let place_of: HashMap<_, usize> =
            distinct.iter().map(|&(profile, _)| profile).zip(0..).collect();
        let places = memory::collect(profiles.iter().map(|profile| place_of[profile]))?;
        let mut columns: Vec<BitColumn> = Vec::new();
        for (item, column) in self.columns.iter().enumerate() {
            progress.check()?;
            let success =
                distinct.iter().map(|&(profile, _)| draw.success[test.cell(item, profile)]);
            let success = memory::collect(success)?;
            let is_right = |student: usize| rng.random::<f64>() < success[places[student]];
            columns.push(match test.q().step_before(item) {
                Some(step) => columns[step].next_step(is_right)?,
                None => column.answered_again(is_right)?,
            });
        }

        // A fit follows the profiles that its students happen to have. Taking the replicate's own
        // stands in for fitting it, at no cost. The items are not followed, which errs towards calm.
        let own;
        let implied = match self.implied {
            Some(implied) => implied,
            None => {
                // No fit mends the error in an anchor's items, so a replicate keeps it too.
                let success =
                    with_mean_items(test, &draw.success, &self.mean_success, self.anchored);
                own = self.roster.moments_given(&success, &profiles, progress.part(0.0))?;
                &own
            }
        };
        let mut misfit = Misfit::new(test.n_items());
        for_each_pair((&columns, self.weights), implied, progress, |pair| _ = misfit.add(&pair))?;
        Ok(misfit)
    }
}

/// A statistic's value in each replicate.
struct Reference(Vec<f64>);

impl Reference {
    fn p_value(&self, real: f64) -> f64 {
        let as_large = self.0.iter().filter(|&&value| value >= real).count();
        (as_large + 1) as f64 / (self.0.len() + 1) as f64
    }
}

/// What the pairs of one data set add up to.
struct Misfit {
    all: Sums,
    items: Vec<ItemSums>,
}

impl Misfit {
    fn new(n_items: usize) -> Self {
        Self { all: Sums::default(), items: vec![ItemSums::default(); n_items] }
    }

    /// Returns the pair's deviance.
    fn add(&mut self, pair: &Pair) -> f64 {
        let sums =
            Sums { n_pairs: 1.0, squares: pair.residual().powi(2), deviance: deviance(pair) };
        self.all = self.all.plus(sums);
        pair.items.iter().for_each(|&item| self.items[item].add(sums));
        sums.deviance
    }

    fn worst_pair(&self) -> f64 {
        self.items.iter().map(|item| item.worst.deviance).fold(0.0, f64::max)
    }

    fn worst_item(&self) -> f64 {
        self.items.iter().map(|item| item.others.z()).fold(f64::NEG_INFINITY, f64::max)
    }
}

#[derive(Debug, Clone, Copy, Default)]
struct Sums {
    n_pairs: f64,
    squares: f64,
    deviance: f64,
}

impl Sums {
    fn plus(self, other: Self) -> Self {
        Self {
            n_pairs: self.n_pairs + other.n_pairs,
            squares: self.squares + other.squares,
            deviance: self.deviance + other.deviance,
        }
    }

    fn srmsr(self) -> Option<f64> {
        (self.n_pairs > 0.0).then(|| (self.squares / self.n_pairs).sqrt())
    }

    /// The deviance on one scale for any number of pairs, as if it were chi-squared.
    fn z(self) -> f64 {
        self.deviance.sqrt() - self.n_pairs.sqrt()
    }
}

fn pooled(sums: impl Iterator<Item = Sums>) -> Option<f64> {
    sums.reduce(Sums::plus)?.srmsr()
}

/// An item's worst pair is kept apart, lest one faulty item be blamed on each of its partners.
#[derive(Debug, Clone, Copy, Default)]
struct ItemSums {
    worst: Sums,
    others: Sums,
}

impl ItemSums {
    fn add(&mut self, mut pair: Sums) {
        if pair.deviance >= self.worst.deviance {
            std::mem::swap(&mut pair, &mut self.worst);
        }
        self.others = self.others.plus(pair);
    }
}

/// The shares who are right on both items, on the first alone, on the second alone, and on neither.
fn table([first, second]: [f64; 2], both: f64) -> [f64; 4] {
    [both, first - both, second - both, 1.0 - first - second + both]
}

/// The likelihood ratio statistic of the model's odds ratio, given each item's number of right
/// answers. Unlike a residual correlation, it stays small where a pair has few answers.
fn deviance(pair: &Pair) -> f64 {
    const LEAST: f64 = 1e-12;
    let [a, b, c, d] = table(pair.implied.each, pair.implied.both).map(|share| share.max(LEAST));
    let ratio = (a * d / (b * c)).clamp(1e-6, 1e6);
    let Rates { each: [first, second], both, .. } = pair.observed;
    // The table with these margins and that odds ratio, from the root of a quadratic.
    let (sum, product) = (1.0 + (first + second) * (ratio - 1.0), ratio * first * second);
    let root = (sum * sum - 4.0 * (ratio - 1.0) * product).max(0.0).sqrt();
    let expected = table([first, second], 2.0 * product / (sum + root));
    let cells = table([first, second], both).into_iter().zip(expected);
    let terms = cells.filter(|&(o, _)| o > LEAST).map(|(o, e)| o * (o / e.max(LEAST)).ln());
    (2.0 * f64::from(pair.n_students) * terms.sum::<f64>()).max(0.0)
}

fn are_alike(Pair { observed, n_students, .. }: &Pair) -> bool {
    let rarer = |rate: f64| (rate.min(1.0 - rate) * f64::from(*n_students)).round();
    observed.correlation.abs() >= COPY_CORRELATION
        && observed.each.iter().all(|&rate| rarer(rate) >= COPY_ANSWERS)
}

/// A model can explain a copy away, by taking both items for flawless. So a pair is also held
/// against two items of the same skills with half the guesses and slips of the test's median item.
struct LeastNoise {
    /// The share of students whose answers to two such items differ.
    disagreement: f64,
    n_pairs: f64,
}

impl LeastNoise {
    fn of(model: &Model) -> Self {
        let (test, success) = (model.test(), model.mean_draw().success);
        let errors = (0..test.n_items()).map(|item| {
            let ends = [test.cells(item).start, test.cells(item).end - 1].map(|cell| success[cell]);
            ends.iter().map(|p| p.min(1.0 - p)).sum::<f64>() / 2.0
        });
        let mut errors: Vec<f64> = errors.collect();
        errors.sort_unstable_by(f64::total_cmp);
        let error = errors[errors.len() / 2] / 2.0;
        let n_pairs = test.n_items().pow(2) as f64 / 2.0;
        Self { disagreement: 2.0 * error * (1.0 - error), n_pairs }
    }

    /// Whether the answers agree, or oppose, too often for any pair: by Chernoff's binomial bound.
    fn rules_out(&self, pair: &Pair) -> bool {
        let [_, first_alone, second_alone, _] = table(pair.observed.each, pair.observed.both);
        let differ = first_alone + second_alone;
        let (seen, least) = (differ.min(1.0 - differ).max(f64::MIN_POSITIVE), self.disagreement);
        let divergence =
            seen * (seen / least).ln() + (1.0 - seen) * ((1.0 - seen) / (1.0 - least)).ln();
        seen < least && f64::from(pair.n_students) * divergence > (self.n_pairs / LEVEL).ln()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn perfect_agreement_is_a_copy_only_among_noisy_items() {
        let same = Rates::new([0.5; 2], 0.5).unwrap();
        let pair = Pair { items: [0, 1], n_students: 100, observed: same, implied: same };
        let among = |error: f64| {
            let success = [error, 1.0 - error].repeat(20);
            LeastNoise::of(
                &Model::listed(&Test::from_bits(&[1; 20], 1), &success, &[0.5; 2]).unwrap(),
            )
        };
        assert!(are_alike(&pair) && among(0.15).rules_out(&pair) && !among(0.03).rules_out(&pair));
    }

    #[test]
    fn deviance_compares_odds_ratios_and_ignores_margins() {
        let rates = |each, both| Rates::new(each, both).unwrap();
        let of = |observed, implied| {
            deviance(&Pair { items: [0, 1], n_students: 100, observed, implied })
        };
        let independence = 200.0 * (0.8 * 1.6f64.ln() + 0.2 * 0.4f64.ln());
        assert!((of(rates([0.5; 2], 0.4), rates([0.2, 0.9], 0.18)) - independence).abs() < 1e-9);
        // Both tables have an odds ratio of 16.
        assert!(of(rates([0.5; 2], 0.4), rates([10.0 / 15.0, 9.0 / 15.0], 8.0 / 15.0)) < 1e-9);
    }
}
