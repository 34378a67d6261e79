#' Posterior draws of a Bayesian fit
#'
#' Hands every draw that a fit keeps, with its chain, to the posterior package.
#' `posterior::as_draws_df()`, `as_draws_array()`, `summarise_draws()` and their like take a fit
#' too.
#'
#' The sampler runs many short chains, which may sit in different modes. So an R-hat above 1 is
#' expected where a test identifies its skills weakly. A fit's `converged` is judged on what it
#' reports, the students' probabilities averaged over all chains: see [bayes_calibration]. The
#' draws are those of the model itself, without the allowance for misfit that those probabilities
#' have.
#'
#' @param x A fit from [dualqnet()] or [fit_cdm()], whose model is Bayesian. Any other fit gives an
#'   error of class `dualqnet_error_no_draws`.
#' @param ... Not used.
#' @return A `draws_df` with these variables:
#'   * `guess[item]` and `slip[item]`.
#'   * `success[item,skills]`: the chance of a right answer with just those of the item's skills,
#'     such as `success[item07,add+simplify]` or `success[item07,(none)]`.
#'   * `rate[skill]`: the share of the population who have mastered an assessed skill. With both a
#'     hierarchy and too many profiles to list, it comes from 32,768 drawn ones. Groups and
#'     occasions are pooled here and in `share`: `tidy(fit, "rates")` has each one's.
#'   * `share[skills]`: the share with just those skills, where profiles are listed.
#'
#'   Commas and square brackets in a name become `_`, and a name that is a number follows `item` or
#'   `skill`, because posterior would read these as parts of an index.
#' @examplesIf rlang::is_installed("posterior")
#' fit <- fit_cdm(example_responses, example_q)
#' draws <- posterior::as_draws(fit)
#' posterior::summarise_draws(posterior::subset_draws(draws, "rate"))
#' @exportS3Method posterior::as_draws
as_draws.dualqnet_fit <- function(x, ...) { # nolint: object_name_linter.
  rlang::check_dots_empty()
  calibration <- calibration_of(open_fit(x))
  if (!identical(calibration$method, "bayes")) {
    abort_dualqnet(
      c(
        "This fit has no posterior draws.",
        i = "By default, {.fn dualqnet} and {.fn fit_cdm} fit a Bayesian model, which has them."
      ),
      "no_draws"
    )
  }
  model <- calibration$model
  skills <- index_names(colnames(model$test$q), "skill")
  draws <- rbind(item_draws(model, skills), population_draws(model, skills, calibration$assessed))
  draws <- as.data.frame(t(draws))
  draws$.chain <- model$chain
  posterior::as_draws_df(draws)
}

item_draws <- function(model, skills) {
  q <- `colnames<-`(model$test$q, skills)
  items <- index_names(rownames(q), "item")
  ends <- end_cells(model$test)
  cells <- estimated_cells(model)
  held <- unlist(by_item(cells, q, function(rows, held, skills) name_held(held, skills, "+")))
  draws <- success_draws(model)
  success <- function(rows) draws[rows, , drop = FALSE]
  rbind(
    name_variable(success(ends$none), "guess", items),
    name_variable(1 - success(ends$all), "slip", items),
    name_variable(success(cells$row), "success", paste0(items[cells$item], ",", held))
  )
}

population_draws <- function(model, skills, assessed) {
  rates <- t(run_job(rust_mastery_rates(model), "Summing profiles", call = NULL))
  rbind(
    name_variable(rates, "rate", skills)[assessed, , drop = FALSE],
    if (lists_profiles(model)) {
      shares <- model$population$values
      profiles <- list_profiles(model$test$prerequisites, nrow(shares))
      name_variable(shares, "share", name_held(profiles, skills, "+"))
    }
  )
}

# `draws` has a row per index. A skill called "a+b" would share its index with a pair.
name_variable <- function(draws, variable, indices) {
  `rownames<-`(draws, paste0(variable, "[", make.unique(indices), "]"))
}

index_names <- function(names, what) {
  is_number <- !is.na(suppressWarnings(as.numeric(names)))
  make.unique(paste0(ifelse(is_number, what, ""), gsub("[][,]", "_", names)))
}
