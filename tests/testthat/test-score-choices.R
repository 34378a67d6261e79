small_key <- c("Q 1" = "B", "Q 2" = "one half", "Q 3" = "0.50", "Q 4" = "F", "Q 5" = "1 1/2")

small_choices <- function() {
  right <- c(" b", "One  Half", ".5", "false", "1 1 / 2")
  wrong <- c("A", "one third", "5", "TRUE", "11/2")
  x <- small_responses()
  as_sheet(ifelse(x == 1, right[col(x)], wrong[col(x)]))
}

scores_of <- function(choices, key = small_key, ...) {
  prepare_data(score_choices(choices, key, "student", ...), small_q(), "student")$responses
}

test_that("a key of any form and order scores the options, however they are spelt", {
  table <- data.frame(Question = names(small_key), Answer = unname(small_key))
  keys <- list(
    small_key, rev(small_key), as.list(small_key), unname(small_key), factor(small_key),
    table, table[5:1, 2:1], rbind(table, NA), cbind(table, Skills = "add", Points = 1),
    data.frame(key = small_key), table[2], t(small_key),
    data.frame(student = "Key", t(small_key))
  )
  for (key in keys) {
    expect_identical(scores_of(small_choices(), key), small_responses())
  }
  table$Question <- 1:5
  expect_identical(unname(suppressMessages(scores_of(small_choices(), table))),
                   unname(small_responses()))
})

test_that("a file's choices are scored whatever types its reader gives them", {
  file <- withr::local_tempfile()
  utils::write.csv(rbind(small_choices(), NA), file, row.names = FALSE, na = "")
  for (as_factors in c(FALSE, TRUE)) {
    read <- utils::read.csv(file, stringsAsFactors = as_factors)
    expect_identical(scores_of(read), small_responses())
  }
})

test_that("letters with a key give the fit of their scores", {
  withr::local_seed(1)
  scores <- as.matrix(example_responses[1:30, ])
  key <- stats::setNames(sample(4, 20, TRUE), colnames(scores))
  chosen <- (key[col(scores)] + (1 - scores) * sample(3, 600, TRUE) - 1) %% 4 + 1
  choices <- replace(chosen, TRUE, letters[chosen])
  scored <- score_choices(choices, replace(key, TRUE, LETTERS[key]))
  expect_identical(predict(fit_cdm(scored, example_q)), predict(fit_cdm(scores, example_q)))
})

test_that("choices and a key without names pair by position", {
  scored <- score_choices(rbind(c("A", "C"), c("B", "C")), c("A", "C"))
  expect_identical(scored, data.frame(V1 = 1:0, V2 = 1L))
})

test_that("other columns stay as they are, and the ids are also the row names", {
  choices <- data.frame(day = Sys.Date(), name = c("Ana", "Bo"), q1 = c("a)", "(B)"), Q2 = 1:0)
  expected <- data.frame(choices[1:2], Q1 = 1:0, Q2 = 1:0, row.names = choices$name)
  expect_message(scored <- score_choices(choices, c(Q1 = "A"), "name"), "Q2")
  expect_identical(scored, expected)
})

test_that("a key may accept several options, but not in a text that could be one", {
  choices <- data.frame(Q1 = c("A", "B", "C"), Q2 = c("A, C", "A", "C"))
  expected <- data.frame(Q1 = c(1L, 0L, 1L), Q2 = c(1L, 0L, 0L))
  expect_identical(score_choices(choices, list(Q1 = c("A", "C"), Q2 = "a,c")), expected)
  rows <- data.frame(item = c("Q1", "Q2", "Q1"), key = c("A", "A, C", "C"))
  expect_identical(score_choices(choices, rows), expected)
  expect_refusal(score_choices(choices, c(Q1 = "A or C", Q2 = "A")))
  expect_refusal(score_choices(choices, cbind(rows, alternative = "B")))
})

test_that("a key that nobody chose and a mark for no answer are pointed out", {
  choices <- small_choices()
  expect_caution(scores_of(choices, replace(small_key, 2, "{B}")))
  choices[2, "Q 3"] <- "-"
  expect_caution(scores_of(choices))
  expect_identical(expect_silent(scores_of(choices, missing = "-")), small_responses())
})

test_that("case can matter, and sodium is an answer", {
  choices <- data.frame(gene = c("Aa", "aa", "AA"), metal = c("Na", "NA", "K"))
  scored <- score_choices(choices, c(gene = "Aa", metal = "Na"), ignore_case = FALSE)
  expect_identical(scored, data.frame(gene = c(1L, 0L, 0L), metal = c(1L, NA, 0L)))
})

test_that("a key that does not fit the choices is refused", {
  choices <- small_choices()
  expect_refusal(scores_of(choices, c(small_key, "Q 6" = "A")))
  expect_refusal(scores_of(choices, replace(small_key, 2, " ")))
  expect_refusal(scores_of(choices, c(small_key, "A")))
  expect_error(scores_of(choices, "BACDA"), class = "dualqnet_error_size")
  expect_error(scores_of(choices, small_key[c(1, 1:5)]), class = "dualqnet_error_repeated_item")
  expect_error(scores_of(choices, NULL), class = "dualqnet_error_argument")
  expect_error(scores_of(choices[c(1, 1:6), ]), class = "dualqnet_error_repeated_student")
})

test_that("the vignette's export, key and tags are its marked sheet and its Q-matrix", {
  read <- function(name) utils::read.csv(system.file("extdata", name, package = "dualqnet"))
  scored <- expect_silent(score_choices(read("choices.csv"), read("key.csv"), "Student"))
  q <- expect_silent(q_from_tags(read("tags.csv"), "Question", "Skills"))
  marked <- prepare_data(read("marks.csv"), read("skills.csv"), "Student", "-")
  expect_clean(prepare_data(scored, q, "Student"), marked$responses, marked$q)
})

test_that("accents, widths and minus signs have one form, and powers stay powers", {
  choices <- data.frame(
    Q1 = c("CAFE\u0301", "cafe"), Q2 = c("\u2212\uff10.\uff15", "0.5"), Q3 = c("10\u00b2", "102")
  )
  scored <- score_choices(choices, c(Q1 = "caf\u00e9", Q2 = -0.5, Q3 = "10\u00b2"))
  expect_identical(scored, data.frame(Q1 = 1:0, Q2 = 1:0, Q3 = 1:0))
})
