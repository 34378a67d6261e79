//! One attempt at a network: pre-training on evidence, and fine-tuning with the real students.

use super::evidence::Evidence;
use super::lessons::Lessons;
use super::lone_answers;
use super::real::RealLessons;
use super::students::Simulator;
use super::Plan;
use crate::network::{
    dual_units, interaction_q, Epoch, Examples, Inputs, Loss, Network, Settings, Start,
};
use crate::{Progress, QMatrix, Result, SkillSet};

/// Evidence is kept on this many larger sets for each skill. In a bank it is all that the network
/// ever learns from. Elsewhere, fine-tuning makes up for the sets left out.
const JOINT_SETS: usize = 3;
const JOINT_SETS_IN_BANK: usize = 10;

pub(super) struct Teacher<'a> {
    simulator: &'a Simulator<'a>,
    real: &'a RealLessons,
    interactions: &'a [SkillSet],
    evidence: Evidence,
}

pub(super) struct Attempt {
    pub network: Network,
    pub history: Vec<Epoch>,
    /// Whether no lone right answer counts against its student.
    pub is_fair: bool,
}

impl<'a> Teacher<'a> {
    pub fn new(
        simulator: &'a Simulator,
        real: &'a RealLessons,
        interactions: &'a [SkillSet],
        is_bank: bool,
    ) -> Result<Self> {
        let per_skill = if is_bank { JOINT_SETS_IN_BANK } else { JOINT_SETS };
        let n_joint = per_skill * simulator.calibration.test().n_skills();
        let evidence = Evidence::new(simulator.calibration, &real.all.responses, n_joint)?;
        Ok(Self { simulator, real, interactions, evidence })
    }

    pub fn attempt(&self, plan: Plan, progress: Progress) -> Result<Attempt> {
        let (evidence, q) = (&self.evidence, self.simulator.calibration.test().q());
        let simulated =
            Lessons::simulate(self.simulator, plan.n_simulated, plan.seed, progress.part(0.3))?;
        let (pre_training, fine_tuning) = settings(plan);
        let mut network = Network::dual(&evidence.sets, self.interactions, plan.copies, true)?
            .randomised(&Settings { start: Start::Uniform, ..pre_training });
        if plan.is_bank {
            network = start_from_evidence(network, &evidence.sets, plan.copies)?;
        }

        let (mut values, n_inputs) = (Vec::new(), evidence.sets.n_items());
        evidence.extend(&mut values, &simulated.responses)?;
        let inputs = Inputs::Numbers { values: &values, n_inputs };
        let examples = Examples::unsorted(inputs, simulated.targets())?;
        let mut history = network.train(&examples, None, &pre_training, progress.part(0.45))?;

        // Real students alone would make the network forget how to score others.
        let (mixed, stress) = self.real.mixed_with(simulated)?;
        let mut fine_tune = |network: &mut Network, inputs: Inputs| -> Result<()> {
            let examples = Examples::unsorted(inputs, mixed.targets())?.with(stress);
            history.extend(network.train(&examples, None, &fine_tuning, progress.part(0.25))?);
            Ok(())
        };
        if plan.is_bank {
            evidence.extend(&mut values, &mixed.responses)?;
            fine_tune(&mut network, Inputs::Numbers { values: &values, n_inputs })?;
        }
        let units = dual_units(q, self.interactions, plan.copies, true);
        let mut network = evidence.fold(network, interaction_q(q, &units))?;
        if !plan.is_bank {
            fine_tune(&mut network, Inputs::Answers(&mixed.responses))?;
        }
        let (network, is_fair) = lone_answers::mend(network, q, evidence)?;
        Ok(Attempt { network, history, is_fair })
    }
}

/// Makes each skill's logit start near its log-likelihood ratio, which is twice its evidence. Half
/// of its units carry the evidence for it, and half that against.
fn start_from_evidence(network: Network, sets: &QMatrix, copies: usize) -> Result<Network> {
    let (mut layers, missing_weights) = network.into_parts();
    let singles = sets.needs().iter().enumerate().filter(|(_, set)| set.count() == 1);
    for (skill, (input, _)) in singles.enumerate() {
        for (unit, sign) in (skill * copies..(skill + 1) * copies).zip([1.0, -1.0].iter().cycle()) {
            layers[0].weights[[input, unit]] = *sign;
            layers[1].weights[[unit, skill]] = sign * 4.0 / copies as f64;
        }
    }
    Network::new(layers, missing_weights, None)
}

fn settings(plan: Plan) -> (Settings, Settings) {
    let pre_training = Settings {
        epochs: plan.epochs,
        batch_size: 128,
        // The many copies of a bank's units all step the same way.
        learning_rate: if plan.is_bank { 0.008 } else { 0.025 },
        decay: 0.6,
        loss: Loss::CrossEntropy,
        start: Start::Current,
        relu_bias: Some(0.5),
        centre: true,
        score_training: false,
        seed: plan.seed,
        ..Settings::default()
    };
    let fine_tuning = Settings {
        epochs: plan.epochs.div_ceil(2),
        learning_rate: pre_training.learning_rate * (1.0 - pre_training.decay),
        decay: 1.0,
        ..pre_training
    };
    (pre_training, fine_tuning)
}
