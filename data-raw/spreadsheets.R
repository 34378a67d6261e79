# The first 28 simulated students and their Q-matrix as a teacher might keep them, for the
# getting-started vignette. Run from the package's root, after example.R.

load("data/example_responses.rda")
load("data/example_q.rda")

questions <- paste0("Q", seq_len(nrow(example_q)))
answers <- stats::setNames(example_responses[1:28, ], questions)
answers[5, ] <- NA
answers[2, 18:20] <- "-"
marks <- data.frame(Student = rownames(answers), Group = c("A", "B"), answers)
utils::write.csv(marks, "inst/extdata/marks.csv", row.names = FALSE, na = "", quote = FALSE)

skills <- data.frame(Question = questions, replace(example_q, example_q == 0, NA))
utils::write.csv(skills, "inst/extdata/skills.csv", row.names = FALSE, na = "", quote = FALSE)

# The same answers as a form exports them, with their key and a typed list of skills.
set.seed(1)
options <- c(rep(list(LETTERS[1:4]), 18), rep(list(c("True", "False")), 2))
key <- c(sample(LETTERS[1:4], 18, replace = TRUE), "True", "False")
choose <- function(marks, options, right) {
  wrong <- sample(setdiff(options, right), length(marks), replace = TRUE)
  ifelse(marks == "-", NA, ifelse(marks == 1, right, wrong))
}
submitted <- as.POSIXct("2026-03-09 10:20", tz = "UTC") + cumsum(sample(60, nrow(marks)))
choices <- data.frame(Timestamp = submitted, marks[1:2], Map(choose, answers, options, key))
utils::write.csv(choices, "inst/extdata/choices.csv", row.names = FALSE, na = "", quote = FALSE)

key <- data.frame(Question = questions, Answer = key)
utils::write.csv(key, "inst/extdata/key.csv", row.names = FALSE, quote = FALSE)

needs <- apply(example_q == 1, 1, function(is_needed) toString(colnames(example_q)[is_needed]))
tags <- data.frame(Question = questions, Skills = needs)
utils::write.csv(tags, "inst/extdata/tags.csv", row.names = FALSE)
