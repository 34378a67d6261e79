test_that("a shared item that has drifted is pointed out", {
  fit <- anchored_class(spoilt = 5)
  expect_identical(which(has_problem(tidy(fit, "items"), "drifted")), 5L)
  expect_match(printed(fit), "Drift since the anchor: \"item5\" is harder now")
  expect_match(summary(fit)$notes, "Drift since the anchor", all = FALSE)
})

test_that("neither a weak class nor a small anchor is drift", {
  fits <- list(
    anchored_class(), anchored_class(n_earlier = 30),
    anchored_class(n_earlier = 30, model = "gdina")
  )
  for (fit in fits) {
    expect_null(drift_sentence(fit))
  }
})

test_that("checks keep an anchor's items as they are", {
  fit <- anchored_class(items = 1:9)
  q <- fit$test$q
  q[12, ] <- 1L
  shared <- seq_len(18)
  refit <- refit_on(fit, q, call = NULL)
  expect_true(all(refit$model$success[shared, ] %in% fit$model$success[shared, ]))
  expect_equal(check_q(fit)$prob[1:9, ], fit$test$q[1:9, ])
  expect_match(printed(check_fit(fit)), "The skills also draw on the anchor")
})
