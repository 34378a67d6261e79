test_that("Rust's failures and panics become R errors, whatever their text", {
  expect_error(rust_value(list(error = "100%s {x}")), "100%s {x}", fixed = TRUE)
  expect_error(rust_value(rust_list_profiles("no", NULL)), class = "dualqnet_error_core")
  expect_error(
    rust_value(rust_agreement(matrix(1L, 2, 1), matrix(1L, 3, 1))),
    class = "dualqnet_error_core"
  )
})

test_that("a bad number of threads is named", {
  withr::local_options(dualqnet.threads = 0)
  expect_error(fit_cdm(example_responses, example_q), "dualqnet.threads", class = "dualqnet_error")
})

test_that("an endless fit shows progress, stops on an interrupt and leaves R working", {
  skip_on_cran()
  skip_on_os("windows")
  skip_if_not_installed("callr")
  log <- withr::local_tempfile()
  process <- callr::r_bg(stdout = log, stderr = "2>&1", function() {
    options(cli.progress_show_after = 0)
    fit <- function(...) dualqnet::fit_cdm(dualqnet::example_responses, dualqnet::example_q, ...)
    endless <- dualqnet::cdm_control(tolerance = 0, max_iterations = 1e9)
    stopped <- tryCatch(fit(control = endless), interrupt = function(condition) "stopped")
    list(stopped, fit()$converged)
  })
  withr::defer(process$kill())
  shows_progress <- function() any(grepl("Calibrating", readLines(log, warn = FALSE)))
  for (attempt in 1:600) {
    if (shows_progress()) break
    Sys.sleep(0.1)
  }
  expect_true(shows_progress())
  process$interrupt()
  process$wait(60000)
  expect_identical(process$get_result(), list("stopped", TRUE))
})
