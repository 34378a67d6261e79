# Reading the columns that say where each row comes from: its group, its occasion and its weight.

# Sets those columns aside, so that none is taken for an item. They are still carried along.
# `columns` has their names, under `group`, `time` and `weights`.
take_context_columns <- function(table, columns, required, call) {
  for (role in names(columns)) {
    name <- columns[[role]]
    if (!rlang::is_string(name)) {
      abort_argument(name, "the name of a column", role, call)
    }
    named <- replace(table$names, -table$columns, "")
    column <- match_names(clean_names(name, role, call), named)
    if (is.na(column) && required) {
      abort_dualqnet(
        c(
          "{.arg {role}} must name a column of {.arg {table$arg}} that has no other use.",
          x = "There is no {quote_names(name)} among {quote_names(column_labels(table))}."
        ),
        "context", call
      )
    }
    table$context[role] <- column
    table <- drop_columns(table, column)
  }
  table$context <- c(table$context[!is.na(table$context)], integer())
  table
}

# With occasions, read_context() checks the ids.
check_one_row_each <- function(ids, id, columns, call) {
  if (is.null(columns$time)) {
    hint <- "If a student has a row for each occasion, name the occasions' column with `time`."
    check_distinct(ids, "student", "responses", call, hint)
  } else if (is.null(id) && !anyDuplicated(ids)) {
    abort_dualqnet(
      "{.arg time} needs {.arg id}, the column that says which rows are one student's.", "id", call
    )
  }
}

# The same for new data. Row names may repeat, as they do after resampling: scoring joins nothing
# on them.
check_new_ids <- function(table, ids, blueprint, call) {
  time <- table$context[names(table$context) == "time"]
  if (length(time) == 0 && !is.null(table$id_column)) {
    check_distinct(ids, "student", table$arg, call)
  }
  lacks_ids <- !is.null(blueprint$id) && is.null(table$id_name) && !anyDuplicated(ids)
  if (length(time) > 0 && lacks_ids && length(unique(table_column(table, time))) > 1) {
    abort_dualqnet(
      "{.arg {table$arg}} has several occasions, so it needs the ids
       in {quote_names(blueprint$id)}.",
      "id", call
    )
  }
}

# The carried column that has a role, or NULL.
context_column <- function(extra, columns, role) {
  place <- if (!is.null(columns[[role]])) match_names(columns[[role]], names(extra))
  if (isTRUE(place > 0)) extra[[place]]
}

# What a blueprint keeps of the fitted rows: the `columns`, and the `groups` and `occasions` that
# Rust numbers. Groups go by their text, so that their type and their levels change no result.
learn_context <- function(columns, extra, call) {
  if (length(columns) == 0) {
    return(NULL)
  }
  context <- list(columns = columns)
  if (!is.null(columns$group)) {
    groups <- unique(group_values(context_column(extra, columns, "group"), "responses", call))
    groups <- groups[!is.na(groups)]
    check_group_spellings(as_text(groups), character(), call)
    context$groups <- groups[order(enc2utf8(as_text(groups)), method = "radix")]
  }
  if (!is.null(columns$time)) {
    context$occasions <- ordered_occasions(context_column(extra, columns, "time"), call)
  }
  context
}

# The `context` of observations: each row's `group`, `student`, `occasion` and `weights`.
# Only a row that is not `fitted` may lack a group, and it needs no weight.
read_context <- function(known, ids, extra, arg, call, fitted = arg == "responses") {
  column <- function(role) context_column(extra, known$columns, role)
  context <- list()
  if (!is.null(known$groups)) {
    groups <- column("group") %||% rep(NA, length(ids))
    context$group <- group_codes(groups, known$groups, ids, fitted, arg, call)
  }
  if (!is.null(column("time"))) {
    check_id_spellings(unique(ids), call)
    context$student <- match(ids, ids)
    context$occasion <- occasion_codes(column("time"), known$occasions, ids, arg, call)
    check_sittings(context, known$occasions, ids, arg, call)
  }
  if (fitted && !is.null(column("weights"))) {
    context$weights <- read_weights(column("weights"), ids, call)
  }
  if (length(context) > 0) context
}

# Numbers, a factor or trimmed text, with NA for a blank.
group_values <- function(x, arg, call) {
  values <- plain_values(x)
  if (is.character(values)) {
    distinct <- unique(values)
    text <- clean_text(distinct, arg, call)
    values <- replace(text, !nzchar(text), NA)[match(values, distinct)]
  }
  if (is.factor(x)) factor(values, intersect(readable_text(levels(x)), values)) else values
}

group_codes <- function(x, groups, ids, fitted, arg, call) {
  values <- group_values(x, arg, call)
  if (fitted && anyNA(values)) {
    abort_rows(
      "Every student must have a group.", "There is none for", ids[is.na(values)],
      "Give them a group of their own, such as \"unknown\".", "group", call
    )
  }
  distinct <- unique(values)
  codes <- match(as_text(distinct), as_text(groups))
  if (anyNA(codes)) {
    check_group_spellings(as_text(distinct[is.na(codes)]), as_text(groups), call)
  }
  codes[match(values, distinct)]
}

without_leading_zeros <- function(x) {
  gsub("(?<![0-9])0+(?=[0-9])", "", x, perl = TRUE)
}

# "7a" and "7 A" may be one class or two, and so may "07" and "7".
check_group_spellings <- function(new, known, call) {
  names <- c(known, new[!is.na(new)])
  keys <- without_leading_zeros(fold_text(names))
  twin <- anyDuplicated(keys)
  if (twin > 0) {
    abort_dualqnet(
      c(
        "The groups {quote_names(names[keys == keys[twin]])} differ only in case, spaces or zeros.",
        i = "Spell them alike if they are one group, and less alike if they are not."
      ),
      "group", call
    )
  }
}

# As shares of the largest, or NULL if they are all the same.
read_weights <- function(x, ids, call) {
  values <- plain_values(x)
  # A comma may mark decimals or thousands, which parse_number() knows.
  weights <- if (is.character(values)) parse_number(tolower(readable_text(values))) else values
  is_bad <- !is.finite(weights) | weights < 0
  if (any(is_bad) || all(weights == 0)) {
    first <- which.max(is_bad)
    abort_dualqnet(
      c(
        "Each weight must be a number of 0 or more, and some must be above 0.",
        x = "Student {quote_names(ids[first])} has {quote_names(as_text(values[first]))}."
      ),
      "weights", call
    )
  }
  if (any(weights != weights[1])) weights / max(weights)
}

# `rule` and `problem` are ours, and `advice` is a template.
abort_rows <- function(rule, problem, ids, advice, class, call) {
  abort_dualqnet(
    c("{rule}", x = "{problem} {cli::qty(length(ids))}student{?s} {quote_names(ids)}.", i = advice),
    class, call
  )
}
