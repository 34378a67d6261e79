# A key of any form as `options`, a list of each item's right ones, named by item or by "". A list
# `is_literal`: its maker could have given several options, so none of its texts stands for several.
read_key <- function(key, headers, id, call) {
  options <- if (length(dim(key)) == 2) {
    key_from_table(key, headers, call)
  } else if (rlang::is_vector(key) && length(key) > 0 && all(vapply(key, is.atomic, NA))) {
    rlang::set_names(lapply(seq_along(key), function(i) unlist(key[i])), rlang::names2(key))
  } else {
    abort_argument(key, "a vector, a list or a table of the right options", "key", call)
  }
  items <- clean_names(names(options), "key", call)
  options <- lapply(options, function(x) clean_text(as_text(x), "key", call))
  options <- rlang::set_names(lapply(options, function(x) x[!is_blank(x)]), items)
  check_distinct(items, "item", "key", call)
  # A key that was a row of the choices has a cell for the id.
  if (rlang::is_string(id)) {
    options <- options[!seq_along(items) %in% match_names(id, items)]
  }
  check_key_filled(options, call)
  list(options = options, is_literal = is.list(key) && !is.data.frame(key))
}

check_key_filled <- function(options, call) {
  is_named <- nzchar(names(options))
  is_unnamed <- !is_named & any(is_named)
  is_empty <- lengths(options) == 0
  if (length(options) == 0 || any(is_unnamed | is_empty)) {
    abort_dualqnet(
      c(
        "Every item of {.arg key} must have a right option, and all or none a name.",
        x = if (any(is_empty)) {
          "There is no option for {quote_names(fill_names(names(options), 'item ')[is_empty])}."
        },
        x = if (any(is_unnamed)) "There is no item for {quote_names(unlist(options[is_unnamed]))}.",
        i = "Fill it in, or leave out what is not to be scored."
      ),
      "key", call
    )
  }
}

# The items are in its header or down a column, whichever names more of the choices' `headers`.
key_from_table <- function(key, headers, call) {
  table <- as_table(key, "key", call)
  table <- drop_padding(drop_columns(table, spacer_columns(table)))
  column_text <- function(j) clean_text(as_text(table_column(table, j)), "key", call)
  text <- lapply(table$columns, column_text)
  names(text) <- table$names[table$columns]
  count_items <- function(x) sum(!is.na(match_names(unique(x[!is_blank(x)]), headers)))
  down <- c(text, list(clean_text(as.character(table$row_names), "key", call)))
  n_down <- vapply(down, count_items, 0)
  n_across <- count_items(names(text))
  side <- if (max(n_down) > 0) which.max(n_down) else match(TRUE, is_item_header(names(text)))
  if (n_across > max(n_down) || is.na(side) && table$n == 1) {
    return(text)
  }
  check_table_layout(table, character(), call)
  if (is.na(side) && length(text) == 1) {
    return(rlang::set_names(as.list(text[[1]]), table$row_names %||% character(table$n)))
  }
  options <- if (!is.na(side)) option_column(text[seq_along(text) != side])
  if (is.null(options)) {
    abort_dualqnet(
      c(
        "{.arg key} must have one column of items and one of options, or else a column per item.",
        x = "Its columns are {quote_names(column_labels(table))}.",
        i = "Keep those two, headed \"item\" and \"key\", with a row for each option accepted."
      ),
      "key", call
    )
  }
  items <- replace(down[[side]], is.na(down[[side]]), "")
  split(options, factor(items, unique(items)))
}

# The only column, or the only one whose header speaks of right answers. Otherwise NULL.
option_column <- function(columns) {
  if (length(columns) > 1) {
    columns <- columns[grepl("key|answer|correct|right|solution|^alt|also|accept",
                             names(columns), ignore.case = TRUE)]
  }
  if (length(columns) == 1) columns[[1]]
}
