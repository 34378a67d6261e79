//! How much the answer to each item would tell about a student's skills.

use std::collections::HashMap;
use std::ops::Range;

use super::histories::Walk;
use super::skillwise::Chains;
use super::success::known;
use super::{listed, Model};
use crate::error::ensure;
use crate::population::Priors;
use crate::{Observations, Progress, Result, SkillSet};

impl Model {
    /// The mutual information, in nats, between one student's profile and their score on each
    /// question. What an answer would tell about the question's own parameters does not count.
    pub fn information(&self, student: &Observations, progress: Progress) -> Result<Vec<f64>> {
        ensure(student.n_students() == 1, "items are chosen for one student at a time")?;
        let (belief, success) = (self.weighted_profiles(student)?, self.scoring_success());
        let mut by_needs = HashMap::new();
        let information = |steps: Range<usize>| {
            progress.check()?;
            let needs = self.test.needs()[steps.clone()].iter().fold(0, |all, step| all | step.0);
            let patterns =
                by_needs.entry(needs).or_insert_with(|| cut_down(&belief, SkillSet(needs)));
            let scores = patterns.iter().map(|&(pattern, weight)| {
                let passes = steps.clone().map(|step| success[self.test.cell(step, pattern)]);
                (weight, score_chances(passes))
            });
            Ok(mutual_information(scores, steps.len() + 1))
        };
        self.test.q().questions().map(information).collect()
    }

    /// One student's posterior: every listed profile, or else those that their chains visit.
    fn weighted_profiles(&self, student: &Observations) -> Result<Vec<(SkillSet, f64)>> {
        if let Some(space) = self.space_for(student)? {
            let weights = listed::weights(space, &self.scoring_draws(), student)?;
            return Ok(space.profiles().iter().copied().zip(weights).collect());
        }
        // Sampling spends random numbers skill by skill, so it works in the model's own order.
        let arrangement = self.own_arrangement();
        let (arranged, back) = (self.arranged(&arrangement)?, arrangement.inverse());
        let row = arrangement.observations(student, Progress::unwatched())?;
        if self.walks_histories(student) {
            let weigh = |_, Walk { visits, .. }: Walk| {
                visits
                    .iter()
                    .map(|&(_, profile)| (back.set(profile), 1.0 / visits.len() as f64))
                    .collect()
            };
            return Ok(arranged.map_walks(&row, weigh, Progress::unwatched())?.remove(0));
        }
        let Priors::OneFactor(tables) = arranged.priors()? else {
            unreachable!("arranging keeps the kind")
        };
        let test = &arranged.test;
        let chains = Chains::new((test, &arranged.scoring), &arranged.with_success(tables));
        let (walks, weight) =
            (chains.walk(&row, 0..1, Progress::unwatched())?, 1.0 / chains.n_visits() as f64);
        Ok(walks.visits(0).map(|(_, profile)| (back.set(profile), weight)).collect())
    }

    /// Each cell's chance of success, averaged over the draws that score students.
    fn scoring_success(&self) -> Vec<f64> {
        let draws = self.scoring_draws();
        let mut mean = vec![0.0; self.test.n_cells()];
        for draw in &draws {
            for (mean, &success) in mean.iter_mut().zip(&draw.success) {
                *mean += known(success) / draws.len() as f64;
            }
        }
        mean
    }
}

/// The weights of the patterns that profiles have on `skills`.
fn cut_down(belief: &[(SkillSet, f64)], skills: SkillSet) -> Vec<(SkillSet, f64)> {
    let mut patterns: Vec<_> =
        belief.iter().map(|&(profile, weight)| (SkillSet(profile.0 & skills.0), weight)).collect();
    patterns.sort_unstable_by_key(|&(pattern, _)| pattern);
    let alike = patterns.chunk_by(|a, b| a.0 == b.0);
    alike.map(|alike| (alike[0].0, alike.iter().map(|&(_, weight)| weight).sum())).collect()
}

/// The chance of each score from 0, given the chance of passing each step once it is reached.
fn score_chances(passes: impl Iterator<Item = f64>) -> Vec<f64> {
    let (mut chances, mut reached) = (Vec::new(), 1.0);
    for pass in passes {
        chances.push(reached * (1.0 - pass));
        reached *= pass;
    }
    chances.push(reached);
    chances
}

/// The entropy of a mixture of distributions, less the mean of their own entropies.
fn mutual_information(parts: impl Iterator<Item = (f64, Vec<f64>)>, n_outcomes: usize) -> f64 {
    let (mut mixture, mut noise) = (vec![0.0; n_outcomes], 0.0);
    for (weight, chances) in parts {
        noise += weight * entropy(&chances);
        mixture.iter_mut().zip(chances).for_each(|(sum, chance)| *sum += weight * chance);
    }
    (entropy(&mixture) - noise).max(0.0)
}

fn entropy(chances: &[f64]) -> f64 {
    chances.iter().filter(|&&chance| chance > 0.0).map(|chance| -chance * chance.ln()).sum()
}

#[cfg(test)]
mod tests {
    use std::f64::consts::LN_2;

    use ndarray::array;

    use super::*;
    use crate::population::LEVELS;
    use crate::Test;

    #[test]
    fn an_item_tells_what_is_still_unknown_whether_profiles_are_listed_or_drawn() {
        // The first item is the easier, so the model's own order is not this one.
        let test = Test::from_bits(&[1, 2, 1, 1], 2);
        let success = [0.6, 0.6, 0.1, 0.9, 0.1, 0.9, 0.001, 0.999];
        let models = [
            (Model::listed(&test, &success, &[0.25; 4]), 0.005),
            (Model::one_factor(&test, &success, &[0.5; 2 * LEVELS]), 0.02),
        ];
        let expected = [0.0, LN_2 - entropy(&[0.1, 0.9]), 0.0];
        for (model, noise) in models {
            let student = Observations::of(array![[9, 9, 9, 1]]);
            let found = model.unwrap().information(&student, Progress::unwatched()).unwrap();
            assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < noise), "{found:?}");
        }
    }

    #[test]
    fn a_later_step_tells_only_about_those_who_reach_it() {
        let test = Test::from_bits(&[1, 2, 2], 2).in_steps(&[2, 1]);
        let model = Model::listed(&test, &[0.0, 1.0].repeat(3), &[0.25; 4]).unwrap();
        let found =
            model.information(&Observations::of(array![[9, 9, 9]]), Progress::unwatched()).unwrap();
        assert!((found[0] - 1.5 * LN_2).abs() < 1e-12 && (found[1] - LN_2).abs() < 1e-12);
    }

    #[test]
    fn doubt_about_an_item_is_no_information_about_the_student() {
        let test = Test::from_bits(&[1], 1);
        let draws = [[0.1, 0.1], [0.9, 0.9]]
            .map(|success| Model::listed(&test, &success, &[0.5; 2]).unwrap().draws()[0].clone());
        let model = Model::new(test, draws.to_vec()).unwrap();
        let found =
            model.information(&Observations::of(array![[9]]), Progress::unwatched()).unwrap();
        assert!(found[0] < 1e-12);
    }
}
