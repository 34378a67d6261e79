//! What stays the same from one start of EM to the next.

use crate::likelihood::ProfileSpace;
use crate::random::Generator;
use crate::{ItemModel, Result, Test};

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Parameters {
    /// The probability of a right answer in each cell.
    pub success: Vec<f64>,
    pub shares: Vec<f64>,
}

pub(super) struct Problem {
    pub model: ItemModel,
    pub space: ProfileSpace,
    pub reachable: Vec<bool>,
}

impl Problem {
    pub fn new(model: ItemModel, test: &Test) -> Result<Self> {
        Ok(Self { model, space: ProfileSpace::of(test)?, reachable: test.reachable_cells() })
    }

    /// Items of this `shape`: plain ones, or random ones given a generator. Shares always start
    /// equal, so profiles that the items cannot tell apart keep equal shares.
    pub fn start(&self, shape: ItemModel, mut rng: Option<Generator>) -> Parameters {
        let (items, n_profiles) = (self.space.test().needs().iter(), self.space.n_profiles());
        Parameters {
            success: items.flat_map(|needs| shape.start(needs.count(), rng.as_mut())).collect(),
            shares: vec![1.0 / n_profiles as f64; n_profiles],
        }
    }
}
