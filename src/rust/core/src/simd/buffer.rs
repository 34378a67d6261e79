//! Storage that vectors can be read from without crossing a cache line.

use std::ops::{Deref, DerefMut};

use super::Real;
use crate::{memory, Result};

/// The most numbers that any instruction set holds in one vector.
pub const MAX_LANES: usize = 16;
const CACHE_LINE: usize = 64;

/// `len` rounded up to whole vectors of any instruction set.
pub fn padded<T: Real>(len: usize) -> usize {
    len.next_multiple_of(CACHE_LINE / size_of::<T>())
}

/// A slice of fixed length that starts on a cache line.
#[derive(Debug)]
pub struct Buffer<T> {
    storage: Vec<T>,
    start: usize,
}

impl<T: Real> Buffer<T> {
    pub fn zeros(len: usize) -> Self {
        Self::within(vec![T::zero(); len + MAX_LANES], len)
    }

    /// For tables that can outgrow the machine.
    pub fn try_zeros(len: usize) -> Result<Self> {
        Ok(Self::within(memory::zeros(len + MAX_LANES)?, len))
    }

    fn within(mut storage: Vec<T>, len: usize) -> Self {
        let start = storage.as_ptr().align_offset(CACHE_LINE).min(MAX_LANES);
        storage.truncate(start + len);
        Self { storage, start }
    }
}

impl<T> Deref for Buffer<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.storage[self.start..]
    }
}

impl<T> DerefMut for Buffer<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.storage[self.start..]
    }
}
