//! How an item's chance of success rises between none and all of its skills.
//!
//! A pattern's *lift* is 0 with no skill and 1 with all of them, and never falls
//! when a skill is added.

use rand::Rng;

use super::tally::Evidence;
use crate::random::{accepts, exponential, gamma, normal, Generator};
use crate::{Gate, SkillSet};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Shape {
    /// DINA or DINO.
    Gated(Gate),
    /// The skills have Dirichlet(`evenness`) weights, and the lift is a curve in the weight held.
    /// A `bend` of 0 is the additive model, about 2 the reduced RUM, and below 0 the first skills count most.
    Weighted { bend: f64, evenness: f64 },
    /// Any monotone item. Each pattern covers a Beta(1, rate) part of the way from its best
    /// sub-pattern to 1, where the rate is 1 plus `caution` for each skill that it lacks.
    Free { caution: f64 },
}

pub(super) const SHAPES: [Shape; 10] = [
    Shape::Gated(Gate::AllSkills),
    Shape::Gated(Gate::AnySkill),
    Shape::Weighted { bend: 0.0, evenness: 10.0 },
    Shape::Weighted { bend: 0.0, evenness: 1.5 },
    Shape::Weighted { bend: 2.0, evenness: 4.0 },
    Shape::Weighted { bend: 5.0, evenness: 1.5 },
    Shape::Weighted { bend: -3.0, evenness: 3.0 },
    Shape::Free { caution: 0.0 },
    Shape::Free { caution: 0.7 },
    Shape::Free { caution: 3.0 },
];

/// Beyond this, a free shape has more patterns than any sample could fill.
pub(super) const MAX_FREE_SKILLS: usize = 6;

/// An item's shape, with the parameters that give its lifts.
#[derive(Debug, Clone)]
pub(super) struct Lifts {
    /// An index into [`SHAPES`].
    pub shape: usize,
    /// One per pattern.
    pub values: Vec<f64>,
    /// Weighted: each skill's gamma variate. Free: each pattern's depth, `-ln(1 - lift)`.
    latent: Vec<f64>,
}

impl Shape {
    pub fn suits(self, n_skills: usize) -> bool {
        n_skills <= MAX_FREE_SKILLS || !self.is_free()
    }

    pub fn is_free(self) -> bool {
        matches!(self, Self::Free { .. })
    }
}

impl Lifts {
    /// Lifts of `(share of skills held) ^ power`, in the most flexible shape that suits the item.
    pub fn starting(n_skills: usize, power: i32) -> Self {
        let values: Vec<f64> = (0..1u32 << n_skills)
            .map(|pattern| (f64::from(pattern.count_ones()) / n_skills as f64).powi(power))
            .collect();
        let index =
            |shape| SHAPES.iter().position(|&listed| listed == shape).expect("the shape is listed");
        if n_skills <= MAX_FREE_SKILLS {
            let latent = values.iter().map(|lift| -(1.0 - lift).ln()).collect();
            return Self {
                shape: index(Shape::Free { caution: if power > 1 { 3.0 } else { 0.7 } }),
                values,
                latent,
            };
        }
        let bend = if power > 1 { 5.0 } else { 0.0 };
        let mut lifts = Self {
            shape: index(Shape::Weighted { bend, evenness: 1.5 }),
            values,
            latent: vec![1.0; n_skills],
        };
        lifts.apply_weights(bend);
        lifts
    }

    /// A draw from the prior of `shape`.
    pub fn drawn(n_skills: usize, shape: usize, rng: &mut Generator) -> Self {
        let mut lifts = Self { shape, values: vec![0.0; 1 << n_skills], latent: Vec::new() };
        lifts.values[(1 << n_skills) - 1] = 1.0;
        lifts.redraw(shape, rng);
        lifts
    }

    /// Nearly the same lifts in a free shape, if one suits the item.
    pub fn loosened(&self) -> Self {
        let mut free = Self::starting(self.n_skills(), 1);
        if !SHAPES[free.shape].is_free() {
            return self.clone();
        }
        // A trace of the even steps parts equal lifts, which could not otherwise move.
        for ((lift, depth), own) in free.values.iter_mut().zip(&mut free.latent).zip(&self.values) {
            *lift = own + 0.01 * (*lift - own);
            *depth = -(1.0 - *lift).ln();
        }
        free
    }

    pub fn n_skills(&self) -> usize {
        self.values.len().trailing_zeros() as usize
    }

    /// The pattern with every skill.
    fn top(&self) -> usize {
        self.values.len() - 1
    }

    /// Replaces the lifts by a draw from the prior of `shape`.
    pub fn redraw(&mut self, shape: usize, rng: &mut Generator) {
        let top = self.top();
        self.shape = shape;
        self.latent.clear();
        match SHAPES[shape] {
            Shape::Gated(gate) => {
                // Every pattern between none and all fares as the first does.
                self.values[1..top].fill(f64::from(gate.passes_pattern(1, top + 1)));
            }
            Shape::Weighted { bend, evenness } => {
                self.latent.extend((0..top.count_ones()).map(|_| gamma(evenness, rng)));
                self.apply_weights(bend);
            }
            Shape::Free { caution } => {
                self.latent.push(0.0);
                for pattern in 1..top {
                    let depth =
                        self.floor(pattern) + exponential(rng) / self.rate(pattern, caution);
                    self.latent.push(depth);
                    self.values[pattern] = 1.0 - (-depth).exp();
                }
                self.latent.push(f64::INFINITY);
            }
        }
    }

    /// The lift is `(exp(bend * held) - 1) / (exp(bend) - 1)`, built up a skill at a time.
    fn apply_weights(&mut self, bend: f64) {
        let (total, scale): (f64, f64) = (self.latent.iter().sum(), bend.exp_m1());
        for (skill, weight) in self.latent.iter().map(|weight| weight / total).enumerate() {
            let alone = if bend == 0.0 { weight } else { (bend * weight).exp_m1() / scale };
            let (without, with) = self.values.split_at_mut(1 << skill);
            for (with, &without) in with.iter_mut().zip(&*without) {
                *with = (without + alone * (1.0 + scale * without)).min(1.0);
            }
        }
        *self.values.last_mut().expect("there are patterns") = 1.0;
    }

    /// Becomes `from` with one weight moved by about `step`, and returns the log prior ratio.
    /// Returns `None` for a shape without weights.
    pub fn nudge_weight(&mut self, from: &Self, step: f64, rng: &mut Generator) -> Option<f64> {
        let Shape::Weighted { bend, evenness } = SHAPES[from.shape] else { return None };
        self.shape = from.shape;
        self.latent.clone_from(&from.latent);
        let (skill, change) = (rng.random_range(0..self.latent.len()), step * normal(rng));
        self.latent[skill] *= change.exp();
        self.apply_weights(bend);
        Some(evenness * change - (self.latent[skill] - from.latent[skill]))
    }

    /// For a free shape, moves each lift between its neighbours. `success` turns a lift into a probability.
    pub fn move_free_lifts(
        &mut self,
        evidence: Evidence,
        success: impl Fn(f64) -> f64,
        rng: &mut Generator,
    ) {
        let Shape::Free { caution } = SHAPES[self.shape] else { return };
        for (pattern, tally) in evidence.tallies.iter().enumerate().take(self.top()).skip(1) {
            let low = below(pattern).map(|other| self.values[other]).fold(0.0, f64::max);
            let high = self.above(pattern).map(|other| self.values[other]).fold(1.0, f64::min);
            let step = (high - low).min(3.0 / (1.0 + tally.students()).sqrt());
            let (old_lift, old_depth) = (self.values[pattern], self.latent[pattern]);
            let lift = old_lift + step * rng.random_range(-1.0..1.0);
            if lift <= low || lift >= high {
                continue;
            }
            let before = self.local_log_prior(pattern, caution);
            self.latent[pattern] = -(1.0 - lift).ln();
            let fit = |lift| evidence.of_pattern(pattern).log_likelihood(|_| success(lift));
            let gain = fit(lift) - fit(old_lift);
            if accepts(gain + self.local_log_prior(pattern, caution) - before, rng) {
                self.values[pattern] = lift;
            } else {
                self.latent[pattern] = old_depth;
            }
        }
    }

    /// The terms of the lifts' log density that depend on one pattern's lift.
    fn local_log_prior(&self, pattern: usize, caution: f64) -> f64 {
        let later = self.above(pattern).filter(|&other| other != self.top());
        let floors: f64 = later.map(|other| self.rate(other, caution) * self.floor(other)).sum();
        floors - (self.rate(pattern, caution) - 1.0) * self.latent[pattern]
    }

    /// The log density of the present free lifts, as depths, under `shape`.
    pub fn free_log_prior(&self, shape: usize) -> f64 {
        let Shape::Free { caution } = SHAPES[shape] else { return f64::NEG_INFINITY };
        let terms = (1..self.top()).map(|pattern| {
            let rate = self.rate(pattern, caution);
            rate.ln() - rate * (self.latent[pattern] - self.floor(pattern))
        });
        terms.sum()
    }

    fn rate(&self, pattern: usize, caution: f64) -> f64 {
        1.0 + caution * f64::from((self.top() ^ pattern).count_ones())
    }

    /// The depth of a pattern's best sub-pattern.
    fn floor(&self, pattern: usize) -> f64 {
        below(pattern).map(|other| self.latent[other]).fold(0.0, f64::max)
    }

    /// The patterns with one skill more.
    fn above(&self, pattern: usize) -> impl Iterator<Item = usize> {
        SkillSet((self.top() ^ pattern) as u64).iter().map(move |skill| pattern | 1 << skill)
    }
}

/// The patterns with one skill fewer.
fn below(pattern: usize) -> impl Iterator<Item = usize> {
    SkillSet(pattern as u64).iter().map(move |skill| pattern ^ 1 << skill)
}

#[cfg(test)]
mod tests {
    use super::super::tally::Tally;
    use super::*;
    use crate::random::stream;

    fn is_monotone(lifts: &Lifts) -> bool {
        let values = &lifts.values;
        let rises = (0..values.len())
            .all(|pattern| below(pattern).all(|other| values[other] <= values[pattern] + 1e-12));
        rises && values[0] == 0.0 && values[lifts.top()] == 1.0
    }

    #[test]
    fn every_shape_is_monotone_when_drawn_and_when_moved() {
        let mut rng = stream(5, 0);
        let answers = std::iter::repeat_with(|| [(); 2].map(|()| rng.random_range(0.0..9.0)));
        let tallies: Vec<Tally> = (0..16)
            .zip(answers)
            .map(|(pattern, answers)| Tally { pattern, answers, ..Tally::default() })
            .collect();
        let evidence = Evidence { tallies: &tallies, boosts: None };
        let (mut lifts, mut nudged) = (Lifts::starting(4, 1), Lifts::starting(4, 1));
        for shape in (0..SHAPES.len()).cycle().take(300) {
            lifts.redraw(shape, &mut rng);
            assert!(is_monotone(&lifts));
            lifts.move_free_lifts(evidence, |lift| 0.1 + 0.8 * lift, &mut rng);
            nudged.nudge_weight(&lifts, 1.0, &mut rng);
            assert!(is_monotone(&lifts) && is_monotone(&nudged));
        }
    }

    #[test]
    fn without_data_nudged_weights_keep_their_gamma_prior() {
        let (mut lifts, mut spare, mut rng) =
            (Lifts::starting(2, 1), Lifts::starting(2, 1), stream(7, 0));
        let shape = Shape::Weighted { bend: 2.0, evenness: 4.0 };
        lifts.redraw(SHAPES.iter().position(|&listed| listed == shape).unwrap(), &mut rng);
        let mut mean = 0.0;
        for _ in 0..100_000 {
            if accepts(spare.nudge_weight(&lifts, 1.0, &mut rng).unwrap(), &mut rng) {
                std::mem::swap(&mut lifts, &mut spare);
            }
            mean += lifts.latent[0] / 1e5;
        }
        assert!((mean - 4.0).abs() < 0.1, "{mean}");
    }

    #[test]
    fn the_ratio_of_two_free_priors_averages_one_under_the_second() {
        let (mut lifts, mut rng) = (Lifts::starting(3, 1), stream(8, 0));
        let cautious = lifts.shape;
        let bold = SHAPES.iter().position(|&shape| shape == Shape::Free { caution: 0.0 }).unwrap();
        let ratios = (0..50_000).map(|_| {
            lifts.redraw(bold, &mut rng);
            (lifts.free_log_prior(cautious) - lifts.free_log_prior(bold)).exp()
        });
        let mean = ratios.sum::<f64>() / 5e4;
        assert!((mean - 1.0).abs() < 0.05, "{mean}");
    }

    #[test]
    fn without_data_local_moves_keep_the_prior() {
        let mut rng = stream(6, 0);
        let (mut drawn, mut moved) = (Lifts::starting(3, 1), Lifts::starting(3, 1));
        let mut differences = [0.0; 8];
        for _ in 0..100_000 {
            drawn.redraw(moved.shape, &mut rng);
            let nothing = Evidence { tallies: &[Tally::default(); 8], boosts: None };
            moved.move_free_lifts(nothing, |_| 0.5, &mut rng);
            (0..8).for_each(|pattern| {
                differences[pattern] += (drawn.values[pattern] - moved.values[pattern]) / 1e5
            });
        }
        assert!(differences.iter().all(|difference| difference.abs() < 0.01), "{differences:?}");
    }
}
