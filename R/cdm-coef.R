#' The parameters of a diagnostic model
#'
#' Gives a model's item parameters in one of three forms, or the shares of its profiles.
#'
#' The effects are those of Equation 8 in Tao et al. (2024), the identity-link form of G-DINA: the
#' probability of success is an intercept, plus a main effect for each skill held, plus an
#' interaction for each set of skills held together. The additive models have no interactions, and
#' their effects are on their own scales: the probability for `"acdm"`, its log for `"rrum"` and its
#' logit for `"llm"`.
#'
#' Patterns that a hierarchy rules out are left out, and so are their effects. If `b` needs `a`,
#' the effect `a:b` is all that `b` adds to `a`. So are the patterns that a `calibration` from
#' elsewhere did not estimate; a guess or slip that it lacks is `NA`.
#'
#' @param object A fit from [fit_cdm()], or the model of a simulation.
#' @param type
#'   * `"success"`: the probability of a right answer for each pattern of each item's skills.
#'   * `"guess_slip"`: the probability of a right answer with none of an item's skills, and of a
#'     wrong one with all of them.
#'   * `"effects"`: the intercept, main effects and interactions of each item.
#'   * `"shares"`: the share of the population with each permissible profile. A Bayesian model of
#'     very many skills has none.
#' @param ... Not used.
#' @return A data frame, with these columns for each `type`:
#'   * `"success"`: `item`, `pattern`, `skills` and `estimate`. `pattern` has a digit for each of
#'     the item's skills, in the order of `q`, and `skills` names those held.
#'   * `"guess_slip"`: `item`, `guess` and `slip`.
#'   * `"effects"`: `item`, `term` and `estimate`.
#'   * `"shares"`: `profile`, with a digit for each skill, `skills` and `estimate`.
#'
#'   For a Bayesian fit the estimates are posterior means, and their standard deviations follow in
#'   `sd`, or in `guess_sd` and `slip_sd`.
#' @references
#' Tao et al. (2024). Cognitive
#' diagnosis method via Q-matrix-embedded neural networks. *Applied Sciences*, 14(22), 10380.
#' \doi{10.3390/app142210380}
#' @examples
#' fit <- fit_cdm(example_responses, example_q, model = "gdina")
#' tail(coef(fit))
#' tail(coef(fit, "guess_slip"))
#' tail(coef(fit, "effects"))
#' @importFrom stats coef
#' @export
coef.dualqnet_cdm <- function(object, type = c("success", "guess_slip", "effects", "shares"), ...) {
  rlang::check_dots_empty()
  type <- rlang::arg_match(type)
  fit <- open_fit(object)
  table <- switch(type,
    success = success_table(fit$model),
    guess_slip = guess_slip_table(fit$model),
    effects = effects_table(fit$model, fit$method),
    shares = shares_table(fit$model)
  )
  with_step_columns(table, fit$test$steps)
}

success_table <- function(model) {
  cells <- estimated_cells(model)
  draws <- success_draws(model)[cells$row, , drop = FALSE]
  data.frame(cell_labels(cells, model$test$q), summarise_draws(draws))
}

guess_slip_table <- function(model) {
  q <- model$test$q
  ends <- end_cells(model$test)
  success <- success_draws(model)
  guess <- summarise_draws(success[ends$none, , drop = FALSE])
  slip <- summarise_draws(1 - success[ends$all, , drop = FALSE])
  table <- data.frame(item = rownames(q), guess = guess$estimate, slip = slip$estimate)
  table$guess_sd <- guess$sd
  table$slip_sd <- slip$sd
  table
}

effects_table <- function(model, method) {
  effects <- effects_of(effects_link(method)$linkfun(success_draws(model)), model, method)
  data.frame(effects$labels, summarise_draws(effects$values))
}

# The `labels` and `values` of the effects that add up to `predictors`, which has a row per cell.
effects_of <- function(predictors, model, method) {
  additive <- is_additive(method)
  q <- model$test$q
  cells <- estimated_cells(model)
  items <- by_item(cells, q, function(rows, held, skills) {
    terms <- if (additive) rbind(0, diag(length(skills))) else held
    # A term applies to the patterns that hold all of its skills.
    design <- 1 * (tcrossprod(1 - held, terms) == 0)
    sums <- predictors[cells$row[rows], , drop = FALSE]
    list(
      item = rep(rownames(q)[cells$item[rows[1]]], nrow(terms)),
      term = unname(name_held(terms, skills, ":", none = "(Intercept)")),
      values = if (additive) qr.coef(qr(design), sums) else forwardsolve(design, sums)
    )
  })
  gather <- function(part, join) do.call(join, lapply(items, `[[`, part))
  list(
    labels = data.frame(item = gather("item", c), term = gather("term", c)),
    values = gather("values", rbind)
  )
}

shares_table <- function(model, call = rlang::caller_env()) {
  check_listed(model, "shares of profiles", call)
  shares <- model$population$values
  profiles <- list_profiles(model$test$prerequisites, nrow(shares))
  data.frame(
    profile = profile_names(profiles),
    skills = name_held(profiles, colnames(model$test$q)),
    summarise_draws(shares)
  )
}

# `draws` has a row per parameter. A single draw has no spread to report.
summarise_draws <- function(draws) {
  summary <- list(estimate = nan_to_na(unname(rowMeans(draws))))
  if (ncol(draws) > 1) {
    summary$sd <- unname(sqrt(rowSums((draws - summary$estimate)^2) / (ncol(draws) - 1)))
  }
  summary
}
