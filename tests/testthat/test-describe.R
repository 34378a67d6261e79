test_that("rates are mean probabilities, and poor skills are those below the bound", {
  expect_equal(skill_table(class_fit())$rate, unname(colMeans(predict(class_fit()))))
  expect_identical(poorly_measured(skill_table(staged_fit())), "mixed numbers")
})

test_that("intervals are the sampler's, cover the true rates, and narrow with more students", {
  withr::local_seed(1)
  widths <- vapply(c(50, 2000), function(n) {
    truth <- simulate_cdm(n, example_q, guess = 0.15, slip = 0.15)
    fit <- fit_cdm(truth$responses, example_q)
    skills <- skill_table(fit)
    expect_equal(cbind(skills$lower, skills$upper), unname(fit$certainty$rate_interval))
    rates <- colMeans(truth$mastery)
    expect_gte(sum(skills$lower <= rates & rates <= skills$upper), 3)
    mean(skills$upper - skills$lower)
  }, 0)
  expect_lt(widths[2], widths[1] / 2)
})

test_that("profiles are counted among students who answered", {
  expected <- data.frame(
    profile = c("110", "100", "011", "111"), n_students = c(2L, 1L, 1L, 1L),
    share = c(2, 1, 1, 1) / 5
  )
  expect_identical(profile_table(staged_fit()), expected)
})

test_that("students are picked by id, and by position only if no id is a number", {
  expect_identical(pick(2, c("Ana", "Bo"), "student", "students", NULL), 2L)
  expect_identical(pick(c(100000, 7), c("7", "100000"), "student", "students", NULL), 2:1)
  expect_refusal(pick(1, c("7", "8"), "student", "students", NULL))
  expect_refusal(pick(character(), "7", "student", "students", NULL))
})
