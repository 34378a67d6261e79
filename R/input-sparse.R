# Responses that are not held as a matrix, since most of it would be missing. They answer dim() and
# dimnames() as it would, and new_observations() packs them.
#   ids, lengths, marks  as in a log
#   legend   scores by the test's items: the whole number, or NA, that each score means on each
#   sources  the item of the marks from which each of the test's items is read, or NA
new_sparse_responses <- function(ids, lengths, marks, legend, sources) {
  structure(
    list(ids = ids, lengths = lengths, marks = marks, legend = legend, sources = sources),
    class = "dualqnet_sparse"
  )
}

#' @export
dim.dualqnet_sparse <- function(x) {
  c(length(x$ids), ncol(x$legend))
}

#' @export
dimnames.dualqnet_sparse <- function(x) {
  list(x$ids, colnames(x$legend))
}

# A matrix with a column per item, which holds every score that was given on it.
score_table <- function(responses) {
  if (is.matrix(responses)) responses else responses$legend
}

# The `student`, `item` and `score` of the answers that `is_wanted` marks in their score_table().
answers_where <- function(responses, is_wanted) {
  cells <- which(is_wanted)
  table <- score_table(responses)
  students <- (cells - 1L) %% nrow(table) + 1L
  if (!is.matrix(responses)) {
    marks <- students + nrow(table) * (responses$sources[col(table)[cells]] - 1L)
    found <- match(responses$marks, marks)
    cells <- cells[found[!is.na(found)]]
    students <- findInterval(which(!is.na(found)) - 1L, cumsum(responses$lengths)) + 1L
  }
  data.frame(student = students, item = col(table)[cells], score = table[cells])
}

pack_answers <- function(responses, call) {
  rust_value(
    if (is.matrix(responses)) rust_pack_answers(responses) else rust_pack_log(responses), call
  )
}

# A matrix of `responses` to those of `items` that `is_given`, as responses to them all.
with_absent_items <- function(responses, is_given, items, top_score) {
  if (all(is_given)) {
    return(responses)
  }
  marks <- t(responses) + (top_score + 1L) * (seq_len(ncol(responses)) - 1L) + 1L
  is_answer <- !is.na(marks)
  new_sparse_responses(
    rownames(responses), as.integer(colSums(is_answer)), marks[is_answer],
    legend = matrix(0:top_score, top_score + 1L, length(items), dimnames = list(NULL, items)),
    sources = match(seq_along(items), which(is_given))
  )
}

dense_responses <- function(responses, call) {
  if (is.matrix(responses)) {
    return(responses)
  }
  check_size(
    prod(dim(responses)), most_probabilities, "Students times items", "Take fewer students.", call
  )
  given <- answers_where(responses, !is.na(responses$legend))
  empty <- array(NA_integer_, dim(responses), dimnames(responses))
  replace(empty, cbind(given$student, given$item), given$score)
}
