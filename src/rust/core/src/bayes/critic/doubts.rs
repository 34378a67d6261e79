//! What the critic makes of the assumptions.

use ndarray::{Array1, Array2, Axis};

use crate::Arrangement;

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
    pub(super) fn mean<'a>(mut all: impl ExactSizeIterator<Item = &'a Self>) -> Self {
        let (n, mut sum) = (all.len() as f64, all.next().expect("there is one").clone());
        for one in all {
            sum.q += &one.q;
            sum.ability_effect += one.ability_effect;
            sum.hierarchy += &one.hierarchy;
            sum.labels += &one.labels;
        }
        Self {
            q: sum.q / n,
            ability_effect: sum.ability_effect / n,
            hierarchy: sum.hierarchy / n,
            labels: sum.labels / n,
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
