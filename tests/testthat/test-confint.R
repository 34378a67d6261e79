gaps <- stored_peers()$cases$gaps
errors_of <- function(fit, ...) unname(sqrt(diag(suppressWarnings(vcov(fit, ...)))))

for (source in c("stored", "live")) {
  test_that(paste("standard errors match GDINA's complete ones, with gaps:", source), {
    theirs <- peer_results("GDINA", source)
    expect_same <- function(ours, expected) {
      known <- !is.na(ours)
      expect_gt(mean(known), 0.8)
      expect_within(ours[known] / expected[known], rep(1, sum(known)), 0.01)
    }
    for (model in em_models) {
      fit <- fit_cdm(gaps$responses, gaps$q, model)
      expect_same(errors_of(fit), theirs[[model]]$success_se)
      if (!model %in% c("dina", "dino")) {
        expect_same(errors_of(fit, type = "effects"), theirs[[model]]$effects_se)
      }
    }
    ranked <- stored_peers()$cases$ranked
    fit <- fit_cdm(ranked$responses, ranked$q, "gdina", list(c(1, 2)))
    expect_same(errors_of(fit), theirs$ranked$success_se)
  })
}

test_that("confint(), vcov() and tidy() tell one story", {
  fit <- fit_cdm(gaps$responses, gaps$q, "dina")
  table <- tidy(fit, conf.int = TRUE, conf.level = 0.9)
  ends <- suppressWarnings(confint(fit, level = 0.9))
  expect_identical(table[1:4], coef(fit))
  expect_identical(colnames(ends), c("5 %", "95 %"))
  expect_equal(unname(ends), cbind(table$conf.low, table$conf.high))
  expect_equal(table$std.error, errors_of(fit))
  expect_equal(table$conf.high, pmin(table$estimate + qnorm(0.95) * table$std.error, 1))

  both <- c("item1:0", "item1:1")
  rates <- suppressWarnings(vcov(fit, type = "guess_slip"))[c("item1:guess", "item1:slip"), 1:2]
  success <- suppressWarnings(vcov(fit))[both, both]
  expect_equal(unname(rates), unname(success) * rbind(c(1, -1), c(-1, 1)))
  expect_equal(confint(fit, "item1:slip", type = "guess_slip")[1], 1 - confint(fit, both[2])[2])
  expect_identical(confint(fit, "item1"), confint(fit, 1:2))
})

test_that("Bayesian intervals come from the draws, also through a dualqnet() fit", {
  fit <- dualqnet(example_responses, example_q)
  draws <- fit$calibration$model$success[1, ]
  table <- tidy(fit, conf.int = TRUE)
  expect_equal(table$std.error, table$sd)
  expect_equal(errors_of(fit, type = "effects"), coef(fit, "effects")$sd)
  ends <- confint(fit, 1, level = 0.8)
  expect_within(c(mean(draws < ends[1]), mean(draws > ends[2])), c(0.1, 0.1), 0.02)
  expect_true(all(table$conf.low > 0 & table$conf.low < table$conf.high & table$conf.high < 1))
})

test_that("a parameter on its bound, fixed or unidentified is NA, with the reason", {
  responses <- gaps$responses
  responses[, 1] <- responses[, 1] * (rowMeans(responses, na.rm = TRUE) > 0.7)
  fit <- fit_cdm(responses, gaps$q, "dina")
  table <- tidy(fit, conf.int = TRUE)
  expect_match(table$note[1], "on its bound")
  expect_identical(is.na(table$conf.low), !is.na(table$note))
  expect_warning(confint(fit), "item1:0", class = "dualqnet_warning_no_interval")
  expect_no_warning(confint(fit, "item1:1"))
  expect_warning(vcov(fit, type = "effects"), "fixes it at 0")

  # One item cannot tell its own errors from its skill's rate.
  q <- cbind(a = c(rep(1, 6), 0), b = c(rep(0, 6), 1))
  sim <- withr::with_seed(1, simulate_cdm(1000, q))
  notes <- tidy(fit_cdm(sim$responses, q, "dina"), conf.int = TRUE)$note
  expect_identical(grepl("not identified", notes), rep(c(FALSE, TRUE), c(12, 2)))

  small <- tidy(fit_cdm(example_responses[1:30, ], example_q, "gdina"), conf.int = TRUE)
  expect_match(small$note, "as many parameters as students", all = FALSE)
  expect_true(all(is.na(small$std.error)))
})

test_that("users' names stay text in the warning", {
  expect_warning(warn_no_interval("{stop()}:0", "Why."), "{stop()}:0", fixed = TRUE)
})

test_that("fits without uncertainty, and problems too large, are refused", {
  sim <- withr::with_seed(1, simulate_cdm(20, random_q(24, 12)))
  expect_error(confint(sim$model), "no students", class = "dualqnet_error_no_uncertainty")
  npc <- fit_npc(example_responses, example_q)
  expect_error(tidy(npc, conf.int = TRUE), "no model", class = "dualqnet_error_no_uncertainty")
  expect_error(confint(npc), "no model", class = "dualqnet_error_no_uncertainty")
  brief <- cdm_control(starts = 1, max_iterations = 2)
  wide <- suppressWarnings(fit_cdm(sim$responses, sim$q, "dina", control = brief))
  expect_error(vcov(wide), "2,500", class = "dualqnet_error_limit")
  expect_match(limited_information(wide)$why_not, "at most 2500")
})

test_that("wrong or idle arguments are errors", {
  fit <- fit_cdm(gaps$responses, gaps$q, "dina")
  expect_refused <- function(code) expect_error(code, class = "dualqnet_error_argument")
  expect_refused(confint(fit, level = 95))
  expect_refused(confint(fit, level = 1))
  expect_refused(confint(fit, "nothing"))
  expect_refused(confint(fit, 0))
  expect_refused(tidy(fit, conf.level = 0.9))
  expect_refused(tidy(fit, "skills", conf.int = TRUE))
  expect_error(vcov(fit, "effects"), class = "rlib_error_dots_nonempty")
})
