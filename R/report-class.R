# The report's pages on the whole class.

# Below this mastery rate, a skill is worth reteaching to everyone.
reteach_rate <- 0.6

class_pages <- function(report, heading) {
  absent <- which(!report$present)
  sizes <- c(
    count_of(length(report$students), "student"),
    count_of(length(report$questions), "question"),
    count_of(length(report$skills), "skill")
  )
  overview <- glued(
    element("h1", heading),
    element("p", toString(sizes), class = "quiet"),
    if (any(report$present)) c(class_overview(report), reteach_advice(report)),
    if (length(absent) > 0) {
      element("p", paste("No answers, so not counted above:", student_links(report, absent)))
    },
    element("h2", "How to read this report"),
    reading_guide(report),
    skill_caveat(report),
    key_caveat(report),
    fit_caveats(report)
  )
  c(element("section", overview, id = "class"), element("section", class_grid(report), id = "grid"))
}

class_rates <- function(report) {
  colMeans(report$prob[report$present, , drop = FALSE])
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
    element("h2", "Class overview"),
    element("p", "The number of students at each stage, for each skill."),
    status_key(setdiff(report$kinds, "none")),
    rows
  )
}

status_marks <- c(yes = "&#10003;", unsure = "?", no = "&#9675;", none = "&ndash;")

status_badges <- function(kinds) {
  element("span", status_marks[kinds], class = paste("badge", kinds), `aria-hidden` = "true")
}

status_key <- function(kinds) {
  entries <- element("span", paste(status_badges(kinds), status_labels[kinds]))
  element("p", paste(entries, collapse = " "), class = "key")
}

reteach_advice <- function(report) {
  rates <- class_rates(report)
  why <- report$why[report$present, , drop = FALSE]
  tested <- report$assessed & colSums(array(!why %in% c("unanswered", "unreached"), dim(why))) > 0
  weakest_first <- intersect(order(rates), which(tested))
  lacking <- colSums(report$status[report$present, , drop = FALSE] != "yes") > 0
  group <- function(title, skills) {
    if (length(skills) > 0) {
      entries <- vapply(skills, function(skill) reteach_entry(report, skill, rates[skill]), "")
      c(element("h3", title), entries)
    }
  }
  whole_class <- weakest_first[rates[weakest_first] < reteach_rate]
  c(
    element("h2", "Skills to reteach"),
    element("p", "Weakest first. The percentages count uncertain students in part."),
    if (length(whole_class) == 0) {
      element("p", paste0(
        "No ", if (!all(tested)) "tested ", "skill needs reteaching to the whole class."
      ))
    },
    group("With the whole class", whole_class),
    group("In small groups", setdiff(weakest_first[lacking[weakest_first]], whole_class)),
    if (!all(tested)) {
      element("p", paste0("Not tested, so no advice: ", bold_names(report$skills[!tested]), "."))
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
    element("b", report$skills[skill]), ": about ", percent(rate), " of the class have mastered it."
  )
  element("div", glued(
    element("p", summary),
    names_with("no", "Need help"),
    names_with("unsure", "Worth checking")
  ), class = "advice")
}

student_links <- function(report, rows, most = 40) {
  shown <- utils::head(rows, most)
  links <- element("a", report$students[shown], href = paste0("#student-", shown))
  rest <- if (length(rows) > most) paste("and", length(rows) - most, "more")
  # Names such as "Lee, Sam" hold commas of their own.
  paste(c(links, rest), collapse = " &middot; ")
}

reading_guide <- function(report) {
  meaning <- if (report$has_chances) {
    paste0(
      "<b>Mastered</b> means that the answers give at least ", percent(report$threshold),
      " chance of having the skill, and <b>not yet mastered</b> at most ",
      percent(1 - report$threshold), ". <b>Uncertain</b> means that this test cannot tell: ",
      "a few more questions would help."
    )
  } else {
    "Each skill is marked by the closest match to the answers, without a measure of doubt."
  }
  if (!all(report$assessed)) {
    meaning <- paste(meaning, "<b>Not assessed</b> means that there is no result either way.")
  }
  element("p", paste(
    meaning,
    "A question can need several skills, so a wrong answer may be due to another one.",
    "These are estimates from one test, not grades."
  ))
}

class_grid <- function(report) {
  status <- report$status
  cells <- element("td", status_marks[status], class = status)
  cells <- paste_rows(matrix(cells, nrow(status)))
  cells[!report$present] <- element("td", "No answers", colspan = ncol(status), class = "quiet")
  links <- element("a", report$students, href = paste0("#student-", seq_along(report$students)))
  skills <- element("th", element("span", report$skills), scope = "col")
  table <- element("table", glued(
    element("thead", element("tr", glued(element("th", "Student", scope = "col"), skills))),
    element("tbody", glued(element("tr", paste0(element("th", links, scope = "row"), cells))))
  ), class = if (length(report$skills) > 5) "many" else "few")
  glued(
    element("h2", "Every student"),
    status_key(report$kinds),
    element("div", table, class = "scroll")
  )
}
