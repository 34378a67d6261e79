# Rust returns its failures as values, and they become conditions here.
rust_value <- function(outcome, call = rlang::caller_env()) {
  if (isTRUE(outcome$is_memory)) {
    abort_dualqnet(
      c("There is not enough memory for this.", i = "Take fewer students, items or skills."),
      c("memory", "limit"), call
    )
  }
  if (!is.null(outcome$error)) {
    abort_dualqnet(
      c(
        "The computation failed: {outcome$error}.",
        i = "If it used a fit that was edited or damaged, fit that again."
      ),
      "core",
      call = call
    )
  }
  outcome$value
}

# Rust works on its own threads while R waits here, free to draw progress and
# to take an interrupt. Leaving this function in any way stops the work.
run_job <- function(started, label, call = rlang::caller_env()) {
  threads <- getOption("dualqnet.threads", 2L)
  check_whole(threads, max = 1024, arg = "dualqnet.threads", call = call)
  job <- rust_value(started, call)
  on.exit(rust_stop_job(job))

  hear_interrupt()
  state <- rust_value(rust_poll_job(job, threads), call)
  if (!state$done) {
    cli::cli_progress_bar(label, total = 100)
  }
  while (!state$done) {
    hear_interrupt()
    cli::cli_progress_update(set = min(99, floor(100 * state$fraction)))
    state <- rust_value(rust_poll_job(job, threads), call)
  }
  state$result
}

# R looks for an interrupt only now and then, unless it sleeps.
hear_interrupt <- function() {
  Sys.sleep(0)
}

# Simulators follow set.seed() by taking Rust's seed from R's stream.
draw_seed <- function() {
  sample.int(.Machine$integer.max, 1L)
}
