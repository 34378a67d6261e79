# The report's comparison of classes, and the progress of classes and of students.

# More occasions than this do not fit across a page.
most_report_occasions <- 8

# The pages before the students': one class's, or a comparison and then each class's.
overview_pages <- function(report, heading) {
  report[c("responses", "scores")] <- list(NULL)
  if (!report$compares) {
    title <- c(element("h1", heading), element("h2", report$group_names[report$classes]))
    rows <- if (is.null(report$classes)) TRUE else report$group %in% report$classes
    return(class_pages(some_rows(report, rows), title, "class"))
  }
  rows <- split(seq_along(report$group), factor(report$group, report$classes))
  classes <- lapply(rows, some_rows, report = report)
  names <- report$group_names[report$classes]
  ids <- paste0("class-", seq_along(classes))
  titles <- paste0(element("p", heading, class = "quiet"), element("h2", names))
  c(
    comparison_page(report, classes, element("a", names, href = paste0("#", ids)), heading),
    unlist(Map(class_pages, classes, titles, ids))
  )
}

# The id of the page of each row's class.
class_page_ids <- function(report) {
  if (!report$compares) {
    return("class")
  }
  place <- match(report$group, report$classes)
  ifelse(is.na(place), "classes", paste0("class-", place))
}

# Each skill's `rate` among the students who answered, and whether it is mostly `inferred`.
class_rates <- function(report) {
  present <- report$present
  is_tested <- array(!report$why %in% untested_reasons, dim(report$why))
  n_tested <- colSums(is_tested[present, , drop = FALSE])
  list(
    rate = nan_to_na(colMeans(report$prob[present, , drop = FALSE])), n_tested = n_tested,
    inferred = report$assessed & is_mostly_untested(n_tested, sum(present))
  )
}

# A td for each skill, shaded by its rate. `range` has the sampler's `lower` and `upper` ends.
rate_cells <- function(rates, range = NULL) {
  rate <- rates$rate
  text <- paste0(percent(rate), ifelse(rates$inferred, "*", ""))
  if (length(range$lower) > 0) {
    ends <- round(100 * cbind(pmin(range$lower, rate), pmax(range$upper, rate)))
    range <- element("small", paste0(" ", ends[, 1], "&ndash;", ends[, 2]))
    text <- paste0(text, replace(range, is.na(ends[, 1]), ""))
  }
  shade <- paste0("fifth-", pmin(floor(5 * round(rate, 2)) + 1, 5))
  cells <- element("td", text, class = ifelse(rates$inferred, "untested", shade))
  replace(cells, is.na(rate), element("td", status_marks[["none"]], class = "none"))
}

inferred_note <- function(cells) {
  if (any(grepl("%*", cells, fixed = TRUE))) {
    element("p", paste0("* Inferred, not measured: ", inferred_meaning, "."), class = "note")
  }
}

comparison_page <- function(report, classes, links, heading) {
  latest <- lapply(classes, latest_test)
  cells <- vapply(latest, function(class) {
    rate_cells(class_rates(class), report$ranges[[as.character(class$cohort[1])]])
  }, report$skills)
  cells <- matrix(cells, length(report$skills))
  details <- count_of(vapply(latest, function(class) sum(class$present), 0L), "student")
  tests <- report$occasion_names[unlist(lapply(latest, function(class) class$occasion[1]))]
  if (length(unique(tests)) > 1) {
    details <- paste0(details, ", ", tests)
  }
  links <- paste(links, element("small", details))
  table <- if (length(classes) <= length(report$skills)) {
    html_table(cells, report$skills, links, "Skill", "rates", most = 7)
  } else {
    html_table(t(cells), links, report$skills, "Class", "rates", most = 7)
  }
  everyone <- some_rows(report, report$group %in% report$classes)
  strays <- which(is.na(report$group) & report$latest)
  sizes <- c(
    paste(with_commas(length(classes)), if (length(classes) == 1) "class" else "classes"),
    count_of(length(unique(everyone$page)), "student"), count_of(length(report$skills), "skill")
  )
  element("section", glued(
    element("h1", heading),
    element("p", toString(sizes), class = "quiet"),
    fit_caveats(report),
    element("h2", "The classes compared"),
    element("p", paste0(
      "The estimated share of each class who have each skill",
      if (length(tests) > 0) ", at its latest test",
      if (length(unique(tests)) == 1) paste0(" (", tests[1], ")"), ".",
      if (!is.null(report$ranges)) " Under it is the range in which it very likely lies."
    )),
    table,
    inferred_note(cells),
    if (length(strays) > 0) element("p", paste("No known class:", student_links(report, strays))),
    class_progress(everyone, "Progress of all the classes"),
    element("footer", element("p", paste(
      "Small differences can be chance, and classes differ in much besides their teaching.",
      share_guide(report)
    )))
  ), id = "classes", class = overview_class(report))
}

# A class's rows on the last occasion on which any of it answered.
latest_test <- function(class) {
  if (is.null(class$occasion)) {
    return(class)
  }
  last <- class$occasion[order(class$present, class$occasion, decreasing = TRUE)[1]]
  some_rows(class, class$occasion == last)
}

occasions_left_out <- function(n) {
  if (n > most_report_occasions) {
    element("p", paste(most_report_occasions, "of", n, "tests are shown."), class = "note")
  }
}

class_progress <- function(report, title) {
  occasions <- sort(unique(report$occasion[report$present]))
  if (length(occasions) < 2) {
    return(NULL)
  }
  shown <- occasions[spread_evenly(length(occasions), most_report_occasions)]
  cells <- vapply(shown, function(occasion) {
    rate_cells(class_rates(some_rows(report, report$occasion == occasion)))
  }, report$skills)
  sizes <- count_of(tabulate(report$occasion[report$present])[shown], "student")
  columns <- paste(report$occasion_names[shown], element("small", sizes))
  c(
    element("h3", title),
    element("p", "The estimated share of students with each skill, at each test."),
    html_table(cells, report$skills, columns, "Skill", "rates progress"),
    inferred_note(cells),
    occasions_left_out(length(occasions))
  )
}

# For each student's page, their results at each test that they sat.
student_progress <- function(report) {
  if (is.null(report$occasion)) {
    return("")
  }
  status <- report$status
  is_untested <- status == "untested"
  marks <- ifelse(is_untested, "", paste0(status_marks[status], " "))
  # No test justifies "100%".
  chances <- percent(pmin(pmax(report$prob, 0.01), 0.99))
  chances[status == "none" | is.null(report$threshold)] <- ""
  cells <- element("td", paste0(marks, chances, ifelse(is_untested, "*", "")), class = status)
  cells <- matrix(cells, nrow(status))
  sat <- intersect(order(report$occasion), which(report$present))
  title <- paste0("Progress", if (!is.null(report$threshold)) " in the chance of mastery")
  note <- element("p", "* Inferred, not measured: the skill was not tested then.", class = "note")
  vapply(split(sat, factor(report$page[sat], seq_len(max(report$page)))), function(rows) {
    if (length(rows) < 2) {
      return("")
    }
    shown <- rows[spread_evenly(length(rows), most_report_occasions)]
    tests <- report$occasion_names[report$occasion[shown]]
    glued(
      element("h3", title),
      html_table(t(cells[shown, , drop = FALSE]), report$skills, tests, "Skill", "progress"),
      if (any(is_untested[shown, ])) note,
      occasions_left_out(length(rows))
    )
  }, "")
}
