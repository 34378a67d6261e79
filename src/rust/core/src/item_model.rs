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
}

impl ItemModel {
    /// For the models that part students into just two kinds, the rule that does so.
    pub fn gate(self) -> Option<Gate> {
        match self {
            Self::Dina => Some(Gate::AllSkills),
            Self::Dino => Some(Gate::AnySkill),
            Self::Gdina | Self::Acdm | Self::Rrum => None,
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
    fn dina_needs_every_skill_and_dino_any() {
        let ideals = |model: ItemModel| model.gate().unwrap().ideals(&Test::from_bits(&[5, 2], 3));
        assert_eq!(ideals(ItemModel::Dina), [0.0, 0.0, 0.0, 1.0, 0.0, 1.0]);
        assert_eq!(ideals(ItemModel::Dino), [0.0, 1.0, 1.0, 1.0, 0.0, 1.0]);
    }
}
