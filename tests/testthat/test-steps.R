once <- cdm_control(starts = 1)

test_that("a score passes the steps up to it and fails the next", {
  steps <- new_steps(c("a", "b", "c"), list(1:3, 1, c(2, 4)))
  scores <- cbind(c(0L, 2L, 3L), c(1L, NA, 0L), c(1L, 3L, 4L))
  results <- step_matrix(scores, steps)
  expect_equal(results, rbind(c(0, NA, NA, 1, 0, NA), c(1, 1, 0, NA, 1, 0), c(1, 1, 1, 0, 1, 1)))
})

test_that("a log, and new data on some items, give what the whole table gives", {
  sim <- stepped_class(missing_rate = 0.2)
  scores <- `rownames<-`(sim$responses, paste0("s", 1:60))
  scores[, "Q6"] <- 2L * (scores[, "Q6"] == 2)
  q <- q_by_item(sim$model$test)
  log <- log_of(as_long(scores[, 8:1]))
  fit <- fit_cdm(scores, q, "dina", max_score = 3, control = once)
  expect_identical(predict(fit_cdm(log, q, "dina", max_score = 3, control = once)), predict(fit))
  expect_identical(dense_responses(prepare_data(log, sim$q)$responses), scores)
  expect_refusal(fit_cdm(log, q, max_score = 2))
  expect_refusal(fit_cdm(log, sim$q[-10, ]))

  new <- replace(scores[1:3, ], col(scores[1:3, ]) < 6, NA)
  new[, 6:8] <- c(0L, 1L, 3L, 3L, 2L, 0L, 1L, NA, 2L)
  for (given in list(new[, 8:6], log_of(as_long(new)))) {
    expect_identical(predict(fit, given), predict(fit, new))
    students <- read_observations(given, fit, call = NULL)
    expect_identical(unname(observed_scores(students, fit$test)), unname(new))
  }
})

test_that("responses are predicted, and items chosen, as wholes", {
  model <- stepped_class(guess = 0, slip = 0)$model
  expected <- predict(model, c(Q1 = 1, Q2 = 0, Q3 = 1), type = "response")
  expect_equal(expected[1, 5:8], c(Q5 = 1, Q6 = 0, Q7 = 2, Q8 = 2))
  expect_identical(next_item(model), "Q7")
  expect_setequal(next_item(model, c(Q7 = 0, Q5 = 2), n = 9), paste0("Q", c(1:4, 6, 8)))
})

test_that("the likelihood and the expected scores are the sequential model's", {
  q <- data.frame(item = c("a", "a", "b"), step = c(1, 3, 1), skill = 1)
  model <- simulate_cdm(1, q, guess = 0.2, slip = 0.1, profiles = "uniform")$model
  joint <- c(0.2 * 0.8, 0.9 * 0.1) / 2
  expect_equal(c(logLik(model, cbind(a = 1, b = NA))), log(sum(joint)))
  fit <- dualqnet(cbind(a = c(1, 0), b = c(NA, 1)), q, calibration = model)
  expected <- sum(joint / sum(joint) * (c(0.2, 0.9) + 2 * c(0.2, 0.9)^2))
  expect_equal(fitted(fit)[1, "a"], expected)
  expect_equal(residuals(fit)[1, ], c(a = 1 - expected, b = NA))
})

test_that("simulated scores follow the steps, and an item is missing as a whole", {
  q <- cbind(skill = c(a = 1))
  sim <- withr::with_seed(1, simulate_cdm(
    20000, q, guess = 0.5, slip = 0.5, missing_rate = 0.25, max_score = 3
  ))
  shares <- function(x) c(table(x, useNA = "ifany")) / length(x)
  expect_within(shares(sim$responses), c(0.75 * c(4, 2, 1, 1) / 8, 0.25), 0.012)
  again <- simulate(sim$model, n = 20000, seed = 1)[[1]]$responses
  expect_within(shares(again), c(4, 2, 1, 1) / 8, 0.012)
  expect_identical(sim$q, data.frame(item = "a", step = 1:3, skill = 1L))
  ideal <- ideal_responses(rbind(c(1, 0, 1), c(0, 1, 1)), step_q())
  expect_equal(unname(ideal[, 5:8]), rbind(c(1, 0, 2, 2), c(0, 2, 1, 2)))
})

test_that("a simulation takes a value for each item, or for each step", {
  by_item <- stepped_class(guess = 1:8 / 100, model = rep(c("dina", "acdm"), 4))$items
  expect_equal(by_item$guess, c(1:4, 5, 5, 6, 6, 7, 7, 7, 8, 8) / 100)
  expect_identical(by_item[1:2], step_q()[1:2])
  expect_equal(stepped_class(guess = 1:13 / 100)$items$guess, 1:13 / 100)
})

test_that("marks of 0 and 1, of 0 and 2, and a maximum that nobody got give one result", {
  plain <- fit_cdm(example_responses, example_q)
  expect_identical(fit_cdm(example_responses, example_q, max_score = 1), plain)
  expect_identical(predict(fit_cdm(example_responses, example_q, max_score = 3)), predict(plain))
  doubled <- fit_cdm(2 * example_responses, example_q, max_score = 2)
  expect_identical(predict(doubled), predict(plain))
  expect_equal(fitted(doubled), 2 * fitted(plain))
  expect_setequal(simulate(doubled, seed = 1)[[1]]$responses, c(0, 2))
  expect_identical(unique(coef(doubled)$step), 2L)
})

test_that("a new student's score that nobody got counts as the one below, and is shown as given", {
  fit <- fit_cdm(2 * example_responses, example_q, "dina", max_score = 3, control = once)
  usual <- 2 * example_responses[1:2, ]
  expect_identical(predict(fit, usual + 1), predict(fit, usual))
  file <- withr::local_tempfile()
  skill_report(fit, file, students = 2, newdata = usual + 1)
  expect_match(readLines(file), paste(sum(usual[2, ] + 1, na.rm = TRUE), "out of"), all = FALSE)
})

test_that("the order of students, items and steps changes nothing", {
  sim <- stepped_class()
  fit <- dualqnet(sim$responses, sim$q)
  other <- dualqnet(sim$responses[60:1, 8:1], sim$q[c(9, 13:10, 1:8), ])
  expect_equal(unname(predict(other)[60:1, ]), unname(predict(fit)), tolerance = 1e-5)
  expect_lt(fit$gap, 0.03)
  expect_equal(predict(fit, sim$responses), predict(fit))
})

test_that("every model takes steps, and its results name the item and the step", {
  sim <- stepped_class(300, missing_rate = 0.1)
  for (model in em_models) {
    fit <- fit_cdm(sim$responses, sim$q, model, control = once)
    expect_identical(attr(logLik(fit), "df"), 2L * 13L + 7L)
    expect_gt(agreement(fit, sim$mastery)$aar, 0.85)
  }
  expect_gt(agreement(fit_npc(sim$responses, sim$q), sim$mastery)$aar, 0.8)
  expect_identical(tidy(fit, "items")[1:2], step_q()[1:2])
  expect_identical(coef(fit, "guess_slip")[1:2], step_q()[1:2])
  expect_identical(tidy(fit, "items")$n_answered[6], sum(sim$responses[, 5] > 0, na.rm = TRUE))
  expect_identical(nrow(confint(fit, "Q7")), 6L)
  expect_equal(augment(fit, data = sim$responses)$.n_answered, rowSums(!is.na(sim$responses)))
  expect_equal(glance(fit)$missing_rate, mean(is.na(sim$responses)))
  expect_identical(tidy(fit, "skills")$n_items, c(4L, 4L, 4L))
  expect_output(print(fit), "8 items.*Partial credit on 4 items makes 13 steps")
  expect_output(print(summary(fit)), "item +step +answers")
  frames <- plot(fit, "items", items = "Q5")$layers[[1]]$data
  expect_identical(frames$title, c("Q5 (step 1)", "Q5 (step 2)"))
})

test_that("items of ten marks, whose steps differ widely in ease, find the skills", {
  withr::local_seed(1)
  class <- simulate_cdm(100, rbind(diag(3), diag(3)), guess = 0, slip = 0, thresholds = 0)
  marks <- class$responses
  marks[] <- stats::rbinom(length(marks), 10, 0.35 + 0.4 * marks)
  for (model in c("bayes", "dina")) {
    fit <- fit_cdm(marks, class$q, model, control = once, max_score = 10)
    expect_gt(agreement(fit, class$mastery)$aar, 0.9)
  }
})

test_that("a sound stepped test passes its checks, and the suggested Q-matrix can be fitted", {
  sim <- stepped_class(1500)
  fit <- fit_cdm(sim$responses, sim$q, "dina", control = once)
  checked <- check_fit(fit)
  whole <- glance(checked)
  expect_gt(min(whole$srmsr_p_value, whole$m2_p_value), 0.05)
  expect_identical(whole$n_items_flagged + whole$n_pairs_flagged + whole$n_students_flagged, 0L)
  pairs <- tidy(checked, "pairs")
  expect_named(pairs[1:4], c("item_1", "step_1", "item_2", "step_2"))
  expect_false(any(pairs$item_1 == pairs$item_2))

  wrong <- sim$q
  wrong[6, 3:5] <- c(0L, 1L, 1L)
  fit <- fit_cdm(sim$responses[1:500, ], wrong, "dina", control = once)
  expect_identical(check_q(fit)$q, sim$q)
  expect_identical(check_q(fit, fixed = "Q5")$q, wrong)
})

test_that("a report shows each question's marks under the skills whose steps were reached", {
  sim <- stepped_class()
  student <- rbind(Ana = c(Q1 = 1, Q2 = NA, Q3 = 0, Q4 = 1, Q5 = 0, Q6 = NA, Q7 = 0, Q8 = 1))
  file <- skill_report(sim$model, withr::local_tempfile(), newdata = student)
  page <- paste(readLines(file), collapse = "")
  expect_match(page, "3 out of 10 marks, on the 6 questions answered")
  expect_match(page, "class=\"wrong\">&#10007; Q7: 0 of 3")
  expect_match(page, "class=\"partly\">&#9680; Q8: 1 of 2")
  expect_match(page, "no answer came as far as the part that needs it")
})

test_that("a calibration on other students lends its steps, unless it was marked otherwise", {
  q <- prepare_q(tao_q1)
  sim <- withr::with_seed(1, simulate_cdm(300, q, max_score = 2))
  large <- fit_cdm(sim$responses, q, "dina", max_score = 2, control = once)
  few <- sim$responses[1:10, ]
  few[few == 1] <- 2L
  fit <- dualqnet(few, q[rev(rownames(q)), ], calibration = large, max_score = 2)
  expect_equal(predict(fit$calibration), predict(large, few))
  full_marks <- fit_cdm(+(sim$responses == 2), q, "dina", control = once)
  expect_error(
    dualqnet(few, q, calibration = full_marks, max_score = 2), "steps differ",
    class = "dualqnet_error_calibration"
  )
})

test_that("an anchor lends the steps of the items that it shares", {
  sim <- stepped_class(200)
  q <- q_by_item(sim$model$test)
  large <- fit_cdm(sim$responses[, -8], q[-8, ], max_score = 3)
  few <- sim$responses[sim$responses[, "Q7"] != 2, 8:2][1:20, ]
  fit <- fit_cdm(few, q[8:2, ], anchor = as_scorer(large), max_score = 3)
  of_q7 <- function(fit) subset(coef(fit), item == "Q7", c(step, estimate))
  expect_identical(of_q7(fit)$step, of_q7(large)$step)
  expect_within(of_q7(fit)$estimate, of_q7(large)$estimate, 0.15)
  expect_error(
    fit_cdm(+(few > 0), q[8:2, ], anchor = large), "same steps",
    class = "dualqnet_error_anchor"
  )
})

test_that("sequential G-DINA is GDINA's, whose fit can be a calibration", {
  skip_if_not_installed("GDINA")
  data <- GDINA::sim20seqGDINA
  theirs <- quiet_gdina(data$simdat, data$simQ, sequential = TRUE)
  ours <- fit_cdm(data$simdat, data$simQ, "gdina", control = once)
  expect_within(-2 * c(logLik(ours)), stats::deviance(theirs), 0.01)
  expect_equal(attr(logLik(ours), "df"), GDINA::extract(theirs, "npar"))
  expect_gt(agreement(ours, theirs)$aar, 0.999)
  fit <- dualqnet(data$simdat[1:50, ], data$simQ, calibration = theirs)
  expect_within(predict(fit$calibration), GDINA::personparm(theirs, "mp")[1:50, ], 1e-3)
})
