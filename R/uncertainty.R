# How uncertain a fit's item parameters are.

# The information matrix has a row and a column per parameter, and every student adds to each entry.
inference_limits <- list(parameters = 2500, cells = 5000, work = 3e11)

# A list with an element or a row for each parameter of this `type`:
#   item, name  its item, and its own name
#   estimate    as in coef()
#   root        a matrix whose rows' products are the covariances
#   note        why it has no standard error, or NA
# A Bayesian fit also has its `draws`, and `range` holds the values that a parameter can take.
item_uncertainty <- function(fit, type, call = rlang::caller_env()) {
  fit <- calibration_of(fit)
  why_not <- if (!identical(fit$method, "bayes")) why_not_maximum(fit)
  if (!is.null(why_not)) {
    abort_dualqnet(
      c("There are no standard errors or intervals: {why_not}.", i = "Use {.fn fit_cdm}."),
      "no_uncertainty", call
    )
  }
  link <- effects_link(if (type == "effects") fit$method else "gdina")
  predictors <- link$linkfun(fit$model$success)
  found <- parameters_of(predictors, fit, type)
  found$estimate <- unname(rowMeans(found$values))
  found$range <- if (type == "effects") c(-Inf, Inf) else c(0, 1)
  if (fit$method == "bayes") {
    return(c(found, posterior_spread(found$values)))
  }
  cells <- sampling_spread(fit, call)
  # Parameters are linear in the predictors, so a change in those passes straight through.
  unchanged <- c(parameters_of(0 * predictors, fit, type)$values)
  passed_on <- function(changes) parameters_of(changes, fit, type)$values - unchanged
  depends_on <- function(rows) {
    changes <- outer(seq_along(predictors), c(0, rows), `==`) * 1
    rowSums(abs(passed_on(changes))) > 1e-9
  }
  root <- passed_on(cells$root / link$mu.eta(c(predictors)))
  note <- rep(NA_character_, nrow(root))
  note[depends_on(cells$vague)] <- "The answers say almost nothing about it."
  note[depends_on(cells$bounded)] <- if (type == "effects") {
    "It rests on a probability that is on its bound of 0 or 1."
  } else {
    "The estimate is on its bound of 0 or 1."
  }
  note[rowSums(root^2) < 1e-20] <- "The model fixes it at 0."
  note[depends_on(cells$unidentified)] <- if (sum(has_answers(fit$observations)) <= fit$df) {
    "It is not identified: the model has at least as many parameters as students."
  } else {
    "It is not identified: these answers cannot separate it from the other parameters."
  }
  c(found, list(root = root, note = note))
}

# The `item`, `name` and `values` of the parameters that follow from a matrix with a row per cell.
parameters_of <- function(by_cell, fit, type) {
  q <- fit$test$q
  named <- function(item, label, values) {
    owner <- steps_of(fit$test)$item[match(item, rownames(q))]
    list(item = owner, name = paste(item, label, sep = ":"), values = unname(values))
  }
  if (type == "effects") {
    effects <- effects_of(by_cell, fit$model, fit$method)
    return(named(effects$labels$item, effects$labels$term, effects$values))
  }
  if (type == "guess_slip") {
    ends <- end_cells(fit$test)
    values <- by_cell[c(rbind(ends$none, ends$all)), , drop = FALSE]
    values[c(FALSE, TRUE), ] <- 1 - values[c(FALSE, TRUE), ]
    return(named(rep(rownames(q), each = 2), c("guess", "slip"), values))
  }
  cells <- estimated_cells(fit$model)
  labels <- cell_labels(cells, q)
  named(labels$item, labels$pattern, by_cell[cells$row, , drop = FALSE])
}

posterior_spread <- function(draws) {
  note <- rep(NA_character_, nrow(draws))
  note[is.na(draws[, 1])] <- "The model has no estimate of it."
  if (ncol(draws) < 20) {
    note[] <- "The sampler kept too few draws. Raise `max_iterations` in `cdm_control()`."
  }
  list(draws = draws, root = (draws - rowMeans(draws)) / sqrt(max(ncol(draws) - 1, 1)), note = note)
}

# The `root` of the cells' covariance, and the rows in which it is not to be trusted.
sampling_spread <- function(fit, call) {
  success <- c(fit$model$success)
  advice <- "{.code fit_cdm(model = \"bayes\")} gives intervals at any size."
  check <- function(size, limit, what) {
    check_size(size, inference_limits[[limit]], paste("For standard errors,", what), advice, call)
  }
  check(fit$df, "parameters", "the number of parameters")
  check(length(success), "cells", "the number of the items' patterns")
  check(as.double(fit$df)^2 * nrow(fit$prob), "work", "students times parameters squared")
  spread <- run_job(rust_spread(fit$model, fit$method, fit$observations), "Finding errors", call)
  # EM keeps probabilities 0.0001 from 0 and 1, and may stop just short of that.
  spread$bounded <- which(pmin(success, 1 - success) < 1.1e-4)
  # Nothing between 0 and 1 can have a standard deviation above a half.
  spread$vague <- which(rowSums(spread$root^2) > 0.5^2)
  spread
}

# For the result of item_uncertainty().
interval_table <- function(uncertainty, level) {
  tails <- c(1 - level, 1 + level) / 2
  errors <- sqrt(rowSums(uncertainty$root^2))
  ends <- if (is.null(uncertainty[["draws"]])) {
    ends <- uncertainty$estimate + outer(errors, stats::qnorm(tails))
    pmin(pmax(ends, uncertainty$range[1]), uncertainty$range[2])
  } else {
    # Of R's rules, this one leaves the stated share of the posterior outside, on average.
    t(apply(uncertainty$draws, 1, stats::quantile, tails, na.rm = TRUE, names = FALSE, type = 6))
  }
  table <- data.frame(std.error = errors, conf.low = ends[, 1], conf.high = ends[, 2])
  table[!is.na(uncertainty$note), ] <- NA
  table$note <- uncertainty$note
  table
}

check_level <- function(x, arg = rlang::caller_arg(x), call = rlang::caller_env()) {
  if (!is_number(x, 0, 1) || x %in% 0:1) {
    abort_argument(x, "a number between 0 and 1, such as 0.95", arg, call)
  }
  invisible(x)
}
