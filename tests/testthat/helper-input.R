# Six students, five items and three skills, as clean matrices.
small_responses <- function() {
  values <- c(
    1, 0, 1, 1, 0,
    0, 0, NA, 1, 0,
    1, 1, 1, 1, 1,
    NA, NA, NA, NA, NA,
    0, 1, 0, 0, 1,
    1, 1, 0, 1, 0
  )
  students <- c("Zoe", "Jose", "Lee, Sam", "Ana", "Omar", "Bo")
  matrix(as.integer(values), 6, byrow = TRUE, dimnames = list(students, paste("Q", 1:5)))
}

small_q <- function() {
  values <- c(1, 0, 0, 0, 1, 0, 0, 0, 1, 1, 1, 0, 0, 1, 1)
  skills <- c("add", "reduce", "mixed numbers")
  matrix(as.integer(values), 5, byrow = TRUE, dimnames = list(paste("Q", 1:5), skills))
}

# A matrix as a spreadsheet has it, with its row names in a first column.
as_sheet <- function(x, first = "student") {
  sheet <- data.frame(rownames(x), x, row.names = NULL, check.names = FALSE)
  names(sheet)[1] <- first
  sheet
}

expect_clean <- function(data, responses = small_responses(), q = small_q()) {
  testthat::expect_identical(data$responses, responses)
  testthat::expect_identical(data$q, q)
}

# Records the class and text of the first condition of this `class`.
expect_recorded <- function(code, class) {
  condition <- rlang::catch_cnd(code, class)
  testthat::expect_s3_class(condition, class)
  text <- paste0("<", class(condition)[1], ">\n", gsub("\n +|\n(?![xi] )", " ", local({
    testthat::local_reproducible_output(width = 1000)
    conditionMessage(condition)
  }), perl = TRUE))
  testthat::expect_snapshot_output(writeLines(text))
}

expect_refusal <- function(code) {
  expect_recorded(code, "dualqnet_error")
}

expect_caution <- function(code) {
  expect_recorded(code, "warning")
}

# A matrix with a row per cell, its missing answers included.
as_long <- function(x) {
  x <- as.matrix(x)
  data.frame(student = rownames(x)[row(x)], item = colnames(x)[col(x)], score = c(x))
}

log_of <- function(long, ...) {
  answer_log(long, "student", "item", "score", ...)
}

# Eight items on three skills, of which the last four have steps with skills of their own.
step_q <- function() {
  needs <- c(1, 2, 3, 1, 1, 2, 2, 3, 3, 1, 2, 3, 3)
  data.frame(
    item = rep(paste0("Q", 1:8), c(1, 1, 1, 1, 2, 2, 3, 2)),
    step = sequence(c(1, 1, 1, 1, 2, 2, 3, 2)),
    add = +(needs == 1), reduce = +(needs == 2), mixed = +(needs == 3)
  )
}

stepped_class <- function(n = 60, seed = 1, ...) {
  withr::with_seed(seed, simulate_cdm(n, step_q(), thresholds = 0, ...))
}

within_fit <- function(fit, change) {
  parts <- list2env(unclass(fit), parent = parent.frame())
  eval(substitute(change), parts)
  structure(mget(names(fit), parts), class = class(fit))
}
