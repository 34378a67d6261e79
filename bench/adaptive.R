# The benchmark of adaptive tests, whose tables are in docs/scoring.md. Run it from the
# repository's root.

library(dualqnet)
source("bench/report.R")
source("bench/timing.R")
options(cli.progress_show_after = Inf)

# A bank of 120 items and 5 skills, calibrated on 1,000 students, and `n_new` others. Guess and slip
# lie within `errors`.
calibrated_bank <- function(n_new, errors = c(0.05, 0.25), profiles = "normal") {
  models <- sample(c("dina", "gdina", "acdm"), 120, replace = TRUE)
  sim <- simulate_cdm(1000 + n_new, random_q(120, 5, 3), models, errors, errors, profiles)
  list(
    scorer = as_scorer(dualqnet(sim$responses[1:1000, ], sim$q)), truth = sim$model,
    responses = sim$responses[-(1:1000), ], mastery = unname(sim$mastery[-(1:1000), ])
  )
}

# Blanks all but `n` adaptive items. Students who have answered alike share one call.
ask_adaptively <- function(responses, model, n) {
  seen <- replace(responses, TRUE, NA)
  paths <- numeric(nrow(seen))
  for (turn in seq_len(n)) {
    for (alike in split(seq_along(paths), paths)) {
      item <- next_item(model, seen[alike[1], ])
      seen[alike, item] <- responses[alike, item]
      paths[alike] <- 2 * paths[alike] + responses[alike, item]
    }
  }
  seen
}

ask_at_random <- function(responses, n) {
  t(apply(responses, 1, function(row) replace(row, -sample(length(row), n), NA)))
}

bank_accuracy <- function(bank) {
  par <- function(fit, seen) agreement(unname(predict(fit, seen, type = "class")), bank$mastery)$par
  adaptive <- function(fit) par(fit, ask_adaptively(bank$responses, fit, 8))
  random <- function(n) par(bank$scorer, ask_at_random(bank$responses, n))
  c(
    adaptive_8 = adaptive(bank$scorer), true_parameters = adaptive(bank$truth),
    vapply(c(random_8 = 8, random_24 = 24, random_32 = 32), random, 0)
  )
}

bench_accuracy <- function() {
  set.seed(2027)
  designs <- list(
    "0.05 to 0.25, correlated" = list(),
    "0.1 to 0.25, correlated" = list(errors = c(0.1, 0.25)),
    "0.05 to 0.25, uniform" = list(profiles = "uniform")
  )
  report("PAR of new students", rows_of(designs, function(design) {
    par <- replicate(6, bank_accuracy(do.call(calibrated_bank, c(2000, design))))
    data.frame(t(rowMeans(par)), se = stats::sd(par[1, ]) / sqrt(ncol(par)))
  }))
}

bench_speed <- function() {
  set.seed(2027)
  bank <- calibrated_bank(2)
  scorer <- bank$scorer
  all <- bank$responses[1, ]
  few <- all[1:8]
  calls <- rlang::exprs(
    next_item(scorer), next_item(scorer, few), predict(scorer, few), predict(scorer, all),
    predict(scorer$calibration, few), predict(scorer, few, "response"), augment(scorer, few)
  )
  milliseconds <- vapply(calls, function(call) 1000 * seconds(function() eval(call)), 0)
  report("One student", data.frame(call = vapply(calls, deparse, ""), milliseconds), digits = 2)
}

run_parts(list(accuracy = bench_accuracy, speed = bench_speed))
