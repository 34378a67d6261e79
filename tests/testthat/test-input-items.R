test_that("other columns are carried along when Q names the items", {
  sheet <- cbind(as_sheet(small_responses()), sex = factor(c("f", "m")), total = 11:16)
  data <- prepare_data(sheet[8:1], small_q(), id = "student")
  expect_clean(data)
  expect_identical(data$extra, sheet[c("total", "sex")])
})

test_that("a spare 0/1 column is mentioned, or refused if named like the items", {
  expect_message(
    prepare_data(cbind(small_responses(), girl = 0:1), small_q()), "girl",
    class = "dualqnet_message_carried"
  )
  expect_refusal(prepare_data(small_responses(), small_q()[-5, ]))
})

test_that("items pair by position only without names, or in a proven order", {
  responses <- `colnames<-`(small_responses(), letters[1:5])
  expect_message(data <- prepare_data(responses, small_q()), class = "dualqnet_message_paired")
  expect_clean(data, responses, `rownames<-`(small_q(), letters[1:5]))
  expect_clean(prepare_data(`colnames<-`(responses, NULL), small_q()))
  colnames(responses)[1:3] <- paste("Q", 1:3)
  expect_refusal(prepare_data(responses, small_q()))
  expect_refusal(prepare_data(`colnames<-`(responses, paste0("item", 5:1)), small_q()))
})

test_that("the wrong number of columns is explained", {
  q <- unname(small_q())
  expect_refusal(prepare_data(small_responses(), q[-1, ]))
  expect_refusal(prepare_data(as_sheet(small_responses()), q))
  expect_refusal(prepare_data(t(small_responses()[-4, ][c(1:5, 1:2), ]), small_q()))
})

test_that("an empty column with a name is an item that nobody saw", {
  responses <- small_responses()
  responses[, 2] <- NA
  sheet <- cbind(as_sheet(responses), X = NA, notes = "")
  expect_clean(prepare_data(sheet, small_q(), id = "student"), responses)
  expect_clean(prepare_data(sheet, `rownames<-`(small_q(), NULL), id = "student"), responses)
})

test_that("a repeated item is found however the reader renamed it", {
  twice <- small_responses()[, c(1:5, 2)]
  expect_refusal(prepare_data(twice, small_q()))
  expect_error(prepare_data(data.frame(twice), small_q()), class = "dualqnet_error_repeated_item")
  colnames(twice)[c(2, 6)] <- c("Q 2...2", "Q 2...6")
  expect_error(prepare_data(twice, small_q()), class = "dualqnet_error_repeated_item")
})

test_that("decorated headers pair only in the order of their numbers, in new data too", {
  headers <- function(format) `colnames<-`(small_responses(), sprintf(format, 1:5))
  responses <- headers("Q %d [2 pts]")
  expect_identical(suppressMessages(prepare_data(responses, small_q()))$responses, responses)
  expect_error(prepare_data(responses, small_q()[5:1, ]), class = "dualqnet_error_item_names")
  blueprint <- prepare_data(small_responses(), small_q())$blueprint
  conform <- function(x) suppressMessages(prepare_newdata(x, blueprint))$responses
  expect_identical(conform(headers("2027 Q %d")), small_responses())
  expect_error(conform(headers("2027 Q %d")[, 5:1]), class = "dualqnet_error_item_names")
})

test_that("names in words need the same names, unless the other side was given none", {
  worded <- `colnames<-`(small_responses(), month.name[1:5])
  counted <- `rownames<-`(small_q(), paste0("item", 1:5))
  expect_error(prepare_data(worded, counted), class = "dualqnet_error_item_names")
  named <- prepare_data(unname(worded), counted)$blueprint
  expect_error(prepare_newdata(worded, named), class = "dualqnet_error_item_names")
  unnamed <- prepare_data(unname(worded), unname(counted))$blueprint
  # Fits in format 1 do not record whether they were given names.
  for (blueprint in list(unnamed, unnamed[names(unnamed) != "was_named"])) {
    expect_identical(unname(prepare_newdata(worded, blueprint)$responses), unname(worded))
  }
})
