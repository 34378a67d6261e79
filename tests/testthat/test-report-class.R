test_that("the class pages count each stage and say what to reteach", {
  text <- report_text(staged_fit(), title = "Class 7a")
  expect_snapshot_output(writeLines(text[seq_len(which(text == "Class 7a")[2] - 1)]))
})

test_that("a question that looks miskeyed is pointed out", {
  responses <- example_responses
  responses$item16 <- 1 - responses$item16
  expect_match(report_text(fit_npc(responses, example_q)), "key of item16 may be", all = FALSE)
})

test_that("a skill that most of the class have is not one to reteach", {
  fit <- staged_fit()
  fit$prob[, "add"] <- c(1, 0.1, 1, 0.5, 1, 1)
  text <- report_text(fit)
  expect_false(any(grepl("^add: an estimated", text)))
  expect_identical(text[which(text == "Skills that most of the class have") + 1], "add (82%)")
})
