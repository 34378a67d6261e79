#' Intervals and covariances of item parameters
#'
#' `confint()` gives an interval for each item parameter, and `vcov()` their covariances.
#' [`tidy(fit, conf.int = TRUE)`][tidy.dualqnet_fit] gives the probabilities of success with their
#' standard errors and intervals as a data frame. A [dualqnet()] fit gives those of its calibration.
#'
#' @section Bayesian fits:
#' Intervals are equal-tailed quantiles of the posterior draws, and covariances are those of the
#' draws. In simulations, 95% intervals held 90 to 96% of the true probabilities. They are too
#' short for items that need very many skills.
#'
#' @section Maximum likelihood:
#' The information matrix is the sum of the outer products of the students' scores. It is complete:
#' it spans all items and the shares of the profiles (Philipp et al., 2018). This is `SE.type = 3`
#' in the GDINA package, whose default of 2 treats the shares as known and so gives smaller errors.
#' Missing answers are left out, as they are from the likelihood. Each group adds its own shares.
#' With sampling weights the covariance is the sandwich, for students who were sampled one by one:
#' it knows nothing of strata or clusters.
#'
#' An interval is the estimate plus or minus a normal quantile times the standard error, cut off at
#' 0 and 1 for a probability. That is large-sample theory: on a class, use a Bayesian fit.
#'
#' A parameter gets `NA`, with a warning of class `dualqnet_warning_no_interval` that says why, if
#'
#' * it is a probability on its bound of 0.0001 or 0.9999;
#' * it is not identified, because of the Q-matrix or because there are too few students;
#' * it is a probability whose standard error would be above 0.5;
#' * it is an effect that is computed from any of those, or that DINA fixes at 0.
#'
#' The model may have up to 2,500 parameters, counting the shares, and 5,000 patterns over all
#' items. Students times parameters squared may be at most 300 billion. A `calibration` that was
#' fitted to other students or by another package has no standard errors here.
#'
#' @param object A fit from [fit_cdm()] or [dualqnet()].
#' @param parm The parameters wanted: their names or positions, or the names of their items. By
#'   default, all.
#' @param level The level of the intervals.
#' @param type The form of the parameters, as in [coef.dualqnet_cdm()].
#' @param ... Not used.
#' @return A matrix with a row per parameter, in the order of `coef(object, type)`. Rows are named
#'   by the item and then the pattern, the term, or `guess` or `slip`, as in `"item01:0"`.
#'   `confint()` has a column for each end, and `vcov()` one for each parameter. Patterns that a
#'   model ties together, as DINA does, each have their row, so `vcov()` can be singular.
#' @references
#' Philipp, M., Strobl, C., de la Torre, J. and Zeileis, A. (2018). On the estimation of standard
#' errors in cognitive diagnosis models. *Journal of Educational and Behavioral Statistics*, 43,
#' 88-115.
#' @examples
#' bayes <- fit_cdm(example_responses, example_q)
#' confint(bayes, 1:4, level = 0.9)
#'
#' set.seed(1)
#' sim <- simulate_cdm(1000, example_q, "dina")
#' dina <- fit_cdm(sim$responses, sim$q, "dina")
#' head(confint(dina, type = "guess_slip"))
#' head(sqrt(diag(vcov(dina))))
#' @importFrom stats confint
#' @export
confint.dualqnet_fit <- function(object, parm, level = 0.95, ...,
                                 type = c("success", "guess_slip", "effects")) {
  rlang::check_dots_empty()
  type <- rlang::arg_match(type)
  check_level(level)
  found <- item_uncertainty(open_fit(object, rlang::current_env()), type)
  rows <- if (missing(parm)) seq_along(found$name) else choose_parameters(parm, found)
  warn_no_interval(found$name[rows], found$note[rows])
  table <- interval_table(found, level)
  percents <- format(50 * c(1 - level, 1 + level), trim = TRUE, scientific = FALSE, digits = 3)
  ends <- cbind(table$conf.low, table$conf.high)
  dimnames(ends) <- list(found$name, paste(percents, "%"))
  ends[rows, , drop = FALSE]
}

#' @rdname confint.dualqnet_fit
#' @importFrom stats vcov
#' @export
vcov.dualqnet_fit <- function(object, ..., type = c("success", "guess_slip", "effects")) {
  rlang::check_dots_empty()
  type <- rlang::arg_match(type)
  call <- rlang::current_env()
  found <- item_uncertainty(open_fit(object, call), type)
  n <- length(found$name)
  advice <- "{.fn confint} gives their intervals."
  check_size(n, inference_limits$cells, "The number of parameters", advice, call)
  warn_no_interval(found$name, found$note)
  known <- is.na(found$note)
  covariance <- matrix(NA_real_, n, n, dimnames = list(found$name, found$name))
  covariance[known, known] <- tcrossprod(found$root[known, , drop = FALSE])
  covariance
}

choose_parameters <- function(parm, found, call = rlang::caller_env()) {
  n <- length(found$name)
  if (is.numeric(parm) && all(parm %in% seq_len(n))) {
    return(parm)
  }
  if (!is.character(parm)) {
    abort_argument(parm, paste("names, or positions from 1 to", n), "parm", call)
  }
  unknown <- setdiff(parm, c(found$name, found$item))
  if (length(unknown) > 0) {
    abort_dualqnet(
      c(
        "{.arg parm} must name items, or parameters such as {quote_names(found$name[1])}.",
        x = "The fit has no {quote_names(unknown)}."
      ),
      "argument", call
    )
  }
  unlist(lapply(parm, function(name) which(found$name == name | found$item == name)))
}

warn_no_interval <- function(names, notes) {
  groups <- split(names, notes)
  if (length(groups) == 0) {
    return()
  }
  # Users' names go in by reference, so that cli never reads them as a template.
  lines <- sprintf("{quote_names(groups[[%1$d]], 4)}: {names(groups)[%1$d]}", seq_along(groups))
  cli::cli_warn(
    c("{sum(lengths(groups))} parameter{?s} {?is/are} given as NA.", rlang::set_names(lines, "i")),
    class = c("dualqnet_warning_no_interval", "dualqnet_warning")
  )
}
