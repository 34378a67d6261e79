# Observations: what is known about students. They know nothing of parameters.
#   answers  the answers given, packed by Rust so that an item without an answer costs nothing
#   ids      the students' ids
#   extra    a data frame of the columns carried along, or NULL
#   labels   known mastery, as a students-by-skills matrix of 0, 1 and NA, or NULL
#   context  each row's `group`, `student`, `occasion` and `weights`, or NULL: see read_context()
#   off_steps  what off_steps() gives, if there are any

# `responses` is an integer matrix of scores, with the ids as its row names, or sparse. The answers
# are to the test's `steps`, if it has any.
new_observations <- function(responses, extra = NULL, labels = NULL, call = rlang::caller_env(),
                             steps = NULL) {
  # Reading a huge table and packing it each take a while.
  hear_interrupt()
  observations <- list(
    answers = pack_answers(in_steps(responses, steps), call),
    ids = as.character(rownames(responses)),
    extra = extra,
    labels = labels
  )
  observations$off_steps <- if (!is.null(steps)) off_steps(responses, steps)
  observations
}

# Students who gave no answers.
blank_observations <- function(n, test) {
  new_observations(matrix(NA_integer_, n, nrow(test$q), dimnames = list(seq_len(n), NULL)))
}

is_observations <- function(x, test) {
  answers <- if (is.list(x)) x[["answers"]]
  is.list(answers) && identical(answers[["n_items"]], nrow(test$q)) &&
    length(answers[["n_answered"]]) == length(x[["ids"]]) &&
    all(lengths(x[["context"]]) == length(x$ids)) &&
    (is.null(x[["labels"]]) || identical(dim(x$labels), c(length(x$ids), ncol(test$q))))
}

with_labels <- function(observations, labels) {
  replace(observations, "labels", list(labels))
}

select_students <- function(observations, rows) {
  selected <- list(
    answers = rust_value(rust_select_answers(observations, rows)),
    ids = observations$ids[rows],
    extra = observations$extra[rows, , drop = FALSE],
    labels = observations$labels[rows, , drop = FALSE]
  )
  selected$context <- if (!is.null(observations$context)) column_rows(observations$context, rows)
  selected$off_steps <- select_off_steps(observations[["off_steps"]], rows)
  selected
}

# A students-by-steps matrix of 0, 1 and NA, without names. Select a few students first.
response_matrix <- function(observations) {
  rust_value(rust_unpack_answers(observations))
}

# Whether the two hold the same answers from the same students.
has_same_answers <- function(observations, other) {
  identical(observations[c("answers", "ids")], other[c("answers", "ids")])
}

count_answers <- function(observations) {
  observations$answers$n_answered
}

has_answers <- function(observations) {
  count_answers(observations) > 0
}

has_labels <- function(observations) {
  labels <- observations$labels
  if (is.null(labels)) logical(length(observations$ids)) else unname(rowSums(!is.na(labels)) > 0)
}

is_informed <- function(observations) {
  has_answers(observations) | has_labels(observations)
}
