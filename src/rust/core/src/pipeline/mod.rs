//! Teaching Dual Q-Net from a calibrated model: simulate, pre-train and fine-tune.

mod lessons;
mod offsets;
mod real;
#[cfg(test)]
mod tests;

use ndarray::Axis;

use self::lessons::Lessons;
pub use self::offsets::group_offsets;
pub use self::real::Class;
use self::real::RealLessons;
use crate::arrangement::{invert, order_by, Arrangement};
use crate::model::Model;
use crate::network::{Epoch, Layer, Loss, Network, Settings, Start};
use crate::{Progress, Result, SkillSet};

/// A larger second attempt would take much longer than it is worth.
const MAX_RETRY_STUDENTS: usize = 65_000;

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
    /// With a gap above this, there is a second attempt with twice the copies and students.
    pub max_gap: f64,
    /// There is no second attempt if it would have more copies than this.
    pub max_copies: usize,
}

#[derive(Debug, Clone)]
pub struct Taught {
    pub network: Network,
    /// Pre-training, then fine-tuning.
    pub history: Vec<Epoch>,
    /// The mean distance between the network's probabilities and the calibration's, on real students.
    pub gap: f64,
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
    // Every item holds the empty interaction, so its units see the whole test.
    let overall = std::iter::repeat_n(SkillSet::NONE, plan.overall);
    let listed: Vec<_> =
        interactions.iter().map(|&skills| arrangement.set(skills)).chain(overall).collect();
    let order = order_by(&listed);
    let sorted: Vec<_> = order.iter().map(|&index| listed[index]).collect();

    let taught =
        teach_until_close(&calibration.arranged(&arrangement)?, &sorted, &real, plan, progress)?;
    Ok(Taught {
        network: restore(&taught.network, &arrangement.inverse(), &invert(&order))?,
        ..taught
    })
}

/// The same network with its items, skills and interactions back in the user's order.
fn restore(network: &Network, back: &Arrangement, interactions: &[usize]) -> Result<Network> {
    let [hidden, output] = network.layers() else { unreachable!("Dual Q-Net has two layers") };
    let n_skills = back.skills.len();
    let copies = hidden.n_units() / (n_skills + interactions.len());
    let originals =
        back.skills.iter().copied().chain(interactions.iter().map(|index| n_skills + index));
    let units: Vec<usize> = originals.flat_map(|unit| unit * copies..(unit + 1) * copies).collect();

    let select = |layer: &Layer, inputs: &[usize], units: &[usize]| Layer {
        weights: layer.weights.select(Axis(0), inputs).select(Axis(1), units),
        bias: layer.bias.select(Axis(0), units),
        mask: layer.mask.as_ref().map(|mask| mask.select(Axis(0), inputs).select(Axis(1), units)),
        activations: units.iter().map(|&unit| layer.activations[unit]).collect(),
    };
    let layers = vec![select(hidden, &back.items, &units), select(output, &units, &back.skills)];
    Network::new(
        layers,
        network.missing_weights().select(Axis(0), &back.items).select(Axis(1), &units),
        None,
    )
}

fn teach_until_close(
    calibration: &Model,
    interactions: &[SkillSet],
    real: &RealLessons,
    plan: Plan,
    progress: Progress,
) -> Result<Taught> {
    let larger = Plan {
        copies: 2 * plan.copies,
        n_simulated: 2 * plan.n_simulated,
        seed: plan.seed.wrapping_add(1),
        ..plan
    };
    let may_retry = larger.n_simulated <= MAX_RETRY_STUDENTS && larger.copies <= plan.max_copies;
    let first_share = if may_retry { 0.5 } else { 1.0 };

    let first = teach_once(calibration, interactions, real, plan, progress.part(first_share))?;
    if first.gap <= plan.max_gap || !may_retry {
        return Ok(first);
    }
    let second =
        teach_once(calibration, interactions, real, larger, progress.part(1.0 - first_share))?;
    Ok(if second.gap < first.gap { second } else { first })
}

fn teach_once(
    calibration: &Model,
    interactions: &[SkillSet],
    real: &RealLessons,
    plan: Plan,
    progress: Progress,
) -> Result<Taught> {
    let simulated = Lessons::simulate(
        calibration,
        &real.all.responses,
        plan.n_simulated,
        plan.seed,
        progress.part(0.2),
    )?;

    let mut network = Network::dual(calibration.test().q(), interactions, plan.copies, true)?;
    let pre_training = Settings {
        epochs: plan.epochs,
        batch_size: 128,
        learning_rate: 0.025,
        decay: 0.7,
        loss: Loss::CrossEntropy,
        relu_bias: Some(0.5),
        centre: true,
        score_training: false,
        seed: plan.seed,
        ..Settings::default()
    };
    let mut history =
        network.train(&simulated.examples()?, None, &pre_training, progress.part(0.55))?;

    // Real students alone would make the network forget how to score others. With fewer
    // of them, its own seed would move their probabilities as much as the sampler's does.
    let share = real.repeated(simulated.n_students());
    let fine_tuning = Settings {
        epochs: plan.epochs.div_ceil(3),
        learning_rate: pre_training.learning_rate * (1.0 - pre_training.decay),
        decay: 1.0,
        start: Start::Current,
        ..pre_training
    };
    history.extend(network.train(
        &simulated.with(&real.all, &share)?.examples()?,
        None,
        &fine_tuning,
        progress.part(0.25),
    )?);
    let gap = real.gap(calibration, &network, progress)?;
    Ok(Taught { network, history, gap })
}
