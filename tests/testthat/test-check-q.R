sim <- withr::with_seed(1, simulate_cdm(
  400, rbind(diag(3), diag(3), diag(3), 1 - diag(3), 1 - diag(3)),
  guess = 0.1, slip = 0.1, profiles = "uniform", missing_rate = 0.1
))
wrong <- sim$q
wrong[4, 2] <- 1L
wrong[10, 3] <- 0L
fit <- fit_cdm(sim$responses, wrong, "dina")
checked <- check_q(fit)

test_that("a spurious and a missed entry are mended, and a right matrix is left alone", {
  expect_identical(checked$q, sim$q)
  entries <- tidy(checked)
  expect_named(entries, c("item", "skill", "given", "prob", "suggested"))
  changed <- entries[entries$given != entries$suggested, ]
  expect_identical(paste(changed$item, changed$skill), c("item4 skill2", "item10 skill3"))
  expect_equal(changed$prob, c(0, 1), tolerance = 0.05)

  sound <- check_q(fit_cdm(sim$responses, sim$q, "dina"))
  expect_identical(sound$q, sim$q)
  expect_output(print(sound), "no change")
  expect_identical(tidy(sound, "skills")$changes, rep(0, 3))
})

test_that("what accepting would change is what a refit gives", {
  refit <- fit_cdm(sim$responses, checked$q, "dina")
  skills <- tidy(checked, "skills")
  expect_equal(skills$new_rate, tidy(refit, "skills")$rate)
  expect_equal(skills$changes, unname(1 - agreement(fit, refit)$by_skill))
  expect_equal(checked$changes, 1 - agreement(fit, refit)$par)
  expect_output(print(checked), "item4 +drop +skill2.*Accepting would change the profile")
})

test_that("the result depends on neither the method, the order nor R's random stream", {
  withr::local_seed(1)
  rows <- sample(400)
  stream <- .Random.seed
  other <- check_q(dualqnet(sim$responses[rows, ], wrong[15:1, c(2, 3, 1)]))
  expect_identical(.Random.seed, stream)
  expect_identical(other$prob[rownames(wrong), colnames(wrong)], checked$prob)
  expect_output(print(other), "expected\\s+accuracy")
})

test_that("fixed items and entries stay as they are", {
  kept <- replace(sim$q, cbind(4, 2), 1L)
  expect_identical(check_q(fit, fixed = "item4")$q, kept)
  expect_identical(check_q(fit, fixed = (wrong == 1)[15:1, 3:1])$q, kept)
  expect_identical(check_q(fit, fixed = wrong >= 0)$prob, wrong + 0)
  expect_error(check_q(fit, fixed = "{item}"), "{item}", fixed = TRUE, class = "dualqnet_error")
  expect_error(check_q(fit, fixed = wrong * 2), "TRUE", class = "dualqnet_error_argument")
  expect_error(check_q(fit, fixed = unname(wrong)[-1, ]), class = "dualqnet_error_size")
})

test_that("it works under a hierarchy and without listing profiles", {
  skip_on_cran()
  withr::local_seed(2)
  hierarchy <- list(1:2)
  q <- rbind(diag(12), diag(12), diag(12), 1:12 %in% c(5, 9))
  many <- simulate_cdm(300, q, guess = 0.1, slip = 0.1, thresholds = 0, hierarchy = hierarchy)
  mistaken <- replace(many$q, cbind(37, 9), 0L)
  loose <- cdm_control(tolerance = 0.05)
  found <- check_q(fit_cdm(many$responses, mistaken, hierarchy = hierarchy, control = loose))
  expect_identical(found$q, many$q)
})

test_that("the plot marks each suggested change", {
  layers <- ggplot2::ggplot_build(plot(checked))$data
  expect_identical(vapply(layers, nrow, 0L), c(length(wrong), sum(wrong), 2L))
  expect_identical(layers[[3]]$label, c("drop", "add"))
})

test_that("what has no model or no students is refused", {
  expect_error(check_q(fit_npc(sim$responses, wrong)), "fit_cdm", class = "dualqnet_error_argument")
  expect_error(check_q(sim$model), class = "dualqnet_error_empty")
})
