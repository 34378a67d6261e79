//! Each student's chance of a right answer to each item, under their posterior.

use std::ops::Range;

use ndarray::linalg::general_mat_mul;
use ndarray::{aview1, Array2, ArrayView2};
use rayon::prelude::*;

use super::histories::Walk;
use super::listed::{RowPrior, BLOCK_VALUES, GROUP_SIZE};
use super::skillwise::{Chains, DRAWS_PER_CHAIN};
use super::{evenly_chosen, Draw, Model, Scoring};
use crate::likelihood::{Kernel, ProfileSpace};
use crate::population::Priors;
use crate::simd::{padded, vectorize, Buffer};
use crate::{memory, Observations, Progress, Responses, Result, Test};

/// A table is filled in parts of about this many values, so that it is not held twice.
const PART_VALUES: usize = 1 << 22;

/// What to average over a student's posterior. Without partial credit the first two are the same.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Chance {
    OnceReached,
    /// Of passing the steps before it as well.
    FromStart,
    /// [`Self::LEAST`] over the chance of this answer, once it is reached.
    Inverse {
        is_right: bool,
    },
}

impl Chance {
    /// No answer counts as less likely, so that an inverse is at most 1 like any chance.
    pub const LEAST: f64 = 1e-4;

    #[inline]
    fn of(self, test: &Test, item: usize, success: impl Fn(usize) -> f64) -> f64 {
        match self {
            Self::OnceReached => known(success(item)),
            Self::FromStart => test.q().chance_from_start(item, |step| known(success(step))),
            Self::Inverse { is_right } => {
                Self::LEAST / (f64::from(!is_right) - known(success(item))).abs().max(Self::LEAST)
            }
        }
    }
}

impl Model {
    /// Students by items: the chance of passing each, and any steps before it. A student's row
    /// does not depend on the other students.
    pub fn expected_success(
        &self,
        students: &Observations,
        progress: Progress,
    ) -> Result<Array2<f64>> {
        let (n_students, n_items) = (students.n_students(), self.test.n_items());
        let mut table = memory::table(n_students, n_items)?;
        let everyone = students.context().by_student(n_students)?;
        // A student's occasions are scored together.
        let is_inside =
            |&end: &usize| students.context().is_one_student(everyone[end - 1], everyone[end]);
        let mut first = 0;
        while first < n_students {
            let ends = first + PART_VALUES.div_ceil(n_items)..n_students;
            let end = ends.into_iter().find(|end| !is_inside(end)).unwrap_or(n_students);
            let part = &everyone[std::mem::replace(&mut first, end)..end];
            let progress = progress.part(part.len() as f64 / n_students as f64);
            let some = students.select(part)?;
            let rows =
                self.map_success(&some, Chance::FromStart, None, |_, p| p.to_vec(), progress)?;
            for (&student, row) in part.iter().zip(rows) {
                table.row_mut(student).assign(&aview1(&row));
            }
        }
        Ok(table)
    }

    /// What `summarise` makes of each student's number and their chances by item. If `asked` is
    /// given, only the items that a student answers there are sure to have their chances.
    pub(crate) fn map_success<T: Send>(
        &self,
        students: &Observations,
        chance: Chance,
        asked: Option<&Responses>,
        summarise: impl Fn(usize, &[f64]) -> T + Sync,
        progress: Progress,
    ) -> Result<Vec<T>> {
        let Some(space) = self.space_for(students)? else {
            return self.map_sampled_success(students, chance, asked, summarise, progress);
        };
        let (draws, n_rows) = (self.scoring_draws(), students.n_students());
        let block_rows = (BLOCK_VALUES / padded::<f64>(space.n_profiles())).clamp(64, 1024);
        in_blocks(n_rows, block_rows, |block| {
            let rows = students.select(&block.clone().collect::<Vec<_>>())?;
            let progress = progress.part(block.len() as f64 / n_rows as f64);
            let table = listed_success(space, &draws, &rows, chance, progress)?;
            let chances = table.as_slice().expect("it is by row").chunks_exact(table.ncols());
            Ok(block.zip(chances).map(|(student, chances)| summarise(student, chances)).collect())
        })
    }

    fn map_sampled_success<T: Send>(
        &self,
        students: &Observations,
        chance: Chance,
        asked: Option<&Responses>,
        summarise: impl Fn(usize, &[f64]) -> T + Sync,
        progress: Progress,
    ) -> Result<Vec<T>> {
        // Sampling spends random numbers skill by skill, so it works in the model's own order.
        let arrangement = self.own_arrangement();
        let (arranged, places) = (self.arranged(&arrangement)?, arrangement.inverse().items);
        let (test, rows) = (&arranged.test, arrangement.observations(students, progress)?);
        let items_of = |student| -> Vec<usize> {
            match asked {
                Some(asked) => asked.row(student).answers().map(|(item, _)| item).collect(),
                None => (0..test.n_items()).collect(),
            }
        };
        if self.walks_histories(students) {
            let of_walk = |student, Walk { visits, .. }: Walk| {
                let mut chances = vec![0.0; test.n_items()];
                for item in items_of(student) {
                    let of_visit = |&(draw, profile): &(&Draw, _)| {
                        chance.of(test, places[item], |step| draw.success[test.cell(step, profile)])
                    };
                    chances[item] = visits.iter().map(of_visit).sum::<f64>() / visits.len() as f64;
                }
                summarise(student, &chances)
            };
            return arranged.map_walks(&rows, of_walk, progress);
        }
        let Priors::OneFactor(tables) = arranged.priors()? else {
            unreachable!("arranging keeps the kind")
        };
        let draws = arranged.with_success(tables);
        let chains = Chains::new((test, &arranged.scoring), &draws);
        in_blocks(rows.n_students(), chains.crowd_size(&rows), |block| {
            let walks = chains.walk(&rows, block.clone(), progress)?;
            let mut chances = vec![0.0; test.n_items()];
            let summaries = block.enumerate().map(|(place, student)| {
                progress.check()?;
                let items = items_of(student);
                items.iter().for_each(|&item| chances[item] = 0.0);
                for (draw, profile) in walks.visits(place) {
                    for &item in &items {
                        let success = |step| draws[draw].0[test.cell(step, profile)];
                        chances[item] += chance.of(test, places[item], success);
                    }
                }
                items.iter().for_each(|&item| chances[item] /= chains.n_visits() as f64);
                Ok(summarise(student, &chances))
            });
            summaries.collect()
        })
    }

    /// The model with a few of its draws, for when many students need only a rough score.
    pub(crate) fn thinned(&self, n_draws: usize) -> Result<Self> {
        let draws = evenly_chosen(&self.draws, n_draws).cloned().collect();
        let scoring = Scoring::plain(&self.test, n_draws.max(DRAWS_PER_CHAIN));
        Self::new(self.test.clone(), draws)?.with(scoring)
    }
}

/// As in the likelihood, both answers are as likely in a cell without an estimate.
pub(super) fn known(success: f64) -> f64 {
    if success.is_nan() {
        0.5
    } else {
        success
    }
}

fn in_blocks<T: Send>(
    n_rows: usize,
    block_rows: usize,
    work: impl Fn(Range<usize>) -> Result<Vec<T>> + Sync,
) -> Result<Vec<T>> {
    let firsts = (0..n_rows).into_par_iter().step_by(block_rows);
    let blocks = firsts.map(|first| work(first..n_rows.min(first + block_rows)));
    let mut all = memory::with_room(n_rows)?;
    all.extend(blocks.collect::<Result<Vec<_>>>()?.into_iter().flatten());
    Ok(all)
}

fn listed_success(
    space: &ProfileSpace,
    draws: &[&Draw],
    rows: &Observations,
    chance: Chance,
    progress: Progress,
) -> Result<Array2<f64>> {
    let (n_rows, n_items, n_profiles) =
        (rows.n_students(), space.test().n_items(), space.n_profiles());
    let stride = padded::<f64>(n_profiles);
    let mut kernel = Kernel::with_group_size(space, rows.responses(), GROUP_SIZE, progress)?;
    let mut lines = Buffer::try_zeros(n_rows * stride)?;
    let (mut by_profile, mut table) =
        (memory::table(n_profiles, n_items)?, Array2::zeros((n_rows, n_items)));
    for draw in draws {
        let (success, mut prior) = (&draw.success, RowPrior::new(space, draw, rows));
        kernel.load_success(success);
        vectorize!(|simd| for (row, line) in lines.chunks_exact_mut(stride).enumerate() {
            let total: f64 = kernel.weights(simd, row, prior.of(row), line).total;
            let scale = (total * draws.len() as f64).recip();
            line.iter_mut().for_each(|weight| *weight *= scale);
        });
        for (item, column) in by_profile.columns_mut().into_iter().enumerate() {
            for (profile, value) in column.into_iter().enumerate() {
                let of_step = |step| success[space.cells(step)[profile] as usize];
                *value = chance.of(space.test(), item, of_step);
            }
        }
        let weights = ArrayView2::from_shape((n_rows, stride), &lines[..]).expect("a line a row");
        let (weights, _padding) = weights.split_at(ndarray::Axis(1), n_profiles);
        general_mat_mul(1.0, &weights, &by_profile, 1.0, &mut table);
        progress.advance(1.0 / draws.len() as f64)?;
    }
    Ok(table.mapv_into(|chance| chance.min(1.0)))
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;
    use crate::population::LEVELS;
    use crate::{Labels, SkillSet, Test};

    #[test]
    fn chances_follow_answers_and_labels_whether_profiles_are_listed_or_drawn() {
        // The first item is the easier, so the model's own order is not this one.
        let (test, success) = (Test::from_bits(&[1, 2, 1], 2), [0.4, 0.6, 0.3, 0.7, 0.1, 0.9]);
        let holds_second = Labels { held: SkillSet(2), lacked: SkillSet::NONE };
        let responses = Responses::of(array![[9, 9, 1], [9, 9, 9]]);
        let students = Observations::new(responses, vec![Labels::NONE, holds_second]).unwrap();
        let models = [
            (Model::listed(&test, &success, &[0.25; 4]), 1e-12),
            (Model::one_factor(&test, &success, &[0.5; 2 * LEVELS]), 0.07),
        ];
        for (model, noise) in models {
            let found = model.unwrap().expected_success(&students, Progress::unwatched()).unwrap();
            let errors = found - array![[0.58, 0.5, 0.82], [0.5, 0.7, 0.5]];
            assert!(errors.iter().all(|error| error.abs() < noise), "{errors}");
        }
    }
}
