#' Likelihood-ratio tests of nested models
#'
#' Tests each of several maximum-likelihood fits against the one with the most parameters, as
#' `anova()` does in the GDINA package. A small p-value says that the smaller model fits worse.
#'
#' The fits must be to the same answers from the same students, with the same skills. Students,
#' items and skills are paired by name. Each fit must be a special case of the largest: by its
#' item model (all are special cases of G-DINA), by a Q-matrix with fewer entries (for G-DINA and
#' the additive models), by a hierarchy that permits fewer profiles, or by having no `group`, or
#' groups that merge the other's. Anything else is an error: compare such fits by `AIC()` or
#' `BIC()`. Fits with sampling weights have no such test.
#'
#' A hierarchy puts some shares at 0, which is on the boundary of the larger model. The statistic is
#' then not chi-squared, and the p-value tends to be too large. The table's heading says so. It
#' also says when a group of the largest model has fewer than five students to a profile, which is
#' too few for the test.
#'
#' If the largest model has the lower likelihood, it stopped at a local maximum. That test is `NA`,
#' with a warning of class `dualqnet_warning_local_maximum`.
#'
#' @param object,... Two or more maximum-likelihood fits from [fit_cdm()].
#' @return A data frame of class `anova`, with a row per fit from the fewest parameters to the most,
#'   and the columns `npar`, `logLik`, `deviance`, `AIC`, `BIC`, `Chisq`, `Df` and `Pr(>Chisq)`.
#' @examples
#' set.seed(1)
#' sim <- simulate_cdm(500, example_q, "acdm")
#' gdina <- fit_cdm(sim$responses, sim$q, "gdina")
#' dina <- fit_cdm(sim$responses, sim$q, "dina")
#' acdm <- fit_cdm(sim$responses, sim$q, "acdm")
#' anova(dina, acdm, gdina)
#' @importFrom stats anova
#' @export
anova.dualqnet_fit <- function(object, ...) {
  call <- rlang::current_env()
  fits <- list(object, ...)
  if (length(fits) < 2) {
    abort_dualqnet("{.fn anova} needs two or more fits to compare.", "argument")
  }
  labels <- label_arguments(as.list(substitute(list(object, ...)))[-1])
  fits <- Map(function(fit, label) open_maximum(fit, label, call), fits, labels)
  names(fits) <- labels
  fits <- fits[order(vapply(fits, function(fit) as.double(fit$df), 0))]
  largest <- length(fits)
  on_boundary <- vapply(seq_len(largest - 1), function(i) {
    check_nested(fits[c(i, largest)], call)
    nrow(fits[[i]]$model$population$values) < nrow(fits[[largest]]$model$population$values)
  }, NA)
  heading <- c(
    paste("Likelihood-ratio tests against", names(fits)[largest]),
    if (any(on_boundary)) {
      strwrap(paste(
        "For", join_words(names(fits)[which(on_boundary)]), "the hierarchy puts shares on their",
        "boundary of 0, so the chi-squared p-value is only a guide, and tends to be too large."
      ))
    },
    small_group_lines(fits[[largest]]),
    ""
  )
  structure(ratio_tests(fits), heading = heading, class = c("anova", "data.frame"))
}

small_group_lines <- function(fit) {
  groups <- fit$observations$context$group
  if (any(groups > 1) && min(tabulate(groups)) < 5 * nrow(fit$model$population$values)) {
    strwrap("Some groups have few students for their shares, so the p-value is only a guide.")
  }
}

# An argument goes by its name, or else by its code if that is short.
label_arguments <- function(arguments) {
  code <- vapply(arguments, function(x) if (is.language(x)) deparse1(x) else "", "")
  labels <- ifelse(nzchar(code) & nchar(code) <= 40, code, paste("Model", seq_along(code)))
  make.unique(unname(ifelse(rlang::have_name(arguments), rlang::names2(arguments), labels)))
}

open_maximum <- function(fit, label, call) {
  if (!inherits(fit, "dualqnet_fit")) {
    abort_argument(fit, "a fit from `fit_cdm()`", label, call)
  }
  fit <- calibration_of(open_fit(fit, call))
  why_not <- why_not_maximum(fit) %||%
    if (is_weighted(fit)) "with sampling weights, it has only a pseudo-likelihood"
  if (!is.null(why_not)) {
    abort_dualqnet(
      c(
        "{quote_names(label)} has no likelihood-ratio test: {why_not}.",
        i = "Compare such models by {.fn logLik} on {.arg newdata}."
      ),
      "no_maximum", call
    )
  }
  fit
}

# The last of `fits` is the largest.
ratio_tests <- function(fits) {
  likelihoods <- lapply(fits, stats::logLik)
  npar <- vapply(likelihoods, function(x) as.double(attr(x, "df")), 0)
  deviance <- -2 * vapply(likelihoods, as.double, 0)
  largest <- length(fits)
  statistic <- c(deviance[-largest] - deviance[largest], NA)
  df <- c(npar[largest] - npar[-largest], NA)
  # Less than this is how closely EM converges.
  is_higher <- which(statistic < -0.01)
  if (length(is_higher) > 0) {
    cli::cli_warn(
      c(
        "{quote_names(names(fits)[largest])} fits worse than its special case
         {quote_names(names(fits)[is_higher])}, so it stopped at a local maximum.",
        i = "Fit it again with more {.arg starts} in {.fn cdm_control}."
      ),
      class = c("dualqnet_warning_local_maximum", "dualqnet_warning")
    )
  }
  statistic <- replace(pmax(statistic, 0), is_higher, NA)
  data.frame(
    npar = npar, logLik = -deviance / 2, deviance = deviance,
    AIC = vapply(likelihoods, stats::AIC, 0), BIC = vapply(likelihoods, stats::BIC, 0),
    Chisq = statistic, Df = df,
    `Pr(>Chisq)` = ifelse(df > 0, stats::pchisq(statistic, df, lower.tail = FALSE), NA_real_),
    row.names = names(fits), check.names = FALSE
  )
}
