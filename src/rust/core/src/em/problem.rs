//! What stays the same from one start of EM to the next.

use crate::likelihood::ProfileSpace;
use crate::observations::Collapsed;
use crate::random::Generator;
use crate::{ItemModel, Result, SkillSet, Test};

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Parameters {
    /// The probability of a right answer in each cell.
    pub success: Vec<f64>,
    /// Of all students, by group and then profile. A step of EM leaves each group its own part of
    /// the whole, so nothing else need know of groups, and a small one weighs little in a leap.
    pub shares: Vec<f64>,
}

pub(super) struct Problem {
    pub model: ItemModel,
    pub space: ProfileSpace,
    pub reachable: Vec<bool>,
    /// How much easier than usual each item starts, as a logit.
    ease: Vec<f64>,
    /// Each group's part of the students.
    pub parts: Vec<f64>,
}

impl Problem {
    /// For one group.
    pub fn new(model: ItemModel, test: &Test) -> Result<Self> {
        let (reachable, ease) = (test.reachable_cells(), vec![0.0; test.n_items()]);
        Ok(Self { model, space: ProfileSpace::of(test)?, reachable, ease, parts: vec![1.0] })
    }

    /// Starts each of a question's several steps as easy as the `data` show it to be.
    pub fn with_steps_eased(mut self, data: &Collapsed) -> Self {
        let q = self.space.test().q();
        if q.has_steps() {
            let tallies = data.rows.responses().tally(|row| data.counts[row]);
            for item in (0..q.n_items()).filter(|&item| q.is_one_of_several(item)) {
                self.ease[item] = tallies[item].log_odds();
            }
        }
        self
    }

    /// Items of this `shape`: plain ones, or random ones given a generator. Shares always start
    /// equal, so profiles that the items cannot tell apart keep equal shares.
    pub fn start(&self, shape: ItemModel, mut rng: Option<Generator>) -> Parameters {
        let (items, n_profiles) = (self.space.test().needs().iter(), self.space.n_profiles());
        let equal = |part: &f64| std::iter::repeat_n(part / n_profiles as f64, n_profiles);
        let start = |(needs, &ease): (&SkillSet, _)| shape.start(needs.count(), ease, rng.as_mut());
        Parameters {
            success: items.zip(&self.ease).flat_map(start).collect(),
            shares: self.parts.iter().flat_map(equal).collect(),
        }
    }
}
