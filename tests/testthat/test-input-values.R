test_that("every spelling of 0, 1 and missing is read", {
  text <- c("1", " 0", "1.0", "0,0", "TRUE", "false", "", " ", "NA", NA, "\u00a01")
  expect_identical(parse_binary(text), c(1L, 0L, 1L, 0L, 1L, 0L, NA, NA, NA, NA, 1L))
  expect_identical(parse_binary(c(1, 0, NaN, NA)), c(1L, 0L, NA, NA))
  expect_identical(parse_binary(list(1, "0", NA, TRUE, NULL)), c(1L, 0L, NA, 1L, NA))
})

test_that("nothing else passes for 0 or 1", {
  for (value in list(0.5, 1 - 1e-9, 1e-9, Inf, -1, 2L, "T", "0x1", "1,000", "\xe9", Sys.Date())) {
    expect_identical(parse_binary(value), not_binary)
  }
})

test_that("a factor means its labels, not its codes", {
  expect_identical(parse_binary(factor(c("1", "0"), levels = c("1", "0"))), c(1L, 0L))
  expect_identical(parse_binary(factor(c("0", "0"))), c(0L, 0L))
})

test_that("values that SPSS declares missing are missing", {
  skip_if_not_installed("haven")
  column <- haven::labelled_spss(
    c(1, 0, 9, 97), c(wrong = 0, right = 1, omitted = 9),
    na_values = 9, na_range = c(90, 99)
  )
  expect_identical(parse_binary(column), c(1L, 0L, NA, NA))
  expect_identical(parse_binary(haven::labelled(c(1, haven::tagged_na("a")))), c(1L, NA))
  expect_identical(parse_binary(haven::labelled(9, c(omitted = 9))), not_binary)
})

test_that("missing codes match as numbers and as text", {
  expect_identical(parse_binary(c("9.0", "-", "n/a", "1"), c(9, "-", "N/A")), c(NA, NA, NA, 1L))
  expect_identical(parse_binary(c(-9, 99, 0), c("-9", "99")), c(NA, NA, 0L))
  expect_refusal(prepare_data(small_responses(), small_q(), missing = c(9, 0)))
})

test_that("codes, partial credit and options name the student, the item and the remedy", {
  with_values <- function(...) {
    sheet <- as_sheet(small_responses())
    sheet[["Q 3"]][seq_along(c(...)) + 1] <- c(...)
    prepare_data(sheet, small_q(), id = "student")
  }
  expect_refusal(with_values(9))
  expect_refusal(with_values(-9, 99))
  expect_refusal(with_values(0.5))
  expect_refusal(with_values(2))
  expect_refusal(with_values("B", "C"))
  expect_refusal(with_values("-"))
})

test_that("a clean matrix is copied once at most", {
  for (one in list(1L, 1, TRUE)) {
    responses <- matrix(one, 2e5, 20)
    before <- gc(reset = TRUE)["Vcells", "used"]
    data <- prepare_data(responses, rep(1, 20))
    expect_lt(gc()["Vcells", "max used"] - before, 1.2 * length(responses) / 2)
    rm(data)
  }
})

test_that("marks for a wrong answer do not draw the advice to declare them missing", {
  advice <- function(value) {
    responses <- replace(small_responses(), 2, value)
    conditionMessage(expect_error(prepare_data(responses, small_q()), class = "dualqnet_error"))
  }
  for (value in c("\u2717", "0%", "x", "wrong", "0 / 1")) {
    expect_false(grepl("missing", advice(value)))
  }
  for (value in c("-", ".", "N/A", "absent", "not reached", "99")) {
    expect_match(advice(value), "missing")
  }
})
