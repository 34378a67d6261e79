test_that("item names may be row names, any column, or absent", {
  sheet <- as_sheet(small_q(), "item")
  expect_identical(prepare_q(sheet), small_q())
  expect_identical(prepare_q(sheet[c(2, 3, 1, 4)]), small_q())
  expect_identical(prepare_q(as.matrix(sheet)), small_q())
  expect_identical(
    dimnames(prepare_q(unname(small_q()))), list(paste0("item", 1:5), paste0("skill", 1:3))
  )
  expect_identical(dim(prepare_q(rep(1, 4))), c(4L, 1L))
})

test_that("blanks are zeros, and padding and descriptions are ignored", {
  sheet <- as_sheet(replace(small_q(), small_q() == 0, NA), "item")
  sheet <- cbind(text = paste("A sum", 1:5), sheet, topic = "fractions", X = NA)[c(1:2, NA, 3:5), ]
  expect_clean(prepare_data(small_responses(), sheet))
})

test_that("item numbers count as names only when the responses use them", {
  numbered <- cbind(item = 1:5, `rownames<-`(small_q(), NULL))
  expect_refusal(prepare_data(small_responses(), numbered))
  expect_error(prepare_q(cbind(1:5, small_q())), class = "dualqnet_error_item_numbers")
  responses <- data.frame(`colnames<-`(small_responses(), 1:5))
  data <- prepare_data(responses[5:1], numbered)
  expect_identical(unname(data$responses), unname(small_responses()))
  expect_identical(colnames(data$q), colnames(small_q()))
})

test_that("a transposed Q-matrix is recognised with or without names", {
  expect_refusal(prepare_data(small_responses(), t(small_q())))
  expect_refusal(prepare_data(small_responses(), as_sheet(t(small_q()), "skill")))
  expect_refusal(prepare_data(unname(small_responses()), unname(t(small_q()))))
  square <- t(small_q()[3:5, ])
  expect_error(prepare_data(small_responses()[, 3:5], square), class = "dualqnet_error_transposed")
})

test_that("a faulty Q-matrix is refused with its culprit", {
  q <- small_q()
  expect_refusal(prepare_q(replace(q, 7, 2L)))
  expect_refusal(prepare_q(transform(as_sheet(q, "item"), add = c("x", "", "", "x", ""))))
  expect_refusal(prepare_q(replace(q, 1, 0L)))
  expect_refusal(prepare_q(cbind(q, divide = 0)))
  expect_refusal(prepare_q(as_sheet(q[c(1:5, 2), ], "item")))
  expect_refusal(prepare_q(q[, c(1:3, 1)]))
  expect_refusal(prepare_q(cbind(q, total = rowSums(q))))
})

test_that("words that may mark a skill are refused, however long", {
  marks <- list(
    c("essential", "", "", "essential", NA), c("assessed", "ignored")[c(1, 2, 2, 1, 2)],
    rep("required", 5), c("high", "medium", "low", "low", "low"), c("Yes", "yes", "No", "no", "-")
  )
  for (reading in marks) {
    for (column in list(reading, factor(reading))) {
      q <- data.frame(small_q(), reading = column)
      expect_error(prepare_data(small_responses(), q), "reading", class = "dualqnet_error_q_value")
    }
  }
})

test_that("topics, notes and descriptions are ignored, and need not be item names", {
  q <- data.frame(
    Description = paste("Work out", month.name[1:5]), small_q(),
    Topic = c("sums", "sums", "parts", "sums", "parts"),
    teacher_notes = c("", "reword", "", "", ""),
    Thema = c("Summen", "Teile", "Zahlen", "Teile", "Teile"),
    check.names = FALSE
  )
  expect_clean(prepare_data(small_responses(), q))
  expect_clean(expect_silent(prepare_data(small_responses(), `rownames<-`(q[1:6], NULL))))
})

test_that("a column of points is refused, and a skill that every item needs is not", {
  with_column <- function(name, values) {
    prepare_q(`colnames<-`(cbind(small_q(), values), c(colnames(small_q()), name)))
  }
  expect_refusal(with_column("Marks", 1))
  for (name in c("max_score", "Points Possible", "MaxPoints", "weight")) {
    expect_error(with_column(name, 1), class = "dualqnet_error_points_column")
  }
  for (points in list(c(1, 2, 1, 1, 3), c(1, NA, 1, 1, 1), c(1, 1, 0, 1, 1))) {
    expect_error(with_column("pts", points), class = "dualqnet_error_points_column")
  }
  expect_identical(colnames(with_column("weight", c(1, NA, NA, 1, NA)))[4], "weight")
  for (name in c("reading", "place value", "decimal points", "value", "mean")) {
    expect_identical(colnames(with_column(name, 1))[4], name)
  }
  expect_identical(colnames(with_column("points", c(1, 0, 0, 1, 0)))[4], "points")
  expect_identical(colnames(prepare_q(cbind(total = rep(1, 4)))), "total")
})
