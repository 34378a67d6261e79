# The model of a GDINA fit.

# The parts that as_calibration() needs, in the order of the GDINA fit's own items and skills.
# `items` are the names that it will be lined up with.
gdina_calibration <- function(fit, items, call) {
  check_gdina(fit, "calibration", call)
  list(
    method = gdina_method(fit),
    model = gdina_model(fit, items),
    df = as.integer(GDINA::extract(fit, "npar")),
    # NA where GDINA cannot tell.
    converged = as.logical(GDINA::extract(fit, "convergence")),
    iterations = as.integer(GDINA::extract(fit, "nitr"))
  )
}

# GDINA's structure is its list of profiles, which may repeat one, and not a set of prerequisites.
gdina_model <- function(fit, items) {
  test <- gdina_test(fit, items)

  # Nothing was estimated for a profile without students, nor in a cell that only such reach.
  shares <- as.vector(GDINA::extract(fit, "att.prior"))
  occurs <- shares > 0
  profiles <- GDINA::extract(fit, "attributepattern")[occurs, , drop = FALSE]
  storage.mode(profiles) <- "integer"
  success <- matrix(NA_real_, count_cells(test))
  # A step's chance once it is reached is its "processing function".
  chances <- if (is.null(test$steps)) "LCprob.parm" else "LCpf.parm"
  by_profile <- GDINA::extract(fit, chances)[, occurs]
  success[c(find_cells(test, profiles))] <- pmin(pmax(by_profile, 0), 1)
  new_model(test, success, new_population("shares", shares[occurs], profiles))
}

gdina_test <- function(fit, items) {
  q <- `storage.mode<-`(gdina_q(fit), "integer")
  names <- gdina_item_names(fit, items)
  steps <- if (GDINA::extract(fit, "sequential")) {
    scores <- split(fit$options$Q[, 2, drop = TRUE], fit$options$Q[, 1, drop = TRUE])
    new_steps(names %||% paste0("item", seq_along(scores)), scores)
  }
  rownames(q) <- if (is.null(steps)) names else step_labels(steps)
  new_test(q, prepare_hierarchy(NULL, seq_len(ncol(q))), steps)
}

# GDINA keeps names in three places, and pairs them by position. Those that `items` also uses come
# first, then any that do more than count.
gdina_item_names <- function(fit, items) {
  given <- GDINA::extract(fit, "item.names")
  is_made_up <- identical(given, paste("Item", seq_along(given)))
  candidates <- list(
    colnames(GDINA::extract(fit, "dat")), if (!is_made_up) given, rownames(gdina_q(fit))
  )
  # The other two then name the steps.
  if (GDINA::extract(fit, "sequential")) {
    candidates <- candidates[1]
  }
  Find(function(names) share_names(names, items), candidates) %||%
    Find(function(names) !has_no_names(names, placeholder_stems("item")), candidates)
}

# Every model that is not one of ours, and every mixture of models, is a special case of G-DINA.
gdina_method <- function(fit) {
  models <- tolower(unique(GDINA::extract(fit, "models")))
  links <- unique(GDINA::extract(fit, "linkfunc"))
  if (all(is_additive(models)) && length(links) == 1) {
    return(names(additive_links)[additive_links == links])
  }
  if (length(models) == 1 && models %in% c("dina", "dino")) models else "gdina"
}
