prepare_q <- function(q, call = rlang::caller_env()) {
  q <- read_q(q, NULL, call)
  rownames(q) <- fill_names(rownames(q) %||% character(nrow(q)), "item")
  check_q_coverage(q, call)
  q
}

# The Q-matrix as integers, with row names only if the user gave some. `headers`, the column
# names of the responses, tell which of its columns names the items.
read_q <- function(q, headers, call) {
  table <- as_table(q, "q", call, vector_as = "column")
  check_q_orientation(table, headers, call)
  check_table_layout(table, call)
  check_not_shifted(table, character(), call)
  table <- drop_q_padding(table, call)
  labels <- Filter(function(j) is_label_column(table, j, headers, call), table$columns)
  items <- q_item_names(table, labels, headers, call)
  table <- drop_columns(table, labels)
  if (length(table$columns) == 0) {
    abort_dualqnet("{.arg q} must have a column of 0 and 1 for each skill; it has none.", "q", call)
  }
  skills <- fill_names(table$names[table$columns], "skill")
  check_distinct(skills, "skill", "q", call)
  check_no_points_column(table, call)
  shown <- list(items %||% as.character(row_numbers(table)), skills)
  q <- binary_matrix(table, table$columns, shown, function(cells) abort_q_value(cells, call))
  q[is.na(q)] <- 0L
  rownames(q) <- items
  q
}

# A blank row that has a name is an item with no skill, and is refused later.
drop_q_padding <- function(table, call) {
  rows <- empty_rows(table)
  if (!is.null(table$row_names)) {
    rows <- rows[grepl("^([0-9]*|NA[.0-9]*)$", table$row_names[rows])]
  }
  empty <- empty_columns(table, table$columns[is_placeholder(table$names[table$columns])])
  drop_columns(drop_rows(table, rows, call), empty)
}

check_q_orientation <- function(table, headers, call) {
  names <- table$names[table$columns]
  names <- names[!is_placeholder(names)]
  # A square table counts only if its rows have names, and those are not the items'.
  has_row_names <- !is.null(table$row_names)
  if (is.null(headers) || length(names) < 2 || length(names) + has_row_names <= table$n) {
    return()
  }
  if (mean(!is.na(match_names(names, headers))) > 0.5 && !share_names(table$row_names, headers)) {
    abort_transposed_q("Its columns are named after items: {quote_names(names, 4)}.", call)
  }
}

check_q_shape <- function(q, table, call) {
  n_columns <- length(table$columns)
  if (nrow(q) != n_columns && ncol(q) == n_columns && !share_names(rownames(q), table$names)) {
    abort_transposed_q(
      "It has {nrow(q)} row{?s} and {ncol(q)} column{?s}, and there are {n_columns} items.", call
    )
  }
}

abort_transposed_q <- function(evidence, call, .envir = parent.frame()) {
  abort_dualqnet(
    c(
      "{.arg q} seems to be transposed: it must have a row per item and a column per skill.",
      x = evidence,
      i = "Swap its rows and columns; for a matrix, use {.code t(q)}."
    ),
    "transposed", call, .envir
  )
}

# Whether a column names or describes the items. Any other is a skill, and is refused unless it
# holds 0 and 1: so a column of words is dropped only if it cannot be a skill's marks.
is_label_column <- function(table, j, headers, call) {
  values <- table_column(table, j)
  if (is_binary(values)) {
    return(FALSE)
  }
  text <- clean_text(as_text(values), table$arg, call)
  given <- text[!is_blank(text)]
  if (!anyNA(parse_number(given))) {
    return(is_id_like(as_text(values)) && is_numbering(table, j, given, headers, call))
  }
  all_differ <- !anyDuplicated(tolower(given)) & is_id_like(text)
  all_differ || all(given %in% headers) || cannot_be_marks(table$names[j], text)
}

# Marks have two values, or blanks, or a word for yes or no. Names and topics have none of those,
# or mostly differ, or have a header that says what they are.
cannot_be_marks <- function(header, text) {
  marks <- "^([01xyn-]|true|false|yes|no|none|not .*|required|needed|low|high|major|primary)$"
  varied <- is_id_like(text) || !any(is_blank(text)) && length(unique(tolower(text))) > 2
  !any(grepl(marks, text, ignore.case = TRUE)) && (varied || is_description(header))
}

is_description <- function(header) {
  words <- paste0(
    "topic|desc|description|note|comment|remark|stem|text|wording|domain|strand|chapter|section|",
    "category|standard|objective|subject|content|content.area|type|format|source"
  )
  grepl(paste0("(^|[._]|item|question|sub)(", words, ")s?$"), plain_name(header))
}

# Numbers are labels only if they name the responses' columns or are saved row names.
is_numbering <- function(table, j, numbers, headers, call) {
  is_label <- !anyNA(match_names(numbers, headers)) || identical(j, row_name_column(table))
  if (!is_label && are_digits(numbers)) {
    abort_dualqnet(
      c(
        "Column {quote_names(column_labels(table, j))} of {.arg {table$arg}} is not a skill.",
        x = "It holds {quote_names(numbers, 4)}, which look like item numbers or totals.",
        i = "Remove that column, or fill it with the items' names as the responses have them."
      ),
      "item_numbers", call
    )
  }
  is_label
}

check_no_points_column <- function(table, call) {
  named <- table$columns[is_scoring_label(table$names[table$columns])]
  points <- columns_where(table, function(x) !any(parse_binary(x) %in% c(0L, NA)), named)
  if (length(points) > 0 && length(table$columns) > 1) {
    abort_dualqnet(
      c(
        "Column {quote_names(table$names[points[1]])} of {.arg q} seems to hold points or a key.",
        i = "Remove that column. If it is a skill that every item needs, give it another name."
      ),
      c("points_column", "q_value"), call
    )
  }
}

# Of the label columns and the row names, the one that names most of the responses' columns. One
# that names none must then prove its order, unless it only counts or describes.
q_item_names <- function(table, labels, headers, call) {
  sets <- lapply(name_sets(table, labels), function(x) {
    replace(clean_text(x, "q", call), is.na(x), "")
  })
  shared <- vapply(sets, function(x) sum(!is.na(match_names(x, headers))), 0)
  may_name <- !vapply(sets, is_counting, NA)
  may_name[seq_along(labels)] <- may_name[seq_along(labels)] &
    labels %in% id_like_columns(table, labels) & !is_description(table$names[labels])
  best <- order(-shared, !may_name, vapply(sets, are_digits, NA))[1]
  if (isTRUE(shared[best] > 0 || may_name[best])) {
    check_distinct(sets[[best]], "item", "q", call)
    fill_names(sets[[best]], "item")
  }
}

abort_q_value <- function(cells, call) {
  advice <- "Put 1 where an item needs a skill, and remove any column that is not a skill."
  abort_cell(cells, "q", "only 0, 1 or blanks", c("Item", "skill"), advice, "q_value", call)
}

check_q_coverage <- function(q, call) {
  idle_items <- rownames(q)[rowSums(q) == 0]
  if (length(idle_items) > 0) {
    abort_dualqnet(
      c(
        "Every item must need at least one skill.",
        x = "{.arg q} gives no skill to {quote_names(idle_items)}.",
        i = "Mark the skills with 1, or remove the item from both tables."
      ),
      "item_without_skill", call
    )
  }
  idle_skills <- colnames(q)[colSums(q) == 0]
  if (length(idle_skills) > 0) {
    abort_dualqnet(
      c(
        "Every skill must be needed by at least one item.",
        x = "No item in {.arg q} needs {quote_names(idle_skills)}.",
        i = "Mark the items with 1, or remove the skill's column."
      ),
      "skill_without_item", call
    )
  }
}
