# The benchmark of groups, occasions and anchors, whose tables are in docs/groups.md. Run it from
# the repository's root. It needs the packages edmdata, GDINA and variationalDCM.

library(dualqnet)
source("bench/report.R")
source("bench/timing.R")
source("bench/accuracy-designs.R")
source("bench/cohort-designs.R")
options(cli.progress_show_after = Inf)

par_of <- function(classes, mastery) {
  mean(rowSums(classes != mastery) == 0)
}

fit_cohorts <- function(design, fit = dualqnet) {
  column <- function(name) if (name %in% names(design$data)) name
  fit(design$data, design$q, id = "id", group = column("class"), time = column("time"))
}

rates_of <- function(mastery, cohort) {
  c(t(rowsum(mastery, cohort) / tabulate(cohort)))
}

cohort_trial <- function(design) {
  fit <- fit_cohorts(design)
  plain <- predict(dualqnet(design$data[-(1:2)], design$q))
  rates <- tidy(fit, "rates")
  truth <- rates_of(design$mastery, design$cohort)
  c(
    ceiling = if (is.null(design$ceiling)) NA else par_of(design$ceiling, design$mastery),
    par = par_of(predict(fit, type = "class"), design$mastery),
    claimed = glance(fit)$expected_par,
    without = par_of(plain > 0.5, design$mastery),
    rmse = mean((rates$rate - truth)^2),
    rmse_without = mean((rates_of(plain, design$cohort) - truth)^2),
    # The ends are in single precision.
    coverage = mean(rates$lower - 1e-6 <= truth & truth <= rates$upper + 1e-6)
  )
}

trial_table <- function(designs, n) {
  rows_of(designs, function(design) {
    means <- rowMeans(trials(n, function() cohort_trial(design())))
    squared <- startsWith(names(means), "rmse")
    data.frame(t(replace(means, squared, sqrt(means[squared]))))
  })
}

bench_accuracy <- function() {
  set.seed(2027)
  report("Where the model holds", trial_table(list(Classes = school, Occasions = markov_year), 100))
  report("Where it does not", trial_table(list(
    "Classes, partial mastery" = function() school(steepness = 2.5),
    "Classes, residual ability" = function() school(residual = 0.7),
    "Gradual growth" = gradual_year,
    "Gradual growth, partial mastery" = function() gradual_year(steepness = 2.5),
    "Gradual growth, residual ability" = function() gradual_year(residual = 0.7),
    "No growth" = function() gradual_year(gain = 0),
    "Decline, on the same items" = function() gradual_year(gain = -0.4, repeated = TRUE)
  ), 20))
}

bench_groups <- function() {
  set.seed(2027)
  five_profiles <- function() {
    sim <- other_designs[["Mixed, K = 4, 20 items, five common profiles"]](300)
    data <- data.frame(id = 1:300, class = 1:12, sim$responses)
    c(sim[c("q", "mastery")], list(data = data, cohort = data$class))
  }
  alike <- list(
    "12 classes of 25" = function() school(spreads = c(0, 0)),
    "2 classes of 25" = function() school(2, spreads = c(0, 0)),
    "12 classes of 25, five common profiles" = five_profiles
  )
  report("The cost of groups that do not differ", rows_of(alike, function(design) {
    runs <- trials(60, function() cohort_trial(design()))
    cost <- runs["without", ] - runs["par", ]
    data.frame(cost = mean(cost), se = stats::sd(cost) / sqrt(length(cost)))
  }), digits = 4)

  gaps <- trials(20, function() {
    design <- school(2, 2500, 10, spreads = c(0, 0), shifts = c(-0.6, 0.6))
    plain <- predict(dualqnet(design$data[-(1:2)], design$q))
    rates <- cbind(
      true = rates_of(design$mastery, design$cohort), without = rates_of(plain, design$cohort),
      found = tidy(fit_cohorts(design), "rates")$rate
    )
    gaps <- rates[1:4, ] - rates[5:8, ]
    errors <- gaps[, "found"] - gaps[, "true"]
    c(colMeans(gaps), error = mean(abs(errors)), within_0.03 = mean(abs(errors) <= 0.03))
  })
  report("A gap between two groups of 2,500, on 10 items", data.frame(t(rowMeans(gaps))))
}

bench_anchor <- function() {
  set.seed(2027)
  ecpe <- real_tests("ECPE")$ECPE
  answers <- ecpe$responses
  full <- predict(dualqnet(answers, ecpe$q))
  ranks <- rank(rowSums(answers), ties.method = "random") / nrow(answers)
  shares <- c("The weakest tenth" = 0.1, "The weakest quarter" = 0.25, "The weaker half" = 0.5)
  report("Classes of 30 ECPE students", rows_of(shares, function(share) {
    weak <- matrix(sample(which(ranks <= share), 240), 30)
    anchor <- fit_cdm(answers[-weak, 1:20], ecpe$q[1:20, ])
    rates <- apply(weak, 2, function(class) {
      rate <- function(...) {
        mean(predict(suppressWarnings(dualqnet(answers[class, 9:28], ecpe$q[9:28, ], ...))))
      }
      c(full = mean(full[class, ]), alone = rate(), anchored = rate(anchor = anchor))
    })
    data.frame(t(rowMeans(rates)), worst_error = max(abs(rates["anchored", ] - rates["full", ])))
  }))
}

peer_fit <- function(design) {
  if (is.null(design$tests)) {
    return(GDINA::GDINA(design$data[-(1:2)], design$q, group = design$cohort, verbose = 0))
  }
  q <- lapply(design$tests, `[[`, "q")
  # It prints its progress whatever `verbose` is.
  withr::local_output_sink(nullfile())
  variationalDCM::variationalDCM(design$answers, q, "hm_dcm", verbose = FALSE)
}

bench_speed <- function() {
  set.seed(2027)
  designs <- list(
    "12 classes of 25" = school(), "2 groups of 300, 24 items" = school(2, 300, 24),
    "2 groups of 5,000, 30 items, 5 skills" = school(2, 5000, 30, 5),
    "100 classes of 25" = school(100), "100 students, 3 occasions" = markov_year(),
    "1,000 students, 5 occasions" = markov_year(1000, 5)
  )
  report("Speed against GDINA and variationalDCM", rows_of(designs, function(design) {
    peer <- seconds(function() suppressWarnings(peer_fit(design)))
    whole <- against(peer, function() fit_cohorts(design))
    calibration <- on_threads(2, function() fit_cohorts(design, fit_cdm))
    data.frame(peer, whole, fit_cdm = peer / calibration)
  }), digits = 2)
}

bench_growth <- function() {
  sizes <- expression(
    school(500), school(2000), school(8000), school(2000, 25, 48, 12),
    markov_year(2500, 5, repeated = TRUE), markov_year(2500, 20, learn = 0.1, repeated = TRUE),
    markov_year(10000, 20, learn = 0.1, repeated = TRUE)
  )
  prepare <- function(size, fit_cohorts) {
    source("bench/cohort-designs.R")
    set.seed(2027)
    design <- eval(size, globalenv())
    list(function() fit_cohorts(design))
  }
  report("Time and memory", rows_of(stats::setNames(as.list(sizes), sizes), function(size) {
    data.frame(
      seconds = seconds(prepare(size, fit_cohorts)[[1]]),
      added_mb = added_memory(prepare, size, fit_cohorts)
    )
  }), digits = 2)
}

run_parts(list(
  accuracy = bench_accuracy, groups = bench_groups, anchor = bench_anchor, speed = bench_speed,
  growth = bench_growth
))
