bank <- plain_q(18)
before <- plain_classes(c(all = 0.6), 500, bank[1:12, ])
earlier <- fit_cdm(before$data[-(1:2)], before$q)
weak <- plain_classes(c(weak = 0.05), 30, bank[7:18, ], seed = 2)
answers <- weak$data[-(1:2)]
fit <- dualqnet(answers, weak$q, anchor = earlier)

test_that("shared items keep what the anchor learnt, with its uncertainty", {
  shared <- function(fit) {
    table <- tidy(fit, conf.int = TRUE)
    table[table$item %in% paste0("Q", 7:12), c("estimate", "std.error")]
  }
  expect_lt(max(abs(shared(fit)$estimate - shared(earlier)$estimate)), 0.015)
  expect_equal(mean(shared(fit)$std.error), mean(shared(earlier)$std.error), tolerance = 0.15)
})

test_that("a weak class is weak by the anchor's standard", {
  expect_lt(abs(mean(predict(fit)) - mean(weak$mastery)), 0.1)
  expect_gt(mean(predict(fit_cdm(answers, weak$q))), mean(weak$mastery) + 0.1)
})

test_that("a scorer anchors as its fit does, whatever the order of items and skills", {
  again <- fit_cdm(answers[12:1], weak$q[12:1, 3:1], anchor = as_scorer(earlier))
  expect_equal(predict(again)[, 3:1], predict(fit$calibration))
})

test_that("an anchor may lack a skill or be by maximum likelihood, and keeps only items it saw", {
  two_skills <- before$q[before$q[, 3] == 0, 1:2]
  seen <- replace(before$data[rownames(two_skills)], "Q7", NA)
  partial <- fit_cdm(answers, weak$q, anchor = fit_cdm(seen, two_skills, "dina"))
  expect_identical(rownames(weak$q)[partial$anchored], c("Q8", "Q10", "Q11"))
})

test_that("an anchor that cannot be used is refused", {
  refuse <- function(answers, q, anchor = earlier, ...) {
    expect_refusal(fit_cdm(answers, q, anchor = anchor, ...))
  }
  refuse(answers[7:12], weak$q[7:12, ])
  refuse(answers, replace(weak$q, 13, 1))
  refuse(unname(as.matrix(answers)), unname(weak$q))
  refuse(answers, weak$q, fit_npc(answers, weak$q))
  refuse(answers, weak$q, model = "gdina")
  expect_refusal(dualqnet(answers, weak$q, anchor = earlier, calibration = earlier))
})
