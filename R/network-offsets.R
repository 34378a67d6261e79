# The network sees answers alone. A group enters as an offset to each of its output logits.

# The calibration's `observations` without their groups and occasions, and its `prob` for those.
pooled_scores <- function(calibration, call) {
  observations <- without_context(calibration$observations)
  model <- calibration$model
  is_pooled <- is.null(model$cohorts)
  prob <- if (is_pooled) calibration$prob else score_model(model, observations, call)$prob
  list(observations = observations, prob = prob)
}

# Groups by skills, in the order of the blueprint's groups. NULL unless the fit has only groups.
group_offsets <- function(calibration, pooled, call) {
  groups <- calibration$observations$context$group
  if (!is.null(groups) && identical(calibration$model$cohorts$n_occasions, 1L)) {
    rust_value(rust_group_offsets(groups, calibration$prob, pooled), call)
  }
}

with_offsets <- function(prob, offsets, observations) {
  rows <- if (!is.null(offsets)) which(!is.na(observations$context$group))
  if (length(rows) > 0) {
    own <- offsets[observations$context$group[rows], , drop = FALSE]
    prob[rows, ] <- stats::plogis(stats::qlogis(prob[rows, , drop = FALSE]) + own)
  }
  prob
}
