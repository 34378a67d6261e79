tags_of <- function(..., sep = ",") {
  skills <- c(...)
  q_from_tags(data.frame(item = paste("Q", seq_along(skills)), skills), "item", "skills", sep)
}

test_that("typed lists, long tables and several columns give one Q-matrix", {
  typed <- c("add", "Reduce", "mixed numbers", " ADD ,reduce,, add", "reduce, Mixed  Numbers,")
  expect_identical(expect_silent(tags_of(typed)), small_q())
  expect_identical(tags_of(factor(chartr(",", "|", typed)), sep = "|"), small_q())

  long <- subset(as_long(small_q()), score == 1)
  long <- rbind(long[order(long$student), ], NA, list("q5", "reduce", 1))
  expect_identical(q_from_tags(long, "student", "item"), small_q())

  columns <- data.frame(
    item = rownames(small_q()), first = colnames(small_q())[c(1:3, 1:2)],
    second = c(NA, "", "-", "reduce", "mixed numbers")
  )
  expect_identical(q_from_tags(columns, "item", c("first", "second")), small_q())
  expect_identical(colnames(tags_of("mean, median", "mode", sep = NULL)), c("mean, median", "mode"))
})

test_that("a likely misspelling is pointed out and never merged", {
  misspelt <- function() tags_of("simplify", "simplify, add", "simplfy", "{add}; simplify")
  expect_caution(misspelt())
  expected <- rbind(c(1, 0, 0, 0), c(1, 1, 0, 0), c(0, 0, 1, 0), c(0, 0, 0, 1))
  dimnames(expected) <- list(paste("Q", 1:4), c("simplify", "add", "simplfy", "{add}; simplify"))
  expect_equal(suppressWarnings(misspelt()), expected)
  slips <- list(
    c("add", "ad"), c("ratio", "ratios"), c("area", "aera"), c("simplify", "simplefi"),
    c("mixed numbers", "mixed-numbers"), c("add", "add."), c("add, carry", "add/carry"),
    c("1, 2", "1.2"), "fractions (add, subtract)", c("add", "None")
  )
  for (skills in slips) {
    expect_warning(q <- tags_of(skills), class = "dualqnet_warning_doubtful_skill")
    expect_gt(ncol(q), 1)
  }
})

test_that("skills that are merely alike raise no doubt", {
  expect_silent(tags_of(
    "A", "B", "skill 1", "skill 2", "part A", "part B", "algebra I", "algebra II", "mean", "median",
    "7.RP.A.1", "7.SP.A.1", "sin", "tan", "add", "add fractions", "area (circle)"
  ))
})

test_that("an item without a skill, and a skill without an item, are refused", {
  expect_refusal(tags_of("add", " ", "n/a", ","))
  expect_refusal(q_from_tags(data.frame(a = c("Q1", ""), b = c("add", "carry")), "a", "b"))
  expect_error(q_from_tags(data.frame(a = NA, b = NA), "a", "b"), class = "dualqnet_error")
  expect_error(q_from_tags(data.frame(a = 1, b = 2), "a", "c"), class = "dualqnet_error_column")
})

test_that("commas that a file does not quote are noticed", {
  read <- function(header, last) {
    table <- utils::read.csv(text = c(header, paste0("Q", 1:6, ",", c("add", "carry")), last))
    q_from_tags(table, "item", "skills")
  }
  expect_refusal(read("item,skills", "Q7,add,carry"))
  expect_refusal(read("item,skills,", "Q7,add,carry"))
  expect_warning(read("item,skills", "Q7,add,carry,add"), "both a skill and an item")
})

test_that("an accent is one letter, however it is stored and in an ASCII locale too", {
  expect_identical(colnames(tags_of("r\u00e9duire", "Re\u0301duire")), "r\u00e9duire")
  unmarked <- `Encoding<-`(c("r\u00e9duire", "add, r\u00e9duire"), "unknown")
  withr::local_locale(LC_CTYPE = "C")
  expect_identical(colnames(tags_of(unmarked)), c(unmarked[1], "add"))
})
