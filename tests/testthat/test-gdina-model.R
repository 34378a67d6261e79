responses <- as.matrix(example_responses)
q <- as.matrix(example_q)

test_that("a GDINA fit becomes a calibration with its own probabilities and likelihood", {
  data <- prepare_data(responses, q[20:1, c(3, 1, 4, 2)])
  flat <- prepare_hierarchy(NULL, colnames(data$q))
  fits <- list(
    dina = quiet_gdina(responses, q, "DINA"),
    gdina = quiet_gdina(responses, q, rep(c("DINO", "GDINA"), 10)),
    gdina = quiet_gdina(responses, q, att.str = list(c(1, 2)))
  )
  for (i in seq_along(fits)) {
    ours <- as_calibration(fits[[i]], data, flat)
    expect_identical(ours$method, names(fits)[i])
    expect_within(predict(ours)[, colnames(q)], GDINA::personparm(fits[[i]], "mp", 10), 1e-6)
    expect_equal(AIC(ours), AIC(fits[[i]]))
  }
})

test_that("GDINA fits that we cannot use are refused", {
  skip_if_not_installed("GDINA")
  brief <- function(...) quiet_gdina(..., control = list(maxitr = 2))
  graded <- GDINA::sim20seqGDINA
  unusable <- list(
    "several groups" = brief(responses, q, "DINA", group = rep(1:2, 30)),
    "polytomous responses" = brief(graded$simdat[1:99, ], graded$simQ, sequential = TRUE),
    "polytomous skills" = with(GDINA::sim30pGDINA, brief(simdat[1:99, ], simQ)),
    "misconceptions" = brief(responses, q, "BUGDINO")
  )
  data <- prepare_data(responses, q)
  for (reason in names(unusable)) {
    expect_error(agreement(unusable[[reason]], q), reason, class = "dualqnet_error_gdina")
    expect_error(
      as_calibration(unusable[[reason]], data, prepare_hierarchy(NULL, colnames(q))), reason,
      class = "dualqnet_error_gdina"
    )
  }
})
