# A model fitted elsewhere, as a "dualqnet_cdm" fit to the students, items and skills of `input`.
as_calibration <- function(calibration, input, call = rlang::caller_env(), has_anchor = FALSE) {
  if (has_anchor) {
    abort_dualqnet("Give {.arg calibration} or {.arg anchor}, not both.", "argument", call)
  }
  if (inherits(calibration, "dualqnet_cdm")) {
    source <- open_fit(calibration, call)
    if (is_fit_to(source, input)) {
      source[names(input)] <- input
      return(source)
    }
    source$model <- with_assessed(source$model, source$assessed)
    source$model$cohorts <- NULL
  } else if (inherits(calibration, "GDINA")) {
    source <- gdina_calibration(calibration, item_names(input$test), call)
  } else {
    abort_argument(calibration, "a fit from `fit_cdm()` or `GDINA::GDINA()`", "calibration", call)
  }
  check_no_context(input, call)
  model <- line_up_model(source$model, input$test, call)
  observations <- input$observations
  assessed <- replace(assessed_by(input$test, observations), model$scoring$assessed, TRUE)
  model <- with_assessed(model, assessed)
  by_answers <- score_model(model, with_labels(observations, NULL), call)
  scores <- if (is.null(observations$labels)) by_answers else score_model(model, observations, call)
  new_fit(
    "dualqnet_cdm", source$method, input, scores$prob,
    model = model,
    log_lik = if (lists_profiles(model)) sum(by_answers$log_lik) else NA_real_,
    df = source$df,
    converged = source$converged,
    iterations = source$iterations,
    assessed = assessed
  )
}

# Whether its scores and certainty come from these answers and from nothing else.
is_fit_to <- function(fit, input) {
  identical(fit$test, input$test) && has_same_answers(fit$observations, input$observations) &&
    is.null(fit$observations$labels) && is.null(input$observations$labels) &&
    identical(fit$observations$context, input$observations$context)
}

check_no_context <- function(input, call) {
  roles <- names(input$blueprint$context$columns)
  if (length(roles) > 0) {
    abort_dualqnet(
      c(
        "{.arg calibration} fixes how common the skills are, so it cannot follow {.arg {roles}}.",
        i = "Give the earlier fit as {.arg anchor}, which keeps only its items."
      ),
      "calibration", call
    )
  }
}

# The same model of `test`, whose items and skills may come in another order. A profile that the
# model leaves out gets no students. One that it has must be permissible.
line_up_model <- function(model, test, call) {
  theirs <- model$test$q
  items <- line_up_items(item_names(test), model$test, "calibration", call)
  differs <- differ_in_steps(test, model$test, items)
  if (any(differs)) {
    abort_calibration("Its steps differ for {quote_names(item_names(test)[differs])}.", call)
  }
  places <- list(item = rows_of_items(model$test, items), skill = line_up(
    colnames(test$q), colnames(theirs), "skill", "calibration", call,
    n_available = ncol(theirs), class = "calibration"
  ))
  differs <- rowSums(theirs[places$item, places$skill, drop = FALSE] != test$q) > 0
  if (any(differs)) {
    abort_calibration("Its Q-matrix differs for {quote_names(rownames(test$q)[differs])}.", call)
  }
  outcome <- rust_line_up_model(model, places$item, places$skill, test$prerequisites)
  draws <- rust_value(outcome, call)
  if (is.null(draws)) {
    abort_calibration("Its permissible profiles are not those of {.arg hierarchy}.", call)
  }
  model_of_draws(test, draws)
}

# The number of each of `items` in the `test` of the argument `arg`.
line_up_items <- function(items, test, arg, call) {
  n_items <- sum(steps_of(test)$from == 0)
  line_up(items, item_names(test), "item", arg, call, n_available = n_items, class = arg)
}

abort_calibration <- function(problem, call) {
  abort_dualqnet(
    c("{.arg calibration} must be a model of the same items, skills and hierarchy.", x = problem),
    "calibration", call,
    .envir = parent.frame()
  )
}
