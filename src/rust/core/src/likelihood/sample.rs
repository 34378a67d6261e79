//! Distinct rows of responses, arranged once for every E-step on them.

use super::space::ProfileSpace;
use super::tree::AnswerTree;
use crate::observations::Collapsed;
use crate::simd::padded;
use crate::{memory, Progress, Result};

/// The product of this many probabilities of at least 1e-4 cannot underflow.
const SAFE_ITEMS: usize = 64;

pub struct Sample<'a> {
    pub(super) space: &'a ProfileSpace,
    pub(super) tree: AnswerTree,
    /// How many students gave each row, by their weights.
    pub(super) students: Vec<f64>,
    pub(super) n_students: f64,
    /// The group of each row, or none at all if there is only one.
    pub(super) groups: Vec<u32>,
    /// The students of each group.
    pub group_sizes: Vec<f64>,
    /// How many leaves can be multiplied before the product must be scaled back up.
    pub(super) safe_leaves: usize,
}

impl<'a> Sample<'a> {
    pub fn new(space: &'a ProfileSpace, data: &Collapsed, progress: Progress) -> Result<Self> {
        let line_bytes = padded::<f64>(space.n_profiles()) * size_of::<f64>();
        let group_size = AnswerTree::best_group_size(data.rows.responses(), line_bytes);
        let (context, mut students) = (data.rows.context(), data.weighted_counts()?);
        let (mut groups, mut group_sizes) = (Vec::new(), vec![0.0; context.shape().0]);
        if group_sizes.len() > 1 {
            groups = memory::collect(context.groups.iter().map(|group| group.unwrap_or(0)))?;
        }
        for (row, students) in students.iter_mut().enumerate() {
            // A group that answered nothing is to stay empty.
            if !groups.is_empty() && data.rows.responses().row(row).n_answers() == 0 {
                *students = 0.0;
            }
            group_sizes[groups.get(row).map_or(0, |&group| group as usize)] += *students;
        }
        Ok(Self {
            space,
            tree: AnswerTree::new(data.rows.responses(), group_size, progress)?,
            students,
            n_students: group_sizes.iter().sum(),
            groups,
            group_sizes,
            safe_leaves: SAFE_ITEMS / group_size,
        })
    }

    /// An E-step counts students in a line for each node, and then in one for each of several groups.
    pub(super) fn n_lines(&self) -> usize {
        self.tree.nodes.len() + if self.groups.is_empty() { 0 } else { self.group_sizes.len() }
    }
}
