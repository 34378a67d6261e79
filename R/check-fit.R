#' Check how well a model accounts for the answers
#'
#' Checks the whole test, each item, each pair of items and each student, and asks whether the
#' skills predict answers better than a single ability would. On sound data, about one test in
#' twenty or fewer has any item flagged, and likewise any pair or any student.
#'
#' @section Replicates:
#' What chance gives comes from *replicates*: answers simulated from the fit's diagnostic model,
#' with the gaps of the real ones. From a Bayesian model's draws this is a posterior predictive
#' check, and from a maximum-likelihood estimate a parametric bootstrap. There are 199, or as few as
#' 19 for a large test, so the smallest p-value of the test, an item or a pair is 0.005 to 0.05.
#'
#' A replicate is not fitted again: it is compared with what its own students' profiles imply. That
#' makes the p-values cautious, and what chance gives somewhat too high, most of all on a short
#' test. The replicates take gaps to be unrelated to skill, so an adaptive test can be flagged
#' although its model is right.
#'
#' Each row of a replicate comes from its own group and occasion, so these may differ in mastery and
#' take different items. Correlations follow the sampling weights. Replicates bear the uncertainty
#' of an `anchor`'s items. A student is checked on each occasion by itself.
#'
#' Known labels play no part. The result does not depend on R's random numbers, which it leaves
#' alone, on the number of threads, or on the order of the students, items or skills.
#'
#' @section The test:
#' `srmsr` is the root mean square of the residual correlations between items: see
#' [summary()][summary.dualqnet_fit]. `srmsr_chance` is the same in the replicates, and
#' `srmsr_excess` is `sqrt(srmsr^2 - srmsr_chance^2)`, or 0. The usual limit of 0.05 suits the
#' excess at any number of students. Where profiles are too many to list, `srmsr` rests on drawn
#' ones, and may differ from that of `summary()` in the third decimal.
#'
#' A maximum-likelihood fit also gets the limited-information test M2 (Maydeu-Olivares and Joe,
#' 2006), and RMSEA2 with its 90% interval. It pools any groups, and is `NA` if they have missing
#' answers or under five students to a share, and with sampling weights.
#'
#' @section Skills or one ability:
#' Each student's answers are dealt into five folds. The same kind of diagnostic model, and a
#' two-parameter logistic (2PL) model with weak priors, are fitted afresh without a fold, and
#' predict it from the student's other answers. A Bayesian model is fitted without one fold. For
#' maximum likelihood, folds take turns until 5,000 answers have been held out. A test with over
#' 200,000 answers, and over 500 to an item, is first cut down to a sample of its students. A
#' `calibration` that was made elsewhere counts only for its kind of model. The diagnostic model
#' keeps its groups, occasions and anchor, which the 2PL model lacks. Neither has sampling weights.
#'
#' The error is the Brier score: the mean squared difference between an answer and its predicted
#' chance. The models do *about as well* when their errors are within two standard errors. If one
#' ability does as well, the skills may still be useful to report, but the answers give no evidence
#' that they are distinct. Maximum likelihood often loses on a small class just because it overfits,
#' and `print()` says so where there are fewer than 50 answers to a parameter.
#'
#' @section Flags:
#' Every `p_value` of an item, pair or student allows for how many were checked. A flag needs one of
#' at most 0.05, and an effect that is more than a trifle.
#'
#' * A **pair** is tested by its odds ratio against the model's, and needs a residual correlation of
#'   0.1 in size. A model can explain a copied column away, so a pair is also flagged if it
#'   correlates 0.95 in size and agrees more than two items would with half the guesses and slips of
#'   the test's median item.
#' * An **item** is tested by all its pairs but the worst, which may be the other item's fault, and
#'   needs an `srmsr_excess` of 0.05. Its row of the Q-matrix may be wrong. A model can absorb a
#'   reversed key, so an item that [may be miskeyed][summary.dualqnet_fit] is flagged too.
#' * A **student** is tested by their unexpected answers: those with a [fitted][fitted.dualqnet_fit]
#'   chance below a half. `surprise` is the total of their log-odds over the total that the model
#'   expects, and must reach 1.5. It is usually below 1, because those chances have seen the
#'   answers. A short test can rarely tell a careless student from a weak one, so no flag is no
#'   assurance.
#'
#' @section Limits:
#' There may be 2,000 items. Students times items may be at most 100 million, and students times
#' squared items at most 40 billion: 100,000 students with 632 items, or 10,000 with 2,000.
#'
#' @param fit A fit from [dualqnet()] or [fit_cdm()]. Other fits have no model of how students
#'   answer, and give an error of class `dualqnet_error_no_model`.
#' @return An object of class `dualqnet_fit_check`, to read with `print()`, `glance()`,
#'   [tidy()][tidy.dualqnet_fit_check] and `plot()`.
#' @references Maydeu-Olivares, A. and Joe, H. (2006). Limited information goodness-of-fit testing
#'   in multidimensional contingency tables. *Psychometrika*, 71, 713-732.
#' @examples
#' responses <- example_responses
#' responses[, 3] <- 1 - responses[, 3]
#' checked <- check_fit(fit_cdm(responses, example_q))
#' checked
#' glance(checked)
#' subset(tidy(checked, "items"), flag)
#' @export
check_fit <- function(fit) {
  call <- rlang::current_env()
  if (!inherits(fit, "dualqnet_fit")) {
    abort_argument(fit, "a fit from `dualqnet()` or `fit_cdm()`", "fit", call)
  }
  fit <- open_fit(fit)
  calibration <- require_calibration(fit, call)
  check_checkable(fit, call)
  started <- rust_check_fit(
    calibration$model, fit$observations,
    item_model = if (!calibration$method %in% c("bayes", "true")) calibration$method,
    # A model that was made elsewhere comes without settings.
    is_fitted = !is.null(calibration[["control"]]),
    anchored = anchored_items(calibration)
  )
  found <- run_job(started, "Checking the fit", call)
  structure(
    list(
      label = fit_label(calibration),
      counts = fit_counts(fit),
      n_prerequisites = nrow(fit$test$prerequisites),
      answers_per_parameter = sum(count_answers(fit$observations)) / calibration$df,
      steps = fit$test$steps,
      advantages = contest_advantages(calibration),
      test = checked_test(found, limited_information(fit, call)),
      items = checked_items(found$items, item_table(fit)),
      pairs = checked_pairs(found$pairs, rownames(fit$test$q)),
      students = checked_students(found$students, fit$observations, fit$blueprint)
    ),
    class = "dualqnet_fit_check"
  )
}

# Every replicate compares every two items on every student.
most_pair_comparisons <- 4e10

check_checkable <- function(fit, call) {
  if (!any(has_answers(fit$observations))) {
    abort_dualqnet("This model holds no answers, so it has none to check.", "empty", call)
  }
  check_has_weight(fit$observations, call)
  n_items <- nrow(fit$test$q)
  size <- as.double(nrow(fit$prob)) * n_items
  advice <- "Check a fit to a sample of the students, or to some of the items."
  check_size(n_items, most_correlated_items, "The number of items", advice, call)
  check_size(size, most_probabilities, "Students times items", advice, call)
  check_size(size * n_items, most_pair_comparisons, "Students times squared items", advice, call)
}

# What the skills draw on, and one ability does not.
contest_advantages <- function(calibration) {
  has <- c(cohort_shape(calibration$blueprint) > 1, length(anchored_items(calibration)) > 0)
  c("the groups", "the other occasions", "the anchor")[has]
}

checked_test <- function(found, m2) {
  test <- lapply(found$test, nan_to_na)
  contest <- lapply(found$contest, nan_to_na)
  lead <- contest$brier_ability - contest$brier_skills
  notes <- c(
    if (is.na(test$srmsr)) "SRMSR is NA: no two items have varying answers from the same students.",
    if (!is.na(m2$why_not)) paste0("M2 and RMSEA2 are NA: ", m2$why_not, "."),
    if (is.na(lead)) {
      "The comparison with one ability is NA: it needs 10 students with two answers each."
    }
  )
  data.frame(
    test[c("srmsr", "srmsr_chance", "srmsr_excess")],
    srmsr_p_value = test$p_value,
    m2 = m2$m2, m2_df = m2$df, m2_p_value = m2$p_value,
    m2[c("rmsea2", "rmsea2_lower", "rmsea2_upper")],
    contest,
    predicts_better = c("ability", "neither", "skills")[
      2 + sign(lead) * (abs(lead) > 2 * contest$brier_se)
    ],
    n_replicates = found$n_replicates,
    note = if (length(notes) > 0) paste(notes, collapse = " ") else NA_character_
  )
}

misfit_note <- "correlates otherwise than the model says"
copy_note <- "one may be a copy of the other"

checked_items <- function(found, items) {
  residuals <- lapply(found$residuals, nan_to_na)
  misfits <- seq_len(nrow(items)) %in% found$flagged
  miskeyed <- has_problem(items, "miskeyed")
  note <- replace(items$note, misfits & !miskeyed, misfit_note)
  note[is.na(note) & is.na(residuals$srmsr)] <- "it correlates with fewer than two items"
  data.frame(items[c("item", "n_answered", "rest_cor")], residuals, flag = misfits | miskeyed, note)
}

checked_pairs <- function(found, items) {
  rows <- seq_along(found$first)
  data.frame(
    item_1 = items[found$first],
    item_2 = items[found$second],
    n_answered = found$n_answered,
    cor = found$observed,
    model_cor = found$implied,
    residual = found$observed - found$implied,
    p_value = found$p_value,
    flag = rows %in% found$flagged,
    note = replace(rep(NA_character_, length(rows)), found$copies, copy_note)
  )
}

checked_students <- function(found, observations, blueprint) {
  note <- rep(NA_character_, length(observations$ids))
  note[is.na(found$surprise)] <- "no answer had odds to go against"
  note[!has_answers(observations)] <- "no answers"
  rows <- list(student = observations$ids)
  rows$time <- blueprint$context$occasions[observations$context$occasion]
  data.frame(
    rows,
    n_answered = count_answers(observations),
    n_unexpected = as.integer(found$n_unexpected),
    surprise = nan_to_na(found$surprise),
    p_value = nan_to_na(found$p_value),
    flag = seq_along(note) %in% found$flagged,
    note
  )
}
