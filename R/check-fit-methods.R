#' Read a check of fit
#'
#' `print()` gives the findings in words, `glance()` the figures of the whole test, and `tidy()` and
#' `plot()` those of its items, pairs of items or students. [check_fit()] explains them.
#'
#' @param x,object The result of [check_fit()].
#' @param type Which table or plot. Above 60 items, the plot of pairs shows the 60 with the largest
#'   residuals.
#' @param ... Not used.
#' @return From `glance()`, one row:
#'   * `srmsr`, `srmsr_chance`, `srmsr_excess` and `srmsr_p_value`;
#'   * `m2`, `m2_df`, `m2_p_value`, `rmsea2`, `rmsea2_lower` and `rmsea2_upper`;
#'   * `n_held_out` answers, their errors `brier_skills` and `brier_ability`, the standard error
#'     `brier_se` of the difference, and which `predicts_better`: `"skills"`, `"ability"` or
#'     `"neither"`;
#'   * `n_replicates`, `n_items_flagged`, `n_pairs_flagged` and `n_students_flagged`;
#'   * a `note` that says why any of these is `NA`.
#'
#'   From `tidy()`, a data frame in the fit's order. It ends with `p_value`, `flag` (never `NA`) and
#'   a `note`, after these columns:
#'   * `"items"`: `item`, `n_answered`, `rest_cor`, `srmsr`, `srmsr_chance` and `srmsr_excess`.
#'   * `"pairs"`: `item_1`, `item_2`, `n_answered` (the students who answered both), their `cor`,
#'     the `model_cor` and the `residual`. A pair without a correlation has no row.
#'   * `"students"`: `student`, any `time`, `n_answered`, `n_unexpected` and `surprise`.
#'
#'   `plot()` and `autoplot()` return a ggplot object. `print()` returns `x`, invisibly.
#' @examples
#' checked <- check_fit(fit_cdm(example_responses, example_q, "dina"))
#' glance(checked)
#' head(tidy(checked, "pairs"))
#' plot(checked)
#' plot(checked, "pairs")
#' @export
tidy.dualqnet_fit_check <- function(x, type = c("items", "pairs", "students"), ...) {
  rlang::check_dots_empty()
  with_step_columns(x[[rlang::arg_match(type)]], x$steps)
}

#' @rdname tidy.dualqnet_fit_check
#' @export
glance.dualqnet_fit_check <- function(x, ...) {
  rlang::check_dots_empty()
  data.frame(
    x$test[names(x$test) != "note"],
    n_items_flagged = sum(x$items$flag),
    n_pairs_flagged = sum(x$pairs$flag),
    n_students_flagged = sum(x$students$flag),
    note = x$test$note
  )
}

#' @rdname tidy.dualqnet_fit_check
#' @export
print.dualqnet_fit_check <- function(x, ...) {
  check_print_dots(...)
  test <- x$test
  writeLines(c(
    heading_lines(paste("Fit of the", lower_first(x$label)), x$counts, x$n_prerequisites),
    "",
    wrap(c(chance_sentence(test), m2_sentence(test), contest_sentence(test))),
    wrap(c(overfit_sentence(x), advantage_sentence(x))),
    "",
    flagged_item_lines(x$items),
    flagged_pair_lines(x$pairs, x$items),
    flagged_student_lines(x$students),
    if (!is.na(test$note)) c("", wrap(test$note))
  ))
  invisible(x)
}

# The usual limit of a good SRMSR, here for what chance leaves of it.
good_srmsr <- 0.05

chance_sentence <- function(test) {
  if (is.na(test$srmsr)) {
    return(NULL)
  }
  verdict <- if (test$srmsr_p_value > 0.05) {
    "The correlations between items show no misfit"
  } else if (test$srmsr_excess < good_srmsr) {
    "The model misses the correlations between items by more than chance, but by little"
  } else {
    "The model fits the correlations between items poorly"
  }
  paste0(
    verdict, ": SRMSR is ", decimals(test$srmsr, 3), ", where chance gives ",
    decimals(test$srmsr_chance, 3), "."
  )
}

m2_sentence <- function(test) {
  if (!is.na(test$m2)) {
    p_value <- if (test$m2_p_value < 0.001) "< 0.001" else paste("=", decimals(test$m2_p_value, 3))
    paste0(
      "M2 is ", decimals(test$m2, 1), " on ", count_of(test$m2_df, "degree"), " of freedom (p ",
      p_value, "), and RMSEA2 is ", decimals(test$rmsea2, 3), " (90% interval ",
      decimals(test$rmsea2_lower, 3), " to ", decimals(test$rmsea2_upper, 3), ")."
    )
  }
}

contest_sentence <- function(test) {
  if (!is.na(test$predicts_better)) {
    how <- c(skills = "better than", neither = "about as well as", ability = "worse than")
    paste0(
      "The skills predict held-out answers ", how[[test$predicts_better]], " one ability does: ",
      "the Brier score is ", decimals(test$brier_skills, 4), " against ",
      decimals(test$brier_ability, 4), " (lower is better), with a standard error of ",
      decimals(test$brier_se, 4), " for the difference."
    )
  }
}

overfit_sentence <- function(x) {
  if (isTRUE(x$test$predicts_better != "skills" && x$answers_per_parameter < 50)) {
    paste(
      "Maximum likelihood overfits so few answers, which may be the reason.",
      "Check the Bayesian model too."
    )
  }
}

advantage_sentence <- function(x) {
  if (isTRUE(x$test$predicts_better == "skills") && length(x$advantages) > 0) {
    paste0("The skills also draw on ", join_words(x$advantages), ", and one ability does not.")
  }
}

flagged_item_lines <- function(items) {
  shown <- worst_flagged(items, items$srmsr_excess + has_problem(items, "miskeyed"))
  c(
    flag_lines(items, "item", list(shown$item, shown$note), left = 1:2),
    if (any(has_problem(items, "miskeyed"))) {
      wrap("Check the keys first: a wrong one disturbs the other checks.")
    }
  )
}

flagged_pair_lines <- function(pairs, items) {
  # A faulty item's many pairs would crowd out those that say something new.
  faulty <- items$item[items$flag]
  is_new <- !pairs$item_1 %in% faulty & !pairs$item_2 %in% faulty
  shown <- worst_flagged(pairs, abs(pairs$residual) + 2 * is_new + 4 * !is.na(pairs$note))
  flag_lines(pairs, "pair", left = 1:4, list(
    shown$item_1, shown$item_2,
    sprintf("correlate %s, and %s in the model", decimals(shown$cor), decimals(shown$model_cor)),
    ifelse(is.na(shown$note), "", "(a copy?)")
  ))
}

flagged_student_lines <- function(students) {
  shown <- worst_flagged(students, -students$p_value)
  flag_lines(students, "student", left = 1:2, list(
    sitting_names(shown$student, if (!is.null(shown[["time"]])) occasion_text(shown$time)),
    sprintf("%d of %d answers were unexpected", shown$n_unexpected, shown$n_answered)
  ))
}

worst_flagged <- function(table, severity, most = 5) {
  rows <- which(table$flag)
  table[utils::head(rows[order(-severity[rows])], most), ]
}

# `shown` has the columns of text for the worst flagged rows of `table`.
flag_lines <- function(table, noun, shown, left) {
  n <- sum(table$flag)
  n_checked <- sum(!is.na(table$p_value) | table$flag)
  if (n == 0) {
    return(paste0("No ", noun, " is flagged (", format(n_checked, big.mark = ","), " checked)."))
  }
  checked <- count_of(n_checked, noun)
  more <- n - length(shown[[1]])
  c(
    paste0(format(n, big.mark = ","), " of ", checked, if (n == 1) " is" else " are", " flagged:"),
    table_lines(shown, left),
    if (more > 0) paste0("  and ", format(more, big.mark = ","), " more: see tidy().")
  )
}
