# Classifications from any source, lined up for comparison.

# Integer matrices with the same students and skills in the same order, NA where unknown.
# `sources` is a named list, and messages use its names.
line_up_classes <- function(sources, call = rlang::caller_env()) {
  sources <- Map(function(x, arg) read_classes(x, arg, call), sources, names(sources))
  # A fit knows its students and skills better than a table, which may hold others too.
  is_table <- !vapply(sources, `[[`, NA, "is_fit")
  lacks <- function(part) lengths(lapply(sources, `[[`, part)) == 0
  counts <- lacks("id") & vapply(sources, function(x) is_counting(x$ids), NA)
  lead <- sources[order(counts, !lacks("nameless"), is_table, lacks("id"))[1]]
  students <- known_students(lead[[1]]$ids, lead[[1]][["id"]], NULL, paste0("`", names(lead), "`"))
  unnamed <- vapply(sources, function(x) has_no_names(x$skills, placeholder_stems("skill")), NA)
  skills <- fill_names(sources[[order(unnamed, is_table)[1]]]$skills, "skill")
  Map(function(source, arg) {
    table <- if (source$is_fit) fit_table(source, students, arg) else source$table
    read_mastery(table, students, skills, allow_na = TRUE, arg, call)
  }, sources, names(sources))
}

# A source's `table`, the `ids` of its students, the `id` column that holds them, its `skills`,
# and the `nameless` rows, whose ids are lost.
read_classes <- function(x, arg, call) {
  if (inherits(x, "dualqnet_fit")) {
    x <- open_fit(x, call)
    return(fit_source(stats::predict(x, type = "class"), id = x$blueprint$id))
  }
  if (inherits(x, "GDINA")) {
    return(do.call(fit_source, gdina_classes(x, arg, call)))
  }
  if (is.data.frame(x) && is.logical(x[["multimodes"]])) {
    x[["multimodes"]] <- NULL
  }
  table <- as_table(x, arg, call, vector_as = "column")
  labels <- id_like_columns(table)
  id <- mastery_id(table, labels, known_students(character()))
  table <- take_id_column(table, id, NULL, required = FALSE, call)
  ids <- student_ids(drop_padding_rows(table, labels, call), call)
  list(
    table = if (is.data.frame(x)) x else table$cells, is_fit = FALSE,
    ids = ids %||% as.character(seq_len(table$n)), id = id,
    skills = table$names[setdiff(table$columns, labels)]
  )
}

fit_source <- function(classes, id = NULL, nameless = NULL) {
  list(
    table = classes, is_fit = TRUE, ids = rownames(classes), id = id, skills = colnames(classes),
    nameless = nameless
  )
}

# Ids from a column are ids even if they run from 1, so they go back into a column. A fit that
# only numbers its students has no ids to compare with those.
fit_table <- function(source, students, arg) {
  table <- source$table
  if (!is.null(source$id)) {
    frame <- data.frame(source$ids, table, row.names = NULL)
    return(rlang::set_names(frame, c(students$id %||% source$id, source$skills)))
  }
  if (students$in_column && is_counting(source$ids)) {
    sides <- list(what = "student", arg = arg, source = students$source)
    if (nrow(table) == length(students$ids) && !is_counting(students$ids)) {
      mention_pairing(sides, "by position", students$ids, source$ids)
    }
    return(`rownames<-`(table, NULL))
  }
  by_id <- length(source$nameless) > 0 && any(source$ids %in% students$ids)
  if (by_id) table[-source$nameless, , drop = FALSE] else table
}
