fit <- dualqnet(example_responses[1:30, ], example_q)
newdata <- example_responses[31:40, ]

test_that("a fit in a newer format asks for an update", {
  fit$format <- fit_format + 1L
  for (method in list(predict, print, summary, coef, glance, plot)) {
    expect_error(method(fit), "newer", class = "dualqnet_error_newer_fit")
  }
})

test_that("a damaged fit is an error, never a result", {
  expect_damaged <- function(fit) {
    expect_error(predict(fit, newdata), "damaged", class = "dualqnet_error")
  }
  for (part in c("format", "test", "blueprint", "prob", "assessed", "calibration", "network")) {
    expect_damaged(`[[<-`(fit, part, NULL))
  }
  expect_damaged(within_fit(fit, network$layers[[2]]$weights[1] <- NaN))

  dina <- fit_cdm(example_responses, example_q, "dina")
  for (damage in list(function(x) x[-1, , drop = FALSE], function(x) x + 1, as.character)) {
    expect_damaged(within_fit(dina, model$success <- damage(model$success)))
  }
  expect_damaged(within_fit(dina, model$population$kind <- "factor"))
  expect_damaged(within_fit(dina, observations$ids <- "one"))
  expect_error(coef(within_fit(dina, model$success[1] <- NA)), class = "dualqnet_error_damaged_fit")
  cut_short <- within_fit(dina, observations$answers$words <- observations$answers$words[-1])
  expect_error(summary(cut_short), "damaged", class = "dualqnet_error")
})

test_that("a dualqnet() fit holds its students once, in a calibration that works alone", {
  expect_null(fit[["observations"]])
  expect_identical(open_fit(fit)$observations, fit$calibration$observations)
  expect_identical(fit$calibration, fit_cdm(example_responses[1:30, ], example_q))
})

test_that("a dualqnet() fit answers for its calibration's likelihood and simulations", {
  expect_identical(logLik(fit), logLik(fit$calibration))
  expect_identical(logLik(fit, newdata), logLik(fit$calibration, newdata))
  expect_identical(simulate(fit, 2, seed = 1), simulate(fit$calibration, 2, seed = 1))
  expect_identical(nobs(fit, use.fallback = TRUE), 30L)
})

test_that("an argument that a method would ignore is an error", {
  methods <- list(
    predict, print, summary, coef, tidy, glance, augment, plot, logLik, nobs, simulate
  )
  for (method in methods) {
    expect_error(method(fit, robust = TRUE), "robust")
  }
  others <- list(summary(fit), skill_hierarchy(b ~ a), compare_methods(a = fit, b = fit))
  for (other in others) {
    expect_error(print(other, 3), class = "dualqnet_error_argument")
  }
  expect_output(print(c(list(fit), others), digits = 3, quote = FALSE), "30 students")
})
