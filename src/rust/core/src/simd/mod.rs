//! Vector arithmetic, written once for both precisions and every instruction set.
//!
//! A kernel is a function generic over `T: Real` and `S: Simd`, entered through
//! [`vectorize!`]. Everything that it calls on vectors, closures included, must be
//! `#[inline(always)]`: code that is not inlined is compiled without the instructions.

mod buffer;
mod logs;
mod real;
mod totals;
mod vector;

pub use buffer::{padded, Buffer, MAX_LANES};
pub use logs::{ln, logs};
pub use pulp::{Scalar, Simd};
pub use real::Real;
pub use vector::Vector;

/// The `FnOnce` bound matters: a closure of any other kind is called through a shim that may not be inlined.
#[inline(always)]
pub(crate) fn enter<S: Simd, R>(simd: S, body: impl FnOnce() -> R) -> R {
    simd.vectorize(body)
}

/// `vectorize!(|simd| body)` runs `body` with the best instructions that the processor has.
macro_rules! vectorize {
    (|$simd:ident| $body:expr) => {
        match pulp::Arch::new() {
            #[cfg(all(target_arch = "x86_64", feature = "avx512"))]
            pulp::Arch::V4($simd) => $crate::simd::enter(
                $simd,
                #[inline(always)]
                || $body,
            ),
            #[cfg(target_arch = "x86_64")]
            pulp::Arch::V3($simd) => $crate::simd::enter(
                $simd,
                #[inline(always)]
                || $body,
            ),
            #[cfg(target_arch = "aarch64")]
            pulp::Arch::Neon($simd) => $crate::simd::enter(
                $simd,
                #[inline(always)]
                || $body,
            ),
            _ => {
                let $simd = pulp::Scalar;
                $body
            }
        }
    };
}
pub(crate) use vectorize;
