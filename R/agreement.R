#' Agreement between two classifications
#'
#' Measures how often two classifications of the same students agree, by Equations 14 to 16 of Tao
#' et al. (2024). When one of them is the truth, these rates are the other's accuracy.
#'
#' @section Lining up:
#' Students are matched by id and skills by name, or by position where a side has no names; see
#' [dualqnet_input]. A fit without an `id` is matched by a column of ids that both sides have. A
#' student whose class is unknown on either side is left out, with a message.
#'
#' A fit of the GDINA package gives its EAP classes. That package drops students with fewer than
#' two answers; the fit records which, so the others stay lined up. The output of
#' `GDINA::personparm()` does not, so pass the fit itself if any were dropped.
#'
#' A skill that one side has [not assessed][predict.dualqnet_fit], or gives as `NA` for every
#' student, is left out too, with a message.
#'
#' @param estimate,truth Each is a fit from this package, a fit from `GDINA::GDINA()`, or a 0/1
#'   matrix or data frame with a row per student and a column per skill, such as the output of
#'   `GDINA::personparm()`. A vector is one skill.
#'   Probabilities are refused: turn them into classes first.
#' @return A list:
#'   * `aar`, the attribute-wise agreement rate: the share of all students' skills on which the two
#'     agree. `GDINA::ClassRate()` calls it `PCA`.
#'   * `par`, the pattern-wise agreement rate: the share of students on whose every skill they
#'     agree.
#'   * `par_at_least`: element `k` is the share of students on at least `k` of whose skills they
#'     agree. `GDINA::ClassRate()` calls it `PCV`.
#'   * `by_skill`: the share of students on whom they agree, for each skill.
#' @inherit coef.dualqnet_cdm references
#' @seealso [compare_methods()] for more than two.
#' @examples
#' fit <- fit_cdm(example_responses, example_q, model = "gdina")
#' agreement(fit, example_mastery)
#' @export
agreement <- function(estimate, truth) {
  classes <- drop_unassessed(line_up_classes(list(estimate = estimate, truth = truth)))
  known <- classified_by_all(classes)
  classes <- lapply(classes, function(table) table[known, , drop = FALSE])
  agreement_rates(classes$estimate, classes$truth)[c("aar", "par", "par_at_least", "by_skill")]
}

# For two integer matrices that are lined up and complete.
agreement_rates <- function(estimate, truth) {
  rates <- rust_value(rust_agreement(estimate, truth))
  names(rates$by_skill) <- colnames(truth)
  rates
}

# Whether each student has a whole profile in every one of `classes`.
classified_by_all <- function(classes, call = rlang::caller_env()) {
  known <- do.call(stats::complete.cases, unname(classes))
  names(known) <- rownames(classes[[1]])
  if (!any(known)) {
    abort_dualqnet("No student has a class in all of {quote_names(names(classes))}.", "empty", call)
  }
  if (!all(known)) {
    cli::cli_inform(
      "Leaving out {sum(!known)} student{?s} whose class is not known on every side:
       {quote_names(names(known)[!known])}.",
      class = "dualqnet_message_left_out"
    )
  }
  known
}
