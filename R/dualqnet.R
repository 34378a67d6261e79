#' Diagnose students with Dual Q-Net
#'
#' Tells which skills each student has mastered, from their scores on items and a Q-matrix (the
#' literature also calls skills attributes). It needs no mastery labels, and it says how far to
#' trust the result.
#'
#' @section Method:
#' 1. **Calibrate** a Bayesian diagnostic model on the responses: see [bayes_calibration].
#' 2. **Simulate** students from it, of the six kinds below.
#' 3. **Pre-train** Dual Q-Net (Tao et al., 2024) to give the model's posterior probabilities.
#' 4. **Fine-tune** on the real students, mixed with the simulated ones.
#' 5. **Score** with the network if it is faithful to the model, and otherwise with the model.
#'
#' The network is that of [train_network()], made wider so that it can follow the model closely:
#' see [dualqnet_control()]. It scores far quicker than the model, and is no more accurate.
#'
#' A student without answers gets the group's mastery rates. A student with known labels keeps
#' them, and gets the model's probabilities for their other skills, given those labels.
#'
#' @section Network or model:
#' A *gap* is the mean distance between the network's probabilities and the model's. `fit$gap` is
#' that of the fitted students, and `fit$gaps` has one for fresh students of each kind:
#'
#' | Kind | Students who | Widest gap |
#' |---|---|---|
#' | `usual` | come from the model, and take the items that a real student took | 0.025 |
#' | `any_profile` | have each skill with even odds | 0.025 |
#' | `guessing` | answer at random | 0.05 |
#' | `skipping` | take items at random | 0.05 |
#' | `unfinished` | stop before the hard items, or before some skills | 0.05 |
#' | `brief` | give one to three answers | 0.05 |
#'
#' With more than 8 skills, 0.025 becomes 0.2 over their number. The network is *faithful* if no gap
#' is wider, the fitted students counting as usual, and if no student's only answer counts against
#' them when it is right. `fit$scorer` is then `"network"`. Otherwise it is `"model"`, for fitted
#' and new students alike, as is common with eight skills or more, with 100 items or more, and
#' where many items need all their skills at once (DINA). The `scorer` of [dualqnet_control()]
#' overrides this.
#'
#' @section Expected accuracy:
#' `expected_par` in [glance()][generics::glance] is the mean posterior probability that a
#' student's whole class is right, and `expected_aar` is the same for single skills. Both include
#' the uncertainty of the item parameters, and both allow for misfit: see [bayes_calibration]. With
#' a maximum-likelihood `calibration`, a Bayesian one is fitted as well to judge the classes. Known
#' labels count as right, so for the other students see `.confidence` in `augment()`.
#'
#' @section Limits:
#' 64 skills, 12 skills in one item, 20,000 items and 10,000 interactions. An item with k skills has
#' 2^k patterns of them, and all items together may have 8 million. Students times skills may
#' be at most 100 million, and [dualqnet_control()] limits the size of the network. Time and memory
#' grow linearly with the number of students. `options(dualqnet.threads = )` sets the number of
#' threads, by default 2, and changes no result.
#'
#' @inheritParams dualqnet_input
#' @inheritParams fit_cdm
#' @inheritParams interaction_q
#' @param mastery Known labels: a students-by-skills table of 0, 1, and `NA` where unknown. With
#'   ids, it needs rows only for the students who have labels.
#' @param calibration A model to use in step 1, from [fit_cdm()] or `GDINA::GDINA()`. It may have
#'   been fitted to other students who took the same items. A Bayesian one then gives the expected
#'   accuracy too, on the assumption that these students are like its own.
#' @param control Settings from [dualqnet_control()].
#' @return A fit of class `dualqnet`. Use [predict()][predict.dualqnet_fit] for students' skills,
#'   `summary()`, `plot()`, `coef()`, `tidy()`, `glance()` and `augment()` to read it, and
#'   [skill_report()] to hand it on. `fit$calibration` is the model, as a [fit_cdm()] fit, and
#'   [logLik()][logLik.dualqnet_cdm] and [simulate()][simulate.dualqnet_cdm] use it. A fit is plain
#'   data, which survives [saveRDS()]. It depends only on the input and the settings: not on R's
#'   random numbers, nor on the order of the students, the items or the skills. **A saved fit
#'   holds every student's id, answers and carried columns**: share [as_scorer()] of it.
#' @references
#' Tao et al. (2024). Cognitive diagnosis method via Q-matrix-embedded neural networks.
#' *Applied Sciences*, 14(22), 10380. \doi{10.3390/app142210380}
#' @examples
#' fit <- dualqnet(example_responses, example_q)
#' fit
#' head(predict(fit))
#'
#' # The example class is simulated, so its true skills are known
#' agreement(fit, example_mastery)
#' @export
dualqnet <- function(responses, q, interactions = NULL, mastery = NULL, hierarchy = NULL,
                     id = NULL, calibration = NULL, control = dualqnet_control(),
                     missing = NULL, group = NULL, time = NULL, weights = NULL, anchor = NULL,
                     max_score = NULL) {
  call <- rlang::current_env()
  check_control(control, "dualqnet_control", "dualqnet_control")
  context <- context_columns(group, time, weights)
  data <- prepare_data(responses, q, id, missing, context, max_score, call)
  data <- with_steps_of(calibration, data, "calibration", call)
  data <- with_steps_of(anchor, data, "anchor", call)
  prerequisites <- prepare_hierarchy(hierarchy, colnames(data$q), call = call)
  check_limits(data$q, "bayes", prerequisites, call = call)
  interactions <- interactions %||% if (is_bank(data$q)) list()
  interactions <- prepare_interactions(interactions, data$q, call)
  check_interaction_count(nrow(interactions), call)
  control <- size_network(control, data$q, interactions, call)
  input <- new_input(data, prerequisites, prepare_labels(mastery, data, prerequisites, call), call)
  if (!is.null(calibration)) {
    calibration <- as_calibration(calibration, input, call, has_anchor = !is.null(anchor))
  }
  anchor <- prepare_anchor(anchor, input, call)

  # Only a Bayesian fit to these very students knows how uncertain their classes are.
  is_judge <- !is.null(calibration$certainty)
  judge <- if (is_judge) calibration else fit_bayes(input, control$calibration, call, anchor)
  calibration <- calibration %||% judge
  taught <- teach_network(calibration, interactions, control, call)
  scorer <- choose_scorer(taught, control, input)
  prob <- if (scorer == "network") {
    taught[["prob"]] %||% network_mastery(taught, calibration, call)
  } else {
    fill_unknown(calibration$prob, calibration$observations, calibration$model)
  }
  new_fit(
    "dualqnet", "dualqnet", input, prob,
    calibration = calibration,
    network = taught$network,
    offsets = taught$offsets,
    scorer = scorer,
    interactions = interactions[taught$interactions, , drop = FALSE],
    overall = control$overall,
    history = history_table(taught$history),
    gap = taught$gap,
    gaps = rlang::set_names(taught$gaps, taught$kinds),
    certainty = judge_with_calibration(judge, calibration, prob, call),
    control = control,
    assessed = calibration$assessed
  )
}

teach_network <- function(calibration, interactions, control, call) {
  pooled <- pooled_scores(calibration, call)
  started <- rust_teach_network(
    calibration$model, pooled$observations, pooled$prob, interactions, control
  )
  taught <- run_job(started, "Training", call)
  taught$offsets <- group_offsets(calibration, pooled$prob, call)
  # Offsets only come near to what a group does, so the gap is measured again with them.
  if (!is.null(taught$offsets)) {
    taught$prob <- network_mastery(taught, calibration, call)
    taught$gap <- mean(abs(taught$prob - calibration$prob))
    taught$is_faithful <- taught$is_faithful && taught$gap <= taught$widest_gap
  }
  taught
}

choose_scorer <- function(taught, control, input) {
  asked <- control$scorer %||% "auto"
  has_occasions <- cohort_shape(input$blueprint)[["occasions"]] > 1
  is_wanted <- asked == "network" || asked == "auto" && taught$is_faithful
  if (is_wanted && !has_occasions) "network" else "model"
}

# NULL unless some label is known.
prepare_labels <- function(mastery, data, prerequisites, call) {
  labels <- if (!is.null(mastery)) prepare_mastery(mastery, data, allow_na = TRUE, call = call)
  if (all(is.na(labels))) {
    return(NULL)
  }
  check_permissible(labels, prerequisites, "mastery", call)
  labels
}

# The network sees answers alone, so the calibration speaks for students with labels.
network_mastery <- function(taught, calibration, call) {
  observations <- calibration$observations
  prob <- run_job(rust_score_network(taught$network, observations), "Scoring", call)
  prob <- with_offsets(prob, taught$offsets, observations)
  labels <- observations$labels
  if (!is.null(labels)) {
    labelled <- has_labels(observations)
    prob[labelled, ] <- calibration$prob[labelled, ]
    prob[!is.na(labels)] <- labels[!is.na(labels)]
  }
  blank <- !has_answers(observations) & has_cohort(observations, calibration$model)
  prob[blank, ] <- calibration$prob[blank, ]
  fill_unknown(prob, observations, calibration$model)
}

#' @export
score_students.dualqnet <- function(fit, observations) { # nolint: object_name_linter.
  model <- fit$calibration$model
  is_placed <- has_cohort(observations, model)
  blank <- !has_answers(observations)
  if (!scores_with_network(fit)) {
    prob <- score_model(model, observations, call = NULL)$prob
    return(fill_with_rates(prob, blank & !is_placed, mastery_rates(fit)))
  }
  prob <- score_students.dualqnet_network(fit, observations)
  prob <- with_offsets(prob, fit[["offsets"]], observations)
  # Offsets are for the odds that are left after some answers.
  rows <- which(blank & is_placed)
  if (length(rows) > 0) {
    prob[rows, ] <- score_model(model, select_students(observations, rows), call = NULL)$prob
  }
  prob
}

# Whether a fit's probabilities are its network's. A dualqnet() fit whose network strays from the
# calibration has `scorer = "model"`. Earlier fits have no `scorer`, and use their network.
scores_with_network <- function(fit) {
  inherits(fit, c("dualqnet", "dualqnet_network")) && !identical(fit[["scorer"]], "model")
}
