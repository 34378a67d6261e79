//! A student's only answer must not count against them when it is right.
//!
//! One answer says so little that a small error of the network can reverse it. Only the item's own
//! weights tell its right answer from its wrong one, so each item is mended by itself.

use ndarray::{Array1, Axis};

use super::evidence::Evidence;
use crate::network::{Activation, Layer, Network};
use crate::{QMatrix, Result};

/// What a right answer must add to the logit. Rounding takes far less.
const MARGIN: f64 = 0.005;
const MAX_ROUNDS: usize = 50;

/// The network with the least changes that make each lone right answer raise the skills that it is
/// evidence for, above both a wrong answer and none. Also whether that succeeded.
pub(super) fn mend(network: Network, q: &QMatrix, evidence: &Evidence) -> Result<(Network, bool)> {
    let (mut layers, missing) = network.into_parts();
    let [hidden, output] = &mut layers[..] else { unreachable!("Dual Q-Net has two layers") };
    let (blank, mut is_fair) = (&hidden.bias + missing.sum_axis(Axis(0)), true);
    for steps in q.questions() {
        // The student has passed any earlier steps.
        let mut before = blank.clone();
        for item in steps {
            let wrong = &before - &missing.row(item);
            let [unanswered, failed] = [&before, &wrong].map(|sums| respond(hidden, sums).0);
            let floor =
                |skill| logit(output, &unanswered, skill).max(logit(output, &failed, skill));
            let floors: Vec<_> = evidence.favoured_by(item).map(|k| (k, floor(k))).collect();
            is_fair &= (0..MAX_ROUNDS).any(|_| !raise(hidden, output, item, &wrong, &floors));
            before = wrong + hidden.weights.row(item);
        }
    }
    Ok((Network::new(layers, missing, None)?, is_fair))
}

/// Takes a Newton step for the first skill that is not above its floor, and tells if there was one.
fn raise(
    hidden: &mut Layer,
    output: &Layer,
    item: usize,
    wrong: &Array1<f64>,
    floors: &[(usize, f64)],
) -> bool {
    let (values, slopes) = respond(hidden, &(wrong + &hidden.weights.row(item)));
    let mut gains = floors.iter().map(|&(k, floor)| (k, logit(output, &values, k) - floor));
    let Some((skill, gain)) = gains.find(|&(_, gain)| gain < MARGIN) else { return false };
    let mask = hidden.mask.as_ref().expect("Dual Q-Net has a mask").row(item).mapv(f64::from);
    let gradient = slopes * output.weights.column(skill) * mask;
    // The damping keeps the step short where the units hardly respond.
    let length = (2.0 * MARGIN - gain) / (gradient.dot(&gradient) + 0.01);
    hidden.weights.row_mut(item).scaled_add(length, &gradient);
    true
}

/// The hidden units' values, and their slopes.
fn respond(hidden: &Layer, sums: &Array1<f64>) -> (Array1<f64>, Array1<f64>) {
    let units = sums.iter().zip(&hidden.activations).map(|(&sum, activation)| match activation {
        Activation::Relu => (sum.max(0.0), f64::from(sum > 0.0)),
        _ => (sum.tanh(), 1.0 - sum.tanh().powi(2)),
    });
    let (values, slopes): (Vec<_>, Vec<_>) = units.unzip();
    (values.into(), slopes.into())
}

/// Without the bias, which no comparison needs.
fn logit(output: &Layer, values: &Array1<f64>, skill: usize) -> f64 {
    values.dot(&output.weights.column(skill))
}
