# Simulated students who come in groups and on occasions.

# For simulate_cdm(): a `blueprint` that knows the groups and occasions, and the `context` of the
# rows. NULL if it was given neither.
plan_cohorts <- function(n, groups, occasions, test, call) {
  given <- list(
    group = if (!is.null(groups)) student_groups(groups, n, call),
    time = if (!is.null(occasions)) named_occasions(occasions, call)
  )
  given <- Filter(Negate(is.null), given)
  if (length(given) == 0) {
    return(NULL)
  }
  taken <- item_names(test)[stats::na.omit(match_names(c("id", names(given)), item_names(test)))]
  if (length(taken) > 0) {
    problem <- "The responses need a column {quote_names(taken[1])}, so no item may have that name."
    abort_dualqnet(problem, "item_names", call)
  }
  known <- learn_context(as.list(rlang::set_names(names(given))), given, call)
  blueprint <- list(id = "id", context = known)
  check_cohort_count(blueprint, test$q, call)
  n_rows <- as.double(n) * cohort_shape(blueprint)[["occasions"]]
  check_simulation_size(n_rows, test$q, "{.arg n} times the occasions", call)
  codes <- if (!is.null(groups)) group_codes(given$group, known$groups, 1:n, TRUE, "groups", call)
  list(blueprint = blueprint, context = full_attendance(n, codes, length(known$occasions)))
}

is_count_of_cohorts <- function(x) {
  is.numeric(x) && length(x) == 1
}

student_groups <- function(groups, n, call) {
  if (is_count_of_cohorts(groups)) {
    return(even_groups(n, check_whole(groups, max = n, call = call)))
  }
  if (!is.atomic(groups) || length(groups) != n) {
    abort_argument(groups, paste("a number, or a group for each of", n, "students"), "groups", call)
  }
  groups
}

even_groups <- function(n, n_groups) {
  sort(rep_len(seq_len(n_groups), n))
}

named_occasions <- function(occasions, call) {
  if (is_count_of_cohorts(occasions)) {
    return(seq_len(check_whole(occasions, max = cohort_limits$occasions, call = call)))
  }
  text <- if (is.atomic(occasions) && length(occasions) > 0) occasion_text(occasions) else NA
  if (anyNA(text) || anyDuplicated(text)) {
    abort_argument(occasions, "a number, or distinct names from first to last", "occasions", call)
  }
  if (is.character(occasions) || is.factor(occasions)) ordered(text, text) else occasions
}

# The context of `n` students who keep their `groups` and sit every occasion, if there are any.
full_attendance <- function(n, groups, n_occasions) {
  context <- list()
  context$group <- rep(groups, max(n_occasions, 1))
  if (n_occasions > 0) {
    context$student <- rep(seq_len(n), n_occasions)
    context$occasion <- rep(seq_len(n_occasions), each = n)
  }
  context
}

# What Rust's School needs beside the groups and occasions.
school_rates <- function(start, group_sd, learn, forget, skills, call) {
  check_number(group_sd, 0, call = call)
  by_skill <- function(x, arg) {
    check_probabilities(x, arg, call)
    as.double(one_for_each(x, skills, "skill", arg, call))
  }
  rates <- list(learn = by_skill(learn, "learn"), forget = by_skill(forget, "forget"))
  c(start, list(group_sd = group_sd), rates)
}

# For simulate(): the rows of the fit itself, or those of `n` students. NULL if it has no cohorts.
simulated_context <- function(fit, n) {
  known <- fit$blueprint$context
  if (is.null(known$groups) && is.null(known$occasions)) {
    NULL
  } else if (is.null(n)) {
    replace(fit$observations$context, "weights", NULL)
  } else {
    groups <- if (!is.null(known$groups)) even_groups(n, length(known$groups))
    full_attendance(n, groups, length(known$occasions))
  }
}

# The `responses`, after the columns of ids, groups and occasions that the `blueprint` names.
with_context_columns <- function(responses, context, blueprint) {
  if (is.null(context)) {
    return(responses)
  }
  known <- blueprint$context
  students <- context$student %||% seq_len(nrow(responses))
  ids <- match(students, unique(students))
  columns <- list(ids, known$groups[context$group], known$occasions[context$occasion])
  headers <- list(blueprint$id, known$columns$group, known$columns$time)
  columns <- rlang::set_names(columns[lengths(headers) > 0], unlist(headers))
  list2DF(c(columns, columns_by_skill(responses, "")))
}
