test_that("a summary prints its tables and notes", {
  q <- small_q()
  q[, "reduce"] <- q[, "add"]
  q[2, "mixed numbers"] <- 1L
  responses <- small_responses()
  responses[, 2] <- NA
  responses[-4, 4] <- 1L
  expect_snapshot(summary(staged_fit(q, responses)))
})

test_that("what cannot be computed is NA with a reason", {
  generating <- withr::with_seed(1, simulate_cdm(5, example_q)$model)
  for (fit in c(lapply(fit_kinds, class_fit), list(generating))) {
    result <- summary(fit)
    expect_false(has_nan(result))
    expect_false(any(grepl("NaN", capture.output(print(result), print(fit)))))
    expect_identical(is.na(result$expected_par), any(grepl("^Expected acc.* NA", result$notes)))
    expect_identical(is.na(result$srmsr), any(grepl("SRMSR (is|are) NA", result$notes)))
    expect_false(anyNA(result$items$note[is.na(result$items$rest_cor)]))
  }
})

test_that("small and sparse classes go from responses to a report", {
  clean <- as.matrix(example_responses)
  booklets <- replace(clean, (row(clean) + col(clean)) %% 4 > 0, NA)
  cases <- list(
    one_skill = list(clean, rep(1, 20)),
    one_item = list(clean[, 1, drop = FALSE], 1),
    one_student = list(clean[1, ], example_q),
    five_students = list(clean[1:5, ], example_q),
    unseen_item = list(replace(clean, col(clean) == 2, NA), example_q),
    booklets = list(booklets, example_q)
  )
  for (case in cases) {
    fit <- dualqnet(case[[1]], case[[2]])
    expect_false(has_nan(list(summary(fit), glance(fit), augment(fit), tidy(fit))))
    expect_output(print(summary(fit)), "Expected accuracy: ")
    expect_gt(file.size(skill_report(fit, withr::local_tempfile())), 3000)
  }
})

test_that("new students with gaps score about as the calibration scores them", {
  fit <- dualqnet(example_responses, example_q)
  gappy <- as.matrix(example_responses)
  gappy[withr::with_seed(1, runif(length(gappy)) < 0.3)] <- NA
  expect_lt(mean(abs(predict(fit, gappy) - predict(fit$calibration, gappy))), 0.03)
  expect_lt(max(abs(predict(fit, rep(NA, 20)) - summary(fit)$skills$rate)), 0.08)
})

test_that("summaries, plots and reports work with a hierarchy and with 30 skills", {
  withr::local_seed(1)
  q <- rbind(diag(30), diag(30), diag(30) + diag(30)[c(2:30, 1), ])
  fits <- list(
    fit_cdm(simulate_cdm(60, q)$responses, q),
    fit_cdm(example_responses, example_q, hierarchy = skill_hierarchy(add ~ simplify))
  )
  for (fit in fits) {
    result <- summary(fit)
    expect_false(anyNA(c(result$skills, result$srmsr, result$items$guess), recursive = TRUE))
    expect_false(has_nan(glance(fit)))
    expect_draws(plot(fit, type = "items", items = nrow(fit$test$q) - 1))
    expect_gt(length(report_text(fit, students = 1)), 3 * ncol(fit$prob))
  }
})
