# A study's conditions, and the students that each replication draws from them.

# Real data are checked here, once, and must have at least `least` students.
prepare_conditions <- function(conditions, least, call) {
  if (is.function(conditions) || is_data_set(conditions)) {
    conditions <- list(data = conditions)
  }
  if (!is.list(conditions) || length(conditions) == 0 || !rlang::is_named(conditions)) {
    abort_argument(conditions, "a named list of functions or data sets", "conditions", call)
  }
  check_distinct(names(conditions), "condition", "conditions", call)
  Map(function(condition, name) {
    if (is.function(condition)) {
      return(condition)
    }
    pool <- prepare_pool(condition, call)
    if (nrow(pool$responses) < least) {
      abort_dualqnet(
        "Condition {.val {name}} has {nrow(pool$responses)} student{?s}, and needs {least}.",
        "size", call
      )
    }
    pool
  }, conditions, names(conditions))
}

is_data_set <- function(x) {
  is.list(x) && (length(dim(x[["responses"]])) == 2 || is_log(x[["responses"]]))
}

prepare_pool <- function(pool, call = NULL) {
  needed <- c("responses", "mastery", "q")
  if (!is.list(pool) || !all(needed %in% names(pool))) {
    abort_dualqnet("A condition must give a list with {.field {needed}}.", "condition", call)
  }
  data <- prepare_data(pool[["responses"]], pool[["q"]], call = call)
  data$responses <- dense_responses(data$responses, call)
  mastery <- prepare_mastery(pool[["mastery"]], data, call = call)
  # With ids, an answer about the wrong students cannot be paired with the truth by position.
  if (is.null(rownames(pool[["responses"]])) && !is_log(pool[["responses"]])) {
    rownames(mastery) <- rownames(data$responses) <- paste0("s", seq_len(nrow(mastery)))
  }
  model <- pool[["model"]]
  if (!is.null(model) && !inherits(model, "dualqnet_cdm")) {
    prerequisites <- prepare_hierarchy(pool[["hierarchy"]], colnames(data$q), call)
    model <- as_calibration(model, new_input(data, prerequisites, call = call), call)
  }
  list(
    responses = data$responses,
    mastery = mastery,
    q = q_for_user(data$q, data$steps),
    model = model,
    hierarchy = pool[["hierarchy"]],
    interactions = pool[["interactions"]],
    training = pool[["training"]]
  )
}

# The pool, with the rows that methods learn from and the rows that they are scored on.
draw_students <- function(condition, run) {
  n_test <- if (run$protocol == "labelled") run$n_test else 0L
  if (is.function(condition)) {
    pool <- prepare_pool(condition(run$n + n_test))
    if (nrow(pool$responses) != run$n + n_test) {
      abort_dualqnet(
        "The condition gave {nrow(pool$responses)} student{?s} when asked for {run$n + n_test}.",
        "size", NULL
      )
    }
    train <- sort(sample.int(run$n + n_test, run$n))
  } else {
    pool <- condition
    train <- stratified_sample(profile_names(pool$mastery), run$n)
  }
  others <- shuffle(setdiff(seq_len(nrow(pool$responses)), train))
  c(pool, list(train = train, test = if (n_test > 0) utils::head(others, n_test) else train))
}

# A systematic sample along the strata: each gets its share of `n` to within one
# student, and every student has the same chance.
stratified_sample <- function(strata, n) {
  by_stratum <- order(match(strata, shuffle(unique(strata))), sample.int(length(strata)))
  positions <- ceiling((seq_len(n) - stats::runif(1)) * length(strata) / n)
  # In sorted order the rows would betray their labels.
  shuffle(by_stratum[positions])
}

shuffle <- function(x) {
  x[sample.int(length(x))]
}

# Everything that a method may see. This is the only place that hands out labels or the model.
visible_inputs <- function(draw, protocol) {
  list(
    responses = draw$responses[draw$train, , drop = FALSE],
    q = draw$q,
    hierarchy = draw$hierarchy,
    interactions = draw$interactions,
    training = draw$training,
    protocol = protocol,
    newdata = draw$responses[draw$test, , drop = FALSE],
    mastery = if (protocol != "no_labels") draw$mastery[draw$train, , drop = FALSE],
    benchmark = if (protocol == "paper") draw$model
  )
}
