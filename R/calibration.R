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
    source <- gdina_calibration(calibration, rownames(input$test$q), call)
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
  places <- lapply(c(item = 1, skill = 2), function(side) {
    line_up(
      dimnames(test$q)[[side]], dimnames(theirs)[[side]], c("item", "skill")[side],
      "calibration", call,
      n_available = dim(theirs)[side], class = "calibration"
    )
  })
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

abort_calibration <- function(problem, call) {
  abort_dualqnet(
    c("{.arg calibration} must be a model of the same items, skills and hierarchy.", x = problem),
    "calibration", call,
    .envir = parent.frame()
  )
}
