# Signs that a table is not what it seems. These are rules of thumb, so they only ever refuse.

# Stops when the file behind a table was read with the wrong separator or header line. `wanted`
# names the columns that it should have.
check_table_layout <- function(table, wanted, call) {
  names <- table$names[table$columns]
  problem <- if (is_unsplit(table)) {
    c(
      "The columns of {.arg {table$arg}} were not split: its first is {quote_names(names[1])}.",
      i = "Read the file again with the separator that it uses, such as {.code sep = \";\"}."
    )
  } else if (has_values_as_header(names, table$top_score)) {
    c(
      "The column names of {.arg {table$arg}} look like a row of data: {quote_names(names, 5)}.",
      i = "If the file has no header, read it with {.code header = FALSE} or
           {.code col_names = FALSE}."
    )
  } else if (!is.null(row <- buried_header(table))) {
    c(
      "The column names of {.arg {table$arg}} seem to be in its row {row}.",
      i = "Read the file again from that line, with {.code skip =} for any title above it and
           {.code header = TRUE}."
    )
  } else if (is_shifted(table, wanted)) {
    c(
      "The columns of {.arg {table$arg}} seem to be shifted: it has row names, and its last column,
       {quote_names(names[length(names)])}, is empty.",
      i = "If the file's rows end in a comma that its header lacks, add one to the header and read
           it again.",
      i = "If the table is right, remove that column or move it from the end."
    )
  }
  if (!is.null(problem)) {
    abort_dualqnet(problem, "layout", call)
  }
}

is_unsplit <- function(table) {
  values <- if (length(table$columns) == 1) plain_values(table_column(table, table$columns))
  is.character(values) && any(grepl("[01][;,\t|][ \"]*[01;,\t|]", values, useBytes = TRUE))
}

has_values_as_header <- function(names, top_score) {
  pattern <- sprintf("^(X?(%s)|TRUE|FALSE)([.][0-9]+)?$", paste(0:top_score, collapse = "|"))
  values <- names[grepl(pattern, names, perl = TRUE)]
  stems <- sub("[.][0-9]+$", "", values)
  anyDuplicated(stems) > 0 && length(values) > 2 / 3 * sum(!is_placeholder(names)) &&
    (identical(values, stems) || identical(values, make.unique(stems)))
}

# The first of the top rows that holds distinct words, where the columns have no names.
buried_header <- function(table) {
  columns <- table$columns
  has_text <- is.list(table$cells) || is.character(table$cells)
  if (!has_text || length(columns) < 2 || mean(is_placeholder(table$names[columns])) < 0.5) {
    return(NULL)
  }
  Find(function(i) {
    cells <- vapply(columns, function(j) as_text(table_column(table, j)[i]), "")
    words <- cells[!is_blank(cells) & parse_scores(cells, most = table$top_score) %in% not_binary]
    length(unique(words)) >= max(2, length(columns) - 1)
  }, seq_len(min(table$n, 10)))
}

# When the rows of a file have one field more than its header, readers take the first for row
# names. Each header then stands over its neighbour's values, and the last over nothing.
is_shifted <- function(table, wanted) {
  last <- table$columns[length(table$columns)]
  has_lead <- table$names[1] %in% c("V1", "row.names") && !any(table$names == "V2") ||
    !is.matrix(table$cells) && !table$is_numbered
  is_item <- function(x) is_scored(x, table$top_score)
  has_lead && length(table$columns) != length(wanted) && length(empty_columns(table, last)) > 0 &&
    !all(columns_where(table, is_item) %in% match_names(wanted, table$names))
}

check_not_long <- function(table, items, call) {
  if (share_names(items, table$names)) {
    return()
  }
  is_all_scores <- is.logical(table$cells) ||
    is.numeric(table$cells) && !any(is_item_header(table$names))
  column <- if (!is_all_scores) long_item_column(table, items)
  if (!is.null(column)) {
    abort_dualqnet(
      c(
        "{.arg {table$arg}} seems to have a row per answer, with the items in its column
         {quote_names(column_labels(table, column))}.",
        i = "Pass such a table through {.fn answer_log} first."
      ),
      c("long_table", "layout"), call
    )
  }
}

# A long table has its `items` in a column, and repeats them or its students.
long_item_column <- function(table, items) {
  top <- function(j) table_column(table, j)[seq_len(min(table$n, 1000))]
  labels <- Filter(function(j) !is_binary(top(j)), table$columns)
  could_be_wide <- (length(table$columns) - length(items)) %in% 0:1
  holds_items <- function(j) {
    values <- unique(readable_text(as_text(top(j))))
    is_item_header(table$names[j]) && !could_be_wide ||
      !are_digits(values) && mean(values %in% items) > 0.5
  }
  if (any(vapply(labels, function(j) anyDuplicated(top(j)) > 0, NA))) Find(holds_items, labels)
}

is_item_header <- function(names) {
  grepl("^(item|question|problem|exercise|task|q(?=.))(id|name|no|number|code)?$",
        loose_name(names), perl = TRUE)
}

# So many students may well have got right all that they were asked.
few_students <- 10

# A sheet of ticks has one value, and blanks beyond whole rows and columns. Up to `most` rows of
# that kind are read as they stand, aloud.
check_not_ticks <- function(values, arg, call, most = 0) {
  value <- if (anyNA(values)) max(values, -1L, na.rm = TRUE)
  if (is.null(value) || min(values, 1L, na.rm = TRUE) != value) {
    return()
  }
  given <- rowSums(!is.na(values))
  n_gappy <- sum(given > 0 & given < sum(colSums(!is.na(values)) > 0))
  flag_ticks(value, n_gappy, most, "fill it in: {.code x[is.na(x)] <- {1L - value}}", arg, call)
}

# `remedy` is a template of ours.
flag_ticks <- function(value, n_gappy, most, remedy, arg, call) {
  text <- c(
    "{.arg {arg}} holds only {value}s and blanks, and a blank counts as unknown.",
    i = paste0("If a blank means {1L - value}, ", remedy, ".")
  )
  if (n_gappy > most) {
    way_out <- if (most > 0) "If not, pass these rows together with one that has a {1L - value}."
    abort_dualqnet(c(text, i = way_out), "one_sided", call)
  } else if (n_gappy > 0) {
    cli::cli_inform(text, class = "dualqnet_message_one_sided")
  }
}

# Whether each of `x` is a phrase such as "Points Possible", "max_score" or "Answer key": nothing
# but words of scoring, and such others as go with them.
is_scoring_label <- function(x) {
  core <- "points?|pts|marks?|scores?|weights?|totals?|max(imum)?|out.?of|key|answers?|correct"
  other <- "(possible|available|full|per|value|item|question|perfect|class)[\\W_]*"
  template <- "^[\\W_]*(%s)*((%s|solutions?)[\\W_]*(%s)*)+(\\W[0-9]+\\W*)?$"
  pattern <- sprintf(template, other, core, other)
  grepl(pattern, x, ignore.case = TRUE, perl = TRUE, useBytes = TRUE)
}

# A row with such a label, as its id or in a carried column, and with no wrong answer. A key to
# true-or-false items may have zeros. A Max or a Mark with students on both sides is one of them.
check_no_key_row <- function(table, ids, columns, extra, call) {
  # It stands near the top or the bottom, so the middle of a long table is not searched.
  ends <- unique(c(seq_len(min(table$n, 500)), max(1, table$n - 500):table$n))
  for (labels in if (table$n > 1) c(list(ids), extra)) {
    rows <- ends[is_scoring_label(as_text(labels[ends]))]
    found <- as_text(labels[rows])
    is_person <- found %in% c("Max", "Mark") & rows > 1 & rows < table$n
    for (row in rows[!is_person & !found %in% found[duplicated(found)]]) {
      cells <- vapply(columns, function(j) parse_binary(table_column(table, j)[row]), 0L)
      if (!0L %in% cells || grepl("key|answer|solution", labels[row], ignore.case = TRUE)) {
        abort_dualqnet(
          c(
            "Row {row_numbers(table)[row]} of {.arg {table$arg}}, {quote_names(labels[row])}, seems
             to hold a key, the points possible or totals.",
            i = "Remove that row. If it is a student, add their surname or its initial."
          ),
          "key_row", call
        )
      }
    }
  }
}
