//! How an item treats students who have some of its skills, but not all.

use crate::{SkillSet, Test};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ItemModel {
    /// A probability for every pattern.
    Gdina,
    /// One probability with all of the item's skills, and one without.
    Dina,
    /// One probability with any of the item's skills, and one without.
    Dino,
    /// An intercept, plus an effect for each skill held.
    Acdm,
    /// Each skill multiplies the probability by its own factor: the reduced RUM.
    Rrum,
    /// Each skill multiplies the odds by its own factor: the linear logistic model.
    Llm,
}

impl ItemModel {
    /// For the models that part students into just two kinds, the rule that does so.
    pub fn gate(self) -> Option<Gate> {
        match self {
            Self::Dina => Some(Gate::AllSkills),
            Self::Dino => Some(Gate::AnySkill),
            Self::Gdina | Self::Acdm | Self::Rrum | Self::Llm => None,
        }
    }

    /// For the models in which each skill adds an effect, the scale on which it does.
    pub fn link(self) -> Option<Link> {
        match self {
            Self::Acdm => Some(Link::Identity),
            Self::Rrum => Some(Link::Log),
            Self::Llm => Some(Link::Logit),
            Self::Gdina | Self::Dina | Self::Dino => None,
        }
    }
}

/// Turns a probability into a *predictor*, which is a sum of effects.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Link {
    Identity,
    Log,
    Logit,
}

impl Link {
    #[inline]
    pub fn predictor(self, success: f64) -> f64 {
        match self {
            Self::Identity => success,
            Self::Log => libm::log(success),
            Self::Logit => libm::log(success / (1.0 - success)),
        }
    }

    #[inline]
    pub fn success(self, predictor: f64) -> f64 {
        match self {
            Self::Identity => predictor,
            Self::Log => libm::exp(predictor),
            Self::Logit => 1.0 / (1.0 + libm::exp(-predictor)),
        }
    }

    /// How fast the probability rises with the predictor.
    pub fn slope(self, success: f64) -> f64 {
        match self {
            Self::Identity => 1.0,
            Self::Log => success,
            Self::Logit => success * (1.0 - success),
        }
    }

    /// The probability a `share` of the way from `low` to `high`, which may be 0 and 1.
    pub fn between(self, low: f64, high: f64, share: f64) -> f64 {
        let geometric = |low, high| libm::pow(low, 1.0 - share) * libm::pow(high, share);
        match self {
            Self::Identity => low + share * (high - low),
            Self::Log => geometric(low, high),
            Self::Logit => match (geometric(low, high), geometric(1.0 - low, 1.0 - high)) {
                // The limit as the two ends near 0 and 1 at the same pace.
                (0.0, 0.0) => f64::from(share > 0.5),
                (right, wrong) => right / (right + wrong),
            },
        }
    }
}

/// What a student who never guesses or slips needs for a right answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Gate {
    AllSkills,
    AnySkill,
}

impl Gate {
    #[inline]
    pub fn passes(self, profile: SkillSet, needs: SkillSet) -> bool {
        match self {
            Self::AllSkills => profile.has_all(needs),
            Self::AnySkill => profile.has_any(needs),
        }
    }

    /// [`Self::passes`] for one of an item's `n_patterns`.
    #[inline]
    pub fn passes_pattern(self, pattern: usize, n_patterns: usize) -> bool {
        self.passes(SkillSet(pattern as u64), SkillSet(n_patterns as u64 - 1))
    }

    /// The ideal response, 0 or 1, in each cell of a test.
    pub fn ideals(self, test: &Test) -> Vec<f64> {
        let ideal = |(item, held): (usize, _)| f64::from(self.passes(held, test.needs()[item]));
        test.patterns().map(ideal).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_link_agrees_with_its_inverse_slope_and_midpoint() {
        for link in [Link::Identity, Link::Log, Link::Logit] {
            let middle = (link.predictor(0.1) + link.predictor(0.8)) / 2.0;
            let success = link.between(0.1, 0.8, 0.5);
            assert!((link.success(middle) - success).abs() < 1e-12);
            let rise = (link.success(middle + 1e-7) - success) / 1e-7;
            assert!((rise - link.slope(success)).abs() < 1e-6);
            assert!((0.0..=1.0).contains(&link.between(0.0, 1.0, 0.3)));
        }
    }

    #[test]
    fn dina_needs_every_skill_and_dino_any() {
        let ideals = |model: ItemModel| model.gate().unwrap().ideals(&Test::from_bits(&[5, 2], 3));
        assert_eq!(ideals(ItemModel::Dina), [0.0, 0.0, 0.0, 1.0, 0.0, 1.0]);
        assert_eq!(ideals(ItemModel::Dino), [0.0, 1.0, 1.0, 1.0, 0.0, 1.0]);
    }
}
