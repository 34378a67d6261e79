# A long table in a database. Each answer is joined to what it adds to the first layer, so the work
# follows the answers given, and the number of items has no bearing on the number of columns.

# `columns` names the table's columns for `id`, `item` and `score`, and for any others.
new_lazy_log <- function(table, columns, repeats, missing, call) {
  if (repeats != "refuse") {
    abort_sql(
      "A table in a database has no order, so it has no {repeats} answer.",
      "Keep one answer to each item beforehand, with {.fn dplyr::slice_max} on the time.", call
    )
  }
  places <- named_columns(header_table(colnames(table), "table", call), columns, call)
  structure(list(table = table, places = places, missing = missing), class = "dualqnet_lazy_log")
}

#' @export
print.dualqnet_lazy_log <- function(x, ...) {
  check_print_dots(...)
  headers <- vapply(colnames(x$table)[unlist(x$places)], quote_names, "")
  writeLines(wrap(c(
    "A log of answers in a database, for predict().",
    sprintf("Its `%s` is the column %s.", names(x$places), headers)
  )))
  invisible(x)
}

long_sums <- function(source, log, fit, network, call) {
  engine <- source$engine
  places <- log$places
  addends <- score_addends(fit, network, call)
  spellings <- log_spellings(fit$blueprint$spellings)
  items <- sql_labels(
    source$quoted[places$item], source$is_number[places$item], unlist(spellings), engine
  )
  numbers <- unlist(lapply(spellings, seq_along))[items$at]
  item_table <- sql_values("items", cbind(item_name = items$literals, item_number = numbers))
  addend_table <- sql_values("addends", cbind(
    addend_item = addends$item, addend_score = addends$score,
    number_cells(addends$sums, "unit", engine)
  ))

  kept <- unlist(places[!names(places) %in% c("item", "score")])
  carry <- kept_columns(kept, source)
  missing <- c(as_text(fit$blueprint$missing), as_text(log$missing))
  score <- sql_score(places$score, max(addends$score), source, missing)
  answers <- new_stage(c(carry, given_item = items$value), score, source$sql, "score")
  joined <- paste0(
    sql_from(answers, engine),
    "\nLEFT JOIN ", item_table, " ON given_item = item_name",
    "\nLEFT JOIN ", addend_table, " ON item_number = addend_item AND score1 = addend_score",
    "\nGROUP BY ", toString(names(carry))
  )
  row_keys <- names(carry)[names(kept) %in% c("id", "time")]
  totals <- sprintf("COALESCE(SUM(unit%d), 0)", seq_len(ncol(addends$sums)))
  about <- c(note = log_note(row_keys, engine), n_answered = "COUNT(addend_item)")
  stage <- new_stage(c(rlang::set_names(names(carry)), about), totals, joined, "total")

  unanswered <- network$layers[[1]]$bias + colSums(network$missing_weights)
  sums <- unit_sums(rbind(stage$values), rbind(rep(TRUE, length(totals))), unanswered, engine)
  list(stage = stage, sums = sums, kept = kept, group = places$group)
}

# For each `item` and `score`, a row of `sums`: what it adds to each unit, beyond no answer.
score_addends <- function(fit, network, call) {
  sizes <- highest_scores(fit$blueprint) + 1L
  weights <- network$layers[[1]]$weights
  n_weights <- as.double(sum(sizes)) * ncol(weights)
  check_sql_size(n_weights, most_sql_weights, "weights", "Use fewer items.", call)
  item <- rep(seq_along(sizes), sizes)
  score <- sequence(sizes, from = 0L)
  steps <- steps_of(fit$test)
  n_steps <- tabulate(item_of_step(steps))[item]
  answer <- rep(seq_along(item), n_steps)
  step <- sequence(n_steps, from = which(steps$from == 0)[item])
  passed <- step_result(score[answer], steps$from[step], steps$to[step])
  # A step that was not reached is NA, and adds nothing.
  by_step <- passed * weights[step, , drop = FALSE] - network$missing_weights[step, , drop = FALSE]
  list(item = item, score = score, sums = rowsum(by_step, answer, na.rm = TRUE))
}

# Why a student is not scored. `row_keys` are the columns that tell the rows of the result apart.
log_note <- function(row_keys, engine) {
  any_answer <- function(condition) {
    sprintf("COUNT(CASE WHEN score1 IS NOT NULL AND %s THEN 1 END) > 0", condition)
  }
  faults <- c(
    "the student or the occasion is missing" = paste(row_keys, "IS NULL", collapse = " OR "),
    "an item is not in the fit" = any_answer("item_number IS NULL"),
    "a value is not a score" = any_answer("addend_item IS NULL"),
    "an item is answered more than once" = "COUNT(addend_item) > COUNT(DISTINCT addend_item)",
    "the student's group or weight varies" =
      sprintf("COUNT(*) OVER (PARTITION BY %s) > 1", toString(row_keys))
  )
  sql_case(faults, not_scored(names(faults), engine))
}
