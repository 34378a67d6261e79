#' Score multiple-choice answers against a key
#'
#' Turns the letters, numbers or option texts of a forms export into responses: 1 where a student
#' chose an option that the key accepts, and 0 where they chose another.
#'
#' The key's items are found among the columns by the rule of [dualqnet_input]. Options match
#' whatever their case and spaces, except that `"1 1/2"` is not `"11/2"`. Numbers match by value,
#' `"(a)"`, `"a)"` and `"a."` are `"a"`, and `"T"` and `"F"` are `TRUE` and `FALSE`.
#'
#' A blank stays missing, and is no evidence either way. A warning points out a key that no student
#' chose (`dualqnet_warning_unchosen_key`), and a mark such as `"-"` that was scored as wrong but
#' may mean no answer (`dualqnet_warning_scored_gap`).
#'
#' @section True or false:
#' The estimators read `TRUE` as a right answer and `FALSE` as a wrong one. If they are what the
#' students *chose*, nothing in the table shows that, and every item whose answer is "false" would
#' count backwards. Score such a sheet here first, as any other. So too for options coded 0 and 1.
#'
#' @param choices A data frame or matrix with a row per student and a column per item, which holds
#'   the options chosen.
#' @param key The right options, in one of these forms:
#'   * a vector named by item, such as `c(Q1 = "B", Q2 = "D")`;
#'   * a list named by item, in which an item may accept several options:
#'     `list(Q1 = "B", Q2 = c("A", "D"))`;
#'   * a table with a column of items and one of options, and a row for each option accepted. If it
#'     has other columns too, head the options "key" or "answer";
#'   * a table with a column per item, like a row of `choices`.
#' @param id The name of the column that identifies the students.
#' @param missing Choices that mean "no answer", such as `"-"` or `9`.
#' @param ignore_case `FALSE` if options differ only in case, as `"Aa"` and `"aa"` do.
#' @return A data frame like `choices`, to give as `responses` or `newdata`. Its items hold 0, 1 and
#'   `NA` under the key's names, its other columns are as they were, and any ids are its row names.
#' @seealso [q_from_tags()], for the Q-matrix.
#' @examples
#' choices <- data.frame(
#'   name = c("Ana", "Bo", "Cy"),
#'   Q1 = c("B", " b", "C"),
#'   Q2 = c("one half", "0.5", ""),
#'   Q3 = c(TRUE, FALSE, FALSE)
#' )
#' key <- list(Q1 = "B", Q2 = c("One half", "0.5"), Q3 = FALSE)
#' score_choices(choices, key, id = "name")
#' @export
score_choices <- function(choices, key, id = NULL, missing = NULL, ignore_case = TRUE) {
  call <- rlang::current_env()
  check_flag(ignore_case)
  if (!is.null(missing) && !is.atomic(missing)) {
    abort_argument(missing, "a vector of codes", "missing", call)
  }
  table <- as_table(choices, "choices", call)
  headers <- table$names
  key <- read_key(key, headers, id, call)
  # In a matrix without names, a row of words is no header.
  if (any(nzchar(headers))) check_table_layout(table, names(key$options), call)
  table <- take_id_column(table, id, NULL, required = !is.null(id), call)
  columns <- keyed_columns(table, names(key$options), call)
  is_named <- any(nzchar(names(key$options)))
  items <- if (is_named) names(key$options) else fill_names(table$names[columns], "V")
  carried <- setdiff(table$columns, columns)
  table <- drop_padding_students(table, carried)
  ids <- student_ids(table, call)
  check_distinct(ids, "student", "choices", call)

  spell <- function(x) option_spelling(x, ignore_case)
  marked <- Map(function(j, options) {
    mark_choices(code_text(table_column(table, j), "choices", call), options, missing, spell)
  }, columns, key$options)
  check_marks(rlang::set_names(marked, items), key, ids %||% row_numbers(table), spell, call)
  mention_unkeyed(table, carried, items)

  kept <- sort(c(table$id_column, carried, columns))
  scored <- lapply(kept, table_column, table = table)
  scored[match(columns, kept)] <- lapply(marked, `[[`, "scores")
  names(scored) <- replace(headers, columns, items)[kept]
  `rownames<-`(list2DF(scored), ids)
}

keyed_columns <- function(table, items, call) {
  hint <- paste0(
    "Name the key's items as the columns are named: ", quote_names(column_labels(table), 5), "."
  )
  table$columns[line_up(
    items, table$names[table$columns], "item", "choices", call,
    source = "`key`", spare = TRUE, placeholders = c("", "v"), hint = hint
  )]
}

# One spelling for all the ways to write an option. A reader turns a column of "0.50" into numbers
# and one of "F" into FALSE, but not a key that holds other options too.
option_spelling <- function(text, ignore_case) {
  text <- fold_text(text, ignore_case)
  text <- sub("^[(]?([[:alnum:]])[.)]$", "\\1", text)
  number <- parse_number(text)
  # A double cannot tell longer numbers apart.
  is_number <- !is.na(number) & nchar(text) <= 15 | grepl("^-?0[.][0-9]+$", text)
  text[is_number] <- as_text(number[is_number])
  truth <- as.logical(if (ignore_case) toupper(text) else text)
  replace(text, !is.na(truth), as.character(truth[!is.na(truth)]))
}

# One item's `scores`, and its distinct answers: as `typed`, as `spelt`, and a `row` that has each.
mark_choices <- function(chosen, options, missing, spell) {
  spelt <- spell(chosen$labels)
  is_right <- spelt %in% spell(options)
  is_gap <- spelt %in% spell(readable_text(as_text(missing))) | chosen$labels == "NA" & !is_right
  list(
    scores = replace(as.integer(is_right), is_gap, NA)[chosen$codes],
    typed = chosen$labels[!is_gap], spelt = spelt[!is_gap], is_right = is_right[!is_gap],
    row = chosen$at[!is_gap]
  )
}

check_marks <- function(marked, key, students, spell, call) {
  unchosen <- which(vapply(marked, function(x) length(x$spelt) > 0 && !any(x$is_right), NA))
  for (item in if (!key$is_literal) unchosen) {
    check_one_option(key$options[[item]], names(marked)[item], marked[[item]]$spelt, spell, call)
  }
  if (length(unchosen) > 0) {
    first <- unchosen[1]
    warn_dualqnet(
      c(
        "No student chose the key of {quote_names(names(marked)[unchosen])}.",
        x = "Item {quote_names(names(marked)[first])} has the key
             {quote_names(key$options[[first]])}, and the choices
             {quote_names(marked[[first]]$typed, 5)}.",
        i = "Check that the key is right, and that it writes its options as the students' are."
      ),
      "unchosen_key"
    )
  }
  gaps <- lapply(marked, function(x) which(is_gap_mark(x$typed) & !x$is_right))
  item <- match(TRUE, lengths(gaps) > 0)
  if (!is.na(item)) {
    found <- lapply(marked[[item]][c("typed", "row")], `[`, gaps[[item]][1])
    warn_dualqnet(
      c(
        "Student {quote_names(students[found$row])} has {quote_names(found$typed)} for item
         {quote_names(names(marked)[item])}, which is scored as wrong.",
        i = "If this means no answer, set {.code missing = {quote_names(found$typed)}}."
      ),
      "scored_gap"
    )
  }
}

# "A, C" may accept either, or want both boxes ticked.
check_one_option <- function(options, item, chosen, spell, call) {
  for (option in options) {
    parts <- strsplit(option, "[,;/|]| or | OR ")[[1]]
    if (length(parts) > 1 && any(spell(parts) %in% chosen)) {
      abort_dualqnet(
        c(
          "The key of item {quote_names(item)}, {quote_names(option)}, may be several options. No
           student chose it as it stands.",
          i = "To accept each, give each a row of the key's table.",
          i = "Or give the key as a list, which is taken as written:
               {.code list(Q1 = c(\"A\", \"C\"))} accepts either."
        ),
        "key", call
      )
    }
  }
}

# Such a column may have been marked by hand, or left out of the key: only the user can tell.
mention_unkeyed <- function(table, carried, items) {
  is_alike <- is_named_like(table$names[carried], items)
  unkeyed <- sort(union(carried[is_alike], columns_where(table, is_scored, carried)))
  if (length(unkeyed) > 0) {
    cli::cli_inform(
      c(i = "Not in {.arg key}, so carried along unchanged:
             {quote_names(column_labels(table, unkeyed))}."),
      class = "dualqnet_message_carried"
    )
  }
}
