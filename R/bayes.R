# Beyond this Monte Carlo error in the mastery rates, another seed could tell a different story.
settled_error <- 0.03
# Shorter chains cannot estimate that error.
fewest_sweeps <- 20

# `labels` is NULL, or a students-by-skills matrix of 0, 1 and NA.
fit_bayes <- function(data, prerequisites, control, labels = NULL, call = rlang::caller_env()) {
  started <- rust_fit_bayes(data$responses, labels, data$q, prerequisites, control)
  found <- run_job(started, "Calibrating", call)
  dimnames(found$rate_interval) <- list(colnames(data$q), c("lower", "upper"))
  fit <- new_fit(
    "dualqnet_cdm", "bayes", data, prerequisites, found$prob,
    model = found$model,
    # With labels it would be the likelihood of those too.
    log_lik = if (is.null(labels)) nan_to_na(found$log_lik) else NA_real_,
    df = NA_real_,
    converged = isTRUE(found$error <= settled_error) && found$sweeps >= fewest_sweeps,
    iterations = found$sweeps,
    control = control,
    labels = labels,
    certainty = list(profile = found$confidence, rate_interval = found$rate_interval)
  )
  prob <- fill_with_rates(fit$prob, !is_informed(data$responses, labels))
  fit$certainty <- judge_classes(fit, prob, labels, call)
  fit$prob <- prob
  fit
}

# How far to trust the classes of `prob`, under a Bayesian fit to the same students.
judge_classes <- function(bayes, prob, labels, call = rlang::caller_env()) {
  judged <- rust_value(rust_judge_classes(prob, bayes$prob, bayes$prerequisites))
  certainty <- bayes$certainty
  certainty$skill <- rlang::set_names(judged$accuracy, colnames(bayes$prob))
  # The Bayesian fit already knows its confidence wherever its own class is the same.
  other <- judged$differing
  if (length(other) > 0) {
    rows <- bayes$data$responses[other, , drop = FALSE]
    classes <- classify(prob[other, , drop = FALSE], bayes$prerequisites)
    started <- rust_class_confidence(bayes, rows, labels[other, , drop = FALSE], classes)
    certainty$profile[other] <- run_job(started, "Scoring", call)
  }
  certainty
}
