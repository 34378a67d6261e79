skip_if_not_installed("posterior")

test_that("draws keep their chains, and average to the coefficients", {
  fit <- class_fit()
  draws <- posterior::as_draws(fit)
  expect_identical(draws$.chain, fit$calibration$model$chain)
  expect_identical(posterior::as_draws_df(fit$calibration), draws)
  expect_identical(dim(posterior::as_draws_array(fit))[2], max(draws$.chain))

  means <- colMeans(posterior::as_draws_matrix(fit))
  mean_of <- function(name, ...) unname(means[paste0(name, "[", gsub(", ", "+", paste0(...)), "]")])
  ends <- coef(fit, "guess_slip")
  expect_equal(mean_of("guess", ends$item), ends$guess)
  expect_equal(mean_of("slip", ends$item), ends$slip)
  cells <- coef(fit)
  expect_equal(mean_of("success", cells$item, ",", cells$skills), cells$estimate)
  shares <- coef(fit, "shares")
  expect_equal(mean_of("share", shares$skills), shares$estimate)
  expect_equal(mean_of("rate", "add"), sum(shares$estimate[grepl("add", shares$skills)]))
})

test_that("awkward names stay one index each", {
  q <- small_q()
  dimnames(q) <- list(c("90001", "90002", "a,b", "a[b", "c"), c("x", "y", "x+y"))
  fit <- staged_fit(q, `colnames<-`(small_responses(), rownames(q)))
  guess <- posterior::as_draws_rvars(fit)$guess
  expect_setequal(names(guess), c("item90001", "item90002", "a_b", "a_b.1", "c"))
})

test_that("many skills have rates but no shares, and an unassessed skill has no rate", {
  withr::local_seed(1)
  q <- diag(12)[rep(1:12, 4), ]
  responses <- simulate_cdm(100, q)$responses
  responses[, q[, 12] == 1] <- NA
  fit <- fit_cdm(responses, q)
  means <- colMeans(posterior::as_draws_matrix(fit))
  expect_no_match(names(means), "^share")
  rates <- means[startsWith(names(means), "rate")]
  expect_length(rates, 11)
  expect_lt(max(abs(rates - tidy(fit, "skills")$rate[1:11])), 0.08)
})

test_that("other fits have no draws", {
  for (kind in c("dina", "npc", "network")) {
    expect_error(posterior::as_draws(class_fit(kind)), class = "dualqnet_error_no_draws")
  }
})
