item_table <- function(fit) {
  observed <- run_job(rust_item_statistics(fit$test, fit$observations), "Checking items")
  ends <- success_range(fit)
  items <- data.frame(
    item = rownames(fit$test$q),
    n_answered = observed$answered,
    p_right = nan_to_na(observed$right / observed$answered),
    guess = ends$none,
    slip = 1 - ends$all,
    discrimination = ends$all - ends$none,
    rest_cor = nan_to_na(observed$rest_cor)
  )
  items$note <- item_notes(items, c(observed, list(drifted = drift_of(fit)$item)))
  items
}

# The chance of success in each cell, averaged over draws, or NULL without a diagnostic model.
mean_success <- function(fit) {
  calibration <- calibration_of(fit)
  if (!is.null(calibration)) {
    nan_to_na(unname(rowMeans(success_draws(calibration$model))))
  }
}

success_range <- function(fit) {
  success <- mean_success(fit)
  if (is.null(success)) {
    return(list(none = NA_real_, all = NA_real_))
  }
  lapply(end_cells(fit$test), function(rows) replace(success[rows], !assessed_items(fit), NA))
}

item_problems <- c(
  unseen = "nobody answered it",
  all_right = "everyone got it right",
  all_wrong = "everyone got it wrong",
  alone = "nothing to compare it with",
  miskeyed = "may be miskeyed",
  weak = "measures little",
  drifted = "has drifted since the anchor"
)

item_notes <- function(items, faults) {
  problem <- rep(NA_character_, nrow(items))
  problem[is.na(items$rest_cor)] <- "alone"
  problem[faults$weak] <- "weak"
  problem[faults$drifted] <- "drifted"
  problem[faults$miskeyed] <- "miskeyed"
  problem[items$p_right %in% 0] <- "all_wrong"
  problem[items$p_right %in% 1 & is.na(items$rest_cor)] <- "all_right"
  problem[items$n_answered == 0] <- "unseen"
  unname(item_problems[problem])
}

has_problem <- function(items, problem) {
  items$note %in% item_problems[[problem]]
}

# Every two items are compared student by student, which takes some seconds at this limit.
most_srmsr_comparisons <- 5e11

# The value, and the reason if it is NA.
fit_srmsr <- function(fit) {
  calibration <- calibration_of(fit)
  if (is.null(calibration)) {
    return(list(value = NA_real_, reason = no_model))
  }
  n_items <- nrow(fit$test$q)
  if (n_items > most_correlated_items || nrow(fit$prob) * n_items^2 > most_srmsr_comparisons) {
    return(list(value = NA_real_, reason = "there are too many pairs of answers to compare"))
  }
  value <- run_job(rust_srmsr(calibration$model, fit$observations), "Checking the fit")
  list(
    value = value %||% NA_real_,
    reason = if (is.null(value)) "no two items have varying answers from the same students"
  )
}

# Groups of skills that exactly the same items need.
twin_skills <- function(q) {
  columns <- profile_names(t(q))
  groups <- unname(split(colnames(q), match(columns, columns)))
  groups[lengths(groups) > 1]
}

# For each skill that no item needs without certain others, those others. Twins are left out.
shadowed_skills <- function(q) {
  together <- crossprod(q)
  within <- together == diag(together)
  within <- within & !t(within)
  shadows <- lapply(seq_len(ncol(q)), function(skill) colnames(q)[within[skill, ]])
  names(shadows) <- colnames(q)
  shadows[lengths(shadows) > 0]
}
