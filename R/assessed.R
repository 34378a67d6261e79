# A skill on which a fit has no evidence is not assessed. The fit's `prob` and `certainty` are
# complete all the same, and whatever shows them to users hides such a skill.

# Whether the observations hold any evidence on each skill.
assessed_by <- function(test, observations) {
  seq_len(ncol(test$q)) %in% rust_value(rust_assessed_skills(test, observations), call = NULL)
}

# `x` has a value or a column for each skill.
hide_unassessed <- function(x, fit, mark = NA) {
  if (all(fit$assessed)) {
    return(x)
  }
  replace(x, rep(!fit$assessed, each = length(x) / length(fit$assessed)), mark)
}

# The model knows nothing about an item that needs a skill which is not assessed.
assessed_items <- function(fit) {
  rowSums(fit$test$q[, !fit$assessed, drop = FALSE]) == 0
}

not_assessed <- "not assessed"

# Names for a plot, which say where there is no result.
mark_unassessed <- function(names, assessed, separator = " ") {
  ifelse(assessed, names, paste0(names, separator, "(", not_assessed, ")"))
}

# The skills with results although none of their items was answered, given each item's `n_answered`.
is_inferred <- function(fit, n_answered) {
  fit$assessed & unname(colSums(fit$test$q[n_answered > 0, , drop = FALSE]) == 0)
}

# The model, with its confidence in these skills alone.
with_assessed <- function(model, assessed) {
  model$scoring$assessed <- which(assessed)
  model
}
