//! Each answer beside its chance, given the student's other answers.

use crate::model::{Chance, Model};
use crate::observations::Collapsed;
use crate::{memory, Progress, Responses, Result};

/// The draws that score a student: few if profiles are summed over, and more if they are sampled.
const SUMMED_DRAWS: usize = 16;
const SAMPLED_DRAWS: usize = 48;

#[derive(Debug, Clone, Copy)]
pub(super) struct Answer {
    pub row: u32,
    pub is_right: bool,
    /// Of a right answer.
    pub chance: f32,
}

/// For each item, those of its answers in `data` that are `asked` about, in the order of the rows.
pub(super) fn answers_by_item(
    model: &Model,
    data: &Collapsed,
    asked: &Responses,
    progress: Progress,
) -> Result<Vec<Vec<Answer>>> {
    let is_summed =
        model.draws()[0].population.listed().is_some() && data.rows.context().sittings.is_empty();
    let scorer = model.thinned(if is_summed { SUMMED_DRAWS } else { SAMPLED_DRAWS })?;
    let rooms = asked.tally(|_| 1).into_iter().map(|n| memory::with_room(n.answered as usize));
    let mut by_item: Vec<Vec<Answer>> = rooms.collect::<Result<_>>()?;
    for is_right in [false, true] {
        let items = |row| {
            let answers = asked.row(row).answers();
            answers.filter_map(move |(item, right)| (right == is_right).then_some(item))
        };
        // Dividing an answer out of a posterior leaves the harmonic mean of its likelihood.
        let chances = |row, inverses: &[f64]| -> Vec<f32> {
            let own = items(row).map(|item| (Chance::LEAST / inverses[item]).min(1.0) as f32);
            own.map(|own| if is_right { own } else { 1.0 - own }).collect()
        };
        let (inverse, progress) = (Chance::Inverse { is_right }, progress.part(0.5));
        let by_row = scorer.map_success(&data.rows, inverse, Some(asked), chances, progress)?;
        for (row, chances) in by_row.into_iter().enumerate() {
            for (item, chance) in items(row).zip(chances) {
                by_item[item].push(Answer { row: row as u32, is_right, chance });
            }
        }
    }
    by_item.iter_mut().for_each(|answers| answers.sort_by_key(|answer| answer.row));
    Ok(by_item)
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;
    use crate::population::LEVELS;
    use crate::{Observations, Test};

    #[test]
    fn an_answers_chance_rests_on_the_others_alone_whether_profiles_are_listed_or_drawn() {
        let (test, success) = (Test::from_bits(&[1, 1], 1), [0.2, 0.8, 0.1, 0.9]);
        let data = Observations::of(array![[0, 1], [1, 1], [1, 9]]).collapsed();
        let models = [
            (Model::listed(&test, &success, &[0.5; 2]), 1e-6),
            (Model::one_factor(&test, &success, &[0.5; LEVELS]), 0.1),
        ];
        for (model, noise) in models {
            let (asked, nobody) = (data.rows.responses(), Progress::unwatched());
            let found = answers_by_item(&model.unwrap(), &data, asked, nobody).unwrap();
            assert_eq!((found[0].len(), found[1].len()), (3, 2));
            for (student, expected) in [0.74, 0.74, 0.5].into_iter().enumerate() {
                assert!((found[0][data.row_of[student]].chance - expected).abs() < noise);
            }
        }
    }
}
