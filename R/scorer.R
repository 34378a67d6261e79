#' A fit without its students
#'
#' A fit holds every student's id, answers, probabilities, known labels and carried columns, such
#' as email addresses, and [saveRDS()] saves them all. Its scorer holds none of these, so it is
#' the thing to put on a server or to send to another school.
#'
#' A scorer keeps the test, the item parameters, how common each profile is, the network, and the
#' fitted students' mean probability for each skill. With groups it keeps their names, and how each
#' differs from the rest. Those are summaries, and like any summary of a handful of students they
#' say something about each one.
#'
#' It gives new students the same results as the fit does, in [predict()][predict.dualqnet_fit],
#' `augment()`, [next_item()] and plots, and it answers `coef()` and `simulate()`. It can be the
#' `anchor`, `calibration` or `start` of a later fit wherever the fit could. What looks at the
#' fitted students, such as [check_fit()], needs the fit.
#'
#' @param fit A fit from this package.
#' @return An object of class `dualqnet_scorer`, which is a fit with no students.
#' @examples
#' fit <- dualqnet(example_responses[1:50, ], example_q)
#' scorer <- as_scorer(fit)
#' scorer
#' predict(scorer, example_responses[51:53, ])
#' @export
as_scorer <- function(fit) {
  check_is_fit(fit)
  without_students(open_fit(fit))
}

# Only what is listed here is kept, so that a new part of a fit cannot leak by being overlooked.
scorer_parts <- c(
  "format", "method", "test", "blueprint", "assessed", "control", "converged", "iterations", "df",
  "model", "classifier", "network", "scorer", "interactions", "overall", "mask_main", "gap",
  "gaps", "history", "offsets"
)

without_students <- function(fit) {
  scorer <- unclass(fit)[intersect(names(fit), scorer_parts)]
  scorer$mastery_rates <- mastery_rates(fit)
  scorer$prob <- matrix(0, 0, ncol(fit$prob), dimnames = list(NULL, colnames(fit$prob)))
  if (is.null(fit[["calibration"]])) {
    scorer$calibrated <- calibrated_items(fit)
    scorer$observations <- blank_observations(0, fit$test)
  } else {
    scorer$calibration <- without_students(fit$calibration)
  }
  structure(scorer, class = union("dualqnet_scorer", class(fit)))
}

# The students that a function takes when it is given no `newdata`.
fitted_students <- function(fit, call) {
  if (inherits(fit, "dualqnet_scorer")) {
    abort_dualqnet("A scorer holds no students: give others as {.arg newdata}.", "empty", call)
  }
  fit$observations
}

#' @export
print.dualqnet_scorer <- function(x, ...) {
  check_print_dots(...)
  scorer <- open_fit(x)
  counts <- fit_counts(scorer)
  sizes <- c(count_of(counts$n_items, "item"), count_of(counts$n_skills, "skill"), "no students")
  writeLines(c(paste("Scorer:", fit_label(scorer)), toString(sizes)))
  writeLines(wrap(unassessed_sentence(scorer)))
  invisible(x)
}
