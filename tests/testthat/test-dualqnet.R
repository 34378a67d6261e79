fit <- dualqnet(example_responses, example_q)

test_that("the example class is diagnosed about as well as the fit expects", {
  rates <- agreement(fit, example_mastery)
  expect_gt(rates$aar, 0.85)
  expect_lt(abs(rates$aar - glance(fit)$expected_aar), 0.05)
  expect_equal(fit$gap, mean(abs(predict(fit) - predict(fit$calibration))), tolerance = 1e-4)
  expect_lt(fit$gap, 0.015)
})

test_that("edmdata's tests run as shipped, and agree with GDINA and with the calibration", {
  skip_on_cran()
  tests <- list(
    eptt_gdina = c("items_probability_part_one_full", "qmatrix_probability_part_one"),
    ecpe_gdina = c("items_ecpe", "qmatrix_ecpe"),
    frac_dina = c("items_fractions", "qmatrix_fractions")
  )
  least <- c(eptt_gdina = 0.96, ecpe_gdina = 0.96, frac_dina = 0.9)
  for (name in names(tests)) {
    real <- dualqnet(edmdata_object(tests[[name]][1]), edmdata_object(tests[[name]][2]))
    theirs <- as.matrix(utils::read.csv(reference_file("gdina", paste0(name, "_mastery.csv"))))
    same <- predict(real, type = "class") == (theirs > 0.5)
    expect_gt(mean(same[abs(theirs - 0.5) > 0.001]), least[[name]])
    expect_lt(real$gap, 0.015)
  }
})

test_that("the thread count, the order of rows and R's random stream change nothing", {
  withr::local_seed(1)
  order <- sample(nrow(example_responses))
  stream <- .Random.seed
  again <- withr::with_options(
    list(dualqnet.threads = 1),
    dualqnet(example_responses[order, ], example_q)
  )
  expect_identical(.Random.seed, stream)
  expect_identical(again$network, fit$network)
  expect_identical(predict(again), predict(fit)[order, ])
  expect_identical(again$certainty$profile, fit$certainty$profile[order])
})

test_that("the order of the items and of the skills changes nothing", {
  withr::local_seed(1)
  for (n_skills in c(4, 11)) {
    sim <- simulate_cdm(40, random_q(24, n_skills, max_skills = 3), "gdina", missing_rate = 0.1)
    skills <- colnames(sim$q)
    hierarchy <- if (n_skills == 4) skill_hierarchy(stats::reformulate(skills[1], skills[3]))
    estimators <- list(
      function(q) {
        control <- dualqnet_control(n_simulated = 2000, max_gap = 1)
        dualqnet(sim$responses, q, hierarchy = hierarchy, control = control)
      },
      function(q) suppressWarnings(fit_cdm(sim$responses, q, "gdina", hierarchy = hierarchy))
    )
    for (estimate in estimators) {
      shuffled <- estimate(sim$q[sample(24), sample(n_skills)])
      expect_equal(predict(shuffled)[, skills], predict(estimate(sim$q)), tolerance = 1e-5)
    }
  }
})

test_that("a forked process gets the same fit, and does not hang", {
  skip_on_os("windows")
  skip_on_cran()
  refit <- function(i) predict(dualqnet(example_responses, example_q))
  expect_identical(parallel::mclapply(1:2, refit, mc.cores = 2), rep(list(predict(fit)), 2))
})

test_that("masked weights are exactly zero, and every unit is labelled", {
  hidden <- fit$network$layers[[1]]
  main <- seq_len(4 * ncol(example_q))
  expect_equal(hidden$mask[, main], unname(fit$test$q[, rep(1:4, each = 4)]))
  expect_true(all(hidden$weights[hidden$mask == 0] == 0))
  expect_true(all(fit$network$missing_weights[hidden$mask == 0] == 0))
  expect_setequal(network_weights(fit)$part, c("main", "interaction", "overall", "output"))
})

test_that("new students with gaps score about as the calibration scores them", {
  withr::local_seed(2)
  gaps <- as.matrix(example_responses)
  gaps[stats::runif(length(gaps)) < 0.3] <- NA
  expect_lt(mean(abs(predict(fit, gaps) - predict(fit$calibration, gaps))), 0.025)
})

test_that("a student without answers keeps their row and gets the group's rates", {
  responses <- as.matrix(example_responses)
  responses[3, ] <- NA
  taught <- dualqnet(responses, example_q)
  for (scorer in list(taught, taught$calibration)) {
    expect_equal(predict(scorer)[3, ], colMeans(predict(scorer)))
    expect_equal(predict(scorer, responses), predict(scorer))
  }
})

test_that("small and degenerate classes are fitted", {
  responses <- as.matrix(example_responses)
  responses[, 1] <- 1L
  responses[, 2] <- NA
  one_skill <- matrix(1, ncol(responses), 1, dimnames = list(colnames(responses), "all"))
  fits <- list(dualqnet(responses[1:5, ], example_q), dualqnet(responses, one_skill))
  expect_equal(lapply(fits, function(fit) dim(predict(fit))), list(c(5, 4), c(60, 1)))
  expect_gt(stats::cor(predict(fits[[2]]), rowSums(responses, na.rm = TRUE)), 0.7)
  expect_lt(fits[[1]]$gap, 0.015)
})

test_that("known labels are kept, and tell the model about the other students", {
  labels <- as.matrix(example_mastery)
  labels[21:60, ] <- NA
  labels[1:5, 2] <- NA
  known <- !is.na(labels)
  labelled <- dualqnet(example_responses, example_q, mastery = labels)
  expect_equal(predict(labelled)[known], labels[known])
  expect_equal(labelled$certainty$profile[6:20], rep(1, 15))

  # Labels that call everyone a master of the first skill must raise its rate among the rest.
  labels[1:20, 1] <- 1L
  misled <- dualqnet(example_responses, example_q, mastery = labels)
  expect_gt(mean(predict(misled)[21:60, 1]), mean(predict(labelled)[21:60, 1]) + 0.02)
})

test_that("no class breaks the hierarchy, and no label may", {
  skills <- colnames(example_q)
  chain <- skill_hierarchy(list(c(1, 2), c(2, 3)))
  classes <- predict(dualqnet(example_responses, example_q, hierarchy = chain), type = "class")
  expect_true(all(classes[, 1] >= classes[, 2] & classes[, 2] >= classes[, 3]))

  labels <- matrix(NA, 60, 4, dimnames = list(rownames(example_responses), skills))
  labels[7, c(1, 3)] <- c(0, 1)
  expect_error(
    dualqnet(example_responses, example_q, mastery = labels, hierarchy = chain),
    "S07", class = "dualqnet_error_hierarchy"
  )
})

test_that("a maximum-likelihood teacher is followed, but judged by the Bayesian posterior", {
  dina <- fit_cdm(example_responses, example_q, "dina")
  taught <- dualqnet(example_responses, example_q, calibration = dina)
  expect_lt(mean(abs(predict(taught) - predict(dina))), 0.015)

  classes <- predict(taught, type = "class")
  posterior <- predict(fit$calibration)
  expect_equal(glance(taught)$expected_aar, mean(ifelse(classes == 1, posterior, 1 - posterior)))
  expect_equal(
    taught$certainty$profile,
    confidence_in(fit$calibration$model, fit$calibration$observations, classes, NULL)
  )
})

test_that("many skills are diagnosed without listing their profiles", {
  skip_on_cran()
  withr::local_seed(3)
  sim <- simulate_cdm(200, random_q(56, 14, max_skills = 2, singles = 2))
  many <- dualqnet(sim$responses, sim$q, control = dualqnet_control(n_simulated = 1e4, max_gap = 1))
  expect_false(lists_profiles(many$calibration$model))
  best <- agreement(predict(sim$model, sim$responses, type = "class"), sim$mastery)$aar
  expect_gt(agreement(many, sim$mastery)$aar, best - 0.02)
  expect_lt(abs(glance(many)$expected_aar - agreement(many, sim$mastery)$aar), 0.02)
})

test_that("labels are declared, and do not travel with a calibration that saw them", {
  responses <- example_responses
  responses[1, ] <- NA
  labelled <- dualqnet(responses, example_q, mastery = example_mastery[1:30, ])
  expect_output(print(labelled), "known labels of 30 students")
  expect_match(glance(labelled)$note, "fitted to labels")
  expect_null(plot(labelled, student = "S01")$labels$subtitle)

  reused <- dualqnet(responses, example_q, calibration = labelled$calibration)
  expect_lt(reused$certainty$profile[1], 0.5)
  expect_lt(reused$gap, 0.015)
  expect_match(glance(reused$calibration)$note, "made elsewhere")
})

test_that("a network that is far from its calibration is set aside, unless it is asked for", {
  rough <- function(...) {
    control <- dualqnet_control(n_simulated = 100, epochs = 1, max_gap = 1, ...)
    dualqnet(example_responses, example_q, calibration = fit$calibration, control = control)
  }
  auto <- rough()
  expect_identical(auto$scorer, "model")
  expect_identical(predict(auto), predict(fit$calibration))
  expect_equal(predict(auto, example_responses), predict(auto))
  expect_identical(auto$certainty$profile, fit$calibration$certainty$profile)
  expect_match(summary(auto)$notes, "The calibration scores", all = FALSE)
  expect_true(all(auto$gaps > fit$gaps))

  forced <- rough(scorer = "network")
  expect_equal(mean(abs(predict(forced) - predict(auto))), forced$gap, tolerance = 1e-4)
  expect_match(summary(forced)$notes, "may bring them closer", all = FALSE)
  expect_false(any(grepl("from the calibration's", summary(fit)$notes)))
})

test_that("a lone right answer scores above a wrong one", {
  lone <- function(score) {
    answers <- array(NA_integer_, rep(nrow(example_q), 2), list(NULL, rownames(fit$test$q)))
    diag(answers) <- score
    score_students(fit, new_observations(`rownames<-`(answers, seq_len(nrow(answers)))))
  }
  expect_true(all((lone(1L) > lone(0L))[fit$test$q == 1]))
})

test_that("a bank's network is small, and follows its model whatever the order of the items", {
  skip_on_cran()
  withr::local_seed(4)
  sim <- simulate_cdm(600, random_q(300, 3), "gdina", missing_rate = 0.93)
  bank <- dualqnet(sim$responses, sim$q)
  expect_length(bank$network$layers[[1]]$bias, 16 * (3 + 4))
  expect_setequal(network_weights(bank)$part, c("main", "overall", "output"))
  expect_identical(bank$scorer, "network")
  expect_equal(bank$gap, mean(abs(predict(bank) - predict(bank$calibration))), tolerance = 1e-3)
  reversed <- dualqnet(sim$responses, sim$q[300:1, ], calibration = bank$calibration)
  expect_equal(predict(reversed), predict(bank), tolerance = 1e-5)
})

test_that("a fit that has set its network aside scores new students with the model", {
  expect_true(scores_with_network(fit))
  expect_false(scores_with_network(fit$calibration))
  fit$scorer <- "model"
  expect_false(scores_with_network(fit))
  expect_identical(predict(fit, example_responses), predict(fit$calibration, example_responses))
})
