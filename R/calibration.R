# A model fitted elsewhere, as a "dualqnet_cdm" for the students, items and skills of `data`.
as_calibration <- function(calibration, data, prerequisites, call = rlang::caller_env()) {
  if (inherits(calibration, "dualqnet_cdm")) {
    check_cdm(calibration, call)
    if (is_fit_to(calibration, data, prerequisites)) {
      calibration$data <- data
      return(calibration)
    }
    source <- own_calibration(calibration)
  } else if (inherits(calibration, "GDINA")) {
    source <- gdina_calibration(calibration, call)
  } else {
    abort_argument(calibration, "a fit from `fit_cdm()` or `GDINA::GDINA()`", "calibration", call)
  }
  model <- line_up_model(source, data$q, prerequisites, call)
  parts <- list(model = model, data = data, prerequisites = prerequisites)
  scores <- run_job(rust_score_model(parts, data$responses, NULL), "Scoring", call)
  new_fit(
    "dualqnet_cdm", source$method, data, prerequisites, scores$prob,
    model = model,
    log_lik = if (is.null(model$shares)) NA_real_ else sum(scores$log_lik),
    df = source$df,
    converged = source$converged,
    iterations = source$iterations
  )
}

# Whether its scores and certainty come from these responses and from nothing else.
is_fit_to <- function(fit, data, prerequisites) {
  identical(fit$data[c("responses", "q")], data[c("responses", "q")]) &&
    identical(fit$prerequisites, prerequisites) && is.null(fit[["labels"]])
}

own_calibration <- function(fit) {
  shares <- fit$model$shares
  profiles <- if (!is.null(shares)) list_profiles(fit$prerequisites, nrow(shares))
  c(unclass(fit), list(q = fit$data$q, profiles = profiles))
}

line_up_model <- function(source, q, prerequisites, call) {
  items <- pair_with_calibration(rownames(q), rownames(source$q), nrow(source$q), "item", call)
  skills <- pair_with_calibration(colnames(q), colnames(source$q), ncol(source$q), "skill", call)
  check_same_q(source$q[items, skills, drop = FALSE], q, call)

  first <- first_cells(source$q)
  cells <- lapply(seq_along(items), function(item) {
    needs <- skills[q[item, ] == 1]
    profiles <- matrix(0, 2^length(needs), ncol(q))
    profiles[, needs] <- pattern_digits(seq_len(nrow(profiles)) - 1, length(needs))
    profile_cells(source$q, items[item], profiles, first)
  })
  success <- source$model$success[unlist(cells), , drop = FALSE]
  if (is.null(source$model$shares)) {
    list(success = success, factor = line_up_factor(source, skills, prerequisites, call))
  } else {
    list(success = success, shares = line_up_shares(source, skills, prerequisites, call))
  }
}

# The calibration's position of each wanted item or skill: by name, or as they come if they share
# no name.
pair_with_calibration <- function(wanted, available, n_available, what, call) {
  if (n_available != length(wanted)) {
    abort_calibration("It has {n_available} {what}{cli::qty(n_available)}{?s}, and {.arg q} has
                       {length(wanted)}.", call)
  }
  found <- match_names(wanted, available %||% character())
  if (all(is.na(found))) {
    check_numbering(wanted, available %||% "", what, "calibration", call)
    return(seq_along(wanted))
  }
  if (anyNA(found)) {
    abort_calibration("It has no {what} {quote_names(wanted[is.na(found)])}.", call)
  }
  found
}

check_same_q <- function(theirs, q, call) {
  differs <- rowSums(theirs != q) > 0
  if (any(differs)) {
    abort_calibration("Its Q-matrix differs for {quote_names(rownames(q)[differs])}.", call)
  }
}

# A profile that the calibration leaves out gets no students. One that it has must be permissible.
line_up_shares <- function(source, skills, prerequisites, call) {
  permitted <- list_profiles(prerequisites, max(listing_limits$profiles, nrow(source$profiles)))
  if (is.null(permitted)) {
    abort_other_hierarchy(call)
  }
  rows <- match(profile_names(source$profiles[, skills, drop = FALSE]), profile_names(permitted))
  if (anyNA(rows)) {
    abort_other_hierarchy(call)
  }
  shares <- matrix(0, nrow(permitted), ncol(source$model$shares))
  shares[rows, ] <- source$model$shares
  shares
}

line_up_factor <- function(source, skills, prerequisites, call) {
  theirs <- source$prerequisites[, c(1, 1 + skills), drop = FALSE]
  theirs[, 1] <- match(theirs[, 1], skills)
  if (!setequal(profile_names(theirs), profile_names(prerequisites))) {
    abort_other_hierarchy(call)
  }
  rows <- matrix(seq_len(nrow(source$model$factor)), ncol = length(skills))
  source$model$factor[rows[, skills], , drop = FALSE]
}

abort_other_hierarchy <- function(call) {
  abort_calibration("Its permissible profiles are not those of {.arg hierarchy}.", call)
}

abort_calibration <- function(problem, call) {
  abort_dualqnet(
    c("{.arg calibration} must be a model of the same items, skills and hierarchy.", x = problem),
    "calibration", call,
    .envir = parent.frame()
  )
}
