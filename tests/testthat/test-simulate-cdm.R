test_that("success rates match each item model's theory", {
  withr::local_seed(1)
  models <- c("dina", "dino", "acdm", "rrum", "gdina")
  sim <- simulate_cdm(1e5, matrix(1, 5, 2), models, 0.1, 0.2, profiles = "uniform")
  pattern <- sim$mastery %*% 1:2
  rates <- unname(rowsum(sim$responses, pattern) / tabulate(pattern + 1))
  theory <- matrix(sim$model$model$success, 4)
  expect_lt(max(abs(rates - theory)), 0.012)

  expect_equal(theory[c(1, 4), ], matrix(c(0.1, 0.8), 2, 5))
  expect_equal(theory[2:3, 1:2], cbind(c(0.1, 0.1), c(0.8, 0.8)))
  expect_equal(sum(theory[2:3, 3]), 0.1 + 0.8)
  expect_equal(prod(theory[2:3, 4]), 0.1 * 0.8)
  expect_true(all(theory[2:3, 5] > 0.1 & theory[2:3, 5] < 0.8))
})

test_that("guess and slip may be fixed, per item or drawn from a range", {
  withr::local_seed(1)
  slip <- stats::setNames(1:31 / 100, paste0("item", 1:31))
  sim <- simulate_cdm(5, tao_q2, guess = c(0.15, 0.3), slip = rev(slip))
  expect_equal(sim$items$slip, unname(slip))
  expect_equal(range(sim$items$guess), c(0.15, 0.3), tolerance = 0.1)
  expect_equal(sim$model$model$success[1:2], c(sim$items$guess[1], 0.99))
})

test_that("the generating model gives Bayes' posterior", {
  withr::local_seed(1)
  sim <- simulate_cdm(20, tao_q1, guess = 0.2, slip = 0.1)
  profiles <- permissible_profiles(NULL, colnames(tao_q1))
  success <- t(0.2 + 0.7 * ideal_responses(profiles, tao_q1))
  likelihood <- exp(sim$responses %*% log(success) + (1 - sim$responses) %*% log(1 - success))
  posterior <- prop.table(sweep(likelihood, 2, sim$model$model$population$values, "*"), 1)
  expect_equal(
    predict(sim$model, sim$responses), posterior %*% profiles,
    ignore_attr = TRUE, tolerance = 1e-5
  )
})

test_that("answers go missing at the stated rate", {
  withr::local_seed(1)
  sim <- simulate_cdm(1e4, tao_q1, missing_rate = 0.2)
  expect_lt(max(abs(colMeans(is.na(sim$responses)) - 0.2)), 0.015)
})

test_that("results follow the seed and not the threads", {
  simulate_with <- function(seed, threads) {
    withr::local_options(dualqnet.threads = threads)
    withr::with_seed(seed, simulate_cdm(2e4, tao_q1, "gdina"))
  }
  expect_identical(simulate_with(1, 1), simulate_with(1, 2))
  expect_false(identical(simulate_with(1, 1)$mastery, simulate_with(2, 1)$mastery))
})

test_that("impossible designs are refused", {
  expect_error(simulate_cdm(5, tao_q1, guess = 0.6, slip = 0.5), "item1")
  expect_error(simulate_cdm(5, tao_q1, guess = 1:3 / 10), class = "dualqnet_error_size")
  expect_error(simulate_cdm(5, tao_q1, slip = -0.1), class = "dualqnet_error_argument")
  expect_error(simulate_cdm(5, tao_q1, "rasch"), "rasch")
  expect_error(simulate_cdm(1e9, tao_q1), class = "dualqnet_error_limit")
  expect_error(simulate_cdm(5, matrix(1, 2, 13)), class = "dualqnet_error_limit")
})
