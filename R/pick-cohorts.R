# The students, groups and occasions that a user chooses for a plot or a report.

# The students that a user names, as student_of() numbers them.
pick_students <- function(wanted, observations, arg, call) {
  students <- unique(student_of(observations))
  students[pick(wanted, observations$ids[students], "student", arg, call)]
}

# The numbers of the groups or occasions that a user names. Unlike students, they have no positions.
pick_cohorts <- function(wanted, fit, arg, call) {
  if (is.null(fit$blueprint$context$columns[[arg]])) {
    abort_dualqnet("{.arg {arg}} needs a fit that was given {.arg {arg}}.", arg, call)
  }
  is_time <- arg == "time"
  if (is.atomic(wanted) && !is.null(wanted)) {
    wanted <- if (is_time) occasion_text(wanted) else as_text(wanted)
  }
  known <- if (is_time) occasion_names(fit) else group_names(fit)
  pick(wanted, known, if (is_time) "occasion" else "group", arg, call)
}

# Whether each row is in the chosen groups, and on the chosen occasion or else its group's latest.
is_chosen <- function(observations, fit, chosen, call, by_default = NULL) {
  context <- observations$context
  by_default <- by_default %||% is_current(observations, once = is.null(chosen$group))
  is_in <- function(codes, arg) {
    (codes %||% rep(NA, length(observations$ids))) %in% pick_cohorts(chosen[[arg]], fit, arg, call)
  }
  if (length(chosen$time) > 1) {
    abort_argument(chosen$time, "one occasion", "time", call)
  }
  rows <- if (is.null(chosen$time)) by_default else is_in(context$occasion, "time")
  rows <- if (is.null(chosen$group)) rows else rows & is_in(context$group, "group")
  if (!any(rows)) {
    abort_dualqnet("There is no result for that choice of student, group and time.", "empty", call)
  }
  rows
}
