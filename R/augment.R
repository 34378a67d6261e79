#' @rdname tidy.dualqnet_fit
#' @export
augment.dualqnet_fit <- function(x, newdata = NULL, ..., data = NULL) {
  rlang::check_dots_empty()
  call <- rlang::current_env()
  fit <- open_fit(x)
  if (!is.null(data) && !is.null(newdata)) {
    abort_dualqnet("Give {.arg data} or {.arg newdata}, not both.", "argument")
  }
  students <- students_of(fit, newdata, call)
  results <- result_columns(fit, students, is_new = !is.null(newdata))
  id <- rlang::set_names(list(students$observations$ids), fit$blueprint$id %||% ".student")
  columns <- if (is.null(data)) {
    c(id, students$observations$extra, results)
  } else {
    students <- order(rows_of_data(data, fit, call))
    c(
      column_rows(id[!names(id) %in% names(data)], students),
      as.data.frame(data),
      column_rows(results, students)
    )
  }
  # Data that was augmented before carries the old results, which the new ones replace.
  list2DF(columns[!duplicated(names(columns), fromLast = TRUE)])
}

result_columns <- function(fit, students, is_new) {
  classes <- classify(students$prob, fit$test$prerequisites)
  confidence <- class_confidence(fit, if (is_new) students$observations, classes)
  answers <- count_items_answered(students$observations, fit$test)
  c(
    columns_by_skill(hide_unassessed(students$prob, fit), ".prob_"),
    columns_by_skill(hide_unassessed(classes, fit), ".class_"),
    list(
      .confidence = rep_len(confidence$value, nrow(classes)),
      .n_answered = answers,
      .no_answers = answers == 0,
      .note = rep(confidence$note, nrow(classes))
    )
  )
}

columns_by_skill <- function(x, prefix) {
  names <- paste0(prefix, colnames(x))
  dimnames(x) <- NULL
  stats::setNames(lapply(seq_len(ncol(x)), function(skill) x[, skill]), names)
}

# `new` holds the observations of other students, or is NULL for the fitted ones.
class_confidence <- function(fit, new, classes) {
  unknown <- function(why) list(value = NA_real_, note = paste0("Confidence is NA: ", why, "."))
  known <- function(value) list(value = unname(value), note = NA_character_)
  calibration <- calibration_of(fit)
  if (!is.null(new) && isTRUE(calibration$method %in% c("bayes", "true"))) {
    known(confidence_in(calibration$model, new, classes, call = NULL))
  } else if (is.null(fit[["certainty"]])) {
    unknown(why_no_certainty(fit))
  } else if (is.null(new)) {
    known(fit$certainty$profile)
  } else {
    unknown("new students need a Bayesian calibration")
  }
}

# The row of `data` that holds each fitted student.
rows_of_data <- function(data, fit, call) {
  if (!is.data.frame(data) && !is.matrix(data)) {
    abort_argument(data, "a data frame or a matrix", "data", call)
  }
  id <- match(fit$blueprint$id, colnames(data))
  ids <- if (isTRUE(id > 0)) {
    clean_text(as_text(as.data.frame(data)[[id]]), "data", call)
  } else if (!is_counting(rownames(data))) {
    rownames(data)
  }
  ours <- fit_roster(fit$observations$ids, fit$blueprint, fit$observations$extra, "x")
  rows <- if (is.null(ours$occasions)) {
    line_up(ours$ids, ids, "student", "data", call, source = "the fit", n_available = nrow(data))
  } else {
    occasions <- occasions_in(as.data.frame(data), fit$blueprint$context$columns)
    theirs <- list(ids = ids, occasions = occasions, arg = "data")
    sides <- list(what = "student", arg = "data", source = "the fit", call = call)
    sitting_rows(ours, theirs, nrow(data), absent = FALSE, sides, spare = FALSE)
  }
  if (is.null(ids)) {
    check_same_students(data, fit, call)
  }
  rows
}

# Rows without ids pair by position, so what else they share with the fit must agree.
check_same_students <- function(data, fit, call) {
  ours <- fit$observations$extra
  is_same <- function(name) identical(as_text(as.data.frame(data)[[name]]), as_text(ours[[name]]))
  agrees <- all(vapply(intersect(names(ours), colnames(data)), is_same, NA))
  if (agrees && all(item_names(fit$test) %in% colnames(data))) {
    responses <- prepare_newdata(data, fit$blueprint, call, "data")$responses
    answers <- new_observations(responses, steps = fit$test$steps)$answers
    agrees <- identical(answers, fit$observations$answers)
  }
  if (!agrees) {
    abort_dualqnet(
      c(
        "{.arg data} must hold the fitted students, in their order or with their ids.",
        i = "For other students, use {.arg newdata}."
      ),
      "id", call
    )
  }
}
