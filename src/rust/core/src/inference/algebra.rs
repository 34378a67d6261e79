//! Products and solutions with covariance matrices, which may be singular.

use ndarray::linalg::general_mat_mul;
use ndarray::{s, Array2, ArrayView2, Axis};

use crate::{memory, Progress, Result};

/// Rows are taken this many at a time: enough for a fast product, and few enough to stop soon.
pub(super) const PANEL: usize = 64;
/// A variable depends on the others when they leave less than this of its variance.
const DEPENDENT: f64 = 1e-12;
/// A vector is outside a matrix's span when more than this of its size is left over.
const OUTSIDE: f64 = 1e-3;

/// A table of zeros, stored by row.
pub(super) fn zeros(n_rows: usize, n_columns: usize) -> Result<Array2<f64>> {
    Ok(memory::table(n_columns, n_rows)?.reversed_axes())
}

/// Adds each row's outer product with itself to `total`.
pub(super) fn add_products(
    total: &mut Array2<f64>,
    rows: ArrayView2<f64>,
    progress: Progress,
) -> Result<()> {
    for panel in rows.axis_chunks_iter(Axis(0), PANEL) {
        general_mat_mul(1.0, &panel.t(), &panel, 1.0, total);
        progress.advance(panel.nrows() as f64 / rows.nrows() as f64)?;
    }
    Ok(())
}

pub(super) struct Whitened {
    /// `Z` with `Z'Z = B' A⁻ B`, for the matrix `A` and the columns `B`. Its rows are `A`'s rank.
    pub columns: Array2<f64>,
    /// Whether each column is in `A`'s span. If not, its result depends on the choice of inverse.
    pub is_spanned: Vec<bool>,
}

/// Divides `columns` by the pivoted Cholesky factor of a positive semi-definite `matrix`.
pub(super) fn whiten(
    mut matrix: Array2<f64>,
    mut columns: Array2<f64>,
    progress: Progress,
) -> Result<Whitened> {
    let n = matrix.nrows();
    // On the scale of correlations, one threshold suits every variable.
    let scales = matrix.diag().mapv(|variance| if variance > 0.0 { variance.sqrt() } else { 1.0 });
    matrix /= &scales;
    matrix /= &scales.view().insert_axis(Axis(1));
    columns /= &scales.view().insert_axis(Axis(1));
    let sizes = largest_by_column(columns.view());

    let (mut left, mut rank) = (matrix.diag().to_vec(), 0);
    for first in (0..n).step_by(PANEL) {
        while rank < n.min(first + PANEL) {
            let pivot = (rank..n).max_by(|&a, &b| left[a].total_cmp(&left[b])).unwrap_or(rank);
            if left[pivot] <= DEPENDENT {
                break;
            }
            left.swap(rank, pivot);
            (first..n).for_each(|row| matrix.swap([row, rank], [row, pivot]));
            let factors = matrix.slice(s![first..rank, rank]).to_vec();
            for (table, from) in [(&mut matrix, rank), (&mut columns, 0)] {
                (from..table.ncols()).for_each(|at| table.swap([rank, at], [pivot, at]));
                let (done, mut row) =
                    table.multi_slice_mut((s![first..rank, from..], s![rank, from..]));
                for (earlier, factor) in done.rows().into_iter().zip(&factors) {
                    row.scaled_add(-factor, &earlier);
                }
                row /= left[rank].sqrt();
            }
            (rank + 1..n).for_each(|later| left[later] -= matrix[[rank, later]].powi(2));
            rank += 1;
        }
        let (panel, mut rest) =
            matrix.multi_slice_mut((s![first..rank, rank..], s![rank.., rank..]));
        general_mat_mul(-1.0, &panel.t(), &panel, 1.0, &mut rest);
        let (done, mut rest) = columns.multi_slice_mut((s![first..rank, ..], s![rank.., ..]));
        general_mat_mul(-1.0, &panel.t(), &done, 1.0, &mut rest);
        progress.advance((rank - first) as f64 / n as f64)?;
        if rank < first + PANEL {
            break;
        }
    }
    let left_over = largest_by_column(columns.slice(s![rank.., ..]));
    Ok(Whitened {
        is_spanned: left_over
            .iter()
            .zip(sizes)
            .map(|(&left, size)| left <= OUTSIDE * size)
            .collect(),
        columns: columns.slice_move(s![..rank, ..]),
    })
}

fn largest_by_column(table: ArrayView2<f64>) -> Vec<f64> {
    table.fold_axis(Axis(0), 0.0, |largest: &f64, value| largest.max(value.abs())).to_vec()
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;
    use crate::random::stream;

    #[test]
    fn whitening_finds_the_rank_the_span_and_a_generalised_inverse() {
        let mut rng = stream(1, 0);
        for (n, rank) in [(5, 3), (150, 128), (150, 100), (128, 127)] {
            let mut rows = Array2::from_shape_fn((rank, n), |_| rng.random_range(-1.0..1.0));
            rows.column_mut(0).fill(0.0);
            let mut matrix = zeros(n, n).unwrap();
            add_products(&mut matrix, rows.view(), Progress::unwatched()).unwrap();
            let mut columns = matrix.clone();
            columns[[0, 0]] = 1.0;
            let found = whiten(matrix.clone(), columns, Progress::unwatched()).unwrap();
            assert_eq!(found.columns.nrows(), rank);
            assert!(found.is_spanned.iter().enumerate().all(|(at, &is)| is == (at > 0)));
            let errors = found.columns.t().dot(&found.columns) - matrix;
            assert!(errors.iter().all(|error| error.abs() < 1e-8));
        }
    }
}
