//! The covariance of the estimates, from the outer products of the students' scores.
//!
//! The information is complete: it spans all items and the shares, so that not knowing the
//! population widens the items' errors (Philipp, Strobl, de la Torre and Zeileis, 2018). Each group
//! has shares of its own, and sampling weights call for the sandwich.

use ndarray::{concatenate, s, Array2, Axis};

use super::algebra::{add_products, whiten, zeros, PANEL};
use super::Fitted;
use crate::error::ensure;
use crate::likelihood::{Kernel, LogPrior};
use crate::model::Model;
use crate::observations::{Collapsed, Row};
use crate::population::{Cohorts, Population};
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
    let draw = &model.draws()[0];
    let groups: Vec<&[f64]> = match &draw.cohorts {
        Some(Cohorts::Free(groups)) => groups.iter().map(Population::values).collect(),
        _ => vec![fitted.shares],
    };
    ensure(observations.context().shape().0 <= groups.len(), "the model lacks a group")?;
    let data = observations.collapse(progress)?;
    let (students, is_weighted) =
        (data.weighted_counts()?, !data.rows.context().weights.is_empty());
    let progress = progress.part(if is_weighted { 0.5 } else { 1.0 });
    let information = fitted.products(&data, &groups, |row| students[row], progress.part(0.8))?;
    let mut gradients = zeros(information.nrows(), fitted.success.len())?;
    for (cell, gradient) in fitted.gradients.iter().enumerate() {
        gradient.iter().for_each(|&(parameter, slope)| gradients[[parameter, cell]] = slope);
    }
    if !is_weighted {
        let found = whiten(information, gradients, progress.part(0.2))?;
        return Ok(Spread { root: found.columns.reversed_axes(), is_identified: found.is_spanned });
    }

    let squared = |row: usize| students[row].powi(2) / f64::from(data.counts[row]);
    let filling = fitted.products(&data, &groups, squared, progress.part(0.8))?;
    // A matrix that is whitened by itself leaves its own root.
    let filling = whiten(filling.clone(), filling, progress.part(0.2))?.columns;
    let both = concatenate![Axis(1), gradients, filling.t()].as_standard_layout().into_owned();
    let mut found = whiten(information, both, progress.part(0.2))?;
    let (cells, filling) = found.columns.view().split_at(Axis(1), fitted.success.len());
    found.is_spanned.truncate(fitted.success.len());
    Ok(Spread { root: cells.t().dot(&filling), is_identified: found.is_spanned })
}

impl Fitted<'_> {
    /// The outer products of the rows' scores, each so many `times`. `groups` has their shares.
    fn products(
        &self,
        data: &Collapsed,
        groups: &[&[f64]],
        times: impl Fn(usize) -> f64,
        progress: Progress,
    ) -> Result<Array2<f64>> {
        let rows = data.rows.responses();
        let n = self.n_item_parameters + groups.len() * self.shares.len();
        let mut kernel = Kernel::<f64>::new(&self.space, rows, progress)?;
        kernel.load_success(self.success);
        let (flat, mut line) = (LogPrior::flat(&self.space), kernel.new_line());
        let (mut information, mut scores) = (zeros(n, n)?, zeros(PANEL, n)?);
        let mut in_cell = vec![0.0; self.success.len()];
        for (panel, counts) in data.counts.chunks(PANEL).enumerate() {
            scores.fill(0.0);
            for (row, mut score) in (panel * PANEL..).zip(scores.rows_mut()).take(counts.len()) {
                vectorize!(|simd| kernel.weights(simd, row, flat.line(), &mut line));
                let values = score.as_slice_mut().expect("the table is stored by row");
                let group = data.rows.context().cohort(row).group.unwrap_or(0) as usize;
                if times(row) > 0.0 {
                    self.score((rows.row(row), group), groups[group], &line, &mut in_cell, values);
                    score *= times(row).sqrt();
                }
            }
            let part = progress.part(counts.len() as f64 / data.counts.len() as f64);
            add_products(&mut information, scores.slice(s![..counts.len(), ..]), part)?;
        }
        Ok(information)
    }

    /// The gradient of a row's log-likelihood, given its likelihood under each profile up to a
    /// factor. `in_cell` is working space, and comes and goes as zeros.
    fn score(
        &self,
        (row, group): (Row, usize),
        shares: &[f64],
        likelihoods: &[f64],
        in_cell: &mut [f64],
        score: &mut [f64],
    ) {
        let joint: Vec<f64> = shares.iter().zip(likelihoods).map(|(a, b)| a * b).collect();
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
        let of_shares = &mut score[self.n_item_parameters + group * shares.len()..][..shares.len()];
        for (score, likelihood) in of_shares.iter_mut().zip(likelihoods) {
            *score = likelihood / marginal - 1.0;
        }
    }
}
