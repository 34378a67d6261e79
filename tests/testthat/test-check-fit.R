sound_class <- function(n, n_items = 24, n_skills = 3, ...) {
  withr::with_seed(1, {
    q <- random_q(n_items, n_skills, max_skills = 2)
    simulate_cdm(n, q, guess = c(0.05, 0.15), slip = c(0.05, 0.15), ...)
  })
}

loosely <- cdm_control(tolerance = 0.05)

printed <- function(checked) {
  paste(capture.output(print(checked)), collapse = " ")
}

test_that("a sound test passes, and its skills beat one ability", {
  class <- sound_class(400, missing_rate = 0.1)
  fit <- fit_cdm(class$responses, class$q, "dina")
  checked <- check_fit(fit)
  row <- glance(checked)
  expect_equal(row$srmsr, glance(fit)$srmsr)
  expect_lt(abs(log(row$srmsr / row$srmsr_chance)), 0.35)
  expect_equal(row$m2, limited_information(open_fit(fit))$m2)
  expect_identical(row$n_items_flagged + row$n_pairs_flagged + row$n_students_flagged, 0L)
  expect_identical(row$note, NA_character_)
  expect_match(printed(checked), "show no misfit.*M2 is.*better than one ability.*No item is")

  pairs <- tidy(checked, "pairs")
  places <- cbind(pairs$item_1, pairs$item_2)
  expect_identical(places, t(utils::combn(rownames(class$q), 2)))
  expect_equal(pairs$cor, stats::cor(class$responses, use = "pairwise")[places])
  expect_equal(pairs$n_answered, crossprod(!is.na(class$responses))[places])
})

test_that("a reversed key, a copy and a careless student are found under either estimator", {
  class <- sound_class(200, 48)
  responses <- class$responses
  responses[, 5] <- 1L - responses[, 5]
  responses[, 9] <- responses[, 2]
  responses[7, ] <- 0:1
  q <- class$q
  q[9, ] <- q[2, ]
  for (fit in list(fit_cdm(responses, q, "gdina"), fit_cdm(responses, q, control = loosely))) {
    checked <- check_fit(fit)
    expect_identical(which(tidy(checked)$flag), 5L)
    copies <- subset(tidy(checked, "pairs"), flag & !is.na(note))
    expect_identical(c(copies$item_1, copies$item_2), rownames(q)[c(2, 9)])
    expect_true(tidy(checked, "students")$flag[7])
    expect_match(printed(checked), "may be miskeyed.*a copy[?].*answers were unexpected")
    for (type in c("items", "pairs", "students")) expect_draws(plot(checked, type))
  }
})

test_that("an item on the wrong skill is flagged", {
  class <- sound_class(1000)
  q <- class$q
  q[1, ] <- q[1, c(2, 3, 1)]
  items <- tidy(check_fit(fit_cdm(class$responses, q, "dina")))
  expect_identical(which(items$flag), 1L)
  expect_identical(items$note[1], misfit_note)
})

test_that("one ability wins on its own students, and trifles are not flagged", {
  withr::local_seed(1)
  responses <- matrix(stats::rbinom(12e4, 1, stats::plogis(stats::rnorm(1e4))), 1e4)
  checked <- check_fit(fit_cdm(responses, diag(2)[rep(1:2, 6), ], "dina"))
  expect_identical(glance(checked)$predicts_better, "ability")
  expect_lte(glance(checked)$srmsr_p_value, 0.05)
  expect_false(any(tidy(checked)$flag, tidy(checked, "pairs")$flag))
  expect_match(printed(checked), "but by +little.*worse than one ability")
})

test_that("a lead within its error is no win", {
  found <- list(
    test = list(srmsr = 0.1, srmsr_chance = 0.1, srmsr_excess = 0, p_value = 0.5),
    contest = list(n_held_out = 99L, brier_skills = 0.18, brier_ability = 0.2, brier_se = 0.011),
    n_replicates = 199L
  )
  expect_match(contest_sentence(checked_test(found, no_m2("why"))), "about as well as one ability")
})

test_that("a loss by overfitting is not blamed on the skills", {
  expect_match(printed(check_fit(class_fit("gdina"))), "Maximum likelihood overfits")
})

test_that("order, threads and R's random numbers change nothing", {
  for (n_skills in c(3, 11)) {
    class <- sound_class(60, 22, n_skills, missing_rate = 0.1)
    check <- function(rows, items, skills) {
      responses <- class$responses[rows, items]
      check_fit(suppressWarnings(fit_cdm(responses, class$q[items, skills], control = loosely)))
    }
    withr::local_seed(2)
    before <- .Random.seed
    given <- check(1:60, 1:22, 1:n_skills)
    expect_identical(.Random.seed, before)
    turned <- withr::with_options(list(dualqnet.threads = 1), check(60:1, 22:1, n_skills:1))
    expect_identical(glance(turned), glance(given))
    expect_equal(tidy(turned)[22:1, ], tidy(given), ignore_attr = TRUE)
    expect_identical(rev(tidy(turned, "students")$surprise), tidy(given, "students")$surprise)
    expect_identical(sort(tidy(turned, "pairs")$residual), sort(tidy(given, "pairs")$residual))
  }
})

test_that("hierarchies, labels and calibrations from elsewhere are checked", {
  hierarchy <- skill_hierarchy(list(1:2, 2:3))
  class <- sound_class(150, hierarchy = hierarchy)
  labels <- class$mastery
  labels[-(1:20), ] <- NA
  control <- dualqnet_control(n_simulated = 256, epochs = 1, max_gap = 1, calibration = loosely)
  fit <- function(...) dualqnet(class$responses, class$q, ..., control = control)
  fits <- list(fit(mastery = labels, hierarchy = hierarchy), fit(calibration = class$model))
  for (row in lapply(lapply(fits, check_fit), glance)) {
    expect_lt(row$srmsr_excess, 0.05)
    expect_lt(row$brier_skills, 0.15)
    expect_match(row$note, "^M2 and RMSEA2 are NA: ")
  }
})

test_that("what cannot be checked is NA, with the reason", {
  checked <- check_fit(class_fit())
  expect_false(has_nan(checked))
  students <- tidy(checked, "students")
  expect_identical(students$student, rownames(predict(class_fit())))
  expect_identical(which(is.na(students$p_value)), 5L)
  expect_identical(students$note[5], "no answers")
  expect_identical(which(is.na(tidy(checked)$srmsr)), 9L)
  expect_identical(tidy(checked)$note[9], "everyone got it right")

  lone <- check_fit(suppressWarnings(fit_cdm(cbind(a = c(0, 1, 1)), cbind(add = c(a = 1)))))
  expect_false(has_nan(lone))
  expect_identical(nrow(tidy(lone, "pairs")), 0L)
  expect_match(printed(lone), "SRMSR is NA.*one ability is NA")
  expect_error(plot(lone, "pairs"), class = "dualqnet_error_empty")
})

test_that("fits without a model or answers, huge ones and stray arguments are refused", {
  expect_error(check_fit(class_fit("npc")), class = "dualqnet_error_no_model")
  expect_error(check_fit(class_fit("network")), class = "dualqnet_error_no_model")
  expect_error(check_fit(example_responses), class = "dualqnet_error_argument")
  expect_error(check_fit(sound_class(5)$model), class = "dualqnet_error_empty")
  huge <- open_fit(class_fit("dina"))
  huge$prob <- matrix(0, 2e4)
  huge$test$q <- matrix(1, 2000)
  expect_error(check_checkable(huge, NULL), "squared items", class = "dualqnet_error_limit")
  checked <- check_fit(class_fit("dina"))
  expect_error(tidy(checked, "items", 1), class = "rlib_error_dots_nonempty")
  expect_error(print(checked, 1), class = "dualqnet_error_argument")
})

test_that("groups that differ in mastery and in their items are no misfit", {
  test <- two_groups(1000)
  test$data[1:1000, 3:5] <- NA
  test$data[-(1:1000), 12:14] <- NA
  fit <- fit_groups(test, "bayes")
  checked <- glance(check_fit(fit))
  expect_gt(checked$srmsr_p_value, 0.05)
  expect_equal(checked$srmsr, glance(fit)$srmsr, tolerance = 0.05)
  expect_lte(glance(check_fit(fit_groups(test, group = NULL)))$srmsr_p_value, 0.05)
})

test_that("with occasions a student is checked on each, and there is no likelihood", {
  test <- two_groups(40)
  test$data$id <- 1:40
  test$data$class <- rep(c(2026, 2027), each = 40)
  fit <- fit_groups(test, "bayes", group = NULL, time = "class")
  expect_identical(tidy(check_fit(fit), "students")$time, test$data$class)
  expect_error(logLik(fit), "paths", class = "dualqnet_error_time")
  expect_match(glance(fit)$note, "too many paths")
})
