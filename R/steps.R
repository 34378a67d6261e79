# Partial credit. An item is a run of steps, and each step is a row of the test's Q-matrix, which a
# student answers, right or wrong, only after passing the one before. A test's `steps` is NULL if
# every item is scored 0 or 1. Otherwise it has, for each row of the Q-matrix:
#   item      the name of its item
#   from, to  the scores before and after passing it

# `scores` has, for each of `items`, the scores that its steps earn, in rising order.
new_steps <- function(items, scores) {
  from <- unlist(lapply(scores, function(to) c(0, to[-length(to)])))
  list(item = rep(items, lengths(scores)), from = as.integer(from), to = as.integer(unlist(scores)))
}

is_steps <- function(x, n) {
  is.null(x) || is.list(x) && rlang::is_character(x[["item"]], n) &&
    rlang::is_integer(x[["from"]], n) && rlang::is_integer(x[["to"]], n)
}

# The steps of any test, even one without partial credit.
steps_of <- function(test) {
  n <- nrow(test$q)
  test[["steps"]] %||% list(item = rownames(test$q), from = integer(n), to = rep(1L, n))
}

# The number of each step's item.
item_of_step <- function(steps) {
  cumsum(steps$from == 0)
}

item_names <- function(test) {
  unique(steps_of(test)$item)
}

# The rows of the Q-matrix that belong to the items with these numbers, in their order.
rows_of_items <- function(test, items) {
  owners <- item_of_step(steps_of(test))
  unlist(split(seq_along(owners), owners)[items], use.names = FALSE)
}

# For each item, the scores that its steps earn.
step_scores <- function(test) {
  steps <- steps_of(test)
  unname(split(steps$to, item_of_step(steps)))
}

# Whether each item has other steps than the item of `other` at its place, where it has one.
differ_in_steps <- function(test, other, places) {
  !is.na(places) & !mapply(identical, step_scores(test), step_scores(other)[places])
}

# The row names of the Q-matrix. An item of one step goes by its own name.
step_labels <- function(steps) {
  is_part <- steps$item %in% steps$item[steps$from > 0]
  make.unique(ifelse(is_part, paste0(steps$item, " (step ", steps$to, ")"), steps$item))
}

# A row per item, with the skills that any of its steps needs.
q_by_item <- function(test) {
  if (is.null(test[["steps"]])) test$q else (rowsum(test$q, test$steps$item, FALSE) > 0) + 0L
}

# The Q-matrix as users give one.
q_for_user <- function(q, steps) {
  if (is.null(steps)) {
    return(q)
  }
  data.frame(item = steps$item, step = steps$to, q, row.names = NULL, check.names = FALSE)
}

# Splits the step labels in the columns `item`, `item_1` and `item_2` into an item and a `step`.
with_step_columns <- function(table, steps) {
  for (name in if (!is.null(steps)) intersect(c("item", "item_1", "item_2"), names(table))) {
    rows <- match(table[[name]], step_labels(steps))
    table[[name]] <- steps$item[rows]
    step <- rlang::set_names(list(steps$to[rows]), sub("item", "step", name))
    table <- list2DF(append(as.list(table), step, match(name, names(table))))
  }
  table
}

# What a `score` says of a step: 1 if it was passed, 0 if it was failed, NA if it was not reached.
step_result <- function(score, from, to) {
  replace(as.integer(score >= to), which(score < from), NA)
}

# From a matrix of scores with a column per item to their results, with a column per step.
step_matrix <- function(scores, steps) {
  # Each column would otherwise take a copy of the students' ids.
  scores <- unname(scores)
  items <- item_of_step(steps)
  column <- function(row) step_result(scores[, items[row]], steps$from[row], steps$to[row])
  matrix(vapply(seq_along(items), column, integer(nrow(scores))), nrow(scores), length(items))
}

# Sparse responses stay so, since only their legend is turned into steps.
in_steps <- function(responses, steps) {
  if (is.null(steps)) {
    return(responses)
  }
  if (is.matrix(responses)) {
    return(step_matrix(responses, steps))
  }
  responses$legend <- step_matrix(responses$legend, steps)
  responses$sources <- responses$sources[item_of_step(steps)]
  responses
}

# Students by items: the sum of each step's worth times `passed`, which is students by steps.
add_up_steps <- function(passed, test) {
  steps <- test[["steps"]]
  if (!is.null(steps)) {
    passed <- t(rowsum(t(passed) * (steps$to - steps$from), item_of_step(steps)))
  }
  colnames(passed) <- item_names(test)
  passed
}

# The inverse of step_matrix().
score_matrix <- function(results, test) {
  later <- which(steps_of(test)$from > 0)
  if (length(later) > 0) {
    results[, later][is.na(results[, later])] <- 0L
  }
  add_up_steps(results, test)
}

# A test has no step for a score that none of its students got, so a later student's steps may
# fall short of their score. These are the `student`, `item` and `score` of such answers, or NULL.
off_steps <- function(responses, steps) {
  table <- unname(score_table(responses))
  earned <- split(steps$to, item_of_step(steps))
  is_off <- vapply(seq_along(earned), function(item) {
    !table[, item] %in% c(0L, NA, earned[[item]])
  }, logical(nrow(table)))
  off <- if (any(is_off)) answers_where(responses, array(is_off, dim(table)))
  if (NROW(off) > 0) off
}

select_off_steps <- function(off, students) {
  if (!is.null(off)) {
    off$student <- match(off$student, students)
    off[!is.na(off$student), ]
  }
}

# The scores as they were given, as students by items. Select a few students first.
observed_scores <- function(observations, test) {
  scores <- score_matrix(response_matrix(observations), test)
  off <- observations[["off_steps"]]
  replace(scores, cbind(off$student, off$item), off$score)
}

# How many items each student answered, where count_answers() counts their steps.
count_items_answered <- function(observations, test) {
  if (is.null(test[["steps"]])) {
    return(count_answers(observations))
  }
  rust_value(rust_count_questions(test, observations), call = NULL)
}

steps_sentence <- function(test) {
  items <- test[["steps"]]$item
  several <- unique(items[duplicated(items)])
  if (length(several) > 0) {
    paste0(
      "Partial credit on ", count_of(length(several), "item"), " makes ",
      count_of(length(items), "step"), " in all."
    )
  }
}
