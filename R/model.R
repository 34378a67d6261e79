# A model: a test, and draws of its parameters. It knows nothing of any student.
#   success     cells by draws: the chance of a right answer, or NA where it was not estimated
#   packed      in place of `success`, where items have many skills: their parameters by draws.
#               success_draws() reads either
#   population  how common the profiles are, from new_population()
#   cohorts     NULL, or how `n_groups` and `n_occasions` differ from it: a `kind`, and
#               `values` by draw
#   chain       the Markov chain of each draw
#   scoring     the `n_draws` that score a student, each skill's `sharpness` (a factor on its logit
#               that allows for misfit) and the numbers of the `assessed` skills; by default, all
#               draws and skills as they are
new_model <- function(test, success, population, chain = rep(1L, ncol(success)), scoring = NULL) {
  list(test = test, success = success, population = population, chain = chain, scoring = scoring)
}

# For the `draws` that Rust returns.
model_of_draws <- function(test, draws) {
  model <- new_model(test, draws$success, draws$population, draws$chain, draws$scoring)
  model$packed <- draws$packed
  model$cohorts <- draws$cohorts
  model
}

success_draws <- function(model) {
  model[["success"]] %||% rust_value(rust_unpack_success(model))
}

# `values` has a column per draw. For "shares" it has a row per permissible profile, or per row of
# `profiles` if those are given. For "factor" it has a row per skill and level of general ability.
new_population <- function(kind, values, profiles = NULL) {
  population <- list(kind = kind, values = as.matrix(values))
  population$profiles <- profiles
  population
}

lists_profiles <- function(model) {
  model$population$kind == "shares"
}

is_model <- function(x, test) {
  is.list(x) && identical(x[["test"]], test) && is_population(x[["population"]]) && has_success(x)
}

is_population <- function(x) {
  is.list(x) && rlang::is_string(x[["kind"]], c("shares", "factor")) &&
    is_matrix_of(x[["values"]], "double") && !anyNA(x$values)
}

# Only Rust can tell a cell that needs no estimate from one that has lost it.
has_success <- function(model) {
  success <- model[["success"]]
  if (!is.null(model[["packed"]])) {
    return(is.null(success) && is_matrix_of(model$packed, "double") && all(is.finite(model$packed)))
  }
  is_matrix_of(success, "double") && nrow(success) == count_cells(model$test) &&
    (!anyNA(success) || is.null(rust_check_model(model)$error))
}

# As list_cells(), without the cells that the model has no estimate for.
estimated_cells <- function(model) {
  cells <- list_cells(model$test)
  if (anyNA(model$success)) cells[!is.na(model$success[cells$row, 1]), ] else cells
}

# Each student's `prob`, the `confidence` of their class, and their `log_lik`.
score_model <- function(model, observations, call) {
  run_job(rust_score_model(model, observations), "Scoring", call)
}

# The probability of each student's class, which may come from another scorer.
confidence_in <- function(model, observations, classes, call) {
  run_job(rust_class_confidence(model, observations, classes), "Scoring", call)
}
