# Fits saved in earlier formats. Only open_fit() migrates them.

# The layout of a saved fit. Raise it whenever that changes, with a migration below.
fit_format <- 2L

migrate_fit <- function(fit, call) {
  format <- if (is.list(fit)) fit[["format"]]
  if (rlang::is_scalar_integerish(format) && isTRUE(format > fit_format)) {
    abort_dualqnet(
      c(
        "This fit was saved by a newer dualqnet, in format {format}.",
        i = "Update the package to open it."
      ),
      "newer_fit", call
    )
  }
  if (identical(format, 1L)) {
    fit <- from_format_1(fit, call)
  }
  if (!is.list(fit) || !identical(fit[["format"]], fit_format)) {
    abort_mismatched(call)
  }
  fit
}

# Format 1 kept Q, a dense matrix of responses and the blueprint in `data`, with `prerequisites` and
# `labels` beside it. A dualqnet() fit's calibration held the same students, and is opened in turn.
from_format_1 <- function(fit, call) {
  data <- fit[["data"]]
  if (!is.list(data) || !is_matrix_of(data[["responses"]], "integer")) {
    abort_mismatched(call)
  }
  fit$test <- new_test(data[["q"]], fit[["prerequisites"]])
  fit$blueprint <- data[["blueprint"]]
  if (!inherits(fit, "dualqnet")) {
    fit$observations <- new_observations(data$responses, data[["extra"]], fit[["labels"]], call)
  }
  if (is.list(fit[["model"]])) {
    fit$model <- model_from_format_1(fit$model, fit$test, identical(fit[["method"]], "bayes"))
  }
  # It gave a result for every skill.
  fit$assessed <- rep(TRUE, NCOL(fit$test$q))
  fit[c("data", "prerequisites", "labels")] <- NULL
  fit$format <- 2L
  fit
}

# Its population went by the name of its kind, and two chains each gave half of a sampler's draws.
model_from_format_1 <- function(model, test, is_sampled) {
  kind <- if (is.null(model[["shares"]])) "factor" else "shares"
  n_draws <- NCOL(model[["success"]])
  chain <- 1L + (is_sampled & seq_len(n_draws) > ceiling(n_draws / 2))
  # Without listed profiles, 64 of the draws scored a student.
  scoring <- if (kind == "factor") list(n_draws = 64L)
  new_model(test, model[["success"]], new_population(kind, model[[kind]] %||% NA), chain, scoring)
}
