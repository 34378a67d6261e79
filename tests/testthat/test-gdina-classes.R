responses <- as.matrix(example_responses)
q <- as.matrix(example_q)

test_that("a GDINA fit and its person parameters give its classes", {
  theirs <- quiet_gdina(responses, q, "DINA")
  expected <- agreement(unname(GDINA::personparm(theirs)), example_mastery)
  expect_identical(agreement(theirs, example_mastery), expected)
  expect_identical(agreement(theirs, example_mastery[60:1, 4:1]), expected)
  expect_identical(agreement(GDINA::personparm(theirs), example_mastery), expected)
  map <- withr::with_seed(1, GDINA::personparm(theirs, "MAP"))
  expect_identical(agreement(map, example_mastery), agreement(map[1:4], example_mastery))
  expect_error(agreement(GDINA::personparm(theirs, "mp"), theirs), "probabilities")
})

test_that("rows stay lined up where GDINA dropped a student", {
  responses[c(2, 30), -1] <- NA
  numbered <- data.frame(responses, row.names = NULL)
  for (data in list(responses, unname(responses), numbered)) {
    theirs <- quiet_gdina(data, q, "DINA")
    expected <- agreement(GDINA::personparm(theirs), example_mastery[-c(2, 30), ])
    for (truth in list(example_mastery, `rownames<-`(as.matrix(example_mastery), NULL))) {
      expect_message(rates <- agreement(theirs, truth), "2 students")
      expect_identical(rates, expected)
    }
  }
  shuffled <- fit_cdm(responses[60:1, ], q, "dina")
  theirs <- quiet_gdina(responses, q, "DINA")
  comparison <- suppressMessages(compare_methods(theirs, shuffled))
  expect_setequal(comparison$left_out, rownames(responses)[c(2, 30)])
  expect_gt(tidy(comparison)$par, 0.95)
})

test_that("a GDINA fit is not paired by position with a fit to the same rows, sorted", {
  skip_if_not_installed("GDINA")
  sheet <- data.frame(example_responses, row.names = NULL)
  sheet[3, ] <- NA
  for (rows in list(list(1:60, 60:1), list(60:1, 1:60))) {
    theirs <- suppressWarnings(GDINA::GDINA(sheet[rows[[1]], ], example_q, "DINA", verbose = 0))
    ours <- fit_npc(sheet[rows[[2]], ], example_q)
    expect_error(agreement(theirs, ours), "another order", class = "dualqnet_error_id")
  }
})

test_that("a tibble's row numbers are no ids once GDINA has dropped a student", {
  skip_if_not_installed("tibble")
  responses[c(5, 41), ] <- NA
  theirs <- quiet_gdina(tibble::as_tibble(responses), q, "DINA")
  ours <- fit_npc(data.frame(id = 1:60, responses, row.names = NULL), q, id = "id")
  expected <- agreement(
    GDINA::personparm(theirs), unname(predict(ours, type = "class"))[-c(5, 41), ]
  )
  expect_message(rates <- agreement(theirs, ours), '"5" and "41"')
  expect_identical(unlist(rates, use.names = FALSE), unlist(expected, use.names = FALSE))
})
