//! Generating models for simulation studies, and large samples from them.

mod school;

use rand::Rng;
use rand_distr::Exp1;
use rayon::prelude::*;

pub use self::school::School;
use crate::model::Model;
use crate::population::{FactorTable, Population, Shares, LEVELS};
use crate::random::{stream, Generator};
use crate::{memory, Gate, Hierarchy, ItemModel, Progress, QMatrix, Responses, Result, SkillSet};

/// Students who share one random stream.
const BLOCK: usize = 8192;
/// Bounds the memory that a sample takes beside its result.
const BLOCKS_AT_ONCE: usize = 64;

#[derive(Debug, Clone, Copy)]
pub struct Item {
    pub model: ItemModel,
    pub guess: f64,
    pub slip: f64,
}

impl Item {
    /// The probability of success for each pattern of the item's skills.
    fn draw_success(self, n_skills: usize, rng: &mut Generator) -> Vec<f64> {
        let (low, high, full) = (self.guess, 1.0 - self.slip, (1 << n_skills) - 1);
        let weights: Vec<f64> = (0..n_skills).map(|_| rng.sample(Exp1)).collect();
        let total: f64 = weights.iter().sum();
        let mut success = vec![low];
        for pattern in 1..full {
            let held = SkillSet(pattern as u64);
            let share = held.iter().map(|skill| weights[skill]).sum::<f64>() / total;
            success.push(match (self.model.gate(), self.model.link()) {
                (Some(gate), _) => [low, high][usize::from(gate.passes_pattern(pattern, full + 1))],
                (None, Some(link)) => link.between(low, high, share),
                // Any probabilities that never fall when a skill is gained.
                (None, None) => {
                    let below = held.iter().map(|skill| success[pattern ^ (1 << skill)]);
                    let floor = below.fold(low, f64::max);
                    floor + rng.random::<f64>() * (high - floor)
                }
            });
        }
        success.push(high);
        success
    }
}

/// The probability of success in each cell of `q`.
pub fn draw_success(q: &QMatrix, items: &[Item], rng: &mut Generator) -> Vec<f64> {
    let items = items.iter().zip(q.needs());
    items.flat_map(|(item, needs)| item.draw_success(needs.count(), rng)).collect()
}

/// The answers of students who never guess and never slip.
pub fn ideal_responses(
    q: &QMatrix,
    gate: Gate,
    profiles: &[SkillSet],
    progress: Progress,
) -> Result<Responses> {
    let mut responses = Responses::with_room(profiles.len(), q.n_items())?;
    for &profile in profiles {
        progress.check()?;
        responses.push_attempt(q, |item| gate.passes(profile, q.needs()[item]));
    }
    Ok(responses)
}

/// Equations 19 and 20 of Tao et al.: a skill is mastered when its standard normal score
/// passes its threshold. Equally correlated scores are independent given one general ability.
#[derive(Debug, Clone)]
pub struct ThresholdModel {
    pub correlation: f64,
    pub thresholds: Vec<f64>,
}

impl ThresholdModel {
    /// Listed shares, unless the hierarchy permits more than `max_listed` profiles.
    pub fn population(&self, hierarchy: &Hierarchy, max_listed: usize) -> Population {
        match hierarchy.profiles(max_listed) {
            Some(profiles) => Population::Listed(Shares {
                values: self.shares(hierarchy, &profiles),
                profiles: profiles.into(),
            }),
            None => Population::OneFactor(FactorTable::from_values(&self.by_level())),
        }
    }

    /// The share of each profile, when a skill also needs its prerequisites.
    fn shares(&self, hierarchy: &Hierarchy, profiles: &[SkillSet]) -> Vec<f64> {
        // The closer the correlation is to 1, the more steeply mastery rises with ability.
        let nodes: Vec<(f64, Vec<f64>)> = ability_grid(0.25 * (1.0 - self.correlation).sqrt())
            .map(|(ability, weight)| (weight, self.mastery(ability)))
            .collect();
        let share = |&profile: &SkillSet| {
            let skills = 0..self.thresholds.len();
            let open: SkillSet = skills.filter(|&k| hierarchy.is_ready_for(k, profile)).collect();
            let given = |mastery: &[f64]| -> f64 {
                let chance = |k: usize| if profile.has(k) { mastery[k] } else { 1.0 - mastery[k] };
                open.iter().map(chance).product()
            };
            nodes.iter().map(|(weight, mastery)| weight * given(mastery)).sum::<f64>().min(1.0)
        };
        profiles.iter().map(share).collect()
    }

    /// For each skill, its mean probability within each of the [`LEVELS`] bands of ability.
    fn by_level(&self) -> Vec<f64> {
        let mut sums = vec![0.0; self.thresholds.len() * LEVELS];
        let mut weights = [0.0; LEVELS];
        for (ability, weight) in ability_grid(0.002) {
            let level = ((normal_cdf(ability) * LEVELS as f64) as usize).min(LEVELS - 1);
            weights[level] += weight;
            for (skill, mastery) in self.mastery(ability).into_iter().enumerate() {
                sums[skill * LEVELS + level] += weight * mastery;
            }
        }
        sums.iter().zip(weights.iter().cycle()).map(|(sum, weight)| sum / weight).collect()
    }

    fn mastery(&self, ability: f64) -> Vec<f64> {
        let (mean, spread) = (self.correlation.sqrt() * ability, (1.0 - self.correlation).sqrt());
        self.thresholds.iter().map(|threshold| normal_cdf((mean - threshold) / spread)).collect()
    }
}

/// Evenly spaced abilities and their weights under the standard normal distribution.
fn ability_grid(step: f64) -> impl Iterator<Item = (f64, f64)> {
    let half = (8.0 / step) as i32;
    (-half..half).map(move |node| {
        let ability = (f64::from(node) + 0.5) * step;
        (ability, step * libm::exp(-0.5 * ability * ability) / std::f64::consts::TAU.sqrt())
    })
}

fn normal_cdf(x: f64) -> f64 {
    0.5 * libm::erfc(-x / std::f64::consts::SQRT_2)
}

/// Whose answers to simulate.
#[derive(Debug, Clone)]
pub enum Students {
    Drawn(usize),
    Given(Vec<SkillSet>),
}

/// Profiles and answers under the model's first draw, each question missing with probability
/// `missing_rate`. Stream 0 of the seed is left for drawing the model.
pub fn sample(
    model: &Model,
    students: &Students,
    missing_rate: f64,
    seed: u64,
    progress: Progress,
) -> Result<(Vec<SkillSet>, Responses)> {
    let n = match students {
        Students::Drawn(n) => *n,
        Students::Given(profiles) => profiles.len(),
    };
    let (mut profiles, mut responses) =
        (memory::with_room(n)?, Responses::with_room(n, model.test().n_items())?);
    let draw_block = |first: usize| {
        let (size, rng) = (BLOCK.min(n - first), &mut stream(seed, (first / BLOCK) as u64 + 1));
        let part = progress.part(size as f64 / n as f64);
        let (profiles, complete) = match students {
            Students::Drawn(_) => model.simulate(size, rng, part)?,
            Students::Given(all) => {
                let given = &all[first..][..size];
                (given.to_vec(), model.draws()[0].answer(model.test(), given, rng, part)?)
            }
        };
        if missing_rate == 0.0 {
            return Ok((profiles, complete));
        }
        let is_kept = |_| rng.random::<f64>() >= missing_rate;
        Ok((profiles, complete.filter_questions(model.test().q(), is_kept)))
    };
    let firsts: Vec<usize> = (0..n).step_by(BLOCK).collect();
    for wave in firsts.chunks(BLOCKS_AT_ONCE) {
        for block in wave.par_iter().map(|&first| draw_block(first)).collect::<Result<Vec<_>>>()? {
            profiles.extend(block.0);
            responses.append(&block.1)?;
        }
    }
    Ok((profiles, responses))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hierarchy::tests::convergent;
    use crate::Test;

    fn success(model: ItemModel, n_skills: usize) -> Vec<f64> {
        Item { model, guess: 0.1, slip: 0.2 }.draw_success(n_skills, &mut stream(1, 0))
    }

    #[test]
    fn each_item_model_has_its_form() {
        assert_eq!(success(ItemModel::Dina, 2), [0.1, 0.1, 0.1, 0.8]);
        assert_eq!(success(ItemModel::Dino, 2), [0.1, 0.8, 0.8, 0.8]);
        let additive = success(ItemModel::Acdm, 2);
        assert!((additive[1] + additive[2] - 0.9).abs() < 1e-12);
        let reduced = success(ItemModel::Rrum, 2);
        assert!((reduced[1] * reduced[2] - 0.08).abs() < 1e-12);
    }

    #[test]
    fn gaining_a_skill_never_hurts() {
        for model in [ItemModel::Acdm, ItemModel::Rrum, ItemModel::Llm, ItemModel::Gdina] {
            let success = success(model, 6);
            for (pattern, skill) in (0..64).flat_map(|pattern| (0..6).map(move |k| (pattern, k))) {
                assert!(success[pattern | (1 << skill)] >= success[pattern]);
            }
        }
    }

    #[test]
    fn shares_match_the_bivariate_normal_orthant_formula() {
        for correlation in [0.0, 0.5, 0.99] {
            let (flat, thresholds) = (Hierarchy::flat(2), vec![0.0; 2]);
            let shares = ThresholdModel { correlation, thresholds }.shares(&flat, &[SkillSet(3)]);
            assert!((shares[0] - 0.25 - correlation.asin() / std::f64::consts::TAU).abs() < 1e-10);
        }
    }

    #[test]
    fn shares_under_a_hierarchy_sum_to_one() {
        let model = ThresholdModel { correlation: 0.5, thresholds: vec![-0.4; 6] };
        let shares = model.shares(&convergent(), &convergent().profiles(64).unwrap());
        assert!((shares.iter().sum::<f64>() - 1.0).abs() < 1e-10);
    }

    #[test]
    fn levels_keep_each_skills_mastery_rate() {
        let model = ThresholdModel { correlation: 0.7, thresholds: vec![-1.0, 0.3] };
        for (levels, threshold) in model.by_level().chunks(LEVELS).zip(&model.thresholds) {
            let rate = levels.iter().sum::<f64>() / LEVELS as f64;
            assert!((rate - normal_cdf(-threshold)).abs() < 5e-4);
        }
    }

    #[test]
    fn students_of_every_block_answer_by_their_own_profiles_and_skip_at_the_rate() {
        let (test, n) = (Test::from_bits(&[1], 1), BLOCK + 1000);
        let flawless = Item { model: ItemModel::Dina, guess: 0.0, slip: 0.0 };
        let success = draw_success(test.q(), &[flawless], &mut stream(1, 0));
        let model = Model::listed(&test, &success, &[0.5; 2]).unwrap();
        let nobody = Progress::unwatched();
        let (profiles, complete) = sample(&model, &Students::Drawn(n), 0.0, 1, nobody).unwrap();
        assert_eq!(complete.to_codes(-1), SkillSet::to_rows(&profiles, 1));
        assert_eq!(
            ideal_responses(test.q(), Gate::AllSkills, &profiles, nobody).unwrap(),
            complete
        );
        assert_ne!(profiles[..1000], profiles[BLOCK..]);

        let (kept, partial) =
            sample(&model, &Students::Given(profiles.clone()), 0.3, 2, nobody).unwrap();
        assert_eq!(kept, profiles);
        let changed: Vec<_> = partial.rows().zip(complete.rows()).filter(|(a, b)| a != b).collect();
        assert!(changed.iter().all(|(row, _)| row.n_answers() == 0));
        assert!((changed.len() as f64 / n as f64 - 0.3).abs() < 0.02);
    }
}
