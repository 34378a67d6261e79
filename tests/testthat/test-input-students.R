ids_of <- function(ids) {
  sheet <- as_sheet(small_responses())
  sheet$student <- ids
  rownames(prepare_data(sheet, small_q(), "student")$responses)
}

test_that("round numbers keep their digits, however they are wrapped", {
  numbers <- 1e5 * 1:6
  forms <- list(
    I(numbers), as.list(numbers), factor(numbers), structure(numbers, class = "labelled"),
    matrix(numbers)
  )
  for (ids in forms) {
    expect_identical(ids_of(ids), paste0(1:6, "00000"))
  }
  expect_identical(ids_of(2^53 - 1:6)[1], "9007199254740991")
})

test_that("ids that have been rounded are refused", {
  long <- 1e17 + 1024 * 1:6
  expect_refusal(ids_of(long))
  for (ids in list(2^53 - 0:5, I(-long), as.list(long), sprintf("2.0080%dE+11", 1:6))) {
    expect_error(ids_of(ids), "last digits", class = "dualqnet_error_id")
  }
  named <- `rownames<-`(small_responses(), 1e17 + 1e11 * 1:6)
  expect_error(prepare_data(named, small_q()), "last digits", class = "dualqnet_error_id")
})

test_that("64-bit ids are exact, even in a process that has not loaded bit64", {
  skip_if_not_installed("bit64")
  ids <- paste0("2008010100000000", 11:16)
  expect_identical(ids_of(bit64::as.integer64(ids)), ids)
  skip_if_not_installed("callr")
  sheet <- transform(as_sheet(small_responses()), student = bit64::as.integer64(ids))
  score <- function(sheet, q) rownames(stats::predict(dualqnet::fit_npc(sheet, q, id = "student")))
  expect_identical(callr::r(score, list(sheet[c(1:3, NA, 4:6), ], small_q())), ids)
})
