//! Long work runs on its own threads, while R polls it, draws progress and hears Ctrl-C.

use std::sync::mpsc::{channel, Receiver, RecvTimeoutError};
use std::sync::Arc;
use std::time::Duration;

use dualqnet_core::{Error, Monitor, Progress, Result};
use extendr_api::prelude::{extendr, extendr_module, ExternalPtr, Robj};

use crate::from_r::count;
use crate::outcome::{answer, guard};
use crate::value::{record, Value};

/// Short enough that an interrupt feels immediate.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

type Work = Box<dyn FnOnce(Progress) -> Result<Value> + Send>;

struct Job {
    work: Option<Work>,
    monitor: Arc<Monitor>,
    outcome: Option<Receiver<Result<Value>>>,
}

/// `prepare` copies what it needs out of R, and returns the work for `run_job()` to run.
pub fn start<W>(prepare: impl FnOnce() -> Result<W>) -> Robj
where
    W: FnOnce(Progress) -> Result<Value> + Send + 'static,
{
    answer(|| {
        Ok(ExternalPtr::new(Job {
            work: Some(Box::new(prepare()?)),
            monitor: Arc::default(),
            outcome: None,
        }))
    })
}

/// A job for `run_job()` whose work is too quick to need a thread, and must not use rayon.
pub fn done(work: impl FnOnce() -> Result<Value>) -> Robj {
    answer(|| {
        let (sender, receiver) = channel();
        sender.send(work()).map_err(failure)?;
        Ok(ExternalPtr::new(Job { work: None, monitor: Arc::default(), outcome: Some(receiver) }))
    })
}

fn job(handle: &Robj) -> Result<ExternalPtr<Job>> {
    handle.try_into().map_err(failure)
}

fn failure(cause: impl ToString) -> Error {
    Error::Invalid(cause.to_string())
}

/// Waits briefly, and returns as soon as the job ends. The first call sets it going.
#[extendr]
fn rust_poll_job(handle: Robj, threads: Robj) -> Robj {
    answer(|| {
        let mut job = job(&handle)?;
        if let Some(work) = job.work.take() {
            // A pool per job, because a pool that outlived it would hang in a forked R process.
            let pool = rayon::ThreadPoolBuilder::new()
                .num_threads(count(&threads)?)
                .build()
                .map_err(failure)?;
            let ((sender, receiver), monitor) = (channel(), Arc::clone(&job.monitor));
            pool.spawn(move || drop(sender.send(guard(|| work(monitor.progress())))));
            job.outcome = Some(receiver);
        }
        match job.outcome.as_ref().ok_or(Error::Cancelled)?.recv_timeout(POLL_INTERVAL) {
            Ok(outcome) => Ok(record!(done = true, result = outcome?.within_memory()?)),
            Err(RecvTimeoutError::Timeout) => {
                Ok(record!(done = false, fraction = job.monitor.fraction_done()))
            }
            Err(RecvTimeoutError::Disconnected) => Err(Error::Cancelled),
        }
    })
}

/// Stops the job, if it still runs, and waits until it has.
#[extendr]
fn rust_stop_job(handle: Robj) -> Robj {
    answer(|| {
        let mut job = job(&handle)?;
        job.monitor.cancel();
        job.outcome.take().map(|outcome| outcome.recv());
        Ok(())
    })
}

extendr_module! {
    mod job;
    fn rust_poll_job;
    fn rust_stop_job;
}
