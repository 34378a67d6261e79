calibrate <- function(calibration, responses, q, hierarchy = NULL) {
  as_calibration(calibration, input_of(responses, q, hierarchy))
}

q <- as.matrix(example_q)
fit <- fit_cdm(example_responses[1:40, ], q, "gdina")

test_that("a model follows other students, and items and skills in another order", {
  new <- example_responses[41:60, ]
  for (model in list(fit, fit_cdm(example_responses[1:40, ], q))) {
    moved <- calibrate(model, new, q[20:1, c(3, 1, 4, 2)])
    expect_equal(predict(moved)[, colnames(q)], predict(model, new))
    expect_equal(logLik(moved), logLik(model, new))
    expect_null(moved$certainty)
  }
  expect_identical(calibrate(fit, example_responses[1:40, ], q), fit)
})

test_that("items and skills that share no name pair by position", {
  moved <- calibrate(fit, unname(as.matrix(example_responses[1:40, ])), unname(q))
  expect_equal(unname(predict(moved)), unname(predict(fit)))
})

test_that("a model that lists no profiles follows its skills too", {
  many <- `dimnames<-`(diag(20), list(LETTERS[1:20], letters[1:20]))
  rule <- skill_hierarchy(b ~ a)
  model <- withr::with_seed(1, simulate_cdm(5, many, hierarchy = rule))$model
  reverse <- function(hierarchy) {
    prerequisites <- prepare_hierarchy(hierarchy, letters[20:1])
    line_up_model(model$model, new_test(model$test$q[, 20:1], prerequisites), NULL)
  }
  by_skill <- function(model) matrix(model$population$values, ncol = 20)
  expect_identical(by_skill(reverse(rule)), by_skill(model$model)[, 20:1])
  expect_error(reverse(NULL), "hierarchy", class = "dualqnet_error_calibration")
})

test_that("a calibration may be stricter than the hierarchy, but not looser", {
  rule <- skill_hierarchy(add ~ simplify)
  strict <- fit_cdm(example_responses, q, "dina", rule)
  expect_equal(predict(calibrate(strict, example_responses, q)), predict(strict))
  expect_identical(coef(calibrate(strict, example_responses, q)), coef(strict))
  expect_error(
    calibrate(fit, example_responses, q, rule), "hierarchy",
    class = "dualqnet_error_calibration"
  )
})

test_that("a model of another test is refused, with the difference", {
  expect_refused <- function(responses, q, text) {
    expect_error(calibrate(fit, responses, q), text, class = "dualqnet_error_calibration")
  }
  expect_refused(example_responses[, -1], q[-1, ], "item01")
  expect_refused(example_responses, `colnames<-`(q, c("{other}", colnames(q)[-1])), "other")
  q[2, ] <- 1
  expect_refused(example_responses, q, rownames(q)[2])
  expect_error(
    calibrate(fit_npc(example_responses, q), example_responses, q), "fit_cdm",
    class = "dualqnet_error_argument"
  )
})
