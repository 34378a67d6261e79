#' Each student's chance of success on each item
#'
#' `fitted()` gives the chance of a right answer, averaged over the student's posterior and, for a
#' Bayesian model, over the draws of its parameters. `residuals()` gives the answer less that
#' chance. With [partial credit][partial_credit], read "expected score" for "chance".
#'
#' The posterior is that of the fit's diagnostic model, given all of the student's answers and any
#' known labels. It has therefore seen the answer that it fits, and residuals understate the error
#' of a prediction: [check_fit()] measures that. Unlike the probabilities of `predict()`, it is not
#' softened to allow for misfit. Where there are too many profiles to list, it is sampled, with the
#' same result every time. Students times items may be at most 100 million.
#'
#' @param object A fit from [dualqnet()] or [fit_cdm()]. Other fits have no model of how students
#'   answer, and give an error of class `dualqnet_error_no_model`.
#' @param ... Not used.
#' @return A students-by-items matrix, in the fit's order and with its names. An item that a student
#'   did not answer has a fitted value, and a residual of `NA`. Both are `NA` for an item that needs
#'   a skill which is [not assessed][predict.dualqnet_fit].
#' @examples
#' fit <- fit_cdm(example_responses, example_q, "dina")
#' round(fitted(fit)[1:3, 1:5], 2)
#' round(residuals(fit)[1:3, 1:5], 2)
#' @importFrom stats fitted
#' @export
fitted.dualqnet_fit <- function(object, ...) {
  rlang::check_dots_empty()
  fit <- open_fit(object)
  expected_success(fit, fit$observations)
}

#' @rdname fitted.dualqnet_fit
#' @importFrom stats residuals
#' @export
residuals.dualqnet_fit <- function(object, ...) {
  rlang::check_dots_empty()
  fit <- open_fit(object)
  success <- expected_success(fit, fit$observations)
  unname(observed_scores(fit$observations, fit$test)) - success
}

# The `observations` may be of any students who took the fit's test.
expected_success <- function(fit, observations, call = rlang::caller_env()) {
  model <- require_calibration(fit, call)$model
  check_size(
    as.double(length(observations$ids)) * nrow(fit$test$q), most_probabilities,
    "Students times items", "Give {.fn predict} the students in batches.", call
  )
  success <- run_job(rust_expected_success(model, observations), "Scoring", call)
  rownames(success) <- observations$ids
  success[, !assessed_items(fit)] <- NA
  add_up_steps(success, fit$test)
}

require_calibration <- function(fit, call) {
  calibration_of(fit) %||% abort_dualqnet(
    c(
      "This fit has no model of how students answer.",
      i = "Fits from {.fn dualqnet} and {.fn fit_cdm} have one."
    ),
    "no_model", call
  )
}
