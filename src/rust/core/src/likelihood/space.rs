//! Listed profiles, and how they meet the items.

use std::sync::Arc;

use crate::population::MAX_PROFILES;
use crate::{memory, Error, Result, SkillSet, Test};

#[derive(Debug, Clone)]
pub struct ProfileSpace {
    test: Test,
    profiles: Arc<[SkillSet]>,
    /// Items by profiles.
    cells: Vec<u32>,
}

impl ProfileSpace {
    pub fn new(test: &Test, profiles: Arc<[SkillSet]>) -> Result<Self> {
        let mut cells = memory::with_room(test.n_items() * profiles.len())?;
        for item in 0..test.n_items() {
            cells.extend(profiles.iter().map(|&profile| test.cell(item, profile) as u32));
        }
        Ok(Self { test: test.clone(), profiles, cells })
    }

    /// Every profile that the test permits.
    pub fn of(test: &Test) -> Result<Self> {
        let profiles = test.hierarchy().profiles(MAX_PROFILES);
        let profiles =
            profiles.ok_or_else(|| Error::Invalid("there are too many profiles".into()))?;
        Self::new(test, profiles.into())
    }

    pub fn test(&self) -> &Test {
        &self.test
    }

    pub fn profiles(&self) -> &Arc<[SkillSet]> {
        &self.profiles
    }

    pub fn n_profiles(&self) -> usize {
        self.profiles.len()
    }

    /// The cell in which each profile answers `item`.
    #[inline]
    pub fn cells(&self, item: usize) -> &[u32] {
        &self.cells[item * self.n_profiles()..][..self.n_profiles()]
    }
}
