#' Diagnose students
#'
#' Gives each student's probability of having mastered each skill, or their
#' class. Every fit in the package answers in the same shape.
#'
#' A class has 1 for a skill that is more likely mastered than not: its probability is above 0.5.
#' ([skill_report()] asks for more before it says "mastered".) Under a
#' hierarchy, the class is the permissible profile with the most skills right in
#' expectation, which is the same rule wherever that rule breaks no
#' prerequisite. (With more than nine connected "or" rules, it is the best permissible profile
#' that a bounded search finds.) A student's result does not depend on who is scored with them.
#'
#' One call takes at most 100 million students times skills. Score more in batches, or
#' [inside a database][dualqnet_sql].
#'
#' @section Skills that are not assessed:
#' A skill is `NA` if the fit has no evidence on it: no fitted student answered an item that needs
#' it or has a label for it, the hierarchy does not link it to a skill with such evidence, and no
#' given `calibration` assessed it. It is `NA` for new students too, whatever they answered,
#' because its items were never calibrated. Expected accuracy and confidence leave it out.
#'
#' @param object A fit from this package, or its [scorer][as_scorer].
#' @param newdata Responses of other students, in any form that the fit's own responses could take.
#'   It may name only some of the items, and the rest are then unanswered. `NULL` gives the students
#'   that the model was fitted to.
#' @param type `"prob"` for probabilities of mastery, `"class"` for 0 and 1, or `"response"` for the
#'   chance of success on each item, answered or not, as [fitted()][fitted.dualqnet_fit] gives it.
#' @param ... Not used.
#' @return A students-by-skills matrix with student ids and skill names: one row
#'   per row of the input, in the same order. For `"response"` it is students by items.
#' @examples
#' fit <- dualqnet(example_responses[1:50, ], example_q)
#' head(predict(fit))
#' predict(fit, example_responses[51:60, ], type = "class")
#'
#' # How would a student do on the second half of the test?
#' half <- example_responses[51, 1:10]
#' round(predict(fit, half, type = "response")[, 11:20], 2)
#' @export
predict.dualqnet_fit <- function(object,
                                 newdata = NULL,
                                 type = c("prob", "class", "response"),
                                 ...) {
  rlang::check_dots_empty()
  type <- rlang::arg_match(type)
  fit <- open_fit(object)
  if (rlang::is_string(newdata, c("prob", "class", "response"))) {
    abort_dualqnet(
      "The second argument is {.arg newdata}: write {.code type = {quote_names(newdata)}}.",
      "argument"
    )
  }
  call <- rlang::current_env()
  if (is_lazy(newdata)) {
    return(predict_in_database(fit, newdata, type, call))
  }
  if (type == "response") {
    return(expected_success(fit, observations_of(fit, newdata, call), call))
  }
  prob <- students_of(fit, newdata, call)$prob
  hide_unassessed(if (type == "prob") prob else classify(prob, fit$test$prerequisites), fit)
}

# The fitted students, or new ones: their `observations` and their `prob`.
students_of <- function(fit, newdata, call) {
  observations <- observations_of(fit, newdata, call)
  if (is.null(newdata)) {
    return(list(observations = observations, prob = fit$prob))
  }
  prob <- score_students(fit, observations)
  dimnames(prob) <- list(observations$ids, colnames(fit$prob))
  list(observations = observations, prob = prob)
}

observations_of <- function(fit, newdata, call) {
  if (is.null(newdata)) fitted_students(fit, call) else read_observations(newdata, fit, call)
}

read_observations <- function(newdata, fit, call, arg = "newdata") {
  students <- prepare_newdata(newdata, fit$blueprint, call, arg)
  check_student_count(nrow(students$responses), fit$test$q, call)
  observations <- new_observations(students$responses, students$extra, NULL, call, fit$test$steps)
  with_context(observations, fit$blueprint, arg, call)
}

# The mastery probabilities of new students, under an open fit.
score_students <- function(fit, observations) {
  UseMethod("score_students")
}

#' @export
score_students.dualqnet_cdm <- function(fit, observations) {
  prob <- score_model(fit$model, observations, call = NULL)$prob
  # The prior would pull a small group's rates towards one half.
  unknown <- !has_answers(observations) & !has_cohort(observations, fit$model)
  fill_with_rates(prob, fit$method == "bayes" & unknown, mastery_rates(fit))
}
