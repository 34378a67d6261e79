# The limited-information test of a maximum-likelihood fit.

# M2 factors a matrix with a row for every item and pair of items: 200 MB at this limit.
most_m2_items <- 100
# With gaps, every two such rows are also compared student by student.
most_m2_comparisons <- 5e11

# M2 and RMSEA2 with its 90% interval, for an open fit. If they are NA, `why_not` is a clause that
# says why. Otherwise it is NA.
limited_information <- function(fit, call = rlang::caller_env()) {
  fit <- calibration_of(fit)
  why_not <- why_not_maximum(fit) %||% why_m2_is_out_of_reach(fit)
  if (!is.null(why_not)) {
    return(no_m2(why_not))
  }
  found <- run_job(rust_m2(fit$model, fit$method, fit$observations), "Testing the fit", call)
  if (found$df == 0) {
    return(no_m2("the model has enough parameters to match every item and pair of items"))
  }
  rmsea <- function(noncentrality) sqrt(max(noncentrality, 0) / (found$n_students * found$df))
  list(
    m2 = found$m2,
    df = found$df,
    p_value = stats::pchisq(found$m2, found$df, lower.tail = FALSE),
    rmsea2 = rmsea(found$m2 - found$df),
    rmsea2_lower = rmsea(noncentrality_at(found$m2, found$df, 0.95)),
    rmsea2_upper = rmsea(noncentrality_at(found$m2, found$df, 0.05)),
    why_not = NA_character_
  )
}

no_m2 <- function(why_not) {
  list(
    m2 = NA_real_, df = NA_integer_, p_value = NA_real_,
    rmsea2 = NA_real_, rmsea2_lower = NA_real_, rmsea2_upper = NA_real_, why_not = why_not
  )
}

why_m2_is_out_of_reach <- function(fit) {
  n_items <- nrow(fit$test$q)
  answers <- count_answers(fit$observations)
  comparisons <- choose(n_items + 1, 2)^2 / 2 * length(answers)
  n_answered <- count_items_answered(fit$observations, fit$test)
  has_gaps <- any(n_answered > 0 & n_answered < length(item_names(fit$test)))
  if (is_weighted(fit)) {
    "it does not allow for sampling weights"
  } else if (!is.null(fit$model$cohorts) && has_gaps) {
    "it pools the groups, which is sound only if no answers are missing"
  } else if (has_small_groups(fit)) {
    "the groups have too few students for their shares"
  } else if (n_items > most_m2_items) {
    paste("the test has", n_items, "items, and M2 takes at most", most_m2_items)
  } else if (fit$df > inference_limits$parameters) {
    paste("the model has", fit$df, "parameters, and M2 takes at most", inference_limits$parameters)
  } else if (any(answers < n_items) && comparisons > most_m2_comparisons) {
    "there are too many students and items for M2 to allow for the missing answers"
  }
}

# With fewer students to a share, on average, the shares follow the students and bend the items.
has_small_groups <- function(fit) {
  cohorts <- fit$model$cohorts
  !is.null(cohorts) && sum(has_answers(fit$observations)) < 5 * nrow(cohorts$values)
}

# The noncentrality under which a chi-squared variable is below `statistic` with this `chance`,
# or 0 if even the central one is less likely to be.
noncentrality_at <- function(statistic, df, chance) {
  below <- function(noncentrality) {
    # R's series is slow and inexact this far out, where the distribution is as good as normal.
    if (statistic > 1e5) {
      return(stats::pnorm(statistic, df + noncentrality, sqrt(2 * df + 4 * noncentrality)))
    }
    stats::pchisq(statistic, df, noncentrality)
  }
  if (below(0) <= chance) {
    return(0)
  }
  highest <- statistic + 10 * sqrt(statistic) + 10
  stats::uniroot(function(x) below(x) - chance, c(0, highest), tol = 1e-8)$root
}
