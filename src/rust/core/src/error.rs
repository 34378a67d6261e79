//! The ways in which a computation can stop early.

use std::fmt;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Error {
    /// The caller asked the work to stop.
    Cancelled,
    /// The system refused the memory for a large buffer.
    OutOfMemory,
    /// The arguments contradict each other; the text says how.
    Invalid(String),
}

pub type Result<T> = std::result::Result<T, Error>;

/// Fails with [`Error::Invalid`] unless the rule `holds`.
pub fn ensure(holds: bool, rule: &str) -> Result<()> {
    holds.then_some(()).ok_or_else(|| Error::Invalid(rule.to_owned()))
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cancelled => f.write_str("the computation was cancelled"),
            Self::OutOfMemory => f.write_str("there is not enough memory"),
            Self::Invalid(rule) => f.write_str(rule),
        }
    }
}

impl std::error::Error for Error {}
