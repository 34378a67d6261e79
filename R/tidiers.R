#' @importFrom generics tidy
#' @export
generics::tidy

#' @importFrom generics glance
#' @export
generics::glance

#' @importFrom generics augment
#' @export
generics::augment

#' A fit as data frames
#'
#' `tidy()` gives a row per parameter, skill, item or profile. `glance()` gives one row for the
#' fit, with the same columns for every method. `augment()` gives a row per student.
#' [summary()][summary.dualqnet_fit] describes the statistics.
#'
#' @param x A fit from this package.
#' @param type Which table `tidy()` returns.
#' @inheritParams predict.dualqnet_fit
#' @return A data frame. From `tidy()`, by `type`:
#'   * `"parameters"`: what `coef()` gives, with a row per weight or item parameter.
#'   * `"skills"`: `skill`, `n_items`, the mastery `rate` with its 95% interval `lower` and
#'     `upper`, and the expected `accuracy`.
#'   * `"items"`: `item`, `n_answered`, `p_right`, `guess`, `slip`, `discrimination`, `rest_cor`,
#'     and a `note` on any problem.
#'   * `"profiles"`: each `profile` that is some student's class, as 0s and 1s in the order of the
#'     skills, with `n_students` and `share`. Students with no answers are left out.
#'
#'   From `glance()`: `method`, `n_students`, `n_items`, `n_skills`, `n_no_answers`,
#'   `missing_rate`, `expected_par` and `expected_aar` (the expected shares of profiles and of
#'   skills classified rightly), `srmsr`, the diagnostic model's `logLik`, `df`, `AIC`, `BIC` and
#'   `converged`, and a `note` that says why any of these is `NA`.
#'
#'   From `augment()`: the student's id (under its own name, or `.student`), the carried columns,
#'   `.prob_<skill>` and `.class_<skill>` for each skill, `.confidence` (the posterior probability
#'   that the whole class is right), `.n_answered`, `.no_answers`, and a `.note` that says why a
#'   confidence is `NA`.
#' @examples
#' fit <- dualqnet(example_responses, example_q)
#' head(tidy(fit))
#' tidy(fit, "skills")
#' glance(fit)
#' head(augment(fit))
#' @export
tidy.dualqnet_fit <- function(x, type = c("parameters", "skills", "items", "profiles"), ...) {
  type <- rlang::arg_match(type)
  check_fit(x)
  switch(type,
    parameters = stats::coef(x),
    skills = skill_table(x),
    items = item_table(x),
    profiles = profile_table(x)
  )
}

#' @rdname tidy.dualqnet_fit
#' @export
glance.dualqnet_fit <- function(x, ...) {
  check_fit(x)
  calibration <- calibration_of(x)
  counts <- fit_counts(x)
  accuracy <- expected_accuracy(x)
  srmsr <- fit_srmsr(x)
  likelihood <- likelihood_columns(x)
  notes <- c(gap_sentences(x, srmsr), likelihood_gap(x, likelihood))
  data.frame(
    method = x$method,
    counts,
    expected_par = accuracy[["par"]],
    expected_aar = accuracy[["aar"]],
    srmsr = srmsr$value,
    likelihood,
    converged = calibration$converged %||% x[["converged"]] %||% NA,
    note = if (length(notes) > 0) paste(notes, collapse = " ") else NA_character_
  )
}

likelihood_columns <- function(fit) {
  calibration <- calibration_of(fit)
  log_lik <- calibration$log_lik %||% NA_real_
  df <- as.double(calibration$df %||% NA_real_)
  n <- if (is.na(log_lik + df)) NA_real_ else stats::nobs(calibration)
  list(logLik = log_lik, df = df, AIC = 2 * df - 2 * log_lik, BIC = log(n) * df - 2 * log_lik)
}

likelihood_gap <- function(fit, likelihood) {
  if (is.null(calibration_of(fit))) {
    "So are the likelihood and its criteria."
  } else if (nrow(fit$prob) == 0) {
    "So is the likelihood."
  } else if (is.na(likelihood$logLik) && !is.null(calibration_of(fit)$model$shares)) {
    "The likelihood and its criteria are NA: the model was fitted to labels as well as answers."
  } else if (is.na(likelihood$logLik)) {
    "The likelihood and its criteria are NA: there are too many profiles to sum over."
  } else if (is.na(likelihood$df)) {
    "df, AIC and BIC are NA: a Bayesian model has no fixed number of free parameters."
  }
}

#' @rdname tidy.dualqnet_fit
#' @export
augment.dualqnet_fit <- function(x, newdata = NULL, ...) {
  rlang::check_dots_empty()
  check_fit(x)
  students <- students_of(x, newdata, rlang::current_env())
  classes <- classify(students$prob, x$prerequisites)
  confidence <- class_confidence(x, if (!is.null(newdata)) students$responses, classes)
  answers <- count_answers(students$responses)
  id <- list(as.character(rownames(students$prob)))
  names(id) <- x$data$blueprint$id %||% ".student"
  columns <- c(
    id,
    students$extra,
    columns_by_skill(students$prob, ".prob_"),
    columns_by_skill(classes, ".class_"),
    list(
      .confidence = rep_len(confidence$value, nrow(classes)),
      .n_answered = answers,
      .no_answers = answers == 0,
      .note = rep(confidence$note, nrow(classes))
    )
  )
  # Data that was augmented before carries the old results, which the new ones replace.
  list2DF(columns[!duplicated(names(columns), fromLast = TRUE)])
}

columns_by_skill <- function(x, prefix) {
  names <- paste0(prefix, colnames(x))
  dimnames(x) <- NULL
  stats::setNames(lapply(seq_len(ncol(x)), function(skill) x[, skill]), names)
}

# `responses` is NULL for the fitted students.
class_confidence <- function(fit, responses, classes) {
  unknown <- function(gap) list(value = NA_real_, note = paste0("Confidence is NA: ", gap, "."))
  known <- function(value) list(value = unname(value), note = NA_character_)
  calibration <- calibration_of(fit)
  if (!is.null(responses) && isTRUE(calibration$method %in% c("bayes", "true"))) {
    known(run_job(rust_class_confidence(calibration, responses, NULL, classes), "Scoring"))
  } else if (is.null(fit[["certainty"]])) {
    unknown(certainty_gap(fit))
  } else if (is.null(responses)) {
    known(fit$certainty$profile)
  } else {
    unknown("new students need a Bayesian calibration")
  }
}
