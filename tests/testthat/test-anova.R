gaps <- stored_peers()$cases$gaps
fit_gaps <- function(model, q = gaps$q, ..., responses = gaps$responses) {
  fit_cdm(responses, q, model, ...)
}
gdina <- fit_gaps("gdina")
dina <- fit_gaps("dina")

test_that("each model is tested against the largest, with GDINA's statistics", {
  theirs <- peer_results("GDINA", "stored")[c("dina", "rrum", "gdina")]
  deviance <- unname(vapply(theirs, `[[`, 0, "deviance"))
  npar <- unname(vapply(theirs, `[[`, 0, "df"))
  table <- anova(gdina, dina, reduced = fit_gaps("rrum"))
  expect_identical(rownames(table), c("dina", "reduced", "gdina"))
  expect_within(table$Chisq[1:2], deviance[1:2] - deviance[3], 0.05)
  expect_equal(table$Df, c(npar[3] - npar[1:2], NA))
  expect_equal(table$BIC[1], BIC(dina))
  expect_output(print(table), "tests against gdina")
})

test_that("the test is that of GDINA's anova()", {
  peers <- lapply(c("LLM", "GDINA"), function(model) {
    quiet_gdina(gaps$responses, gaps$q, model, control = list(conv.crit = 1e-6))
  })
  theirs <- anova(peers[[1]], peers[[2]])$LR[1, ]
  ours <- anova(fit_gaps("llm"), gdina)[1, c("Chisq", "Df", "Pr(>Chisq)")]
  expect_within(unlist(ours), unlist(theirs), 0.02)
})

test_that("a hierarchy against none is said to be a boundary test", {
  ranked <- fit_gaps("gdina", hierarchy = list(c(1, 2)))
  expect_match(attr(anova(ranked, gdina), "heading"), "boundary", all = FALSE)
  expect_false(any(grepl("boundary", attr(anova(dina, gdina), "heading"))))
  expect_error(anova(dina, ranked), "permits profiles", class = "dualqnet_error_not_nested")
})

test_that("nesting is judged item by item", {
  expect_not_nested <- function(...) expect_error(anova(...), class = "dualqnet_error_not_nested")
  fuller <- replace(gaps$q, cbind(1, which(gaps$q[1, ] == 0)[1]), 1)
  expect_identical(anova(gdina, fit_gaps("gdina", fuller))$Df[1], 2)
  expect_identical(anova(fit_gaps("llm"), fit_gaps("llm", fuller))$Df[1], 1)
  expect_not_nested(dina, fit_gaps("dina", fuller))
  expect_not_nested(dina, fit_gaps("acdm"))
  expect_not_nested(dina, fit_gaps("dino"))
  expect_not_nested(fit_gaps("rrum"), fit_gaps("llm", fuller))
  expect_not_nested(dina, fit_gaps("gdina", `colnames<-`(gaps$q, c("x", "y", "z"))))

  # Along a chain of skills, an additive model is saturated.
  chain <- list(c(1, 2), c(2, 3))
  table <- anova(fit_gaps("dina", hierarchy = chain), fit_gaps("acdm", hierarchy = chain))
  expect_gt(table$Chisq[1], 0)
})

test_that("the data must be the same, in any order", {
  named <- `rownames<-`(gaps$responses, paste0("s", 1:400))
  turned <- fit_gaps("gdina", gaps$q[rev(rownames(gaps$q)), 3:1], responses = named[400:1, ])
  expect_equal(anova(fit_gaps("dina", responses = named), turned)$Chisq, anova(dina, gdina)$Chisq)
  for (other in list(gaps$responses[-1, ], gaps$responses[400:1, ])) {
    fit <- fit_gaps("dina", responses = other)
    expect_error(anova(fit, gdina), class = "dualqnet_error_other_data")
  }
})

test_that("a larger model that fits worse gets no test", {
  stopped <- suppressWarnings(fit_gaps("gdina", control = cdm_control(max_iterations = 1)))
  expect_warning(table <- anova(fit_gaps("llm"), stopped), class = "dualqnet_warning_local_maximum")
  expect_true(all(is.na(table[["Pr(>Chisq)"]])))
})

test_that("only two or more maximum-likelihood fits are taken", {
  expect_error(anova(dina), "two or more", class = "dualqnet_error_argument")
  expect_error(anova(dina, gdina, test = "Chisq"), "`test`", class = "dualqnet_error_argument")
  expect_error(anova(dina, fit_gaps("bayes")), "Bayesian", class = "dualqnet_error_no_maximum")
  expect_identical(rownames(do.call(anova, list(dina, gdina))), c("Model 1", "Model 2"))
})
