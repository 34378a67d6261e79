saved <- readRDS(test_path("fixtures", "format-1.rds"))
more <- readRDS(test_path("fixtures", "format-1-more.rds"))
fits <- c(saved$fits, more$fits)
newdata <- saved$newdata

# Rounding on another processor can send one of the many-skill sampler's chains elsewhere.
tolerance_for <- function(name) if (grepl("many_skills", name)) 0.02 else 1e-5

test_that("fits saved in format 1 open whole, and predict as they did", {
  predictions <- c(saved$predictions, more$predictions)
  for (name in names(fits)) {
    fit <- fits[[name]]
    expect_equal(predict(fit, newdata), predictions[[name]], tolerance = tolerance_for(name))
    expect_identical(predict(fit), fit$prob)
    expect_output(print(summary(fit)), paste(nrow(fit$prob), "students"))
    expect_gt(nrow(tidy(fit)), 0)
    expect_equal(nrow(augment(fit)), nrow(fit$prob))
    expect_identical(open_fit(open_fit(fit)), open_fit(fit))
  }
})

test_that("they keep their ids, carried columns, labels, likelihood and confidence", {
  for (name in names(more$fits)) {
    fit <- more$fits[[name]]
    tolerance <- tolerance_for(name)
    # Columns have been added since, and notes reworded.
    kept <- setdiff(names(more$glances[[name]]), "note")
    expect_equal(glance(fit)[kept], more$glances[[name]][kept], tolerance = tolerance)
    expect_equal(augment(fit, newdata), more$augmented[[name]], tolerance = tolerance)
  }
  labelled <- more$fits$labelled
  expect_identical(augment(labelled)$room, labelled$data$extra$room)
  expect_output(print(labelled), "labels of 4 students")
  expect_identical(open_fit(labelled)$observations$labels, labelled$labels)
  expect_identical(simulate(more$fits$generating, n = 5, seed = 1), more$simulated)
  expect_identical(unique(open_fit(more$fits$bayes)$model$chain), 1:2)
})

test_that("they serve wherever a fit is an argument", {
  responses <- example_responses[1:30, ]
  mastery <- example_mastery[1:30, ]
  dina <- saved$fits$dina
  expect_identical(dualqnet(responses, example_q, calibration = dina)$calibration$prob, dina$prob)
  moved <- dualqnet(newdata, example_q, calibration = dina)$calibration
  expect_equal(predict(moved), saved$predictions$dina, tolerance = 1e-5)

  standing <- train_control(epochs = 1, learning_rate = 0)
  for (start in saved$fits[c("network", "dualqnet")]) {
    labels <- predict(start, type = "class")
    tuned <- train_network(responses, labels, example_q, start = start, control = standing)
    expect_equal(predict(tuned), predict(start), tolerance = 1e-5)
  }
  expect_identical(agreement(dina, mastery), agreement(predict(dina, type = "class"), mastery))
  expect_match(report_html(more$fits$labelled), "S01")
  expect_draws(plot(saved$fits$dualqnet, "items", items = 1))

  skip_if_not_installed("future.apply")
  skip_if_not_installed("progressr")
  condition <- list(responses = responses, mastery = mastery, q = example_q, model = dina)
  study <- run_study(condition, list("ceiling", old = function(responses, q) dina), 20, 1)
  expect_identical(study$error, rep(NA_character_, 2))
  expect_identical(study$aar[1], study$aar[2])
})

test_that("a damaged fit of format 1 is an error, never a result", {
  for (part in c("format", "data", "prob", "prerequisites", "network", "calibration")) {
    fit <- saved$fits$dualqnet
    fit[[part]] <- NULL
    expect_error(predict(fit, newdata), "damaged", class = "dualqnet_error_damaged_fit")
  }
  for (part in c("success", "shares")) {
    fit <- saved$fits$dina
    fit$model[[part]] <- NULL
    expect_error(coef(fit), class = "dualqnet_error_damaged_fit")
  }
})

test_that("fits saved in format 2 open whole, and score as they did", {
  cases <- readRDS(test_path("fixtures", "format-2.rds"))
  for (name in names(cases)) {
    case <- cases[[name]]
    # Later releases may add columns and reword notes.
    expect_kept <- function(found, saved) {
      kept <- setdiff(names(saved), "note")
      expect_equal(found[kept], saved[kept], tolerance = tolerance_for(name), label = name)
    }
    expect_identical(case$fit$format, 2L)
    expect_kept(augment(case$fit, case$newdata), case$augmented)
    expect_output(print(case$fit), "20 items")
    if (!is.null(case$glance)) expect_kept(glance(case$fit), case$glance)
    if (!is.null(case$rates)) expect_kept(tidy(case$fit, "rates"), case$rates)
  }
})
