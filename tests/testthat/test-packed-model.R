wide_fit <- function() {
  q <- rbind(diag(8), matrix(1, 3, 8), c(0, rep(1, 7)))
  class <- withr::with_seed(1, simulate_cdm(40, q, "acdm"))
  control <- cdm_control(max_iterations = 200)
  c(class, list(fit = suppressWarnings(fit_cdm(class$responses, class$q, control = control))))
}

test_that("items of many skills are stored as their parameters, and read as cells", {
  class <- wide_fit()
  fit <- class$fit
  expect_null(fit$model$success)
  expect_identical(nrow(fit$model$packed), 8L * 2L + 3L * 11L + 10L)
  expect_equal(dim(success_draws(fit$model)), c(count_cells(fit$test), length(fit$model$chain)))
  expect_equal(predict(fit, class$responses), predict(fit), tolerance = 1e-8)
  expect_equal(nrow(coef(fit)), count_cells(fit$test))
  expect_equal(nrow(coef(fit, "guess_slip")), 12)
  expect_output(print(summary(fit)), "40 students")
})

test_that("a damaged packed model is an error, never a result", {
  class <- wide_fit()
  packed <- class$fit$model$packed
  for (damaged in list(packed[-1, ], packed[, -1], replace(packed, 20, NA), packed + 1, NULL)) {
    fit <- class$fit
    fit$model$packed <- damaged
    expect_error(predict(fit, class$responses), class = "dualqnet_error")
  }
})

test_that("a long test of 10 skills is not listed, and is still classified well", {
  class <- withr::with_seed(1, simulate_cdm(30, random_q(400, 10), "dina"))
  control <- cdm_control(max_iterations = 200)
  fit <- suppressWarnings(fit_cdm(class$responses, class$q, control = control))
  expect_false(lists_profiles(fit$model))
  expect_gt(agreement(fit, class$mastery)$aar, 0.9)
})
