//! Feed-forward networks from responses to mastery, and their one trainer.
//!
//! A [`Network`] is plain matrices. To run one, `engine` packs its unmasked
//! weights and lays a batch out with the students along the vector lanes.

mod activation;
mod architecture;
mod coding;
mod engine;
mod examples;
mod gather;
mod kernels;
mod optimiser;
mod output;
mod predict;
mod settings;
mod table;
mod train;

#[cfg(test)]
mod tests;

use ndarray::{Array1, Array2, Zip};

pub use activation::Activation;
pub use architecture::{dual_units, interaction_q};
pub use examples::{Examples, Inputs, Stress};
pub use settings::{Loss, Optimiser, Settings, Start};
pub use train::{Epoch, Score};

use crate::error::ensure;
use crate::skills::MAX_SKILLS;
use crate::{Result, SkillSet};

#[derive(Debug, Clone, PartialEq)]
pub struct Layer {
    /// Inputs by units.
    pub weights: Array2<f64>,
    pub bias: Array1<f64>,
    /// Which weights exist. The others are zero.
    pub mask: Option<Array2<bool>>,
    /// One for each unit.
    pub activations: Vec<Activation>,
}

impl Layer {
    pub fn n_inputs(&self) -> usize {
        self.weights.nrows()
    }

    pub fn n_units(&self) -> usize {
        self.weights.ncols()
    }

    fn connects(&self, input: usize, unit: usize) -> bool {
        self.mask.as_ref().is_none_or(|mask| mask[[input, unit]])
    }

    fn is_consistent(&self) -> bool {
        !self.weights.is_empty()
            && self.bias.len() == self.n_units()
            && self.activations.len() == self.n_units()
            && self.mask.as_ref().is_none_or(|mask| mask.dim() == self.weights.dim())
            && self.bias.iter().all(|&bias| is_usable(bias))
            && self.admits(&self.weights)
    }

    /// Whether `weights` has this layer's shape and respects its mask.
    fn admits(&self, weights: &Array2<f64>) -> bool {
        let is_masked = |mask| Zip::from(weights).and(mask).all(|&w, &exists| exists || w == 0.0);
        weights.dim() == self.weights.dim()
            && Zip::from(weights).all(|&weight| is_usable(weight))
            && self.mask.as_ref().is_none_or(is_masked)
    }
}

/// Networks run in single precision, where sums and products of weights must stay finite.
fn is_usable(weight: f64) -> bool {
    weight.abs() < 1e12
}

/// The profiles that the units of an output layer stand for.
#[derive(Debug, Clone, PartialEq)]
pub struct Profiles {
    pub sets: Vec<SkillSet>,
    pub n_skills: usize,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Network {
    layers: Vec<Layer>,
    missing_weights: Array2<f64>,
    profiles: Option<Profiles>,
}

impl Network {
    /// A right answer adds its row of the first layer's weights, a missing one its row
    /// of `missing_weights`, and a wrong one nothing. The last layer has a logistic
    /// unit per skill or, given `profiles`, a softmax unit per profile.
    pub fn new(
        layers: Vec<Layer>,
        missing_weights: Array2<f64>,
        profiles: Option<Profiles>,
    ) -> Result<Self> {
        ensure(
            layers.iter().all(Layer::is_consistent)
                && layers.first().is_some_and(|first| first.admits(&missing_weights)),
            "a layer's weights are not finite, or do not match its units and mask",
        )?;
        ensure(
            layers.windows(2).all(|pair| pair[0].n_units() == pair[1].n_inputs()),
            "the network's layers do not fit together",
        )?;
        let network = Self { layers, missing_weights, profiles };
        ensure(network.has_proper_output(), "the network's output is not skills or profiles")?;
        Ok(network)
    }

    fn has_proper_output(&self) -> bool {
        let (output, hidden) = self.layers.split_last().expect("there is a layer");
        let (activation, n_units) = match &self.profiles {
            Some(profiles) => (Activation::Softmax, profiles.sets.len()),
            None => (Activation::Logistic, output.n_units()),
        };
        output.activations == vec![activation; n_units]
            && self.n_skills() <= MAX_SKILLS
            && hidden.iter().all(|layer| !layer.activations.contains(&Activation::Softmax))
    }

    /// The layers and the weights of missing answers.
    pub fn into_parts(self) -> (Vec<Layer>, Array2<f64>) {
        (self.layers, self.missing_weights)
    }

    pub fn layers(&self) -> &[Layer] {
        &self.layers
    }

    pub fn missing_weights(&self) -> &Array2<f64> {
        &self.missing_weights
    }

    pub fn profiles(&self) -> Option<&Profiles> {
        self.profiles.as_ref()
    }

    pub fn n_items(&self) -> usize {
        self.layers[0].n_inputs()
    }

    pub fn n_skills(&self) -> usize {
        let n_outputs = self.layers[self.layers.len() - 1].n_units();
        self.profiles.as_ref().map_or(n_outputs, |profiles| profiles.n_skills)
    }

    /// The biases and unmasked weights, without those of missing answers.
    pub fn n_parameters(&self) -> usize {
        let n_weights = |layer: &Layer| match &layer.mask {
            Some(mask) => mask.iter().filter(|&&connected| connected).count(),
            None => layer.weights.len(),
        };
        self.layers.iter().map(|layer| n_weights(layer) + layer.n_units()).sum()
    }
}
