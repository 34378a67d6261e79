//! Distinct rows of responses, arranged once for every E-step on them.

use super::space::ProfileSpace;
use super::tree::AnswerTree;
use crate::observations::Collapsed;
use crate::simd::padded;
use crate::{Progress, Result};

/// The product of this many probabilities of at least 1e-4 cannot underflow.
const SAFE_ITEMS: usize = 64;

pub struct Sample<'a> {
    pub(super) space: &'a ProfileSpace,
    pub(super) tree: AnswerTree,
    /// How many students gave each row.
    pub(super) students: &'a [u32],
    pub(super) n_students: f64,
    /// How many leaves can be multiplied before the product must be scaled back up.
    pub(super) safe_leaves: usize,
}

impl<'a> Sample<'a> {
    pub fn new(space: &'a ProfileSpace, data: &'a Collapsed, progress: Progress) -> Result<Self> {
        let line_bytes = padded::<f64>(space.n_profiles()) * size_of::<f64>();
        let group_size = AnswerTree::best_group_size(data.rows.responses(), line_bytes);
        Ok(Self {
            space,
            tree: AnswerTree::new(data.rows.responses(), group_size, progress)?,
            students: &data.counts,
            n_students: data.n_students() as f64,
            safe_leaves: SAFE_ITEMS / group_size,
        })
    }
}
