//! The mathematics of cognitive diagnosis, with no knowledge of R.
//!
//! Shared types sit at the bottom. Diagnostic models, the network and the
//! metrics build on them and do not know each other. Only `pipeline` joins them.

// Shared types.
mod arrangement;
mod error;
pub mod hierarchy;
mod item_model;
pub mod memory;
pub mod observations;
mod progress;
mod q_matrix;
pub mod random;
pub mod simd;
mod skills;
mod test;

// Diagnostic models.
pub mod bayes;
pub mod em;
pub mod likelihood;
pub mod model;
pub mod npc;
pub mod population;
pub mod simulator;

// Networks.
pub mod network;

// Metrics.
pub mod agreement;
pub mod certainty;
pub mod diagnostics;
pub mod inference;

// Checks of a fitted model, which may fit it again.
pub mod checks;

// The only place that joins models and networks.
pub mod pipeline;

pub use arrangement::Arrangement;
pub use error::{Error, Result};
pub use hierarchy::Hierarchy;
pub use item_model::{Gate, ItemModel, Link};
pub use observations::{Labels, Observations, Responses};
pub use progress::{Monitor, Progress};
pub use q_matrix::QMatrix;
pub use skills::SkillSet;
pub use test::Test;
