#' Write a report for teachers and students
#'
#' Writes one HTML file, in plain language, that needs no network and no other file. It has an
#' overview of the class, the skills to reteach, and a page for each student with their mastered,
#' uncertain and not yet mastered skills and the questions behind each. It fits a phone's screen,
#' and prints one student to a page, with up to about 40 skills and 160 items.
#'
#' With [groups][dualqnet_groups], it opens with a comparison of the classes, and has those pages
#' for each class. With occasions, a class's page and a student's are on their latest test, and show
#' their progress over up to 8 tests. A result on a skill that was not tested at the time is marked
#' as inferred, and leads to no advice. A report counts its students alike, whatever their weights.
#'
#' A report on one student holds nothing about any other, so it is the one to hand to a student
#' or a family. Carried columns never appear in a report, except the group and the occasion.
#'
#' A skill is *mastered* when its probability, in whole percents, is at least `threshold`. It is
#' *not yet mastered* at or below `1 - threshold`, and *uncertain* in between. Unless the student
#' has a known label, it is also uncertain if they answered no question on it, or if every one of
#' their answers on it goes against the probability. A skill on which the fit has no evidence is
#' [not assessed][predict.dualqnet_fit].
#'
#' That is stricter than the classes of [predict()][predict.dualqnet_fit], which are cut at 0.5. A
#' class's *estimated share* with a skill is the mean of its probabilities, and has no cut.
#'
#' The report suggests reteaching a skill to the whole class when that share is below 60%, and in
#' small groups when it is below 80%, so long as half of the students were tested on it. Students
#' with no answers are listed, and left out of the class's figures.
#'
#' Every page with a result says what qualifies it: a skill that is measured poorly, a method that
#' may be overconfident, an item that looks miskeyed, estimates that had not settled, and
#' [doubts][summary.dualqnet_fit] about the Q-matrix, the hierarchy or the known labels.
#'
#' @param fit A fit from this package. Those of [dualqnet()] have the most trustworthy
#'   probabilities for a small class, above all with an `anchor`.
#' @param file The path to write to.
#' @param students The ids of the students to report on, or their rows if the ids are not
#'   numbers. By default, all. A report takes at most 10,000, and 20 million students times items.
#' @param newdata Responses of other students, to report on instead of the fitted ones.
#' @param title The report's heading.
#' @param threshold The probability, above 0.5, from which a skill counts as mastered.
#' @param overwrite Whether to replace `file` if it exists.
#' @param group The names of the groups to report on, in place of `students`.
#' @param skill_text Words to show in place of the skills' names: text named by skill, or a data
#'   frame with two columns, of names and of text. It may leave some out.
#' @param item_text The same for the questions themselves, which each student's page then lists.
#' @return `file`, invisibly.
#' @examples
#' fit <- dualqnet(example_responses, example_q)
#' whole_class <- skill_report(fit, tempfile(fileext = ".html"), title = "Fractions, class 7a")
#' one_student <- skill_report(
#'   fit, tempfile(fileext = ".html"),
#'   students = "S01",
#'   skill_text = c(add = "Adding fractions"), item_text = c(item01 = "What is 1/5 + 2/5?")
#' )
#' if (interactive()) browseURL(whole_class)
#' unlink(c(whole_class, one_student))
#' @export
skill_report <- function(fit, file, students = NULL, newdata = NULL, title = "Skill report",
                         threshold = 0.8, overwrite = FALSE, group = NULL, skill_text = NULL,
                         item_text = NULL) {
  call <- rlang::current_env()
  check_is_fit(fit)
  fit <- open_fit(fit)
  check_string(title)
  check_threshold(threshold, call)
  check_flag(overwrite)
  check_destination(file, overwrite, call)
  words <- list(
    skills = read_skill_text(skill_text, colnames(fit$test$q), call),
    items = read_text(item_text, item_names(fit$test), "item", "item_text", call)
  )

  scored <- students_of(fit, newdata, call)
  chosen <- report_choice(fit, scored, students, group, call)
  check_report_size(scored$observations, chosen$rows, fit$test, words, call)
  report <- c(
    report_results(fit, scored, chosen$rows, threshold),
    report_names(fit, words),
    report_doubts(fit),
    chosen[c("classes", "compares")],
    list(ranges = if (is.null(newdata) && is.null(students)) report_ranges(fit))
  )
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
  heading <- escape_html(title)
  body <- c(
    if (max(report$page) > 1) overview_pages(report, heading),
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
