//! The R binding. It converts, calls the core and converts back.
//!
//! Every function takes plain `Robj`s and goes through [`outcome::answer`] or
//! [`job::start`], so that no error or panic ever reaches extendr.

use extendr_api::prelude::*;

mod bayes;
mod checks;
mod diagnostics;
mod em;
mod from_r;
mod inference;
mod job;
mod log;
mod model;
mod network;
mod npc;
mod observations;
mod outcome;
mod pipeline;
mod profiles;
mod simulator;
mod test;
mod value;

extendr_module! {
    mod dualqnet;
    use bayes;
    use checks;
    use diagnostics;
    use em;
    use inference;
    use job;
    use log;
    use model;
    use network;
    use npc;
    use observations;
    use pipeline;
    use profiles;
    use simulator;
    use test;
}
