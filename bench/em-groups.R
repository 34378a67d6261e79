# Maximum likelihood with groups, whose tables are in docs/inference.md. Run it from the
# repository's root. It needs GDINA.

library(dualqnet)
source("bench/report.R")
source("bench/cohort-designs.R")
options(cli.progress_show_after = Inf)

timed <- function(code) {
  times <- system.time(value <- code)
  list(value = value, seconds = times[["user.self"]] + times[["sys.self"]])
}

our_fit <- function(test) {
  timed(fit_cdm(test$data, test$q, "gdina", id = "id", group = "class"))
}

bench_peer <- function() {
  set.seed(2027)
  rows <- Map(c(2, 12, 100), c(2500, 200, 25), f = function(groups, size) {
    test <- school(groups, size, 30, 5)
    ours <- our_fit(test)
    peer <- timed(GDINA::GDINA(test$data[-(1:2)], test$q, group = test$cohort, verbose = 0))
    data.frame(
      groups, size,
      deviance = -2 * ours$value$log_lik, peer_deviance = deviance(peer$value),
      df = ours$value$df, peer_df = GDINA::npar(peer$value)[[1]],
      seconds = ours$seconds, peer_seconds = peer$seconds
    )
  })
  report("Against GDINA's multiple-group fit", do.call(rbind, rows), digits = 2)
}

bench_growth <- function() {
  set.seed(2027)
  all <- school(8000, 25, 20)
  rows <- lapply(c(500, 2000, 8000), function(groups) {
    ours <- our_fit(list(data = all$data[all$cohort <= groups, ], q = all$q))
    data.frame(groups, iterations = ours$value$iterations, seconds = ours$seconds)
  })
  report("Classes of 25", do.call(rbind, rows), digits = 2)
}

run_parts(list(peer = bench_peer, growth = bench_growth))
