//! The covariance of the estimates, from the outer products of the students' scores.
//!
//! The information is complete: it spans all items and the shares, so that not knowing the
//! population widens the items' errors (Philipp, Strobl, de la Torre and Zeileis, 2018).

use ndarray::{s, Array2};

use super::algebra::{add_products, whiten, zeros, PANEL};
use super::Fitted;
use crate::likelihood::{Kernel, LogPrior};
use crate::model::Model;
use crate::observations::Row;
use crate::simd::vectorize;
use crate::{ItemModel, Observations, Progress, Result};

pub struct Spread {
    /// A row for each cell. The covariance of two probabilities is the product of their rows.
    pub root: Array2<f64>,
    /// Whether the information determines each cell's probability. If not, its row means nothing.
    pub is_identified: Vec<bool>,
}

/// `model` must be the maximum-likelihood estimate of `item_model` from `observations`.
pub fn spread(
    model: &Model,
    item_model: ItemModel,
    observations: &Observations,
    progress: Progress,
) -> Result<Spread> {
    model.test().check(observations)?;
    let fitted = Fitted::new(model, item_model)?;
    let information = fitted.information(observations, progress.part(0.8))?;
    let mut gradients = zeros(fitted.n_parameters(), fitted.success.len())?;
    for (cell, gradient) in fitted.gradients.iter().enumerate() {
        gradient.iter().for_each(|&(parameter, slope)| gradients[[parameter, cell]] = slope);
    }
    let found = whiten(information, gradients, progress.part(0.2))?;
    Ok(Spread { root: found.columns.reversed_axes(), is_identified: found.is_spanned })
}

impl Fitted<'_> {
    fn information(&self, observations: &Observations, progress: Progress) -> Result<Array2<f64>> {
        let data = observations.collapse(progress)?;
        let (rows, n) = (data.rows.responses(), self.n_parameters());
        let mut kernel = Kernel::<f64>::new(&self.space, rows, progress)?;
        kernel.load_success(self.success);
        let (flat, mut line) = (LogPrior::flat(&self.space), kernel.new_line());
        let (mut information, mut scores) = (zeros(n, n)?, zeros(PANEL, n)?);
        let mut in_cell = vec![0.0; self.success.len()];
        for (panel, counts) in data.counts.chunks(PANEL).enumerate() {
            scores.fill(0.0);
            for ((row, &count), mut score) in (panel * PANEL..).zip(counts).zip(scores.rows_mut()) {
                vectorize!(|simd| kernel.weights(simd, row, flat.line(), &mut line));
                let values = score.as_slice_mut().expect("the table is stored by row");
                self.score(rows.row(row), &line, &mut in_cell, values);
                score *= f64::from(count).sqrt();
            }
            let part = progress.part(counts.len() as f64 / data.counts.len() as f64);
            add_products(&mut information, scores.slice(s![..counts.len(), ..]), part)?;
        }
        Ok(information)
    }

    /// The gradient of a row's log-likelihood, given its likelihood under each profile up to a
    /// factor. `in_cell` is working space, and comes and goes as zeros.
    fn score(&self, row: Row, likelihoods: &[f64], in_cell: &mut [f64], score: &mut [f64]) {
        let joint: Vec<f64> = self.shares.iter().zip(likelihoods).map(|(a, b)| a * b).collect();
        let marginal: f64 = joint.iter().sum();
        for (item, right) in row.answers() {
            for (&cell, joint) in self.space.cells(item).iter().zip(&joint) {
                in_cell[cell as usize] += joint;
            }
            for cell in self.space.test().cells(item) {
                let posterior = std::mem::take(&mut in_cell[cell]) / marginal;
                let rise = posterior / (self.success[cell] - f64::from(!right));
                for &(parameter, slope) in &self.gradients[cell] {
                    score[parameter] += rise * slope;
                }
            }
        }
        for (score, likelihood) in score[self.n_item_parameters..].iter_mut().zip(likelihoods) {
            *score = likelihood / marginal - 1.0;
        }
    }
}
