//! The critic: the same sampler with fewer assumptions.
//!
//! It lets entries of the Q-matrix be wrong (`entries`), ability act on answers directly
//! (`ability`), and students be exceptions to the hierarchy and to their labels (`exceptions`).
//! Its skills can drift from their meaning, so it never classifies. It gives a `verdict` on
//! the classes, and a `validation` of the Q-matrix.

mod ability;
mod chain;
mod doubts;
mod entries;
mod exceptions;
#[cfg(test)]
mod tests;
mod validation;
mod verdict;

pub use self::doubts::Doubts;
pub use self::validation::{validate_q, Validation};
pub(super) use self::verdict::{students_needed, Critic, Verdict};
