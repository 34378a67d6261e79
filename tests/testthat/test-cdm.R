gaps <- stored_peers()$cases$gaps

deviance_of <- function(fit) -2 * as.numeric(logLik(fit))

expect_same_fit <- function(fit, theirs) {
  testthat::expect_equal(attr(logLik(fit), "df"), theirs$df, ignore_attr = TRUE)
  testthat::expect_lt(abs(deviance_of(fit) - theirs$deviance), 0.05)
  testthat::expect_lt(max(abs(predict(fit) - theirs$prob)), 0.01)
}

for (source in c("stored", "live")) {
  test_that(paste("every model matches GDINA, with gaps and a hierarchy:", source), {
    theirs <- peer_results("GDINA", source)
    fits <- lapply(rlang::set_names(em_models), function(m) fit_cdm(gaps$responses, gaps$q, m))
    ranked <- stored_peers()$cases$ranked
    fits$ranked <- fit_cdm(ranked$responses, ranked$q, "gdina", hierarchy = list(c(1, 2)))
    for (name in names(fits)) {
      expect_same_fit(fits[[name]], theirs[[name]])
      expect_within(coef(fits[[name]])$estimate, theirs[[name]]$success, 0.01)
    }
    expect_within(coef(fits$gdina, "effects")$estimate, theirs$gdina$effects, 0.01)
    for (name in c("acdm", "rrum", "llm")) {
      expect_within(coef(fits[[name]], "effects")$estimate, theirs[[name]]$effects, 0.01)
    }
  })

  test_that(paste("the models with a closed-form M-step match CDM:", source), {
    theirs <- peer_results("CDM", source)
    for (model in names(theirs)) {
      expect_same_fit(fit_cdm(gaps$responses, gaps$q, model), theirs[[model]])
    }
  })
}

test_that("on real data the parameters are as many as GDINA's, and the deviance no worse", {
  theirs <- read.csv(reference_file("gdina", "fits.csv"))
  expect_identical(nrow(theirs), 12L)
  for (row in split(theirs, seq_len(12))) {
    data <- real_data(row$data)
    fit <- fit_cdm(data$responses, data$q, row$model)
    expect_identical(attr(logLik(fit), "df"), row$parameters)
    expect_lte(deviance_of(fit), row$deviance + 0.5)
  }
})

test_that("on real data, DINA's probabilities are those of GDINA's defaults", {
  for (name in c("eptt", "frac", "ecpe")) {
    theirs <- function(part) read.csv(reference_file("gdina", paste0(name, "_dina_", part, ".csv")))
    data <- real_data(name)
    fit <- fit_cdm(data$responses, data$q, "dina")
    expect_within(coef(fit)$estimate, theirs("items")$p, 0.01)
    # Those defaults stop while a few students' probabilities still have 0.07 to go.
    expect_lt(mean(abs(predict(fit) - as.matrix(theirs("mastery")))), 0.01)
  }
})

test_that("when GDINA goes on to the maximum, every student's probabilities agree", {
  data <- real_data("eptt")
  theirs <- quiet_gdina(data$responses, data$q, "DINA", control = list(conv.crit = 1e-7))
  fit <- fit_cdm(data$responses, data$q, "dina")
  expect_within(predict(fit), GDINA::personparm(theirs, "mp"), 0.001)
})

test_that("profiles that the items cannot tell apart keep equal shares", {
  q <- cbind(a = rep(1, 6), b = rep(0:1, 3))
  responses <- withr::with_seed(1, simulate_cdm(200, q))$responses
  shares <- coef(fit_cdm(responses, q, "dina"), "shares")
  expect_identical(shares$profile[c(1, 3)], c("00", "01"))
  expect_identical(shares$estimate[1], shares$estimate[3])
  expect_gt(shares$estimate[1], 0.05)
})

test_that("a fit depends on neither row order, threads nor R's random numbers", {
  # Enough distinct rows for the E-step to run in blocks.
  sim <- withr::with_seed(1, simulate_cdm(8500, tao_q2, missing_rate = 0.05))
  control <- cdm_control(starts = 2, tolerance = 1e-3)
  withr::local_seed(2)
  before <- .Random.seed
  fit <- fit_cdm(sim$responses, sim$q, "gdina", control = control)
  expect_identical(.Random.seed, before)
  withr::local_options(dualqnet.threads = 1)
  reversed <- fit_cdm(sim$responses[8500:1, ], sim$q, "gdina", control = control)
  expect_identical(reversed$model, fit$model)
  expect_identical(unname(predict(reversed)[8500:1, ]), unname(predict(fit)))
})

test_that("restarts find a higher maximum, and skills keep their meaning", {
  withr::local_seed(4)
  gains <- replicate(5, {
    sim <- simulate_cdm(150, tao_q2, "gdina", c(0.15, 0.3), c(0.15, 0.3))
    once <- fit_cdm(sim$responses, sim$q, "gdina", control = cdm_control(starts = 1))
    best <- fit_cdm(sim$responses, sim$q, "gdina")
    expect_gt(min(diag(cor(predict(best), sim$mastery))), 0.2)
    deviance_of(once) - deviance_of(best)
  })
  expect_gte(min(gains), 0)
  expect_gt(mean(gains), 1)
})

test_that("a skill that cannot be turned the right way round is named", {
  sim <- withr::with_seed(1, simulate_cdm(300, cbind(a = rep(1, 9)), guess = 0.1, slip = 0.1))
  # The items of b are scored backwards, and the hierarchy forbids a swap.
  responses <- cbind(sim$responses[, 1:6], 1 - sim$responses[, 7:9])
  q <- cbind(a = rep(1:0, c(6, 3)), b = rep(0:1, c(6, 3)))
  expect_warning(
    fit_cdm(responses, q, "dina", skill_hierarchy(b ~ a)),
    '"b"',
    class = "dualqnet_warning_reversed_skill"
  )
})

test_that("a fit that has not converged says so", {
  expect_warning(
    fit <- fit_cdm(gaps$responses, gaps$q, "gdina", control = cdm_control(max_iterations = 3)),
    "after 3 iterations",
    class = "dualqnet_warning_convergence"
  )
  expect_false(fit$converged)
  expect_true(fit_cdm(gaps$responses, gaps$q, "gdina")$converged)
})

test_that("degenerate classes give probabilities, and no answers give the population's rates", {
  responses <- gaps$responses[1:40, ]
  responses[, 1] <- NA
  responses[, 2] <- 1
  responses[3, ] <- NA
  for (model in em_models) {
    fit <- fit_cdm(responses, gaps$q, model)
    shares <- coef(fit, "shares")
    rates <- drop(shares$estimate %*% permissible_profiles(NULL, colnames(gaps$q)))
    expect_equal(predict(fit)[3, ], rates)
    expect_equal(predict(fit, responses[5, ])[1, ], predict(fit)[5, ])
    for (tiny in list(responses[1, , drop = FALSE], 0 * is.na(responses), responses^0)) {
      prob <- predict(suppressWarnings(fit_cdm(tiny, gaps$q, model)))
      expect_true(all(prob >= 0 & prob <= 1))
    }
  }
})

test_that("bad settings and too many profiles are refused", {
  expect_error(cdm_control(starts = 0), "starts", class = "dualqnet_error_argument")
  expect_error(cdm_control(tolerance = -1), "tolerance", class = "dualqnet_error_argument")
  expect_error(cdm_control(max_iterations = 1.5), "max_it", class = "dualqnet_error_argument")
  expect_error(cdm_control(seed = NA), "seed", class = "dualqnet_error_argument")
  expect_error(
    fit_cdm(gaps$responses, gaps$q, control = list(starts = 1)), "cdm_control",
    class = "dualqnet_error_argument"
  )
  expect_error(fit_cdm(diag(16), diag(16), "dina"), "bayes", class = "dualqnet_error_limit")
})
