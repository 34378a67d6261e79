//! How common each skill is in a model's population.

use ndarray::Array2;
use rayon::prelude::*;

use crate::model::Model;
use crate::population::{Population, LEVELS};
use crate::{Hierarchy, Progress, Result};

/// Draws by skills.
pub fn mastery_rates(model: &Model, progress: Progress) -> Result<Array2<f64>> {
    let by_draw = model.draws().par_iter().map(|draw| {
        progress.advance(1.0 / model.draws().len() as f64)?;
        rates_in(&draw.population, model.test().hierarchy())
    });
    let by_draw = by_draw.collect::<Result<Vec<_>>>()?;
    Ok(Array2::from_shape_fn((by_draw.len(), model.test().n_skills()), |(d, k)| by_draw[d][k]))
}

fn rates_in(population: &Population, hierarchy: &Hierarchy) -> Result<Vec<f64>> {
    if let Population::OneFactor(table) = population {
        if *hierarchy == Hierarchy::flat(hierarchy.n_skills()) {
            return Ok(table.0.iter().map(|p| p.iter().sum::<f64>() / LEVELS as f64).collect());
        }
    }
    let (mut held, mut total) = (vec![0.0; hierarchy.n_skills()], 0.0);
    for (profile, weight) in population.weighted_profiles(hierarchy)? {
        profile.iter().for_each(|skill| held[skill] += weight);
        total += weight;
    }
    Ok(held.iter().map(|weight| weight / total).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hierarchy::Rule;
    use crate::{SkillSet, Test};

    #[test]
    fn a_prerequisite_scales_the_rate_of_what_needs_it() {
        let flat = Test::from_bits(&[1, 2], 2);
        let rule = Rule { skill: 1, any_of: SkillSet(1) };
        let ranked = flat.under(Hierarchy::new(vec![rule], 2).unwrap());
        let table = [[0.8; LEVELS], [0.5; LEVELS]].concat();
        for (test, expected) in [(flat, [0.8, 0.5]), (ranked, [0.8, 0.4])] {
            let model = Model::one_factor(&test, &[0.2, 0.8, 0.2, 0.8], &table).unwrap();
            let rates = mastery_rates(&model, Progress::unwatched()).unwrap();
            assert!(rates.iter().zip(expected).all(|(found, rate)| (found - rate).abs() < 0.01));
        }
    }
}
