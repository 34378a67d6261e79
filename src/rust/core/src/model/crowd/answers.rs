//! A crowd's answers, an item at a time.

use std::ops::Range;

use crate::observations::Row;
use crate::simd::MAX_LANES;
use crate::{memory, Result, SkillSet};

/// For each item, who answered it: twice the student's place, plus one if they were right.
pub(crate) struct ByItem {
    answers: Vec<u32>,
    starts: Vec<usize>,
}

impl ByItem {
    pub fn new<'a>(n_items: usize, rows: impl Iterator<Item = Row<'a>> + Clone) -> Result<Self> {
        let mut starts = vec![0; n_items + 1];
        rows.clone().flat_map(Row::answers).for_each(|(item, _)| starts[item + 1] += 1);
        (0..n_items).for_each(|item| starts[item + 1] += starts[item]);
        let (mut answers, mut ends) = (memory::zeros(starts[n_items])?, starts.clone());
        for (student, row) in (0u32..).zip(rows) {
            for (item, right) in row.answers() {
                answers[ends[item]] = 2 * student + u32::from(right);
                ends[item] += 1;
            }
        }
        Ok(Self { answers, starts })
    }

    pub fn places(&self, item: usize) -> Range<usize> {
        self.starts[item]..self.starts[item + 1]
    }

    /// Gives `visit` the student of each answer in these `places`, and its *slot*: twice the pattern
    /// that the student's profile has on `needs`, plus one if the answer was right.
    #[inline(always)]
    pub fn each_slot(
        &self,
        (places, needs): (Range<usize>, SkillSet),
        profiles: &[SkillSet],
        mut visit: impl FnMut(usize, usize),
    ) {
        let answers = &self.answers[places];
        // With a constant number of skills, the loop over them unrolls.
        match needs.count() {
            // The pattern on the first skills needs no gathering.
            n if needs.0 == u64::MAX >> (64 - n.max(1)) => {
                for &answer in answers {
                    let (student, right) = (answer as usize / 2, answer as usize % 2);
                    visit(student, 2 * (profiles[student].0 & needs.0) as usize + right);
                }
            }
            1 => each_slot::<1>(answers, needs, profiles, visit),
            2 => each_slot::<2>(answers, needs, profiles, visit),
            3 => each_slot::<3>(answers, needs, profiles, visit),
            4 => each_slot::<4>(answers, needs, profiles, visit),
            5 => each_slot::<5>(answers, needs, profiles, visit),
            _ => each_wide_slot(answers, needs, profiles, visit),
        }
    }
}

/// With many skills, several answers gather their patterns at once along the vector lanes.
#[inline(always)]
fn each_wide_slot(
    answers: &[u32],
    needs: SkillSet,
    profiles: &[SkillSet],
    mut visit: impl FnMut(usize, usize),
) {
    for answers in answers.chunks(MAX_LANES) {
        let (mut held, mut slots) = ([0; MAX_LANES], [0; MAX_LANES]);
        for (held, &answer) in held.iter_mut().zip(answers) {
            *held = profiles[answer as usize / 2].0;
        }
        for (bit, skill) in (1..).zip(needs.iter()) {
            for (slot, held) in slots.iter_mut().zip(held) {
                *slot |= (held >> skill & 1) << bit;
            }
        }
        for (&answer, slot) in answers.iter().zip(slots) {
            visit(answer as usize / 2, slot as usize + answer as usize % 2);
        }
    }
}

#[inline(always)]
fn each_slot<const N: usize>(
    answers: &[u32],
    needs: SkillSet,
    profiles: &[SkillSet],
    mut visit: impl FnMut(usize, usize),
) {
    let mut skills = needs.iter();
    let skills: [usize; N] = std::array::from_fn(|_| skills.next().unwrap_or(0));
    for &answer in answers {
        let (student, mut slot) = (answer as usize / 2, 0);
        for &skill in skills.iter().rev() {
            slot = 2 * slot + usize::from(profiles[student].has(skill));
        }
        visit(student, 2 * slot + answer as usize % 2);
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;
    use crate::Responses;

    #[test]
    fn slots_are_the_patterns_and_answers_of_those_who_answered() {
        let responses = Responses::of(array![[9, 1], [1, 9], [9, 0]]);
        let by_item = ByItem::new(2, responses.rows()).unwrap();
        let profiles = [0b1011_0110, 0, 0b0110_1101].map(SkillSet);
        for needs in (1..256).map(SkillSet) {
            let mut found = Vec::new();
            by_item
                .each_slot((by_item.places(1), needs), &profiles, |s, slot| found.push((s, slot)));
            let [first, _, last] = profiles.map(|profile| 2 * profile.pattern(needs));
            assert_eq!(found, [(0, first + 1), (2, last)]);
        }
    }
}
