//! Failures travel to R as values. extendr would pass their text to R as a
//! printf format, where a `%s` crashes it, and would skip Rust's destructors.

use std::panic::{catch_unwind, AssertUnwindSafe};

use dualqnet_core::{Error, Result};
use extendr_api::prelude::{list, Robj};

/// Runs `work`, and turns a panic into an error.
pub fn guard<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text = panic
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(panic.downcast_ref::<&str>().copied());
        Err(Error::Invalid(text.unwrap_or("the computation failed").to_owned()))
    })
}

/// Runs quick work on R's thread, and returns `list(value =)` or `list(error =, is_memory =)`.
/// The work must not use rayon: its global pool hangs in a forked R process.
pub fn answer<T: Into<Robj>>(work: impl FnOnce() -> Result<T>) -> Robj {
    match guard(work) {
        Ok(value) => list!(value = value.into()).into(),
        Err(error) => {
            list!(error = error.to_string(), is_memory = error == Error::OutOfMemory).into()
        }
    }
}
