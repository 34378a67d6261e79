# A log as the responses to a test. Only its distinct marks are read, so no step here costs
# students times items.

# As prepare_data().
prepare_log <- function(log, q, id, missing, context, max_score, call) {
  check_log_columns(log, c(list(id = id), context), call)
  q <- read_q(q, log$items, NA, call)
  was_named <- !is.null(rownames(q))
  rownames(q) <- fill_names(rownames(q) %||% character(nrow(q)), "item")
  check_q_coverage(q, call)
  blueprint <- list(
    items = rownames(q), spellings = list(rownames(q)), was_reordered = FALSE,
    was_named = was_named, id = log$columns$id, missing = missing
  )
  blueprint$carried <- names(log$extra)
  blueprint$context <- learn_context(log$columns[-1], log$extra, call)
  top_score(q, max_score, missing, call)
  most <- max_scores(q, max_score, call)
  blueprint$max_score <- if (any(most > 1)) most
  responses <- read_log(log, blueprint, "responses", call)
  if (all(is.na(responses$legend))) {
    abort_dualqnet("{.arg responses} holds no answers: every response is missing.", "empty", call)
  }
  data <- list(responses = responses, q = q, extra = log$extra, blueprint = blueprint)
  with_steps(data, most, is_declared = !is.null(max_score), call)
}

# A log knows its own columns, so an estimator need not name them, and cannot name others.
check_log_columns <- function(log, columns, call) {
  for (role in names(Filter(Negate(is.null), columns))) {
    name <- check_string(columns[[role]], arg = role, call = call)
    if (!share_names(name, log$columns[[role]])) {
      abort_dualqnet(
        c(
          "This log was not made with {.code {role} = {quote_names(name)}}.",
          i = "Give {.arg {role}} to {.fn answer_log}, and leave it out here."
        ),
        if (role == "id") "id" else "context", call
      )
    }
  }
}

# Only a log can bring weights to an estimator that has no argument for them.
check_unweighted <- function(data, call = rlang::caller_env()) {
  if (!is.null(data$blueprint$context$columns$weights)) {
    abort_dualqnet(
      c("This method takes no weights.", i = "Make the log without {.arg weights}."),
      "argument", call
    )
  }
}

# The log's carried columns, under the names that a fit has for their roles.
log_extra <- function(log, blueprint) {
  names <- utils::modifyList(log$columns, as.list(blueprint$context$columns))
  if (!is.null(log$extra)) rlang::set_names(log$extra, unlist(names[names(log$columns)[-1]]))
}

read_log <- function(log, blueprint, arg, call) {
  shape <- c(length(log$scores), length(log$items))
  is_used <- array(tabulate(log$marks, prod(shape)) > 0, shape)
  most <- highest_scores(blueprint)
  scores <- parse_scores(log$scores, blueprint$missing, max(most))
  check_no_late_codes(log, is.na(scores), call)
  legend <- replace(array(scores, dim(is_used)), !is_used, NA)
  sources <- log_sources(log, blueprint$spellings, !is.na(legend), arg, call)
  most <- most[match(seq_along(log$items), sources)]
  is_bad <- legend == not_binary | legend > most[col(legend)]
  if (any(is_bad, na.rm = TRUE)) {
    cells <- marked_cells(log, is_bad)
    abort_response(cells, arg, most[log$items == cells$column], call)
  }
  check_log_not_ticks(log, legend, arg, call)
  legend <- `colnames<-`(legend[, sources, drop = FALSE], blueprint$items)
  new_sparse_responses(log$ids, log$lengths, log$marks, legend, sources)
}

# The log's item, or NA, for each item of the test. A log has no order, so only names can pair them.
log_sources <- function(log, spellings, is_answer, arg, call) {
  items <- spellings[[1]]
  sources <- best_match(log_spellings(spellings), log$items)$found
  is_unknown <- colSums(is_answer) > 0 & !seq_along(log$items) %in% sources
  if (any(is_unknown)) {
    cells <- marked_cells(log, is_answer & is_unknown[col(is_answer)])
    twin <- log$items[sources[match_names(cells$column, items)]]
    abort_dualqnet(
      c(
        "Every item of {.arg {arg}} must be named in {if (arg == 'responses') '`q`' else 'the fit'},
         which has {quote_names(items, 4)}.",
        x = "Student {quote_names(cells$rows[1])} has {quote_names(cells$values[1])} for item
             {quote_names(cells$column)}.",
        x = if (sum(is_unknown) > 1) "Unknown: {quote_names(log$items[is_unknown])}.",
        i = if (!is.na(twin)) "The log also has {quote_names(twin)}: spell each item in one way.",
        i = if (is.na(twin)) "Use the same names, or remove those rows from the table."
      ),
      "item_names", call
    )
  }
  sources
}

# A log may number the items of a test that only counts them.
log_spellings <- function(spellings) {
  is_counted <- has_no_names(spellings[[1]], placeholder_stems("item"))
  c(spellings, if (is_counted) list(as.character(seq_along(spellings[[1]]))))
}

# As bad_cells(), for the answers whose marks are bad.
marked_cells <- function(log, is_bad) {
  at <- which(is_bad[log$marks])
  marks <- unique(log$marks[at])
  list(
    rows = log$ids[findInterval(at - 1L, cumsum(log$lengths)) + 1L],
    column = log$items[mark_item(marks[1], log)],
    values = as_text(log$scores[unique(mark_score(marks, log))])
  )
}

# A code that answer_log() took for an answer may have displaced a real one.
check_no_late_codes <- function(log, is_code, call) {
  if (log$had_repeats && any(is_code)) {
    abort_dualqnet(
      c(
        "This log chose among repeated answers with {quote_names(log$scores[is_code])} as a score.",
        i = "Give {.arg missing} to {.fn answer_log} too."
      ),
      "repeated_answer", call
    )
  }
}

# Some platforms export only the right answers, or only the mistakes.
check_log_not_ticks <- function(log, legend, arg, call) {
  value <- unique(legend[!is.na(legend)])
  if (length(value) == 1 && value <= 1) {
    n_gappy <- sum(log$lengths > 0 & log$lengths < sum(colSums(!is.na(legend)) > 0))
    most <- if (arg == "responses") 0 else few_students
    flag_ticks(value, n_gappy, most, "give it a row of the log", arg, call)
  }
}
