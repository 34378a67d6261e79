test_that("one value and blanks are refused wherever a blank may be the other value", {
  x <- as.matrix(example_responses)
  ticks <- replace(x, x == 0, NA)
  expect_refusal(prepare_data(ticks, example_q))
  data <- prepare_data(x, example_q)
  for (sheet in list(ticks == 1, ifelse(x == 1, "1", ""), replace(x, x == 1, NA))) {
    expect_error(prepare_data(sheet, example_q), class = "dualqnet_error_one_sided")
    expect_error(prepare_newdata(sheet, data$blueprint), class = "dualqnet_error_one_sided")
  }
  labels <- replace(example_mastery, example_mastery == 0, NA)
  expect_error(agreement(example_mastery, labels), class = "dualqnet_error_one_sided")
})

test_that("sparse answers, and new students who got all that they saw right, are read", {
  x <- as.matrix(example_responses)
  sparse <- replace(x, seq_along(x) %% 7 > 0, NA)
  data <- prepare_data(sparse, example_q)
  expect_equal(data$responses, sparse)
  for (new in list(rep(1, 20), rep(c(1, NA), c(15, 5)), cbind(matrix(1, 3, 19), NA))) {
    expect_equal(c(prepare_newdata(new, data$blueprint)$responses), c(new))
  }
  booklets <- replace(x[1:4, ] * NA, cbind(1:4, 1:20), 1L)
  expect_message(
    new <- prepare_newdata(booklets, data$blueprint),
    class = "dualqnet_message_one_sided"
  )
  expect_equal(new$responses, booklets)
})

with_row <- function(label, values) {
  x <- rbind(small_responses()[1:3, ], values, small_responses()[4:6, ])
  `rownames<-`(x, replace(rownames(x), 4, label))
}

test_that("a key or a row of points is refused, wherever its label is", {
  expect_refusal(prepare_data(with_row("Out of", 1), small_q()))
  rows <- list(
    with_row(" Max. points (5)", 1), with_row("ANSWER_KEY", c(1, 0, 0, 1, 1)),
    with_row("Marks available", c(1, 2, 1, 1, 3)), with_row("Key", LETTERS[1:5])
  )
  for (x in rows) {
    expect_error(prepare_data(x, small_q()), class = "dualqnet_error_key_row")
    expect_error(prepare_data(as_sheet(x), small_q()), class = "dualqnet_error_key_row")
    expect_error(prepare_data(as_sheet(x), small_q(), "student"), class = "dualqnet_error_key_row")
  }
})

test_that("a perfect student is a student", {
  for (name in c("Mark", "Max", "Max Weber", "Keyes", "S001", "Alicia Key")) {
    x <- with_row(name, 1L)
    expect_clean(prepare_data(x, small_q()), x)
  }
  expect_identical(nrow(prepare_data(with_row("Max", 0L), small_q())$responses), 7L)
})

test_that("a perfect Max above or below the class needs an initial", {
  for (rows in list(c(4, 1:3), 1:4)) {
    expect_error(prepare_data(with_row("Max", 1L)[rows, ], small_q()), "initial")
    x <- with_row("Max B", 1L)[rows, ]
    expect_clean(prepare_data(x, small_q()), x)
  }
})

test_that("columns that trailing commas have shifted are refused", {
  skip_if_not_installed("data.table")
  lines <- function(sheet) {
    c(paste(names(sheet), collapse = ","), paste0(do.call(paste, c(sheet, sep = ",")), ","))
  }
  sheet <- as_sheet(small_responses())[-3, ]
  read <- function(sheet, ...) utils::read.csv(text = lines(sheet), ...)
  fread <- function(sheet) suppressWarnings(data.table::fread(text = lines(sheet)))
  expect_refusal(prepare_data(read(sheet), small_q(), "student"))
  shifted <- list(
    read(sheet, row.names = NULL), read(cbind(sheet, girl = 1)), fread(sheet), fread(sheet[-1]),
    read(transform(sheet, student = 11:15)), read(cbind(sheet[1], class = "7A", sheet[-1]))
  )
  for (table in shifted) {
    expect_error(prepare_data(table, small_q()), "shifted", class = "dualqnet_error_layout")
    expect_error(prepare_data(table, unname(small_q())), "shifted")
  }
  expect_error(prepare_q(read(as_sheet(small_q()))), "shifted")
  data <- prepare_data(small_responses(), small_q())
  expect_error(prepare_newdata(read(sheet), data$blueprint), "shifted")
  labels <- data.frame(student = "Zoe", add = 1, reduce = 0, mixed.numbers = 1)
  expect_error(prepare_mastery(read(labels), data, allow_na = TRUE), "shifted")
})

test_that("a last item that nobody saw is no shift", {
  x <- small_responses()
  x[, 5] <- NA
  expect_clean(prepare_data(data.frame(x), small_q()), x)
  expect_clean(prepare_data(data.frame(class = "7A", x), small_q()), x)
  expect_clean(prepare_data(as_sheet(x)[6:1, ], small_q(), "student"), x[6:1, ])
})
