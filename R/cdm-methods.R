#' The likelihood of a diagnostic model
#'
#' `logLik()` gives the log of the probability of the students' answers, summed over profiles, so
#' that `AIC()` and `BIC()` work. Missing answers are left out. A [dualqnet()] fit gives the
#' likelihood of its calibration.
#'
#' For maximum likelihood, the degrees of freedom are the item parameters plus the permissible
#' profiles less one for each group, as in the GDINA package. With sampling weights it maximises a
#' weighted sum, which is no likelihood: `logLik()` gives that sum, and no degrees of freedom, so
#' that AIC and BIC are `NA`. In every other case, each student counts once.
#'
#' For a Bayesian fit, each student's probability is averaged over the posterior draws. That is no
#' maximum, so compare it with other models on `newdata` that none of them was fitted to, and not
#' by AIC or BIC. With so many skills that profiles are not listed, the sum is out of reach, and
#' `logLik()` gives an error. So it does for students who are followed over occasions.
#'
#' @inheritParams coef.dualqnet_cdm
#' @param object A fit from [fit_cdm()] or [dualqnet()], or the model of a simulation. `nobs()`
#'   takes any fit from this package.
#' @param use.fallback Has no effect, since a fit always knows its students. [stats::step()] and its
#'   like pass it.
#' @param newdata Responses of other students, or `NULL` for those that the model was fitted to.
#' @return `logLik()` gives a number of class `logLik`, with the attributes `df` and `nobs`.
#'   `nobs()` gives the number of students who answered at least one item.
#' @examples
#' fit <- fit_cdm(example_responses[1:40, ], example_q, model = "dina")
#' logLik(fit)
#' BIC(fit)
#' logLik(fit, newdata = example_responses[-(1:40), ])
#' @importFrom stats logLik
#' @export
logLik.dualqnet_cdm <- function(object, newdata = NULL, ...) {
  rlang::check_dots_empty()
  call <- rlang::current_env()
  fit <- calibration_of(open_fit(object))
  check_listed(fit$model, "likelihood")
  observations <- if (is.null(newdata)) {
    with_labels(require_students(fit, "newdata")$observations, NULL)
  } else {
    read_observations(newdata, fit, call)
  }
  if (is_followed(observations, fit$model)) {
    abort_dualqnet(
      c("This fit has no likelihood.", i = "There are too many paths over the occasions to sum."),
      "time"
    )
  }
  value <- fit[["log_lik"]]
  if (!is.null(newdata) || !isTRUE(is.finite(value))) {
    value <- sum(score_model(fit$model, observations, call)$log_lik)
  }
  df <- likelihood_df(fit)
  structure(value, df = df, nobs = sum(has_answers(observations)), class = "logLik")
}

is_followed <- function(observations, model) {
  isTRUE(model$cohorts$n_occasions > 1) && !is.null(observations$context$occasion)
}

# A pseudo-likelihood has no penalty that its number of parameters would give.
likelihood_df <- function(calibration) {
  if (is_weighted(calibration)) NA_integer_ else calibration[["df"]] %||% NA_integer_
}

#' @rdname logLik.dualqnet_cdm
#' @export
logLik.dualqnet <- logLik.dualqnet_cdm

#' @rdname logLik.dualqnet_cdm
#' @importFrom stats nobs
#' @export
nobs.dualqnet_fit <- function(object, use.fallback = FALSE, ...) { # nolint: object_name_linter.
  rlang::check_dots_empty()
  observations <- open_fit(object)$observations
  count_students(observations, has_answers(observations))
}

#' Simulate students from a diagnostic model
#'
#' Draws new students' profiles from the model's population, and then their answers to every item.
#' From a Bayesian fit, each data set takes its parameters from one posterior draw, so the data
#' sets follow the posterior predictive distribution. A [dualqnet()] fit draws from its calibration.
#'
#' With groups or occasions, the new students take the places of the fitted ones: each has the same
#' groups on the same occasions, and learns and forgets at their rates. Given `n`, they are dealt
#' evenly to the groups, and sit every occasion. `responses` is then a data frame, which starts with
#' the fit's columns of ids (numbered afresh), groups and occasions. It has no weights, since the
#' students are drawn from the weighted population.
#'
#' `nsim` times a data set's rows times the number of items and skills may be at most 500 million.
#'
#' @inheritParams coef.dualqnet_cdm
#' @param object A fit from [fit_cdm()] or [dualqnet()], or the model of a simulation.
#' @param nsim The number of data sets.
#' @param seed A whole number, which fixes the result and leaves R's random numbers alone. With
#'   `NULL`, the result follows [set.seed()].
#' @param n The number of students in each data set: by default, as many as in the fit.
#' @return A list of `nsim` data sets, with the attribute `seed`. Each is a list of two
#'   matrices: `responses`, the students' scores by item, and `mastery`, their 0 or 1 by skill.
#' @examples
#' fit <- fit_cdm(example_responses, example_q, model = "dina")
#' new <- simulate(fit, n = 1000, seed = 1)[[1]]
#' agreement(predict(fit, new$responses, type = "class"), new$mastery)
#' @importFrom stats simulate
#' @export
simulate.dualqnet_cdm <- function(object, nsim = 1, seed = NULL, ..., n = NULL) {
  rlang::check_dots_empty()
  call <- rlang::current_env()
  fit <- calibration_of(open_fit(object))
  q <- fit$test$q
  n_rows <- check_whole(n %||% nrow(require_students(fit, "n")$prob), arg = "n")
  n_rows <- as.double(n_rows) * if (is.null(n)) 1 else cohort_shape(fit$blueprint)[["occasions"]]
  check_whole(nsim, max = most_simulations)
  check_simulation_size(nsim * n_rows, q, "{.arg nsim} times {.arg n}", call)
  context <- simulated_context(fit, n)
  seed <- check_whole(seed %||% draw_seed(), min = -Inf, arg = "seed")
  sets <- lapply(seed * most_simulations + seq_len(nsim), function(stream) {
    students <- run_job(rust_simulate_model(fit$model, n_rows, context, stream), "Simulating", call)
    responses <- score_matrix(students$responses, fit$test)
    students$responses <- with_context_columns(responses, context, fit$blueprint)
    colnames(students$mastery) <- colnames(q)
    students
  })
  structure(sets, seed = seed)
}

#' @rdname simulate.dualqnet_cdm
#' @export
simulate.dualqnet <- simulate.dualqnet_cdm

# Each seed owns this many of Rust's, so that two seeds never share a data set.
most_simulations <- 1e6

check_listed <- function(model, wanted, call = rlang::caller_env()) {
  if (!lists_profiles(model)) {
    abort_dualqnet(
      c(
        "This fit has no {wanted}.",
        i = "With {ncol(model$test$q)} skills, it models each skill and does not list the profiles."
      ),
      "unlisted_profiles", call
    )
  }
}

# A simulation's generating model was fitted to nobody, so `arg` has no default.
require_students <- function(fit, arg, call = rlang::caller_env()) {
  if (nrow(fit$prob) == 0) {
    abort_dualqnet("This model holds no students, so it needs {.arg {arg}}.", "argument", call)
  }
  invisible(fit)
}
