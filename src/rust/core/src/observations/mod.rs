//! What is known about students: the answers that they gave, and any labels of their mastery.

pub mod log;
mod responses;
mod row;
mod sorting;
mod tallies;

use ndarray::{Array2, ArrayView2};
use rand::seq::index;

pub use responses::Responses;
pub use row::{Answers, Row, Word, BLOCK_ITEMS};
pub(crate) use sorting::sort_students;
pub use tallies::{ItemTallies, Tally};

use crate::error::ensure;
use crate::random::Generator;
use crate::{memory, Progress, Result, SkillSet};

/// The skills that one student is known to hold, and known to lack.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Labels {
    pub held: SkillSet,
    pub lacked: SkillSet,
}

impl Labels {
    pub const NONE: Self = Self { held: SkillSet::NONE, lacked: SkillSet::NONE };

    #[inline]
    pub fn known(self) -> SkillSet {
        SkillSet(self.held.0 | self.lacked.0)
    }

    #[inline(always)]
    pub fn allow(self, profile: SkillSet) -> bool {
        profile.0 & self.known().0 == self.held.0
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Observations {
    responses: Responses,
    /// One per student, or empty if nobody has a label.
    labels: Vec<Labels>,
}

impl From<Responses> for Observations {
    fn from(responses: Responses) -> Self {
        Self { responses, labels: Vec::new() }
    }
}

impl Observations {
    /// `labels` has an entry for each student, or none at all.
    pub fn new(responses: Responses, labels: Vec<Labels>) -> Result<Self> {
        ensure(
            labels.is_empty() || labels.len() == responses.n_students(),
            "the labels are for other students",
        )?;
        let is_labelled = labels.iter().any(|&labels| labels != Labels::NONE);
        Ok(Self { responses, labels: if is_labelled { labels } else { Vec::new() } })
    }

    pub fn n_students(&self) -> usize {
        self.responses.n_students()
    }

    #[inline(always)]
    pub fn responses(&self) -> &Responses {
        &self.responses
    }

    #[inline(always)]
    pub fn labels(&self, student: usize) -> Labels {
        self.labels.get(student).copied().unwrap_or_default()
    }

    /// The skills for which some student has a label.
    pub fn labelled_skills(&self) -> SkillSet {
        SkillSet(self.labels.iter().fold(0, |skills, labels| skills | labels.known().0))
    }

    /// The same students with `responses`, and with each set of skills in their labels mapped.
    pub(crate) fn recoded(
        &self,
        responses: Responses,
        skills: impl Fn(SkillSet) -> SkillSet,
    ) -> Result<Self> {
        let recode = |old: &Labels| Labels { held: skills(old.held), lacked: skills(old.lacked) };
        Self::new(responses, memory::collect(self.labels.iter().map(recode))?)
    }

    /// The given students, in the given order.
    pub fn select(&self, students: &[usize]) -> Result<Self> {
        let labelled = if self.labels.is_empty() { &[] } else { students };
        let labels = memory::collect(labelled.iter().map(|&student| self.labels[student]))?;
        Self::new(self.responses.select(students.iter().copied())?, labels)
    }

    pub fn collapse(&self, progress: Progress) -> Result<Collapsed> {
        let n_students = self.n_students();
        let mut row_of = memory::zeros(n_students)?;
        let (mut firsts, mut counts) =
            (memory::with_room(n_students)?, memory::with_room(n_students)?);
        let visit = |student, repeats: bool| {
            if !repeats {
                firsts.push(student);
                counts.push(0);
            }
            row_of[student] = firsts.len() - 1;
            counts[firsts.len() - 1] += 1;
        };
        let by_labels = |a, b| self.labels.get(a).cmp(&self.labels.get(b));
        sort_students(&self.responses, by_labels, visit, progress)?;
        Ok(Collapsed { rows: self.select(&firsts)?, counts, row_of })
    }
}

/// Observations with identical students merged. The rows are sorted, so whatever is
/// computed from them does not depend on the order of the students.
#[derive(Debug, Clone)]
pub struct Collapsed {
    pub rows: Observations,
    /// How many students gave each row.
    pub counts: Vec<u32>,
    /// The row of each student.
    pub row_of: Vec<usize>,
}

impl Collapsed {
    pub fn n_students(&self) -> usize {
        self.row_of.len()
    }

    /// Each row, once for every student who gave it.
    pub fn sorted_rows(&self) -> impl Iterator<Item = usize> + '_ {
        let rows = self.counts.iter().enumerate();
        rows.flat_map(|(row, &count)| std::iter::repeat_n(row, count as usize))
    }

    /// Up to `n` students chosen at random. Their rows do not depend on the order of the students.
    pub fn sample(&self, n: usize, rng: &mut Generator) -> Result<Vec<usize>> {
        let mut student_of = memory::zeros(self.counts.len())?;
        self.row_of.iter().enumerate().for_each(|(student, &row)| student_of[row] = student);
        let mut sorted = memory::with_room(self.n_students())?;
        sorted.extend(self.sorted_rows().map(|row| student_of[row]));
        let places = index::sample(rng, sorted.len(), n.min(sorted.len()));
        Ok(places.into_iter().map(|place| sorted[place]).collect())
    }

    /// The rows of these students.
    pub fn select(&self, students: &[usize]) -> Result<Observations> {
        self.rows.select(&students.iter().map(|&student| self.row_of[student]).collect::<Vec<_>>())
    }

    /// Turns a value per distinct row into a value per student.
    pub fn expand_list<T: Copy>(&self, by_row: &[T]) -> Result<Vec<T>> {
        memory::collect(self.row_of.iter().map(|&row| by_row[row]))
    }

    /// Turns a table with a row per distinct row into one with a row per student.
    pub fn expand(&self, by_row: ArrayView2<f64>, progress: Progress) -> Result<Array2<f64>> {
        let mut table = memory::table(self.n_students(), by_row.ncols())?;
        for (student, &row) in self.row_of.iter().enumerate() {
            progress.check()?;
            (0..by_row.ncols()).for_each(|column| table[[student, column]] = by_row[[row, column]]);
        }
        Ok(table)
    }
}

#[cfg(test)]
impl Observations {
    pub(crate) fn of(codes: Array2<i32>) -> Self {
        Responses::of(codes).into()
    }

    pub(crate) fn collapsed(&self) -> Collapsed {
        self.collapse(Progress::unwatched()).unwrap()
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    #[test]
    fn collapsing_merges_sorts_and_expands() {
        let codes = array![[1, 0], [0, 9], [1, 0], [0, 1]];
        let collapsed = Observations::of(codes.clone()).collapsed();
        let rows = collapsed.rows.responses().to_codes(9);
        assert_eq!(rows, array![[0, 1], [0, 9], [1, 0]]);
        assert_eq!(collapsed.counts, [1, 1, 2]);
        let expanded = collapsed.expand(rows.mapv(f64::from).view(), Progress::unwatched());
        assert_eq!(expanded.unwrap(), codes.mapv(f64::from));
    }

    #[test]
    fn students_who_differ_only_in_labels_stay_apart() {
        let known = Labels { held: SkillSet(1), lacked: SkillSet(2) };
        let responses = Responses::of(array![[1], [1], [1]]);
        let labels = vec![known, Labels::NONE, known];
        let collapsed = Observations::new(responses, labels).unwrap().collapsed();
        assert_eq!((collapsed.counts, collapsed.rows.labels(1)), (vec![1, 2], known));
    }
}
