//! Posteriors without listing profiles: short chains for a [`Crowd`] of students at a time.

use std::ops::Range;

use ndarray::Array2;
use rand::SeedableRng;

use super::conditionals::Conditionals;
use super::crowd::{Crowd, Mastery, SWEEPS_PER_DRAW};
use super::posterior::Posterior;
use super::scoring::{temper, Scoring};
use crate::observations::Row;
use crate::population::FactorTable;
use crate::random::{stream, Generator};
use crate::{memory, Observations, Progress, Result, SkillSet, Test};

/// A student's chain starts afresh after this many draws.
pub(super) const DRAWS_PER_CHAIN: usize = 16;
/// A model with fewer draws, such as a single estimate, goes through them again.
pub(super) const FEWEST_DRAWS: usize = 4 * DRAWS_PER_CHAIN;
pub(super) const BLOCK_ROWS: usize = 64;
/// A crowd is large enough to give about this many answers to each item,
const CROWD_ANSWERS: usize = 240;
/// unless it would have more students than this, or visit more profiles than that.
const LARGEST_CROWD: (usize, usize) = (10_000, 1 << 21);

pub(super) fn posterior(
    (test, scoring): (&Test, &Scoring),
    draws: &[(&[f64], &FactorTable)],
    rows: &Observations,
    classes: Option<&[SkillSet]>,
    progress: Progress,
) -> Result<Posterior> {
    let chains = Chains::new((test, scoring), draws);

    Posterior::in_blocks((rows.n_students(), test.n_skills()), chains.crowd_size(rows), |block| {
        let walks = chains.walk(rows, block.clone(), progress)?;
        let beliefs = block.enumerate().map(|(place, student)| {
            let chance_of =
                |class| scoring.share_in(class, walks.visits(place).map(|(_, profile)| profile));
            let student = (rows.labels(student), classes.map(|classes| classes[student]));
            scoring.belief(test, &walks.mastery.of(place).collect::<Vec<_>>(), student, chance_of)
        });
        Ok(beliefs.collect())
    })
}

/// The walk that every student takes through the draws.
pub(super) struct Chains<'a> {
    test: &'a Test,
    draws: Vec<Conditionals>,
    n_stages: usize,
    streams: Streams,
}

/// What the chains of some students saw.
pub(super) struct Walks {
    mastery: Mastery,
    /// Their profiles, one sweep after another.
    visited: Vec<SkillSet>,
    n_students: usize,
    n_draws: usize,
}

impl<'a> Chains<'a> {
    pub fn new((test, scoring): (&'a Test, &Scoring), draws: &[(&[f64], &FactorTable)]) -> Self {
        Self {
            test,
            draws: draws.iter().map(|(success, table)| Conditionals::new(success, table)).collect(),
            n_stages: scoring.n_draws,
            streams: Streams::new(test.n_items()),
        }
    }

    pub fn n_visits(&self) -> usize {
        self.n_stages * SWEEPS_PER_DRAW
    }

    /// How many of the `rows` should walk together. It changes no result.
    pub fn crowd_size(&self, rows: &Observations) -> usize {
        let wanted = rows.responses().students_for(CROWD_ANSWERS);
        let most = wanted.min(LARGEST_CROWD.0).min(LARGEST_CROWD.1 / self.n_visits()).max(1);
        let n_crowds =
            rows.n_students().div_ceil(most).next_multiple_of(rayon::current_num_threads());
        rows.n_students().div_ceil(n_crowds.max(1)).max(BLOCK_ROWS.min(most))
    }

    /// `progress` is for all of the `rows`.
    pub fn walk(
        &self,
        rows: &Observations,
        block: Range<usize>,
        progress: Progress,
    ) -> Result<Walks> {
        let (n_students, n_draws) = (block.len(), self.draws.len());
        let stream_of = |row| self.streams.of(rows.responses().row(row));
        let mut crowd = Crowd::new(self.test, (rows, block), stream_of)?;
        let (mut mastery, mut visited) =
            (crowd.new_mastery(), memory::with_room(n_students * self.n_visits())?);
        for (stage, draw) in self.draws.iter().cycle().take(self.n_stages).enumerate() {
            if stage % DRAWS_PER_CHAIN == 0 {
                crowd.settle(draw);
            }
            crowd.record(draw, &mut mastery, |profiles| visited.extend_from_slice(profiles));
            progress.advance(n_students as f64 / (rows.n_students() * self.n_stages) as f64)?;
        }
        Ok(Walks { mastery, visited, n_students, n_draws })
    }
}

impl Walks {
    /// Each profile that the student in this `place` visited, after the place of its draw.
    pub fn visits(&self, place: usize) -> impl ExactSizeIterator<Item = (usize, SkillSet)> + '_ {
        let own = self.visited[place..].iter().step_by(self.n_students).enumerate();
        own.map(|(sweep, &profile)| (sweep / SWEEPS_PER_DRAW % self.n_draws, profile))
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
) -> Result<Array2<f64>> {
    let mut crowd = Crowd::new(test, (rows, 0..truth.len()), |_| Generator::from_rng(rng))?;
    let draws: Vec<_> =
        draws.iter().map(|(success, table)| Conditionals::new(success, table)).collect();
    if truth.contains(&None) {
        crowd.settle(&draws[0]);
    }
    for (profile, known) in crowd.profiles.iter_mut().zip(truth) {
        *profile = known.unwrap_or(*profile);
    }
    let mut mastery = crowd.new_mastery();
    for draw in &draws {
        crowd.record(draw, &mut mastery, |_| ());
    }
    let mut table = Array2::zeros((truth.len(), test.n_skills()));
    for (student, mut row) in table.rows_mut().into_iter().enumerate() {
        let tempered = mastery.of(student).zip(&scoring.sharpness).map(|(p, &by)| temper(p, by));
        row.iter_mut().zip(tempered).for_each(|(own, p)| *own = p);
    }
    Ok(table)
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
