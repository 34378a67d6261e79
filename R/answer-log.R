#' Responses from a long table
#'
#' Takes a table with a row per answer, as a learning platform exports it, and gives responses that
#' every estimator, `predict()` and `augment()` accept. Its size follows the answers given, however
#' many items there are.
#'
#' An item that a student has no row for is unanswered, and so is one with a blank score. If a
#' skipped item should count as wrong, give it a row with 0. A student whose scores are all blank
#' is kept. Students come in the order in which they first appear; otherwise the order of the rows
#' matters only to `repeats`.
#'
#' Items are found in the Q-matrix by name. It must have every item that was answered, and may have
#' others. If it names none, or only counts them as `item1`, `item2` and so on, the log may number
#' them by their rows. There may be 20,000 items.
#'
#' @param table A data frame with a row per answer. Columns that are not named below are ignored.
#'   The log of a [table in a database][dualqnet_sql] stays there, and only `predict()` takes it.
#' @param id,item,score The names of the columns that hold the student, the item and the score.
#'   Scores take the forms of [dualqnet_input].
#' @param repeats Which counts when a student answers an item more than once: the `"first"` or the
#'   `"last"` in the order of the rows, so sort the table by time beforehand. By default a repeat is
#'   refused.
#' @param group,time,weights The names of columns that hold each student's group, the occasion of
#'   each answer and each student's weight. With `time`, results have a row for each student on
#'   each occasion, and an item that is answered on two occasions is no repeat. The group and the
#'   weight must be the same in all of a student's answers on one occasion. An estimator uses them
#'   without being told again: see [dualqnet_groups]. [fit_npc()] and [train_network()] score each
#'   row on its own, and refuse weights.
#' @param missing Codes for the score that mean "no answer", such as `c(9, 99)` or `"-"`.
#' @return An object of class `dualqnet_log`, to give as `responses` or `newdata`. It knows its
#'   ids, so an estimator needs no `id`.
#' @seealso [q_from_tags()], for the skills of a platform's items.
#' @examples
#' long <- data.frame(
#'   student = rownames(example_responses),
#'   question = rep(colnames(example_responses), each = nrow(example_responses)),
#'   correct = unlist(example_responses, use.names = FALSE)
#' )
#' log <- answer_log(long, id = "student", item = "question", score = "correct")
#' log
#' head(predict(fit_cdm(log, example_q)))
#' @export
answer_log <- function(table, id, item, score, repeats = c("refuse", "first", "last"),
                       group = NULL, time = NULL, weights = NULL, missing = NULL) {
  call <- rlang::current_env()
  rlang::check_required(id)
  rlang::check_required(item)
  rlang::check_required(score)
  repeats <- rlang::arg_match(repeats)
  check_missing_codes(missing, call)
  carried <- Filter(Negate(is.null), list(group = group, time = time, weights = weights))
  named <- c(list(id = id, item = item, score = score), carried)
  if (inherits(table, "tbl_lazy")) {
    return(new_lazy_log(table, named, repeats, missing, call))
  }
  table <- as_table(table, "table", call)
  check_table_layout(table, character(), call)
  columns <- named_columns(table, named, call)
  cells <- lapply(columns, table_column, table = table)
  headers <- lapply(columns, column_labels, table = table)

  entries <- log_entries(cells, missing, call)
  rows <- log_rows(cells, entries, call)
  sizes <- list(
    students = length(rows$ids), items = length(entries$items), scores = length(entries$scores)
  )
  gathered <- rust_value(rust_gather_log(rows$codes, entries$marks, sizes, repeats == "last"))
  if (repeats == "refuse" && !is.null(gathered$repeated)) {
    abort_repeat(gathered$repeated, cells, entries, rows, call)
  }
  extra <- Map(
    function(part, header) row_values(cells[[part]], header, cells, rows, call),
    names(carried), headers[names(carried)]
  )
  structure(
    list(
      ids = rows$ids, items = entries$items, scores = entries$scores,
      lengths = gathered$lengths, marks = gathered$marks,
      extra = if (length(extra) > 0) list2DF(rlang::set_names(extra, headers[names(carried)])),
      columns = headers[c("id", names(carried))],
      had_repeats = !is.null(gathered$repeated)
    ),
    class = "dualqnet_log"
  )
}

#' @export
print.dualqnet_log <- function(x, ...) {
  check_print_dots(...)
  writeLines(wrap(c(
    paste0(
      "A log of ", count_of(length(x$marks), "answer"), " by ",
      count_of(length(unique(x$ids)), "student"), " to ", count_of(length(x$items), "item"), "."
    ),
    carried_sentence(x$extra)
  )))
  invisible(x)
}

# A log has a row for each student, or each student on each occasion:
#   ids, extra     as in observations
#   items, scores  the distinct ones, of which each pair is a *mark*: a place in a table with a row
#                  per score and a column per item
#   marks          those of every row, one row after another; `lengths` says how many each has
#   columns        the names of the columns for `id`, and for any `group`, `time` and `weights`
#   had_repeats    whether some answers gave way to others
is_log <- function(x) {
  inherits(x, "dualqnet_log")
}

mark_item <- function(marks, log) {
  (marks - 1L) %/% length(log$scores) + 1L
}

mark_score <- function(marks, log) {
  (marks - 1L) %% length(log$scores) + 1L
}
