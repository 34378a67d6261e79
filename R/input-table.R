# One view of matrices and data frames, which copies no cells:
#   cells      the matrix, or the list of columns
#   names      column names, "" where the user gave none
#   row_names  NULL unless the user gave some
#   columns    positions of the columns still in play
#   context    positions of the columns of groups, occasions and weights, once they are set aside
#   is_numbered  whether R made a data frame's row names, even if subsetting has left gaps
#   top_score  the highest score that a cell may hold

as_table <- function(x, arg, call, vector_as = c("row", "column")) {
  # Without its methods, a 64-bit integer passes for a tiny double.
  if (inherits(x, "integer64") || is.data.frame(x) && any(vapply(x, inherits, NA, "integer64"))) {
    rlang::check_installed("bit64", "to read 64-bit integers.", call = call)
  }
  if (is_plain_vector(x)) {
    x <- matrix(plain_values(x), ncol = 1, dimnames = list(names(x), NULL))
    x <- if (vector_as[1] == "row") t(x) else x
  }
  check_is_table(x, arg, call)
  table <- list(
    cells = if (is.matrix(x)) x else lapply(seq_along(x), function(j) .subset2(x, j)),
    names = clean_names(colnames(x) %||% character(ncol(x)), arg, call),
    row_names = if (is.matrix(x) || .row_names_info(x) > 0) rownames(x),
    columns = seq_len(ncol(x)),
    is_numbered = is.data.frame(x) && is.integer(.row_names_info(x, 0L)),
    n = nrow(x),
    top_score = 1L,
    arg = arg
  )
  # Spacers leave play but keep their names, so that a Q-matrix can still claim one as an item.
  drop_columns(table, empty_columns(table, unnamed_columns(table)))
}

is_plain_vector <- function(x) {
  is_path <- rlang::is_string(x) && is.null(names(x)) && !x %in% c("0", "1")
  rlang::is_atomic(x) && length(dim(x)) < 2 && !is_path
}

check_is_table <- function(x, arg, call) {
  if (!is.data.frame(x) && !is.matrix(x)) {
    abort_dualqnet(
      c(
        "{.arg {arg}} must be a matrix or a data frame, not {describe_value(x)}.",
        i = if (rlang::is_string(x)) "Read a file first, with {.fn read.csv} or the like.",
        i = if (is_lazy(x)) "Only {.fn predict} works in a database: {.fn dplyr::collect} it first."
      ),
      "type", call
    )
  }
  if (nrow(x) == 0 || ncol(x) == 0) {
    abort_dualqnet(
      "{.arg {arg}} is empty: it has {nrow(x)} row{?s} and {ncol(x)} column{?s}.", "empty", call
    )
  }
  nested <- if (is.data.frame(x)) vapply(x, function(j) NCOL(j) > 1 || is.data.frame(j), NA)
  if (any(nested)) {
    abort_dualqnet(
      c(
        "Column {quote_names(names(x)[nested][1])} of {.arg {arg}} is itself a table.",
        i = "Give each of its columns a column of their own."
      ),
      "type", call
    )
  }
}

# readr and readxl add "...3" to a blank or repeated name.
clean_names <- function(names, arg, call) {
  names <- clean_text(names, arg, call)
  names[is.na(names)] <- ""
  sub("[.]{3}[0-9]+$", "", names, perl = TRUE)
}

clean_text <- function(x, arg, call) {
  valid <- validEnc(x)
  if (!all(valid)) {
    abort_dualqnet(
      c(
        "{.arg {arg}} has text that was read in the wrong encoding: {quote_names(x[!valid], 1)}.",
        i = "Save the file as UTF-8, or name its encoding when you read it."
      ),
      "encoding", call
    )
  }
  readable_text(x)
}

# The column that each argument in the list `names` names.
named_columns <- function(table, names, call) {
  columns <- Map(function(name, arg) {
    if (!rlang::is_string(name)) {
      abort_argument(name, "the name of a column", arg, call)
    }
    column <- match_names(clean_names(name, arg, call), table$names)
    if (is.na(column)) abort_no_column(table, name, arg, "column", call)
    check_distinct(table$names[table$names == table$names[column]], "column", table$arg, call)
    column
  }, names, names(names))
  shared <- names(columns)[columns %in% columns[duplicated(columns)]]
  if (length(shared) > 0) {
    abort_dualqnet("{.arg {unique(shared)}} must name different columns.", "column", call)
  }
  columns
}

abort_no_column <- function(table, name, arg, class, call) {
  abort_dualqnet(
    c(
      "{.arg {arg}} must name a column of {.arg {table$arg}}.",
      x = "There is no {quote_names(name)} among {quote_names(column_labels(table))}.",
      i = if (length(table$columns) == 1) "Check the separator with which its file was read."
    ),
    class, call
  )
}

table_column <- function(table, j) {
  if (is.matrix(table$cells)) unname(table$cells[, j]) else table$cells[[j]]
}

# What read.csv(), fread() and their kin call a column with a blank header.
is_placeholder <- function(names) {
  grepl("^(|X|X[.][0-9]+|V[0-9]+|NA[.]?|Unnamed[:. ]+[0-9]+)$", names, perl = TRUE)
}

# Where every name is a placeholder, such as V1 to V20, a blank header says nothing.
unnamed_columns <- function(table) {
  names <- table$names[table$columns]
  unnamed <- is_placeholder(names)
  numbered <- grepl("^V[0-9]+$", names, perl = TRUE)
  if (all(unnamed)) {
    unnamed <- !numbered & any(numbered)
  } else if (sum(numbered) > sum(!unnamed)) {
    unnamed <- unnamed & !numbered
  }
  table$columns[unnamed]
}

columns_where <- function(table, holds, columns = table$columns) {
  columns[vapply(columns, function(j) holds(table_column(table, j)), NA)]
}

empty_columns <- function(table, columns = table$columns) {
  columns_where(table, function(x) all(is_blank(x)), columns)
}

# Those of `columns` that are empty and have no name of the user's.
spacer_columns <- function(table, columns = table$columns) {
  empty_columns(table, columns[is_placeholder(table$names[columns])])
}

drop_columns <- function(table, columns) {
  table$columns <- table$columns[!table$columns %in% columns]
  table
}

# The first column, if it is what write.csv() makes of row names.
row_name_column <- function(table, missing = NULL) {
  first <- table$columns[1]
  from_cbind <- is.matrix(table$cells) && !nzchar(table$names[first])
  is_unnamed <- length(table$columns) > 1 && !from_cbind && first %in% unnamed_columns(table)
  if (is_unnamed && !is_binary(table_column(table, first), missing)) first
}

# Drops the rows that are blank throughout, unless their row names say what they are.
drop_padding <- function(table) {
  rows <- seq_len(table$n)
  for (j in c(table$id_column, table$context, table$columns)) {
    rows <- rows[is_blank(table_column(table, j)[rows])]
    if (length(rows) == 0) break
  }
  if (!is.null(table$row_names) && !table$is_numbered && is.null(table$id_column)) {
    rows <- rows[grepl("^(\\s*|NA[.0-9]*)$", table$row_names[rows])]
  }
  if (length(rows) %in% c(0, table$n)) {
    return(table)
  }
  cells <- table$cells
  table$cells <- if (is.matrix(cells)) cells[-rows, , drop = FALSE] else column_rows(cells, -rows)
  table$row_numbers <- row_numbers(table)[-rows]
  table["row_names"] <- list(table$row_names[-rows])
  table$n <- table$n - length(rows)
  table
}

# Not lapply(columns, `[`, rows): bit64 4.8 ignores an index that comes through the dots.
column_rows <- function(columns, rows) {
  lapply(columns, function(column) column[rows])
}

# Positions in the table as the user gave it, for messages.
row_numbers <- function(table) {
  table$row_numbers %||% seq_len(table$n)
}

column_labels <- function(table, columns = table$columns) {
  ifelse(nzchar(table$names[columns]), table$names[columns], paste("column", columns))
}
