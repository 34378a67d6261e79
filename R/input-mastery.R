prepare_mastery <- function(mastery, data, allow_na = FALSE, call = rlang::caller_env(),
                            arg = "mastery") {
  students <- known_students(rownames(data$responses), data$blueprint$id, data$extra)
  read_mastery(mastery, students, colnames(data$q), allow_na, arg, call)
}

# `id` names the column that the `ids` came from, and `extra` holds the columns carried along.
known_students <- function(ids, id = NULL, extra = NULL, source = "the responses") {
  list(ids = ids, id = id, in_column = !is.null(id), extra = extra, source = source)
}

# A 0/1 matrix with a row for each of `students` and a column for each of `skills`.
read_mastery <- function(x, students, skills, allow_na, arg, call) {
  table <- as_table(x, arg, call, vector_as = if (length(skills) == 1) "column" else "row")
  check_not_shifted(table, skills, call)
  named <- match_names(c(skills, students$id), table$names)
  labels <- id_like_columns(table, setdiff(table$columns, named))
  ours <- with_carried_ids(students, table, labels, call)
  id <- mastery_id(table, labels, ours)
  table <- take_id_column(table, id, NULL, required = FALSE, call)
  columns <- skill_columns(drop_columns(table, labels), skills, call)
  table <- drop_padding_rows(table, setdiff(table$columns, columns), call)
  ids <- student_ids(table, call)
  theirs <- list(ids = ids, in_column = !is.null(table$id_name), is_numbered = table$is_numbered)
  rows <- if (!identical(ids, ours$ids)) student_rows(ours, theirs, table$n, allow_na, arg, call)
  shown <- list(ids %||% students$ids, skills)
  mastery <- binary_matrix(table, columns, shown, function(bad) abort_mastery_value(bad, arg, call))
  check_not_ticks(mastery, arg, call, few_may_be = TRUE)
  if (!is.null(rows) && !identical(rows, seq_len(table$n))) {
    mastery <- mastery[rows, , drop = FALSE]
  }
  rownames(mastery) <- students$ids
  if (!allow_na && anyNA(mastery)) {
    abort_unknown_mastery(mastery, arg, call)
  }
  mastery
}

skill_columns <- function(table, skills, call) {
  names <- table$names[table$columns]
  table$columns[line_up(skills, names, "skill", table$arg, call, source = "the test", spare = TRUE)]
}

# Where no `id` was named, a column of ids that both tables have still says who is who.
with_carried_ids <- function(students, table, labels, call) {
  carried <- if (!students$in_column) Filter(is_id_like, students$extra)
  shared <- names(carried)[!is.na(match_names(as.character(names(carried)), table$names[labels]))]
  if (length(shared) > 0) {
    ids <- trim_text(exact_ids(carried[[shared[1]]], "responses", call))
    check_distinct(ids, "student", "responses", call)
    return(known_students(ids, shared[1]))
  }
  for (name in if (length(carried) > 0 && are_digits(students$ids)) names(carried)) {
    ids <- as_text(carried[[name]])
    disagrees <- function(theirs) mean(theirs %in% ids) > 0.5 && !identical(theirs, ids)
    if (any(vapply(name_sets(table, labels), disagrees, NA))) {
      abort_dualqnet(
        c(
          "{.arg {table$arg}} lists the students in another order than the responses.",
          i = "If their ids are in {quote_names(name)}, set {.code id = {quote_names(name)}}."
        ),
        "id", call
      )
    }
  }
  students
}

# The column named like the students' own, or else the one that holds most of their ids. NULL
# stands for the row names. The ids are checked afterwards, so a wrong column is refused.
mastery_id <- function(table, labels, students) {
  if (students$in_column && share_names(students$id, table$names)) {
    return(students$id)
  }
  sets <- if (length(labels) > 0) name_sets(table, labels)
  shared <- vapply(sets, function(ids) sum(ids %in% students$ids), 0)
  is_column <- seq_along(sets) <= length(labels)
  is_column[which(labels %in% row_name_column(table))] <- FALSE
  best <- order(-shared, !is_column & vapply(sets, are_digits, NA), is_column)[1]
  if (isTRUE(is_column[best])) table$names[labels[best]]
}

abort_mastery_value <- function(cells, arg, call) {
  advice <- if (grepl("^0[.][0-9]", cells$values[1], useBytes = TRUE)) {
    "Turn probabilities into classes first, as `predict(fit, type = \"class\")` does."
  }
  rule <- "1 for a mastered skill and 0 otherwise"
  abort_cell(cells, arg, rule, c("Student", "skill"), advice, "mastery_value", call)
}

abort_unknown_mastery <- function(mastery, arg, call) {
  cell <- which(is.na(mastery), arr.ind = TRUE)[1, ]
  abort_dualqnet(
    c(
      "{.arg {arg}} must be known for every student and skill.",
      x = "It is missing for student {quote_names(rownames(mastery)[cell[1]])} and skill
           {quote_names(colnames(mastery)[cell[2]])}.",
      i = "{.fn dualqnet} accepts labels for only some students or skills."
    ),
    "mastery_value", call
  )
}
