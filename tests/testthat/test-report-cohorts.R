report_sections <- function(...) {
  html <- report_html(...)
  regmatches(html, gregexpr("(?s)<section.*?</section>", html, perl = TRUE))[[1]]
}

test_that("a report compares the classes, and has pages for each class and each student", {
  pages <- report_sections(year_fit())
  expect_length(pages, 1 + 3 * 2 + 24)
  rates <- tidy(year_fit(), "rates")
  add <- rates[rates$time == "summer" & rates$skill == "add" & rates$group == "7c", ]
  cell <- sprintf("%s<small> %.0f&ndash;%.0f", percent(add$rate), 100 * add$lower, 100 * add$upper)
  expect_match(pages[1], cell, fixed = TRUE)
  expect_match(pages[2], "not counted: <a[^>]*>pupil01<.*Did not sit this test: <a[^>]*>pupil02<")
  expect_no_match(pages[2], "pupil(09|1|2)")
  expect_identical(grep("%*", pages[1:7], fixed = TRUE), 4L)

  html <- paste(pages, collapse = "")
  found <- function(pattern) regmatches(html, gregexpr(pattern, html, perl = TRUE))[[1]]
  expect_setequal(found("(?<=href=\"#)[^\"]+"), found("(?<= id=\")[^\"]+"))
})

test_that("a student's page shows their progress, and what was only inferred", {
  text <- report_text(year_fit(), students = "pupil09")
  expect_identical(text[1], "Skill report &middot; 7b &middot; summer")
  expect_match(text, "^add(&dagger;)? [^*]+% [0-9]+%[*] [^*]+%$", all = FALSE)
  expect_false(any(grepl("pupil(?!09)|7[ac]", text, perl = TRUE)))
  expect_match(report_text(year_fit(), students = "pupil01")[1], "7a &middot; spring")
})

test_that("a skill that was not tested this time gets no mark and no advice", {
  text <- report_text(year_fit(), newdata = school_year()[1:48, ], group = "7b")
  expect_match(text, "^Not tested this time, so no advice: add", all = FALSE)
  expect_identical(sum(grepl("^add.* inferred from other results$", text)), 8L)
  expect_false(any(grepl("compared|pupil01", text)))
})

test_that("a student who changes class is on the page of the new one", {
  rows <- school_year()
  rows$group[rows$id == "pupil03" & rows$time == "summer"] <- "<7c>"
  rows$group[rows$group == "7c"] <- "<7c>"
  pages <- report_sections(quick_fit(rows, group = "group", time = "time"))
  grids <- grep("Every student", pages, value = TRUE)
  expect_identical(grepl("pupil03", grids), grepl("&lt;7c&gt;", grids))
  expect_false(any(grepl("<7c>", pages)))
})

test_that("new students of no known class are listed beside the classes", {
  new <- school_year()[c(1:3, 9:10), ]
  new$group[4:5] <- "8a"
  expect_match(report_text(year_fit(), newdata = new), "^No known class: pupil09", all = FALSE)
})

test_that("every page with a result carries the fit's caveats", {
  fit <- year_fit()
  fit$converged <- FALSE
  fit$drift <- list(item = 3L, effect = -1)
  expect_match(report_sections(fit), "harder or easier.*<b>item03</b>.*had not settled")
  responses <- example_responses
  responses$item16 <- 1 - responses$item16
  page <- report_sections(fit_cdm(responses, example_q, "dina"), students = "S01")
  expect_match(page, "may sound too sure.*answer key of <b>item16</b> may be wrong")
})

test_that("a report takes students or groups", {
  expect_refusal(report_html(year_fit(), students = "pupil01", group = "7a"))
  expect_refusal(report_html(staged_fit(), group = "7a"))
})

test_that("a method without a model reports on a log's classes, and shows no chances", {
  rows <- school_year()
  long <- data.frame(rows[1:3], utils::stack(rows[-(1:3)]), row.names = NULL)
  log <- answer_log(long, "id", "ind", "values", group = "group", time = "time")
  fit <- fit_npc(log, example_q)
  expect_match(printed(fit), "24 students, 3 groups, 3 occasions")
  expect_match(report_text(fit), "The classes compared", all = FALSE)
  text <- report_text(fit, students = "pupil09")
  expect_true("Progress" %in% text)
  expect_no_match(text, "%")
})
