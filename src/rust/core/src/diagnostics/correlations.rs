//! How far the correlations between items lie from those that a model implies.

use ndarray::linalg::general_mat_mul;
use ndarray::{Array1, Array2, Axis};

use super::items::correlation;
use crate::model::Model;
use crate::{memory, Observations, Progress, Responses, Result};

const PROFILES_PER_BLOCK: usize = 512;

/// The standardised root mean square residual, or `None` if no pair of items has a correlation.
/// It compares each pair on the students who answered both, at the model's mean parameters.
pub fn srmsr(
    model: &Model,
    observations: &Observations,
    progress: Progress,
) -> Result<Option<f64>> {
    let n_items = model.test().n_items();
    model.test().check(observations)?;
    let implied = ImpliedMoments::new(model, progress.part(0.5))?;
    let columns = BitColumn::of_items(observations.responses(), progress)?;
    let (mut squares, mut n_pairs) = (0.0, 0);
    for (first, column) in columns.iter().enumerate() {
        for (second, other) in columns[..first].iter().enumerate() {
            if let Some((observed, implied)) =
                column.correlation(other).zip(implied.correlation(first, second))
            {
                squares += (observed - implied).powi(2);
                n_pairs += 1;
            }
        }
        progress.advance(first as f64 / (n_items * n_items) as f64)?;
    }
    Ok((n_pairs > 0).then(|| (squares / f64::from(n_pairs)).sqrt()))
}

fn binary_correlation(first: f64, second: f64, both: f64) -> Option<f64> {
    correlation(both - first * second, first * (1.0 - first), second * (1.0 - second))
}

/// An item's responses, 64 students to a word.
struct BitColumn {
    answered: Vec<u64>,
    right: Vec<u64>,
}

impl BitColumn {
    fn of_items(responses: &Responses, progress: Progress) -> Result<Vec<Self>> {
        let zeros = || memory::zeros(responses.n_students().div_ceil(64));
        let columns =
            (0..responses.n_items()).map(|_| Ok(Self { answered: zeros()?, right: zeros()? }));
        let mut columns = columns.collect::<Result<Vec<_>>>()?;
        for (student, row) in responses.rows().enumerate() {
            progress.check()?;
            let (word, bit) = (student / 64, student % 64);
            for (item, right) in row.answers() {
                columns[item].answered[word] |= 1 << bit;
                columns[item].right[word] |= u64::from(right) << bit;
            }
        }
        Ok(columns)
    }

    fn correlation(&self, other: &Self) -> Option<f64> {
        let count = |a: &[u64], b: &[u64]| {
            f64::from(a.iter().zip(b).map(|(a, b)| (a & b).count_ones()).sum::<u32>())
        };
        let n = count(&self.answered, &other.answered);
        binary_correlation(
            count(&self.right, &other.answered) / n,
            count(&self.answered, &other.right) / n,
            count(&self.right, &other.right) / n,
        )
    }
}

/// The probabilities of a right answer to an item, and to both items of a pair.
struct ImpliedMoments {
    single: Array1<f64>,
    joint: Array2<f64>,
}

impl ImpliedMoments {
    fn new(model: &Model, progress: Progress) -> Result<Self> {
        let (test, mean) = (model.test(), model.mean_draw());
        let population = mean.population.weighted_profiles(test.hierarchy())?;
        let mut single = Array1::zeros(test.n_items());
        let mut joint = Array2::zeros((test.n_items(), test.n_items()));
        for block in population.chunks(PROFILES_PER_BLOCK) {
            let success = Array2::from_shape_fn((block.len(), test.n_items()), |(row, item)| {
                mean.success[test.cell(item, block[row].0)]
            });
            let weighted = &success * &Array2::from_shape_fn((block.len(), 1), |(i, _)| block[i].1);
            single += &weighted.sum_axis(Axis(0));
            general_mat_mul(1.0, &weighted.t(), &success, 1.0, &mut joint);
            progress.advance(block.len() as f64 / population.len() as f64)?;
        }
        Ok(Self { single, joint })
    }

    fn correlation(&self, first: usize, second: usize) -> Option<f64> {
        binary_correlation(self.single[first], self.single[second], self.joint[[first, second]])
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;
    use crate::population::LEVELS;
    use crate::random::stream;
    use crate::Test;

    #[test]
    fn a_small_case_matches_the_hand_calculation() {
        let model =
            Model::listed(&Test::from_bits(&[1; 3], 1), &[0.2, 0.8].repeat(3), &[0.5; 2]).unwrap();
        let codes = array![[1, 1, 1], [0, 0, 1], [9, 1, 1], [0, 9, 1]];
        let value = srmsr(&model, &Observations::of(codes), Progress::unwatched()).unwrap();
        assert!((value.unwrap() - (1.0 - 0.09 / 0.25)).abs() < 1e-12);
    }

    #[test]
    fn a_model_with_64_skills_fits_its_own_students_and_not_anothers() {
        let model = |spread: f64| {
            let needs: Vec<u64> = (0..64).map(|skill| 1 << skill).collect();
            let levels = (0..LEVELS).map(|level| 0.5 + spread * (level as f64 / 15.0 - 0.5));
            let population = levels.collect::<Vec<_>>().repeat(64);
            Model::one_factor(&Test::from_bits(&needs, 64), &[0.1, 0.9].repeat(64), &population)
                .unwrap()
        };
        let (_, responses) = model(0.9).students(20_000, &mut stream(7, 0));
        let distance = |spread| srmsr(&model(spread), &responses, Progress::unwatched()).unwrap();
        assert!(distance(0.9).unwrap() < 0.012);
        assert!(distance(0.0).unwrap() > 0.15);
    }
}
