#' The likelihood of a diagnostic model
#'
#' `logLik()` gives the log of the probability of the students' answers, summed over profiles, so
#' that `AIC()` and `BIC()` work. Missing answers are left out.
#'
#' For maximum likelihood, the degrees of freedom are the item parameters plus the permissible
#' profiles less one, as in the GDINA package.
#'
#' For a Bayesian fit, each student's probability is averaged over the posterior draws. That is no
#' maximum, so compare it with other models on `newdata` that none of them was fitted to, and not
#' by AIC or BIC. With so many skills that profiles are not listed, the sum is out of reach, and
#' `logLik()` gives an error.
#'
#' @inheritParams coef.dualqnet_cdm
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
  check_cdm(object)
  check_listed(object, "likelihood")
  responses <- object$data$responses
  value <- object[["log_lik"]]
  if (!is.null(newdata)) {
    responses <- prepare_newdata(newdata, object$data$blueprint)$responses
  } else {
    require_students(object, "newdata")
  }
  if (!is.null(newdata) || !isTRUE(is.finite(value))) {
    value <- sum(run_job(rust_score_model(object, responses, NULL), "Scoring")$log_lik)
  }
  df <- object[["df"]] %||% NA_integer_
  structure(value, df = df, nobs = sum(has_answers(responses)), class = "logLik")
}

#' @rdname logLik.dualqnet_cdm
#' @importFrom stats nobs
#' @export
nobs.dualqnet_cdm <- function(object, ...) {
  check_fit(object)
  sum(has_answers(object$data$responses))
}

#' Simulate students from a diagnostic model
#'
#' Draws new students' profiles from the model's population, and then their answers to every item.
#' From a Bayesian fit, each data set takes its parameters from one posterior draw, so the data
#' sets follow the posterior predictive distribution.
#'
#' @inheritParams coef.dualqnet_cdm
#' @param nsim The number of data sets.
#' @param seed A whole number, which fixes the result and leaves R's random numbers alone. With
#'   `NULL`, the result follows [set.seed()].
#' @param n The number of students in each data set: by default, as many as in the fit.
#' @return A list of `nsim` data sets, with the attribute `seed`. Each is a list of two 0/1
#'   matrices: `responses`, students by items, and `mastery`, students by skills.
#' @examples
#' fit <- fit_cdm(example_responses, example_q, model = "dina")
#' new <- simulate(fit, n = 1000, seed = 1)[[1]]
#' agreement(predict(fit, new$responses, type = "class"), new$mastery)
#' @importFrom stats simulate
#' @export
simulate.dualqnet_cdm <- function(object, nsim = 1, seed = NULL, ..., n = NULL) {
  rlang::check_dots_empty()
  check_cdm(object)
  q <- object$data$q
  n <- n %||% nrow(require_students(object, "n")$prob)
  check_whole(n, max = .Machine$integer.max %/% nrow(q))
  check_whole(nsim, max = most_simulations)
  seed <- check_whole(seed %||% draw_seed(), min = -Inf, arg = "seed")
  call <- rlang::current_env()
  sets <- lapply(seed * most_simulations + seq_len(nsim), function(stream) {
    students <- run_job(rust_simulate_model(object, n, stream), "Simulating", call)
    colnames(students$responses) <- rownames(q)
    colnames(students$mastery) <- colnames(q)
    students
  })
  structure(sets, seed = seed)
}

# Each seed owns this many of Rust's, so that two seeds never share a data set.
most_simulations <- 1e6

check_cdm <- function(fit, call = rlang::caller_env()) {
  check_fit(fit, call)
  model <- if (is.list(fit[["model"]])) fit[["model"]]
  is_table <- function(x) is.matrix(x) && is.double(x) && !anyNA(x)
  if (!is_table(model$success) || !is_table(model$shares %||% model$factor) ||
        nrow(model$success) != sum(2^rowSums(fit$data$q))) {
    abort_damaged("its parameters do not match its Q-matrix", call)
  }
}

check_listed <- function(fit, wanted, call = rlang::caller_env()) {
  if (is.null(fit$model$shares)) {
    abort_dualqnet(
      c(
        "This fit has no {wanted}.",
        i = "With {ncol(fit$data$q)} skills, it models each skill and does not list the profiles."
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
