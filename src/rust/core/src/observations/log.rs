//! Answers that come one at a time, in any order.

use ndarray::ArrayView2;

use super::{Responses, Word, BLOCK_ITEMS};
use crate::error::ensure;
use crate::{memory, Result};

/// The numbering of *marks*. A mark is an item with one of the log's distinct scores.
#[derive(Debug, Clone, Copy)]
pub struct Marks {
    pub n_items: usize,
    pub n_scores: usize,
}

impl Marks {
    fn item(self, mark: u32) -> usize {
        (mark / self.n_scores as u32) as usize
    }

    fn count(self) -> usize {
        self.n_items * self.n_scores
    }
}

/// A student, and a mark that they got.
pub type Entry = (usize, u32);

/// Every student's marks, one student after another, with no item twice.
#[derive(Debug, PartialEq, Eq)]
pub struct Log {
    pub lengths: Vec<u32>,
    pub marks: Vec<u32>,
    /// One of the entries that were left out, since an earlier one had their student and item.
    pub repeat: Option<Entry>,
}

impl Log {
    /// A counting sort, which keeps each student's entries in their order.
    pub fn gather(
        entries: impl Iterator<Item = Entry> + Clone,
        n_students: usize,
        numbering: Marks,
    ) -> Result<Self> {
        let mut lengths = memory::zeros::<u32>(n_students)?;
        for (student, mark) in entries.clone() {
            let is_known = student < n_students && (mark as usize) < numbering.count();
            ensure(is_known, "an entry has no student or no item")?;
            lengths[student] += 1;
        }
        let mut total = 0;
        let mut next = memory::collect(lengths.iter().map(|&length| {
            total += length as usize;
            total - length as usize
        }))?;
        let mut marks = memory::zeros(total)?;
        for (student, mark) in entries {
            marks[next[student]] = mark;
            next[student] += 1;
        }
        Self { lengths, marks, repeat: None }.without_repeats(numbering)
    }

    fn without_repeats(mut self, numbering: Marks) -> Result<Self> {
        let mut last_student = memory::collect((0..numbering.n_items).map(|_| usize::MAX))?;
        let (mut n_read, mut n_kept) = (0, 0);
        for (student, length) in self.lengths.iter_mut().enumerate() {
            for _ in 0..*length {
                let mark = self.marks[n_read];
                n_read += 1;
                if std::mem::replace(&mut last_student[numbering.item(mark)], student) == student {
                    self.repeat.get_or_insert((student, mark));
                    *length -= 1;
                } else {
                    self.marks[n_kept] = mark;
                    n_kept += 1;
                }
            }
        }
        self.marks.truncate(n_kept);
        Ok(self)
    }
}

/// What each mark says about the items of a test.
pub struct Legend {
    n_items: usize,
    answers: Vec<Vec<Word>>,
}

impl Legend {
    /// `codes` has a row per score and a column per item of the test, in which 0 is wrong, 1 is
    /// right and any other code is no answer. `sources` has the log's item, if any, for each column.
    pub fn new(codes: ArrayView2<i32>, sources: &[Option<usize>]) -> Result<Self> {
        let (n_scores, n_items) = codes.dim();
        ensure(sources.len() == n_items, "the legend does not match the items")?;
        let n_sources = sources.iter().flatten().max().map_or(0, |last| last + 1);
        let numbering = Marks { n_items: n_sources, n_scores };
        let mut answers = memory::collect((0..numbering.count()).map(|_| Vec::new()))?;
        for ((score, item), &code) in codes.indexed_iter() {
            if let (Some(source), 0 | 1) = (sources[item], code) {
                let (block, bit) = ((item / BLOCK_ITEMS) as u16, 1 << (item % BLOCK_ITEMS));
                let word = Word { block, answered: bit, right: bit * code as u16 };
                answers[source * n_scores + score].push(word);
            }
        }
        Ok(Self { n_items, answers })
    }

    /// The answers of students who got `marks`, of which each has as many as `lengths` says.
    pub fn read(
        &self,
        mut marks: impl ExactSizeIterator<Item = usize>,
        lengths: impl ExactSizeIterator<Item = usize>,
    ) -> Result<Responses> {
        let mut responses = Responses::new(self.n_items);
        let most_words = lengths.len().saturating_mul(responses.n_blocks());
        responses.reserve(lengths.len(), marks.len().min(most_words))?;
        let mut words: Vec<Word> = Vec::new();
        for length in lengths {
            ensure(length <= marks.len(), "the log is damaged")?;
            for mark in marks.by_ref().take(length) {
                ensure(mark < self.answers.len(), "the log is damaged")?;
                words.extend(&self.answers[mark]);
            }
            words.sort_unstable_by_key(|word| word.block);
            responses.push(words.chunk_by(|a, b| a.block == b.block).map(|parts| {
                parts.iter().fold(parts[0], |word, part| Word {
                    answered: word.answered | part.answered,
                    right: word.right | part.right,
                    ..word
                })
            }));
            words.clear();
        }
        ensure(marks.len() == 0, "the log is damaged")?;
        Ok(responses)
    }
}

#[cfg(test)]
mod tests {
    use ndarray::{array, Array2};
    use rand::seq::SliceRandom;
    use rand::Rng;

    use super::*;
    use crate::random::stream;

    fn read(log: &Log, legend: &Legend) -> Result<Responses> {
        let widen = |&number: &u32| number as usize;
        legend.read(log.marks.iter().map(widen), log.lengths.iter().map(widen))
    }

    #[test]
    fn entries_in_any_order_give_the_table_that_they_came_from() {
        for (seed, (n_items, rate)) in [(5, 1.0), (40, 0.6), (300, 0.02)].into_iter().enumerate() {
            let mut rng = stream(seed as u64, 0);
            let code = || if rng.random_bool(rate) { rng.random_range(0..2) } else { 9 };
            let codes = Array2::from_shape_simple_fn((30, n_items), code);
            let mut sources: Vec<_> = (0..n_items).map(Some).collect();
            sources.shuffle(&mut rng);
            let given = codes.indexed_iter().filter(|(_, &code)| code != 9);
            let mut entries: Vec<Entry> = given
                .map(|((row, item), &code)| (row, 2 * sources[item].unwrap() as u32 + code as u32))
                .collect();
            entries.shuffle(&mut rng);

            let log = Log::gather(entries.into_iter(), 30, Marks { n_items, n_scores: 2 }).unwrap();
            let scores = Array2::from_shape_fn((2, n_items), |(score, _)| score as i32);
            let legend = Legend::new(scores.view(), &sources).unwrap();
            assert_eq!((log.repeat, read(&log, &legend)), (None, Ok(Responses::of(codes))));
        }
    }

    #[test]
    fn the_first_of_repeated_entries_is_kept() {
        let entries = [(1, 3), (0, 2), (1, 0), (1, 2), (1, 1)];
        let log = Log::gather(entries.into_iter(), 3, Marks { n_items: 2, n_scores: 2 }).unwrap();
        assert_eq!(log, Log { lengths: vec![1, 2, 0], marks: vec![2, 3, 0], repeat: Some((1, 2)) });
    }

    #[test]
    fn a_mark_may_answer_several_items_or_none() {
        let codes = array![[0, 9, 1], [1, 0, 1], [9, 9, 1]];
        let legend = Legend::new(codes.view(), &[Some(0), Some(0), None]).unwrap();
        let mut log = Log { lengths: vec![1, 1, 1], marks: vec![1, 2, 0], repeat: None };
        assert_eq!(read(&log, &legend), Ok(Responses::of(array![[1, 0, 9], [9, 9, 9], [0, 9, 9]])));
        log.marks[0] = 3;
        assert!(read(&log, &legend).is_err());
    }
}
