#' Fit a cognitive diagnostic model
#'
#' Estimates how likely each item is to be answered correctly with each pattern of its skills, and
#' how common each profile of skills is. The Bayesian calibration is the more accurate on a small
#' class. The other six models are the classical ones, fitted by maximum likelihood.
#'
#' @section Models:
#' * `"bayes"`: items share information through their priors, and results carry the uncertainty of
#'   the item parameters. See [bayes_calibration].
#' * `"gdina"`: a free probability for every pattern of an item's skills (de la Torre, 2011).
#' * `"dina"`: one probability with all of an item's skills, and one without (Junker and Sijtsma,
#'   2001).
#' * `"dino"`: one probability with any of them, and one with none (Templin and Henson, 2006).
#' * `"acdm"`: an intercept, plus an effect for each skill held (de la Torre, 2011).
#' * `"rrum"`: the same on the log scale, so that each skill multiplies the probability. This is
#'   the reduced reparameterised unified model (de la Torre, 2011).
#' * `"llm"`: the same on the logit scale, so that each skill multiplies the odds. This is the
#'   linear logistic model (de la Torre, 2011).
#'
#' @section Maximum likelihood:
#' Every permissible profile has a free share. As in the GDINA package, probabilities stay between
#' 0.0001 and 0.9999 and need not rise with every skill, so deviances and numbers of parameters
#' can be compared with that package's. A missing answer is left out of the likelihood.
#'
#' The EM algorithm is accelerated by squared extrapolation (Varadhan and Roland, 2008), and keeps
#' an extrapolation only if it raises the likelihood. A fit that has not converged gives a warning
#' of class `dualqnet_warning_convergence`.
#'
#' The likelihood often has several local maxima, so EM sets out from several starts, and takes
#' the first and the most promising others to convergence. That makes a higher maximum likely, not
#' certain: raise `starts` to look further. With `starts = 1` it runs once, as `GDINA::GDINA()`
#' does. All starts have equal shares, so profiles that the items cannot tell apart keep equal
#' shares. A profile that no student needs can end with a share of exactly 0.
#'
#' The likelihood cannot always tell a skill from its absence. If the masters of a skill come out
#' worse at its items than otherwise equal students, the two labels are swapped back where that
#' leaves the likelihood unchanged. Elsewhere such a start loses to any other, and if all end
#' that way there is a warning of class `dualqnet_warning_reversed_skill`.
#'
#' These six models list every permissible profile, and take up to 32,768 of them (15 skills
#' without a hierarchy), 12 skills an item and 2,000 items. Items times profiles may be at most
#' 8,388,608, which is 256 items at 15 skills. For every model, students times skills may be at
#' most 100 million.
#'
#' @section Maximum likelihood with groups and weights:
#' With `group`, the items are common and each group has free shares, as in GDINA's multiple-group
#' model. Nothing is pooled, so a small group's shares are fitted to its very students, and their
#' probabilities are too sure: for classes, use the Bayesian model. Groups times profiles may be at
#' most 2,097,152. [anova()][anova.dualqnet_fit] tests whether groups differ.
#'
#' With `weights`, each student's log-likelihood counts by their weight, scaled to average 1. That
#' is a pseudo-likelihood: standard errors allow for it, and there is no AIC, BIC, `anova()` or M2.
#' `time` and `anchor` need the Bayesian model.
#'
#' @inheritParams dualqnet_input
#' @param model The model: see below.
#' @param hierarchy Prerequisites among the skills, from [skill_hierarchy()], or `NULL` for none.
#' @param control Settings from [cdm_control()].
#' @return A fit of class `dualqnet_cdm`. Use [predict()][predict.dualqnet_fit] for the
#'   skills of students, [coef()][coef.dualqnet_cdm] for the parameters and
#'   [confint()][confint.dualqnet_fit] for their intervals, [logLik()][logLik.dualqnet_cdm],
#'   `AIC()`, `BIC()` and [anova()][anova.dualqnet_fit] to compare models, and
#'   [simulate()][simulate.dualqnet_cdm] for new data.
#' @references
#' de la Torre, J. (2011). The generalized DINA model framework. *Psychometrika*, 76, 179-199.
#'
#' Junker, B. W. and Sijtsma, K. (2001). Cognitive assessment models with few assumptions, and
#' connections with nonparametric item response theory. *Applied Psychological Measurement*, 25,
#' 258-272.
#'
#' Templin, J. L. and Henson, R. A. (2006). Measurement of psychological disorders using cognitive
#' diagnosis models. *Psychological Methods*, 11, 287-305.
#'
#' Varadhan, R. and Roland, C. (2008). Simple and globally convergent methods for accelerating the
#' convergence of any EM algorithm. *Scandinavian Journal of Statistics*, 35, 335-353.
#' @examples
#' gdina <- fit_cdm(example_responses, example_q, model = "gdina")
#' dina <- fit_cdm(example_responses, example_q, model = "dina")
#' AIC(gdina, dina)
#' head(predict(gdina))
#' @export
fit_cdm <- function(responses, q,
                    model = c("bayes", "gdina", "dina", "dino", "acdm", "rrum", "llm"),
                    hierarchy = NULL, id = NULL, missing = NULL, control = cdm_control(),
                    group = NULL, time = NULL, weights = NULL, anchor = NULL, max_score = NULL) {
  call <- rlang::current_env()
  model <- rlang::arg_match(model)
  check_control(control, "dualqnet_cdm_control", "cdm_control")
  context <- context_columns(group, time, weights)
  if (model != "bayes") {
    check_em_takes(c(names(context), if (!is.null(anchor)) "anchor"), call)
  }
  data <- prepare_data(responses, q, id, missing, context, max_score, call)
  data <- with_steps_of(anchor, data, "anchor", call)
  prerequisites <- prepare_hierarchy(hierarchy, colnames(data$q), call = call)
  check_limits(data$q, model, prerequisites, call = call)
  input <- new_input(data, prerequisites, call = call)
  if (model == "bayes") {
    return(fit_bayes(input, control, call, prepare_anchor(anchor, input, call)))
  }
  fit_em(input, model, control, call)
}

check_em_takes <- function(arguments, call) {
  refused <- intersect(arguments, c("time", "anchor"))
  if (length(refused) > 0) {
    abort_dualqnet(
      c("Maximum likelihood does not take {.arg {refused}}.", i = "Use {.code model = \"bayes\"}."),
      "argument", call
    )
  }
}

#' Settings for fitting a diagnostic model
#'
#' The defaults suit most data. A fit depends only on its data and these settings: it leaves R's
#' random numbers alone, and the order of the students and the number of threads change nothing.
#'
#' @param seed A whole number that fixes the random starts of EM and the Bayesian sampler's draws.
#' @param tolerance When to stop, or `NULL` for the model's own default. EM stops when a step
#'   moves no probability or share by more than this, by default `1e-6`, or `1e-5` with more than
#'   128 permissible profiles. For the sampler, see [bayes_calibration].
#' @param max_iterations The most EM steps from one start (by default 5,000) or the most sweeps of
#'   the sampler over all its chains. `NULL` is the model's own default.
#' @param starts The number of starting points for EM. The first is fixed, and the others are
#'   random. `NULL` gives 16, but 4 with more than 128 permissible profiles, and 8 with 1,000 or
#'   more students in at most 8 profiles. The Bayesian calibration does not use it.
#' @return A list of class `dualqnet_cdm_control`, for the `control` argument of [fit_cdm()].
#' @examples
#' once <- fit_cdm(example_responses, example_q, "gdina", control = cdm_control(starts = 1))
#' logLik(once)
#' @export
cdm_control <- function(seed = 1, tolerance = NULL, max_iterations = NULL, starts = NULL) {
  check_whole(seed, min = -Inf)
  if (!is.null(tolerance)) {
    check_number(tolerance, min = 0, max = 1)
  }
  if (!is.null(max_iterations)) {
    check_whole(max_iterations)
  }
  if (!is.null(starts)) {
    check_whole(starts, max = 1000)
  }
  structure(
    list(seed = seed, tolerance = tolerance, max_iterations = max_iterations, starts = starts),
    class = "dualqnet_cdm_control"
  )
}

em_models <- c("gdina", "dina", "dino", "acdm", "rrum", "llm")

# The scale on which each additive model adds its effects.
additive_links <- c(acdm = "identity", rrum = "log", llm = "logit")

is_additive <- function(method) {
  method %in% names(additive_links)
}

effects_link <- function(method) {
  stats::make.link(if (is_additive(method)) additive_links[[method]] else "identity")
}

# Why the theory of maximum likelihood does not apply to a calibration, or NULL if it does.
why_not_maximum <- function(fit) {
  if (is.null(fit)) {
    no_model
  } else if (nrow(fit$prob) == 0) {
    "this model holds no students"
  } else if (fit$method == "bayes") {
    "this model is Bayesian, and not fitted by maximum likelihood"
  } else if (!fit$method %in% em_models || is.null(fit[["control"]])) {
    "this model was made elsewhere and only applied to these students"
  }
}

fit_em <- function(input, model, control, call = rlang::caller_env()) {
  test <- input$test
  n_profiles <- nrow(list_profiles(test$prerequisites))
  check_em_groups(input, n_profiles, call)
  control <- with_em_defaults(control, length(input$observations$ids), n_profiles)
  found <- run_job(rust_fit_em(test, input$observations, model, control), "Fitting", call)
  if (!found$converged) {
    warn_unconverged("EM", found$iterations, "Raise `max_iterations` in `cdm_control()`.")
  }
  if (length(found$reversed) > 0) {
    warn_reversed(colnames(test$q)[found$reversed])
  }
  new_fit(
    "dualqnet_cdm", model, input, found$prob,
    model = model_of_draws(test, found$draws),
    log_lik = found$log_lik,
    df = found$df,
    converged = found$converged,
    iterations = found$iterations,
    control = control
  )
}

# Every start of EM keeps several copies of the shares.
most_free_shares <- 2^21

check_em_groups <- function(input, n_profiles, call) {
  check_size(
    as.double(cohort_shape(input$blueprint)[["groups"]]) * n_profiles, most_free_shares,
    "For maximum likelihood, groups times profiles", "Use {.code model = \"bayes\"}.", call
  )
  check_has_weight(input$observations, call)
}

with_em_defaults <- function(control, n_students, n_profiles) {
  # With many profiles a step is dear, and the last digits of their shares mean little.
  is_large <- n_profiles > 128
  # Here 8 starts miss a higher maximum less often than 16 do elsewhere: see docs/accuracy.md.
  has_few_maxima <- n_profiles <= 8 && n_students >= 1000
  control$tolerance <- control$tolerance %||% if (is_large) 1e-5 else 1e-6
  control$starts <- control$starts %||% if (is_large) 4 else if (has_few_maxima) 8 else 16
  control$max_iterations <- control$max_iterations %||% 5000
  control
}

warn_unconverged <- function(method, iterations, advice) {
  cli::cli_warn(
    c("{method} had not converged after {iterations} iteration{?s}.", i = "{advice}"),
    class = c("dualqnet_warning_convergence", "dualqnet_warning")
  )
}

warn_reversed <- function(skills) {
  cli::cli_warn(
    c(
      "Students classed as masters of {quote_names(skills)} do worse than the others.",
      i = "Check how the items are scored and what the Q-matrix says that they need. On a small
           class, use {.code model = \"bayes\"}."
    ),
    class = c("dualqnet_warning_reversed_skill", "dualqnet_warning")
  )
}
