//! Teaching Dual Q-Net from a calibrated model: simulate, pre-train, fine-tune and examine.

mod evidence;
mod fidelity;
mod lessons;
mod lone_answers;
mod offsets;
mod real;
mod students;
mod teacher;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;

use ndarray::{Array2, Axis};

use self::fidelity::Examiner;
pub use self::fidelity::Fidelity;
pub use self::offsets::group_offsets;
pub use self::real::Class;
use self::real::RealLessons;
pub use self::students::Kind;
use self::students::Simulator;
use self::teacher::{Attempt, Teacher};
use crate::arrangement::{invert, order_by, Arrangement};
use crate::model::Model;
use crate::network::{Epoch, Layer, Network};
use crate::{Progress, QMatrix, Result, SkillSet};

/// A larger second attempt would take much longer than it is worth.
const MAX_RETRY_STUDENTS: usize = 65_000;
/// A second attempt narrows the gaps by a fifth to a third, so it can mend a strain up to this.
const MENDABLE_STRAIN: f64 = 1.35;

#[derive(Debug, Clone, Copy)]
pub struct Plan {
    pub seed: u64,
    /// How often each hidden unit is repeated in the first attempt.
    pub copies: usize,
    /// The units that see every item, before copying.
    pub overall: usize,
    /// The simulated students of the first attempt.
    pub n_simulated: usize,
    pub epochs: usize,
    /// There is a second attempt, with twice the copies and students, if the gap on the real students
    /// is above this or if that may make the network faithful. With 1 there never is.
    pub max_gap: f64,
    /// There is no second attempt if it would have more copies than this.
    pub max_copies: usize,
    /// Of more interactions than this, only those that most items hold get units.
    pub max_interactions: usize,
    /// A bank has too many items for each to be met often in the lessons. The network then
    /// learns from evidence alone, and nothing about any one item.
    pub is_bank: bool,
}

#[derive(Debug, Clone)]
pub struct Taught {
    pub network: Network,
    /// The places of the interactions that have units.
    pub interactions: Vec<usize>,
    /// Pre-training, then fine-tuning.
    pub history: Vec<Epoch>,
    pub fidelity: Fidelity,
}

pub fn teach(
    calibration: &Model,
    interactions: &[SkillSet],
    class: Class,
    plan: Plan,
    progress: Progress,
) -> Result<Taught> {
    calibration.test().check(class.observations)?;
    let arrangement =
        Arrangement::of_responses(calibration.test().q(), class.observations.responses());
    let real = RealLessons::new(class, &arrangement, plan.seed, progress)?;
    let calibration = calibration.arranged(&arrangement)?;
    let given: Vec<_> = interactions.iter().map(|&skills| arrangement.set(skills)).collect();
    let kept = most_held(&given, calibration.test().q(), plan.max_interactions);
    // Every item holds the empty interaction, so its units see the whole test.
    let overall = std::iter::repeat_n(SkillSet::NONE, plan.overall);
    let listed: Vec<_> = kept.iter().map(|&place| given[place]).chain(overall).collect();
    let order = order_by(&listed);
    let sorted: Vec<_> = order.iter().map(|&index| listed[index]).collect();

    let (attempt, fidelity) = teach_until_close(&calibration, &sorted, &real, plan, progress)?;
    Ok(Taught {
        network: restore(attempt.network, &arrangement.inverse(), &invert(&order))?,
        interactions: kept,
        history: attempt.history,
        fidelity,
    })
}

/// The places, in order, of up to `n` of the `interactions`.
fn most_held(interactions: &[SkillSet], q: &QMatrix, n: usize) -> Vec<usize> {
    let n_holders = |set: SkillSet| q.needs().iter().filter(|needs| needs.has_all(set)).count();
    let keys: Vec<_> = interactions.iter().map(|&set| (Reverse(n_holders(set)), set)).collect();
    let mut places = order_by(&keys);
    places.truncate(n);
    places.sort_unstable();
    places
}

/// The same network with its items, skills and interactions back in the user's order.
fn restore(network: Network, back: &Arrangement, interactions: &[usize]) -> Result<Network> {
    let (mut layers, missing_weights) = network.into_parts();
    let n_skills = back.skills.len();
    let copies = layers[0].n_units() / (n_skills + interactions.len());
    let originals =
        back.skills.iter().copied().chain(interactions.iter().map(|index| n_skills + index));
    let units: Vec<usize> = originals.flat_map(|unit| unit * copies..(unit + 1) * copies).collect();

    let places = [(&back.items, &units), (&units, &back.skills)];
    for (layer, (inputs, units)) in layers.iter_mut().zip(places) {
        *layer = Layer {
            weights: select(&layer.weights, inputs, units),
            bias: layer.bias.select(Axis(0), units),
            mask: layer.mask.as_ref().map(|mask| select(mask, inputs, units)),
            activations: units.iter().map(|&unit| layer.activations[unit]).collect(),
        };
    }
    Network::new(layers, select(&missing_weights, &back.items, &units), None)
}

fn select<T: Copy>(table: &Array2<T>, rows: &[usize], columns: &[usize]) -> Array2<T> {
    Array2::from_shape_fn((rows.len(), columns.len()), |(i, j)| table[[rows[i], columns[j]]])
}

fn teach_until_close(
    calibration: &Model,
    interactions: &[SkillSet],
    real: &RealLessons,
    plan: Plan,
    progress: Progress,
) -> Result<(Attempt, Fidelity)> {
    let larger = Plan {
        copies: 2 * plan.copies,
        n_simulated: 2 * plan.n_simulated,
        seed: plan.seed.wrapping_add(1),
        ..plan
    };
    let may_retry = plan.max_gap < 1.0
        && larger.n_simulated <= MAX_RETRY_STUDENTS
        && larger.copies <= plan.max_copies;
    let (first_share, unreported) = (if may_retry { 0.5 } else { 1.0 }, progress.part(0.0));
    let simulator = Simulator::new(calibration, &real.all.responses);
    let teacher = Teacher::new(&simulator, real, interactions, plan.is_bank)?;

    // Training takes one thread, which leaves another free.
    let (first, examiner) = rayon::join(
        || teacher.attempt(plan, progress.part(first_share)),
        || Examiner::new(&simulator, real, plan.seed, unreported),
    );
    let (first, examiner) = (first?, examiner?);
    let before = examiner.examine(&first, unreported)?;
    let is_mendable = before.strain > 1.0 && before.strain <= MENDABLE_STRAIN;
    if !may_retry || before.fitted <= plan.max_gap && !is_mendable {
        return Ok((first, before));
    }
    let second = teacher.attempt(larger, progress.part(1.0 - first_share))?;
    let after = examiner.examine(&second, unreported)?;
    let rank = |fidelity: Fidelity| (!fidelity.is_faithful, fidelity.fitted);
    Ok(if rank(after) < rank(before) { (second, after) } else { (first, before) })
}
