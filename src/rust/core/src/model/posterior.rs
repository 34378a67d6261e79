//! What a model believes about students, and how that is put together from blocks of them.

use std::ops::Range;

use ndarray::{s, Array2};
use rayon::prelude::*;

use crate::{memory, Result};

/// What a model believes about students, a row for each.
#[derive(Debug, Clone)]
pub struct Posterior {
    /// The probability of mastering each skill.
    pub mastery: Array2<f64>,
    /// The probability of the class that was asked about, or else of the model's own class.
    pub confidence: Vec<f64>,
    /// The log of the probability of the student's answers. NaN unless the profiles are listed.
    pub log_likelihood: Vec<f64>,
}

/// One student's part of a [`Posterior`].
#[derive(Clone)]
pub(super) struct Belief {
    pub mastery: Vec<f64>,
    pub confidence: f64,
    pub log_likelihood: f64,
}

impl Posterior {
    pub(super) fn zeros(n_rows: usize, n_skills: usize) -> Result<Self> {
        let mastery = Array2::from_shape_vec((n_rows, n_skills), memory::zeros(n_rows * n_skills)?);
        Ok(Self {
            mastery: mastery.expect("the length is the shape's"),
            confidence: memory::zeros(n_rows)?,
            log_likelihood: memory::zeros(n_rows)?,
        })
    }

    /// Puts the rows of `part` from this one's row `first` on.
    pub(super) fn copy_in(&mut self, first: usize, part: &Self) {
        let rows = first..first + part.confidence.len();
        self.mastery.slice_mut(s![rows.clone(), ..]).assign(&part.mastery);
        self.confidence[rows.clone()].copy_from_slice(&part.confidence);
        self.log_likelihood[rows].copy_from_slice(&part.log_likelihood);
    }

    /// Scores `n_rows` in parallel blocks, which bounds the memory that scoring takes.
    pub(super) fn in_blocks(
        (n_rows, n_skills): (usize, usize),
        block_rows: usize,
        score: impl Fn(Range<usize>) -> Result<Vec<Belief>> + Sync,
    ) -> Result<Self> {
        let mut all = Self::zeros(n_rows, n_skills)?;
        let mastery = all.mastery.as_slice_mut().expect("it is stored by row");
        let blocks = (
            mastery.par_chunks_mut(block_rows * n_skills),
            all.confidence.par_chunks_mut(block_rows),
            all.log_likelihood.par_chunks_mut(block_rows),
        );
        blocks.into_par_iter().enumerate().try_for_each(
            |(block, (mastery, confidence, log_likelihood))| {
                let first = block * block_rows;
                for (row, belief) in score(first..first + confidence.len())?.into_iter().enumerate()
                {
                    mastery[row * n_skills..][..n_skills].copy_from_slice(&belief.mastery);
                    (confidence[row], log_likelihood[row]) =
                        (belief.confidence, belief.log_likelihood);
                }
                Ok(())
            },
        )?;
        Ok(all)
    }
}
