//! Which skills each item needs.

use crate::error::ensure;
use crate::{Result, SkillSet};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct QMatrix {
    needs: Vec<SkillSet>,
    n_skills: usize,
}

impl QMatrix {
    pub fn new(needs: Vec<SkillSet>, n_skills: usize) -> Result<Self> {
        ensure(!needs.is_empty(), "there is no item")?;
        ensure(!needs.contains(&SkillSet::NONE), "an item needs no skill")?;
        Ok(Self { needs, n_skills })
    }

    pub fn n_items(&self) -> usize {
        self.needs.len()
    }

    pub fn n_skills(&self) -> usize {
        self.n_skills
    }

    /// The skills of each item.
    #[inline]
    pub fn needs(&self) -> &[SkillSet] {
        &self.needs
    }
}

#[cfg(test)]
impl QMatrix {
    /// A Q-matrix from each item's skills as bits, for tests.
    pub(crate) fn from_bits(needs: &[u64], n_skills: usize) -> Self {
        Self::new(needs.iter().copied().map(SkillSet).collect(), n_skills).unwrap()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_item_without_skills_is_refused() {
        assert!(QMatrix::new(vec![SkillSet::NONE], 1).is_err());
    }
}
