#' Choose the next item of an adaptive test
#'
#' Finds the unanswered items that would tell most about a student's skills, given their answers so
#' far. A test that asks these needs far fewer items than one that asks at random.
#'
#' Items are ranked by the mutual information between the answer and the student's profile. The
#' student's posterior and the items' chances are both averaged over the draws of the fit's
#' diagnostic model. Where there are too many profiles to list, the posterior is sampled, with the
#' same result every time. Items that tie are taken in the order of their names.
#'
#' Each item is ranked as if it were the only one to come, so the best few may be much alike: ask
#' one, and call again. Nothing limits how often an item is used, but `among` can. An item that
#' needs a skill which is [not assessed][predict.dualqnet_fit] is never chosen. A student's
#' answers on other occasions play no part.
#'
#' @param fit A fit from [dualqnet()] or [fit_cdm()], or its [scorer][as_scorer].
#' @param answers One student's scores so far, as a vector named by item or a table of one row.
#'   `NULL` or an empty vector starts a test. An item that is `NA` counts as not yet asked: to pass
#'   over one that the student skipped, leave it out of `among`.
#' @param n The number of items wanted.
#' @param among The names of the items to choose from. By default, all.
#' @param group The student's group, if the fit has groups. Without one that it knows, they start
#'   from all of its students together. A table of `answers` may have the group's column instead.
#' @return The names of `n` items, best first, or of as many as are left.
#' @examples
#' fit <- dualqnet(example_responses[-1, ], example_q)
#' next_item(fit, n = 3)
#'
#' # Ask until the whole profile is 80% sure. Only a Bayesian model has a `.confidence`.
#' student <- unlist(example_responses[1, ])
#' answers <- NULL
#' while (length(item <- next_item(fit, answers)) > 0) {
#'   answers[item] <- student[item]
#'   if (augment(fit, answers)$.confidence >= 0.8) break
#' }
#' answers
#' predict(fit, answers)
#' @export
next_item <- function(fit, answers = NULL, n = 1, among = NULL, group = NULL) {
  call <- rlang::current_env()
  check_is_fit(fit)
  check_whole(n)
  fit <- open_fit(fit)
  model <- require_calibration(fit, call)$model
  student <- in_group(read_one_student(answers, fit, call), group, fit, call)
  items <- item_names(fit$test)
  owners <- item_of_step(steps_of(fit$test))
  closed <- owners[!is.na(response_matrix(student)[1, ]) | !assessed_items(fit)]
  pool <- which(!seq_along(items) %in% closed & is_among(items, among, call))
  information <- run_job(rust_item_information(model, student), "Choosing", call)[pool]
  # Rounding must not decide a tie, since it depends on the order of the skills.
  utils::head(items[pool][order(-round(information, 12), items[pool], method = "radix")], n)
}

read_one_student <- function(answers, fit, call) {
  if (length(answers) == 0) {
    return(blank_observations(1, fit$test))
  }
  student <- read_observations(answers, fit, call, "answers")
  if (length(student$ids) != 1) {
    abort_dualqnet(
      "{.arg answers} must be those of one student, not of {length(student$ids)}.", "size", call
    )
  }
  student
}

in_group <- function(student, group, fit, call) {
  if (is.null(group)) {
    return(student)
  }
  groups <- fit$blueprint$context$groups
  if (is.null(groups)) {
    abort_dualqnet("This fit has no groups, so it takes no {.arg group}.", "argument", call)
  }
  if (!is.atomic(group) || length(group) != 1) {
    abort_argument(group, "the name of one group", "group", call)
  }
  student$context$group <- group_codes(group, groups, student$ids, fitted = FALSE, "group", call)
  student
}

is_among <- function(items, among, call) {
  if (is.null(among)) {
    return(TRUE)
  }
  seq_along(items) %in% if (length(among) > 0) pick(among, items, "item", "among", call)
}
