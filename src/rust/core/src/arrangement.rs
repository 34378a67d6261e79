//! An order of the items and skills that depends on their content alone.
//!
//! Random draws are spent item by item and skill by skill. Working in this order,
//! and undoing it afterwards, makes a result the same however the user listed them.

use ndarray::{Array2, ArrayView2};
use rand::RngCore;

use crate::error::ensure;
use crate::hierarchy::Rule;
use crate::random::stream;
use crate::{
    memory, Hierarchy, Observations, Progress, QMatrix, Responses, Result, SkillSet, Test,
};

/// Each list gives, for every new position, the old one.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Arrangement {
    pub items: Vec<usize>,
    pub skills: Vec<usize>,
}

/// The positions of `keys` from the smallest to the largest.
pub fn order_by<K: Ord>(keys: &[K]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..keys.len()).collect();
    order.sort_by_key(|&index| &keys[index]);
    order
}

/// The permutation that undoes `order`.
pub fn invert(order: &[usize]) -> Vec<usize> {
    order_by(order)
}

impl Arrangement {
    /// Tells items apart by who answered them how, with students known by their total scores.
    pub fn of_responses(q: &QMatrix, responses: &Responses) -> Self {
        // Far from what a right answer adds to a key.
        const SKIPPED: u32 = 1 << 16 | 2;
        let mut rng = stream(0, 0);
        let by_total: Vec<u32> = (0..=2 * q.n_items()).map(|_| rng.next_u32()).collect();
        let mark = |student| {
            let row = responses.row(student);
            by_total[row.n_right() + 2 * (q.n_items() - row.n_answers())]
        };
        let everyone = (0..responses.n_students()).map(mark).fold(0, u32::wrapping_add);
        let keys = responses.tally(mark).into_iter().map(|marks| {
            marks.right.wrapping_add(everyone.wrapping_sub(marks.answered).wrapping_mul(SKIPPED))
        });
        Self::by_item_keys(q, &keys.collect::<Vec<_>>())
    }

    /// Sorts the skills by their items' keys, and the items by their keys and then their skills.
    /// The steps of a question move together.
    pub fn by_item_keys<K: Ord + Copy>(q: &QMatrix, keys: &[K]) -> Self {
        let key_of_skill = |skill| {
            let users = keys.iter().zip(q.needs()).filter(|(_, needs)| needs.has(skill));
            let mut key: Vec<_> = users.map(|(&key, needs)| (key, needs.count())).collect();
            key.sort_unstable();
            key
        };
        let skills = order_by(&(0..q.n_skills()).map(key_of_skill).collect::<Vec<_>>());
        let partial = Self { items: Vec::new(), skills };
        let full_keys: Vec<_> =
            keys.iter().zip(q.needs()).map(|(key, &needs)| (key, partial.set(needs))).collect();
        let mut questions: Vec<_> = q.questions().collect();
        questions.sort_by_key(|steps| &full_keys[steps.clone()]);
        Self { items: questions.into_iter().flatten().collect(), ..partial }
    }

    pub fn inverse(&self) -> Self {
        Self { items: invert(&self.items), skills: invert(&self.skills) }
    }

    pub fn set(&self, old: SkillSet) -> SkillSet {
        (0..self.skills.len()).filter(|&skill| old.has(self.skills[skill])).collect()
    }

    pub fn test(&self, old: &Test) -> Result<Test> {
        let needs = self.items.iter().map(|&item| self.set(old.needs()[item]));
        let before = self.items.iter().map(|&item| old.q().step_before(item));
        let mut neighbours = before.clone().skip(1).zip(&self.items);
        ensure(
            neighbours.all(|(before, &above)| before.is_none_or(|step| step == above)),
            "the steps of an item are out of order",
        )?;
        let q = QMatrix::new(needs.collect(), old.n_skills())?
            .with_steps(before.map(|step| step.is_some()).collect())?;
        Test::new(q, self.hierarchy(old.hierarchy())?)
    }

    pub fn hierarchy(&self, old: &Hierarchy) -> Result<Hierarchy> {
        let places = invert(&self.skills);
        let rules = old
            .rules()
            .iter()
            .map(|rule| Rule { skill: places[rule.skill], any_of: self.set(rule.any_of) });
        Hierarchy::new(rules.collect(), old.n_skills())
    }

    pub fn observations(&self, old: &Observations, progress: Progress) -> Result<Observations> {
        old.recoded(old.responses().select_items(&self.items, progress)?, |skills| self.set(skills))
    }

    /// A table with a column per skill.
    pub fn skill_columns(&self, old: ArrayView2<f64>) -> Result<Array2<f64>> {
        let mut table = memory::table(old.nrows(), self.skills.len())?;
        for (mut column, &skill) in table.columns_mut().into_iter().zip(&self.skills) {
            column.assign(&old.column(skill));
        }
        Ok(table)
    }
}

#[cfg(test)]
mod tests {
    use rand::seq::SliceRandom;
    use rand::Rng;

    use super::*;
    use crate::Labels;

    #[test]
    fn any_listing_of_a_test_is_arranged_alike_and_can_be_restored() {
        let mut rng = stream(4, 0);
        for _ in 0..50 {
            let test =
                Test::from_bits(&[1, 2, 4, 8, 3, 3, 6, 12, 15], 4).in_steps(&[1, 3, 1, 2, 1, 1]);
            let responses =
                Responses::of(Array2::from_shape_fn((20, 9), |_| rng.random_range(0..3)));
            let labels = (0..20).map(|_| {
                let held = SkillSet(rng.random_range(0..16));
                Labels { held, lacked: SkillSet(rng.random_range(0..16) & !held.0) }
            });
            let students = Observations::new(responses, labels.collect()).unwrap();
            let mut questions: Vec<_> = test.q().questions().collect();
            questions.shuffle(&mut rng);
            let items = questions.into_iter().flatten().collect();
            let mut shuffle = Arrangement { items, skills: (0..4).collect() };
            shuffle.skills.shuffle(&mut rng);

            let apply = |arrangement: &Arrangement, (test, students): &(Test, Observations)| {
                let students = arrangement.observations(students, Progress::unwatched());
                (arrangement.test(test).unwrap(), students.unwrap())
            };
            let arranged = |both: &(Test, Observations)| {
                apply(&Arrangement::of_responses(both.0.q(), both.1.responses()), both)
            };
            let given = (test, students);
            let shuffled = apply(&shuffle, &given);
            assert_eq!(arranged(&shuffled), arranged(&given));
            assert_eq!(apply(&shuffle.inverse(), &shuffled), given);
        }
    }
}
