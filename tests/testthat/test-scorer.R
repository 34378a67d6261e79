private_fit <- function(kind) {
  sheet <- data.frame(
    name = paste0("Pupil-", 1:28), email = paste0("pupil", 1:28, "@school.example"),
    class_responses()
  )
  switch(kind,
    dualqnet = dualqnet(sheet, example_q, id = "name"),
    npc = fit_npc(sheet, example_q, id = "name"),
    network = train_network(sheet, unname(example_mastery[1:28, ]), example_q, id = "name"),
    fit_cdm(sheet, example_q, kind, id = "name")
  )
}
fits <- lapply(rlang::set_names(fit_kinds), private_fit)

# The texts of this form that saveRDS() would write.
saved_texts <- function(x, pattern) {
  unique(vapply(grepRaw(pattern, serialize(x, NULL), all = TRUE, value = TRUE), rawToChar, ""))
}

test_that("a scorer holds no id, no carried column and no value per student", {
  sizes <- function(x) if (is.list(x)) unlist(lapply(x, sizes)) else NROW(x)
  for (fit in fits) {
    expect_length(saved_texts(fit, "Pupil-1"), 1)
    expect_length(saved_texts(as_scorer(fit), "Pupil-|school[.]example"), 0)
    expect_false(28 %in% sizes(as_scorer(fit)[names(as_scorer(fit)) != "network"]))
  }
})

test_that("a scorer gives new students what the fit gives them", {
  new <- rbind(example_responses[41:50, ], nobody = NA)
  for (fit in fits) {
    scorer <- as_scorer(fit)
    expect_identical(augment(scorer, new), augment(fit, new))
    expect_identical(coef(scorer), coef(fit))
    expect_identical(as_scorer(scorer), scorer)
  }
  scorer <- as_scorer(fits$dualqnet)
  expect_identical(predict(scorer, new, "response"), predict(fits$dualqnet, new, "response"))
  expect_identical(next_item(scorer, n = 20), next_item(fits$dualqnet, n = 20))
  expect_draws(plot(scorer, student = "S41", newdata = new))
})

test_that("a scorer can calibrate or start a later fit", {
  later <- function(bayes) predict(dualqnet(example_responses, example_q, calibration = bayes))
  expect_identical(later(as_scorer(fits$bayes)), later(fits$bayes))
  tuned <- function(start) {
    predict(train_network(example_responses, example_mastery, example_q, start = start))
  }
  expect_identical(tuned(as_scorer(fits$network)), tuned(fits$network))
})

test_that("a scorer says what it is, and what it cannot do", {
  scorer <- as_scorer(fits$dualqnet)
  expect_match(printed(scorer), "^Scorer: Dual Q-Net.* 20 items, 4 skills, no students$")
  for (needs_students in c(predict, check_fit, check_q, augment, plot)) {
    expect_error(needs_students(scorer), "holds no", class = "dualqnet_error_empty")
  }
  expect_error(as_scorer(example_q), class = "dualqnet_error_argument")
})

test_that("a plot carries only the students that it shows", {
  fit <- fits$dualqnet
  carried <- function(...) saved_texts(plot(fit, ...), "Pupil-[0-9]+|school[.]example")
  expect_identical(carried(student = "Pupil-7"), "Pupil-7")
  expect_setequal(carried("heatmap"), paste0("Pupil-", 1:28))
  for (type in c("mastery", "items", "network", "training")) {
    expect_length(carried(type), 0)
  }
})

test_that("a scorer keeps groups, occasions and steps, and anchors as its fit does", {
  sheet <- data.frame(
    name = paste0("Pupil-", 1:30), term = rep(2:3, each = 30), class = c("a", "b"), size = 1:3,
    example_responses[-(1:2)], both = rowSums(example_responses[1:2]), row.names = NULL
  )
  q <- rbind(example_q[-(1:2), ], both = c(1, 1, 0, 0))
  refit <- function(rows, ...) {
    dualqnet(sheet[rows, ], q, id = "name", group = "class", max_score = c(both = 2), ...)
  }
  for (fit in list(refit(1:30, weights = "size"), refit(1:60, time = "term"))) {
    scorer <- as_scorer(fit)
    expect_length(saved_texts(scorer, "Pupil-"), 0)
    expect_identical(augment(scorer, sheet[31:60, ]), augment(fit, sheet[31:60, ]))
    expect_identical(next_item(scorer, sheet[1, 1:6]), next_item(fit, sheet[1, 1:6]))
  }
  expect_identical(predict(refit(31:60, anchor = scorer)), predict(refit(31:60, anchor = fit)))
})
