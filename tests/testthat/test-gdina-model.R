responses <- as.matrix(example_responses)
q <- as.matrix(example_q)

test_that("a GDINA fit becomes a calibration with its own probabilities and likelihood", {
  input <- input_of(responses, q[20:1, c(3, 1, 4, 2)])
  fits <- list(
    dina = quiet_gdina(responses, q, "DINA"),
    rrum = quiet_gdina(responses, q, "RRUM", control = list(maxitr = 3)),
    llm = quiet_gdina(responses, q, "LLM", control = list(maxitr = 3)),
    gdina = quiet_gdina(responses, q, rep(c("DINO", "GDINA"), 10)),
    gdina = quiet_gdina(responses, q, att.str = list(c(1, 2)))
  )
  for (i in seq_along(fits)) {
    ours <- as_calibration(fits[[i]], input)
    expect_identical(ours$method, names(fits)[i])
    expect_within(predict(ours)[, colnames(q)], GDINA::personparm(fits[[i]], "mp", 10), 1e-6)
    expect_equal(AIC(ours), AIC(fits[[i]]))
  }
})

test_that("GDINA fits that we cannot use are refused", {
  skip_if_not_installed("GDINA")
  brief <- function(...) quiet_gdina(..., control = list(maxitr = 2))
  unusable <- list(
    "several groups" = brief(responses, q, "DINA", group = rep(1:2, 30)),
    "polytomous skills" = with(GDINA::sim30pGDINA, brief(simdat[1:99, ], simQ)),
    "misconceptions" = brief(responses, q, "BUGDINO")
  )
  for (reason in names(unusable)) {
    expect_error(agreement(unusable[[reason]], q), reason, class = "dualqnet_error_gdina")
    expect_error(
      as_calibration(unusable[[reason]], input_of(responses, q)), reason,
      class = "dualqnet_error_gdina"
    )
  }
})

test_that("a pattern that GDINA did not estimate is left out, and not made up", {
  structured <- quiet_gdina(responses, q, att.str = list(1:2, 2:3))
  ours <- as_calibration(structured, input_of(responses, q))
  expect_equal(coef(ours)$estimate, unlist(structured$catprob.parm, use.names = FALSE))
  expect_false(anyNA(coef(ours, "effects")) || has_nan(summary(ours)))
  expect_draws(plot(ours, "items", items = 20))

  nobody_lacks_all <- c(0, rep(1 / 15, 15))
  fixed <- quiet_gdina(responses, rbind(q[-20, ], item20 = 1), att.prior = nobody_lacks_all,
                       att.dist = "fixed", control = list(maxitr = 3))
  ours <- as_calibration(fixed, input_of(responses, rbind(q[-20, ], item20 = 1)))
  expect_identical(is.na(coef(ours, "guess_slip")$guess), 1:20 == 20)
})

test_that("labels may name a profile that GDINA's structure leaves out", {
  structured <- quiet_gdina(responses, q, "DINA", att.str = list(1:2, 2:3))
  labels <- replace(example_mastery, TRUE, NA)
  labels[1, 1:2] <- 0:1
  fit <- dualqnet(responses, q, mastery = labels, calibration = structured)
  expect_equal(unname(predict(fit)[1, 1:2]), 0:1)
  expect_false(anyNA(predict(fit)))
})

test_that("a profile that GDINA lists twice keeps both shares", {
  skip_if_not_installed("GDINA")
  profiles <- GDINA::attributepattern(4)[c(1, 2, 2, 6, 12, 16), ]
  repeated <- quiet_gdina(responses, q, "DINA", att.str = profiles)
  ours <- as_calibration(repeated, input_of(responses, q))
  expect_equal(sum(coef(ours, "shares")$estimate), 1)
  expect_within(predict(ours), GDINA::personparm(repeated, "mp", 10), 1e-6)
})

test_that("GDINA's items are found by their names, wherever it keeps those", {
  twins <- which(apply(q, 1, identical, q[1, ]))[1:2]
  swap <- replace(1:20, twins, rev(twins))
  input <- input_of(responses[, swap], q[swap, ])
  other_names <- `colnames<-`(responses, paste0("V", 1:20))
  fits <- list(
    quiet_gdina(unname(responses), unname(q), "DINA", item.names = rownames(q)),
    quiet_gdina(other_names, unname(q), "DINA", item.names = rownames(q)),
    quiet_gdina(other_names, q, "DINA", item.names = LETTERS[1:20]),
    quiet_gdina(responses, unname(q), "DINA")
  )
  for (theirs in fits) {
    guess <- coef(as_calibration(theirs, input), "guess_slip")$guess
    expect_equal(guess, vapply(theirs$catprob.parm, `[[`, 0, 1)[swap], ignore_attr = TRUE)
  }
  renamed <- quiet_gdina(unname(responses), unname(q), "DINA", item.names = LETTERS[1:20])
  expect_error(as_calibration(renamed, input), class = "dualqnet_error_calibration")
})

test_that("convergence that GDINA cannot vouch for stays unknown", {
  uneven <- quiet_gdina(responses, q, "DINA", control = list(maxitr = rep(2:3, 10)))
  row <- glance(as_calibration(uneven, input_of(responses, q)))
  expect_identical(row$converged, NA)
  expect_match(row$note, "converged is NA")
})
