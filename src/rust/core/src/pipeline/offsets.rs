//! How a network that sees only answers allows for a student's group.

use ndarray::{Array2, ArrayView2, Zip};

use crate::error::ensure;
use crate::Result;

/// Beyond this, a sampled probability says little about its logit.
const CLOSEST: f64 = 1e-6;
/// Draws the offset to zero in a group whose every student is beyond doubt.
const LEAST_WEIGHT: f64 = 1e-3;

/// Groups by skills: what knowing the group adds to the logit of mastery. By Bayes' rule that is
/// nearly the same for any answers, so it is the mean over the group's students of the difference
/// between their probabilities `with` and `without` their group. Doubtful students count most.
pub fn group_offsets(
    groups: &[usize],
    with: ArrayView2<f64>,
    without: ArrayView2<f64>,
) -> Result<Array2<f64>> {
    ensure(
        with.dim() == without.dim()
            && with.nrows() == groups.len()
            && groups.iter().all(|&group| group < groups.len()),
        "the groups are of other students",
    )?;
    let shape = (groups.iter().max().map_or(0, |last| last + 1), with.ncols());
    let (mut sums, mut weights) = (Array2::zeros(shape), Array2::from_elem(shape, LEAST_WEIGHT));
    Zip::indexed(with).and(without).for_each(|(student, skill), &with, &without| {
        let [p, q] = [with, without].map(|p| p.clamp(CLOSEST, 1.0 - CLOSEST));
        let (weight, place) = ((p + q) * (2.0 - p - q), [groups[student], skill]);
        sums[place] += weight * (p * (1.0 - q) / (q * (1.0 - p))).ln();
        weights[place] += weight;
    });
    Ok(sums / weights)
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    #[test]
    fn a_group_that_triples_the_odds_gets_their_log() {
        let (with, without) =
            (array![[0.75], [0.3], [0.5], [1.0]], array![[0.5], [0.3], [0.25], [1.0]]);
        let offsets = group_offsets(&[1, 0, 1, 1], with.view(), without.view()).unwrap();
        assert!((offsets - array![[0.0], [3f64.ln()]]).iter().all(|error| error.abs() < 1e-3));
    }
}
