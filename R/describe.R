# Facts about a fit that printing, tidying, plots and reports share.

method_labels <- c(
  bayes = "Bayesian diagnostic model", gdina = "G-DINA model", dina = "DINA model",
  dino = "DINO model", acdm = "Additive diagnostic model", rrum = "Reduced RUM",
  llm = "Linear logistic model", true = "Generating model",
  npc = "Nonparametric classification", gnpc = "General nonparametric classification",
  dual = "Dual Q-Net trained on labels", mlp = "Network without a hidden layer",
  ann = "Network with one hidden layer", deep = "Deep network"
)

fit_label <- function(fit) {
  if (inherits(fit, "dualqnet")) {
    return(paste("Dual Q-Net, taught by the", lower_first(fit_label(fit$calibration))))
  }
  if (fit$method %in% names(method_labels)) method_labels[[fit$method]] else fit$method
}

lower_first <- function(label) {
  sub("^(Additive|Generating|Linear|Reduced)", "\\L\\1", label, perl = TRUE)
}

# The diagnostic model that holds the fit's item parameters, or NULL.
calibration_of <- function(fit) {
  if (inherits(fit, "dualqnet_cdm")) fit else fit[["calibration"]]
}

no_model <- "this method has no model of how students answer"

# Why a fit has no expected accuracy, or NULL if it has.
why_no_certainty <- function(fit) {
  if (!is.null(fit[["certainty"]])) {
    return(NULL)
  }
  if (is.null(calibration_of(fit))) {
    no_model
  } else if (!fit$method %in% c("bayes", "true", "dualqnet")) {
    "a maximum-likelihood fit treats its item parameters as known, and would overstate it"
  } else if (nrow(fit$prob) == 0) {
    "this model holds no students"
  } else {
    "this model was made elsewhere and only applied to these students"
  }
}

expected_accuracy <- function(fit) {
  certainty <- fit[["certainty"]]
  if (is.null(certainty)) {
    return(c(par = NA_real_, aar = NA_real_))
  }
  c(par = mean(certainty$profile), aar = mean(certainty$skill[fit$assessed]))
}

fit_counts <- function(fit) {
  observations <- fit$observations
  answers <- count_items_answered(observations, fit$test)
  n_items <- length(item_names(fit$test))
  occasion <- observations$context$occasion
  n_set <- if (has_occasions(fit) && length(occasion) > 0) coverage_of(fit)$n_set[occasion]
  n_students <- count_students(observations)
  shape <- cohort_shape(fit$blueprint)
  list(
    n_students = n_students,
    n_items = n_items,
    n_skills = ncol(fit$test$q),
    n_no_answers = n_students - count_students(observations, answers > 0),
    missing_rate = nan_to_na(1 - mean(answers) / mean(n_set %||% n_items)),
    n_rows = length(answers),
    n_groups = shape[["groups"]],
    n_occasions = shape[["occasions"]],
    n_anchored = count_anchored(fit),
    weighted = is_weighted(fit)
  )
}

nan_to_na <- function(x) {
  replace(x, is.nan(x), NA)
}

skill_table <- function(fit) {
  q <- fit$test$q
  rate <- hide_unassessed(nan_to_na(unname(weighted_rates(fit$prob, fit$observations))), fit)
  certainty <- fit[["certainty"]]
  interval <- unname(certainty$rate_interval %||% matrix(NA_real_, ncol(q), 2))
  # The interval is over whole students and the rate is a mean, which can lie just outside it.
  data.frame(
    skill = colnames(q),
    n_items = as.integer(colSums(q_by_item(fit$test))),
    rate = rate,
    lower = pmin(interval[, 1], rate),
    upper = pmax(interval[, 2], rate),
    accuracy = hide_unassessed(unname(certainty$skill %||% rep(NA_real_, ncol(q))), fit),
    consistency = skill_consistency(fit)
  )
}

# It comes from the same probabilities as the expected accuracy: those of a Bayesian judge.
skill_consistency <- function(fit) {
  calibration <- calibration_of(fit)
  consistency <- fit[["certainty"]][["consistency"]] %||%
    if (!is.null(calibration[["certainty"]])) consistency_of(calibration$prob)
  hide_unassessed(consistency %||% rep(NA_real_, ncol(fit$prob)), fit)
}

consistency_sentence <- function(fit) {
  if (is.null(fit[["certainty"]])) {
    "Consistency is NA for the same reason as expected accuracy."
  } else {
    "Consistency is NA: the version that saved this fit did not record it."
  }
}

# Below this, one call in five on a skill is expected to be wrong.
poor_accuracy <- 0.8

poorly_measured <- function(skills) {
  skills$skill[which(skills$accuracy < poor_accuracy)]
}

# The commonest classes among students who answered something, on their latest occasion.
profile_table <- function(fit, most = nrow(fit$prob)) {
  classes <- hide_unassessed(classify(fit$prob, fit$test$prerequisites), fit, 0L)
  answered <- has_answers(fit$observations) & is_latest(fit$observations)
  if (!all(answered)) {
    classes <- classes[answered, , drop = FALSE]
  }
  counts <- rust_value(rust_count_profiles(classes, most))
  data.frame(
    profile = profile_names(hide_unassessed(counts$profiles, fit, "-")),
    n_students = counts$students,
    share = counts$students / nrow(classes)
  )
}

# Where the students or items that the user asked for are in `available`. A number is a position
# only if it cannot be a name.
pick <- function(wanted, available, what, arg, call) {
  if (!is.atomic(wanted) || length(wanted) == 0 || anyNA(wanted)) {
    abort_argument(wanted, paste("one or more", what, "names"), arg, call)
  }
  wanted <- unique(wanted)
  by_position <- is.numeric(wanted) && !any(grepl("^[0-9]+$", available, perl = TRUE))
  found <- match(as_text(wanted), if (by_position) seq_along(available) else available)
  if (anyNA(found)) {
    abort_dualqnet(
      c(
        "There is no {what} {quote_names(wanted[is.na(found)])}.",
        i = "The {what}s are {quote_names(available, 5)}."
      ),
      paste0("unknown_", what), call
    )
  }
  found
}

check_has_students <- function(prob, call) {
  if (nrow(prob) == 0) {
    abort_dualqnet("This model holds no students, so it has none to show.", "empty", call)
  }
}

# Students without ids are numbered, and a bare number makes a poor heading.
student_labels <- function(ids) {
  sub("^([0-9]+)$", "Student \\1", ids)
}
