//! The first layer's sums from the answers given, for tests of which a student sees little.

use super::table::Table;
use super::Network;
use crate::simd::{enter, Real, Simd, Vector, MAX_LANES};
use crate::Responses;

/// What a wrong and a right answer change in the sums of some neighbouring units.
struct Band<T> {
    first_unit: usize,
    changes: [[T; MAX_LANES]; 2],
}

pub struct Gatherer<T> {
    n_units: usize,
    /// The sums of a student without answers, in whole bands.
    blank: Vec<T>,
    /// For each item, the bands in which it has a weight.
    bands: Vec<Vec<Band<T>>>,
}

impl<T: Real> Gatherer<T> {
    pub fn new(network: &Network) -> Self {
        let (layer, missing) = (&network.layers[0], &network.missing_weights);
        let n_units = layer.n_units();
        let mut blank = vec![T::zero(); n_units.next_multiple_of(MAX_LANES)];
        // Thousands of weights cancel here, which takes double precision.
        (0..n_units).for_each(|u| blank[u] = T::of(layer.bias[u] + missing.column(u).sum()));
        let band = |item: usize, first_unit: usize| {
            let mut changes = [[T::zero(); MAX_LANES]; 2];
            for (lane, unit) in (first_unit..n_units).take(MAX_LANES).enumerate() {
                changes[0][lane] = T::of(-missing[[item, unit]]);
                changes[1][lane] = T::of(layer.weights[[item, unit]] - missing[[item, unit]]);
            }
            let has_weight = changes.as_flattened().iter().any(|change| !change.is_zero());
            has_weight.then_some(Band { first_unit, changes })
        };
        let of_item =
            |item| (0..n_units).step_by(MAX_LANES).filter_map(|first| band(item, first)).collect();
        Self { n_units, blank, bands: (0..network.n_items()).map(of_item).collect() }
    }

    /// Fills a column of `table` for each of `students`.
    pub fn sum<S: Simd>(
        &self,
        simd: S,
        responses: &Responses,
        students: &[usize],
        table: &mut Table<T>,
    ) {
        let mut sums = self.blank.clone();
        for (column, &student) in students.iter().enumerate() {
            sums.copy_from_slice(&self.blank);
            enter(
                simd,
                #[inline(always)]
                || {
                    for (item, right) in responses.row(student).answers() {
                        for band in &self.bands[item] {
                            let sums = &mut sums[band.first_unit..][..MAX_LANES];
                            let changes = Vector::slice(simd, &band.changes[usize::from(right)]);
                            for (sum, &change) in
                                Vector::slice_mut(simd, sums).iter_mut().zip(changes)
                            {
                                *sum = *sum + change;
                            }
                        }
                    }
                },
            );
            table.set_column(column, sums[..self.n_units].iter().copied());
        }
    }
}
