# The speed benchmarks, whose tables are in docs/benchmarks.md. Run them from the repository's
# root, optionally naming the parts: `Rscript bench/run.R fits scale`. They need Linux and the
# packages edmdata, GDINA, CDM, NPCD, dbplyr and RSQLite. PYTHON names an interpreter with PyTorch.

library(dualqnet)
source("bench/report.R")
source("bench/inputs.R")
source("bench/timing.R")
source("bench/trainer.R")
options(cli.progress_show_after = Inf)

fit_row <- function(test) {
  x <- test$responses
  fits <- new.env()
  gdina <- seconds(function() fits$gdina <- GDINA::GDINA(x, test$q, verbose = 0))
  em <- against(gdina, function() fits$em <- fit_cdm(x, test$q, "gdina"))
  whole <- against(gdina, function() dualqnet(x, test$q))
  lower_by <- stats::deviance(fits$gdina) + 2 * as.numeric(logLik(fits$em))
  data.frame(gdina, em, deviance_lower_by = lower_by, dualqnet = whole)
}

bench_fits <- function() {
  loadNamespace("GDINA")
  tests <- c(real_tests(), list(
    "LSD2, 10,000" = lsd2(1e4), "LSD2, 100,000" = lsd2(1e5), "K = 8" = simulated(1000, 50, 8),
    "K = 10" = simulated(1000, 50, 10), "K = 12" = simulated(1000, 50, 12)
  ))
  report("G-DINA's EM and dualqnet() against GDINA", rows_of(tests, fit_row))
}

bench_peers <- function() {
  real <- real_tests()[c("FRAC", "ECPE")]
  report("G-DINA's EM against CDM", rows_of(real, function(test) {
    peer <- seconds(function() {
      CDM::gdina(test$responses, unclass(test$q), reduced.skillspace = FALSE, progress = FALSE)
    })
    cbind(peer, against(peer, function() fit_cdm(test$responses, test$q, "gdina")))
  }))
  report("NPC against NPCD", rows_of(c(real, list("LSD2, 10,000" = lsd2(1e4))), function(test) {
    peer <- seconds(function() NPCD::AlphaNP(test$responses, test$q))
    cbind(peer, against(peer, function() fit_npc(test$responses, test$q, "npc")))
  }))

  frac <- real$FRAC
  fit <- dualqnet(frac$responses, frac$q)
  new <- simulate(fit$calibration, seed = 1, n = 1e5)[[1]]$responses
  known <- GDINA::GDINA(frac$responses, frac$q, verbose = 0)
  peer <- seconds(function() {
    GDINA::personparm(GDINA::GDINA(
      new, frac$q, catprob.parm = stats::coef(known), att.prior = as.vector(known$posterior.prob),
      control = list(maxitr = 0), verbose = 0
    ), "mp")
  })
  report(
    "predict() on 100,000 FRAC students against GDINA",
    cbind(peer, against(peer, function() predict(fit, new)))
  )
}

bench_scale <- function() {
  shapes <- list(
    c(1e5, 40, 5), c(1e6, 40, 5), c(1e6, 40, 8), c(2000, 75, 15), c(2000, 150, 30),
    c(2000, 300, 60), c(30, 200, 4), c(20000, 8, 2)
  )
  fit_of <- function(shape) {
    sim <- do.call(simulated, as.list(shape))
    function() dualqnet(sim$responses, sim$q)
  }
  rows <- lapply(shapes, function(shape) {
    data.frame(
      students = shape[1], items = shape[2], skills = shape[3], seconds = seconds(fit_of(shape)),
      added_mb = added_memory(function(fit_of, shape) list(fit_of(shape)), fit_of, shape),
      responses_mb = 4 * shape[1] * shape[2] / 2^20
    )
  })
  report("dualqnet() at scale", do.call(rbind, rows), digits = 2)
}

bench_functions <- function() {
  sizes <- list(small = simulated(30, 20, 4), large = simulated(1e5, 40, 6))
  calls <- lapply(sizes, calls_on)
  report("Every function", data.frame(
    call = paste0("`", names(calls$small), "`"),
    small_ms = 1000 * vapply(calls$small, seconds, 0),
    large_ms = 1000 * vapply(calls$large, seconds, 0),
    large_mb = added_memory(function(sim) calls_on(sim), sizes$large)
  ), digits = 1)
}

# These scripts also run alone.
bench_sparse <- function() {
  callr::rscript("bench/sparse.R")
  callr::rscript("bench/logs.R", "fitting")
}

run_parts(list(
  fits = bench_fits, peers = bench_peers, scale = bench_scale, functions = bench_functions,
  sparse = bench_sparse,
  trainer = function() report("The trainer", bench_trainer()),
  peak = function() report("Share of the peak rate", bench_peak(), digits = 2)
))
