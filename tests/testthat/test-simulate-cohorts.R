test_that("groups and occasions come as columns, with true skills for each row", {
  withr::local_seed(1)
  terms <- c("spring", "autumn")
  sim <- simulate_cdm(6, example_q, guess = 0, slip = 0, groups = 2, occasions = terms)
  expect_identical(sim$responses[1:3], data.frame(
    id = rep(1:6, 2), group = rep(1:2, each = 3), time = ordered(rep(terms, each = 6), terms)
  ))
  ideal <- ideal_responses(sim$mastery, sim$q)
  expect_equal(as.matrix(sim$responses[-(1:3)]), ideal, ignore_attr = TRUE)
  expect_equal(predict(sim$model, sim$responses, type = "class"), sim$mastery, ignore_attr = TRUE)
  classes <- simulate_cdm(3, example_q, groups = c("b", "a", "b"))$responses
  expect_identical(classes[1:2], data.frame(id = 1:3, group = c("b", "a", "b")))
})

test_that("skills start, are learnt and are forgotten at the rates given", {
  withr::local_seed(1)
  learn <- c(add = 0.5, simplify = 0, multiply = 0.2, convert = 1)
  sim <- simulate_cdm(8000, example_q, thresholds = 0.5, occasions = 2, learn = learn, forget = 0.1)
  first <- sim$mastery[sim$responses$time == 1, ]
  second <- sim$mastery[sim$responses$time == 2, ]
  expect_lt(max(abs(colMeans(first) - pnorm(-0.5))), 0.02)
  learnt <- colSums(second > first) / colSums(first == 0)
  expect_lt(max(abs(learnt - learn[names(learnt)])), 0.02)
  expect_lt(abs(sum(second < first) / sum(first) - 0.1), 0.015)
})

test_that("a hierarchy holds on every occasion, and groups differ only if asked to", {
  withr::local_seed(1)
  hierarchy <- skill_hierarchy(simplify ~ convert)
  sim <- simulate_cdm(300, example_q, hierarchy = hierarchy, occasions = 3)
  expect_true(all(sim$mastery[, "simplify"] <= sim$mastery[, "convert"]))
  spread <- function(group_sd) {
    sim <- simulate_cdm(8000, example_q, groups = 20, group_sd = group_sd)
    sd(tapply(sim$mastery[, 2], sim$responses$group, mean))
  }
  expect_lt(spread(0), 0.04)
  expect_gt(spread(1), 0.15)
})

test_that("a design that cannot be simulated is refused", {
  expect_refusal(simulate_cdm(4, example_q, learn = 0.5))
  expect_refusal(simulate_cdm(4, example_q, groups = c("a", "b")))
  expect_refusal(simulate_cdm(4, example_q, occasions = c("a", "a")))
  expect_refusal(simulate_cdm(4, example_q, profiles = "uniform", groups = 2))
  expect_refusal(simulate_cdm(4, rbind(time = 1, speed = 1), occasions = 2))
  expect_error(simulate_cdm(1e6, example_q, occasions = 200), class = "dualqnet_error_limit")
})

test_that("simulate() puts new students in the places of the fitted ones", {
  new <- simulate(year_fit(), seed = 1)[[1]]
  old <- school_year()
  expect_equal(new$responses[c("group", "time")], old[2:3], ignore_attr = "row.names")
  expect_identical(new$responses$id, match(old$id, old$id))
  expect_identical(dim(predict(year_fit(), new$responses)), dim(new$mastery))
})

test_that("simulate() follows each group's own rates", {
  withr::local_seed(1)
  for (occasions in list(NULL, 2)) {
    sim <- simulate_cdm(400, example_q, groups = 2, group_sd = 1.5, occasions = occasions)
    fit <- quick_fit(sim$responses, group = "group", time = if (!is.null(occasions)) "time")
    sets <- simulate(as_scorer(fit), 10, seed = 1, n = 1000)
    cohorts <- do.call(paste, sets[[1]]$responses[c("group", if (!is.null(occasions)) "time")])
    rates <- rowsum(Reduce(`+`, lapply(sets, `[[`, "mastery")), cohorts) / 5000
    expect_lt(max(abs(c(t(rates)) - tidy(fit, "rates")$rate)), 0.08)
  }
})
