test_that("answers come back as they went in, for any students", {
  withr::local_seed(1)
  for (n_items in c(1, 16, 17, 70)) {
    responses <- matrix(sample(c(0:1, NA), 9 * n_items, TRUE), 9, dimnames = list(letters[1:9]))
    responses[2, ] <- NA
    observations <- new_observations(responses, data.frame(age = 1:9), cbind(c(1L, rep(NA, 8))))
    expect_identical(response_matrix(observations), unname(responses))
    expect_equal(count_answers(observations), unname(rowSums(!is.na(responses))))

    some <- select_students(observations, c(2L, 1L, 2L))
    expect_identical(response_matrix(some), unname(responses[c(2, 1, 2), , drop = FALSE]))
    expect_identical(some$ids, c("b", "a", "b"))
    expect_identical(some$extra$age, c(2L, 1L, 2L))
    expect_identical(is_informed(some), c(FALSE, TRUE, FALSE))
  }
})

test_that("observations grow with the answers given, and not with the items", {
  size <- function(n_items) {
    responses <- matrix(NA_integer_, 50, n_items)
    responses[, seq(1, n_items, length.out = 10)] <- 1L
    object.size(new_observations(responses))
  }
  expect_identical(size(20000), size(200))
})
