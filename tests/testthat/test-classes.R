classes <- rbind(ann = c(add = 1L, take = 0L), bo = c(0L, 1L), cy = c(1L, 1L))

expect_lined_up <- function(...) {
  for (table in line_up_classes(list(...))) {
    testthat::expect_identical(table, classes)
  }
}

test_that("ids and skill names line tables up, whichever side has them", {
  expect_lined_up(x = classes, y = classes[3:1, 2:1])
  expect_lined_up(x = unname(classes), y = classes, z = classes[c(2, 3, 1), 2:1])
  expect_lined_up(x = classes == 1, y = as.data.frame(classes)[3:1, ])
  frame <- data.frame(pupil = rownames(classes), classes, row.names = NULL)
  expect_lined_up(x = frame, y = frame[3:1, 3:1], z = classes[3:1, ])
})

test_that("the extra column of GDINA's MAP classes is no skill", {
  map <- data.frame(A1 = c(1, 0, 1), A2 = c(0, 1, 1), multimodes = FALSE)
  expect_lined_up(map = map, ours = classes)
})

test_that("a fit takes its own students from a larger table", {
  fit <- fit_npc(example_responses[20:11, ], example_q)
  expect_identical(
    agreement(example_mastery, fit),
    agreement(unname(predict(fit, type = "class")), example_mastery[20:11, ])
  )
})

test_that("one skill may come as a vector", {
  expect_identical(agreement(c(1, 0, 1, 1), c(1, 1, 1, 1))$par, 0.75)
})

test_that("what cannot be lined up is refused by name", {
  expect_error(agreement(classes * 0.9, classes), "probabilities", class = "dualqnet_error")
  expect_error(agreement(classes, classes * 2), "`truth`", class = "dualqnet_error_mastery_value")
  expect_error(agreement(classes, unname(classes)[-1, ]), class = "dualqnet_error_size")
  expect_error(agreement(classes, classes[, 1, drop = FALSE]), "take", class = "dualqnet_error")
  expect_error(agreement(list(), classes), "`estimate`", class = "dualqnet_error_type")
  strangers <- `rownames<-`(classes, c("ann", "bo", "di"))
  expect_error(agreement(classes, strangers), '"di"', class = "dualqnet_error_id")
})

test_that("ids that run from 1 are still ids", {
  sheet <- data.frame(pupil = 1:60, example_responses, row.names = NULL)
  sorted <- fit_npc(sheet, example_q, id = "pupil")
  reversed <- fit_npc(sheet[60:1, ], example_q, id = "pupil")
  table <- data.frame(number = 60:1, predict(reversed, type = "class"), row.names = NULL)
  for (other in list(reversed, table)) {
    expect_identical(agreement(sorted, other)$aar, 1)
    expect_identical(agreement(other, sorted)$aar, 1)
  }
  renumbered <- fit_npc(sheet[60:1, -1], example_q)
  expect_error(agreement(renumbered, sorted), "another order", class = "dualqnet_error_id")
  # A fit without ids pairs with the rows as they came.
  unnamed <- fit_npc(unname(as.matrix(example_responses))[60:1, ], example_q)
  expect_message(rates <- agreement(unnamed, reversed), class = "dualqnet_message_paired")
  expect_identical(rates$aar, 1)
})

test_that("fits to other students, or to renumbered rows, are not paired by position", {
  first <- fit_npc(example_responses[1:30, ], example_q)
  second <- fit_npc(example_responses[31:60, ], example_q)
  expect_error(agreement(first, second), '"S31"', class = "dualqnet_error_id")
  sheet <- data.frame(example_responses, row.names = NULL)
  expect_error(
    agreement(fit_npc(sheet[11:20, ], example_q), fit_npc(sheet[21:30, ], example_q)),
    "other students", class = "dualqnet_error_id"
  )
  expect_error(
    agreement(fit_npc(sheet, example_q), fit_npc(sheet[60:1, ], example_q)),
    "another order", class = "dualqnet_error_id"
  )
})

test_that("ids that a fit only carries along are used, or its order is checked against them", {
  expected <- agreement(fit_npc(example_responses, example_q), example_mastery)
  for (ids in list(rownames(example_responses), 1:60, 60:1)) {
    sheet <- function(x, header, rows = 1:60) {
      as_sheet(`rownames<-`(as.matrix(x), ids)[rows, ], header)
    }
    fit <- fit_npc(sheet(example_responses, "pupil"), example_q)
    expect_identical(agreement(fit, sheet(example_mastery, "pupil", 60:1)), expected)
    expect_identical(agreement(sheet(example_mastery, "pupil", 60:1), fit), expected)
    reversed <- function(header) fit_npc(sheet(example_responses, header, 60:1), example_q)
    expect_identical(agreement(fit, reversed("pupil"))$aar, 1)
    for (other in list(reversed("name"), sheet(example_mastery, "name", 60:1))) {
      expect_error(agreement(fit, other), 'id = "pupil"', class = "dualqnet_error_id")
      expect_error(compare_methods(other, fit), "id = ", class = "dualqnet_error_id")
    }
  }
})

test_that("carried columns that are no ids pass in the same order, and only in that", {
  name <- replace(rownames(example_responses), 1:3, c("Sam", "Sam", ""))
  sheet <- data.frame(name, rank = 60:1, seat = 1:60, example_responses, row.names = NULL)
  fit <- fit_npc(sheet, example_q)
  expect_identical(agreement(fit, unname(predict(fit, type = "class")))$aar, 1)
  named <- function(rows) fit_npc(`rownames<-`(sheet[rows, -(2:3)], NULL), example_q)
  expect_identical(agreement(named(1:60), named(1:60))$aar, 1)
  expect_error(agreement(named(1:60), named(60:1)), "different orders", class = "dualqnet_error_id")
})
