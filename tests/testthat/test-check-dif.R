flagged_items <- function(fit) {
  effects <- tidy(check_dif(fit))
  unique(effects$item[effects$flag])
}

test_that("a spoilt item is flagged, and a gap in mastery is not", {
  for (model in c("bayes", "dina")) {
    expect_identical(flagged_items(fit_groups(two_groups(spoilt = 5), model)), "item5")
    expect_identical(flagged_items(fit_groups(two_groups(), model)), character())
  }
})

test_that("two groups mirror each other, in any order of the rows and items", {
  test <- two_groups(spoilt = 5)
  effects <- tidy(check_dif(fit_groups(test)))
  expect_named(effects, c(
    "item", "group", "n_answered", "effect", "std.error", "lower", "upper", "p_value", "flag"
  ))
  expect_equal(effects$effect[effects$group == "weak"], -effects$effect[effects$group == "strong"])
  expect_lt(effects$upper[effects$item == "item5" & effects$group == "weak"], -1)
  test$data <- test$data[600:1, ]
  test$q <- test$q[12:1, 3:1]
  again <- tidy(check_dif(fit_groups(test)))
  again <- again[order(match(again$item, effects$item)), ]
  expect_equal(again, effects, ignore_attr = TRUE, tolerance = 1e-5)
})

test_that("it works with occasions, weights, gaps, a hierarchy and unlisted profiles", {
  test <- two_groups(400, spoilt = 5)
  test$data$weight <- 1:2
  test$data$item1[test$data$class == "weak"] <- NA
  fit <- fit_groups(test, weights = "weight", hierarchy = list(c("add", "carry")))
  expect_true("item5" %in% flagged_items(fit))
  expect_false("item1" %in% tidy(check_dif(fit))$item)

  control <- cdm_control(tolerance = 0.05)
  control$max_listed <- 1
  unlisted <- fit_cdm(test$data[2:14], test$q, group = "class", control = control)
  expect_false(lists_profiles(unlisted$model))
  expect_identical(flagged_items(unlisted), "item5")

  test$data$id <- rep(1:400, each = 2)
  expect_identical(flagged_items(fit_groups(test, "bayes", time = "weight")), "item5")
})

test_that("each step of an item with partial credit is checked among those who reach it", {
  withr::local_seed(1)
  q <- two_groups()$q
  students <- data.frame(class = 1:2, simulate_cdm(1200, q, max_score = 2)$responses)
  spoilt <- students$class == 2 & students$item3 == 2 & stats::runif(1200) < 0.6
  students$item3[spoilt] <- 1
  effects <- tidy(check_dif(fit_cdm(students, q, "dina", group = "class", max_score = 2)))
  expect_identical(unique(paste(effects$item, effects$step)[effects$flag]), "item3 2")
})

test_that("the result prints and plots for two groups and for many", {
  test <- two_groups(spoilt = 5)
  checked <- check_dif(fit_groups(test))
  expect_match(printed(checked), "1 item works differently, compared with \"strong\"")
  expect_match(printed(checked), "item5 +weak +harder")
  expect_draws(plot(checked))
  test$data$class <- paste("{class}", 1:30)
  checked <- check_dif(fit_groups(test))
  expect_identical(tidy(checked)$group[1:30], test$data$class[1:30])
  expect_match(printed(checked), "No item is flagged.*The groups are small")
  expect_draws(plot(checked))
})

test_that("a fit with nothing to compare is refused", {
  test <- two_groups(30)
  expect_error(check_dif(test), class = "dualqnet_error_argument")
  expect_error(check_dif(fit_groups(test, group = NULL)), class = "dualqnet_error_group")
  expect_error(check_dif(as_scorer(fit_groups(test))), class = "dualqnet_error_empty")
  expect_error(check_dif(fit_npc(test$data[-(1:2)], test$q)), class = "dualqnet_error_no_model")
  test$data[1:30, 3:8] <- NA
  test$data[31:60, 9:14] <- NA
  expect_error(check_dif(fit_groups(test)), "No item", class = "dualqnet_error_group")
})
