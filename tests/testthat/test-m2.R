whole <- stored_peers()$cases$whole
m2_of <- function(fit) limited_information(open_fit(fit))

for (source in c("stored", "live")) {
  test_that(paste("M2, its test and RMSEA2 match GDINA:", source), {
    theirs <- peer_results("GDINA", source)
    ranked <- stored_peers()$cases$ranked
    expect_same <- function(fit, expected) {
      found <- m2_of(fit)
      expect_identical(found$why_not, NA_character_)
      expect_within(c(found$m2, found$df), expected[1:2], 0.1)
      expect_within(unlist(found[3:6]), expected[3:6], 0.002)
    }
    for (model in names(theirs$whole)) {
      expect_same(fit_cdm(whole$responses, whole$q, model), theirs$whole[[model]]$m2)
    }
    expect_same(fit_cdm(ranked$responses, ranked$q, "gdina", list(c(1, 2))), theirs$ranked$m2)
  })
}

test_that("on ECPE, M2 is that of GDINA run to convergence", {
  data <- real_data("ecpe")
  found <- m2_of(fit_cdm(data$responses, data$q, "gdina"))
  expect_within(c(found$m2, found$df), c(508.95, 325), 0.05)
})

test_that("parameters that the margins cannot tell apart cost no degrees of freedom", {
  fit <- fit_cdm(whole$responses, whole$q, "acdm")
  # The additive margins see the three skills' correlations, and nothing else of the seven shares.
  expect_equal(m2_of(fit)$df, choose(nrow(whole$q) + 1, 2) - (fit$df - 4))
})

test_that("with booklets, M2 uses the pairs that were seen, and still finds a wrong model", {
  sim <- withr::with_seed(1, simulate_cdm(2000, whole$q, "dina"))
  sim$responses[1:1000, 1:3] <- NA
  sim$responses[1001:2000, 4:5] <- NA
  fit <- fit_cdm(sim$responses, sim$q, "dina")
  found <- m2_of(fit)
  expect_equal(found$df, choose(nrow(sim$q) + 1, 2) - 3 * 2 - fit$df)
  expect_gt(found$p_value, 0.001)
  expect_lt(m2_of(fit_cdm(sim$responses, sim$q, "acdm"))$p_value, 1e-6)
})

test_that("where there is no M2, it is NA with the reason", {
  expect_no_m2 <- function(fit, reason) {
    found <- m2_of(fit)
    expect_named(
      found, c("m2", "df", "p_value", "rmsea2", "rmsea2_lower", "rmsea2_upper", "why_not")
    )
    expect_true(all(is.na(found[1:6])))
    expect_match(found$why_not, reason)
  }
  withr::local_seed(1)
  expect_no_m2(fit_cdm(example_responses, example_q), "Bayesian")
  expect_no_m2(fit_npc(example_responses, example_q), "no model")
  long <- simulate_cdm(50, random_q(101, 2))
  expect_no_m2(long$model, "no students")
  expect_no_m2(fit_cdm(long$responses, long$q, "dina"), "101 items")
  short <- simulate_cdm(200, matrix(1, 3, 1))
  expect_no_m2(fit_cdm(short$responses, short$q, "dina"), "enough parameters")
  other <- fit_cdm(example_responses[1:40, ], example_q, "dina")
  expect_no_m2(as_calibration(other, input_of(example_responses, example_q)), "elsewhere")
})

test_that("RMSEA2's interval inverts the noncentral distribution, however large M2 is", {
  expect_equal(pchisq(500, 325, noncentrality_at(500, 325, 0.05)), 0.05)
  expect_identical(noncentrality_at(300, 325, 0.95), 0)
  expect_equal(noncentrality_at(1e5 + 1, 325, 0.95), noncentrality_at(1e5, 325, 0.95),
               tolerance = 1e-4)
  expect_no_warning(noncentrality_at(1e8, 325, 0.05))
})
