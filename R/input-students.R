# Who the rows of a table are.

# Sets the id column aside, so that it is neither an item nor carried along.
take_id_column <- function(table, id, missing, required, call) {
  if (!is.null(id) && !rlang::is_string(id)) {
    abort_argument(id, "the name of a column", "id", call)
  }
  name <- if (!is.null(id)) clean_names(id, "id", call)
  column <- Find(Negate(is.na), match_names(name, table$names))
  saved <- row_name_column(table, missing)
  # An id such as "...1" means the first column, which lost that name in cleaning.
  if (required && is.null(column) && (is.null(saved) || !is_placeholder(name))) {
    abort_no_column(table, id, "id", "id", call)
  }
  table$id_name <- if (!is.null(column)) table$names[column]
  table$id_column <- column %||% saved
  table$names[table$id_column] <- ""
  drop_columns(table, c(column, saved))
}

# A row without answers is a student, unless the table says who its students are and this row is
# blank there too.
drop_padding_students <- function(table, carried) {
  has_row_ids <- !is.matrix(table$cells) && !table$is_numbered
  if (has_row_ids || length(c(table$id_column, carried)) > 0) drop_padding(table) else table
}

carried_columns <- function(table, columns) {
  if (length(columns) > 0) {
    names(columns) <- make.unique(column_labels(table, columns))
    list2DF(lapply(columns, table_column, table = table))
  }
}

student_ids <- function(table, call) {
  if (!is.null(table$id_column)) {
    column_ids(table_column(table, table$id_column), table$arg, call, row_numbers(table))
  } else if (!is.null(table$row_names)) {
    fill_names(exact_ids(table$row_names, table$arg, call), "")
  }
}

column_ids <- function(x, arg, call, rows = seq_along(x)) {
  ids <- clean_text(exact_ids(x, arg, call), arg, call)
  blank <- rows[is.na(ids) | !nzchar(ids)]
  if (length(blank) > 0) {
    abort_dualqnet(
      c(
        "Every student in {.arg {arg}} must have an id.",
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

# Where ids join a student's rows, "S01", "s01" and "S1" may be one student or three.
check_id_spellings <- function(ids, call) {
  typed <- grep("[^a-z0-9_.@-]", ids, perl = TRUE, useBytes = TRUE)
  keys <- replace(ids, typed, fold_text(ids[typed]))
  # Only the zeros of a lone number, since those of a hash are no padding.
  keys <- sub("^([^0-9]*)0+(?=[0-9]+$)", "\\1", keys, perl = TRUE)
  twin <- anyDuplicated(keys)
  if (twin > 0) {
    abort_dualqnet(
      c(
        "The ids {quote_names(ids[keys == keys[twin]])} differ only in case, spaces or zeros.",
        i = "Spell them alike if they are one student. If they are not, number the students with
             {.code match(id, unique(id))}."
      ),
      "id", call
    )
  }
}
