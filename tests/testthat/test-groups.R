school <- plain_classes(c(high = 0.8, low = 0.25), 300)
fit <- dualqnet(school$data, school$q, id = "id", group = "class")

test_that("groups keep the gap that a fit without them shrinks", {
  truth <- true_rates(school$mastery, school$data$class)
  rates <- tidy(fit, "rates")
  expect_identical(rates$group, rep(c("high", "low"), each = 3))
  expect_identical(rates$n_students, rep(300L, 6))
  gap <- function(x) mean(x[1:3] - x[4:6])
  expect_lt(abs(gap(rates$rate) - gap(truth)), 0.05)
  expect_gte(sum(rates$lower <= truth & truth <= rates$upper), 5)
  pooled <- fit_cdm(school$data, school$q, id = "id")
  expect_lt(gap(true_rates(predict(pooled), school$data$class)), gap(truth) - 0.04)
})

test_that("groups that do not differ change little, whatever profiles are common", {
  withr::local_seed(1)
  shares <- c(0.01, 0.32, 0.01, 0.01, 0.01, 0.31, 0.32, 0.01)
  sim <- simulate_cdm(400, plain_q(), profiles = shares)
  grouped <- fit_cdm(data.frame(class = 1:8, sim$responses), sim$q, group = "class")
  expect_lt(mean(abs(predict(grouped) - predict(fit_cdm(sim$responses, sim$q)))), 0.02)
})

test_that("new students come from a known group, a new one or none", {
  expect_identical(predict(fit, school$data), predict(fit))
  expect_lt(mean(abs(predict(fit) - predict(fit$calibration))), 0.03)
  same <- data.frame(class = c("high", "low", "new", NA), school$data[1, -(1:2)], row.names = NULL)
  same[-1] <- list(1, 1, 1, 0, 0, 0, 1, 0, NA)
  for (scorer in list(fit, fit$calibration, as_scorer(fit))) {
    prob <- unname(predict(scorer, same))
    expect_true(all(prob[1, ] > prob[3, ] & prob[3, ] > prob[2, ]))
    expect_identical(prob[3, ], prob[4, ])
    expect_identical(prob[3, ], unname(predict(scorer, same[1, -1])[1, ]))
  }
})

test_that("a student without answers gets their own group's rates", {
  blank <- school$data[c(1, 301), ]
  blank[-(1:2)] <- NA
  expect_equal(c(t(predict(fit, blank))), tidy(fit, "rates")$rate, tolerance = 0.05)
})

test_that("the order of rows, items and skills, and the type of the groups, change nothing", {
  small <- plain_classes(c(`1` = 0.7, `2` = 0.3, `10` = 0.5), 12)
  small$data$class[36] <- "11"
  base <- fit_cdm(small$data, small$q, id = "id", group = "class")
  expect_identical(unique(tidy(base, "rates")$group), c("1", "2", "10", "11"))
  types <- list(as.numeric, function(x) factor(x, c(11, 10, 2, 1, 5)), function(x) paste(x, ""))
  for (type in types) {
    data <- transform(small$data, class = type(class))[36:1, 11:1]
    other <- fit_cdm(data, small$q[9:1, 3:1], id = "id", group = "class")
    expect_equal(predict(other)[36:1, 3:1], predict(base))
  }
})

test_that("groups work above 1,024 profiles, and as a log", {
  wide <- plain_classes(c(a = 0.8, b = 0.2), 25, plain_q(33, 11))
  fit <- fit_cdm(wide$data, wide$q, id = "id", group = "class")
  expect_lt(mean(abs(tidy(fit, "rates")$rate - true_rates(wide$mastery, wide$data$class))), 0.08)
  expect_identical(predict(fit, wide$data[7, ]), predict(fit)[7, , drop = FALSE])
  long <- cbind(as_long(`rownames<-`(as.matrix(wide$data[-(1:2)]), 1:50)), room = wide$data$class)
  expect_identical(predict(fit_cdm(log_of(long, group = "room"), wide$q)), predict(fit))
  expect_identical(predict(fit, log_of(long, group = "room")), predict(fit))
})

test_that("weights move the estimates and the rates, and their scale changes nothing", {
  weigh <- function(high, low) {
    data <- cbind(school$data, w = ifelse(school$data$class == "high", high, low))
    fit_cdm(data, school$q, id = "id", weights = "w")
  }
  skills <- tidy(weigh(1, 4), "skills")
  truth <- colSums(school$mastery * rep(c(1, 4), each = 300)) / 1500
  expect_lt(mean(abs(skills$rate - truth)), 0.06)
  expect_equal(tidy(weigh(250, 1000), "skills"), skills)
  expect_identical(predict(weigh(7, 7)), predict(fit_cdm(school$data, school$q, id = "id")))
  expect_lt(mean(tidy(weigh(0, 1), "skills")$rate), 0.4)
})

test_that("groups and weights that cannot be read are refused", {
  data <- cbind(school$data[298:303, ], w = 1)
  refuse <- function(data, ...) expect_refusal(fit_cdm(data, school$q, id = "id", ...))
  refuse(data, group = "room")
  refuse(data, group = data$class)
  refuse(data, group = "id")
  refuse(transform(data, class = c("a", " ", NA)), group = "class")
  refuse(transform(data, class = c("7a", "7 A")), group = "class")
  refuse(transform(data, w = c(1, -1)), weights = "w")
  refuse(transform(data, w = c("1", "1,250")), weights = "w")
  refuse(transform(data, w = 0), weights = "w")
  expect_refusal(predict(fit, transform(data, class = "High")))
  expect_refusal(
    dualqnet(data, school$q, id = "id", group = "class", calibration = fit$calibration)
  )
})

test_that("a fit that has lost part of its groups is damaged", {
  expect_damaged <- function(fit) {
    expect_error(predict(fit, school$data), "damaged", class = "dualqnet_error")
  }
  expect_damaged(within_fit(fit, offsets <- NULL))
  expect_damaged(within_fit(fit$calibration, model$cohorts <- NULL))
  expect_damaged(within_fit(fit$calibration, model$cohorts$values[9] <- NA))
})
