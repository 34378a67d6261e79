# The report's pages on one class.

# Below these mastery rates, a skill is worth reteaching to everyone, or to some.
reteach_rates <- c(everyone = 0.6, some = 0.8)
# Nobody plans lessons on more skills at a time.
most_reteach_entries <- 6

# `history` has the class's rows on all occasions.
class_pages <- function(history, title, id) {
  report <- latest_test(history)
  absent <- which(!report$present)
  missed <- setdiff(history$page[history$latest], report$page)
  facts <- c(
    report$occasion_names[report$occasion[1]],
    count_of(length(report$students), "student"),
    if (is.null(report$occasion)) count_of(length(report$questions), "question"),
    count_of(length(report$skills), "skill")
  )
  heading <- glued(title, element("p", toString(facts), class = "quiet"), fit_caveats(report))
  results <- if (any(report$present)) list(class_overview(report), reteach_advice(report))
  overview <- glued(
    heading,
    if (length(absent) > 0) {
      element("p", paste("No answers, so not counted:", student_links(report, absent)))
    },
    if (length(missed) > 0) {
      rows <- match(missed, history$page)
      element("p", paste("Did not sit this test:", student_links(history, rows)))
    },
    # A long overview would bury the advice.
    unlist(if (has_many_skills(report)) rev(results) else results),
    class_progress(history, "Progress"),
    element("footer", glued(reading_guide(report), element("p", share_guide(report))))
  )
  facts <- c(if (length(report$classes) > 0) report$group_names[report$group[1]], facts)
  grid <- glued(
    element("h2", "Every student"),
    element("p", toString(facts), class = "quiet"),
    class_grid(report),
    fit_caveats(report),
    if (report$compares) back_link("all classes", "classes")
  )
  c(
    element("section", overview, id = id, class = overview_class(report)),
    element("section", grid, class = "grid")
  )
}

has_many_skills <- function(report) {
  length(report$skills) > 16
}

overview_class <- function(report) {
  if (has_many_skills(report)) "overview dense" else "overview"
}

back_link <- function(place, id) {
  element("a", paste("Back to", place), href = paste0("#", id), class = "back")
}

class_overview <- function(report) {
  status <- report$status[report$present, , drop = FALSE]
  segments <- vapply(names(status_labels), function(kind) {
    n <- colSums(status == kind)
    segment <- element(
      "span", n,
      class = kind, style = paste0("flex-grow:", n), title = status_labels[[kind]]
    )
    replace(segment, n == 0, "")
  }, report$skills)
  bars <- element("div", paste_rows(matrix(segments, length(report$skills))), class = "bar")
  bars[!report$assessed] <- element("div", status_labels[["none"]], class = "quiet")
  rows <- element("div", paste0(element("div", report$skills), bars), class = "row")
  c(
    element("h3", "Class overview"),
    element("p", "The number of students at each stage, for each skill."),
    status_key(setdiff(status_kinds(status), "none"), report),
    element("div", glued(rows), class = "bars")
  )
}

status_marks <- c(yes = "&#10003;", unsure = "?", no = "&#9675;", untested = "*", none = "&ndash;")

status_badges <- function(kinds) {
  element("span", status_marks[kinds], class = paste("badge", kinds), `aria-hidden` = "true")
}

status_key <- function(kinds, report) {
  entries <- element("span", paste(status_badges(kinds), cut_labels(report$threshold)[kinds]))
  element("p", paste(entries, collapse = " "), class = "key")
}

reteach_advice <- function(report) {
  rates <- class_rates(report)
  is_measured <- report$assessed & !rates$inferred
  ranked <- intersect(order(rates$rate), which(is_measured))
  # Judged as shown, in whole percents.
  need <- findInterval(round(rates$rate[ranked], 2), reteach_rates)
  with_rates <- function(skills) {
    paste0(report$skills[skills], " (", percent(rates$rate[skills]), ")", collapse = " &middot; ")
  }
  group <- function(title, skills) {
    first <- utils::head(skills, most_reteach_entries)
    rest <- setdiff(skills, first)
    c(
      if (length(skills) > 0) element("h4", title),
      vapply(first, function(skill) reteach_entry(report, skill, rates$rate[skill]), ""),
      if (length(rest) > 0) element("p", paste("Then:", with_rates(rest)))
    )
  }
  no_advice <- function(why, skills) {
    if (any(skills)) {
      element("p", paste0(why, ", so no advice: ", bold_names(report$skills[skills]), "."))
    }
  }
  is_untested <- !report$assessed | rates$n_tested == 0
  c(
    element("h3", "Skills to reteach"),
    if (!any(need == 0)) {
      element("p", paste0(
        "No ", if (!all(is_measured)) "tested ", "skill needs reteaching to the whole class."
      ))
    },
    group("With the whole class, weakest first", ranked[need == 0]),
    group("In small groups", ranked[need == 1]),
    no_advice(if (report$has_occasions) "Not tested this time" else "Not tested", is_untested),
    no_advice("Fewer than half of the class were tested", rates$inferred & !is_untested),
    if (any(need == 2)) {
      c(
        element("h3", "Skills that most of the class have"),
        element("p", with_rates(rev(ranked[need == 2]))),
        element("p", "The table of every student shows who still needs help.", class = "note")
      )
    }
  )
}

reteach_entry <- function(report, skill, rate) {
  names_with <- function(kind, label) {
    rows <- which(report$status[, skill] == kind & report$present)
    if (length(rows) > 0) {
      element("p", paste0(label, " (", length(rows), "): ", student_links(report, rows)))
    }
  }
  summary <- paste0(
    element("b", report$skills[skill]), ": an estimated ", percent(rate), " of the class have it."
  )
  element("div", glued(
    element("p", summary),
    names_with("no", "Need help"),
    names_with("unsure", "Worth checking")
  ), class = "advice")
}

student_links <- function(report, rows, most = 40) {
  shown <- utils::head(rows, most)
  links <- element("a", report$students[shown], href = paste0("#student-", report$page[shown]))
  rest <- if (length(rows) > most) paste("and", length(rows) - most, "more")
  # Names such as "Lee, Sam" hold commas of their own.
  paste(c(links, rest), collapse = " &middot; ")
}

class_grid <- function(report) {
  status <- report$status
  status[!report$present, ] <- "none"
  cells <- element("td", replace(status_marks[status], !report$present, ""), class = status)
  links <- element("a", report$students, href = paste0("#student-", report$page))
  links <- paste0(links, ifelse(report$present, "", element("small", " No answers")))
  size <- if (length(report$skills) > 5) "many" else "few"
  c(
    status_key(status_kinds(report$status[report$present, ]), report),
    html_table(cells, links, report$skills, "Student", size, most = 32)
  )
}
