fit <- fit_cdm(example_responses[1:40, ], example_q, "dina")

plain_log_lik <- function(fit, responses) {
  items <- coef(fit, "guess_slip")
  q <- fit$test$q
  ideal <- ideal_responses(permissible_profiles(NULL, colnames(q)), q)
  success <- t(ifelse(t(ideal) == 1, 1 - items$slip, items$guess))
  chance <- function(answers) {
    joint <- apply(success, 1, function(p) prod(ifelse(answers == 1, p, 1 - p), na.rm = TRUE))
    sum(coef(fit, "shares")$estimate * joint)
  }
  sum(log(apply(responses[, rownames(q)], 1, chance)))
}

test_that("the likelihood is the plain sum over profiles, for old and new students", {
  expect_equal(as.numeric(logLik(fit)), plain_log_lik(fit, example_responses[1:40, ]))
  new <- example_responses[41:60, ]
  new[1, ] <- NA
  new[2, 3] <- NA
  held_out <- logLik(fit, newdata = new)
  expect_equal(as.numeric(held_out), plain_log_lik(fit, new))
  expect_identical(attr(held_out, "nobs"), 19L)
})

test_that("AIC and BIC count the parameters and the students", {
  deviance <- -2 * as.numeric(logLik(fit))
  expect_identical(nobs(fit), 40L)
  expect_equal(AIC(fit), deviance + 2 * (2 * 20 + 15))
  expect_equal(BIC(fit), deviance + log(40) * (2 * 20 + 15))
})

test_that("a Bayesian fit and a generating model have a likelihood too", {
  bayes <- fit_cdm(example_responses, example_q)
  expect_lt(as.numeric(logLik(bayes)), 0)
  expect_true(is.na(AIC(bayes)))
  sim <- withr::with_seed(1, simulate_cdm(30, tao_q1))
  expected <- plain_log_lik(sim$model, sim$responses)
  expect_equal(as.numeric(logLik(sim$model, sim$responses)), expected)
  expect_error(logLik(sim$model), "newdata", class = "dualqnet_error_argument")
  expect_error(simulate(sim$model), "`n`", class = "dualqnet_error_argument")
  expect_identical(dim(simulate(sim$model, n = 7, seed = 1)[[1]]$mastery), c(7L, 3L))
})

test_that("a model that lists no profiles simulates, and says why it has no likelihood", {
  model <- withr::with_seed(1, simulate_cdm(2, diag(20)))$model
  expect_error(logLik(model, diag(20)), "20 skills", class = "dualqnet_error_unlisted_profiles")
  expect_error(coef(model, "shares"), class = "dualqnet_error_unlisted_profiles")
  expect_identical(dim(simulate(model, n = 5, seed = 1)[[1]]$responses), c(5L, 20L))
})

test_that("simulated students follow the model", {
  students <- simulate(fit, n = 20000, seed = 1)[[1]]
  profiles <- factor(profile_names(students$mastery), coef(fit, "shares")$profile)
  expect_within(as.vector(table(profiles)) / 20000, coef(fit, "shares")$estimate, 0.01)
  passes <- ideal_responses(students$mastery, example_q) == 1
  guess <- colSums(students$responses * !passes) / colSums(!passes)
  expect_within(guess, coef(fit, "guess_slip")$guess, 0.03)
})

test_that("a seed fixes the data sets, and without one they follow set.seed()", {
  withr::local_seed(1)
  before <- .Random.seed
  sets <- simulate(fit, nsim = 2, seed = 5)
  expect_identical(.Random.seed, before)
  expect_identical(simulate(fit, nsim = 2, seed = 5), sets)
  expect_identical(dim(sets[[2]]$responses), c(40L, 20L))
  expect_false(identical(sets[[1]], sets[[2]]))
  expect_false(identical(simulate(fit, seed = 6)[[1]], sets[[2]]))
  expect_identical(withr::with_seed(3, simulate(fit)), withr::with_seed(3, simulate(fit)))
  expect_false(identical(simulate(fit), simulate(fit)))
})

test_that("a damaged model is refused", {
  fit$model$success <- fit$model$success[-1, , drop = FALSE]
  expect_error(logLik(fit), class = "dualqnet_error_damaged_fit")
  expect_error(coef(fit), class = "dualqnet_error_damaged_fit")
  expect_error(simulate(fit), class = "dualqnet_error_damaged_fit")
})
