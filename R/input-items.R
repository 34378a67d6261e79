# Finding the items among the columns of the responses.

# The column of each item. `spellings` lists the sets of names that the items go by, and `source`
# says in messages where those come from.
item_columns <- function(table, spellings, source, call, placeholders = c("", "v")) {
  # A spacer can be claimed by name; the id column has lost its name by now.
  best <- best_match(spellings, table$names)
  items <- best$items
  named <- best$found[!is.na(best$found)]
  if (length(named) == length(items)) {
    columns <- c(named, if (!all(table$columns %in% named)) unlisted_items(table, named, call))
    hint <- "Give each item a row in the Q-matrix, or remove its column."
  } else if (length(named) > 0) {
    columns <- union(table$columns, named)
    hint <- "For an item that nobody saw, add a column of NA."
  } else {
    # With no name to go by, every column is an item, but for empty ones after the last.
    columns <- table$columns
    if (length(columns) > length(items)) {
      columns <- columns[columns <= max(0, setdiff(columns, empty_columns(table)))]
    }
    hint <- if (length(columns) != length(items)) item_count_hint(table, items)
    if (is.null(hint)) check_distinct(table$names[columns], "item", table$arg, call)
  }
  columns[line_up(
    items, table$names[columns], "item", table$arg, call,
    source = source, placeholders = placeholders, hint = hint
  )]
}

# The spelling of the `items` under which most are among `names`, and where each is `found`.
best_match <- function(spellings, names) {
  matches <- lapply(spellings, match_names, names)
  best <- which.max(vapply(matches, function(found) sum(!is.na(found)), 0))
  list(items = spellings[[best]], found = matches[[best]])
}

# The column of each of a fit's items in new data, or NA.
newdata_columns <- function(table, blueprint, call) {
  items <- blueprint$items
  # A fit that was given no names has made up item1, item2 and so on.
  is_made_up <- !isTRUE(blueprint$was_named) && has_no_names(items, "item")
  placeholders <- c("", "v", if (is_made_up) "item")
  columns <- some_item_columns(table, blueprint, call) %||%
    item_columns(table, blueprint$spellings, "the fit", call, placeholders)
  headers <- table$names[columns[!is.na(columns)]]
  by_position <- has_no_names(headers, placeholders) && !share_names(items, headers)
  if (isTRUE(blueprint$was_reordered) && by_position) {
    abort_dualqnet(
      c(
        "{.arg {table$arg}} must name its items: {quote_names(items, 4)}.",
        i = "The fit's responses and its Q-matrix had them in different orders, so position could
             mean either."
      ),
      "item_names", call
    )
  }
  columns
}

# For new data that names only some of a fit's items, the column of each or NA. Otherwise NULL. Any
# column that the fit does not know could be an absent item, misspelt.
some_item_columns <- function(table, blueprint, call) {
  best <- best_match(blueprint$spellings, table$names)
  named <- best$found[!is.na(best$found)]
  if (length(named) %in% c(0, length(best$items))) {
    return(NULL)
  }
  carried <- match_names(blueprint$carried, column_labels(table, seq_along(table$names)))
  columns <- union(setdiff(table$columns, carried), named)
  found <- line_up(
    best$items, table$names[columns], "item", table$arg, call,
    source = "the fit", absent = TRUE,
    hint = "Items may be left out, but then remove any column that the fit does not know."
  )
  # R numbers nameless columns afresh, so these may not be the items that had those names.
  if (all(is_placeholder(table$names[named]))) {
    cli::cli_inform(
      c(i = "Not in {.arg {table$arg}}, so unanswered: {quote_names(best$items[is.na(found)])}."),
      class = "dualqnet_message_absent"
    )
  }
  columns[found]
}

# read.csv() turns a second "q1" into "q1.1", and "item21" beside "item1" to "item20" is an item
# too. Neither may be carried along unseen.
unlisted_items <- function(table, named, call) {
  spare <- setdiff(table$columns, named)
  items <- table$names[named]
  stems <- sub("[.][0-9]$", "", table$names[spare])
  check_distinct(c(items, items[match(tolower(stems), tolower(items), 0)]), "item", table$arg, call)
  alike <- spare[is_named_like(table$names[spare], items)]
  columns_where(table, function(x) is_scored(x, table$top_score), alike)
}

is_named_like <- function(names, items) {
  shape <- function(x) gsub("[0-9][0-9-]*[a-z]?", "#", loose_name(x))
  shape(names) %in% grep("#", shape(items), value = TRUE)
}

item_count_hint <- function(table, items) {
  odd <- columns_where(table, function(x) !is_scored(x, table$top_score))
  row_labels <- c(table$row_names, as_text(table_column(table, table$columns[1])))
  if (table$n == length(items) && (length(odd) == 0 || any(items %in% row_labels))) {
    "It may be transposed: it must have a row per student."
  } else if (length(odd) > 0) {
    paste0(
      "Not scored ", if (table$top_score > 1) paste("0 to", table$top_score) else "0 and 1", ": ",
      quote_names(column_labels(table, odd)), ". Name the students' ",
      "column with `id`, and remove the others or use the same item names in both tables."
    )
  }
}
