//! The item models: their free parameters, starting values and M-steps.

use rand::Rng;

use super::additive::{self, MARGIN};
use crate::random::Generator;
use crate::{ItemModel, Link, SkillSet};

/// A cell with fewer expected students than this says nothing, and keeps its probability.
const EMPTY: f64 = 1e-10;

impl ItemModel {
    /// The free parameters of an item whose cells are `reachable` or not.
    pub(super) fn n_parameters(self, reachable: &[bool]) -> usize {
        match self {
            Self::Gdina => reachable.iter().filter(|&&reachable| reachable).count(),
            Self::Dina | Self::Dino => 2,
            Self::Acdm | Self::Rrum | Self::Llm => 1 + reachable.len().ilog2() as usize,
        }
    }

    /// An item's starting probabilities: plain ones, or random ones given a generator.
    /// They are lowest with no skill and highest with all, which gives the skills their meaning.
    /// `ease` adds to the logits of both ends.
    pub(super) fn start(
        self,
        n_skills: usize,
        ease: f64,
        mut rng: Option<&mut Generator>,
    ) -> Vec<f64> {
        let mut draw = |low: f64, high: f64| {
            rng.as_mut().map_or((low + high) / 2.0, |rng| rng.random_range(low..high))
        };
        let (guess, slip) = (draw(0.05, 0.35), draw(0.05, 0.35));
        let effects: Vec<f64> = (0..n_skills).map(|_| draw(0.1, 1.0)).collect();
        // G-DINA's starts bend away from the additive model, pattern by pattern.
        let bends: Vec<f64> = (0..1 << n_skills).map(|_| draw(-1.5, 1.5).exp()).collect();
        let all = (1usize << n_skills) - 1;
        let sum = |pattern: usize| -> f64 {
            SkillSet(pattern as u64).iter().map(|bit| effects[bit]).sum()
        };
        let rise = |pattern: usize| match self.gate() {
            Some(gate) => f64::from(gate.passes_pattern(pattern, all + 1)),
            None if self == Self::Gdina => (sum(pattern) / sum(all)).powf(bends[pattern]),
            None => sum(pattern) / sum(all),
        };
        let link = self.link().unwrap_or(Link::Identity);
        let [low, high] = [guess, 1.0 - slip]
            .map(|p| (p / (p + (1.0 - p) * (-ease).exp())).clamp(2.0 * MARGIN, 1.0 - 2.0 * MARGIN));
        (0..=all).map(|pattern| link.between(low, high, rise(pattern))).collect()
    }

    /// Sets an item's probabilities to the most likely ones for its expected answers.
    pub(super) fn maximise(self, answers: &[[f64; 2]], reachable: &[bool], success: &mut [f64]) {
        if let Some(gate) = self.gate() {
            // Under either gate, the patterns that fail come first.
            let n = answers.len();
            let split = (0..n).take_while(|&pattern| !gate.passes_pattern(pattern, n)).count();
            pool(&answers[..split], &mut success[..split]);
            pool(&answers[split..], &mut success[split..]);
        } else if let Some(link) = self.link() {
            additive::maximise(link, answers, reachable, success);
        } else {
            answers.chunks(1).zip(success.chunks_mut(1)).for_each(|(a, p)| pool(a, p));
        }
    }
}

/// Gives cells their common rate of right answers.
fn pool(answers: &[[f64; 2]], success: &mut [f64]) {
    let [wrong, right] =
        answers.iter().fold([0.0; 2], |sums, cell| [sums[0] + cell[0], sums[1] + cell[1]]);
    if wrong + right > EMPTY {
        success.fill((right / (wrong + right)).clamp(MARGIN, 1.0 - MARGIN));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_model_pools_its_own_cells() {
        let answers = [[9.0, 1.0], [7.0, 3.0], [8.0, 2.0], [0.0, 20.0]];
        let maximised = |model: ItemModel| {
            let mut success = [0.5; 4];
            model.maximise(&answers, &[true; 4], &mut success);
            success
        };
        assert_eq!(maximised(ItemModel::Gdina), [0.1, 0.3, 0.2, 1.0 - MARGIN]);
        assert_eq!(maximised(ItemModel::Dina), [0.2, 0.2, 0.2, 1.0 - MARGIN]);
        assert_eq!(maximised(ItemModel::Dino), [0.1, 0.625, 0.625, 0.625]);
    }
}
