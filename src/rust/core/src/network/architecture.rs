//! The four architectures. Their weights are zero until they are trained.

use std::iter::repeat_n;

use ndarray::{Array1, Array2};

use super::{Activation, Layer, Network, Profiles};
use crate::{QMatrix, Result, SkillSet};

/// The hidden layers of Chen and Yan's network.
const DEEP_WIDTHS: [usize; 3] = [80, 80, 60];

/// Equation 5 of Tao et al.: whether each item needs every skill of each interaction.
/// All items hold the empty interaction.
pub fn interaction_q(q: &QMatrix, interactions: &[SkillSet]) -> Array2<bool> {
    Array2::from_shape_fn((q.n_items(), interactions.len()), |(item, interaction)| {
        q.needs()[item].has_all(interactions[interaction])
    })
}

fn dense(n_inputs: usize, activations: Vec<Activation>) -> Layer {
    Layer {
        weights: Array2::zeros((n_inputs, activations.len())),
        bias: Array1::zeros(activations.len()),
        mask: None,
        activations,
    }
}

/// Logistic layers between successive `widths`.
fn logistic_layers(widths: &[usize]) -> Vec<Layer> {
    widths.windows(2).map(|pair| dense(pair[0], vec![Activation::Logistic; pair[1]])).collect()
}

/// The skills that an item must hold to reach each hidden unit of Dual Q-Net.
pub fn dual_units(
    q: &QMatrix,
    interactions: &[SkillSet],
    copies: usize,
    mask_main: bool,
) -> Vec<SkillSet> {
    let main = (0..q.n_skills()).map(|skill| SkillSet::NONE.with(skill, mask_main));
    main.chain(interactions.iter().copied()).flat_map(|unit| repeat_n(unit, copies)).collect()
}

impl Network {
    /// Dual Q-Net, Equations 9 to 11. Its hidden layer has `copies` ReLU units for each
    /// skill, then as many tanh units for each interaction. Without `mask_main`, the
    /// skills' units see every item. So do those of the empty interaction, which are ReLU too:
    /// tanh would saturate on a whole test.
    pub fn dual(
        q: &QMatrix,
        interactions: &[SkillSet],
        copies: usize,
        mask_main: bool,
    ) -> Result<Self> {
        let sets = dual_units(q, interactions, copies, mask_main);
        let activation =
            |set: &SkillSet| if set.count() < 2 { Activation::Relu } else { Activation::Tanh };
        let activations = sets.iter().map(activation).collect();
        let hidden =
            Layer { mask: Some(interaction_q(q, &sets)), ..dense(q.n_items(), activations) };
        let output = dense(sets.len(), vec![Activation::Logistic; q.n_skills()]);
        Self::untrained(vec![hidden, output], None)
    }

    /// A logistic regression for each skill.
    pub fn mlp(q: &QMatrix) -> Result<Self> {
        Self::untrained(logistic_layers(&[q.n_items(), q.n_skills()]), None)
    }

    /// One hidden layer with as many units as skills.
    pub fn ann(q: &QMatrix) -> Result<Self> {
        Self::untrained(logistic_layers(&[q.n_items(), q.n_skills(), q.n_skills()]), None)
    }

    /// Chen and Yan's network, with an output for each of `profiles`.
    pub fn deep(q: &QMatrix, profiles: Vec<SkillSet>) -> Result<Self> {
        let [first, second, third] = DEEP_WIDTHS;
        let mut layers = logistic_layers(&[q.n_items(), first, second, third]);
        layers.push(dense(third, vec![Activation::Softmax; profiles.len()]));
        Self::untrained(layers, Some(Profiles { sets: profiles, n_skills: q.n_skills() }))
    }

    fn untrained(layers: Vec<Layer>, profiles: Option<Profiles>) -> Result<Self> {
        let missing_weights = layers[0].weights.clone();
        Self::new(layers, missing_weights, profiles)
    }
}
