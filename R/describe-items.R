item_table <- function(fit) {
  observed <- run_job(rust_item_statistics(fit$observations, NULL), "Checking items")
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
  items$note <- item_notes(items, fit)
  items
}

# The chance of success in each cell, averaged over draws, or NULL without a diagnostic model.
mean_success <- function(fit) {
  calibration <- calibration_of(fit)
  if (!is.null(calibration)) {
    nan_to_na(unname(rowMeans(calibration$model$success)))
  }
}

success_range <- function(fit) {
  success <- mean_success(fit)
  if (is.null(success)) {
    return(list(none = NA_real_, all = NA_real_))
  }
  lapply(end_cells(fit$test), function(rows) success[rows])
}

item_problems <- c(
  unseen = "nobody answered it",
  all_right = "everyone got it right",
  all_wrong = "everyone got it wrong",
  alone = "nothing to compare it with",
  miskeyed = "may be miskeyed",
  weak = "measures little"
)

# With 28 students, an item whose true correlation is 0.35 falls below the first bound about one
# time in seven, and below the second about one time in a hundred.
weak_correlation <- 0.15
miskeyed_correlation <- -0.1
fewest_answers <- 10

# A model that keeps guess below 1 - slip hides a reversed key; the correlation cannot.
item_notes <- function(items, fit) {
  r <- items$rest_cor
  n <- items$n_answered
  low <- which(n >= fewest_answers & r < weak_correlation)
  # Among many loosely related skills, a sound item has little to do with the whole test.
  doubtful <- setdiff(low, low[which(related_correlations(fit, low) >= weak_correlation)])
  problem <- rep(NA_character_, nrow(items))
  problem[doubtful] <- ifelse(r[doubtful] < miskeyed_correlation, "miskeyed", "weak")
  problem[is.na(r)] <- "alone"
  problem[items$p_right %in% 0] <- "all_wrong"
  problem[items$p_right %in% 1] <- "all_right"
  problem[n == 0] <- "unseen"
  unname(item_problems[problem])
}

# The correlation of each of `items` with the total of the others that share a skill with it.
related_correlations <- function(fit, items) {
  q <- fit$test$q
  vapply(items, function(item) {
    related <- union(item, which(q %*% q[item, ] > 0))
    run_job(rust_item_statistics(fit$observations, related), "Checking items")$rest_cor[1]
  }, 0)
}

# The value, and the reason if it is NA.
fit_srmsr <- function(fit) {
  calibration <- calibration_of(fit)
  if (is.null(calibration)) {
    return(list(value = NA_real_, reason = no_model))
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
