//! Answers to questions of several steps.

use std::borrow::Cow;

use super::Responses;
use crate::QMatrix;

impl Responses {
    /// Adds a student who is set every question, as in [`QMatrix::attempt`].
    #[inline]
    pub fn push_attempt(&mut self, q: &QMatrix, is_right: impl FnMut(usize) -> bool) {
        if q.has_steps() {
            self.push_answers(q.attempt(0..q.n_items(), is_right));
        } else {
            self.push_complete(is_right);
        }
    }

    /// Only the questions that `keeps`, which is asked about each student's first steps in order.
    pub fn filter_questions(&self, q: &QMatrix, mut keeps: impl FnMut(usize) -> bool) -> Self {
        let mut is_kept = false;
        self.filter(|item| {
            if q.step_before(item).is_none() {
                is_kept = keeps(item);
            }
            is_kept
        })
    }

    /// With the steps after a failed one as wrong. An answer then says whether the score came so
    /// far, and whether there is one no longer depends on the student's skills.
    pub(crate) fn counted_from_start(&self, q: &QMatrix) -> Cow<'_, Self> {
        if !q.has_steps() {
            return Cow::Borrowed(self);
        }
        let mut counted = Self::new(self.n_items());
        for row in self.rows() {
            counted.push_answers(row.answers().flat_map(|(item, right)| {
                let end = if right { item + 1 } else { q.question(item).end };
                (item..end).map(move |step| (step, right))
            }));
        }
        Cow::Owned(counted)
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    #[test]
    fn questions_are_dropped_whole_and_counted_from_their_start() {
        let q = QMatrix::from_bits(&[1; 5], 1).in_steps(&[3, 2]);
        let responses = Responses::of(array![[1, 0, 9, 1, 1], [9, 9, 9, 0, 9]]);
        let counted = responses.counted_from_start(&q).to_codes(9);
        assert_eq!(counted, array![[1, 0, 0, 1, 1], [9, 9, 9, 0, 0]]);
        let kept = responses.filter_questions(&q, |first| first == 3).to_codes(9);
        assert_eq!(kept, array![[9, 9, 9, 1, 1], [9, 9, 9, 0, 9]]);
    }
}
