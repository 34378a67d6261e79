# Shared items that no longer work as they did in an anchor. The statistic is that of check_dif().

# A smaller drift, in logits, is a trifle.
least_drift <- 0.8

# The answers behind each item of an anchor that is one estimate. Draws show their own uncertainty.
answers_behind <- function(earlier) {
  if (earlier$method %in% c("bayes", "true")) {
    return(rep(Inf, nrow(earlier$test$q)))
  }
  counts <- rust_value(rust_count_by_item(earlier$observations), NULL)
  # A scorer has kept no count, so it is trusted no more than a few classes.
  replace(as.double(counts), counts == 0, 100)
}

# The `item` and `effect` of those that have drifted, the largest first. `anchor` is from
# prepare_anchor().
find_drift <- function(fit, anchor, call) {
  n_earlier <- replace(anchor$n_answered[anchor$items], is.na(anchor$items), 0)
  found <- run_job(rust_check_drift(fit$model, fit$observations, n_earlier), "Checking items", call)
  rows <- which(judged_effects(found, length(found$item), least_drift)$flag)
  rows <- rows[order(-abs(found$effect[rows]))]
  list(item = found$item[rows], effect = found$effect[rows])
}

drift_of <- function(fit) {
  calibration_of(fit)[["drift"]]
}

drift_sentence <- function(fit) {
  drift <- drift_of(fit)
  way <- function(how, is_so) {
    items <- rownames(fit$test$q)[drift$item[is_so]]
    if (length(items) > 0) paste(quote_names(items), if (length(items) == 1) "is" else "are", how)
  }
  if (length(drift$item) > 0) {
    ways <- c(way("harder", drift$effect < 0), way("easier", drift$effect > 0))
    paste0(
      "Drift since the anchor: ", paste(ways, collapse = ", and "), " now, for students with the ",
      "same skills. If an item has changed, give it a new name, so that it is learnt afresh."
    )
  }
}

# For fitting a calibration's students again. Its own draws of the shared items are the anchor's.
own_anchor <- function(calibration) {
  anchored <- calibration[["anchored"]]
  if (!is.null(anchored)) {
    list(
      model = calibration$model, items = replace(seq_along(anchored), !anchored, NA),
      skills = seq_len(ncol(calibration$test$q)), n_answered = rep(Inf, length(anchored))
    )
  }
}

anchored_items <- function(calibration) {
  which(calibration[["anchored"]] %||% FALSE)
}
