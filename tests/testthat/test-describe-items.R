test_that("item statistics match their definitions", {
  fit <- fit_cdm(example_responses, example_q, "dina")
  items <- item_table(fit)
  total <- rowSums(example_responses)
  expect_equal(items$rest_cor, unname(vapply(example_responses, function(x) cor(x, total - x), 0)))
  expect_equal(items$p_right, unname(colMeans(example_responses)))
  expect_equal(items[c("item", "guess", "slip")], coef(fit, "guess_slip"))
  expect_equal(items$discrimination, 1 - items$guess - items$slip)
})

test_that("a reversed key and a coin toss are found, also in booklets", {
  withr::local_seed(1)
  responses <- simulate_cdm(3000, example_q)$responses
  responses[, 3] <- 1L - responses[, 3]
  responses[, 8] <- rbinom(3000, 1, 0.5)
  booklets <- responses
  booklets[(row(booklets) + col(booklets)) %% 5 < 3] <- NA
  for (form in list(responses, booklets)) {
    notes <- item_table(fit_npc(form, example_q, "npc"))$note
    expect_identical(notes[c(3, 8)], c("may be miskeyed", "measures little"))
    expect_identical(sum(notes %in% "may be miskeyed"), 1L)
  }
  expect_identical(which(!is.na(item_table(fit_npc(responses, example_q))$note)), c(3L, 8L))
})

test_that("SRMSR matches its definition with missing answers", {
  fit <- class_fit("dina")
  profiles <- list_profiles(fit$test$prerequisites)
  success <- t(matrix(fit$model$success[c(find_cells(fit$test, profiles))], 20))
  shares <- c(fit$model$population$values)
  p <- colSums(success * shares)
  implied <- (crossprod(success * shares, success) - outer(p, p)) / sqrt(outer(p - p^2, p - p^2))
  observed <- suppressWarnings(cor(class_responses(), use = "pairwise.complete.obs"))
  residuals <- (observed - implied)[lower.tri(implied)]
  expect_equal(fit_srmsr(fit)$value, sqrt(mean(residuals^2, na.rm = TRUE)))
})

test_that("SRMSR agrees with GDINA's", {
  skip_if_not_installed("GDINA")
  peer <- GDINA::GDINA(GDINA::sim10GDINA$simdat, GDINA::sim10GDINA$simQ, "DINA", verbose = 0)
  fit <- fit_cdm(GDINA::sim10GDINA$simdat, GDINA::sim10GDINA$simQ, "dina")
  expect_equal(fit_srmsr(fit)$value, GDINA::modelfit(peer)$SRMSR, tolerance = 0.01)
})

test_that("skills that Q cannot separate are found", {
  q <- cbind(a = c(1, 1, 0, 0), b = c(1, 1, 0, 0), c = c(0, 1, 1, 1), d = c(0, 0, 1, 0))
  expect_identical(twin_skills(q), list(c("a", "b")))
  expect_identical(shadowed_skills(q), list(d = "c"))
  expect_length(c(twin_skills(example_q), shadowed_skills(example_q)), 0)
})

test_that("sound items are not flagged because the skills are many and unrelated", {
  withr::local_seed(1)
  q <- diag(30)[rep(1:30, 4), ]
  responses <- simulate_cdm(500, q, profiles = "uniform")$responses
  responses[, 1] <- 1L - responses[, 1]
  responses[, 2] <- rbinom(500, 1, 0.5)
  items <- item_table(fit_cdm(responses, q))
  expect_gt(mean(items$rest_cor < 0.15), 0.25)
  expect_identical(which(!is.na(items$note)), 1:2)
  expect_identical(items$note[1], "may be miskeyed")
})

test_that("small sound classes are seldom told of a faulty item", {
  withr::local_seed(1)
  pool <- simulate_cdm(3000, example_q, guess = c(0.15, 0.3), slip = c(0.15, 0.3))$responses
  told <- vapply(split(1:3000, 1:100), function(class) {
    notes <- tidy(fit_npc(pool[class, ], example_q, "npc"), "items")$note
    c("may be miskeyed", "measures little") %in% notes
  }, logical(2))
  expect_lte(max(rowMeans(told)), 0.1)
})

test_that("several reversed keys are all found, also among the items of one skill", {
  withr::local_seed(1)
  q <- diag(4)[rep(1:4, each = 5), ]
  responses <- simulate_cdm(2000, q)$responses
  reversed <- c(1:3, 6L, 11L)
  responses[, reversed] <- 1L - responses[, reversed]
  fit <- fit_npc(responses, q, "npc")
  expect_identical(tidy(fit, "items")$note, replace(rep(NA, 20), reversed, "may be miskeyed"))
  expect_match(printed(fit), "Check the key")
})

test_that("a handful of wrong answers is no reason to check a key", {
  notes_with <- function(n) {
    responses <- example_responses[seq_len(n), ]
    responses$item03 <- 0
    grep("Everyone was wrong", summary(fit_npc(responses, example_q))$notes, value = TRUE)
  }
  expect_match(notes_with(5), "no correlation for.*item03")
  expect_match(notes_with(30), "check the key of \"item03\"")
})
