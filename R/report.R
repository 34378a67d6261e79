#' Write a report for teachers and students
#'
#' Writes one HTML file, in plain language, that needs no network and no other file. It has an
#' overview of the class, the skills to reteach, and a page for each student with their mastered,
#' uncertain and not yet mastered skills and the questions behind each. It fits a phone's screen,
#' and prints one student to a page, with up to about 40 skills and 160 items.
#'
#' A report on one student holds nothing about any other, so it is the one to hand to a student
#' or a family. Carried columns never appear in a report.
#'
#' A skill is *mastered* when its probability, in whole percents, is at least `threshold`. It is
#' *not yet mastered* at or below `1 - threshold`, and *uncertain* in between. Unless the student
#' has a known label, it is also uncertain if they answered no question on it, or if every one of
#' their answers on it goes against the probability. A skill on which the fit has no evidence is
#' [not assessed][predict.dualqnet_fit].
#'
#' The report suggests reteaching a skill to the whole class when its mastery rate is below 60%,
#' unless none of these students was tested on it. Students with no answers are listed, and left
#' out of the class's figures. The class's page and each student's say when the estimates had not
#' settled, and when the data [doubt][summary.dualqnet_fit] the Q-matrix, the hierarchy or the
#' known labels.
#'
#' @param fit A fit from this package. Those of [dualqnet()] have the most trustworthy
#'   probabilities for a small class.
#' @param file The path to write to.
#' @param students The ids of the students to report on, or their rows if the ids are not
#'   numbers. By default, all. A report takes at most 10,000, and 20 million students times items.
#' @param newdata Responses of other students, to report on instead of the fitted ones.
#' @param title The report's heading.
#' @param threshold The probability, above 0.5, from which a skill counts as mastered.
#' @param overwrite Whether to replace `file` if it exists.
#' @return `file`, invisibly.
#' @examples
#' fit <- dualqnet(example_responses, example_q)
#' whole_class <- skill_report(fit, tempfile(fileext = ".html"), title = "Fractions, class 7a")
#' one_student <- skill_report(fit, tempfile(fileext = ".html"), students = "S01")
#' if (interactive()) browseURL(whole_class)
#' unlink(c(whole_class, one_student))
#' @export
skill_report <- function(fit, file, students = NULL, newdata = NULL, title = "Skill report",
                         threshold = 0.8, overwrite = FALSE) {
  call <- rlang::current_env()
  check_is_fit(fit)
  fit <- open_fit(fit)
  check_string(title)
  check_threshold(threshold, call)
  check_flag(overwrite)
  check_destination(file, overwrite, call)

  scored <- students_of(fit, newdata, call)
  rows <- report_rows(scored$prob, students, call)
  report <- report_data(fit, scored, rows, threshold)
  write_page(report_page(report, title), file, call)
  invisible(file)
}

check_threshold <- function(threshold, call) {
  if (!is_number(threshold, 0.5, 1) || threshold == 0.5) {
    abort_argument(threshold, "a number above 0.5 and at most 1", "threshold", call)
  }
}

check_destination <- function(file, overwrite, call) {
  check_string(file, call = call)
  if (dir.exists(file)) {
    abort_dualqnet("{quote_names(file)} is a folder: {.arg file} must name a file.", "file", call)
  }
  if (!dir.exists(dirname(file))) {
    abort_dualqnet("The folder {quote_names(dirname(file))} does not exist.", "file", call)
  }
  if (file.exists(file) && !overwrite) {
    abort_dualqnet(
      c("{quote_names(file)} already exists.", i = "Set {.code overwrite = TRUE} to replace it."),
      "file_exists", call
    )
  }
}

# A browser labours on a longer page.
most_report_students <- 10000L
most_report_cells <- 2e7

report_rows <- function(prob, students, call) {
  check_has_students(prob, call)
  rows <- if (is.null(students)) {
    seq_len(nrow(prob))
  } else {
    pick(students, rownames(prob), "student", "students", call)
  }
  if (length(rows) > most_report_students) {
    abort_dualqnet(
      c(
        "A report takes at most {most_report_students} students, not {length(rows)}.",
        i = "Write one for each class, with {.arg students}."
      ),
      "limit", call
    )
  }
  rows
}

# All that the pages show, for the chosen students alone. Users' text is escaped here, once, so
# that the pages can be pasted together for all students at a time.
report_data <- function(fit, scored, rows, threshold) {
  q <- fit$test$q
  check_size(
    length(rows) * nrow(q), most_report_cells, "Students times items",
    "Write a report for each class, with {.arg students}.", rlang::caller_env()
  )
  observations <- select_students(scored$observations, rows)
  prob <- unname(scored$prob[rows, , drop = FALSE])
  found <- student_status(fit, observations, prob, threshold)
  escape <- function(text) htmltools::htmlEscape(enc2utf8(text), attribute = TRUE)
  list(
    students = escape(student_labels(rownames(scored$prob)[rows])),
    skills = escape(colnames(q)),
    items = escape(rownames(q)),
    q = unname(q),
    responses = response_matrix(observations),
    questions = escape(item_names(fit$test)),
    question_of = item_of_step(steps_of(fit$test)),
    scores = unname(observed_scores(observations, fit$test)),
    max_score = highest_scores(fit$blueprint),
    prob = hide_unassessed(prob, fit),
    status = found$status,
    why = found$why,
    kinds = status_kinds(fit$assessed),
    assessed = fit$assessed,
    present = has_answers(observations),
    threshold = threshold,
    accuracy = if (!is.null(fit[["certainty"]])) skill_table(fit)$accuracy,
    miskeyed = if (length(rows) > 1) has_problem(item_table(fit), "miskeyed"),
    doubts = find_doubts(fit),
    is_unsettled = is_unsettled(fit),
    has_chances = !inherits(fit, "dualqnet_npc")
  )
}

report_page <- function(report, title) {
  tags <- htmltools::tags
  style <- readLines(system.file("report", "report.css", package = "dualqnet", mustWork = TRUE))
  head <- htmltools::tagList(
    tags$meta(charset = "utf-8"),
    tags$meta(name = "viewport", content = "width=device-width, initial-scale=1"),
    tags$title(title),
    # Without an icon of its own, a browser asks the server for one.
    tags$link(rel = "icon", href = "data:,"),
    tags$style(htmltools::HTML(paste(style, collapse = "\n")))
  )
  heading <- htmltools::htmlEscape(enc2utf8(title))
  body <- c(
    if (length(report$students) > 1) class_pages(report, heading),
    student_pages(report, heading)
  )
  c(
    "<!DOCTYPE html>", "<html lang=\"en\">",
    element("head", as.character(head)),
    "<body><main>", body, "</main></body></html>"
  )
}

write_page <- function(lines, file, call) {
  refuse <- function(problem) {
    abort_dualqnet("The report could not be written: {conditionMessage(problem)}.", "file", call)
  }
  tryCatch(writeLines(enc2utf8(lines), file, useBytes = TRUE), warning = refuse)
}

# A vector of HTML elements. `content` must already be HTML.
element <- function(name, content, ...) {
  attributes <- list(...)
  pairs <- lapply(names(attributes), function(key) paste0(" ", key, "=\"", attributes[[key]], "\""))
  opening <- do.call(paste0, c(list("<", name), pairs, ">"))
  paste0(opening, content, "</", name, ">", recycle0 = TRUE)
}

glued <- function(...) {
  paste(c(...), collapse = "")
}
