fit <- dualqnet(example_responses, example_q)

test_that("probabilities and classes carry ids and skill names, in input order", {
  names <- list(rownames(example_responses), colnames(example_q))
  expect_identical(dimnames(predict(fit)), names)
  expect_identical(predict(fit, type = "class"), (predict(fit) > 0.5) + 0L)
  expect_identical(predict(fit, example_responses[60:1, ]), predict(fit)[60:1, ])
})

test_that("one student can be scored alone", {
  for (scorer in list(fit, fit$calibration)) {
    expect_identical(predict(scorer, example_responses[7, ]), predict(scorer)[7, , drop = FALSE])
  }
})

test_that("a misspelt argument or type is an error", {
  expect_error(predict(fit, new_data = example_responses), "new_data")
  expect_error(predict(fit, type = "link"), "must be one of")
})

test_that("a saved fit predicts the same in a new R process", {
  skip_if_not_installed("callr")
  file <- withr::local_tempfile()
  saveRDS(fit, file)
  elsewhere <- callr::r(args = list(file), function(file) {
    library(dualqnet)
    predict(readRDS(file), example_responses)
  })
  expect_identical(elsewhere, predict(fit))
})

test_that("a student with no answers gets the group's rates from every fit", {
  for (kind in fit_kinds) {
    prob <- predict(class_fit(kind))
    expect_equal(prob[5, ], colMeans(prob[-5, ]), tolerance = 1e-4)
    expect_equal(predict(class_fit(kind), rep(NA, 20))[1, ], prob[5, ], tolerance = 1e-4)
  }
})

test_that("a type in the place of new data is pointed out", {
  expect_error(predict(fit, "class"), 'type = "class"', class = "dualqnet_error_argument")
})

test_that("a fit that has lost a part is called damaged", {
  damage <- list(
    dualqnet = c("method", "calibration", "certainty", "network"),
    bayes = c("certainty", "model"),
    npc = "classifier"
  )
  for (kind in names(damage)) {
    for (part in damage[[kind]]) {
      broken <- class_fit(kind)
      broken[[part]] <- list(1)
      expect_error(predict(broken, example_responses), class = "dualqnet_error_damaged_fit")
    }
  }
})

test_that("unnamed answers are refused where the sheet and Q disagreed on the order", {
  reversed <- fit_npc(example_responses[20:1], example_q)
  answers <- unlist(example_responses[2, 20:1])
  expect_identical(predict(reversed, answers)[1, ], predict(reversed)[2, ])
  expect_error(predict(reversed, unname(answers)), class = "dualqnet_error_item_names")
})

test_that("the chance of success is given for every item, answered or not", {
  expect_identical(predict(fit, type = "response"), fitted(fit))
  expect_equal(predict(fit, example_responses[9:7, ], "response"), fitted(fit)[9:7, ])
  halves <- example_responses[1:2, ]
  halves[] <- rbind(rep(c(1, NA), each = 10), rep(c(0, NA), each = 10))
  chances <- predict(fit, halves, "response")
  expect_true(all(chances[1, 11:20] > chances[2, 11:20]))
  expect_error(predict(class_fit("npc"), type = "response"), class = "dualqnet_error_no_model")
})

test_that("new data may name only some items, and nothing that the fit does not know", {
  sheet <- data.frame(as_sheet(example_responses[1:40, ]), class = c("a", "b"))
  fit <- fit_cdm(sheet, example_q, "dina", id = "student")
  some <- c("item18", "item02", "item07")
  blanked <- sheet
  blanked[setdiff(rownames(example_q), some)] <- NA
  blanked$item02[3] <- NA
  subset <- blanked[c("class", some, "student")]
  expect_identical(augment(fit, subset), augment(fit, blanked))
  expect_identical(c(predict(fit, unlist(subset[1, some]))), c(predict(fit, blanked[1, ])))
  expect_error(predict(fit, c(item01 = 1, itme02 = 0)), "itme", class = "dualqnet_error_item_names")
  expect_error(predict(fit, c(item01 = 1, item01 = 0)), class = "dualqnet_error_repeated_item")
  expect_error(predict(fit, c(item01 = 1, 0)), class = "dualqnet_error_item_names")

  nameless <- as.data.frame(unname(as.matrix(example_responses[1:40, ])))
  fit <- fit_npc(nameless, unname(example_q))
  expect_message(predict(fit, nameless[1:19]), "V20", class = "dualqnet_message_absent")
})
