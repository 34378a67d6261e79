prepare_data <- function(responses, q, id = NULL, missing = NULL, context = NULL, max_score = NULL,
                         call = rlang::caller_env()) {
  check_missing_codes(missing, call)
  max_score <- check_max_score(max_score, call)
  if (is_log(responses)) {
    return(prepare_log(responses, q, id, missing, context, max_score, call))
  }
  table <- as_table(responses, "responses", call)
  q <- withCallingHandlers(
    read_q(q, table$names, length(table$columns) - length(id) - length(context), call),
    # A long table's header misleads the reading of `q`, so its items are guessed here.
    dualqnet_error = function(error) {
      text <- if (is.data.frame(q)) unlist(Filter(is.character, q), use.names = FALSE)
      check_not_long(table, readable_text(as.character(text %||% rownames(q))), call)
    }
  )
  table$top_score <- top_score(q, max_score, missing, call)
  q_names <- rownames(q) %||% character(nrow(q))
  check_not_long(table, q_names, call)
  check_table_layout(table, q_names, call)
  table <- take_id_column(table, id, missing, required = !is.null(id), call)
  table <- take_context_columns(table, context, required = TRUE, call)
  columns <- item_columns(table, list(q_names), "`q`", call)
  # Q's spelling wins a match by name, since no reader has mangled it. Otherwise the responses'
  # names win, since new data will have them.
  headers <- table$names[columns]
  from_q <- share_names(q_names, headers) || any(nzchar(q_names)) && all(is_placeholder(headers))
  rownames(q) <- if (from_q) q_names else fill_names(headers, "item")
  check_q_coverage(q, call)

  most <- max_scores(q, max_score, call, is_order_clear = !is.unsorted(columns))
  students <- read_students(table, columns, rownames(q), missing, most, call)
  check_one_row_each(students$ids, id, context, call)
  if (is.na(students$responses[1]) && max(students$responses, -1L, na.rm = TRUE) < 0) {
    abort_dualqnet("{.arg responses} holds no answers: every response is missing.", "empty", call)
  }
  check_not_ticks(students$responses, "responses", call)
  mention_scored_extras(students$extra[!names(students$extra) %in% table$names[table$context]])
  blueprint <- list(
    items = rownames(q),
    spellings = unique(c(list(rownames(q)), if (any(nzchar(q_names))) list(q_names))),
    was_reordered = is.unsorted(columns),
    was_named = any(nzchar(c(q_names, headers))),
    id = table$id_name,
    missing = missing
  )
  blueprint$carried <- names(students$extra)
  context <- lapply(table$context, column_labels, table = table)
  blueprint$context <- learn_context(context, students$extra, call)
  data <- list(responses = students$responses, q = q, extra = students$extra, blueprint = blueprint)
  with_steps(data, most, is_declared = !is.null(max_score), call)
}

prepare_newdata <- function(newdata, blueprint, call = rlang::caller_env(), arg = "newdata") {
  if (is_log(newdata)) {
    responses <- read_log(newdata, blueprint, arg, call)
    return(list(responses = responses, extra = log_extra(newdata, blueprint)))
  }
  table <- as_table(newdata, arg, call)
  items <- blueprint$items
  most <- highest_scores(blueprint)
  table$top_score <- max(most)
  check_not_long(table, unlist(blueprint$spellings), call)
  check_table_layout(table, items, call)
  table <- take_id_column(table, blueprint$id, blueprint$missing, required = FALSE, call)
  table <- take_context_columns(table, blueprint$context$columns, required = FALSE, call)
  columns <- newdata_columns(table, blueprint, call)
  is_given <- !is.na(columns)
  students <- read_students(
    table, columns[is_given], items[is_given], blueprint$missing, most[is_given], call
  )
  check_not_ticks(students$responses, arg, call, most = few_students)
  check_new_ids(table, students$ids, blueprint, call)
  responses <- with_absent_items(students$responses, is_given, items, max(most))
  list(responses = responses, extra = students$extra)
}

read_students <- function(table, columns, items, missing, most, call) {
  carried <- setdiff(table$columns, columns)
  carried <- sort(c(setdiff(carried, spacer_columns(table, carried)), unname(table$context)))
  table <- drop_padding_students(table, carried)
  ids <- student_ids(table, call)
  extra <- carried_columns(table, carried)
  check_no_key_row(table, ids, columns, extra, call)
  refuse <- function(cells) abort_response(cells, table$arg, most[items == cells$column], call)
  shown <- list(ids %||% as.character(seq_len(table$n)), items)
  responses <- binary_matrix(table, columns, shown, refuse, missing, most)
  list(responses = responses, extra = extra, ids = ids)
}

# `most` is the highest score of the first cell's item.
abort_response <- function(cells, arg, most, call) {
  rule <- if (most == 1) {
    "only 0 (wrong), 1 (right) or {.code NA} (no answer)"
  } else {
    paste0("only whole scores from 0 to the item's highest, here ", most, ", or {.code NA}")
  }
  advice <- response_advice(cells, arg, most)
  abort_cell(cells, arg, rule, c("Student", "item"), advice, "response_value", call)
}

# Such a column may be a covariate, or an item left out of Q: only the user can tell.
mention_scored_extras <- function(extra) {
  scored <- names(Filter(function(x) is.numeric(x) && is_binary(x) && is_scored(x), extra))
  if (length(scored) > 0) {
    cli::cli_inform(
      c(i = "Not in {.arg q}, so carried along and not scored: {quote_names(scored)}."),
      class = "dualqnet_message_carried"
    )
  }
}

# Declaring a mark such as a cross or "0%" missing would hide wrong answers, so `missing` is
# offered only for what usually means no answer.
response_advice <- function(cells, arg, most) {
  text <- readable_text(cells$values)
  number <- parse_number(text)
  is_code <- !is.na(number) & number == trunc(number) & (number < 0 | number >= 7)
  gap <- "^([-.?*_\u2013\u2014]+|#?n[/.]?a[.]?|null|m|miss.*|abs.*|omit.*|skip.*|not? [ar].*)$"
  credit <- credit_advice(number[1], arg, most)
  advice <- if (length(unique(cells$rows)) == 1 && length(text) > 3) {
    c("All are in that row. If it holds totals or a key and not a student, remove it.", credit)
  } else if (grepl("^[01][,;]+$", text[1])) {
    "The file's rows seem to end in a separator. Add one to its header, and read it again."
  } else if (is_code[1] || grepl(gap, text[1], ignore.case = TRUE)) {
    codes <- deparse1(if (is_code[1]) utils::head(number[is_code], 6) else text[1])
    how <- if (arg == "responses") "set" else "replace it by NA or fit with"
    c(
      sprintf("If this means no answer, %s `missing = %s`.", how, codes),
      credit %||% paste0("Otherwise score it as 0 ", if (most == 1) "or " else "to ", most, ".")
    )
  } else if (is.na(number[1])) {
    scoring_advice(text[1])
  } else if (most == 1 && number[1] %in% 2:6) {
    c(credit, "If it is the number of an option, score it against the key first.")
  } else {
    credit %||% "Correct the score."
  }
  paste(advice, collapse = " ")
}

# Ticks, crosses and percentages are marks already, and need no key.
scoring_advice <- function(text) {
  if (grepl("%$|^[\u00d7\u2610-\u2612\u2705\u2713-\u2718\u274c]", text)) {
    "Replace each mark by its score: 1 for right and 0 for wrong."
  } else {
    "Score the answers against the key first: 1 for right and 0 for wrong."
  }
}

# NULL unless the `number` could be partial credit.
credit_advice <- function(number, arg, most) {
  if (!isTRUE(number > 0)) {
    NULL
  } else if (number != trunc(number)) {
    "Partial credit takes whole scores: for half marks, double them all and set `max_score`."
  } else if (arg != "responses") {
    "If it is partial credit, fit again with the item's highest score as `max_score`."
  } else if (most == 1) {
    "If it is partial credit, declare the item's highest score in `max_score`."
  } else {
    "If it is a real score, raise `max_score`."
  }
}
