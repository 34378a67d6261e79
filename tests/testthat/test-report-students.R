test_that("a student's page groups their skills, with the questions behind each", {
  expect_snapshot_output(writeLines(report_text(staged_fit(), students = "Bo")))
  expect_snapshot_output(writeLines(report_text(staged_fit(), students = "Ana")))
})

test_that("the threshold moves skills between the groups", {
  expect_true("? Uncertain" %in% report_text(staged_fit(), students = "Omar"))
  expect_false("? Uncertain" %in% report_text(staged_fit(), students = "Omar", threshold = 0.7))
})

test_that("a skill with no answered question is uncertain, whatever the model infers", {
  responses <- small_responses()
  responses["Lee, Sam", c(3, 5)] <- NA
  text <- report_text(staged_fit(responses = responses), students = "Lee, Sam")
  expect_identical(
    text[which(text == "? Uncertain") + 1], "mixed numbers&dagger; no question on it was answered"
  )
})

test_that("no word overrules every one of a student's own answers", {
  responses <- small_responses()
  responses["Lee, Sam", c(3, 5)] <- 0L
  responses["Jose", c(1, 4)] <- 1L
  fit <- staged_fit(responses = responses)
  fit$prob["Jose", "add"] <- 0.1
  uncertain <- function(student) {
    text <- report_text(fit, students = student)
    text[which(text == "? Uncertain") + 1]
  }
  expect_identical(
    uncertain("Lee, Sam"),
    "mixed numbers&dagger; 90% chance of mastery, but every answer on it was wrong"
  )
  expect_identical(uncertain("Jose"), "add 10% chance of mastery, but every answer on it was right")
  expect_identical(as.character(plot(fit, student = "Jose")$data$status[1]), "Uncertain")

  fit$observations$labels <- replace(matrix(NA_integer_, 6, 3), cbind(3, 3), 1L)
  expect_length(uncertain("Lee, Sam"), 0)
})
