//! Posteriors without listing profiles: short chains of a [`Walker`] for each student.

use ndarray::Array2;

use super::conditionals::Conditionals;
use super::posterior::Posterior;
use super::scoring::{temper, Scoring};
use super::walker::{Walker, SWEEPS_PER_DRAW};
use crate::observations::Row;
use crate::population::FactorTable;
use crate::random::{stream, Generator};
use crate::{Observations, Progress, Result, SkillSet, Test};

/// A student's chain starts afresh after this many draws.
pub(super) const DRAWS_PER_CHAIN: usize = 16;
/// A model with fewer draws, such as a single estimate, goes through them again.
pub(super) const FEWEST_DRAWS: usize = 4 * DRAWS_PER_CHAIN;
pub(super) const BLOCK_ROWS: usize = 64;

pub(super) fn posterior(
    (test, scoring): (&Test, &Scoring),
    draws: &[(&[f64], &FactorTable)],
    rows: &Observations,
    classes: Option<&[SkillSet]>,
    progress: Progress,
) -> Result<Posterior> {
    let chains = Chains::new((test, scoring), draws);

    Posterior::in_blocks((rows.n_students(), test.n_skills()), BLOCK_ROWS, |block| {
        let mut walker = Walker::new(test);
        let beliefs = block.map(|student| {
            progress.advance(1.0 / rows.n_students() as f64)?;
            let mut visited = Vec::with_capacity(chains.n_visits());
            let mastery =
                chains.walk(&mut walker, (rows, student), |_, profile| visited.push(profile));
            let chance_of = |class| scoring.share_in(class, visited.iter().copied());
            let student = (rows.labels(student), classes.map(|classes| classes[student]));
            Ok(scoring.belief(test, &mastery, student, chance_of))
        });
        beliefs.collect()
    })
}

/// The walk that every student takes through the draws.
pub(super) struct Chains {
    draws: Vec<Conditionals>,
    n_stages: usize,
    n_skills: usize,
    streams: Streams,
}

impl Chains {
    pub fn new((test, scoring): (&Test, &Scoring), draws: &[(&[f64], &FactorTable)]) -> Self {
        Self {
            draws: draws.iter().map(|(success, table)| Conditionals::new(success, table)).collect(),
            n_stages: scoring.n_draws,
            n_skills: test.n_skills(),
            streams: Streams::new(test.n_items()),
        }
    }

    pub fn n_visits(&self) -> usize {
        self.n_stages * SWEEPS_PER_DRAW
    }

    /// A student's mastery probabilities. `visit` gets each profile with the place of its draw.
    pub fn walk(
        &self,
        walker: &mut Walker,
        (rows, student): (&Observations, usize),
        mut visit: impl FnMut(usize, SkillSet),
    ) -> Vec<f64> {
        let row = rows.responses().row(student);
        let (mut rng, mut mastery) = (self.streams.of(row), vec![0.0; self.n_skills]);
        walker.take_up(row, rows.labels(student));
        let draws = self.draws.iter().enumerate().cycle().take(self.n_stages);
        for (stage, (place, draw)) in draws.enumerate() {
            if stage % DRAWS_PER_CHAIN == 0 {
                walker.settle(draw, &mut rng);
            }
            let share = 1.0 / self.n_stages as f64;
            walker.record(draw, share, &mut mastery, |profile| visit(place, profile), &mut rng);
        }
        mastery
    }
}

/// Random streams seeded by the answers, so that a student's result is the same in any company.
/// The seed has a digit in base 3 for each item: 0 for wrong, 1 for right and 2 for no answer.
pub(super) struct Streams {
    place_values: Vec<u64>,
    no_answers: u64,
}

impl Streams {
    pub fn new(n_items: usize) -> Self {
        let power = |exponent: usize| 3u64.wrapping_pow(exponent as u32);
        Self {
            place_values: (0..n_items).rev().map(power).collect(),
            no_answers: power(n_items).wrapping_sub(1),
        }
    }

    fn of(&self, row: Row) -> Generator {
        stream(0, self.seed(row))
    }

    pub fn seed(&self, row: Row) -> u64 {
        let drops = row
            .answers()
            .map(|(item, right)| self.place_values[item].wrapping_mul(2 - u64::from(right)));
        drops.fold(self.no_answers, u64::wrapping_sub)
    }
}

/// Mastery probabilities from short chains. One that starts at the true profile need not settle.
pub(super) fn mastery_near(
    (test, scoring): (&Test, &Scoring),
    draws: &[(&[f64], &FactorTable)],
    rows: &Observations,
    truth: &[Option<SkillSet>],
    rng: &mut Generator,
) -> Array2<f64> {
    let draws: Vec<_> =
        draws.iter().map(|(success, table)| Conditionals::new(success, table)).collect();
    let mut walker = Walker::new(test);
    let mut mastery = Array2::zeros((truth.len(), test.n_skills()));
    for (student, mut mastery) in mastery.rows_mut().into_iter().enumerate() {
        walker.take_up(rows.responses().row(student), rows.labels(student));
        match truth[student] {
            Some(profile) => walker.place(profile),
            None => walker.settle(&draws[0], rng),
        }
        for draw in &draws {
            walker.record(
                draw,
                1.0 / draws.len() as f64,
                mastery.as_slice_mut().expect("rows are contiguous"),
                |_| (),
                rng,
            );
        }
        mastery.iter_mut().zip(&scoring.sharpness).for_each(|(p, &factor)| *p = temper(*p, factor));
    }
    mastery
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hierarchy::tests::convergent;
    use crate::model::Model;
    use crate::population::LEVELS;
    use crate::{Hierarchy, Labels, Responses};

    #[test]
    fn a_seed_is_the_answers_as_a_number_in_base_three() {
        let responses = Responses::of(ndarray::array![[1, 9, 0, 1]]);
        assert_eq!(Streams::new(4).of(responses.row(0)), stream(0, 27 + 2 * 9 + 1));
    }

    #[test]
    fn sampling_skills_agrees_with_listing_profiles() {
        let mut rng = stream(2, 0);
        let flat = Test::from_bits(&[1, 2, 4, 8, 16, 32, 3, 12, 48, 21, 42, 6], 6);
        let rises = |item| {
            (0..flat.cells(item).len())
                .map(move |pattern| 0.2 + 0.2 * f64::from(pattern.count_ones()))
        };
        let success: Vec<f64> = (0..12).flat_map(rises).collect();
        let factor: Vec<f64> =
            (0..6 * LEVELS).map(|index| 0.3 + 0.04 * (index % LEVELS) as f64).collect();

        for hierarchy in [Hierarchy::flat(6), convergent()] {
            let share = |&profile: &SkillSet| {
                let chance = |skill, level| {
                    if profile.has(skill) {
                        factor[skill * LEVELS + level]
                    } else {
                        1.0 - factor[skill * LEVELS + level]
                    }
                };
                let at_level = |level| {
                    hierarchy
                        .within_reach(profile)
                        .iter()
                        .map(|skill| chance(skill, level))
                        .product::<f64>()
                };
                (0..LEVELS).map(at_level).sum::<f64>() / LEVELS as f64
            };
            let shares: Vec<f64> = hierarchy.profiles(64).unwrap().iter().map(share).collect();
            let test = flat.under(hierarchy.clone());
            let listed = Model::listed(&test, &success, &shares).unwrap();
            let sampled = Model::one_factor(&test, &success, &factor).unwrap();

            // A third of the students are known to lack the last skill, and half skip some items.
            let labels = (0..2000).map(|student| Labels {
                lacked: SkillSet::NONE.with(5, student % 3 == 0),
                ..Labels::NONE
            });
            let mut responses = listed.students(1000, &mut rng).1.responses().clone();
            let others = listed.students(1000, &mut rng).1;
            responses
                .append(&others.responses().filter(|_| rand::Rng::random_bool(&mut rng, 0.7)))
                .unwrap();
            let rows = Observations::new(responses, labels.collect()).unwrap();
            let [exact, estimate] = [listed, sampled]
                .map(|model| model.posterior(&rows, None, Progress::unwatched()).unwrap());
            let errors = &estimate.mastery - &exact.mastery;
            assert!(errors.mean().unwrap().abs() < 0.005);
            assert!(errors.abs().mean().unwrap() < 0.04);
            assert!(
                (estimate.confidence.iter().sum::<f64>() - exact.confidence.iter().sum::<f64>())
                    .abs()
                    / 2000.0
                    < 0.02
            );
        }
    }
}
