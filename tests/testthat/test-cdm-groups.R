test_that("groups have free shares, and the likelihood is that of each student in theirs", {
  test <- two_groups()
  fit <- fit_groups(test)
  expect_equal(attr(logLik(fit), "df"), 24 + 2 * 7)
  expect_equal(c(logLik(fit, newdata = test$data)), c(logLik(fit)))
  expect_equal(predict(fit, test$data), predict(fit))
  rates <- tidy(fit, "rates")
  expect_lt(max(abs(rates$rate - ifelse(rates$group == "weak", 0.31, 0.69))), 0.08)
  test$data <- test$data[600:1, c(1:2, 14:3)]
  expect_equal(predict(fit_groups(test))[600:1, ], predict(fit))
})

test_that("the deviance and the parameters are those of GDINA's multiple-group fit", {
  skip_if_not_installed("GDINA")
  test <- two_groups()
  theirs <- GDINA::GDINA(
    test$data[-(1:2)], test$q,
    group = rep(1:2, each = 300), verbose = 0, control = list(conv.crit = 1e-6)
  )
  ours <- logLik(fit_groups(test, "gdina"))
  expect_equal(-2 * c(ours), stats::deviance(theirs), tolerance = 1e-6)
  expect_equal(attr(ours, "df"), GDINA::extract(theirs, "npar"))
})

test_that("a group of one, and one that answered nothing, are fitted", {
  test <- two_groups(100)
  test$data$class[1:2] <- c("alone", "absent")
  test$data[2, -(1:2)] <- NA
  fit <- fit_groups(test)
  expect_true(fit$converged)
  expect_equal(fit$df, 24 + 3 * 7)
  expect_equal(predict(fit)[2, ], colMeans(predict(fit)[-2, ]), tolerance = 1e-3)
  expect_s3_class(check_fit(fit), "dualqnet_fit_check")
})

test_that("whole weights act as repeated students on any scale, but add no certainty", {
  test <- two_groups()
  test$data$weight <- c(0, 1, 5)
  weighted <- fit_groups(test, weights = "weight")
  repeated <- test
  repeated$data <- test$data[rep(1:600, test$data$weight), ]
  repeated$data$id <- 1:1200
  repeated <- fit_groups(repeated)
  expect_equal(coef(weighted), coef(repeated), tolerance = 1e-4)
  # The weights are worth 277 students.
  ratio <- diag(vcov(weighted)) / diag(vcov(repeated))
  expect_equal(median(ratio), 1200 / 277, tolerance = 0.1)
  test$data$weight <- 1000 * test$data$weight
  expect_equal(vcov(fit_groups(test, weights = "weight")), vcov(weighted))
})

test_that("a pseudo-likelihood has no criteria and no tests", {
  test <- two_groups(100)
  test$data$weight <- 1:2
  fit <- fit_groups(test, weights = "weight")
  expect_identical(c(AIC(fit), glance(fit)$BIC), c(NA_real_, NA_real_))
  expect_match(glance(fit)$note, "pseudo-likelihood")
  expect_error(anova(fit, fit_groups(test)), "weights", class = "dualqnet_error_no_maximum")
  expect_match(glance(check_fit(fit))$note, "sampling weights")
  test$data$weight <- c(1, rep(0, 199))
  test$data[1, 3:14] <- NA
  expect_error(fit_groups(test, weights = "weight"), class = "dualqnet_error_weights")
})

test_that("anova() tests whether groups differ, if one fit's groups merge the other's", {
  test <- two_groups()
  test$data$coin <- 1:2
  grouped <- fit_groups(test)
  table <- anova(fit_groups(test, group = NULL), grouped)
  expect_equal(table$Df[1], 7)
  expect_lt(table$`Pr(>Chisq)`[1], 1e-6)
  test$data$coin <- 1:3
  crossed <- fit_groups(test, group = "coin")
  expect_error(anova(grouped, crossed), class = "dualqnet_error_not_nested")
})

test_that("M2 pools the groups only where that is sound", {
  test <- two_groups()
  expect_gt(limited_information(fit_groups(test))$p_value, 0.01)
  test$data$item1[1:300] <- NA
  expect_match(limited_information(fit_groups(test))$why_not, "no answers are missing")
  expect_match(limited_information(fit_groups(two_groups(20)))$why_not, "too few students")
})

test_that("maximum likelihood refuses occasions, an anchor and too many shares", {
  test <- two_groups(20)
  test$data$term <- 1
  expect_error(fit_groups(test, time = "term"), "does not take", class = "dualqnet_error_argument")
  expect_error(fit_groups(test, anchor = fit_groups(test)), "does not take")
  q <- `dimnames<-`(diag(15), list(letters[1:15], LETTERS[1:15]))
  many <- data.frame(class = 1:66, matrix(0:1, 66, 15, dimnames = list(NULL, letters[1:15])))
  expect_error(fit_cdm(many, q, "dina", group = "class"), class = "dualqnet_error_limit")
})
