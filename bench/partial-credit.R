# The benchmark of partial credit, whose tables are in docs/partial-credit.md. Run it from the
# repository's root. It needs the packages GDINA and CDM.

library(dualqnet)
source("bench/report.R")
options(cli.progress_show_after = Inf)

# 14 items of 1 to 3 steps on 4 skills. Each step has skills of its own: one for the first step of
# the first four items, and otherwise one to three.
stepped_class <- function(n) {
  sizes <- sample(3, 14, replace = TRUE)
  skills <- t(replicate(sum(sizes), as.integer(1:4 %in% sample(4, sample(3, 1)))))
  skills[which(sequence(sizes) == 1)[1:4], ] <- diag(4)
  q <- cbind(Item = rep(1:14, sizes), Cat = sequence(sizes), `colnames<-`(skills, paste0("A", 1:4)))
  models <- sample(c("dina", "gdina", "acdm"), nrow(q), replace = TRUE)
  cuts <- stats::runif(4, -0.6, 0.6)
  sim <- simulate_cdm(n, q, models, c(0.1, 0.25), c(0.1, 0.25), thresholds = cuts)
  c(sim, list(gdina_q = q))
}

stepped_trial <- function(n) {
  class <- stepped_class(n)
  par <- function(classes) agreement(unname(classes), unname(class$mastery))$par
  fit <- dualqnet(class$responses, class$q)
  peer <- GDINA::GDINA(class$responses, class$gdina_q, sequential = TRUE, verbose = 0)
  c(
    ceiling = par(predict(class$model, class$responses, type = "class")),
    dualqnet = par(predict(fit, type = "class")),
    claimed = glance(fit)$expected_par,
    gdina = par(GDINA::personparm(peer))
  )
}

bench_accuracy <- function() {
  set.seed(2027)
  rows <- Map(function(n, n_trials) {
    runs <- suppressWarnings(trials(n_trials, function() stepped_trial(n)))
    distance <- runs["ceiling", ] - runs["dualqnet", ]
    data.frame(
      n, n_trials, t(rowMeans(runs[1:3, ])),
      distance = mean(distance), se = stats::sd(distance) / sqrt(n_trials),
      gdina_distance = mean(runs["ceiling", ] - runs["gdina", ])
    )
  }, c(50, 300), c(40, 20))
  report("PAR on the stepped design", do.call(rbind, rows))
}

# Marks that are no steps: each of an item's is won by itself, with chance 0.75 or 0.35.
bench_marks <- function() {
  set.seed(2027)
  rows <- lapply(c(2, 5, 10), function(most) {
    par <- rowMeans(trials(10, function() {
      class <- simulate_cdm(60, random_q(10, 4, 2), guess = 0, slip = 0, thresholds = 0)
      marks <- class$responses
      marks[] <- stats::rbinom(length(marks), most, 0.35 + 0.4 * marks)
      fit <- fit_cdm(marks, class$q, max_score = most)
      cut <- fit_cdm(+(marks > 0.55 * most), class$q)
      c(
        steps = agreement(fit, class$mastery)$par, claimed = glance(fit)$expected_par,
        cut_in_two = agreement(cut, class$mastery)$par
      )
    }))
    data.frame(max_score = most, t(par))
  })
  report("PAR on marks that are no steps", do.call(rbind, rows))
}

# The numbers of sound tests in which check_fit() flags or rejects anything.
bench_alarms <- function() {
  set.seed(2027)
  alarms <- trials(40, function() {
    class <- stepped_class(500)
    fit <- fit_cdm(class$responses, class$q, "gdina", control = cdm_control(starts = 1))
    found <- glance(check_fit(fit))
    flagged <- unlist(found[paste0("n_", c("items", "pairs", "students"), "_flagged")])
    c(unlist(found[c("srmsr_p_value", "m2_p_value")]) <= 0.05, flagged > 0)
  })
  report("False alarms on the stepped design", data.frame(t(rowSums(alarms))))
}

bench_likelihood <- function() {
  data <- GDINA::sim20seqGDINA
  rows <- lapply(c("gdina", "dina", "acdm"), function(model) {
    ours <- logLik(fit_cdm(data$simdat, data$simQ, model))
    theirs <- GDINA::GDINA(data$simdat, data$simQ, toupper(model), sequential = TRUE, verbose = 0)
    data.frame(
      model, deviance = -2 * c(ours), gdina_deviance = stats::deviance(theirs),
      df = attr(ours, "df"), gdina_df = GDINA::extract(theirs, "npar")
    )
  })
  report("sim20seqGDINA", do.call(rbind, rows), digits = 2)
}

# CDM's TIMSS has booklets, and marks the parts of a question, such as M031346A to C, apart. Their
# sum is the question's score.
with_parts_added <- function(data, q) {
  parts <- as.character(q$item)
  questions <- sub("[A-Z]$", "", parts)
  scores <- t(rowsum(t(as.matrix(data[parts])), questions))
  list(
    data = cbind(data[setdiff(names(data), parts)], scores),
    q = (rowsum(q[-1], questions) > 0) + 0,
    max_score = c(table(questions))
  )
}

# The data frames keep their ids, weights and other columns.
bench_real <- function() {
  sets <- new.env()
  utils::data(list = c("data.pisa00R.ct", "data.timss11.G4.AUT"), package = "CDM", envir = sets)
  pisa <- sets$data.pisa00R.ct
  timss <- with_parts_added(sets$data.timss11.G4.AUT$data, sets$data.timss11.G4.AUT$q.matrix2)
  fits <- suppressMessages(list(
    "PISA 2000" = dualqnet(pisa$data, pisa$q.matrix[, 1:6], id = "idstud", max_score = 2),
    "TIMSS 2011" = dualqnet(timss$data, timss$q, id = "uidstud", max_score = timss$max_score)
  ))
  rows <- Map(function(test, fit) {
    facts <- glance(fit)[c("n_students", "n_items", "missing_rate", "expected_aar", "converged")]
    data.frame(test, n_steps = nrow(tidy(fit, "items")), facts, gap = fit$gap)
  }, names(fits), fits)
  report("Real tests with partial credit", do.call(rbind, rows))
}

run_parts(list(
  accuracy = bench_accuracy, marks = bench_marks, alarms = bench_alarms,
  likelihood = bench_likelihood, real = bench_real
))
