small_mastery <- function() {
  values <- c(1L, 0L, 1L, 0L, 0L, 1L, 0L, 0L, 1L, 0L, 1L, 1L, 1L, 0L, 1L, 1L, 0L, 0L)
  matrix(values, 6, dimnames = list(rownames(small_responses()), colnames(small_q())))
}

test_that("mastery lines up by name, or by position when no name is shared", {
  data <- prepare_data(small_responses(), small_q())
  mastery <- small_mastery()
  expect_identical(prepare_mastery(mastery[6:1, 3:1], data), mastery)
  expect_identical(prepare_mastery(data.frame(as_sheet(mastery))[6:1, 4:1], data), mastery)
  expect_identical(prepare_mastery(unname(mastery) == 1, data), mastery)
  expect_identical(prepare_mastery(`colnames<-`(mastery, c("A1", "A2", "A3")), data), mastery)
  expect_identical(prepare_mastery(rbind(mastery, Eve = 1), data), mastery)
})

test_that("labels may cover some students only where that is allowed", {
  data <- prepare_data(small_responses(), small_q())
  partial <- small_mastery()
  partial[-c(2, 5), ] <- NA
  expect_identical(prepare_mastery(partial[c(5, 2), ], data, allow_na = TRUE), partial)
  expect_refusal(prepare_mastery(partial, data))
  expect_refusal(prepare_mastery(rbind(partial[1:2, ], Eve = 1), data, allow_na = TRUE))
})

test_that("row numbers left by subsetting are not taken for ids", {
  data <- prepare_data(unname(small_responses()), small_q())
  numbered <- function(rows) prepare_mastery(`rownames<-`(small_mastery(), rows), data)
  expect_message(mastery <- numbered(c(9, 2, 30, 1, 8, 7)), class = "dualqnet_message_paired")
  expect_identical(unname(mastery), unname(small_mastery()))
  expect_refusal(numbered(6:1))
})

test_that("faulty mastery is refused", {
  data <- prepare_data(small_responses(), small_q())
  expect_refusal(prepare_mastery(replace(small_mastery(), 8, 0.7), data))
  expect_refusal(prepare_mastery(small_mastery()[, 1:2], data))
  expect_refusal(prepare_mastery(unname(small_mastery())[, 1:2], data))
  expect_refusal(prepare_mastery(unname(small_mastery())[1:4, ], data))
})

test_that("labels of other students are refused, and numbered rows are not", {
  data <- prepare_data(small_responses(), small_q())
  named <- function(ids) `rownames<-`(small_mastery(), ids)
  expect_error(prepare_mastery(named(month.name[1:6]), data), "other students")
  expect_identical(prepare_mastery(named(paste("Examinee", 1:6)), data), small_mastery())
  expect_identical(suppressMessages(prepare_mastery(named(11:16), data)), small_mastery())
})

test_that("ids that both tables have are used even if `id` was not named", {
  for (ids in list(rownames(small_responses()), 6:1, 1001:1006)) {
    sheet <- function(x, header) `[[<-`(as_sheet(x, header), header, value = ids)
    data <- prepare_data(sheet(small_responses(), "pupil"), small_q())
    labels <- function(header) `rownames<-`(sheet(small_mastery(), header)[c(2:6, 1), ], NULL)
    expect_identical(unname(prepare_mastery(labels("Pupil"), data)), unname(small_mastery()))
    expect_error(prepare_mastery(labels("name"), data), 'id = "pupil"', class = "dualqnet_error_id")
  }
  data <- prepare_data(as_sheet(small_responses()), small_q())
  expect_error(prepare_mastery(small_mastery()[6:1, ], data), class = "dualqnet_error_id")
  in_order <- suppressMessages(prepare_mastery(small_mastery(), data))
  expect_identical(unname(in_order), unname(small_mastery()))
})

test_that("other students are refused, whatever their ids look like and wherever they are", {
  pairs <- list(
    list(paste0("7A-", 1:6), paste0("7B-", 1:6)), list(101:106, 201:206),
    list(month.name[1:6], paste0("S0", 1:6))
  )
  for (ids in pairs) {
    data <- prepare_data(as_sheet(`rownames<-`(small_responses(), ids[[1]])), small_q(), "student")
    labels <- `rownames<-`(small_mastery(), ids[[2]])
    for (form in list(labels, as_sheet(labels), as_sheet(labels, "name"))) {
      expect_error(prepare_mastery(form, data), "other students", class = "dualqnet_error_id")
    }
  }
})

test_that("labels without ids may be subset along with responses that have them", {
  rows <- c(5, 2, 6)
  sheet <- transform(as_sheet(small_responses()), student = 1001:1006)
  data <- prepare_data(sheet[rows, ], small_q(), "student")
  labels <- data.frame(small_mastery(), row.names = NULL)[rows, ]
  expect_message(mastery <- prepare_mastery(labels, data), class = "dualqnet_message_paired")
  expect_identical(unname(mastery), unname(small_mastery()[rows, ]))
})

test_that("skills under other names are refused", {
  data <- prepare_data(small_responses(), small_q())
  for (names in list(paste("no", colnames(small_q())), c("sum", "simplify", "convert"))) {
    labels <- `colnames<-`(small_mastery(), names)
    expect_error(prepare_mastery(labels, data), class = "dualqnet_error_skill_names")
  }
})

test_that("labels may list the known masters only", {
  masters <- replace(example_mastery, example_mastery == 0, NA)
  data <- prepare_data(example_responses, example_q)
  expect_message(
    labels <- prepare_mastery(masters, data, allow_na = TRUE),
    class = "dualqnet_message_one_sided"
  )
  expect_equal(labels, as.matrix(masters))
})

test_that("a column of totals is not taken for forgotten ids", {
  sheet <- data.frame(small_responses(), total = c(3, 1, 5, 0, 2, 3), row.names = NULL)
  labels <- data.frame(number = 1:6, small_mastery(), row.names = NULL)
  mastery <- prepare_mastery(labels, prepare_data(sheet, small_q()))
  expect_identical(unname(mastery), unname(small_mastery()))
})
