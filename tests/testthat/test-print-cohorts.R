test_that("students count once, and items that were not set are not missing", {
  rows <- school_year()[school_year()$group != "7b" & school_year()$id != "pupil01", ]
  rows[rows$time == "autumn", 4:8] <- NA
  fit <- quick_fit(rows, group = "group", time = "time")
  expect_identical(
    as.list(glance(fit)[c("n_students", "n_rows", "n_groups", "n_occasions", "missing_rate")]),
    list(n_students = 15L, n_rows = 44L, n_groups = 2L, n_occasions = 3L, missing_rate = 0)
  )
  expect_identical(c(nobs(fit), sum(tidy(fit, "profiles")$n_students)), c(15L, 15L))
  expect_match(printed(fit), "15 students, 2 groups, 3 occasions, 20 items, 4 skills Estimated")
  expect_no_match(printed(fit), "carried|inferred|weighted|anchor")
  expect_identical(glance(year_fit())$n_no_answers, 0L)
})

test_that("rates by occasion and the spread of groups are those of the students", {
  result <- summary(year_fit())
  rows <- school_year()
  prob <- predict(year_fit())
  expect_equal(result$by_occasion$rate, c(t(rowsum(prob, rows$time) / c(table(rows$time)))))
  summer <- rows$time == "summer"
  rates <- tapply(prob[summer, "convert"], rows$group[summer], mean)
  spread <- result$by_group[result$by_group$skill == "convert", ]
  expect_equal(c(spread$lowest, spread$median, spread$highest), as.vector(sort(rates)))
  expect_identical(spread$highest_group, names(which.max(rates)))
  expect_match(printed(result), "autumn spring summer simplify .* lowest median highest simplify")
})

test_that("a rate is inferred where fewer than half of its students were tested", {
  rates <- tidy(year_fit(), "rates")
  expect_identical(
    with(rates[rates$inferred, ], paste(group, time, skill, n_tested)), "7b spring add 0"
  )
  changes <- tidy(year_fit(), "transitions")
  expect_identical(
    with(changes[changes$inferred, ], paste(group, to, skill)), c("7b spring add", "7b summer add")
  )
  expect_match(printed(year_fit()), "Some rates of \"add\" are inferred, not measured")

  rows <- school_year()
  rows[rows$time == "spring" & rows$id > "pupil03", items_on_add()] <- NA
  expect_match(printed(quick_fit(rows, time = "time")), " add [0-9]+% [0-9]+%[*] [0-9]+% multiply")
})

test_that("weights and an anchor are mentioned, and a small class alone is told of anchors", {
  rows <- school_year()[1:24, -3]
  rows$size <- seq_len(24)
  earlier <- fit_cdm(example_responses[1:15], example_q[1:15, ], "dina")
  fit <- quick_fit(rows, group = "group", weights = "size", anchor = earlier)
  expect_match(printed(fit), "rates are weighted by \"size\".* An anchor fixed 15 of the 20 items")
  expect_identical(glance(fit)$n_anchored, 15L)
  expect_true(glance(fit)$weighted)
  expect_equal(plot(fit)$data$rate, unname(colSums(predict(fit) * 1:24) / sum(1:24)))
  expect_false(any(grepl("`anchor`", summary(fit)$notes)))
  expect_match(summary(class_fit())$notes, "give their fit as `anchor`", all = FALSE)
})

test_that("many occasions are thinned to fit the console", {
  sim <- withr::with_seed(1, simulate_cdm(5, example_q, occasions = as.Date("2026-09-01") + 0:19))
  lines <- capture.output(print(quick_fit(sim$responses, time = "time")))
  expect_match(lines, "2026-09-01 .* 2026-09-20$", all = FALSE)
  expect_match(lines, "of 20 occasions are shown", all = FALSE)
  expect_lte(max(nchar(lines)), 80)
})

test_that("occasions that share no item are pointed out", {
  rows <- school_year()[1:48, ]
  rows[1:24, 3 + seq(1, 20, 2)] <- NA
  expect_no_match(printed(quick_fit(rows, time = "time")), "set twice")
  rows[25:48, 3 + seq(2, 20, 2)] <- NA
  fit <- quick_fit(rows, time = "time")
  expect_match(printed(fit), "No item was set twice")
  expect_match(report_text(fit, students = 9), "No question was set twice", all = FALSE)
})
