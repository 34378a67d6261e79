dina <- fit_cdm(example_responses, example_q, "dina")
items <- rownames(example_q)
only <- function(answers) replace(rlang::set_names(rep(NA, 20), items), names(answers), answers)

test_that("items come in the order of the entropy that they are expected to leave", {
  profiles <- list_profiles(dina$test$prerequisites)
  chances <- array(dina$model$success[find_cells(dina$test, profiles)], c(20, nrow(profiles)))
  prior <- c(dina$model$population$values) * chances[3, ] * (1 - chances[12, ])
  left <- function(joint) -sum(joint * log(joint / sum(joint)), na.rm = TRUE)
  expected <- apply(chances, 1, function(p) left(prior * p) + left(prior * (1 - p)))
  expect_identical(
    next_item(dina, only(c(item03 = 1, item12 = 0)), n = 99),
    setdiff(items[order(expected)], c("item03", "item12"))
  )
})

test_that("a test can start from nothing, keep to a pool and run out", {
  ranked <- next_item(dina, n = 20)
  for (nothing in list(numeric(), rep(NA, 20))) {
    expect_identical(next_item(dina, nothing, n = 20), ranked)
  }
  expect_identical(next_item(dina, among = ranked[9:7], n = 2), ranked[7:8])
  expect_identical(next_item(dina, among = character()), character())
  expect_identical(next_item(dina, example_responses[1, ]), character())
})

test_that("the order of items and skills changes nothing, even where items tie", {
  ranked <- function(q) {
    next_item(simulate_cdm(1, q, guess = 0.2, slip = 0.1, profiles = "uniform")$model, n = 20)
  }
  expect_identical(ranked(example_q[20:1, 4:1]), ranked(example_q))
})

test_that("with too many skills to list, it turns to those that are still unknown", {
  q <- diag(14)[rep(1:14, 3), ]
  dimnames(q) <- list(paste0("q", 1:42), paste0("s", 1:14))
  model <- withr::with_seed(1, simulate_cdm(1, q, guess = 0.1, slip = 0.1)$model)
  answers <- rlang::set_names(c(rep(1, 28), rep(NA, 14)), rownames(q))
  answers[c("q9", "q23")] <- c(1, 0)
  expect_identical(next_item(model, answers), "q37")
})

test_that("items on a skill that was never assessed are not chosen", {
  fit <- fit_cdm(unasked_responses(), example_q)
  expect_setequal(next_item(fit, n = 20), items[example_q[, "add"] == 0])
})

test_that("bad arguments are refused by name", {
  expect_error(next_item(class_fit("npc")), class = "dualqnet_error_no_model")
  expect_error(next_item(dina, example_responses[1:2, ]), "one student", class = "dualqnet_error")
  expect_error(next_item(dina, only(c(item01 = 2))), "`answers`", class = "dualqnet_error")
  expect_error(next_item(dina, among = "item99"), class = "dualqnet_error_unknown_item")
  expect_error(next_item(dina, n = 0), class = "dualqnet_error_argument")
})

test_that("a student's group counts, given by name or in their row", {
  fit <- grouped_class()$fit
  ranked <- function(...) next_item(as_scorer(fit), ..., n = 20)
  expect_false(identical(ranked(group = "7b"), ranked(group = NULL)))
  expect_identical(ranked(group = "another"), ranked())
  row <- data.frame(item01 = 1, class = "7b")
  expect_identical(ranked(c(item01 = 1), group = "7b"), ranked(row))
  expect_error(next_item(dina, group = "7b"), "no groups", class = "dualqnet_error_argument")
})
