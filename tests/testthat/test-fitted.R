test_that("fitted values are the items' chances under the posterior", {
  q <- cbind(add = c(a = 1, b = 1, c = 1))
  responses <- withr::with_seed(1, simulate_cdm(80, q, missing_rate = 0.1))$responses
  fit <- fit_cdm(responses, q, "dina")
  items <- tidy(fit, "items")
  mastery <- predict(fit)[, 1]
  expected <- outer(mastery, 1 - items$slip) + outer(1 - mastery, items$guess)
  expect_equal(unname(fitted(fit)), unname(expected))
  expect_identical(dimnames(fitted(fit)), list(names(mastery), c("a", "b", "c")))
  expect_equal(unname(residuals(fit)), unname(responses - expected))
})

test_that("fitted values and consistency match GDINA's under its own model", {
  skip_if_not_installed("GDINA")
  theirs <- GDINA::GDINA(as.matrix(example_responses), as.matrix(example_q), "DINA", verbose = 0)
  ours <- as_calibration(theirs, input_of(example_responses, example_q))
  expected <- exp(GDINA::indlogPost(theirs)) %*% t(GDINA::extract(theirs, "LCprob.parm"))
  expect_equal(fitted(ours), expected, tolerance = 1e-3, ignore_attr = TRUE)
  gamma <- suppressWarnings(GDINA::CA(theirs))$gamma_k
  expect_equal(consistency_of(ours$prob), unname(gamma), tolerance = 1e-3)
})

test_that("a network's fit answers with its calibration, and other fits are refused", {
  fit <- class_fit()
  expect_identical(fitted(fit), fitted(fit$calibration))
  expect_identical(unname(is.na(residuals(fit))), unname(is.na(class_responses())))
  for (kind in c("npc", "network")) {
    expect_error(fitted(class_fit(kind)), class = "dualqnet_error_no_model")
    expect_error(residuals(class_fit(kind)), class = "dualqnet_error_no_model")
  }
  expect_error(residuals(fit, type = "pearson"), class = "rlib_error_dots_nonempty")
})

test_that("items on a skill that is not assessed have no fitted values", {
  responses <- as.matrix(example_responses)
  unseen <- example_q[, 1] == 1
  responses[, unseen] <- NA
  success <- fitted(suppressWarnings(fit_cdm(responses, example_q, "dina")))
  expect_identical(unname(colMeans(is.na(success))), as.double(unseen))
})
