# How users declare partial credit: by `max_score`, or by a Q-matrix with a row per step.

# Each mark is a step with parameters of its own, and a percentage is the finest that people use.
highest_score <- 100

# The `item` and `step` columns of a Q-matrix with a row per step, or NULL for an ordinary one.
# Without an `item` column, the row names say which item it is.
find_step_columns <- function(table, call) {
  headers <- loose_name(table$names)
  numbers <- function(j) parse_number(readable_text(as_text(table_column(table, j))))
  columns <- setdiff(table$columns, if (length(table$columns) > 3) saved_row_numbers(table))
  item <- columns[grepl("^(item|question)s?(id|name|no|number)?$", headers[columns])][1]
  is_step <- function(j) {
    # A column of 0 and 1 is a skill, unless it is all 1 and stands just as GDINA has it.
    any(numbers(j) > 1, na.rm = TRUE) && mean(is.na(numbers(j))) < 0.5 ||
      identical(c(item, j), columns[1:2]) && all(numbers(j) %in% 1)
  }
  named <- columns[grepl("^(cat|category|step)s?(no|number)?$", headers[columns])]
  step <- Find(is_step, named)
  if (is.null(step) && length(columns) > 2) {
    step <- unnamed_step_column(table, columns[1], columns[2], numbers(columns[2]), call)
  }
  if (!is.null(step)) {
    before <- utils::tail(columns[columns < step], 1)
    list(item = if (!is.na(item)) item else if (length(before) > 0) before, step = step)
  }
}

# write.csv() puts the row numbers first.
saved_row_numbers <- function(table) {
  Filter(function(j) !anyDuplicated(table_column(table, j)), row_name_column(table))
}

# The second column, if it counts the rows of each item in the first. Under a header of its own it
# could as well count strategies or parts.
unnamed_step_column <- function(table, first, second, numbers, call) {
  if (anyNA(numbers) || max(numbers) < 2 || min(numbers) != 1) {
    return(NULL)
  }
  by_item <- split(numbers, as_text(table_column(table, first)))
  if (!all(vapply(by_item, function(x) all(sort(x) == seq_along(x)), NA))) {
    return(NULL)
  }
  if (!grepl("^[vx]?2?$", loose_name(table$names[second]))) {
    abort_dualqnet(
      c(
        "{.arg q} has several rows for an item, counted by {quote_names(table$names[second])}.",
        i = "If they are the steps of partial credit, name that column {.val step}."
      ),
      c("steps", "repeated_item"), call
    )
  }
  second
}

# As read_q(), with a row per item. The attribute `by_step` has each item's `scores`, and their `q`.
read_step_q <- function(table, columns, headers, call) {
  items <- if (is.null(columns$item)) table$row_names else table_column(table, columns$item)
  items <- clean_text(as_text(items %||% character(table$n)), "q", call)
  scores <- read_step_scores(table, items, columns$step, call)
  table <- drop_columns(table, unlist(columns))
  others <- columns_where(table, Negate(is_binary))
  table <- drop_columns(table, Filter(function(j) is_label_column(table, j, headers, call), others))
  labels <- step_labels(list(item = items, from = as.integer(duplicated(items)), to = scores))
  q <- read_skill_columns(table, labels, call)
  check_q_coverage(q, call)

  # GDINA numbers the items by their columns.
  is_numbered <- setequal(items, seq_along(unique(items)))
  names <- if (is_numbered) as.character(seq_along(unique(items))) else unique(items)
  owners <- match(items, names)
  by_item <- (rowsum(q, owners) > 0) + 0L
  rownames(by_item) <- if (!is_numbered || !all(is_placeholder(headers))) names
  rows <- order(owners, scores)
  by_step <- list(scores = unname(split(scores[rows], owners[rows])), q = q[rows, , drop = FALSE])
  structure(by_item, by_step = by_step)
}

read_step_scores <- function(table, items, column, call) {
  given <- as_text(table_column(table, column))
  scores <- parse_number(readable_text(given))
  refuse <- function(rows, problem, advice) {
    row <- which(rows)[1]
    if (!is.na(row)) {
      problem <- paste0("Row {row_numbers(table)[row]} of {.arg q} ", problem, ".")
      abort_dualqnet(c(problem, i = advice), "steps", call)
    }
  }
  refuse(is_blank(items), "names no item", "With a row per step, every row needs its item.")
  refuse(
    !scores %in% seq_len(highest_score),
    "has {quote_names(given[row])} as a step of item {quote_names(items[row])}",
    "A step is the score that it earns, a whole number from 1 to {highest_score}. A score of 0
     needs no row."
  )
  refuse(
    duplicated(data.frame(items, scores)),
    "repeats step {scores[row]} of item {quote_names(items[row])}",
    "Give each step one row, with all the skills that it needs."
  )
  as.integer(scores)
}

# `max_score` as whole numbers, with the names that it has, or NULL.
check_max_score <- function(max_score, call) {
  if (is.null(max_score)) {
    return(NULL)
  }
  values <- if (is.list(max_score)) unlist(max_score) else c(max_score)
  if (!is.numeric(values) || length(values) == 0 || length(values) != length(max_score)) {
    abort_argument(max_score, "one number, or one for each item by name", "max_score", call)
  }
  bad <- which(!values %in% seq_len(highest_score))[1]
  if (!is.na(bad)) {
    whose <- if (!is.null(names(values))) paste(" for item", quote_names(names(values)[bad]))
    abort_dualqnet(
      "{.arg max_score} must be whole and from 1 to {highest_score}, not {values[bad]}{whose}.",
      "argument", call
    )
  }
  rlang::set_names(as.integer(values), names(values))
}

# The highest score of any item, which is known before the items are.
top_score <- function(q, max_score, missing, call) {
  top <- max(1L, max_score, unlist(attr(q, "by_step")$scores))
  clash <- missing[parse_scores(missing, most = top) %in% 0:top]
  if (length(clash) > 0) {
    abort_dualqnet(
      c(
        "{.arg missing} has {quote_names(clash)}, which could also be a score: they go to {top}.",
        i = "Replace it by {.code NA} in the items where it means no answer."
      ),
      "argument", call
    )
  }
  top
}

# The highest score of each item of `q`. One that `max_score` does not name keeps that of `q`.
max_scores <- function(q, max_score, call, is_order_clear = TRUE) {
  own <- vapply(attr(q, "by_step")$scores %||% rep(1L, nrow(q)), max, 0L)
  if (is.null(max_score)) {
    return(own)
  }
  places <- max_score_places(max_score, rownames(q), is_order_clear, call)
  most <- ifelse(is.na(places), own, max_score[places])
  short <- which(most < own)[1]
  if (!is.na(short)) {
    abort_dualqnet(
      "{.arg max_score} is {most[short]} for item {quote_names(rownames(q)[short])}, which has a
       step {own[short]} in {.arg q}.",
      "steps", call
    )
  }
  most
}

# The place of each of `items` in `max_score`, or NA.
max_score_places <- function(max_score, items, is_order_clear, call) {
  given <- names(max_score)
  if (is.null(given)) {
    if (length(max_score) == 1) {
      return(rep(1L, length(items)))
    }
    if (!is_order_clear) {
      abort_dualqnet(
        "{.arg max_score} must name its items, since {.arg responses} and {.arg q} differ in
         order.",
        "item_names", call
      )
    }
  }
  # Only a value for every item could pair by position.
  unknown <- if (length(given) < length(items)) given[is.na(match_names(given, items))]
  if (length(unknown) > 0) {
    pick(unknown, items, "item", "max_score", call)
  }
  line_up(items, given, "item", "max_score", call, n_available = length(max_score), absent = TRUE)
}

highest_scores <- function(blueprint) {
  blueprint[["max_score"]] %||% rep(1L, length(blueprint$items))
}

# The `q` and `steps` of a test, from what read_q() gave. Steps that `q` does not list earn the
# `scores`, a list by item, and each needs all of its item's skills. `most` is each item's highest.
lay_out_steps <- function(q, most, scores = lapply(most, seq_len)) {
  listed <- attr(q, "by_step")
  scores <- listed$scores %||% scores
  steps <- if (any(most > 1)) new_steps(rownames(q), scores)
  rows <- listed$q %||% q[rep(seq_len(nrow(q)), lengths(scores)), , drop = FALSE]
  rownames(rows) <- if (is.null(steps)) rownames(q) else step_labels(steps)
  list(q = rows, steps = steps)
}

# `data`, whose `q` is as read_q() gave it, with a row of `q` for each of its `steps`. Where `q`
# lists none, there is a step to each score that somebody got: one to any other score would be
# passed or failed by all who reach it, which a model would take for evidence of skill.
with_steps <- function(data, most, is_declared, call) {
  listed <- attr(data$q, "by_step")$scores
  if (is.null(listed) && all(most == 1)) {
    return(data)
  }
  seen <- scores_seen(data$responses)
  laid_out <- lay_out_steps(data$q, most, lapply(seen, function(x) if (length(x) > 0) x else 1L))
  if (!is.null(listed) && !is_declared) {
    check_scores_are_listed(data$responses, laid_out$steps, call)
  }
  data$blueprint$max_score <- if (any(most > 1)) most
  data$lists_steps <- !is.null(listed)
  replace(data, names(laid_out), laid_out)
}

# For each item, the scores above 0 that somebody got.
scores_seen <- function(responses) {
  table <- unname(score_table(responses))
  lapply(seq_len(ncol(table)), function(item) which(tabulate(table[, item], highest_score) > 0))
}

check_scores_are_listed <- function(responses, steps, call) {
  off <- if (!is.null(steps)) off_steps(responses, steps)
  if (!is.null(off)) {
    items <- unique(steps$item)
    cells <- list(
      rows = rownames(responses)[off$student], column = items[off$item[1]],
      values = unique(off$score)
    )
    rule <- "only 0 and the scores that {.arg q} has a step for"
    advice <- "Add that step to `q`. Or set `max_score`, and it counts as the step below it."
    abort_cell(cells, "responses", rule, c("Student", "item"), advice, "response_value", call)
  }
}

# Other students got other scores, so a model of them may have other steps. `data` takes those of
# each item that is marked in the same way, and the caller refuses what differs after that.
with_steps_of <- function(other, data, arg, call) {
  most <- data$blueprint$max_score
  kinds <- list(
    calibration = c("dualqnet_cdm", "GDINA"), anchor = c("dualqnet_cdm", "dualqnet"),
    start = c("dualqnet_network", "dualqnet")
  )
  if (is.null(most) || data$lists_steps || !inherits(other, kinds[[arg]])) {
    return(data)
  }
  items <- data$blueprint$items
  fit <- if (inherits(other, "GDINA")) {
    check_gdina(other, arg, call)
    list(test = gdina_test(other, items))
  } else {
    open_fit(other, call)
  }
  places <- if (arg == "anchor") {
    anchor_places(items, fit)
  } else {
    suppressMessages(line_up_items(items, fit$test, arg, call), "dualqnet_message_paired")
  }
  theirs <- step_scores(fit$test)
  their_most <- (fit$blueprint$max_score %||% vapply(theirs, max, 0L))[places]
  theirs <- theirs[places]
  are_among <- mapply(function(seen, to) all(seen %in% to), scores_seen(data$responses), theirs)
  alike <- which(their_most == most | are_among & their_most < most)
  laid_out <- lay_out_steps(q_by_item(data), most, replace(step_scores(data), alike, theirs[alike]))
  replace(data, names(laid_out), laid_out)
}

# An argument with a value for each item gives it to all of the item's steps.
spread_over_steps <- function(x, test, arg, call) {
  items <- item_names(test)
  is_range <- is.numeric(x) && length(x) == 2 && is.null(names(x))
  if (length(x) != length(items) || is_range || is.null(test[["steps"]])) {
    return(x)
  }
  by_item <- one_for_each(x, items, "item", arg, call)
  rlang::set_names(by_item[item_of_step(test$steps)], rownames(test$q))
}
