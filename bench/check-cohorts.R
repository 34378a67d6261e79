# False alarms of check_fit() and check_q() on sound data with groups, occasions, weights and an
# anchor. The table is in docs/check-fit.md. Run it from the repository's root.

library(dualqnet)
source("bench/report.R")
source("bench/cohort-designs.R")
options(cli.progress_show_after = Inf)

fit_of <- function(test, ..., model = "bayes") {
  control <- if (model == "bayes") cdm_control(tolerance = 0.02) else cdm_control()
  suppressMessages(suppressWarnings(
    fit_cdm(test$data, test$q, model, id = "id", control = control, ...)
  ))
}

one_class <- function(n) {
  school(1, n, 24, spreads = c(0, 0))
}

designs <- list(
  "300 students alike" = function() fit_of(one_class(300)),
  "12 classes of 25" = function() fit_of(school(12, 25, 24), group = "class"),
  "The same by maximum likelihood" = function() {
    fit_of(school(12, 25, 24), group = "class", model = "gdina")
  },
  "Weak and strong groups, each with items of its own" = function() {
    test <- school(2, 150, 24, spreads = c(0, 0), shifts = c(-0.8, 0.8))
    test$data[test$cohort == 1, 2 + 11:17] <- NA
    test$data[test$cohort == 2, 2 + 18:24] <- NA
    fit_of(test, group = "class")
  },
  "100 students on 3 occasions of 12 new items" = function() fit_of(markov_year(), time = "time"),
  "The same items on each occasion" = function() {
    fit_of(markov_year(n_items = 24, repeated = TRUE), time = "time")
  },
  "Weights: a fifth of the high scorers are sampled" = function() {
    test <- one_class(500)
    test$data$weight <- ifelse(rowSums(test$data[-(1:2)]) > 12, 5, 1)
    test$data <- test$data[stats::runif(500) < 1 / test$data$weight, ]
    fit_of(test, weights = "weight")
  },
  "16 items anchored to a class of 30" = function() {
    test <- one_class(330)
    earlier <- fit_of(list(data = test$data[1:30, 1:18], q = test$q[1:16, ]))
    fit_of(list(data = test$data[-(1:30), ], q = test$q), anchor = earlier)
  }
)

alarms_of <- function(fit) {
  checked <- glance(check_fit(fit))
  c(
    srmsr = checked$srmsr_p_value <= 0.05, item = checked$n_items_flagged > 0,
    pair = checked$n_pairs_flagged > 0, student = checked$n_students_flagged > 0,
    over_chance = checked$srmsr / checked$srmsr_chance
  )
}

changes_of <- function(fit) {
  c(changes = sum(suppressWarnings(check_q(fit))$q != fit$test$q))
}

alarm_table <- function(measure, n_tests) {
  rows <- lapply(designs, function(design) {
    set.seed(2027)
    colMeans(do.call(rbind, replicate(n_tests, measure(design()), simplify = FALSE)))
  })
  data.frame(design = names(designs), do.call(rbind, rows))
}

run_parts(list(
  fit = function() report("Tests with any flag", alarm_table(alarms_of, 10), digits = 2),
  q = function() report("Changes to a right Q", alarm_table(changes_of, 3), digits = 1)
))
