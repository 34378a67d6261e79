test_that("the paper's training rows keep the students and lift rare profiles", {
  withr::local_seed(1)
  sim <- simulate_cdm(500, tao_q1)
  padded <- pad_students(sim, sim$q)
  expect_identical(padded$responses[1:500, ], sim$responses)
  ideal <- ideal_responses(padded$mastery[501:550, ], sim$q)
  expect_equal(unname(padded$responses[501:550, ]), unname(ideal))
  counts <- table(profile_names(padded$mastery))
  expect_equal(min(counts), floor(0.3 * max(counts)))
})

test_that("the teacher is the model that suits the sample", {
  withr::local_seed(1)
  for (model in c("dina", "gdina")) {
    sim <- simulate_cdm(1000, tao_q1, model, 0.1, 0.1)
    expect_identical(best_aic(sim$responses, sim$q, NULL)$method, model)
  }
})

test_that("networks learn under every protocol", {
  clean <- function(n) simulate_cdm(n, tao_q1, guess = 0.05, slip = 0.05)
  study <- seeded_study(clean, c("mlp", "ann", "dual"), 100, 1, study_protocols)
  expect_gt(min(study$aar), 0.9)
})
