//! What the critic makes of the assumptions.

use ndarray::{Array1, Array2, Axis};

use crate::{Arrangement, Test};

/// Posterior means.
#[derive(Debug, Clone)]
pub struct Doubts {
    /// Items by skills: the probability that the Q-matrix's entry is wrong.
    pub q: Array2<f64>,
    /// What a standard deviation of ability adds to the logit of a right answer, given the skills.
    pub ability_effect: f64,
    /// For each skill, the share of the students who hold it without its prerequisites.
    pub hierarchy: Array1<f64>,
    /// For each skill, the share of its labels that are wrong.
    pub labels: Array1<f64>,
}

impl Doubts {
    pub(super) fn none(test: &Test) -> Self {
        Self {
            q: Array2::zeros((test.n_items(), test.n_skills())),
            ability_effect: 0.0,
            hierarchy: Array1::zeros(test.n_skills()),
            labels: Array1::zeros(test.n_skills()),
        }
    }

    pub(super) fn add(&mut self, other: &Self) {
        self.q += &other.q;
        self.ability_effect += other.ability_effect;
        self.hierarchy += &other.hierarchy;
        self.labels += &other.labels;
    }

    /// Turns a sum of `n` into their mean.
    pub(super) fn over(self, n: usize) -> Self {
        let n = n as f64;
        Self {
            q: self.q / n,
            ability_effect: self.ability_effect / n,
            hierarchy: self.hierarchy / n,
            labels: self.labels / n,
        }
    }

    /// How clearly the critic has found any fault, from 0 to 1.
    pub(super) fn strength(&self) -> f64 {
        // Sound tests seldom come near either of these.
        let (clear_effect, clear_share) = (0.4, 0.1);
        let shares = self.hierarchy.iter().chain(&self.labels).map(|share| share / clear_share);
        shares
            .chain(self.q.iter().copied())
            .fold(self.ability_effect / clear_effect, f64::max)
            .min(1.0)
    }

    pub(crate) fn arranged(&self, Arrangement { items, skills }: &Arrangement) -> Self {
        Self {
            q: self.q.select(Axis(0), items).select(Axis(1), skills),
            ability_effect: self.ability_effect,
            hierarchy: self.hierarchy.select(Axis(0), skills),
            labels: self.labels.select(Axis(0), skills),
        }
    }
}
