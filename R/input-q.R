prepare_q <- function(q, call = rlang::caller_env()) {
  prepare_steps(q, call = call)$q
}

# The `q` and `steps` of a test without students, in which every score is a step.
prepare_steps <- function(q, max_score = NULL, call = rlang::caller_env()) {
  q <- read_q(q, NULL, NA, call)
  rownames(q) <- fill_names(rownames(q) %||% character(nrow(q)), "item")
  check_q_coverage(q, call)
  lay_out_steps(q, max_scores(q, check_max_score(max_score, call), call))
}

# The Q-matrix as integers, with row names only if the user gave some. The responses' `headers`
# tell which of its columns names the items, and `n_items` is how many items they can have.
read_q <- function(q, headers, n_items, call) {
  table <- as_table(q, "q", call, vector_as = "column")
  check_table_layout(table, character(), call)
  table <- drop_padding(drop_columns(table, spacer_columns(table)))
  step_columns <- find_step_columns(table, call)
  if (!is.null(step_columns)) {
    return(read_step_q(table, step_columns, headers, call))
  }
  others <- columns_where(table, Negate(is_binary))
  labels <- Filter(function(j) is_label_column(table, j, headers, call), others)
  items <- q_item_names(table, labels, headers, call)
  table <- drop_columns(table, labels)
  check_not_transposed(table, items, headers, n_items, call)
  read_skill_columns(table, items, call)
}

read_skill_columns <- function(table, items, call) {
  if (length(table$columns) == 0) {
    abort_dualqnet("{.arg q} must have a column of 0 and 1 for each skill; it has none.", "q", call)
  }
  for (j in table$columns) check_is_skill(table, j, call)
  skills <- fill_names(table$names[table$columns], "skill")
  check_distinct(skills, "skill", "q", call)
  `rownames<-`(skill_marks(table, table$columns, skills, "Item", "q_value", call, items), items)
}

# A 0/1 matrix of the skills that each row needs, where a blank is 0. `row` says what a row is.
skill_marks <- function(table, columns, skills, row, class, call, row_names = NULL) {
  shown <- list(row_names %||% row_numbers(table), skills)
  marks <- binary_matrix(table, columns, shown, function(cells) {
    advice <- "Put 1 where a skill is needed, and remove any column that is not a skill."
    abort_cell(cells, table$arg, "only 0, 1 or blanks", c(row, "skill"), advice, class, call)
  })
  replace(marks, is.na(marks), 0L)
}

# Its rows are not the items, and its columns are, by their number or by their names.
check_not_transposed <- function(table, items, headers, n_items, call) {
  names <- table$names[table$columns]
  # A square table counts only if its rows have names.
  by_name <- length(names) > table$n - !is.null(items) &&
    mean(!is.na(match_names(names, headers)) & !is_placeholder(names)) > 0.5
  by_number <- length(names) %in% n_items && length(names) != table$n
  if (length(names) > 1 && (by_name || by_number) && !share_names(items, headers)) {
    abort_dualqnet(
      c(
        "{.arg q} seems to be transposed: it must have a row per item and a column per skill.",
        x = "It has {table$n} row{?s}, and {length(names)} column{?s} that match the items.",
        i = "Swap its rows and columns; for a matrix, use {.code t(q)}."
      ),
      "transposed", call
    )
  }
}

# Whether a column names or describes the items. Any other is a skill, and is refused unless it
# holds 0 and 1: so a column of words is dropped only if it cannot be a skill's marks.
is_label_column <- function(table, j, headers, call) {
  text <- clean_text(as_text(table_column(table, j)), table$arg, call)
  given <- text[!is_blank(text)]
  if (!anyNA(parse_number(given))) {
    # Numbers are labels only if they name the responses' columns or are saved row names.
    n_shared <- sum(!is.na(match_names(given, headers)))
    is_name <- n_shared == length(given) || n_shared > length(headers) / 2 ||
      identical(j, row_name_column(table))
    return(is_name && is_id_like(text))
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
  grepl(paste0("(^|[._]|item|question|sub)(", words, ")s?$"), tolower(make.names(header)))
}

# Item numbers and points are no skills. A skill may be called "weight", but most items have points.
check_is_skill <- function(table, j, call) {
  values <- table_column(table, j)
  is_numbering <- is_id_like(values) && are_digits(as_text(values))
  is_points <- length(table$columns) > 1 && mean(parse_binary(values) %in% c(0L, NA)) < 0.5 &&
    is_scoring_label(table$names[j])
  if (is_numbering || is_points) {
    held <- if (is_points) "points or a key" else "item numbers or totals"
    remedy <- if (is_points) "rename it if it is a skill" else "fill it with the items' names"
    abort_dualqnet(
      c(
        "Column {quote_names(column_labels(table, j))} of {.arg q} seems to hold {held}.",
        i = "Remove that column, or {remedy}."
      ),
      c(if (is_points) "points_column" else "item_numbers", "q_value"), call
    )
  }
}

# Of the label columns and the row names, the one that names most of the responses' columns. One
# that names none must then prove its order, unless it only counts or describes.
q_item_names <- function(table, labels, headers, call) {
  sets <- c(lapply(labels, table_column, table = table), list(table$row_names))
  sets <- lapply(sets, function(x) replace(clean_text(as_text(x), "q", call), is_blank(x), ""))
  shared <- vapply(sets, function(x) sum(!is.na(match_names(x, headers))), 0)
  names_items <- function(j) is_id_like(table_column(table, j)) && !is_description(table$names[j])
  may_name <- c(vapply(labels, names_items, NA), TRUE) & !vapply(sets, is_counting, NA)
  best <- order(-shared, !may_name, vapply(sets, are_digits, NA))[1]
  if (isTRUE(shared[best] > 0 || may_name[best])) {
    check_distinct(sets[[best]], "item", "q", call)
    fill_names(sets[[best]], "item")
  }
}

check_q_coverage <- function(q, call) {
  items <- rownames(q)[rowSums(q) == 0]
  skills <- colnames(q)[colSums(q) == 0]
  if (length(c(items, skills)) > 0) {
    abort_dualqnet(
      c(
        "In {.arg q}, every item must need a skill, and every skill be needed by an item.",
        x = if (length(items) > 0) "It gives no skill to {quote_names(items)}.",
        x = if (length(skills) > 0) "No item needs {quote_names(skills)}.",
        i = "Mark what each item needs with 1, or remove the unused items and skills."
      ),
      if (length(items) > 0) "item_without_skill" else "skill_without_item", call
    )
  }
}
