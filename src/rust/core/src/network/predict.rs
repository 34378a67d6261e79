//! Scoring students with a trained network.

use ndarray::{Array2, ArrayViewMut2, Axis};
use rayon::prelude::*;

use super::coding::Coding;
use super::engine::Engine;
use super::gather::Gatherer;
use super::output::Output;
use super::table::MAX_STUDENTS;
use super::{Inputs, Network};
use crate::error::ensure;
use crate::simd::{vectorize, Real, Simd};
use crate::{memory, Progress, Responses, Result};

/// The students that one thread takes at a time.
const BLOCK: usize = 32 * MAX_STUDENTS;
/// With more items than this, only the answers given are visited. The network alone decides it,
/// so that other students cannot change how a student's sums are rounded.
const MAX_DENSE_ITEMS: usize = 256;

impl Network {
    /// Each student's probability of mastering each skill, which no other student changes.
    pub fn score(&self, responses: &Responses, progress: Progress) -> Result<Array2<f64>> {
        vectorize!(|simd| self.score_with::<f32, _>(simd, responses, progress))
    }

    pub(super) fn score_with<T: Real, S: Simd>(
        &self,
        simd: S,
        responses: &Responses,
        progress: Progress,
    ) -> Result<Array2<f64>> {
        ensure(responses.n_items() == self.n_items(), "the network is for other items")?;
        let gatherer = (self.n_items() > MAX_DENSE_ITEMS).then(|| Gatherer::new(self));
        let (engine, coding) = if gatherer.is_some() {
            (Engine::<T>::after_first_layer(self), Coding::plain(0, false))
        } else {
            // A marker of zero adds exactly nothing, so leaving them out changes no result.
            let coding = Coding::plain(self.n_items(), responses.has_missing());
            (Engine::new(self, &coding), coding)
        };
        let n_students = responses.n_students();
        let score_block = |(block, mut mastery): (usize, ArrayViewMut2<f64>)| {
            let capacity = n_students.min(MAX_STUDENTS);
            let (mut batch, mut output) =
                (engine.batch(&coding, capacity), Output::new(self, capacity));
            let students: Vec<usize> = (block * BLOCK..).take(mastery.nrows()).collect();
            let parts = mastery.axis_chunks_iter_mut(Axis(0), MAX_STUDENTS);
            for (students, mut part) in students.chunks(MAX_STUDENTS).zip(parts) {
                if let Some(gatherer) = &gatherer {
                    gatherer.sum(simd, responses, students, batch.first_sums(students.len()));
                    engine.run_layers(simd, &mut batch);
                } else {
                    engine.forward(simd, Inputs::Answers(responses), students, &mut batch);
                }
                output.activate(simd, batch.outputs().0);
                for (skill, column) in part.columns_mut().into_iter().enumerate() {
                    let column = column.into_slice().expect("the table is stored by column");
                    let scored = output.mastery.row(skill);
                    column.iter_mut().zip(scored).for_each(|(copy, p)| *copy = p.as_f64());
                }
                progress.advance(students.len() as f64 / n_students as f64)?;
            }
            Ok(())
        };
        let mut mastery = memory::table(n_students, self.n_skills())?;
        let blocks: Vec<_> = mastery.axis_chunks_iter_mut(Axis(0), BLOCK).enumerate().collect();
        blocks.into_par_iter().try_for_each(score_block)?;
        Ok(mastery)
    }
}
