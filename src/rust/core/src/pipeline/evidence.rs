//! What a student's answers say about the skills, in a few numbers however many items there are.
//!
//! With +1 for a skill held and -1 for one lacked, the log-likelihood of an answer is a sum over
//! sets of the item's skills: a coefficient times the product of their signs. A student's
//! *evidence* on a set is the total of its coefficients, and their posterior depends on nothing
//! else. So a network learns from evidence what holds for every item at once, and for any
//! omissions. Evidence is linear in the answers, and folds into the first layer afterwards.

use std::collections::BTreeMap;

use ndarray::{Array1, Array2};
use rayon::prelude::*;

use crate::model::Model;
use crate::network::{Layer, Network};
use crate::{memory, Error, QMatrix, Responses, Result, SkillSet, Test};

/// Larger sets are too many to compare, and carry little.
const MAX_SET_SIZE: usize = 4;
/// An estimate of exactly 0 or 1 would make one answer outweigh any others.
const CLOSEST: f64 = 1e-4;

/// A set of skills, with its coefficients for a wrong and for a right answer.
type Term<Set> = (Set, [f64; 2]);

pub(super) struct Evidence {
    /// The sets, as the items of the test that the network is taught on. They are sorted.
    pub sets: QMatrix,
    /// For each item, with each set by its place in `sets`.
    terms: Vec<Vec<Term<usize>>>,
}

impl Evidence {
    /// Keeps each single skill, and the `n_joint` larger sets that weigh most in `responses`.
    pub fn new(calibration: &Model, responses: &Responses, n_joint: usize) -> Result<Self> {
        let (test, success) = (calibration.test(), calibration.mean_draw().success);
        let all: Vec<_> = (0..test.n_items()).map(|item| terms_of(test, &success, item)).collect();
        let mut weights = BTreeMap::new();
        for (terms, tally) in all.iter().zip(responses.tally(|_| 1)) {
            for &(set, [wrong, right]) in terms.iter().filter(|(set, _)| set.count() > 1) {
                *weights.entry(set).or_insert(0.0) +=
                    (1.0 + f64::from(tally.answered)) * (wrong * wrong + right * right);
            }
        }
        let mut joint: Vec<(SkillSet, f64)> = weights.into_iter().collect();
        joint.sort_by(|a, b| b.1.total_cmp(&a.1));
        let singles = (0..test.n_skills()).map(|skill| SkillSet::NONE.with(skill, true));
        let mut sets: Vec<_> = singles.chain(joint.iter().take(n_joint).map(|j| j.0)).collect();
        sets.sort_unstable();

        let kept = |(set, values): Term<SkillSet>| Some((sets.binary_search(&set).ok()?, values));
        let terms = all.into_iter().map(|terms| terms.into_iter().filter_map(kept).collect());
        Ok(Self { terms: terms.collect(), sets: QMatrix::new(sets, test.n_skills())? })
    }

    /// The skills that a right answer to `item` speaks for.
    pub fn favoured_by(&self, item: usize) -> impl Iterator<Item = usize> + '_ {
        let sets = self.terms[item].iter().filter(|(_, [wrong, right])| right > wrong);
        let singles = sets.map(|&(set, _)| self.sets.needs()[set]).filter(|set| set.count() == 1);
        singles.flat_map(SkillSet::iter)
    }

    /// `totals` has the evidence of the first students, one after another. This adds the others'.
    pub fn extend(&self, totals: &mut Vec<f32>, responses: &Responses) -> Result<()> {
        let (n_sets, done) = (self.sets.n_items(), totals.len());
        let length = responses.n_students() * n_sets;
        totals.try_reserve_exact(length - done).map_err(|_| Error::OutOfMemory)?;
        totals.resize(length, 0.0);
        totals.par_chunks_mut(n_sets).enumerate().skip(done / n_sets).for_each(
            |(student, totals)| {
                for (item, right) in responses.row(student).answers() {
                    for (set, values) in &self.terms[item] {
                        totals[*set] += values[usize::from(right)] as f32;
                    }
                }
            },
        );
        Ok(())
    }

    /// The network that makes of the answers what `taught` makes of their evidence.
    /// `mask` is items by hidden units.
    pub fn fold(&self, taught: Network, mask: Array2<bool>) -> Result<Network> {
        let mut layers = taught.into_parts().0;
        let hidden = &layers[0];
        // By item, as they are filled.
        let zeros = || memory::table(mask.ncols(), mask.nrows()).map(Array2::reversed_axes);
        let (mut weights, mut missing, mut bias) = (zeros()?, zeros()?, hidden.bias.clone());
        for (item, terms) in self.terms.iter().enumerate() {
            let [wrong, right] = [0, 1].map(|answer| {
                terms.iter().fold(Array1::zeros(mask.ncols()), |mut sums, &(set, values)| {
                    sums.scaled_add(values[answer], &hidden.weights.row(set));
                    sums
                })
            });
            // A network counts from wrong answers, and evidence from none.
            bias += &wrong;
            weights.row_mut(item).assign(&(right - &wrong));
            missing.row_mut(item).assign(&-wrong);
        }
        let activations = hidden.activations.clone();
        layers[0] = Layer { weights, bias, mask: Some(mask), activations };
        Network::new(layers, missing, None)
    }
}

/// The Walsh transform of the item's log-likelihoods, without its constant.
fn terms_of(test: &Test, success: &[f64], item: usize) -> Vec<Term<SkillSet>> {
    let needs = test.needs()[item];
    let skills: Vec<usize> = needs.iter().collect();
    let set_of = |pattern: usize| -> SkillSet {
        SkillSet(pattern as u64).iter().map(|bit| skills[bit]).collect()
    };
    let logs = |pattern: usize| {
        // A pattern that the hierarchy rules out acts as the part of it that can be held.
        let held = test.hierarchy().prune(SkillSet(set_of(pattern).0 | !needs.0));
        let p = success[test.cell(item, held)];
        let p = if p.is_nan() { 0.5 } else { p.clamp(CLOSEST, 1.0 - CLOSEST) };
        [(1.0 - p).ln(), p.ln()]
    };
    let mut values: Vec<[f64; 2]> = (0..1 << skills.len()).map(logs).collect();
    for bit in 0..skills.len() {
        for lacking in (0..values.len()).filter(|pattern| pattern >> bit & 1 == 0) {
            let (without, with) = (values[lacking], values[lacking | 1 << bit]);
            values[lacking] = [0, 1].map(|answer| (with[answer] + without[answer]) / 2.0);
            values[lacking | 1 << bit] =
                [0, 1].map(|answer| (with[answer] - without[answer]) / 2.0);
        }
    }
    let is_small = |pattern: &usize| pattern.count_ones() as usize <= MAX_SET_SIZE;
    (1..values.len()).filter(is_small).map(|pattern| (set_of(pattern), values[pattern])).collect()
}
