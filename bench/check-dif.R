# The benchmark of check_dif() and of drift, whose tables are in docs/check-dif.md. Run it from the
# repository's root, with the names of the parts wanted. It needs GDINA, CDM and edmdata.

library(dualqnet)
source("bench/report.R")
source("bench/cohort-designs.R")
options(cli.progress_show_after = Inf)

# Students of some `items`, whose proficiencies are `lead` above the usual. `shifts` is added to the
# logits, by student and item. `steepness` and `residual` break the model as in accuracy-misfit.R.
class_of <- function(items, lead, shifts = 0, steepness = Inf, residual = 0) {
  n <- length(lead)
  general <- stats::rnorm(n) + lead / sqrt(0.5)
  past <- sweep(sqrt(0.5) * (general + matrix(stats::rnorm(n * ncol(items$q)), n)), 2, items$cuts)
  chances <- vapply(rownames(items$q), function(item) {
    acts_as_master <- stats::runif(length(past)) < stats::pnorm(steepness * past)
    success_of(list(q = items$q[item, , drop = FALSE], success = items$success), acts_as_master)
  }, numeric(n))
  boost <- residual * (0.6 * general + 0.8 * stats::rnorm(n))
  answers_of(stats::plogis(stats::qlogis(chances) + boost + shifts))
}

new_items <- function(n_items = 24, n_skills = 4) {
  c(mixed_items(n_items, n_skills), list(cuts = stats::runif(n_skills, -0.6, 0.6)))
}

# Three items are `harder` in the last group, which is also `gap` below the first in proficiency.
groups_of <- function(size = 300, n_groups = 2, gap = 0, harder = 1.2, n_items = 24, n_skills = 4,
                      missing = 0, wrong_q = 0, ...) {
  items <- new_items(n_items, n_skills)
  group <- rep(seq_len(n_groups), each = size)
  is_unfair <- seq_len(n_items) %in% sample(n_items, 3) & harder > 0
  lead <- gap * (0.5 - (group - 1) / (n_groups - 1))
  answers <- class_of(items, lead, -harder * outer(group == n_groups, is_unfair), ...)
  answers[stats::runif(length(answers)) < missing] <- NA
  flipped <- abs(items$q - (stats::runif(length(items$q)) < wrong_q & row(items$q) > n_skills))
  items$q[rowSums(flipped) > 0, ] <- flipped[rowSums(flipped) > 0, ]
  list(answers = answers, group = group, q = items$q, is_unfair = is_unfair)
}

rates_of <- function(flags, is_unfair) {
  c(found = mean(flags[is_unfair]), fair_flagged = mean(flags[!is_unfair]))
}

our_dif <- function(test, model = "bayes") {
  students <- data.frame(group = test$group, test$answers)
  control <- if (model == "bayes") cdm_control(tolerance = 0.02) else cdm_control()
  fit <- suppressWarnings(fit_cdm(students, test$q, model, control = control, group = "group"))
  effects <- tidy(check_dif(fit))
  last <- effects[effects$group == max(test$group), ]
  truth <- -1.2 * test$is_unfair
  c(
    rates_of(rownames(test$q) %in% effects$item[effects$flag], test$is_unfair),
    effect = mean(last$effect[test$is_unfair]),
    coverage = mean(last$lower <= truth & truth <= last$upper)
  )
}

# Its Wald test, with Holm's correction. It can stop with an error.
gdina_dif <- function(test) {
  found <- tryCatch(GDINA::dif(test$answers, test$q, test$group)$test, error = function(error) NULL)
  rates_of(if (is.null(found)) NA else found$adj.pvalue <= 0.05, test$is_unfair)
}

dif_table <- function(designs, method, n_tests) {
  rows <- lapply(designs, function(design) {
    set.seed(2027)
    rowMeans(replicate(n_tests, method(do.call(groups_of, design))), na.rm = TRUE)
  })
  data.frame(design = names(designs), do.call(rbind, rows))
}

main_designs <- list("Equal groups" = list(), "A gap of 1" = list(gap = 1))

bench_power <- function() {
  report("Bayesian fit", dif_table(main_designs, our_dif, 60))
  report("G-DINA fit", dif_table(main_designs, function(test) our_dif(test, "gdina"), 60))
}

bench_peer <- function() {
  report("GDINA's dif()", dif_table(main_designs, gdina_dif, 8))
}

bench_designs <- function() {
  designs <- list(
    "Partial mastery" = list(steepness = 2.5),
    "Residual ability" = list(residual = 0.7),
    "10% of Q wrong" = list(wrong_q = 0.1),
    "Residual ability, groups of 3,000" = list(residual = 0.7, size = 3000),
    "10% of Q wrong, groups of 3,000" = list(wrong_q = 0.1, size = 3000),
    "30% missing" = list(missing = 0.3),
    "Four groups" = list(n_groups = 4),
    "40 groups of 25" = list(n_groups = 40, size = 25),
    "12 skills, 48 items" = list(n_skills = 12, n_items = 48)
  )
  report("With a gap of 1", dif_table(lapply(designs, c, gap = 1), our_dif, 8))
}

# A class takes 12 of an anchor's 24 items, of which two may be `harder` now, and 12 new ones.
drift_trial <- function(earlier, later, lead = 0, harder = 0, model = "bayes", ...) {
  items <- new_items(36)
  control <- cdm_control(tolerance = if (model == "bayes") 0.02)
  old <- class_of(items, numeric(earlier), ...)[, 1:24]
  anchor <- suppressWarnings(fit_cdm(old, items$q[1:24, ], model, control = control))
  kept <- c(sample(24, 12), 25:36)
  has_drifted <- seq_len(36) %in% kept[1:2] & harder > 0
  new <- class_of(items, rep(lead, later), -harder * outer(rep(1, later), has_drifted), ...)
  control <- cdm_control(tolerance = 0.02)
  fit <- suppressWarnings(fit_cdm(new[, kept], items$q[kept, ], anchor = anchor, control = control))
  notes <- grepl("drifted", tidy(fit, "items")$note)
  c(found = mean(notes[has_drifted[kept]]), false_alarm = any(notes[!has_drifted[kept]]))
}

bench_drift <- function() {
  designs <- list(
    "1,000, then 300" = list(1000, 300, harder = 1.5),
    "1,000, then 30" = list(1000, 30, harder = 1.5),
    "30, then 300" = list(30, 300, harder = 1.5),
    "30 by maximum likelihood, then 300" = list(30, 300, harder = 1.5, model = "gdina"),
    "1,000, then 300 weak" = list(1000, 300, lead = -1.5),
    "The same with residual ability" = list(1000, 300, lead = -1.5, residual = 0.7),
    "30, then 300 weak, with partial mastery" = list(30, 300, lead = -1.5, steepness = 2.5)
  )
  rows <- lapply(designs, function(design) {
    set.seed(2027)
    rowMeans(replicate(10, do.call(drift_trial, design)))
  })
  report("Drift", data.frame(design = names(designs), do.call(rbind, rows)))
}

# Nothing has changed between two samples of one test, so any note is a false alarm.
bench_real_drift <- function() {
  set.seed(2027)
  test <- real_tests("ECPE")$ECPE
  fit_to <- function(rows, items, ...) {
    suppressWarnings(fit_cdm(
      test$responses[rows, items], test$q[items, ], control = cdm_control(tolerance = 0.02), ...
    ))
  }
  is_alarmed <- function(earlier, later, is_weak) {
    rows <- sample(nrow(test$responses))
    rest <- rows[-seq_len(earlier)]
    rest <- if (is_weak) rest[rowSums(test$responses[rest, 1:8]) <= 5] else rest
    fit <- fit_to(rest[seq_len(later)], 9:28, anchor = fit_to(rows[seq_len(earlier)], 1:20))
    any(grepl("drifted", tidy(fit, "items")$note))
  }
  cells <- expand.grid(earlier = c(30, 1000), later = c(30, 300), is_weak = c(FALSE, TRUE))
  share <- function(...) mean(vapply(1:6, function(trial) is_alarmed(...), NA))
  report("False alarms on ECPE", data.frame(cells, share = do.call(mapply, c(share, cells))))
}

# By sex, and by the toss of a coin, which leaves nothing to find.
bench_real <- function() {
  set.seed(2027)
  utils::data("data.pisa00R.ct", "data.timss07.G4.lee", package = "CDM", envir = environment())
  pisa <- get("data.pisa00R.ct")
  timss <- get("data.timss07.G4.lee")
  tests <- list(
    "PISA 2000 reading" = list(
      data = pisa$data, q = pisa$q.matrix[, 1:6], sex = "female", weights = "W_FSTUWT"
    ),
    "TIMSS 2007" = list(data = timss$data, q = timss$q.matrix, sex = "girl")
  )
  flagged <- function(test, group) {
    students <- data.frame(group, test$data[c(test$weights, rownames(test$q))])[!is.na(group), ]
    most <- vapply(students[rownames(test$q)], max, 0, na.rm = TRUE)
    effects <- tidy(check_dif(suppressWarnings(fit_cdm(
      students, test$q,
      group = "group", weights = test$weights, max_score = most,
      control = cdm_control(tolerance = 0.02)
    ))))
    effects[effects$flag & effects$group == 1, ]
  }
  report("Real tests", do.call(rbind, Map(names(tests), tests, f = function(name, test) {
    sex <- test$data[[test$sex]]
    by_sex <- flagged(test, sex)
    data.frame(
      name, by_sex = toString(sprintf("%s (%.1f)", by_sex$item, by_sex$effect)),
      by_coin = mean(replicate(5, nrow(flagged(test, sample(sex)))))
    )
  })))
}

run_parts(list(
  power = bench_power, peer = bench_peer, designs = bench_designs, real = bench_real,
  drift = bench_drift, real_drift = bench_real_drift
))
