# Classifications from any source, lined up for comparison.

# Integer matrices with the same students and skills in the same order, NA where unknown.
# `sources` is a named list, and messages use its names.
line_up_classes <- function(sources, call = rlang::caller_env()) {
  # Ids that repeat over occasions do not look like ids, so a table needs its columns' names.
  is_timed <- function(x) inherits(x, "dualqnet_fit") && !is.null(x$blueprint$context$occasions)
  blueprint <- Find(is_timed, sources)$blueprint
  sources <- Map(function(x, arg) read_classes(x, arg, blueprint, call), sources, names(sources))
  sources <- settle_ids(sources, call)
  each <- function(holds) vapply(sources, holds, NA)
  # A fit knows its students and skills better than a table, which may hold others too.
  is_table <- each(function(x) !x$is_fit)
  no_column <- each(function(x) is.null(x$column))
  lead <- sources[[order(each(has_no_ids), each(function(x) anyNA(x$ids)), is_table, no_column)[1]]]
  lead$ids <- fill_names(lead$ids %||% as.character(seq_len(lead$table$n)), "row ")
  headers <- lapply(sources, function(x) x$table$names[x$table$columns])
  unnamed <- vapply(headers, has_no_names, NA, placeholder_stems("skill"))
  skills <- fill_names(headers[[order(unnamed, is_table)[1]]], "skill")
  lapply(sources, function(source) {
    classes <- mastery_matrix(source, lead, skills, absent = TRUE, call)
    check_not_ticks(classes, source$arg, call, most = few_students)
    classes
  })
}

# A roster, with the `table` of its classes.
read_classes <- function(x, arg, blueprint, call) {
  from_fit <- function(classes, own = NULL, extra = NULL) {
    c(fit_roster(rownames(classes), own, extra, arg), list(table = as_table(classes, arg, call)))
  }
  if (inherits(x, "dualqnet_fit")) {
    x <- open_fit(x, call)
    return(from_fit(stats::predict(x, type = "class"), x$blueprint, x$observations$extra))
  }
  if (inherits(x, "GDINA")) {
    return(from_fit(gdina_classes(x, arg, call)))
  }
  if (is.data.frame(x) && is.logical(x[["multimodes"]])) {
    x[["multimodes"]] <- NULL
  }
  read_mastery(x, arg, call, blueprint)
}
