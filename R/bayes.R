# `anchor` is from prepare_anchor().
fit_bayes <- function(input, control, call = rlang::caller_env(), anchor = NULL) {
  observations <- input$observations
  started <- rust_fit_bayes(input$test, observations, anchor, control)
  found <- run_job(started, "Calibrating", call)
  if (!found$converged) {
    warn_unconverged("The sampler", found$sweeps, sampler_advice(found$sweeps))
  }
  dimnames(found$rate_interval) <- list(colnames(input$test$q), c("lower", "upper"))
  fit <- new_fit(
    "dualqnet_cdm", "bayes", input, found$prob,
    model = model_of_draws(input$test, found$draws),
    # With labels it would be the likelihood of those too.
    log_lik = if (is.null(observations$labels)) nan_to_na(found$log_lik) else NA_real_,
    df = NA_real_,
    converged = found$converged,
    iterations = found$sweeps,
    control = control,
    certainty = list(
      profile = found$confidence, rate_interval = found$rate_interval, doubts = found$doubts
    )
  )
  fit$cohort_rates <- if (!is.null(fit$model$cohorts)) found$rates
  fit$anchored <- if (!is.null(anchor)) !is.na(anchor$items)
  fit$drift <- if (!is.null(anchor)) find_drift(fit, anchor, call)
  prob <- fill_unknown(fit$prob, observations, fit$model)
  fit$certainty <- judge_classes(fit, prob, call)
  fit$prob <- prob
  fit
}

# How far to trust the classes of `prob`, under a `judge`: a Bayesian fit to the same students.
judge_classes <- function(judge, prob, call = rlang::caller_env()) {
  own <- classify(judge$prob, judge$test$prerequisites)
  classes <- if (identical(prob, judge$prob)) own else classify(prob, judge$test$prerequisites)
  judged <- rust_value(rust_judge_classes(classes, judge$prob, own), call)
  certainty <- judge$certainty
  certainty$skill <- rlang::set_names(judged$accuracy, colnames(judge$prob))
  # The judge already knows its confidence wherever its own class is the same.
  other <- judged$differing
  if (length(other) > 0) {
    students <- select_students(judge$observations, other)
    classes <- classes[other, , drop = FALSE]
    certainty$profile[other] <- confidence_in(judge$model, students, classes, call)
  }
  certainty
}

# As judge_classes(), with a `calibration` from elsewhere. A Bayesian one allows for its own
# uncertainty and knows more than these students can tell, so it speaks for the classes. A point
# estimate speaks only for the skills that the judge knows nothing about, which have no interval.
judge_with_calibration <- function(judge, calibration, prob, call) {
  certainty <- judge_classes(judge, prob, call)
  # The fit may not keep its judge, whose probabilities this needs.
  certainty$consistency <- consistency_of(judge$prob, call)
  borrowed <- calibration$assessed & !judge$assessed
  certainty$rate_interval[borrowed, ] <- NA
  knows_more <- is.null(calibration$certainty) && calibration$method %in% c("bayes", "true")
  spoken_for <- if (knows_more) calibration$assessed else borrowed
  if (!any(spoken_for)) {
    return(certainty)
  }
  classes <- classify(prob, judge$test$prerequisites)
  judged <- rust_value(rust_judge_classes(classes, calibration$prob, classes), call)
  certainty$skill[spoken_for] <- judged$accuracy[spoken_for]
  certainty$consistency[spoken_for] <- consistency_of(calibration$prob, call)[spoken_for]
  confidence <- function(skills) {
    confidence_in(with_assessed(calibration$model, skills), judge$observations, classes, call)
  }
  whole <- confidence(calibration$assessed)
  certainty$profile <- if (knows_more) {
    whole
  } else {
    # The chance that the borrowed skills are right, given that the others are.
    certainty$profile * pmin(whole / pmax(confidence(judge$assessed), .Machine$double.xmin), 1)
  }
  certainty
}

consistency_of <- function(prob, call = rlang::caller_env()) {
  rust_value(rust_consistency(prob), call)
}
