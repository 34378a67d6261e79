# The report's page for each student. Every function here works on all students at once.

student_pages <- function(report, heading) {
  n_students <- length(report$students)
  results <- paste0(
    element("p", score_sentences(report)),
    element("p", answer_key(), class = "quiet"),
    element("div", skill_groups(report), class = "groups"),
    element("footer", glued(fit_caveats(report), reading_guide(report)))
  )
  results[!report$present] <- element(
    "p", "No answers were recorded, so this test says nothing about these skills."
  )
  page <- paste0(
    element("p", heading, class = "quiet"),
    element(if (n_students > 1) "h2" else "h1", report$students),
    results,
    if (n_students > 1) element("a", "Back to the class", href = "#class", class = "back")
  )
  element(
    "section", page,
    class = page_class(report$q),
    id = paste0("student-", seq_len(n_students))
  )
}

# A long page is printed in smaller type and in columns, to stay on one sheet.
page_class <- function(q) {
  n_lines <- 3 * ncol(q) + sum(q) / 8
  paste(c("student", if (n_lines > 32) "dense", if (n_lines > 125) "denser"), collapse = " ")
}

score_sentences <- function(report) {
  answered <- count_of(report$n_answered, "question")
  paste0(rowSums(report$responses, na.rm = TRUE), " right out of ", answered, " answered.")
}

answer_marks <- c(wrong = "&#10007;", right = "&#10003;")

answer_key <- function() {
  chips <- element("span", paste(answer_marks, names(answer_marks)), class = names(answer_marks))
  paste("Under each skill are the questions that need it:", chips[2], chips[1])
}

skill_groups <- function(report) {
  chips <- answer_chips(report)
  entries <- vapply(
    seq_along(report$skills), function(skill) skill_entries(report, chips, skill), report$students
  )
  entries <- matrix(entries, nrow(report$status))
  groups <- vapply(names(status_labels), function(kind) {
    members <- paste_rows(replace(entries, report$status != kind, ""))
    title <- element("h3", paste(status_badges(kind), status_labels[[kind]]))
    ifelse(nzchar(members), paste0(title, members), "")
  }, report$students)
  paste_rows(matrix(groups, length(report$students)))
}

# Students by items. Unanswered items are left out, since a booklet may lack most of them.
answer_chips <- function(report) {
  chip <- function(kind) {
    paste0(element("span", paste(answer_marks[[kind]], report$items), class = kind), " ")
  }
  choices <- c(chip("wrong"), chip("right"))
  chips <- choices[col(report$responses) + length(report$items) * report$responses]
  matrix(replace(chips, is.na(chips), ""), nrow(report$responses))
}

skill_entries <- function(report, chips, skill) {
  needed <- report$q[, skill] == 1
  alone <- rowSums(report$q) == 1
  evidence <- paste0(
    chip_line(chips[, needed & alone, drop = FALSE], "This skill alone:"),
    chip_line(chips[, needed & !alone, drop = FALSE], "With other skills:")
  )
  detail <- skill_details(report, skill)
  title <- paste(element("b", report$skills[skill]), element("span", detail, class = "quiet"))
  element(
    "div", paste0(element("p", title), evidence),
    class = paste0("skill is-", report$status[, skill])
  )
}

skill_details <- function(report, skill) {
  why <- report$why[, skill]
  reasons <- unname(status_reasons[why])
  if (!report$has_chances) {
    return(replace(reasons, is.na(why), ""))
  }
  chance <- chance_words(report$prob[, skill])
  overruled <- why %in% c("all_wrong", "all_right")
  ifelse(is.na(why), chance, ifelse(overruled, paste0(chance, ", but ", reasons), reasons))
}

chip_line <- function(chips, label) {
  line <- paste_rows(cbind("", chips))
  ifelse(nzchar(line), element("p", paste(element("small", label), line)), "")
}

# No test justifies "100%".
chance_words <- function(prob) {
  words <- ifelse(prob > 0.99, "over 99%", ifelse(prob < 0.01, "under 1%", percent(prob)))
  paste(words, "chance of mastery")
}
