responses <- unasked_responses()
is_add <- colnames(example_q) == "add"
fits <- list(
  dualqnet = dualqnet(responses, example_q),
  bayes = fit_cdm(responses, example_q),
  dina = fit_cdm(responses, example_q, "dina"),
  npc = fit_npc(responses, example_q)
)

test_that("a skill without evidence is NA in every table of every kind of fit", {
  for (fit in fits) {
    for (newdata in list(NULL, example_responses[41:45, ])) {
      for (type in c("prob", "class")) {
        expect_identical(unname(colMeans(is.na(predict(fit, newdata, type)))), is_add + 0)
      }
      students <- augment(fit, newdata)
      expect_true(all(is.na(students[c(".prob_add", ".class_add")])))
      expect_false(anyNA(students$.class_simplify))
    }
    expect_type(predict(fit, type = "class"), "integer")
    skills <- tidy(fit, "skills")
    expect_identical(is.na(skills$rate), is_add)
    expect_true(all(is.na(skills[is_add, c("lower", "upper", "accuracy")])))
    expect_true(all(is.na(tidy(fit, "items")$guess[example_q[, "add"] == 1])))
    profiles <- tidy(fit, "profiles")
    expect_setequal(substr(profiles$profile, which(is_add), which(is_add)), "-")
    expect_identical(c(anyDuplicated(profiles$profile), sum(profiles$n_students)), c(0L, 40L))
    expect_match(printed(fit), "add not assessed")
    expect_match(printed(summary(fit)), "add [0-9]+ not assessed")
  }
})

test_that("expected accuracy is as if the test lacked that skill", {
  asked <- example_q[, "add"] == 0
  without <- glance(fit_cdm(responses[, asked], example_q[asked, !is_add]))
  for (fit in fits[c("dualqnet", "bayes")]) {
    found <- glance(fit)
    expect_equal(found$expected_aar, mean(tidy(fit, "skills")$accuracy[!is_add]))
    expect_lt(abs(found$expected_par - without$expected_par), 0.06)
    expect_equal(mean(augment(fit, responses)$.confidence), found$expected_par, tolerance = 1e-6)
  }
})

test_that("plots mark the skill, and draw no result for it", {
  fit <- fits$dualqnet
  for (type in c("mastery", "heatmap", "student", "network")) {
    plot <- plot(fit, type, student = if (type == "student") 1)
    expect_draws(plot)
    panel <- ggplot2::ggplot_build(plot)$layout$panel_params[[1]]
    labels <- unlist(lapply(panel[c("x", "y", "y.sec")], function(axis) axis$get_labels()))
    expect_match(labels, "^add\\s\\(not assessed\\)$", all = FALSE)
  }
  expect_identical(nrow(plot(fit, "heatmap")$data), 40L * 3L)
  expect_identical(is.na(plot(fit, student = 1)$data$prob), is_add)
  expect_draws(plot(fit, "items"))
  curves <- plot(fit, "items")$layers[[3]]$data
  expect_setequal(as.integer(curves$item), which(example_q[, "add"] == 0))
})

test_that("a report neither advises on the skill nor calls it uncertain", {
  for (fit in fits[c("dualqnet", "npc")]) {
    text <- report_text(fit)
    expect_true("Not tested, so no advice: add." %in% text)
    expect_identical(unique(text[which(startsWith(text, "add there")) - 1]), "&ndash; Not assessed")
    expect_identical(sum(startsWith(text, "add there")), 40L)
    expect_no_match(text, "^add.*%|says little about.*add")
  }
})

test_that("labels and a hierarchy are evidence", {
  others <- list(
    dualqnet(responses, example_q, mastery = example_mastery[1:10, ]),
    fit_cdm(responses, example_q, hierarchy = skill_hierarchy(add ~ simplify)),
    train_network(responses, example_mastery[1:40, ], example_q)
  )
  for (fit in others) {
    expect_false(anyNA(predict(fit)))
    expect_match(printed(fit), "Nobody answered an item on \"add\", so")
  }
  expect_match(report_text(others[[2]]), "^Not tested, so no advice: add", all = FALSE)
})

test_that("a calibration passes on only the skills that it assessed, in any order", {
  for (calibration in fits[c("bayes", "dina")]) {
    fit <- dualqnet(unasked_responses(41:60), example_q[, 4:1], calibration = calibration)
    expect_identical(is.na(tidy(fit, "skills")$rate), rev(is_add))
  }
  asked <- dualqnet(example_responses[41:60, ], example_q, calibration = fits$bayes)
  expect_false(anyNA(predict(asked)))
  expect_equal(asked$calibration$model$scoring$assessed, 1:4)
})

test_that("a skill that only the calibration assessed gets an honest accuracy", {
  withr::local_seed(1)
  # Nearly everybody has the skill, which a judge without answers on it cannot know.
  mastery <- matrix(rbinom(1600, 1, rep(ifelse(is_add, 0.95, 0.5), each = 400)), 400)
  colnames(mastery) <- colnames(example_q)
  ideal <- ideal_responses(mastery, example_q)
  answers <- abs(ideal - rbinom(length(ideal), 1, 0.1))
  calibration <- fit_cdm(answers[1:200, ], example_q, "dina")
  answers[, example_q[, "add"] == 1] <- NA
  fit <- dualqnet(answers[201:400, ], example_q, calibration = calibration)

  right <- predict(fit, type = "class") == mastery[201:400, ]
  skills <- tidy(fit, "skills")
  expect_lt(abs(skills$accuracy[is_add] - mean(right[, is_add])), 0.06)
  expect_lt(abs(glance(fit)$expected_par - mean(rowSums(right) == 4)), 0.08)
  expect_lt(glance(fit)$expected_par, min(skills$accuracy))
  expect_identical(is.na(skills$lower), is_add)
  expect_draws(plot(fit))
})

test_that("comparisons leave out the skill, and keep the students", {
  truth <- as.matrix(example_mastery[1:40, ])
  classes <- predict(fits$dina, type = "class")
  expected <- agreement(classes[, !is_add], truth[, !is_add])
  for (estimate in list(fits$dina, classes)) {
    expect_message(found <- agreement(estimate, truth), "add", class = "dualqnet_message_left_out")
    expect_identical(found, expected)
  }
  expect_message(
    comparison <- compare_methods(dina = fits$dina, npc = fits$npc, truth = truth), "add"
  )
  expect_length(comparison$students, 40)
  expect_identical(tidy(comparison, "accuracy")$par[1], expected$par)
  expect_match(printed(comparison), "not assessed by some method: \"add\"")
  expect_match(plot(comparison)$labels$caption, "not assessed")

  skip_if_not_installed("future.apply")
  skip_if_not_installed("progressr")
  withr::local_seed(1)
  condition <- list(responses = responses, mastery = truth, q = example_q)
  methods <- list("dina", "bayes", own = function(responses, q) classes[rownames(responses), ])
  expect_message(study <- run_study(condition, methods, 40, 1), "3 of 3 runs")
  expect_equal(study$par[c(1, 3)], rep(expected$par, 2))
  expect_false(anyNA(c(study$par, study$expected_aar[2])))
  expect_identical(unname(colMeans(is.na(study[paste0("skill_", 1:4)]))), is_add + 0)
})

test_that("a Bayesian calibration from elsewhere speaks for the classes that it taught", {
  class <- withr::with_seed(3, simulate_cdm(310, example_q))$responses
  fit <- dualqnet(class[1:10, ], example_q, calibration = fit_cdm(class[-(1:10), ], example_q))
  prob <- predict(fit$calibration)
  right <- ifelse(predict(fit, type = "class") == 1, prob, 1 - prob)
  expect_equal(glance(fit)$expected_aar, mean(right), tolerance = 1e-6)
})
