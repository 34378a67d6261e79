# The probability of each pattern, rebuilt by Equation 8.
sum_effects <- function(fit) {
  effects <- coef(fit, "effects")
  success <- coef(fit)
  rebuild <- function(item, skills) {
    own <- effects[effects$item == item, ]
    held <- c("(Intercept)", strsplit(skills, ", ")[[1]])
    sum(own$estimate[vapply(strsplit(own$term, ":"), function(term) all(term %in% held), NA)])
  }
  unname(mapply(rebuild, success$item, success$skills))
}

test_that("the effects add up to the probabilities, with and without a hierarchy", {
  for (hierarchy in list(NULL, skill_hierarchy(convert ~ add | multiply, add ~ simplify))) {
    for (model in c("gdina", "dina", "dino", "acdm")) {
      fit <- fit_cdm(example_responses, example_q, model, hierarchy)
      expect_equal(sum_effects(fit), coef(fit)$estimate)
    }
    expect_false(any(grepl(":", coef(fit, "effects")$term)))
  }
})

test_that("the effects of the reduced RUM and the logistic model add up on their own scales", {
  for (hierarchy in list(NULL, skill_hierarchy(convert ~ add | multiply, add ~ simplify))) {
    rrum <- fit_cdm(example_responses, example_q, "rrum", hierarchy)
    llm <- fit_cdm(example_responses, example_q, "llm", hierarchy)
    expect_equal(exp(sum_effects(rrum)), coef(rrum)$estimate)
    expect_equal(plogis(sum_effects(llm)), coef(llm)$estimate)
  }
  sim <- withr::with_seed(1, simulate_cdm(5, tao_q2, "llm"))
  truth <- replace(sim$model, "method", "llm")
  expect_equal(plogis(sum_effects(truth)), coef(truth)$estimate)
})

test_that("guess and slip are the generating model's", {
  sim <- withr::with_seed(1, simulate_cdm(5, tao_q2, "gdina"))
  expect_equal(coef(sim$model, "guess_slip"), sim$items[c("item", "guess", "slip")])
})

test_that("a Bayesian fit gives posterior means and standard deviations", {
  fit <- fit_cdm(example_responses, example_q)
  draws <- fit$model$success[1, ]
  expect_equal(unlist(coef(fit)[1, c("estimate", "sd")]), c(estimate = mean(draws), sd = sd(draws)))
  expect_named(coef(fit, "guess_slip"), c("item", "guess", "slip", "guess_sd", "slip_sd"))
  expect_equal(sum_effects(fit), coef(fit)$estimate)
  expect_equal(sum(coef(fit, "shares")$estimate), 1)
})
