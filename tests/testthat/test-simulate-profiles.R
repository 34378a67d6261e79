shares_among <- function(mastery, profiles) {
  as.vector(table(factor(profile_names(mastery), rownames(profiles)))) / nrow(mastery)
}

test_that("profile shares match a direct draw from Equations 19 and 20", {
  withr::local_seed(1)
  scores <- matrix(stats::rnorm(6e5), ncol = 3) %*% chol(0.5 + diag(0.5, 3))
  direct <- 1 * sweep(scores, 2, stats::qnorm(1:3 / 4), ">=")
  sim <- simulate_cdm(1e5, tao_q1)
  profiles <- permissible_profiles(NULL, colnames(tao_q1))
  theory <- drop(sim$model$model$population$values)

  expect_equal(unname(colSums(theory * profiles)), 1 - 1:3 / 4)
  expect_lt(max(abs(shares_among(direct, profiles) - theory)), 0.004)
  expect_lt(max(abs(shares_among(sim$mastery, profiles) - theory)), 0.005)
})

test_that("64 skills keep their mastery rates and their correlation", {
  withr::local_seed(1)
  sim <- simulate_cdm(2e4, diag(64), correlation = 0.5, thresholds = 0)
  expect_false(lists_profiles(sim$model$model))
  expect_lt(max(abs(colMeans(sim$mastery) - 0.5)), 0.015)
  # Halves of a bivariate normal correlate by 2 asin(r) / pi.
  expect_equal(mean(stats::cor(sim$mastery)[upper.tri(diag(64))]), 1 / 3, tolerance = 0.04)
})

test_that("no student breaks the hierarchy", {
  withr::local_seed(1)
  q <- reduced_q("convergent")
  profiles <- permissible_profiles("convergent")
  uniform <- simulate_cdm(2e4, q, profiles = "uniform", hierarchy = "convergent")
  expect_lt(max(abs(shares_among(uniform$mastery, profiles) - 1 / 12)), 0.008)
  normal <- simulate_cdm(1000, q, hierarchy = "convergent")
  expect_true(all(profile_names(normal$mastery) %in% rownames(profiles)))
  many <- simulate_cdm(1000, diag(30), hierarchy = 1 ~ 20)$mastery
  expect_true(all(many[, 1] <= many[, 20]))
})

test_that("shares and profiles may be given", {
  withr::local_seed(1)
  sim <- simulate_cdm(100, diag(2), profiles = c("11" = 1, "10" = 0, "01" = 3, "00" = 0))
  expect_equal(drop(sim$model$model$population$values), c(0, 0, 0.75, 0.25))

  given <- tao_q1[, 3:1]
  sim <- simulate_cdm(10, tao_q1, guess = 0, slip = 0, profiles = given)
  expect_equal(sim$mastery, tao_q1, ignore_attr = TRUE)
  expect_equal(sim$responses, ideal_responses(given, tao_q1), ignore_attr = TRUE)

  wide <- rbind(0, 1, c(1, rep(0, 19)), c(1, rep(0, 19)))
  sim <- simulate_cdm(4, diag(20), profiles = wide, hierarchy = 2 ~ 1)
  expect_equal(colMeans(matrix(sim$model$model$population$values, 16))[1:3], c(3 / 4, 1 / 3, 1 / 4))
})

test_that("profiles that do not fit are refused", {
  expect_error(simulate_cdm(3, tao_q1, profiles = tao_q1), class = "dualqnet_error_size")
  expect_error(simulate_cdm(10, tao_q1, profiles = tao_q1, hierarchy = 2 ~ 1), "prerequisites")
  expect_error(simulate_cdm(3, tao_q1, profiles = "flat"), class = "dualqnet_error_argument")
  expect_error(simulate_cdm(3, tao_q1, profiles = 1:3), class = "dualqnet_error_size")
  expect_error(simulate_cdm(3, tao_q1, profiles = "uniform", correlation = 0.9), "normal")
  expect_error(simulate_cdm(3, tao_q1, correlation = 1), class = "dualqnet_error_argument")
})

test_that("shares are refused where the hierarchy lists its profiles in another order", {
  shares <- c(0, 1, 0, 0, 0)
  reordered <- skill_hierarchy(a2 + a1 ~ a3)
  expect_error(
    simulate_cdm(5, tao_q1, profiles = shares, hierarchy = reordered),
    class = "dualqnet_error_skill_names"
  )
  hierarchy <- skill_hierarchy(reordered, skills = colnames(tao_q1))
  sim <- simulate_cdm(5, tao_q1, profiles = shares, hierarchy = hierarchy)
  expect_identical(sim$mastery[1, ], permissible_profiles(hierarchy)[2, ])
})
