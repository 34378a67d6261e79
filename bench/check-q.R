# The benchmark of check_q(), whose tables are in docs/check-q.md. Run it from the repository's
# root. It needs the packages edmdata, GDINA and Qval.

library(dualqnet)
source("bench/report.R")
source("bench/timing.R")
source("bench/accuracy-misfit.R")
options(cli.progress_show_after = Inf)

flawed <- function(n, share, ...) {
  class <- broken_class(n, ...)
  c(with_flipped_entries(class, share), list(true_q = class$q))
}

# The check does not depend on the fit's method, so the quickest will do.
suggested_q <- function(class) {
  suppressWarnings(check_q(fit_cdm(class$responses, class$q, "dina"))$q)
}

# NA where a peer stops with an error.
peers_wrong <- function(class) {
  fit <- GDINA::GDINA(class$responses, class$q, verbose = 0)
  gdina <- function(method) function() GDINA::extract(GDINA::Qval(fit, method = method), "sug.Q")
  qval <- function(method) {
    function() Qval::validation(class$responses, class$q, method = method, verbose = FALSE)$Q.sug
  }
  peers <- list(
    pvaf = gdina("PVAF"), wald = gdina("wald"), hull = qval("Hull"), mlr_b = qval("MLR-B")
  )
  vapply(peers, function(suggest) {
    tryCatch(sum(as.matrix(suggest()) != class$true_q), error = function(error) NA_real_)
  }, 0)
}

bench_entries <- function() {
  set.seed(2027)
  designs <- list(
    "A right Q" = function(n) flawed(n, 0),
    "A right Q, partial mastery" = function(n) flawed(n, 0, steepness = 2.5, errors = c(0.05, 0.2)),
    "A right Q, residual ability" = function(n) flawed(n, 0, residual = 0.7),
    "14 entries wrong" = function(n) flawed(n, 14 / 150)
  )
  cells <- expand.grid(n = c(100, 500), design = names(designs), stringsAsFactors = FALSE)
  rows <- Map(function(design, n) {
    classes <- replicate(24, designs[[design]](n), simplify = FALSE)
    ours <- vapply(classes, function(class) sum(suggested_q(class) != class$true_q), 0)
    # The peers are slow.
    theirs <- suppressWarnings(vapply(classes[1:4], peers_wrong, numeric(4)))
    se <- stats::sd(ours) / sqrt(length(ours))
    data.frame(design, n, check_q = mean(ours), se, t(rowMeans(theirs, na.rm = TRUE)))
  }, cells$design, cells$n)
  report("Wrong entries after validation, of 150", do.call(rbind, rows), digits = 1)
}

bench_regained <- function() {
  set.seed(2027)
  rows <- lapply(c(200, 1000), function(n) {
    par <- rowMeans(replicate(24, {
      class <- flawed(n, 0.2)
      matrices <- list(true = class$true_q, wrong = class$q, suggested = suggested_q(class))
      vapply(matrices, function(q) {
        classes <- predict(dualqnet(class$responses, q), type = "class")
        agreement(unname(classes), unname(class$mastery))$par
      }, 0)
    }))
    data.frame(n, t(par), regained = unname((par[3] - par[2]) / (par[1] - par[2])))
  })
  report("PAR with 20% of Q wrong", do.call(rbind, rows))
}

bench_speed <- function() {
  set.seed(2027)
  tests <- c(
    real_tests(c("FRAC", "ECPE", "MCMI")),
    list("500 students" = flawed(500, 0.1), "10,000 students" = flawed(10000, 0.1))
  )
  report("Changes and seconds", rows_of(tests, function(test) {
    fit <- dualqnet(test$responses, test$q)
    q <- fit$test$q
    peer <- seconds(function() GDINA::Qval(GDINA::GDINA(test$responses, q, verbose = 0)))
    ours <- seconds(function() check_q(fit))
    change <- check_q(fit)$q - q
    data.frame(
      ones = sum(q), added = sum(change > 0), dropped = sum(change < 0), peer, ours,
      ratio = peer / ours
    )
  }), digits = 2)
}

run_parts(list(entries = bench_entries, regained = bench_regained, speed = bench_speed))
