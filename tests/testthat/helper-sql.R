# The table as a lazy one, in an SQLite database that lasts as long as the caller.
in_sqlite <- function(table, env = parent.frame()) {
  testthat::skip_if_not_installed("dbplyr")
  testthat::skip_if_not_installed("RSQLite")
  con <- withr::local_db_connection(DBI::dbConnect(RSQLite::SQLite()), .local_envir = env)
  DBI::dbWriteTable(con, "answers", as.data.frame(table, optional = TRUE))
  dplyr::tbl(con, "answers")
}

# With a row per answer, in the columns `student`, `item` and `score`, and any others repeated.
row_per_answer <- function(wide, items) {
  rows <- rep(seq_len(nrow(wide)), length(items))
  long <- wide[rows, !names(wide) %in% items, drop = FALSE]
  cbind(long, item = rep(items, each = nrow(wide)), score = unlist(wide[items], use.names = FALSE))
}

# The scored rows, in the order of their `student`.
scored_in_database <- function(fit, lazy, ...) {
  # Making the table skips the test without a database, so it comes before any use of dplyr.
  query <- predict(fit, lazy, ...)
  scored <- as.data.frame(dplyr::collect(query))
  scored[order(scored$student), ]
}

expect_scored_as <- function(scored, expected) {
  found <- unname(as.matrix(scored[paste0(".prob_", colnames(expected))]))
  testthat::expect_identical(is.na(found), unname(is.na(expected)))
  testthat::expect_lt(max(abs(found - expected), na.rm = TRUE), 1e-5)
}

# Both as a wide table and as a log. `wide` has a rising column `student`.
expect_same_in_database <- function(fit, wide, ..., put = in_sqlite) {
  expected <- predict(fit, wide)
  expect_scored_as(scored_in_database(fit, put(wide)), expected)
  long <- put(row_per_answer(wide, intersect(fit$blueprint$items, names(wide))))
  log <- answer_log(long, "student", "item", "score", ...)
  expect_scored_as(scored_in_database(fit, log), expected)
}

# Students with gaps. The first gave no answers, and the next two are all right and all wrong.
gappy_students <- function(responses = example_responses) {
  gaps <- withr::with_seed(1, array(stats::runif(prod(dim(responses))) < 0.2, dim(responses)))
  responses <- replace(as.matrix(responses), gaps, NA)
  responses[1:3, ] <- c(NA, 1L, 0L)
  data.frame(student = seq_len(nrow(responses)), responses, row.names = NULL, check.names = FALSE)
}

# A fit and its students, under names that SQL could take for code.
awkward_class <- function() {
  q <- example_q
  rownames(q)[1:5] <- c("O'Brien's", "say \"2\"", "a\\b $c %s", "{x}; -- y", "note")
  colnames(q) <- c("add 'em", "\"simplify\"", "50% {off}", "\u00e9t\u00e9")
  responses <- rlang::set_names(example_responses, rownames(q))
  list(fit = fit_cdm(responses, q, "dina"), students = gappy_students(responses))
}

# A fit to a strong class and a weak one, and students of those, of another and of none.
grouped_class <- function(names = c("7 A's ${x}", "7b", "other")) {
  class <- names[1 + (rank(rowSums(example_responses), ties.method = "first") <= 30)]
  students <- gappy_students()
  students$class <- rep(c(names, NA), 15)
  students[5:8, names(example_responses)] <- NA
  fit <- dualqnet(cbind(example_responses, class), example_q, group = "class")
  list(fit = fit, students = students)
}
