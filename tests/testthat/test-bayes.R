test_that("every draw of every item rises with the skills", {
  withr::local_seed(1)
  sim <- simulate_cdm(40, tao_q1, "gdina", guess = c(0.2, 0.4), slip = c(0.2, 0.4))
  success <- fit_cdm(sim$responses, sim$q)$model$success
  # The last item needs all three skills, so its patterns are the last eight rows.
  patterns <- utils::tail(success, 8)
  for (bit in c(1, 2, 4)) {
    lacking <- which(bitwAnd(0:7, bit) == 0)
    expect_true(all(patterns[lacking + bit, ] >= patterns[lacking, ] - 1e-12))
  }
})

test_that("chains are added until they agree, within a bound on their sweeps", {
  fit_with <- function(...) fit_cdm(example_responses, example_q, control = cdm_control(...))
  n_chains <- function(fit) length(unique(fit$model$chain))
  expect_equal(n_chains(fit_with(tolerance = 0.1)), 4)
  exact <- fit_with(tolerance = 0, max_iterations = 6000)
  expect_equal(n_chains(exact), 11)
  expect_lte(exact$iterations, 6000)
  expect_true(exact$converged)
})

test_that("chains that disagree about the students have not converged", {
  withr::local_seed(1)
  noise <- matrix(stats::rbinom(300 * 10, 1, 0.8), 300)
  four_chains <- cdm_control(max_iterations = 800)
  expect_false(suppressWarnings(fit_cdm(noise, unname(tao_q1), control = four_chains))$converged)
})

test_that("two seeds tell one story about the fraction subtraction test", {
  skip_on_cran()
  frac <- real_data("frac")
  probs <- lapply(1:2, function(seed) {
    predict(fit_cdm(frac$responses, frac$q, control = cdm_control(seed = seed)))
  })
  expect_lt(mean(abs(probs[[1]] - probs[[2]])), 0.02)
  expect_lt(max(abs(colMeans(probs[[1]]) - colMeans(probs[[2]]))), 0.07)
})

test_that("an easy test is not taken for a strong class", {
  skip_on_cran()
  withr::local_seed(1)
  excess <- replicate(12, {
    sim <- simulate_cdm(30, random_q(24, 3, 2, 4), "acdm", c(0.45, 0.7), c(0.03, 0.15), "normal",
                        correlation = 0.8, thresholds = 0)
    mean(predict(fit_cdm(sim$responses, sim$q))) - mean(sim$mastery)
  })
  expect_lt(abs(mean(excess)), 0.1)
})

test_that("under residual ability, probabilities, confidence and accuracy tell one honest story", {
  skip_on_cran()
  withr::local_seed(1)
  q <- random_q(24, 4, 2, 2)
  ability <- stats::rnorm(600)
  mastery <- (0.7 * ability + 0.7 * matrix(stats::rnorm(4 * 600), 600) > 0) + 0
  logits <- 3 * ideal_responses(mastery, q) - 1.5 + 0.9 * (0.6 * ability + stats::rnorm(600))
  fit <- dualqnet((stats::runif(length(logits)) < stats::plogis(logits)) + 0, q)
  truth <- agreement(unname(predict(fit, type = "class")), mastery)
  claims <- glance(fit)
  expect_lt(abs(claims$expected_par - truth$par), 0.08)
  expect_lt(abs(claims$expected_aar - truth$aar), 0.03)
  surest <- pmax(predict(fit), 1 - predict(fit))
  expect_lt(abs(mean(surest) - claims$expected_aar), 0.005)
  confidence <- augment(fit$calibration)$.confidence
  surest <- pmax(predict(fit$calibration), 1 - predict(fit$calibration))
  expect_true(all(confidence <= apply(surest, 1, min) + 1e-9))
})

test_that("small noisy classes get the accuracy and the intervals that they are promised", {
  skip_on_cran()
  withr::local_seed(2)
  runs <- replicate(30, {
    sim <- simulate_cdm(30, tao_q1, guess = c(0.15, 0.3), slip = c(0.15, 0.3))
    fit <- fit_cdm(sim$responses, sim$q)
    rates <- colMeans(sim$mastery)
    bounds <- fit$certainty$rate_interval
    c(
      excess = mean(fit$certainty$profile) - agreement(fit, sim$mastery)$par,
      covered = mean(bounds[, "lower"] <= rates & rates <= bounds[, "upper"])
    )
  })
  expect_lt(abs(mean(runs["excess", ])), 0.08)
  expect_gt(mean(runs["covered", ]), 0.88)
})

test_that("a chain of a few sweeps is never called converged", {
  control <- cdm_control(max_iterations = 40)
  brief <- suppressWarnings(fit_cdm(example_responses, example_q, control = control))
  expect_false(brief$converged)
})
