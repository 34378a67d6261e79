test_that("plots of groups and of growth show the rates, and mark the inferred ones", {
  rates <- tidy(year_fit(), "rates")
  shown <- c("rate", "lower", "upper", "inferred")
  groups <- plot(year_fit(), "groups", time = "spring")
  expect_equal(groups$data[shown], rates[rates$time == "spring", shown], ignore_attr = TRUE)
  expect_equal(plot(year_fit(), "groups")$data$rate, rates$rate[rates$time == "summer"])
  growth <- plot(year_fit(), "growth", group = "7b", skills = "add")
  own <- rates[rates$group == "7b" & rates$skill == "add", shown]
  expect_equal(growth$data[shown], own, ignore_attr = TRUE)
  mastery <- plot(year_fit(), group = "7b", time = "spring")
  heatmap <- plot(year_fit(), "heatmap", group = "7b", time = "spring")
  for (plot in list(groups, growth, mastery, heatmap)) {
    expect_match(plot$labels$caption, "inferred, not measured")
    expect_draws(plot)
  }
})

test_that("many groups are a table or a cloud, and share one line of growth", {
  sim <- withr::with_seed(1, simulate_cdm(140, example_q, groups = 70, occasions = 2))
  fit <- quick_fit(sim$responses, group = "group", time = "time")
  expect_draws(plot(fit, "groups"))
  expect_draws(plot(fit, "groups", group = 1:10))
  growth <- plot(fit, "growth")
  expect_draws(growth)
  expect_equal(growth$data$rate, c(rowsum(predict(fit), sim$responses$time) / 140))
})

test_that("a student whose id repeats is shown on their latest test, or the one asked for", {
  fit <- year_fit()
  prob <- unname(predict(fit)[school_year()$id == "pupil09", ])
  expect_equal(plot(fit, student = "pupil09")$data$prob, prob[3, ])
  expect_equal(plot(fit, student = 9)$data$prob, prob[3, ])
  spring <- plot(fit, student = "pupil09", time = "spring")
  expect_equal(spring$data$prob, prob[2, ])
  expect_identical(as.character(spring$data$status[2]), "Not tested this time")
  expect_identical(plot(fit, student = "pupil01")$labels$subtitle, "7a, spring")
  growth <- plot(fit, "growth", student = "pupil09")
  expect_equal(growth$data$rate, c(prob))
  expect_draws(growth)
  expect_draws(spring)
  expect_draws(plot(fit, "student", newdata = school_year()[school_year()$id == "pupil09", ]))
  expect_identical(nlevels(plot(fit, "heatmap")$data$student), 23L)
})

test_that("a saved plot names no student whom it does not show", {
  named <- function(...) {
    bytes <- serialize(plot(year_fit(), ...), NULL)
    unique(vapply(grepRaw("pupil[0-9]{2}", bytes, all = TRUE, value = TRUE), rawToChar, ""))
  }
  for (type in c("mastery", "groups", "growth")) {
    expect_length(named(type), 0)
  }
  expect_identical(named("growth", student = "pupil09"), "pupil09")
  expect_identical(named(student = "pupil09"), "pupil09")
  expect_setequal(named("heatmap", group = "7c"), paste0("pupil", 17:24))
})

test_that("the threshold moves a student's colours", {
  status <- function(...) as.character(plot(staged_fit(), student = "Omar", ...)$data$status[3])
  expect_identical(c(status(), status(threshold = 0.7)), c("Uncertain", "Mastered"))
})

test_that("a plot of groups or occasions that are not there says why", {
  expect_refusal(plot(staged_fit(), "groups"))
  expect_refusal(plot(staged_fit(), "growth"))
  expect_refusal(plot(staged_fit(), time = 1))
  expect_refusal(plot(year_fit(), "groups", group = "7z"))
  expect_refusal(plot(year_fit(), time = 2))
  expect_refusal(plot(year_fit(), student = "pupil02", time = "summer"))
})
