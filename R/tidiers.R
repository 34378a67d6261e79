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
#' @param conf.int,conf.level Whether to add intervals to the item parameters, and their level. See
#'   [confint()][confint.dualqnet_fit] for the methods.
#' @param data For `augment()`, a data frame or matrix about the fitted students, such as the one
#'   that they came from. Its rows are matched by id if it has ids, and otherwise by position. The
#'   result then has its rows and columns, in place of the carried columns.
#' @inheritParams predict.dualqnet_fit
#' @return A data frame. From `tidy()`, by `type`:
#'   * `"parameters"`: what `coef()` gives, with a row per item parameter or, for
#'     [train_network()], per weight. `conf.int = TRUE` adds `std.error`, `conf.low`, `conf.high`
#'     and a `note` that says why they are `NA`.
#'   * `"weights"`: the weights of a fit that has a network, as in [coef.dualqnet_network()].
#'   * `"skills"`: `skill`, `n_items`, the mastery `rate` with its 95% interval `lower` and
#'     `upper`, the expected `accuracy`, and `consistency`. These are `NA` for a skill that is
#'     [not assessed][predict.dualqnet_fit]. With occasions, they are over all the rows.
#'   * `"rates"`: a row for each skill of each `group` at each `time` (`NA` where the fit has none),
#'     with `n_students`, and the mastery `rate` with its 95% interval `lower` and `upper`.
#'     `n_tested` counts those with an answer or a label on the skill. Where they are fewer than
#'     half, the rate is `inferred` from other skills, groups and occasions more than measured.
#'   * `"transitions"`: a row for each skill of each `group`, `from` one occasion `to` the next that
#'     it sat, with the `n_students` who sat both. `learnt` is the share of those who lacked the
#'     skill who now hold it, and `forgot` the share of those who held it who now lack it. Each has
#'     a 95% interval, as `learnt_lower` and `learnt_upper`. They are `inferred` if the rate at
#'     either end is. See [dualqnet_groups].
#'   * `"items"`: `item`, `n_answered`, `p_right`, `guess`, `slip`, `discrimination`, `rest_cor`,
#'     and a `note` on any problem.
#'   * `"profiles"`: each `profile` that is some student's class, as 0s and 1s in the order of the
#'     skills, with `n_students` and `share`. A skill that is not assessed shows as `-`. Students
#'     with no answers are left out, and the others count once, on their latest occasion.
#'
#'   From `glance()`: `method`, `n_students`, `n_items`, `n_skills`, `n_no_answers`,
#'   `missing_rate`, `n_rows`, `n_groups`, `n_occasions`, `n_anchored` (the items that an anchor
#'   fixed), `weighted`, `expected_par` and `expected_aar` (the expected shares of profiles and of
#'   skills classified rightly), the skills' mean `consistency`, `srmsr`, the diagnostic model's
#'   `logLik`, `df`, `AIC`, `BIC` and `converged`, and a `note` that says why any of these is `NA`.
#'   An item that nobody answered on an occasion was not set then, and is not missing.
#'
#'   From `augment()`: the student's id (under its own name, or `.student`), the carried columns,
#'   `.prob_<skill>` and `.class_<skill>` for each skill, `.confidence` (the posterior probability
#'   that the class is right on every assessed skill), `.n_answered`, `.no_answers`, and a `.note`
#'   that says why a confidence is `NA`.
#' @examples
#' fit <- dualqnet(example_responses, example_q)
#' head(tidy(fit, conf.int = TRUE))
#' tidy(fit, "skills")
#' glance(fit)
#' head(augment(fit))
#' @export
tidy.dualqnet_fit <- function(x,
                              type = c(
                                "parameters", "skills", "items", "profiles", "weights", "rates",
                                "transitions"
                              ),
                              ...,
                              conf.int = FALSE, conf.level = 0.95) { # nolint: object_name_linter.
  rlang::check_dots_empty()
  type <- rlang::arg_match(type)
  check_flag(conf.int)
  if (!conf.int && !missing(conf.level)) {
    abort_dualqnet("{.arg conf.level} needs {.code conf.int = TRUE}.", "argument")
  }
  if (conf.int && type != "parameters") {
    abort_dualqnet("{.arg conf.int} needs {.code type = \"parameters\"}.", "argument")
  }
  fit <- open_fit(x)
  if (conf.int) {
    check_level(conf.level)
    uncertainty <- item_uncertainty(fit, "success")
    return(data.frame(stats::coef(fit), interval_table(uncertainty, conf.level)))
  }
  if (type == "weights" && is.null(fit[["network"]])) {
    abort_dualqnet("This fit has no network, and so no weights.", "no_network")
  }
  switch(type,
    parameters = stats::coef(fit),
    skills = skill_table(fit),
    items = with_step_columns(item_table(fit), fit$test$steps),
    profiles = profile_table(fit),
    weights = network_weights(fit),
    rates = rate_table(fit),
    transitions = transition_table(fit)
  )
}

#' @rdname tidy.dualqnet_fit
#' @export
glance.dualqnet_fit <- function(x, ...) {
  rlang::check_dots_empty()
  fit <- open_fit(x)
  converged <- calibration_of(fit)$converged
  accuracy <- expected_accuracy(fit)
  consistency <- nan_to_na(mean(skill_consistency(fit)[fit$assessed]))
  srmsr <- fit_srmsr(fit)
  likelihood <- likelihood_columns(fit)
  notes <- c(
    unassessed_sentence(fit),
    na_sentences(fit, srmsr),
    likelihood_sentence(fit, likelihood),
    if (is.na(consistency)) consistency_sentence(fit),
    if (anyNA(converged)) "converged is NA: the package that fitted the model does not say."
  )
  data.frame(
    method = fit$method,
    fit_counts(fit),
    expected_par = accuracy[["par"]],
    expected_aar = accuracy[["aar"]],
    consistency = consistency,
    srmsr = srmsr$value,
    likelihood,
    converged = converged %||% fit[["converged"]] %||% NA,
    note = if (length(notes) > 0) paste(notes, collapse = " ") else NA_character_
  )
}

likelihood_columns <- function(fit) {
  calibration <- calibration_of(fit)
  log_lik <- calibration$log_lik %||% NA_real_
  df <- as.double(likelihood_df(calibration))
  n <- if (is.na(log_lik + df)) NA_real_ else sum(has_answers(fit$observations))
  list(logLik = log_lik, df = df, AIC = 2 * df - 2 * log_lik, BIC = log(n) * df - 2 * log_lik)
}

likelihood_sentence <- function(fit, likelihood) {
  if (is.null(calibration_of(fit))) {
    "So are the likelihood and its criteria."
  } else if (nrow(fit$prob) == 0) {
    "So is the likelihood."
  } else if (is.na(likelihood$logLik) && has_occasions(fit)) {
    "The likelihood and its criteria are NA: there are too many paths over the occasions to sum."
  } else if (is.na(likelihood$logLik) && lists_profiles(calibration_of(fit)$model)) {
    "The likelihood and its criteria are NA: the model was fitted to labels as well as answers."
  } else if (is.na(likelihood$logLik)) {
    "The likelihood and its criteria are NA: there are too many profiles to sum over."
  } else if (is.na(likelihood$df) && calibration_of(fit)$method %in% em_models) {
    "df, AIC and BIC are NA: with sampling weights, logLik is only a pseudo-likelihood."
  } else if (is.na(likelihood$df)) {
    "df, AIC and BIC are NA: a Bayesian model has no fixed number of free parameters."
  }
}
