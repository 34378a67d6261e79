doubting_fit <- function(q = small_q()) {
  fit <- staged_fit(q)
  fit$certainty$doubts <- list(
    q = replace(matrix(0.1, 5, 3), c(2, 4, 5, 11, 12), c(0.9, 0.99, 0.8, 0.85, 0.81)),
    ability_effect = 0.7, hierarchy = c(0, 0.2, 0.05), labels = c(0.3, 0.15, 0)
  )
  fit$model$scoring <- list(sharpness = c(1, 0.8, 1))
  fit$converged <- FALSE
  fit$iterations <- 3000L
  fit$control <- cdm_control()
  fit
}

test_that("each doubt has a line, and so has a fit that did not settle", {
  expect_snapshot(doubting_fit())
  notes <- summary(doubting_fit())$notes
  expect_length(grep("^The data doubt|general ability|max_iterations = 12000", notes), 5)
  expect_no_match(summary(staged_fit())$notes, "doubt|general ability|settled")
})

test_that("ability is noted only where it has cost certainty", {
  fit <- doubting_fit()
  fit$model$scoring$sharpness[] <- 0.95
  expect_no_match(summary(fit)$notes, "general ability")
})

test_that("the class's pages and each student's carry the doubts", {
  expect_snapshot_output(writeLines(report_text(doubting_fit(), students = "Bo")[3:8]))
  text <- report_text(doubting_fit())
  for (words in c("other skills than", "learnt before", "entered beforehand", "not settled")) {
    # One of the six students gave no answers, and has no results to doubt.
    expect_length(grep(words, text), 2 + 5)
  }
  q <- small_q()
  colnames(q)[1:2] <- c("<i>{a}", "<i>%s")
  expect_no_match(report_html(doubting_fit(q)), "<i>")
  expect_match(printed(doubting_fit(q)), "labels of \"<i>{a}\"", fixed = TRUE)
})

test_that("a wrong entry of Q is named, also when the calibration is reused", {
  withr::local_seed(1)
  q <- as.matrix(example_q)
  responses <- simulate_cdm(600, q, guess = 0.1, slip = 0.1, profiles = "uniform")$responses
  item <- max(which(rowSums(q) == 2))
  skill <- which(q[item, ] == 1)[[1]]
  q[item, skill] <- 0
  named <- sprintf("\"%s\" seems also to need \"%s\"", rownames(q)[item], colnames(q)[skill])
  calibration <- fit_cdm(responses, q)
  expect_match(printed(calibration), named)
  expect_match(printed(dualqnet(responses, q, calibration = calibration)), named)
})

test_that("a sampler that was cut short warns, and its advice works", {
  fit_with <- function(sweeps) {
    fit_cdm(example_responses, example_q, control = cdm_control(max_iterations = sweeps))
  }
  expect_warning(fit <- fit_with(20), "= 5000", class = "dualqnet_warning_convergence")
  expect_match(printed(fit), "max_iterations = 5000")
  expect_true(fit_with(5000)$converged)
})
