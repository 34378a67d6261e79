# A fit is a test, the observations on it and their scores, with whatever its method learnt.

# What every estimator starts from, given the result of prepare_data().
new_input <- function(data, prerequisites, labels = NULL, call = rlang::caller_env()) {
  check_student_count(nrow(data$responses), data$q, call)
  check_cohort_count(data$blueprint, data$q, call)
  observations <- new_observations(data$responses, data$extra, labels, call, data$steps)
  list(
    test = new_test(data$q, prerequisites, data$steps),
    blueprint = data$blueprint,
    observations = with_context(observations, data$blueprint, "responses", call)
  )
}

new_fit <- function(class, method, input, prob, ...,
                    assessed = assessed_by(input$test, input$observations)) {
  dimnames(prob) <- list(input$observations$ids, colnames(input$test$q))
  results <- list(prob = prob, assessed = assessed, ...)
  fit <- c(list(format = fit_format, method = method), input, results)
  # open_fit() finds them in the calibration, so that a file holds them once.
  if (!is.null(fit[["calibration"]])) {
    fit$observations <- NULL
  }
  structure(fit, class = c(class, "dualqnet_fit"))
}

# The one door for a fit that a user passes, which may come from a file. It returns the fit checked,
# in the present format and with its observations, and callers use only that.
open_fit <- function(fit, call = rlang::caller_env()) {
  fit <- migrate_fit(fit, call)
  if (inherits(fit, "dualqnet")) {
    fit$calibration <- open_fit(fit[["calibration"]], call)
    fit$observations <- fit$calibration$observations
  }
  if (!has_matching_parts(fit) || !has_own_parts(fit) || !has_own_cohorts(fit)) {
    abort_mismatched(call)
  }
  if (inherits(fit, "dualqnet_cdm") && !is_model(fit[["model"]], fit$test)) {
    abort_damaged("its parameters do not match its Q-matrix", call)
  }
  fit
}

has_matching_parts <- function(fit) {
  is_test(fit[["test"]]) && is_observations(fit[["observations"]], fit$test) &&
    is.list(fit[["blueprint"]]) && has_scores(fit)
}

has_scores <- function(fit) {
  n_skills <- ncol(fit$test$q)
  is_matrix_of(fit[["prob"]], "double") && !anyNA(fit$prob) &&
    identical(dim(fit$prob), c(length(fit$observations$ids), n_skills)) &&
    rlang::is_logical(fit[["assessed"]], n_skills) && !anyNA(fit$assessed)
}

# The parts that only some methods have. A network is checked where it is used.
has_own_parts <- function(fit) {
  certainty <- fit[["certainty"]]
  has_sizes <- function(x, sizes) {
    is.list(x) && identical(unname(lengths(x[names(sizes)])), as.integer(sizes))
  }
  q <- fit$test$q
  sizes <- c(profile = nrow(fit$prob), skill = ncol(q), rate_interval = 2 * ncol(q))
  rlang::is_string(fit[["method"]]) &&
    (is.null(certainty) || has_sizes(certainty, sizes)) &&
    (!inherits(fit, "dualqnet_npc") || has_sizes(fit[["classifier"]], c(weights = nrow(q))))
}

# The mean of the fitted students' probabilities, which a scorer keeps in their place.
mastery_rates <- function(fit) {
  fit[["mastery_rates"]] %||% weighted_rates(fit$prob, fit$observations)
}

# Nothing is known about a student without answers, except that they are like the others.
fill_with_rates <- function(prob, unknown, rates = colMeans(prob[!unknown, , drop = FALSE])) {
  if (any(unknown)) {
    prob[unknown, ] <- rep(rates, each = sum(unknown))
  }
  prob
}

# Fills in the fitted students of whom a `model` knows nothing: no answer, label, group or occasion.
fill_unknown <- function(prob, observations, model) {
  unknown <- !is_informed(observations) & !has_cohort(observations, model)
  fill_with_rates(prob, unknown, weighted_rates(prob, observations, !unknown))
}
