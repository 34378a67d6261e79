# Reading a long table. `cells` lists its columns by what they hold, and an *entry* is one of its
# rows. There may be tens of millions, so only a column's distinct values are ever cleaned.

# The distinct `labels` that `clean()` makes of a column, in the order in which they first appear;
# each entry's number among them, in `codes`, or NA for a blank; and an entry for each, in `at`.
code_column <- function(x, clean) {
  hear_interrupt()
  codes <- vctrs::vec_group_id(x)
  at <- integer(attr(codes, "n"))
  at[codes] <- seq_along(codes)
  labels <- clean(x[at])
  is_kept <- !duplicated(labels) & !is_blank(labels)
  if (!all(is_kept)) {
    codes <- match(labels, labels[is_kept])[codes]
  }
  list(labels = labels[is_kept], codes = codes, at = at[is_kept])
}

code_text <- function(x, arg, call) {
  code_column(x, function(values) clean_text(as_text(values), arg, call))
}

code_names <- function(x, call) {
  code_column(x, function(values) clean_text(exact_ids(values, "table", call), "table", call))
}

# More than any test with partial credit has. A log's legend has a row for each.
most_distinct_scores <- 200

# The distinct `items` and `scores`, and each entry's mark, which is NA if it holds no answer.
log_entries <- function(cells, missing, call) {
  scores <- code_column(cells$score, function(x) {
    replace(plain_values(x), is.na(parse_binary(x, missing)), NA)
  })
  if (length(scores$labels) == 0) {
    abort_dualqnet("{.arg table} holds no answers: every score is missing.", "empty", call)
  }
  if (length(scores$labels) > most_distinct_scores) {
    abort_entry(
      "{.arg score} must name a column of scores, and this one has {length(scores$labels)} values.",
      scores$at[match(not_binary, parse_binary(scores$labels))], cells, "response_value", call
    )
  }
  items <- code_names(cells$item, call)
  check_filled(items$codes, scores$codes, "an item", cells, "item_names", call)
  check_size(
    length(items$labels), most_items, "The number of items",
    "Check that {.arg item} names the right column, or take fewer items.", call
  )
  list(
    items = items$labels, scores = scores$labels,
    marks = (items$codes - 1L) * length(scores$labels) + scores$codes
  )
}

# The log's rows: their `ids`, each entry's row in `codes`, and an entry of each in `at`.
log_rows <- function(cells, entries, call) {
  students <- code_names(cells$id, call)
  check_filled(students$codes, entries$marks, "a student", cells, "id", call)
  check_id_spellings(students$labels, call)
  if (is.null(cells$time)) {
    return(list(ids = students$labels, codes = students$codes, at = students$at))
  }
  times <- code_text(cells$time, "table", call)
  check_filled(times$codes, entries$marks, "an occasion", cells, "time", call)
  rows <- code_column(as.double(students$codes) * length(times$labels) + times$codes, identity)
  list(ids = students$labels[students$codes[rows$at]], codes = rows$codes, at = rows$at)
}

# An entry without an answer may be padding, and needs nothing else either.
check_filled <- function(codes, answers, what, cells, class, call) {
  blank <- if (anyNA(codes)) which(is.na(codes))
  blank <- blank[!is.na(answers[blank])]
  if (length(blank) > 0) {
    abort_entry(
      c(
        "Every score in {.arg table} must have {what}.",
        x = if (length(blank) > 1) "There is none in rows {list_some(blank)}.",
        i = "Fill it in, or remove the row if it holds notes or totals."
      ),
      blank[1], cells, class, call
    )
  }
}

# The one value that each of the log's rows has in the column `x`, in the column's own type.
row_values <- function(x, header, cells, rows, call) {
  values <- code_text(x, "table", call)
  codes <- replace(values$codes, is.na(values$codes), 0L)
  own <- codes[rows$at]
  other <- match(TRUE, codes != own[rows$codes])
  if (!is.na(other)) {
    entries <- sort(c(other, rows$at[rows$codes[other]]))
    abort_entry(
      c(
        "Column {quote_names(header)} of {.arg table} must be the same in all of a student's
         rows{if (is.null(cells$time)) '' else ' on one occasion'}.",
        x = "It is {quote_names(as_text(x[entries]))} in rows {list_some(entries)}."
      ),
      entries[2], cells, "varying_column", call
    )
  }
  x[values$at[replace(own, own == 0, NA)]]
}

# `repeated` is a row of the log and one of its marks.
abort_repeat <- function(repeated, cells, entries, rows, call) {
  own <- which(rows$codes == repeated[1])
  own <- own[which(mark_item(entries$marks[own], entries) == mark_item(repeated[2], entries))]
  abort_dualqnet(
    c(
      "A student may answer an item only once{if (is.null(cells$time)) '' else ' on an occasion'}.",
      x = "Student {quote_names(rows$ids[repeated[1]])} has {quote_names(as_text(cells$score[own]))}
           for item {quote_names(entries$items[mark_item(repeated[2], entries)])}, in rows
           {list_some(own)}.",
      i = "Say which counts, with {.code repeats = \"first\"} or {.code repeats = \"last\"}.",
      i = if (is.null(cells$time)) "If they are from different occasions, give {.arg time}."
    ),
    "repeated_answer", call
  )
}

# Adds the student, the item and the score of one `entry` to `message`, which is a template of ours.
abort_entry <- function(message, entry, cells, class, call) {
  shown <- lapply(cells[c("score", "id", "item")], function(x) quote_names(as_text(x[entry])))
  found <- do.call(sprintf, c("Row %d has %s for student %s and item %s.", entry, unname(shown)))
  message <- append(message, c(x = "{found}"), after = sum(rlang::names2(message) != "i"))
  abort_dualqnet(message, class, call, .envir = rlang::env(parent.frame(), found = found))
}
