prepare_mastery <- function(mastery, data, allow_na = FALSE, call = rlang::caller_env(),
                            arg = "mastery") {
  skills <- colnames(data$q)
  ours <- fit_roster(rownames(data$responses), data$blueprint, data$extra, "responses")
  theirs <- read_mastery(mastery, arg, call, data$blueprint, skills)
  sources <- settle_ids(list(ours, theirs), call)
  mastery <- mastery_matrix(sources[[2]], sources[[1]], skills, allow_na, call)
  rownames(mastery) <- ours$ids
  check_not_ticks(mastery, arg, call, most = Inf)
  if (!allow_na && anyNA(mastery)) {
    cells <- bad_cells(as_table(mastery, arg, call), seq_along(skills), is.na(mastery))
    advice <- "`dualqnet()` accepts labels for only some students or skills."
    abort_mastery_value(cells, arg, call, advice)
  }
  mastery
}

# A roster, with the `table` of what is not ids. It may have the columns that a `blueprint` names.
read_mastery <- function(x, arg, call, blueprint = NULL, skills = NULL) {
  table <- as_table(x, arg, call, vector_as = if (length(skills) > 1) "row" else "column")
  check_table_layout(table, skills, call)
  table <- take_id_column(table, blueprint$id, NULL, required = FALSE, call)
  columns <- blueprint$context$columns
  table <- take_context_columns(table, columns, required = FALSE, call)
  others <- setdiff(table$columns, match_names(skills, table$names))
  labels <- if (!is.numeric(table$cells)) columns_where(table, is_id_like, others)
  table <- drop_padding_students(table, labels)
  list(
    ids = student_ids(table, call), column = table$id_name, is_fit = FALSE,
    extra = if (is.null(table$id_name)) carried_columns(table, labels),
    occasions = occasions_in(carried_columns(table, table$context), columns),
    is_numbered = table$is_numbered, arg = arg, table = drop_columns(table, labels)
  )
}

# The source's table as a 0/1 matrix, with a row for each of `students` and a column for each skill.
mastery_matrix <- function(source, students, skills, absent, call) {
  table <- source$table
  columns <- skill_columns(table, skills, call)
  rows <- student_rows(students, source, table$n, absent, call)
  shown <- list(source$ids %||% students$ids, skills)
  refuse <- function(cells) abort_mastery_value(cells, table$arg, call)
  mastery <- binary_matrix(table, columns, shown, refuse)
  if (!identical(rows, seq_len(table$n))) mastery <- mastery[rows, , drop = FALSE]
  `rownames<-`(mastery, students$ids)
}

skill_columns <- function(table, skills, call) {
  names <- table$names[table$columns]
  table$columns[line_up(skills, names, "skill", table$arg, call, source = "the test", spare = TRUE)]
}

abort_mastery_value <- function(cells, arg, call, advice = NULL) {
  if (grepl("^0[.][0-9]", cells$values[1], useBytes = TRUE)) {
    advice <- "Turn probabilities into classes first, as `predict(fit, type = \"class\")` does."
  }
  rule <- "1 for a mastered skill and 0 otherwise"
  abort_cell(cells, arg, rule, c("Student", "skill"), advice, "mastery_value", call)
}
