//! Sets of skills: a student's profile, an item's needs or an interaction.

use std::cmp::Reverse;

use ndarray::{Array2, ArrayView2, Zip};

use crate::error::ensure;
use crate::{memory, Result};

/// A set of skills is one machine word.
pub const MAX_SKILLS: usize = 64;

/// Bit `k` stands for skill `k`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SkillSet(pub u64);

impl SkillSet {
    pub const NONE: Self = Self(0);

    /// One set per row of a 0/1 matrix.
    pub fn from_rows(matrix: ArrayView2<i32>) -> Result<Vec<Self>> {
        ensure(matrix.ncols() <= MAX_SKILLS, "there are more than 64 skills")?;
        let mut sets = memory::collect((0..matrix.nrows()).map(|_| Self::NONE))?;
        for (skill, column) in matrix.columns().into_iter().enumerate() {
            Zip::from(&mut sets)
                .and(column)
                .for_each(|set, &mark| set.0 |= u64::from(mark == 1) << skill);
        }
        Ok(sets)
    }

    /// A 0/1 matrix with one row per set.
    pub fn to_rows(sets: &[Self], n_skills: usize) -> Array2<i32> {
        Array2::from_shape_fn((sets.len(), n_skills), |(row, skill)| sets[row].has(skill).into())
    }

    #[inline]
    pub fn has(self, skill: usize) -> bool {
        self.0 >> skill & 1 == 1
    }

    #[inline]
    pub fn with(self, skill: usize, held: bool) -> Self {
        Self(self.0 & !(1 << skill) | u64::from(held) << skill)
    }

    #[inline]
    pub fn has_all(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    #[inline]
    pub fn has_any(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    #[inline]
    pub fn count(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Sets are listed as in the GDINA package: by number of skills, then by earliest skill.
    pub fn listing_key(self) -> impl Ord {
        (self.count(), Reverse(self.0.reverse_bits()))
    }

    /// This profile cut down to `needs`, as a binary number with the first of those as the lowest bit.
    #[inline]
    pub fn pattern(self, needs: Self) -> usize {
        needs.iter().enumerate().map(|(bit, skill)| usize::from(self.has(skill)) << bit).sum()
    }

    /// The skills, in increasing order.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = usize> {
        let mut left = self.0;
        std::iter::from_fn(move || {
            let skill = (left != 0).then(|| left.trailing_zeros() as usize);
            left &= left.wrapping_sub(1);
            skill
        })
    }
}

impl FromIterator<usize> for SkillSet {
    fn from_iter<I: IntoIterator<Item = usize>>(skills: I) -> Self {
        skills.into_iter().fold(Self::NONE, |set, skill| set.with(skill, true))
    }
}
