//! Which items look faulty, allowing for the numbers of students and of items.
//!
//! A model that keeps guess below 1 - slip hides a reversed key; a correlation cannot.

use super::items::{Correlation, Leads};
use crate::observations::Tally;
use crate::{Result, Test};

/// With fewer, the normal approximation to a correlation is too poor to judge an item by.
const FEWEST_STUDENTS: f64 = 10.0;
/// The correlations of a sound item, below which one is weak, and below which it may be miskeyed.
const SOUND: f64 = 0.3;
const WEAK: f64 = 0.15;
const NEGATIVE: f64 = -0.1;
/// The chance that some item of a test passes for weak, or for negative, by chance.
const WEAK_LEVEL: f64 = 0.05;
const NEGATIVE_LEVEL: f64 = 0.01;
/// Sound items' Fisher z: the least mean that is assumed, and their variance.
const LEAST_MEAN_Z: f64 = 0.2;
const Z_VARIANCE: f64 = 0.01;
/// Added to the variance of the items' logits, which few items can understate.
const LOGIT_VARIANCE: f64 = 0.25;
/// A reversed key needs a log likelihood ratio this far above the log of the number of items.
const MARGIN: f64 = 0.5;
/// A negative correlation that rests on fewer wrong answers than this may be a few slips.
const FEWEST_WRONG: u32 = 5;
const MOST_ROUNDS: usize = 6;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    Miskeyed,
    Weak,
}

pub(super) fn find_faults(
    test: &Test,
    tallies: &[Tally],
    as_keyed: &[Option<Correlation>],
    leads: &Leads,
) -> Result<Vec<Option<Fault>>> {
    // Reversed keys blur the total that shows them, so the suspects are turned round in it.
    let (mut suspected, mut rest) = (vec![false; tallies.len()], judgeable(as_keyed));
    for _ in 0..MOST_ROUNDS {
        let found = suspects(tallies, &rest, &suspected);
        if found == suspected {
            break;
        }
        suspected = found;
        rest = judgeable(&leads.with_rest(&suspected)?);
    }

    let is_low = |found: &Option<Correlation>| found.is_some_and(|found| found.r < WEAK);
    let low: Vec<bool> = rest.iter().map(is_low).collect();
    if !low.contains(&true) {
        return Ok(vec![None; low.len()]);
    }
    let related = leads.with_related(test.needs(), &low, &suspected)?;
    let n_items = rest.iter().flatten().count() as f64;
    let fault = |item: usize| {
        let (rest, related) = (rest[item].filter(|_| low[item])?, related[item]);
        // Among many loosely related skills, only the items of its own skills speak for an item.
        if related.is_some_and(|related| related.r >= WEAK) {
            return None;
        }
        let opposes_related = related.is_some_and(|related| {
            related.r < NEGATIVE && related.is_below(0.0, NEGATIVE_LEVEL / n_items)
        });
        let is_opposed =
            (suspected[item] && rest.r < NEGATIVE) || (opposes_related && rest.r < 0.0);
        if is_opposed && tallies[item].answered - tallies[item].right >= FEWEST_WRONG {
            return Some(Fault::Miskeyed);
        }
        (is_low(&as_keyed[item]) && rest.is_below(SOUND, WEAK_LEVEL / n_items))
            .then_some(Fault::Weak)
    };
    Ok((0..low.len()).map(fault).collect())
}

fn judgeable(correlations: &[Option<Correlation>]) -> Vec<Option<Correlation>> {
    correlations.iter().map(|c| c.filter(|c| c.n_students >= FEWEST_STUDENTS)).collect()
}

/// The items whose correlation is surely negative, or which would be far more like the others if
/// they were reversed. The others count as turned round where they are already `reversed`.
fn suspects(tallies: &[Tally], rest: &[Option<Correlation>], reversed: &[bool]) -> Vec<bool> {
    let judged = || (0..rest.len()).filter_map(|item| Some((item, rest[item]?)));
    let n_items = judged().count() as f64;
    let is_suspect = |item: usize, own: Correlation| {
        if own.is_below(0.0, NEGATIVE_LEVEL / n_items) {
            return true;
        }
        if own.r >= NEGATIVE {
            return false;
        }
        let others = judged().filter(|&(other, _)| other != item).map(|(other, correlation)| {
            let sign = if reversed[other] { -1.0 } else { 1.0 };
            (sign * correlation.z(), sign * tallies[other].log_odds())
        });
        let (zs, logits): (Vec<_>, Vec<_>) = others.unzip();
        let evidence = by_correlation(own, &zs) + by_difficulty(tallies[item].log_odds(), &logits);
        evidence > n_items.ln() + MARGIN
    };
    (0..rest.len()).map(|item| rest[item].is_some_and(|own| is_suspect(item, own))).collect()
}

/// The log likelihood ratio of a reversed key, where Fisher's z is normal about the `others`' mean.
fn by_correlation(own: Correlation, others: &[f64]) -> f64 {
    -2.0 * own.z() * mean(others).max(LEAST_MEAN_Z) / (own.z_variance() + Z_VARIANCE)
}

/// The same, where logits follow Student's t with 4 degrees of freedom.
fn by_difficulty(own: f64, others: &[f64]) -> f64 {
    let centre = mean(others);
    let squares: f64 = others.iter().map(|logit| (logit - centre).powi(2)).sum();
    let variance = squares / (others.len().max(2) - 1) as f64 + LOGIT_VARIANCE;
    let log_density = |logit: f64| -2.5 * ((logit - centre).powi(2) / variance / 4.0).ln_1p();
    log_density(-own) - log_density(own)
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len().max(1) as f64
}

impl Correlation {
    fn z(self) -> f64 {
        self.r.clamp(-0.99, 0.99).atanh()
    }

    fn z_variance(self) -> f64 {
        (self.n_students - 3.0).max(0.0).recip()
    }

    /// A one-sided test.
    fn is_below(self, bound: f64, level: f64) -> bool {
        bound.atanh() - self.z() > upper_quantile(level) * self.z_variance().sqrt()
    }
}

/// What a standard normal exceeds with chance `p`, at most one half. Hastings's approximation is
/// within 0.0005.
fn upper_quantile(p: f64) -> f64 {
    let t = (-2.0 * p.ln()).sqrt();
    t - (2.515517 + t * (0.802853 + t * 0.010328))
        / (1.0 + t * (1.432788 + t * (0.189269 + t * 0.001308)))
}

#[cfg(test)]
mod tests {
    use ndarray::Array2;
    use rand::Rng;

    use super::*;
    use crate::diagnostics::ItemStatistics;
    use crate::random::stream;
    use crate::{Observations, Progress};

    /// Of twenty items and one skill, where `success` gives an item's chances without and with it.
    fn faults(n: usize, seed: u64, success: impl Fn(usize) -> [f64; 2]) -> Vec<Option<Fault>> {
        let rng = &mut stream(seed, 0);
        let answer = |(student, item): (usize, usize)| rng.random_bool(success(item)[student % 2]);
        let students = Observations::of(Array2::from_shape_fn((n, 20), answer).mapv(i32::from));
        let test = Test::from_bits(&[1; 20], 1);
        ItemStatistics::new(&test, &students, Progress::unwatched()).unwrap().faults
    }

    #[test]
    fn quantiles_are_the_normals() {
        assert!((upper_quantile(0.025) - 1.95996).abs() < 5e-4);
        assert!((upper_quantile(1e-5) - 4.26489).abs() < 5e-4);
    }

    #[test]
    fn many_reversed_keys_are_found_and_spoil_no_other_item() {
        let found = faults(3000, 1, |item| match item {
            0..8 => [0.7, 0.3],
            8 => [0.5, 0.5],
            _ => [0.3, 0.7],
        });
        assert_eq!(found[..8], [Some(Fault::Miskeyed); 8]);
        assert_eq!(found[8], Some(Fault::Weak));
        assert_eq!(found[9..], [None; 11]);
    }

    #[test]
    fn a_few_slips_by_strong_students_are_no_reversed_key() {
        let fault = |slips: usize| {
            let answer = |(student, item): (usize, usize)| match item {
                0 => student >= slips,
                _ => student < slips || (student * 7 + item * 3) % 10 < student % 5,
            };
            let students =
                Observations::of(Array2::from_shape_fn((60, 20), answer).mapv(i32::from));
            let test = Test::from_bits(&[1; 20], 1);
            ItemStatistics::new(&test, &students, Progress::unwatched()).unwrap().faults[0]
        };
        assert_eq!((fault(3), fault(8)), (Some(Fault::Weak), Some(Fault::Miskeyed)));
    }

    #[test]
    fn small_classes_are_seldom_alarmed_and_mostly_warned() {
        let classes_told = |first: [f64; 2]| {
            let class = |seed| faults(30, seed, |item| if item == 0 { first } else { [0.5, 0.9] });
            (0..200).filter(|&seed| class(seed).contains(&Some(Fault::Miskeyed))).count()
        };
        assert!(classes_told([0.5, 0.9]) <= 10);
        assert!(classes_told([0.5, 0.1]) >= 150);
    }
}
