sheet <- data.frame(name = rownames(example_responses), example_responses, row.names = NULL)
shuffled <- c(31:60, 1:30)

test_that("`data` keeps its rows and columns, and gains its students' results", {
  fit <- fit_cdm(sheet, example_q, "dina", id = "name")
  roster <- data.frame(name = sheet$name, age = 1:60)[shuffled, ]
  found <- augment(fit, data = roster)
  expect_identical(found$age, roster$age)
  expect_identical(found[-2], `rownames<-`(augment(fit)[shuffled, ], NULL))
  expect_identical(augment(fit, data = sheet)[names(sheet)], sheet)

  by_row_names <- fit_cdm(example_responses, example_q, "dina")
  found <- augment(by_row_names, data = as.matrix(example_responses)[shuffled, ])
  expect_identical(found$.student, sheet$name[shuffled])
  expect_identical(found$.prob_add, unname(predict(by_row_names)[shuffled, "add"]))
})

test_that("`data` about other students, or in an unknown order, is refused", {
  fit <- fit_cdm(sheet, example_q, "dina", id = "name")
  expect_error(augment(fit, data = sheet[-1, ]), "S01", class = "dualqnet_error")
  expect_error(augment(fit, sheet, data = sheet), "not both", class = "dualqnet_error_argument")
  expect_error(augment(fit, data = "sheet"), class = "dualqnet_error_argument")

  without_ids <- fit_cdm(sheet, example_q, "dina")
  expect_identical(augment(without_ids, data = sheet["name"]), augment(without_ids))
  resorted <- `rownames<-`(sheet[shuffled, ], NULL)
  for (data in list(resorted["name"], resorted[-1])) {
    expect_error(augment(without_ids, data = data), class = "dualqnet_error_id")
  }
})
