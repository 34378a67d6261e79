# The report's page for each student. Every function here works on all students at once.

student_pages <- function(history, heading) {
  report <- some_rows(history, history$latest)
  n_students <- length(report$students)
  progress <- student_progress(history)
  results <- paste0(
    glued(fit_caveats(report)),
    element("div", paste0(
      progress,
      ifelse(nzchar(progress), element("h3", "The latest test"), ""),
      element("p", score_sentences(report)),
      element("p", answer_key(report), class = "quiet"),
      skill_groups(report),
      question_lists(report)
    ), class = "groups"),
    element("footer", reading_guide(report))
  )
  results[!report$present] <- element(
    "p", "No answers were recorded, so this test says nothing about these skills."
  )
  then <- function(names) ifelse(is.na(names), "", paste(" &middot;", names))
  where <- paste0(
    heading, then(report$group_names[report$group]), then(report$occasion_names[report$occasion])
  )
  page <- paste0(
    element("p", where, class = "quiet"),
    element(if (n_students > 1) "h2" else "h1", report$students),
    results,
    if (n_students > 1) back_link("the class", class_page_ids(report))
  )
  element(
    "section", page,
    class = page_class(report, nzchar(progress)), id = paste0("student-", report$page)
  )
}

# A long page is printed in smaller type and in columns, to stay on one sheet. One that would
# not fit even so keeps type that can be read.
page_class <- function(report, has_progress) {
  is_answered <- !is.na(report$scores)
  n_chips <- is_answered %*% rowSums(rowsum(report$q, report$question_of) > 0)
  text_lines <- is_answered %*% ceiling(nchar(report$question_text) / 90)
  n_lines <- 3 * ncol(report$q) + c(n_chips / 8 + text_lines) +
    has_progress * (6 + 1.2 * ncol(report$q)) + sum(nchar(fit_caveats(report))) / 70
  c("student", "student dense", "student dense denser", "student dense")[
    findInterval(n_lines, c(0, 34, 125, 220))
  ]
}

# The text of the questions that each student answered.
question_lists <- function(report) {
  worded <- which(nzchar(report$question_text))
  lines <- vapply(worded, function(question) {
    chips <- answer_chips(which(report$question_of == question), report)
    ifelse(nzchar(chips), element("p", paste0(chips, report$question_text[question])), "")
  }, report$students)
  lines <- paste_rows(cbind("", matrix(lines, length(report$students))))
  ifelse(nzchar(lines), paste0(element("h3", "The questions"), lines), "")
}

score_sentences <- function(report) {
  given <- !is.na(report$scores)
  total <- rowSums(report$scores, na.rm = TRUE)
  answered <- count_of(rowSums(given), "question")
  if (all(report$max_score == 1)) {
    return(paste0(total, " right out of ", answered, " answered."))
  }
  possible <- count_of(c(given %*% report$max_score), "mark")
  paste0(total, " out of ", possible, ", on the ", answered, " answered.")
}

answer_marks <- c(wrong = "&#10007;", partly = "&#9680;", right = "&#10003;")

answer_key <- function(report) {
  kinds <- c("right", if (any(report$max_score > 1)) "partly", "wrong")
  chips <- element("span", paste(answer_marks[kinds], kinds), class = kinds)
  paste("Under each skill are the questions that need it:", paste(chips, collapse = " "))
}

skill_groups <- function(report) {
  entries <- vapply(seq_along(report$skills), skill_entries, report$students, report = report)
  entries <- matrix(entries, nrow(report$status))
  groups <- vapply(names(status_labels), function(kind) {
    members <- paste_rows(replace(entries, report$status != kind, ""))
    title <- element("h4", paste(status_badges(kind), cut_labels(report$threshold)[[kind]]))
    ifelse(nzchar(members), paste0(title, members), "")
  }, report$students)
  paste_rows(matrix(groups, length(report$students)))
}

# A chip for each student, marked by how they did on these `steps` of one question. There is none
# without an answer, since a booklet may lack most questions.
answer_chips <- function(steps, report) {
  question <- report$question_of[steps[1]]
  score <- report$scores[, question]
  most <- report$max_score[question]
  share <- if (length(steps) == sum(report$question_of == question)) {
    score / most
  } else {
    rowMeans(report$responses[, steps, drop = FALSE], na.rm = TRUE)
  }
  choices <- expand.grid(kind = names(answer_marks), score = 0:most, stringsAsFactors = FALSE)
  text <- paste(answer_marks[choices$kind], report$questions[question])
  if (most > 1) {
    text <- paste0(text, ": ", choices$score, " of ", most)
  }
  chips <- paste0(element("span", text, class = choices$kind), " ")
  chips <- chips[3 * score + 1 + (share > 0) + (share == 1)]
  replace(chips, is.na(chips), "")
}

skill_entries <- function(skill, report) {
  needed <- which(report$q[, skill] == 1)
  questions <- split(needed, report$question_of[needed])
  chips <- matrix(vapply(questions, answer_chips, report$students, report), length(report$students))
  alone <- vapply(questions, function(steps) sum(report$q[steps, ]) == length(steps), NA)
  evidence <- paste0(
    chip_line(chips[, alone, drop = FALSE], "This skill alone:"),
    chip_line(chips[, !alone, drop = FALSE], "With other skills:")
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
  if (is.null(report$threshold)) {
    return(replace(reasons, is.na(why), ""))
  }
  chance <- chance_words(report$prob[, skill])
  is_untested <- report$status[, skill] == "untested"
  reasons[is_untested] <- paste0(chance[is_untested], ", inferred from other results")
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
