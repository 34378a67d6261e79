test_that("a network that ends far from its teacher is trained again, twice as wide", {
  fit_with <- function(max_gap) {
    control <- dualqnet_control(copies = 1, overall = 0, n_simulated = 1000, max_gap = max_gap)
    dualqnet(example_responses, example_q, control = control)
  }
  once <- fit_with(1)
  twice <- fit_with(0)
  expect_length(once$network$layers[[1]]$bias, 4 + nrow(once$interactions))
  expect_length(twice$network$layers[[1]]$bias, 2 * (4 + nrow(once$interactions)))
  expect_lt(twice$gap, once$gap)
})

test_that("settings are checked", {
  expect_error(dualqnet_control(copies = 0), "copies", class = "dualqnet_error")
  expect_error(dualqnet_control(scorer = "both"), "scorer")
  expect_error(dualqnet_control(n_simulated = 1e12), "n_simulated", class = "dualqnet_error")
  expect_error(dualqnet_control(calibration = list()), "cdm_control", class = "dualqnet_error")
  expect_error(dualqnet(example_responses, example_q, control = list()), class = "dualqnet_error")
})

test_that("of very many interactions, those that most items hold get units", {
  withr::local_seed(1)
  sim <- simulate_cdm(30, random_q(24, 9, max_skills = 3))
  interactions <- random_interactions(400, sim$q)
  loosely <- cdm_control(tolerance = 0.05)
  control <- dualqnet_control(n_simulated = 256, epochs = 1, max_gap = 1, calibration = loosely)
  fit <- suppressWarnings(dualqnet(sim$responses, sim$q, interactions, control = control))
  held <- interaction_q(sim$q, interactions)
  expect_equal(nrow(fit$interactions), 200)
  expect_true(all(colnames(held)[colSums(held) > 0] %in% rownames(fit$interactions)))
  expect_equal(
    fit$network$layers[[1]]$mask[, 4 * (9 + 1:200)], unname(held[, rownames(fit$interactions)])
  )
})
