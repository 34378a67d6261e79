test_that("consistency comes from the probabilities that give the accuracy", {
  skills <- tidy(staged_fit(), "skills")
  prob <- staged_fit()$prob
  expect_equal(skills$consistency, unname(colMeans(prob^2 + (1 - prob)^2)))
  for (kind in c("dualqnet", "bayes")) {
    skills <- tidy(class_fit(kind), "skills")
    expect_true(all(skills$consistency < skills$accuracy))
    expect_true(all(skills$consistency > 2 * skills$accuracy - 1))
    expect_equal(glance(class_fit(kind))$consistency, mean(skills$consistency))
  }
})

test_that("a maximum-likelihood calibration does not lend its overconfidence", {
  fit <- dualqnet(class_responses(), example_q, calibration = class_fit("dina"))
  expect_equal(tidy(fit, "skills")$consistency, tidy(class_fit(), "skills")$consistency)
  fit$certainty$consistency <- NULL
  expect_match(glance(fit)$note, "did not record it")
})

test_that("consistency is NA where expected accuracy is", {
  for (kind in c("dina", "npc", "network")) {
    expect_true(all(is.na(tidy(class_fit(kind), "skills")$consistency)))
    expect_identical(glance(class_fit(kind))$consistency, NA_real_)
    expect_match(glance(class_fit(kind))$note, "Consistency is NA for the same reason")
  }
})
