year <- plain_year()
fit <- dualqnet(year$data, year$q, id = "id", time = "term")
fit_year <- function(data, ...) fit_cdm(data, year$q, id = "id", time = "term", ...)

test_that("all of a student's occasions inform each, and the rates of change are estimated", {
  apart <- fit_cdm(year$data[-(1:2)], year$q)
  right <- function(fit) mean(predict(fit, type = "class") == year$mastery)
  expect_gt(right(fit), right(apart) + 0.015)
  expect_identical(rownames(predict(fit)), year$data$id)
  expect_lt(max(abs(tidy(fit, "rates")$rate - true_rates(year$mastery, year$data$term))), 0.1)
  changes <- tidy(fit, "transitions")
  pairs <- data.frame(from = rep(1:2, each = 3), to = rep(2:3, each = 3))
  expect_identical(changes[c("from", "to")], pairs)
  expect_equal(mean(changes$learnt), 0.4, tolerance = 0.2)
  expect_lt(mean(changes$forgot), 0.06)
  expect_true(all(changes$learnt_lower < changes$learnt & changes$learnt < changes$learnt_upper))
})

test_that("what nobody was asked on an occasion has no interval", {
  data <- year$data
  data[data$term == 1, rownames(year$q)[year$q[, "s3"] == 1]] <- NA
  fit <- fit_year(data)
  rates <- tidy(fit, "rates")
  expect_identical(is.na(rates$lower), rates$time == 1 & rates$skill == "s3")
  changes <- tidy(fit, "transitions")
  expect_identical(is.na(changes$learnt_upper), changes$from == 1 & changes$skill == "s3")
})

test_that("leaving out the later rows gives the estimate from the past alone", {
  expect_identical(predict(fit, year$data), predict(fit))
  one <- year$data[year$data$id == "p1", ]
  expect_identical(predict(fit, one), predict(fit)[c(1, 81, 161), ])
  one[-(1:2)] <- c(1, 0, 0)
  one[1, 9:11] <- 0
  expect_true(all(predict(fit, one[1, ]) > predict(fit, one)[1, ] + 0.2))
})

test_that("the order of the rows and the type of the occasions change nothing", {
  data <- year$data[year$data$id %in% paste0("p", 1:12), ][-c(2, 15, 28), ]
  base <- predict(fit_year(data))
  rows <- withr::with_seed(1, sample(nrow(data)))
  dates <- c("2026-12-18", "2027-03-26", "2027-07-09")
  terms <- list(
    as.Date(dates), dates,
    c("8", "9", "10"), factor(c("pre", "mid", "post"), c("pre", "unused", "mid", "post")),
    as.POSIXct("2027-01-04 09:00", tz = "UTC") + 3600 * 0:2
  )
  for (term in terms) {
    other <- replace(data, "term", list(term[data$term]))[rows, ]
    refit <- fit_year(other)
    expect_identical(predict(refit), base[rows, ])
    expect_identical(predict(refit, other), base[rows, ])
  }
})

test_that("occasions combine with groups, a hierarchy and more than 1,024 profiles", {
  wide <- plain_year(20, plain_q(36, 12))
  # One class sits its second test a day later, and a student changes class.
  data <- cbind(wide$data, class = c("a", "b"))
  data$term[data$class == "b" & data$term == 2] <- 2.1
  data$class[42] <- "a"
  fit <- fit_cdm(data, wide$q, hierarchy = list(1:2), id = "id", group = "class", time = "term")
  expect_true(all(predict(fit, type = "class")[, 1] >= predict(fit, type = "class")[, 2]))
  expect_gt(mean(predict(fit, type = "class")[, -2] == wide$mastery[, -2]), 0.88)
  changes <- unique(tidy(fit, "transitions")[c("group", "from", "to", "n_students")])
  expect_identical(changes$from, c(1, 2.1, 1, 2.1))
  expect_identical(changes$n_students, c(10L, 1L, 10L, 9L))
})

test_that("labels, truths and other data pair by student and occasion", {
  truth <- cbind(year$data[1:2], year$mastery)
  shuffled <- truth[order(truth$id, -truth$term), ]
  expect_identical(agreement(fit, shuffled), agreement(fit, year$mastery))
  joined <- augment(fit, data = shuffled)
  expect_identical(joined$.prob_s1, unname(predict(fit)[order(truth$id, -truth$term), 1]))
  few <- year$data$id %in% paste0("p", 1:10)
  labelled <- dualqnet(year$data[few, ], year$q, id = "id", time = "term", mastery = truth[81, ])
  expect_equal(predict(labelled)[11, ], year$mastery[81, ])
  expect_refusal(agreement(fit, shuffled[-2]))
})

test_that("levels in alphabetical order stand only where their names bear it out", {
  order_of <- function(terms) as.character(ordered_occasions(factor(rep(terms, each = 2)), NULL))
  sound <- list(
    c("autumn", "spring", "summer"), c("Fall term", "Spring term"), c("T1", "T2"), c("1", "2"),
    c("2026-12-18", "2027-03-26"), c("wave A", "wave B"), c("a", "b")
  )
  for (terms in sound) expect_identical(order_of(terms), terms)
  doubtful <- list(
    c("03.09.2026", "01.02.2027"), c("BOY", "MOY", "EOY"), c("Spring", "Summer", "Autumn"),
    c("Autumn 2025", "Spring 2026", "Autumn 2026"), c("Test", "Retest"), c("one", "two", "three"),
    c("3 Sep 2026", "1 Feb 2027"), c("9", "10")
  )
  for (terms in doubtful) expect_error(order_of(terms), class = "dualqnet_error_time")
})

test_that("an id that is spelt otherwise on another occasion is refused", {
  data <- year$data[c(1, 2, 81, 82), ]
  for (id in c("P1", "p01", "p\u00a01")) {
    data$id[3] <- id
    expect_error(fit_year(data), "differ only in case", class = "dualqnet_error_id")
  }
})

test_that("occasions that cannot be read with certainty are refused", {
  data <- year$data[c(1, 2, 81, 82), ]
  with_terms <- function(terms) replace(data, "term", list(terms[data$term]))
  expect_refusal(fit_year(with_terms(c("autumn", "spring"))))
  expect_refusal(fit_year(with_terms(c("01/02/2027", "02/01/2027"))))
  expect_refusal(fit_year(with_terms(factor(c("pre", "post")))))
  expect_refusal(fit_year(with_terms(factor(c("week 2", "week 10")))))
  expect_refusal(fit_year(with_terms(c(1, NA))))
  expect_refusal(fit_year(with_terms(c(1, 1))))
  expect_refusal(fit_year(data, model = "dina"))
  expect_refusal(fit_cdm(data[-1], year$q, time = "term"))
  expect_refusal(predict(fit, with_terms(3:4)))
  expect_refusal(predict(fit, data[-1]))
  expect_refusal(fit_year(transform(year$data, term = 1:240)))
  expect_refusal(tidy(fit_cdm(data[1:2, -2], year$q, id = "id"), "transitions"))
})
