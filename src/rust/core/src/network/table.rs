//! A batch's numbers: a row per input or unit, and a column per student.

use crate::simd::{padded, Buffer, Real, Simd, Vector, MAX_LANES};

/// The most students that go through the network at once. Their values stay in the nearest caches.
pub const MAX_STUDENTS: usize = 128;

pub struct Table<T> {
    values: Buffer<T>,
    n_rows: usize,
    stride: usize,
    /// The columns in use, in whole vectors of any instruction set.
    width: usize,
}

impl<T: Real> Table<T> {
    pub fn new(n_rows: usize, capacity: usize) -> Self {
        // An odd number of cache lines to a row spreads a column over all the cache's sets.
        let (width, line) = (capacity.next_multiple_of(MAX_LANES), padded::<T>(1));
        let stride = ((width / line) | 1) * line;
        Self { values: Buffer::zeros(n_rows * stride), n_rows, stride, width }
    }

    pub fn n_rows(&self) -> usize {
        self.n_rows
    }

    pub fn resize(&mut self, n_students: usize) {
        self.width = n_students.next_multiple_of(MAX_LANES);
        assert!(self.width <= self.stride);
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[T] {
        &self.values[row * self.stride..][..self.width]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, row: usize) -> &mut [T] {
        &mut self.values[row * self.stride..][..self.width]
    }

    #[inline(always)]
    pub fn vectors<S: Simd>(&self, simd: S, row: usize) -> &[Vector<T, S>] {
        Vector::slice(simd, self.row(row))
    }

    #[inline(always)]
    pub fn vectors_mut<S: Simd>(&mut self, simd: S, row: usize) -> &mut [Vector<T, S>] {
        Vector::slice_mut(simd, self.row_mut(row))
    }

    /// The vectors of a row that are in use.
    #[inline(always)]
    pub fn n_vectors<S: Simd>(&self) -> usize {
        self.width / Vector::<T, S>::LANES
    }

    /// Every row's vectors, and the step from one row to the next.
    #[inline(always)]
    pub fn all<S: Simd>(&self, simd: S) -> (&[Vector<T, S>], usize) {
        (Vector::slice(simd, &self.values), self.stride / Vector::<T, S>::LANES)
    }

    #[inline(always)]
    pub fn all_mut<S: Simd>(&mut self, simd: S) -> (&mut [Vector<T, S>], usize) {
        (Vector::slice_mut(simd, &mut self.values), self.stride / Vector::<T, S>::LANES)
    }

    /// Fills a student's column from the top.
    #[inline(always)]
    pub fn set_column(&mut self, column: usize, values: impl Iterator<Item = T>) {
        assert!(column < self.stride);
        self.values.chunks_exact_mut(self.stride).zip(values).for_each(|(row, x)| row[column] = x);
    }

    pub fn clear(&mut self) {
        self.values.fill(T::zero());
    }
}
