//! Large-sample theory for maximum likelihood: standard errors, and the M2 test of fit.

mod algebra;
mod limited;
mod spread;

pub use limited::{m2, LimitedInformation};
pub use spread::{spread, Spread};

use crate::error::ensure;
use crate::likelihood::ProfileSpace;
use crate::model::{Draw, Model};
use crate::population::Population;
use crate::{memory, Error, ItemModel, Result, SkillSet};

/// An estimate, and how its probabilities depend on its free item parameters.
struct Fitted<'a> {
    space: ProfileSpace,
    success: &'a [f64],
    shares: &'a [f64],
    n_item_parameters: usize,
    /// For each cell, the parameters that move its probability, and how fast.
    gradients: Vec<Vec<(usize, f64)>>,
}

impl<'a> Fitted<'a> {
    fn new(model: &'a Model, item_model: ItemModel) -> Result<Self> {
        let [Draw { success, population: Population::Listed(shares), .. }] = model.draws() else {
            return Err(Error::Invalid("the model is not one estimate of listed profiles".into()));
        };
        ensure(success.iter().all(|&p| p > 0.0 && p < 1.0), "a probability is out of bounds")?;
        let (test, reachable) = (model.test(), model.test().reachable_cells());
        let (mut gradients, mut first) = (memory::with_room(test.n_cells())?, 0);
        for cells in (0..test.n_items()).map(|item| test.cells(item)) {
            let mut next = first;
            for (pattern, cell) in cells.clone().enumerate() {
                let gradient = match (item_model.gate(), item_model.link()) {
                    _ if !reachable[cell] => Vec::new(),
                    (Some(gate), _) => {
                        vec![(first + usize::from(gate.passes_pattern(pattern, cells.len())), 1.0)]
                    }
                    (None, Some(link)) => {
                        // Bit 0 is the intercept.
                        let terms = SkillSet((pattern as u64) << 1 | 1).iter();
                        terms.map(|term| (first + term, link.slope(success[cell]))).collect()
                    }
                    (None, None) => vec![(next, 1.0)],
                };
                next = gradient.iter().map(|&(parameter, _)| parameter + 1).fold(next, usize::max);
                gradients.push(gradient);
            }
            first = next;
        }
        Ok(Self {
            space: ProfileSpace::new(test, shares.profiles.clone())?,
            success,
            shares: &shares.values,
            n_item_parameters: first,
            gradients,
        })
    }

    /// The item parameters, then a weight for each profile. Shares are weights over their total,
    /// so one of these is redundant, but no profile has to serve as the reference.
    fn n_parameters(&self) -> usize {
        self.n_item_parameters + self.shares.len()
    }
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;
    use crate::random::stream;
    use crate::simulator::{draw_success, Item};
    use crate::{em, Observations, Progress, Test};

    /// Fits to many classes from one model of 8 items and 2 skills, with some answers `missing`.
    fn replications(model: ItemModel, missing: f64) -> impl Iterator<Item = (Model, Observations)> {
        replications_in_steps(model, missing, &[1; 8])
    }

    fn replications_in_steps(
        model: ItemModel,
        missing: f64,
        sizes: &[usize],
    ) -> impl Iterator<Item = (Model, Observations)> {
        let test = Test::from_bits(&[1, 2, 1, 2, 1, 2, 3, 3], 2).in_steps(sizes);
        let items = [Item { model, guess: 0.2, slip: 0.15 }; 8];
        let success = draw_success(test.q(), &items, &mut stream(1, 0));
        let truth = Model::listed(&test, &success, &[0.3, 0.2, 0.2, 0.3]).unwrap();
        let settings =
            em::Settings { model, tolerance: 1e-5, max_iterations: 500, starts: 1, seed: 1 };
        (0..200).map(move |class| {
            let mut rng = stream(2, class);
            let (_, students) = truth.students(1500, &mut rng);
            let is_kept = |_| !rng.random_bool(missing);
            let students = students.responses().filter_questions(test.q(), is_kept).into();
            (em::fit(&test, &students, settings, Progress::unwatched()).unwrap().0.model, students)
        })
    }

    #[test]
    fn m2_averages_its_degrees_of_freedom_with_and_without_gaps() {
        // The 36 margins determine all 19 parameters of DINA, but only 19 of the additive 21.
        for (model, missing, df) in [(ItemModel::Dina, 0.0, 17), (ItemModel::Acdm, 0.3, 17)] {
            let mut mean = 0.0;
            for (fit, students) in replications(model, missing) {
                let found = m2(&fit, model, &students, Progress::unwatched()).unwrap();
                assert_eq!(found.df, df);
                mean += found.m2 / 200.0;
            }
            assert!((mean - df as f64).abs() < 1.3, "{model:?} averages {mean}");
        }
    }

    #[test]
    fn m2_averages_its_degrees_of_freedom_with_partial_credit() {
        // Steps of one question take 5 of the 36 margins away.
        let mut mean = 0.0;
        for (fit, students) in replications_in_steps(ItemModel::Dina, 0.1, &[3, 2, 1, 2]) {
            let found = m2(&fit, ItemModel::Dina, &students, Progress::unwatched()).unwrap();
            assert_eq!(found.df, 12);
            mean += found.m2 / 200.0;
        }
        assert!((mean - 12.0).abs() < 1.1, "it averages {mean}");
    }

    #[test]
    fn errors_allow_for_groups_and_weights_and_m2_for_groups() {
        let (test, nobody) = (Test::from_bits(&[1, 2, 1, 2, 1, 2, 3, 3], 2), Progress::unwatched());
        let model = ItemModel::Dina;
        let items = [Item { model, guess: 0.2, slip: 0.15 }; 8];
        let success = draw_success(test.q(), &items, &mut stream(1, 0));
        let settings =
            em::Settings { model, tolerance: 1e-5, max_iterations: 500, starts: 1, seed: 1 };
        for is_weighted in [false, true] {
            let (mut sums, mut mean_m2) = ([[0.0; 3]; 20], 0.0);
            for class in 0..200 {
                let (mut rng, mut responses) = (stream(3, class), crate::Responses::new(8));
                for shares in [[0.6, 0.15, 0.15, 0.1], [0.1, 0.15, 0.15, 0.6]] {
                    let truth = Model::listed(&test, &success, &shares).unwrap();
                    responses.append(truth.students(750, &mut rng).1.responses()).unwrap();
                }
                let weights = (0..1500).filter(|_| is_weighted).map(|row| [1.0, 1.0, 9.0][row % 3]);
                let context = crate::observations::Context {
                    groups: (0..1500).map(|row| Some(row / 750)).collect(),
                    weights: weights.collect(),
                    sittings: Vec::new(),
                };
                let students = Observations::from(responses).with(context).unwrap();
                let fit = em::fit(&test, &students, settings, nobody).unwrap().0.model;
                mean_m2 += m2(&fit, model, &students, nobody).unwrap().m2 / 200.0;
                let root = spread(&fit, model, &students, nobody).unwrap().root;
                for (cell, sums) in sums.iter_mut().enumerate() {
                    let (p, row) = (fit.draws()[0].success[cell], root.row(cell));
                    *sums = [sums[0] + p, sums[1] + p * p, sums[2] + row.dot(&row)];
                }
            }
            assert!(is_weighted || (mean_m2 - 17.0).abs() < 1.3, "M2 averages {mean_m2}");
            for [mean, square, claimed] in sums.map(|sums| sums.map(|sum| sum / 200.0)) {
                let ratio = (claimed / (square - mean * mean)).sqrt();
                assert!((0.83..1.2).contains(&ratio), "they are off by {ratio}");
            }
        }
    }

    #[test]
    fn standard_errors_are_the_scatter_of_the_estimates() {
        for (model, missing) in [(ItemModel::Gdina, 0.0), (ItemModel::Rrum, 0.2)] {
            let mut sums = [[0.0; 3]; 20];
            for (fit, students) in replications(model, missing) {
                let root = spread(&fit, model, &students, Progress::unwatched()).unwrap().root;
                for (cell, sums) in sums.iter_mut().enumerate() {
                    let (p, row) = (fit.draws()[0].success[cell], root.row(cell));
                    *sums = [sums[0] + p, sums[1] + p * p, sums[2] + row.dot(&row)];
                }
            }
            for [mean, square, claimed] in sums.map(|sums| sums.map(|sum| sum / 200.0)) {
                let ratio = (claimed / (square - mean * mean)).sqrt();
                assert!((0.83..1.2).contains(&ratio), "{model:?} is off by {ratio}");
            }
        }
    }
}
