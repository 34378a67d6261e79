# What the critic doubts, and whether the estimates settled.

# The probability that an entry of Q is wrong, the share of students who break the hierarchy, and
# the share of a skill's labels that are wrong, above which each is pointed out.
doubt_bounds <- c(q = 0.8, hierarchy = 0.05, labels = 0.15)

# The doubted `entries` of Q, the likeliest first, and the numbers of the skills whose `hierarchy`
# or `labels` are doubted. A fit without a critic has none.
find_doubts <- function(fit) {
  doubts <- fit[["certainty"]]$doubts
  q <- fit$test$q
  cells <- which(doubts$q > doubt_bounds[["q"]])
  cells <- cells[order(-as.double(doubts$q[cells]))]
  list(
    entries = data.frame(item = row(q)[cells], skill = col(q)[cells], is_listed = q[cells] == 1),
    hierarchy = which(doubts$hierarchy > doubt_bounds[["hierarchy"]]),
    labels = which(doubts$labels > doubt_bounds[["labels"]])
  )
}

doubt_sentences <- function(fit) {
  doubts <- find_doubts(fit)
  skills <- colnames(fit$test$q)
  c(
    if (nrow(doubts$entries) > 0) q_doubt_sentence(doubts$entries, fit$test$q),
    if (length(doubts$hierarchy) > 0) {
      paste0(
        "The data doubt the hierarchy: students seem to master ",
        quote_names(skills[doubts$hierarchy]), " without the prerequisites."
      )
    },
    if (length(doubts$labels) > 0) {
      paste0(
        "The data doubt the known labels of ", quote_names(skills[doubts$labels]),
        ", which expected accuracy still counts as right."
      )
    }
  )
}

q_doubt_sentence <- function(entries, q, most = 3) {
  shown <- utils::head(entries, most)
  pairs <- paste(
    vapply(rownames(q)[shown$item], quote_names, ""),
    ifelse(shown$is_listed, "seems not to need", "seems also to need"),
    vapply(colnames(q)[shown$skill], quote_names, "")
  )
  rest <- if (nrow(entries) > most) paste("and", nrow(entries) - most, "more")
  listed <- paste(c(pairs, rest), collapse = "; ")
  paste0("The data doubt the Q-matrix: ", listed, ". check_q() says more.")
}

# Ability is worth a note when it adds this much to a logit, and has cost some skill this much.
notable_ability <- 0.4
notable_sharpness <- 0.9

ability_sentence <- function(fit) {
  sharpness <- calibration_of(fit)$model$scoring$sharpness
  effect <- fit[["certainty"]]$doubts$ability_effect
  if (isTRUE(effect > notable_ability) && any(sharpness < notable_sharpness)) {
    paste(
      "Answers depend on general ability beyond the skills.",
      "The probabilities and expected accuracy allow for that."
    )
  }
}

is_unsettled <- function(fit) {
  isFALSE(calibration_of(fit)$converged)
}

convergence_sentence <- function(fit) {
  if (is_unsettled(fit)) {
    paste(
      "The estimates had not settled when the fit stopped, so treat them as rough.",
      convergence_advice(calibration_of(fit))
    )
  }
}

convergence_advice <- function(calibration) {
  # Only a model that was fitted to these students keeps its settings.
  if (is.null(calibration[["control"]])) {
    "Fit the calibration again with more iterations."
  } else if (calibration$method == "bayes") {
    sampler_advice(calibration$iterations)
  } else {
    "Raise `max_iterations` in cdm_control()."
  }
}

# Enough sweeps for several chains of full length, however few the last fit was allowed.
fewest_advised_sweeps <- 5000

sampler_advice <- function(sweeps) {
  more <- format(signif(max(4 * sweeps, fewest_advised_sweeps), 2), scientific = FALSE)
  paste0(
    "Allow more sweeps over all chains: give `cdm_control(max_iterations = ", more, ")` to ",
    "fit_cdm() as `control`, or to dualqnet() as `control = dualqnet_control(calibration = ...)`. ",
    "If that does not help, the test barely identifies some skills."
  )
}
