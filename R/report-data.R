# All that a report's pages show, for the chosen students alone. Users' text is escaped here, once,
# so that the pages can be pasted together for all students at a time.

# The `rows` to report on, a student at a time, the groups that get pages as `classes`, and whether
# the report `compares` them. New students may be in no known class.
report_choice <- function(fit, scored, students, group, call) {
  check_has_students(scored$prob, call)
  if (!is.null(students) && !is.null(group)) {
    abort_dualqnet("Give {.arg students} or {.arg group}, not both.", "argument", call)
  }
  observations <- scored$observations
  student <- student_of(observations)
  if (is.null(students)) {
    is_member <- is_chosen(observations, fit, list(group = group), call, rep(TRUE, length(student)))
    students <- unique(student[is_member])
  } else {
    students <- pick_students(students, observations, "students", call)
    # A few students who once were in a class would be taken for all of it.
    is_member <- student %in% students & is_latest(observations)
  }
  classes <- sort(unique(observations$context$group[is_member]))
  names <- fit$blueprint$context$groups[classes]
  list(
    rows = order(match(student, students), na.last = NA),
    classes = if (length(classes) > 0) classes[order(group_order(names))],
    compares = length(classes) + anyNA(observations$context$group[is_member]) > 1
  )
}

# A browser labours on a longer page.
most_report_students <- 10000L
most_report_cells <- 2e7
# The letters of a question's text that take as much room as its mark.
letters_per_cell <- 40

check_report_size <- function(observations, rows, test, words, call) {
  advice <- "Write one for each class, with {.arg students} or {.arg group}."
  n_students <- length(unique(student_of(observations)[rows]))
  if (n_students > most_report_students) {
    problem <- "A report takes at most {most_report_students} students, not {n_students}."
    abort_dualqnet(c(problem, i = advice), "limit", call)
  }
  text <- n_students * sum(nchar(words$items), na.rm = TRUE) / letters_per_cell
  n_cells <- as.double(length(rows)) * nrow(test$q) + text
  check_size(n_cells, most_report_cells, "Students times items", advice, call)
}

# The parts of a report with a value or a row for each student on each occasion. `page` numbers the
# students, and `latest` marks the row that a student's page is on.
row_parts <- c(
  "students", "page", "latest", "group", "occasion", "cohort", "responses", "scores", "prob",
  "status", "why", "present"
)

some_rows <- function(report, rows) {
  parts <- names(Filter(Negate(is.null), report[row_parts]))
  report[parts] <- lapply(report[parts], vctrs::vec_slice, rows)
  report
}

report_results <- function(fit, scored, rows, threshold) {
  observations <- select_students(scored$observations, rows)
  prob <- unname(scored$prob[rows, , drop = FALSE])
  found <- student_status(fit, observations, prob, threshold)
  student <- student_of(observations)
  list(
    students = escape_html(student_labels(observations$ids)),
    page = match(student, unique(student)),
    latest = is_latest(observations),
    group = observations$context$group,
    occasion = observations$context$occasion,
    cohort = cohort_of(fit, observations),
    responses = response_matrix(observations),
    scores = unname(observed_scores(observations, fit$test)),
    prob = hide_unassessed(prob, fit),
    status = found$status,
    why = found$why,
    present = has_answers(observations),
    assessed = fit$assessed,
    threshold = if (has_chances(fit)) threshold,
    weighted = is_weighted(fit),
    uses_groups = has_groups(fit) && !is.null(calibration_of(fit)),
    has_occasions = has_occasions(fit)
  )
}

report_names <- function(fit, words) {
  q <- fit$test$q
  list(
    skill_names = escape_html(words$skills),
    skills = paste0(escape_html(words$skills), ifelse(is_poorly_measured(fit), poor_mark, "")),
    items = escape_html(rownames(q)),
    q = unname(q),
    questions = escape_html(item_names(fit$test)),
    question_text = escape_html(replace(words$items, is.na(words$items), "")),
    question_of = item_of_step(steps_of(fit$test)),
    max_score = highest_scores(fit$blueprint),
    group_names = escape_html(with_column_name(group_names(fit), fit, "group")),
    occasion_names = escape_html(with_column_name(occasion_names(fit), fit, "time"))
  )
}

is_poorly_measured <- function(fit) {
  colnames(fit$test$q) %in% poorly_measured(skill_table(fit))
}

report_doubts <- function(fit) {
  list(
    poor = is_poorly_measured(fit),
    knows_accuracy = !is.null(fit[["certainty"]]),
    miskeyed = has_problem(item_table(fit), "miskeyed"),
    doubts = find_doubts(fit),
    drifted = drift_of(fit)$item,
    is_unlinked = is_unlinked(fit),
    is_unsettled = is_unsettled(fit)
  )
}

# The 95% intervals of each cohort's rates, by its number. Weighted ones are not a report's.
report_ranges <- function(fit) {
  if (has_groups(fit) && !is_weighted(fit) && !is.null(drawn_rates(fit))) {
    rates <- cohort_rates(fit)
    split(rates[c("lower", "upper")], rates$cohort)
  }
}
