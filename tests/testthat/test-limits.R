test_that("a problem past a limit is refused, with what can do the job", {
  attempt <- function(q, ...) fit_cdm(matrix(0:1, 2, nrow(q)), q, ...)
  expect_error(attempt(diag(65)), "64", class = "dualqnet_error")
  expect_error(attempt(diag(16), "gdina"), "dualqnet\\(\\)", class = "dualqnet_error_limit")
  long <- diag(15)[rep_len(1:15, 300), ]
  expect_error(attempt(long, "dina"), "300 items", class = "dualqnet_error_limit")
  expect_error(attempt(rbind(diag(13), 1)), "train_network", class = "dualqnet_error_limit")
  expect_error(attempt(matrix(1, 20001, 1)), "20001 items", class = "dualqnet_error_limit")
  expect_error(attempt(matrix(1, 2001, 1), "dina"), "20,000", class = "dualqnet_error_limit")
  expect_error(attempt(matrix(1, 2049, 12)), "patterns", class = "dualqnet_error_limit")
})

test_that("a hierarchy brings many skills within the limit on profiles", {
  withr::local_seed(1)
  chain <- skill_hierarchy(lapply(1:19, function(skill) c(skill, skill + 1)))
  sim <- simulate_cdm(300, rbind(diag(20), diag(20)), profiles = "uniform", hierarchy = chain)
  expect_equal(nrow(coef(fit_cdm(sim$responses, sim$q, "dina", hierarchy = chain), "shares")), 21)
})

test_that("a result too large to hold is refused before any work", {
  expect_limit <- function(work, text) expect_error(work, text, class = "dualqnet_error_limit")
  expect_limit(simulate_cdm(5e7, example_q), "`n` times")
  expect_limit(simulate(class_fit("dina"), nsim = 1e5, n = 1e5), "`nsim` times")

  attempt <- function(q, ...) {
    dualqnet(matrix(0:1, 2, nrow(q)), q, control = dualqnet_control(...))
  }
  expect_limit(attempt(diag(4)[rep(1:4, 100), ], n_simulated = 1e7), "`n_simulated` times")
  wide <- withr::with_seed(1, random_q(2000, 12, 4))
  expect_limit(attempt(wide, copies = 64, overall = 256), "units times items")

  expect_limit(check_student_count(2e6, diag(64), NULL), "128,000,000")
  expect_limit(ideal_responses(diag(65), diag(65)), "64")
})

test_that("memory that the system refuses is a classed error", {
  sim <- withr::with_seed(1, simulate_cdm(1, tao_q1))
  expect_error(
    run_job(rust_simulate_model(sim$model$model, 2^60, NULL, 1), "Simulating"),
    class = "dualqnet_error_memory"
  )
})
