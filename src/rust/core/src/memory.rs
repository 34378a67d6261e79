//! Large buffers, whose failure to allocate is an error and not the end of the process.

use bytemuck::Zeroable;
use ndarray::{Array2, ShapeBuilder};

use crate::{Error, Result};

/// An empty list with room for `capacity` values.
pub fn with_room<T>(capacity: usize) -> Result<Vec<T>> {
    let mut list = Vec::new();
    list.try_reserve_exact(capacity).map_err(|_| Error::OutOfMemory)?;
    Ok(list)
}

/// The values of an iterator, as a list.
pub fn collect<T>(values: impl ExactSizeIterator<Item = T>) -> Result<Vec<T>> {
    let mut list = with_room(values.len())?;
    list.extend(values);
    Ok(list)
}

pub fn zeros<T: Zeroable>(len: usize) -> Result<Vec<T>> {
    bytemuck::allocation::try_zeroed_vec(len).map_err(|()| Error::OutOfMemory)
}

/// A table of zeros, stored by column as R stores it.
pub fn table<T: Zeroable>(n_rows: usize, n_columns: usize) -> Result<Array2<T>> {
    let values = zeros(n_rows.saturating_mul(n_columns))?;
    Ok(Array2::from_shape_vec((n_rows, n_columns).f(), values).expect("the length is the shape's"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn more_than_any_machine_has_is_an_error() {
        assert_eq!(with_room::<u64>(usize::MAX / 2), Err(Error::OutOfMemory));
        assert_eq!(table::<f64>(usize::MAX / 2, 64), Err(Error::OutOfMemory));
    }
}
