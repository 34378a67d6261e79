# Who the rows of a table are.

# Sets the id column aside, so that it is neither an item nor carried along.
take_id_column <- function(table, id, missing, required, call) {
  column <- if (!is.null(id)) find_id_column(table, id, required, call)
  saved <- row_name_column(table, missing)
  table$id_name <- if (!is.null(column)) table$names[column]
  table$id_column <- column %||% saved
  table$names[table$id_column] <- ""
  drop_columns(table, c(column, saved))
}

find_id_column <- function(table, id, required, call) {
  if (!rlang::is_string(id)) {
    abort_argument(id, "the name of a column", "id", call)
  }
  name <- clean_names(id, "id", call)
  column <- match_names(name, table$names)
  # An id such as "...1" means the first column, which lost that name in cleaning.
  if (is.na(column) && required && !(is_placeholder(name) && !is.null(row_name_column(table)))) {
    abort_dualqnet(
      c(
        "{.arg id} must name a column of {.arg {table$arg}}.",
        x = "There is no {quote_names(id)} among {quote_names(column_labels(table))}."
      ),
      "id", call
    )
  }
  if (!is.na(column)) column
}

# A row without answers is a student, unless the table says who its students are and this row is
# blank there too.
drop_padding_rows <- function(table, carried, call) {
  if (length(c(table$id_column, carried)) == 0 && (is.matrix(table$cells) || table$is_numbered)) {
    return(table)
  }
  rows <- empty_rows(table, c(table$id_column, carried, table$columns))
  if (is.null(table$id_column) && !is.null(table$row_names)) {
    rows <- rows[!grepl(if (length(carried) > 0) "[^0-9]" else "\\S", table$row_names[rows])]
  }
  drop_rows(table, rows, call)
}

student_ids <- function(table, call) {
  if (is.null(table$id_column)) {
    ids <- table$row_names
    return(if (!is.null(ids)) fill_names(exact_ids(ids, table$arg, call), ""))
  }
  ids <- exact_ids(table_column(table, table$id_column), table$arg, call)
  ids <- clean_text(ids, table$arg, call)
  blank <- row_numbers(table)[is.na(ids) | !nzchar(ids)]
  if (length(blank) > 0) {
    abort_dualqnet(
      c(
        "Every student in {.arg {table$arg}} must have an id.",
        x = "There is none in {cli::qty(length(blank))}row{?s} {list_some(blank)}.",
        i = "Fill in the id, or remove the row if it holds notes or totals."
      ),
      "id", call
    )
  }
  ids
}

# Ids as text. A double has lost digits from 2^53 on. R's "1e+05" keeps 15 digits, and a
# spreadsheet's "2.00801E+11" only those that it shows.
exact_ids <- function(x, arg, call) {
  ids <- as_text(x)
  short <- grep("+", ids, fixed = TRUE, useBytes = TRUE)
  short <- short[grepl("^[0-9]([.,][0-9]+)?[eE][+][0-9]+$", ids[short], useBytes = TRUE)]
  numbers <- if (is.list(x)) unlist(Filter(is.double, x)) else plain_values(x)
  rounded <- c(
    grep("E|,|[+](1[5-9]|[2-9][0-9]|[0-9]{3})", ids[short], value = TRUE),
    if (is.double(numbers)) as_text(numbers[which(abs(numbers) >= 2^53)])
  )
  if (length(rounded) > 0) {
    abort_dualqnet(
      c(
        "The ids of {.arg {arg}} are too long to be numbers, and have lost their last digits.",
        x = "One has become {quote_names(rounded[1])}.",
        i = "Read them from their source as text, as with {.code colClasses = \"character\"}."
      ),
      "id", call
    )
  }
  if (length(short) > 0) replace(ids, short, as_text(as.numeric(ids[short]))) else ids
}

# The row of `theirs` for each of `ours`. Each side has `ids`, `in_column` if they come from a
# column, and `is_numbered` if R made them.
student_rows <- function(ours, theirs, n, absent, arg, call) {
  ids <- theirs$ids
  sides <- list(what = "student", arg = arg, source = ours$source, call = call)
  if (length(ids) == length(ours$ids)) {
    # Rows 1 to n in another order may be the same rows sorted, or others that lost their ids.
    n_columns <- ours$in_column + theirs$in_column
    in_doubt <- is_counting(ours$ids) && n_columns < 2 || is_counting(ids) && n_columns == 0
    if (in_doubt && setequal(ids, ours$ids)) {
      abort_unpaired(sides, "have the same row numbers in another order")
    }
    if (only_counts(ours, theirs) || only_counts(theirs, ours)) {
      if (!is_counting(ids)) mention_pairing(sides, "by position", ours$ids, ids)
      ids <- NULL
    }
  }
  line_up(
    ours$ids, ids, "student", arg, call,
    source = ours$source, n_available = n, spare = TRUE, absent = absent
  )
}

# Whether a side only numbers its rows, from 1 or as subsetting left them, and so has no names.
only_counts <- function(side, other) {
  if (any(side$ids %in% other$ids)) {
    return(is_counting(side$ids) && !side$in_column && !other$in_column)
  }
  !side$in_column && are_digits(side$ids) && any(
    is_counting(side$ids), is_counting(other$ids), !are_digits(other$ids),
    side$is_numbered & other$in_column
  )
}
