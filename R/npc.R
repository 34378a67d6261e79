#' Classify students without a model
#'
#' Gives each student the profile whose ideal responses are nearest to their answers. These methods
#' estimate few parameters or none, so they run on a class of any size, but they give classes and
#' no probabilities.
#'
#' @section Methods:
#' NPC (Chiu and Douglas, 2013) takes a profile's ideal response to be 1 if it passes the item's
#' `gate`, and 0 otherwise. The Hamming distance counts the answers that differ from the ideal.
#' The weighted distance counts each as \eqn{1 / (p (1 - p))}, where \eqn{p} is the item's rate of
#' right answers, held between 0.05 and 0.95 as in the NPCD package.
#'
#' GNPC (Chiu, Sun and Bian, 2018) starts from NPC's classes. The ideal response is 0 with none of
#' an item's skills and 1 with all of them. For a pattern in between, it is the mean answer of the
#' students now classed in that pattern, or the gate's if there are none. Students move to the
#' profile at the least squared distance, and the two steps repeat until fewer than 0.1% move.
#'
#' Missing answers add nothing to a distance. A student with no answers gets the mastery rates of
#' the others. The limits on size are those of maximum likelihood in [fit_cdm()].
#'
#' @section Ties:
#' Among equally near profiles, a student gets the one with the fewest skills, and among those the
#' one whose skills come first in `q`. The packages NPCD and cdmTools break NPC's ties at random,
#' so their classes can differ for these students.
#'
#' @inheritParams fit_cdm
#' @param method `"gnpc"` or `"npc"`.
#' @param gate `"and"` if an item takes all of its skills, or `"or"` if any one will do.
#' @param distance NPC's distance: `"hamming"` or `"weighted"`. By default NPC itself uses the
#'   first, and the NPC from which GNPC starts uses the second.
#' @return A fit of class `dualqnet_npc`, for which [predict()][predict.dualqnet_fit] gives 0 or 1
#'   as probabilities too. Its element `distance` holds each student's distance from their
#'   profile, and `ties` the number of profiles at that distance, which is 1 without a tie.
#'   `coef()` gives a data frame with the `ideal` response for each `item` and `pattern` of its
#'   skills (see [coef.dualqnet_cdm()]), and the item's `weight`.
#' @references
#' Chiu, C.-Y. and Douglas, J. (2013). A nonparametric approach to cognitive diagnosis by
#' proximity to ideal response patterns. *Journal of Classification*, 30, 225-250.
#'
#' Chiu, C.-Y., Sun, Y. and Bian, Y. (2018). Cognitive diagnosis for small educational programs:
#' The general nonparametric classification method. *Psychometrika*, 83, 355-375.
#' @examples
#' fit <- fit_npc(example_responses, example_q)
#' head(predict(fit, type = "class"))
#' agreement(fit, example_mastery)
#' @export
fit_npc <- function(responses, q, method = c("gnpc", "npc"), hierarchy = NULL, id = NULL,
                    missing = NULL, gate = c("and", "or"), distance = NULL, max_score = NULL) {
  call <- rlang::current_env()
  method <- rlang::arg_match(method)
  distance <- distance %||% if (method == "gnpc") "weighted" else "hamming"
  settings <- list(
    method = method,
    gate = rlang::arg_match(gate),
    distance = rlang::arg_match(distance, c("hamming", "weighted"))
  )
  data <- prepare_data(responses, q, id, missing, max_score = max_score, call = call)
  check_unweighted(data, call)
  prerequisites <- prepare_hierarchy(hierarchy, colnames(data$q), call = call)
  check_limits(data$q, method, prerequisites, call = call)

  input <- new_input(data, prerequisites, call = call)
  found <- run_job(rust_fit_npc(input$test, input$observations, settings), "Classifying")
  if (!found$converged) {
    warn_unconverged("GNPC", found$iterations, "Its classes are those of the last one.")
  }
  prob <- npc_prob(found$nearest, input$observations)
  new_fit(
    "dualqnet_npc", method, input, prob,
    classifier = found$classifier,
    distance = found$nearest$distance,
    ties = found$nearest$ties,
    converged = found$converged,
    iterations = found$iterations,
    control = settings
  )
}

#' @export
score_students.dualqnet_npc <- function(fit, observations) { # nolint: object_name_linter.
  nearest <- run_job(rust_score_npc(fit$test, observations, fit$classifier), "Scoring")
  npc_prob(nearest, observations, rates = mastery_rates(fit))
}

#' @export
coef.dualqnet_npc <- function(object, ...) {
  rlang::check_dots_empty()
  fit <- open_fit(object)
  cells <- list_cells(fit$test)
  ideals <- data.frame(
    cell_labels(cells, fit$test$q),
    ideal = fit$classifier$ideal[cells$row],
    weight = fit$classifier$weights[cells$item]
  )
  with_step_columns(ideals, fit$test$steps)
}

# With no answers every profile ties, and the rule for ties would claim that no skill is mastered.
npc_prob <- function(nearest, observations, ...) {
  fill_with_rates(nearest$profile + 0, !has_answers(observations), ...)
}
