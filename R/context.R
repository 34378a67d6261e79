# A row's context is its group, its occasion and its weight. A *cohort* is a group on an occasion.

# The columns that a user names, without those left NULL.
context_columns <- function(group, time, weights) {
  Filter(Negate(is.null), list(group = group, time = time, weights = weights))
}

# The numbers of groups and of occasions that a blueprint knows, or 1 where it has none.
cohort_shape <- function(blueprint) {
  known <- blueprint$context
  pmax(c(groups = length(known$groups), occasions = length(known$occasions)), 1L)
}

# Whether the model knows more about each row than that it is one of the students.
has_cohort <- function(observations, model) {
  context <- observations$context
  known <- if (isTRUE(model$cohorts$n_occasions > 1)) context$occasion else context$group
  if (is.null(model$cohorts) || is.null(known)) logical(length(observations$ids)) else !is.na(known)
}

# Whether a fit has parameters for the groups and occasions of its blueprint.
has_own_cohorts <- function(fit) {
  shape <- unname(cohort_shape(fit$blueprint))
  # A method without a model may have been given a log with groups, and scores each row alone.
  if (prod(shape) == 1 || !inherits(fit, c("dualqnet", "dualqnet_cdm"))) {
    TRUE
  } else if (inherits(fit, "dualqnet")) {
    shape[2] > 1 || identical(dim(fit[["offsets"]]), c(shape[1], ncol(fit$prob)))
  } else {
    identical(unname(unlist(fit$model$cohorts[c("n_groups", "n_occasions")])), shape)
  }
}

with_context <- function(observations, blueprint, arg, call) {
  observations$context <- read_context(
    blueprint$context, observations$ids, observations$extra, arg, call
  )
  observations
}

without_context <- function(observations) {
  observations$context <- NULL
  observations
}

check_has_weight <- function(observations, call) {
  weights <- observations$context$weights
  if (!is.null(weights) && all(weights[has_answers(observations)] == 0)) {
    abort_dualqnet("Some student with an answer must have a weight above 0.", "weights", call)
  }
}

# The column means of some `rows` of a table, by their sampling weights.
weighted_rates <- function(prob, observations, rows = TRUE) {
  weights <- observations$context$weights[rows]
  prob <- if (isTRUE(rows)) prob else prob[rows, , drop = FALSE]
  if (is.null(weights)) colMeans(prob) else colSums(prob * weights) / sum(weights)
}

# The occasion of each row as text, or NULL if `extra` has no such column.
occasions_in <- function(extra, columns) {
  time <- context_column(extra, columns, "time")
  if (!is.null(time)) occasion_text(occasion_values(if (is.factor(time)) as_text(time) else time))
}

# A name for each row, which a student's id alone is not when they come on several `occasions`.
sitting_names <- function(ids, occasions) {
  if (is.null(occasions)) ids else paste0(ids, " (", occasions, ")")
}
