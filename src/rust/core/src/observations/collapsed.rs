//! Observations in an order that depends on their content alone, with equal students merged.

use std::ops::Range;

use ndarray::{Array2, ArrayView2};
use rand::seq::{index, SliceRandom};
use rayon::slice::ParallelSliceMut;

use super::{sort_students, Observations};
use crate::random::Generator;
use crate::{memory, Progress, Result};

/// The rows are sorted, so whatever is computed from them does not depend on the order of the
/// students. Groups come one after another. With occasions nothing is merged, and a student's rows
/// are together, from their first occasion to their last.
#[derive(Debug, Clone)]
pub struct Collapsed {
    pub rows: Observations,
    /// How many students gave each row.
    pub counts: Vec<u32>,
    /// The row of each student.
    pub row_of: Vec<usize>,
}

impl Observations {
    pub fn collapse(&self, progress: Progress) -> Result<Collapsed> {
        let n_students = self.n_students();
        let (mut row_of, mut firsts) = (memory::zeros(n_students)?, memory::with_room(n_students)?);
        let visit = |student, repeats: bool| {
            if !repeats {
                firsts.push(student);
            }
            row_of[student] = firsts.len() - 1;
        };
        let tie = |a, b| {
            self.labels.get(a).cmp(&self.labels.get(b)).then_with(|| self.context.compare(a, b))
        };
        sort_students(&self.responses, tie, visit, progress)?;

        if !self.context.sittings.is_empty() {
            firsts = self.sorted_histories(&row_of)?;
            firsts.iter().enumerate().for_each(|(row, &student)| row_of[student] = row);
        } else if !self.context.groups.is_empty() {
            firsts.par_sort_by_key(|&student| self.context.groups[student]);
            let mut moved_to = memory::zeros(firsts.len())?;
            firsts.iter().enumerate().for_each(|(row, &student)| moved_to[row_of[student]] = row);
            row_of.iter_mut().for_each(|row| *row = moved_to[*row]);
        }
        let mut counts = memory::zeros(firsts.len())?;
        row_of.iter().for_each(|&row| counts[row] += 1);
        Ok(Collapsed { rows: self.select(&firsts)?, counts, row_of })
    }

    /// The rows, with students sorted by their first group and then by the `ranks` of their rows.
    fn sorted_histories(&self, ranks: &[usize]) -> Result<Vec<usize>> {
        let rows = self.context.by_student(self.n_students())?;
        let mut students: Vec<_> =
            rows.chunk_by(|&a, &b| self.context.is_one_student(a, b)).collect();
        students.par_sort_by(|a, b| {
            let [first, second] = [a, b].map(|rows| self.context.cohort(rows[0]).group);
            let [a, b] = [a, b].map(|rows| rows.iter().map(|&row| ranks[row]));
            first.cmp(&second).then_with(|| a.cmp(b))
        });
        Ok(students.concat())
    }
}

impl Collapsed {
    pub fn n_students(&self) -> usize {
        self.row_of.len()
    }

    /// The students behind each row, by sampling weights that average 1 among those who answered.
    pub fn weighted_counts(&self) -> Result<Vec<f64>> {
        let count = |row: usize| f64::from(self.counts[row]);
        let weighted = |row: usize| count(row) * self.rows.context.weight(row);
        let answering =
            || (0..self.counts.len()).filter(|&row| self.rows.responses.row(row).n_answers() > 0);
        let (n, total) =
            (answering().map(count).sum::<f64>(), answering().map(weighted).sum::<f64>());
        let scale = if total > 0.0 { n / total } else { 1.0 };
        memory::collect((0..self.counts.len()).map(|row| scale * weighted(row)))
    }

    /// Each row, once for every student who gave it.
    pub fn sorted_rows(&self) -> impl Iterator<Item = usize> + '_ {
        let rows = self.counts.iter().enumerate();
        rows.flat_map(|(row, &count)| std::iter::repeat_n(row, count as usize))
    }

    /// [`Self::sorted_rows`], a student at a time.
    pub fn histories(&self) -> impl Iterator<Item = Range<usize>> + '_ {
        let runs = self.runs(|first, row| self.rows.context.is_one_student(first, row));
        runs.flat_map(|rows| std::iter::repeat_n(rows.clone(), self.counts[rows.start] as usize))
    }

    /// The rows of each group's students. A student who moves stays with their first group.
    pub fn by_group(&self) -> impl Iterator<Item = Range<usize>> + '_ {
        let context = &self.rows.context;
        self.runs(|first, row| {
            context.cohort(first).group == context.cohort(row).group
                || context.is_one_student(row - 1, row)
        })
    }

    /// Cuts the rows wherever one no longer `goes_with` the first of its run.
    fn runs<'a>(
        &self,
        goes_with: impl Fn(usize, usize) -> bool + 'a,
    ) -> impl Iterator<Item = Range<usize>> + 'a {
        let (mut first, n_rows) = (0, self.counts.len());
        std::iter::from_fn(move || {
            let end = (first + 1..n_rows).find(|&row| !goes_with(first, row)).unwrap_or(n_rows);
            (first < n_rows).then(|| std::mem::replace(&mut first, end)..end)
        })
    }

    /// About `n` rows of whole students, chosen at random whatever the order of the students.
    pub fn sample(&self, n: usize, rng: &mut Generator) -> Result<Vec<usize>> {
        self.sample_among(|_| true, n, rng)
    }

    /// The same from as few groups as hold `n` rows, though no fewer than `n_groups`.
    pub fn sample_groups(
        &self,
        (n, n_groups): (usize, usize),
        rng: &mut Generator,
    ) -> Result<Vec<usize>> {
        let mut groups: Vec<_> = self.by_group().collect();
        groups.shuffle(rng);
        let (mut is_chosen, mut n_chosen) = (vec![false; self.counts.len()], 0);
        for (taken, rows) in groups.into_iter().enumerate() {
            if taken < n_groups || n_chosen < n {
                n_chosen += self.counts[rows.clone()].iter().sum::<u32>() as usize;
                is_chosen[rows].fill(true);
            }
        }
        self.sample_among(|row| is_chosen[row], n, rng)
    }

    fn sample_among(
        &self,
        is_open: impl Fn(usize) -> bool,
        n: usize,
        rng: &mut Generator,
    ) -> Result<Vec<usize>> {
        let mut student_of = memory::zeros(self.counts.len())?;
        self.row_of.iter().enumerate().for_each(|(student, &row)| student_of[row] = student);
        let mut open = memory::with_room(self.n_students())?;
        open.extend(self.histories().filter(|rows| is_open(rows.start)));
        let n_rows: usize = open.iter().map(Range::len).sum();
        let n_taken = (n.min(n_rows) * open.len()).div_ceil(n_rows.max(1));
        let places = index::sample(rng, open.len(), n_taken).into_iter();
        Ok(places.flat_map(|place| open[place].clone()).map(|row| student_of[row]).collect())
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
mod tests {
    use ndarray::array;

    use super::*;
    use crate::observations::{Context, Sitting};
    use crate::random::stream;
    use crate::{Labels, Responses, SkillSet};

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

    #[test]
    fn groups_come_in_turn_and_only_their_own_students_merge() {
        let context = Context { groups: [1, 0, 1, 0].map(Some).to_vec(), ..Context::default() };
        let collapsed =
            Observations::of(array![[0], [1], [0], [0]]).with(context).unwrap().collapsed();
        assert!(collapsed.by_group().eq([0..2, 2..3]));
        assert!(collapsed.histories().eq([0..1, 1..2, 2..3, 2..3]));
        assert_eq!(collapsed.row_of, [2, 1, 2, 0]);
    }

    #[test]
    fn a_students_occasions_stay_together_in_order_and_in_samples() {
        let sittings = [(7, 2), (3, 0), (7, 0), (3, 1), (5, 1)];
        let sittings = sittings.map(|(student, occasion)| Sitting { student, occasion }).to_vec();
        let codes = array![[1], [1], [0], [1], [1]];
        let students =
            Observations::of(codes).with(Context { sittings, ..Context::default() }).unwrap();
        let collapsed = students.collapsed();
        assert_eq!(collapsed.row_of, [1, 2, 0, 3, 4]);
        assert!(collapsed.histories().eq([0..2, 2..4, 4..5]));
        assert_eq!(students.select(&[4, 3, 2, 1, 0]).unwrap().collapsed().rows, collapsed.rows);
        for seed in 0..10 {
            let sample = collapsed.sample(1, &mut stream(seed, 0)).unwrap();
            assert!([&[2, 0][..], &[1, 3], &[4]].contains(&sample.as_slice()));
        }
        assert!(students.select(&[0, 0]).unwrap().collapse(Progress::unwatched()).is_err());
    }
}
