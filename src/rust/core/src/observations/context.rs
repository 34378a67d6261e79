//! Where each row of answers comes from: its group, its student and occasion, and its weight.

use std::cmp::Ordering;

use rayon::slice::ParallelSliceMut;

use crate::error::ensure;
use crate::{memory, Result};

/// A group on an occasion. Both count from 0, and either may be unknown.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cohort {
    pub group: Option<u32>,
    pub occasion: Option<u32>,
}

/// One student taking a test on one occasion.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sitting {
    pub student: u32,
    pub occasion: u32,
}

/// Each list has an entry for every row, or none at all.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Context {
    pub groups: Vec<Option<u32>>,
    /// Without these, each row is another student.
    pub sittings: Vec<Sitting>,
    /// Sampling weights, on any scale.
    pub weights: Vec<f32>,
}

impl Context {
    pub(crate) fn check(&self, n_rows: usize) -> Result<()> {
        let lengths = [self.groups.len(), self.sittings.len(), self.weights.len()];
        ensure(
            lengths.iter().all(|&length| length == 0 || length == n_rows)
                && self.weights.iter().all(|weight| (0.0..=f32::MAX).contains(weight)),
            "the groups, occasions or weights do not match the students",
        )
    }

    /// Whether all rows are alike.
    pub fn is_empty(&self) -> bool {
        self.groups.is_empty() && self.sittings.is_empty() && self.weights.is_empty()
    }

    /// With the cohorts of these `rows`, each as another student and without a weight.
    pub(crate) fn cohorts_of(&self, rows: &[usize]) -> Result<Self> {
        let mut context = Self { weights: Vec::new(), ..self.select(rows)? };
        context.sittings.iter_mut().zip(0..).for_each(|(sitting, row)| sitting.student = row);
        Ok(context)
    }

    #[inline]
    pub fn cohort(&self, row: usize) -> Cohort {
        Cohort {
            group: self.groups.get(row).copied().flatten(),
            occasion: self.sittings.get(row).map(|sitting| sitting.occasion),
        }
    }

    #[inline]
    pub fn weight(&self, row: usize) -> f64 {
        self.weights.get(row).map_or(1.0, |&weight| weight.into())
    }

    /// Whether two rows are one student's.
    #[inline]
    pub fn is_one_student(&self, row: usize, other: usize) -> bool {
        !self.sittings.is_empty() && self.sittings[row].student == self.sittings[other].student
    }

    /// The numbers of groups and of occasions. Rows with neither count as one of each.
    pub fn shape(&self) -> (usize, usize) {
        let count = |last: Option<u32>| last.map_or(1, |last| last as usize + 1);
        let occasions = self.sittings.iter().map(|sitting| sitting.occasion);
        (count(self.groups.iter().copied().flatten().max()), count(occasions.max()))
    }

    /// The rows, with each student's together and from their first occasion to their last.
    pub fn by_student(&self, n_rows: usize) -> Result<Vec<usize>> {
        let mut rows = memory::collect(0..n_rows)?;
        if !self.sittings.is_empty() {
            rows.par_sort_unstable_by_key(|&row| self.sittings[row]);
            let differ = |pair: &[usize]| self.sittings[pair[0]] != self.sittings[pair[1]];
            ensure(rows.windows(2).all(differ), "a student has two rows for one occasion")?;
        }
        Ok(rows)
    }

    /// Leaves out who the student is, which says nothing about a row.
    pub(super) fn compare(&self, row: usize, other: usize) -> Ordering {
        let by_weight = || self.weight(row).total_cmp(&self.weight(other));
        self.cohort(row).cmp(&self.cohort(other)).then_with(by_weight)
    }

    pub(super) fn select(&self, rows: &[usize]) -> Result<Self> {
        Ok(Self {
            groups: select(&self.groups, rows)?,
            sittings: select(&self.sittings, rows)?,
            weights: select(&self.weights, rows)?,
        })
    }
}

/// These rows of a list that may be empty.
pub(super) fn select<T: Copy>(list: &[T], rows: &[usize]) -> Result<Vec<T>> {
    let rows = if list.is_empty() { &[] } else { rows };
    memory::collect(rows.iter().map(|&row| list[row]))
}
