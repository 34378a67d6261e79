test_that("the example's responses, Q-matrix and mastery line up", {
  expect_identical(names(example_responses), rownames(example_q))
  expect_identical(rownames(example_mastery), rownames(example_responses))
  expect_identical(colnames(example_mastery), colnames(example_q))
  expect_setequal(unlist(example_responses), 0:1)
})

test_that("the paper's matrices and tables equal a separate transcription", {
  printed <- function(name) read.csv(test_path("fixtures", "tao", name))
  reference_matrix <- function(name) as.matrix(printed(name))
  expect_identical(tao_q1, reference_matrix("q1.csv"))
  expect_identical(tao_q2, reference_matrix("q2.csv"))
  expect_identical(interactions_eptt, reference_matrix("interactions_eptt.csv"))
  expect_identical(interactions_frac, reference_matrix("interactions_frac.csv"))
  expect_identical(tao_published, printed("published.csv"))
})

test_that("some item of FRAC needs all the skills of each interaction", {
  shared_skills <- interactions_frac %*% t(edmdata_object("qmatrix_fractions"))
  expect_equal(apply(shared_skills, 1, max), rowSums(interactions_frac))
})
