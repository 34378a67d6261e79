# The students of a generating model.

threshold_model <- function(correlation, thresholds, skills, call) {
  check_number(correlation, 0, 0.99, call = call)
  thresholds <- thresholds %||% stats::qnorm(seq_along(skills) / (length(skills) + 1))
  if (!is.numeric(thresholds) || anyNA(thresholds)) {
    abort_argument(thresholds, "numbers", "thresholds", call)
  }
  thresholds <- one_for_each(thresholds, skills, "skill", "thresholds", call)
  list(correlation = correlation, thresholds = as.double(thresholds))
}

normal_population <- function(model, prerequisites) {
  rust_value(rust_threshold_population(model$correlation, model$thresholds, prerequisites, 2^12))
}

# Their `population`, and their `mastery` if their profiles are given.
other_students <- function(profiles, n, q, prerequisites, call) {
  if (identical(profiles, "uniform") && nrow(prerequisites) == 0) {
    coins <- threshold_model(0, 0, colnames(q), call)
    return(list(population = normal_population(coins, prerequisites)))
  }
  if (length(dim(profiles)) == 2) {
    return(given_students(profiles, n, q, prerequisites, call))
  }
  if (identical(profiles, "uniform")) {
    profiles <- 1
  } else if (!is_shares(profiles)) {
    wanted <- "\"normal\", \"uniform\", shares or a matrix of profiles"
    abort_argument(profiles, wanted, "profiles", call)
  }
  permitted <- profile_names(require_profiles(prerequisites, call))
  shares <- one_for_each(profiles, permitted, "profile", "profiles", call, "the permissible ones")
  list(population = new_population("shares", shares / sum(shares)))
}

# Shares follow the skills of `q`, and permissible_profiles() follows those of the hierarchy.
check_share_order <- function(profiles, hierarchy, skills, call) {
  if (!inherits(hierarchy, "dualqnet_hierarchy") || is.matrix(profiles) || !is_shares(profiles)) {
    return()
  }
  if (is.unsorted(match_names(hierarchy$skills, skills), na.rm = TRUE)) {
    abort_dualqnet(
      c(
        "The order of the shares is unclear: {.arg hierarchy} and {.arg q} order their skills
         differently.",
        i = "Make the hierarchy with {.code skills = colnames(q)}."
      ),
      "skill_names", call
    )
  }
}

is_shares <- function(x) {
  is.numeric(x) && length(x) > 1 && all(is.finite(x) & x >= 0) && sum(x) > 0
}

given_students <- function(profiles, n, q, prerequisites, call) {
  mastery <- prepare_profiles(profiles, q, call)
  if (nrow(mastery) != n) {
    abort_dualqnet("{.arg profiles} must have {n} row{?s}, not {nrow(mastery)}.", "size", call)
  }
  check_permissible(mastery, prerequisites, "profiles", call)
  permitted <- list_profiles(prerequisites)
  if (is.null(permitted)) {
    thresholds <- stats::qnorm(1 - rates_when_ready(mastery, prerequisites))
    unrelated <- threshold_model(0, thresholds, colnames(q), call)
    return(list(population = normal_population(unrelated, prerequisites), mastery = mastery))
  }
  found <- match(profile_names(mastery), profile_names(permitted))
  shares <- tabulate(found, nrow(permitted)) / n
  list(population = new_population("shares", shares), mastery = mastery)
}

# Each skill's mastery rate among the students who have its prerequisites.
rates_when_ready <- function(mastery, prerequisites) {
  unmet <- tcrossprod(mastery, prerequisites[, -1, drop = FALSE]) == 0
  ready <- unmet %*% outer(prerequisites[, 1], seq_len(ncol(mastery)), "==") == 0
  colSums(mastery) / pmax(colSums(ready), 1)
}

# A 0/1 matrix with the skills of `q`. Its rows belong to nobody, so their names may repeat.
prepare_profiles <- function(profiles, q, call) {
  table <- as_table(profiles, "profiles", call, vector_as = "row")
  refuse <- function(cells) abort_mastery_value(cells, "profiles", call)
  shown <- list(as.character(row_numbers(table)), colnames(q))
  mastery <- binary_matrix(table, skill_columns(table, colnames(q), call), shown, refuse)
  if (anyNA(mastery)) {
    abort_dualqnet("{.arg profiles} must have no missing value.", "mastery", call)
  }
  rownames(mastery) <- rownames(profiles) %||% shown[[1]]
  mastery
}
