# Standard errors, tests and the additive models: agreement with GDINA, coverage and speed.
# Usage: Rscript bench/inference.R [agreement] [coverage] [size] [speed]

library(dualqnet)
source("bench/report.R")
options(dualqnet.threads = 1, cli.progress_show_after = Inf)

models <- c("gdina", "dina", "dino", "acdm", "rrum", "llm")

limited_information <- function(fit) {
  dualqnet:::limited_information(dualqnet:::open_fit(fit))
}

peer_fit <- function(data, model, ...) {
  GDINA::GDINA(data$responses, data$q, toupper(model), verbose = 0, ...)
}

peer_errors <- function(peer) {
  unlist(GDINA::extract(peer, "catprob.se", SE.type = 3), use.names = FALSE)
}

inputs <- function() {
  set.seed(1)
  q <- unname(GDINA::sim30GDINA$simQ)
  list(
    ECPE = real_tests("ECPE")$ECPE,
    Simulated = simulate_cdm(2000, q, "gdina", c(0.1, 0.2), c(0.1, 0.2), profiles = "uniform")
  )
}

agreement_part <- function() {
  rows <- Map(function(data, input) {
    tight <- list(conv.crit = 1e-7, maxitr = 10000)
    ours <- lapply(rlang::set_names(models), function(m) fit_cdm(data$responses, data$q, m))
    theirs <- lapply(rlang::set_names(models), peer_fit, data = data, control = tight)
    do.call(rbind, Map(function(model, fit, peer) {
      m2 <- limited_information(fit)
      peer_m2 <- GDINA::modelfit(peer)
      errors <- tidy(fit, conf.int = TRUE)$std.error
      ratio <- if (model != "gdina") anova(fit, ours$gdina)$Chisq[1] else NA
      data.frame(
        input, model,
        parameters = paste(attr(logLik(fit), "df"), "/", GDINA::extract(peer, "npar")),
        deviance_gap = -2 * c(logLik(fit)) - deviance(peer),
        ratio_gap = ratio - (deviance(peer) - deviance(theirs$gdina)),
        m2 = m2$m2, their_m2 = peer_m2$M2, df = paste(m2$df, "/", peer_m2$M2.df),
        rmsea2_gap = max(abs(
          unlist(m2[c("rmsea2", "rmsea2_lower", "rmsea2_upper")]) -
            c(peer_m2$RMSEA2, peer_m2$RMSEA2.CI)
        )),
        se_gap_percent = 100 * max(abs(errors / peer_errors(peer) - 1), na.rm = TRUE),
        se_na = sum(is.na(errors))
      )
    }, models, ours, theirs))
  }, inputs(), names(inputs()))
  report("Agreement with GDINA", do.call(rbind, rows), 4)
}

coverage_part <- function() {
  truths <- list(mixed = models, gdina = "gdina", acdm = "acdm", dina = "dina")
  designs <- rbind(
    expand.grid(
      students = c(50, 200, 1000), skills = c(3, 5), truth = names(truths), fit = "bayes",
      stringsAsFactors = FALSE
    ),
    data.frame(students = 200, skills = 12, truth = "mixed", fit = "bayes"),
    data.frame(students = c(500, 2000), skills = 3, truth = "gdina", fit = "gdina"),
    data.frame(students = c(500, 2000), skills = 5, truth = "dina", fit = "dina")
  )
  set.seed(1)
  rows <- lapply(split(designs, seq_len(nrow(designs))), function(design) {
    n_items <- 6 * design$skills
    counts <- replicate(20, {
      truth <- sample(truths[[design$truth]], n_items, replace = TRUE)
      q <- random_q(n_items, design$skills, max_skills = min(design$skills, 5))
      sim <- simulate_cdm(design$students, q, truth)
      found <- tidy(suppressWarnings(fit_cdm(sim$responses, sim$q, design$fit)), conf.int = TRUE)
      true <- coef(sim$model)$estimate
      covers <- found$conf.low <= true & true <= found$conf.high
      is_end <- grepl("^(0+|1+)$", found$pattern)
      share <- function(rows) 100 * mean(covers[rows], na.rm = TRUE)
      c(
        all = share(TRUE), ends = share(is_end), between = share(!is_end),
        na = 100 * mean(is.na(covers))
      )
    })
    data.frame(design, t(rowMeans(counts)), se_of_all = stats::sd(counts["all", ]) / sqrt(20))
  })
  report("Percent of true probabilities inside their 95% intervals", do.call(rbind, rows), 1)
}

size_part <- function() {
  set.seed(1)
  q <- random_q(15, 3)
  designs <- expand.grid(model = c("gdina", "acdm"), missing = c(0, 0.2), stringsAsFactors = FALSE)
  rows <- lapply(split(designs, seq_len(nrow(designs))), function(design) {
    p_values <- replicate(400, {
      sim <- simulate_cdm(1000, q, design$model, missing_rate = design$missing)
      fit <- fit_cdm(sim$responses, q, design$model, control = cdm_control(starts = 1))
      limited_information(fit)$p_value
    })
    data.frame(design, rejected_percent = 100 * mean(p_values < 0.05))
  })
  report("How often M2 rejects a true model at 5%", do.call(rbind, rows), 1)
}

# User CPU time, which other work on the machine hardly changes.
cpu_seconds <- function(work) {
  start <- proc.time()
  spent <- function() (proc.time() - start)[["user.self"]]
  calls <- 0
  while (spent() < 0.5) {
    work()
    calls <- calls + 1
  }
  spent() / calls
}

speed_part <- function() {
  tests <- inputs()
  tests$Large <- simulate_cdm(10000, random_q(50, 6), "gdina", profiles = "uniform")
  rows <- Map(function(data, input) {
    fit <- fit_cdm(data$responses, data$q, "gdina")
    peer <- peer_fit(data, "gdina")
    fitting <- function(model) {
      c(function() fit_cdm(data$responses, data$q, model), function() peer_fit(data, model))
    }
    tasks <- list(
      rrum = fitting("rrum"),
      llm = fitting("llm"),
      errors = c(function() suppressWarnings(vcov(fit)), function() peer_errors(peer)),
      m2 = c(function() limited_information(fit), function() GDINA::modelfit(peer))
    )
    times <- vapply(tasks, function(pair) vapply(pair, cpu_seconds, 0), c(0, 0))
    data.frame(
      input, task = names(tasks), ours = times[1, ], gdina = times[2, ],
      times_faster = times[2, ] / times[1, ]
    )
  }, tests, names(tests))
  report("CPU seconds on one thread", do.call(rbind, rows))
}

run_parts(list(
  agreement = agreement_part, coverage = coverage_part, size = size_part, speed = speed_part
))
