awkward_fit <- function() {
  responses <- small_responses()
  q <- small_q()
  rownames(responses)[1:2] <- c("<script>document.title='run'</script>", strrep("Zo\u00eb", 30))
  colnames(responses)[1] <- rownames(q)[1] <- "<img src=x> %s"
  colnames(q)[1] <- "a < b & \"c\" {d}"
  staged_fit(q, responses)
}

test_that("a report is one file, in which names stay text", {
  html <- report_html(awkward_fit(), title = "<i>7a</i>")
  expect_no_match(html, "<script|<img|<i>|https?:|url\\(|@import")
  expect_match(html, "&lt;img src=x&gt; %s", fixed = TRUE)
  expect_match(html, "Zo\u00ebZo\u00eb", fixed = TRUE)
})

test_that("one student's report does not depend on anybody else", {
  fit <- other <- staged_fit()
  other$prob[-2, ] <- 0.5
  responses <- response_matrix(fit$observations)
  responses[-2, ] <- 0L
  rownames(other$prob)[-2] <- letters[1:5]
  other$observations <- new_observations(`rownames<-`(responses, rownames(other$prob)))
  expect_identical(report_html(fit, students = "Jose"), report_html(other, students = "Jose"))
})

test_that("every kind of fit has a report, without its carried columns", {
  for (kind in fit_kinds) {
    text <- report_text(class_fit(kind))
    expect_identical(sum(text %in% rownames(class_responses())), 28L)
    expect_false(any(grepl("north", text)))
    expect_identical(any(grepl("too sure", text)), !kind %in% c("dualqnet", "bayes"))
  }
})

test_that("a file is replaced only when asked", {
  withr::local_dir(withr::local_tempdir())
  writeLines("mine", "report.html")
  expect_refusal(skill_report(staged_fit(), "report.html"))
  expect_identical(readLines("report.html"), "mine")
  expect_invisible(skill_report(staged_fit(), "report.html", overwrite = TRUE))
  expect_identical(readLines("report.html", 1), "<!DOCTYPE html>")
})

test_that("bad arguments are refused before anything is written", {
  withr::local_dir(withr::local_tempdir())
  expect_refusal(skill_report(staged_fit(), "absent/report.html"))
  expect_refusal(skill_report(staged_fit(), "."))
  expect_refusal(skill_report(staged_fit(), "report.html", threshold = 0.5))
  expect_refusal(skill_report(predict(staged_fit()), "report.html"))
  expect_refusal(skill_report(staged_fit(), "report.html", newdata = matrix(1, 10001, 5)))
  expect_length(list.files(), 0)
})

test_that("in a browser the report fits a phone and prints a student to a page", {
  report <- skill_report(awkward_fit(), withr::local_tempfile(fileext = ".html"))
  probe <- "
    const page = this.contentDocument;
    const facts = [
      page.title,
      page.querySelectorAll('section.student').length,
      page.documentElement.scrollWidth <= page.documentElement.clientWidth,
      this.contentWindow.performance.getEntriesByType('resource').length,
      [...page.links].every(link => page.querySelector(link.getAttribute('href')))
    ];
    document.body.textContent = facts.join('|');"
  phone <- withr::local_tempfile(fileext = ".html")
  html <- paste(readLines(report, encoding = "UTF-8"), collapse = "\n")
  frame <- htmltools::tags$iframe(srcdoc = html, width = 320, onload = probe)
  writeLines(c("<meta charset='utf-8'>", as.character(frame)), phone, useBytes = TRUE)
  shown <- run_chromium("--dump-dom", phone)
  expect_match(shown, "Skill report|6|true|0|true", fixed = TRUE, all = FALSE)

  pdf <- withr::local_tempfile(fileext = ".pdf")
  run_chromium(paste0("--print-to-pdf=", pdf), report)
  pages <- grepRaw("/Type /Page[^s]", readBin(pdf, "raw", file.size(pdf)), all = TRUE)
  expect_length(pages, 2 + 6)
})

test_that("a known label stands for a skill on which nothing was answered", {
  responses <- example_responses
  responses[2:3, example_q[, "add"] == 1] <- NA
  fit <- open_fit(dualqnet(responses, example_q, mastery = example_mastery[2, , drop = FALSE]))
  status <- report_results(fit, students_of(fit, NULL), 2:3, 0.8)$status
  expect_identical(status[, colnames(example_q) == "add"], c("yes", "unsure"))
})
