q <- rbind(first = c(a = 0L, b = 1L, c = 0L), second = c(1L, 1L, 1L))

test_that("cells count an item's own skills in binary", {
  test <- new_test(q, prepare_hierarchy(NULL, colnames(q)))
  expect_identical(end_cells(test), list(none = c(1L, 3L), all = c(2L, 10L)))
  expect_identical(find_cells(test, rbind(c(1L, 0L, 1L), c(0L, 1L, 1L))), rbind(1:2, 8:9))
})

test_that("patterns are listed in GDINA's order, without those that a hierarchy rules out", {
  labels <- function(hierarchy) {
    cell_labels(list_cells(new_test(q, prepare_hierarchy(hierarchy, colnames(q)))), q)
  }
  expect_identical(
    labels(NULL)$pattern,
    c("0", "1", "000", "100", "010", "001", "110", "101", "011", "111")
  )
  expect_identical(
    labels(skill_hierarchy(b ~ a, c ~ b))$skills,
    c("(none)", "b", "(none)", "a", "a, b", "a, b, c")
  )
})
