test_that("a Q-matrix with a row per step is read in GDINA's form and in a sheet's", {
  scores <- stepped_class()$responses
  clean <- prepare_data(scores, step_q())
  expect_identical(rownames(clean$q)[4:6], c("Q4", "Q5 (step 1)", "Q5 (step 2)"))
  numbered <- data.frame(Item = rep(1:8, table(step_q()$item)), Cat = step_q()$step, step_q()[3:5])
  bare <- as.matrix(numbered)
  colnames(bare)[1:2] <- ""
  forms <- list(
    numbered, numbered[13:1, ], bare,
    data.frame(X = 1:13, step_q()),
    data.frame(step_q()[c(3:5, 2:1)], notes = "a word"),
    as.data.frame(lapply(step_q(), function(x) factor(paste0(" ", x)))),
    `rownames<-`(as.matrix(step_q()[-1]), step_q()$item)
  )
  for (q in forms) {
    parts <- c("responses", "q", "steps")
    expect_identical(prepare_data(scores, q)[parts], clean[parts])
  }
})

test_that("columns of an ordinary Q-matrix that are named like steps keep their meaning", {
  q <- data.frame(small_q(), category = "fractions", step = c(1, 0, 0, 0, 1), check.names = FALSE)
  expect_identical(colnames(prepare_q(q)), c(colnames(small_q()), "step"))
  ones <- data.frame(Item = 1:5, Cat = 1, small_q(), check.names = FALSE)
  expect_clean(prepare_data(small_responses(), ones))
})

test_that("max_score is one number, or names some or all of the items", {
  scores <- small_responses()
  scores[1:2, 2] <- 3:2
  by_name <- prepare_data(scores, small_q(), max_score = c(q.2 = 3))
  expect_identical(by_name$steps$to, c(1L, 1:3, 1L, 1L, 1L))
  expect_identical(by_name$q[4, ], small_q()[2, ])
  for (max_score in list(3, c(1, 3, 1, 1, 1), data.frame(Q5 = 1, Q2 = 3))) {
    expect_identical(prepare_data(scores, small_q(), max_score = max_score)$steps, by_name$steps)
  }
  text <- as.data.frame(replace(format(scores, nsmall = 1), is.na(scores), "9"))
  from_text <- prepare_data(text, small_q(), missing = 9, max_score = c("Q 2" = 3))
  expect_identical(from_text$responses, scores)
})

test_that("a score that was not declared is refused with its student, item and value", {
  read <- function(value, ...) prepare_data(replace(small_responses(), 8, value), small_q(), ...)
  expect_refusal(read(2))
  expect_refusal(read(3, max_score = 2))
  expect_refusal(read(2, max_score = c("Q 1" = 2)))
  expect_refusal(read(1.5, max_score = 2))
  expect_refusal(read(9, max_score = 2))
  blueprint <- read(2, max_score = 2)$blueprint
  expect_refusal(prepare_newdata(replace(small_responses(), 8, 3), blueprint))
  expect_refusal(prepare_data(stepped_class()$responses, step_q()[-10, ]))
})

test_that("an unclear max_score is refused", {
  read <- function(max_score, ...) {
    prepare_data(small_responses()[, 5:1], small_q(), max_score = max_score, ...)
  }
  expect_refusal(read(c("Q 1" = 2, "Q 2" = 0)))
  expect_refusal(read(1:5))
  expect_refusal(read(10, missing = 9))
  expect_error(read(c(Q9 = 2)), "Q9", class = "dualqnet_error_unknown_item")
  expect_error(read(c(Q1 = 2, Q9 = 2)), "Q9", class = "dualqnet_error_unknown_item")
  for (bad in list("2", NA, 2.5, 101, numeric())) {
    expect_error(read(bad), class = "dualqnet_error_argument")
  }
  expect_refusal(prepare_data(stepped_class()$responses, step_q(), max_score = 2))
})

test_that("a faulty row of steps is refused", {
  changed <- function(column, value) `[<-`(step_q(), 6, column, value)
  expect_refusal(prepare_q(changed("step", 1)))
  expect_refusal(prepare_q(changed("step", 0)))
  expect_refusal(prepare_q(changed("item", NA)))
  expect_refusal(prepare_q(changed("reduce", 0)))
  expect_refusal(prepare_q(stats::setNames(step_q(), c("Item", "Strategy", "a", "b", "c"))))
})

test_that("the signs of a misread sheet allow for higher scores", {
  scores <- stepped_class()$responses
  q <- unname(as.matrix(step_q()[5:13, 3:5])[c(1, 3, 5, 8), ])
  headless <- utils::read.csv(text = c("2,2,3,2", "0,1,2,2", "1,0,0,1"))
  expect_error(prepare_data(headless, q, max_score = 3), class = "dualqnet_error_layout")
  spare <- cbind(scores, Q9 = 2)
  expect_error(prepare_data(spare, step_q()), class = "dualqnet_error_item_names")
  nameless <- as.data.frame(rbind(c(2, 3), 0:1))
  expect_no_error(prepare_data(nameless, diag(2), max_score = 3))
})
