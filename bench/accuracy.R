# The accuracy benchmark, whose tables are in docs/accuracy.md. Run it from the repository's root,
# optionally naming its parts: `Rscript bench/accuracy.R cells labels`. The part "real" needs the
# packages edmdata and GDINA.

library(dualqnet)
source("bench/report.R")
source("bench/accuracy-designs.R")
options(cli.progress_show_after = Inf)

replications <- 40
peers <- c("gdina", "dina", "npc", "gnpc")

# One start, as in the GDINA package, with the accuracy that its estimates would imply.
classical <- function(model) {
  function(responses, q) {
    fit <- fit_cdm(responses, q, model, control = cdm_control(starts = 1))
    scores <- dualqnet:::score_model(fit$model, fit$observations, call = NULL)
    structure(predict(fit, type = "class"), expected_par = mean(scores$confidence))
  }
}

# For each tenth of the probabilities: their number, their sum and the true masters among them.
calibration_bins <- function(estimate, truth, prob) {
  bin <- factor(pmin(floor(10 * prob), 9), 0:9)
  sums <- function(x) as.vector(tapply(x, bin, sum, default = 0))
  c(cells = sums(prob * 0 + 1), given = sums(prob), masters = sums(truth))
}

summarise_cell <- function(cell) {
  par <- split(cell$par, cell$method)
  means <- vapply(par, mean, 0)
  lead <- par$dualqnet - par[[names(which.max(means[peers]))]]
  claims <- tapply(cell$expected_par, cell$method, mean)
  data.frame(
    design = cell$condition[1], n = cell$n[1], t(means[c("ceiling", "dualqnet", peers)]),
    lead = mean(lead), lead_se = stats::sd(lead) / sqrt(length(lead)),
    claimed = claims[["dualqnet"]], gdina_claimed = claims[["gdina"]]
  )
}

summarise_cells <- function(cells) {
  data.frame(
    cells = nrow(cells),
    distance = mean(cells$ceiling - cells$dualqnet),
    best_peer_distance = mean(cells$ceiling - do.call(pmax, cells[peers])),
    gdina_distance = mean(cells$ceiling - cells$gdina),
    claim_error = mean(abs(cells$claimed - cells$dualqnet)),
    worst_claim_error = max(abs(cells$claimed - cells$dualqnet)),
    gdina_claim_error = mean(abs(cells$gdina_claimed - cells$gdina)),
    behind = sum(cells$lead < -0.01 - 2 * cells$lead_se)
  )
}

calibration_table <- function(study) {
  ours <- study[study$method == "dualqnet", ]
  total <- function(name) colSums(ours[paste0(name, 1:10)])
  data.frame(
    given = total("given") / total("cells"), masters = total("masters") / total("cells"),
    cells = total("cells")
  )
}

plot_calibration <- function(study) {
  by_n <- lapply(split(study, study$n), function(part) {
    cbind(calibration_table(part), n = part$n[1])
  })
  aesthetics <- ggplot2::aes(.data$given, .data$masters, colour = factor(.data$n))
  plot <- ggplot2::ggplot(do.call(rbind, by_n), aesthetics) +
    ggplot2::geom_abline(colour = "grey70") +
    ggplot2::geom_line() +
    ggplot2::geom_point() +
    ggplot2::scale_colour_viridis_d(end = 0.85) +
    ggplot2::coord_equal(xlim = 0:1, ylim = 0:1) +
    ggplot2::labs(x = "Probability given", y = "Share who are masters", colour = "Students") +
    ggplot2::theme_minimal()
  ggplot2::ggsave("docs/calibration.png", plot, width = 5, height = 4, dpi = 110, bg = "white")
}

bench_cells <- function() {
  future::plan("multisession", workers = 2)
  on.exit(future::plan("sequential"))
  methods <- list(
    "ceiling", "dualqnet", gdina = classical("gdina"), dina = classical("dina"), "npc", "gnpc"
  )
  sets <- list("The paper's designs" = paper_designs, "Other designs" = other_designs)
  studies <- Map(function(title, designs) {
    set.seed(2027)
    study <- run_study(designs, methods, c(30, 100, 500), replications, metrics = calibration_bins)
    stopifnot(is.na(study$error))
    by_cell <- split(study, list(study$n, factor(study$condition, names(designs))))
    cells <- do.call(rbind, lapply(by_cell, summarise_cell))
    report(title, cells)
    report(paste(title, "in all"), summarise_cells(cells))
    as.data.frame(study)[!grepl("^skill_", names(study))]
  }, names(sets), sets)
  study <- do.call(rbind, studies)
  report("Calibration", calibration_table(study))
  plot_calibration(study)
}

# The same students are scored with and without labels on the first fifth, who are left out.
label_trial <- function(design) {
  sim <- design(100)
  labels <- sim$mastery
  labels[21:100, ] <- NA
  vapply(list(without = NULL, with = labels), function(mastery) {
    classes <- predict(dualqnet(sim$responses, sim$q, mastery = mastery), type = "class")
    agreement(unname(classes[21:100, ]), unname(sim$mastery[21:100, ]))$par
  }, 0)
}

bench_labels <- function() {
  set.seed(2027)
  designs <- c(paper_designs[c("LSD1", "LSD2")], other_designs[5:6])
  rows <- Map(function(name, design) {
    # The gain is small beside the noise of one class, so it takes many.
    par <- replicate(5 * replications, label_trial(design))
    gain <- par["with", ] - par["without", ]
    se <- stats::sd(gain) / sqrt(length(gain))
    data.frame(design = name, t(rowMeans(par)), gain = mean(gain), se)
  }, names(designs), designs)
  report("Labels on 20 of 100 students", do.call(rbind, rows))
}

# The log-likelihood per student of those outside a sample of 100, less that under GDINA's fits.
held_out_lead <- function(test) {
  sample <- sample(nrow(test$responses), 100)
  bayes <- fit_cdm(test$responses[sample, ], test$q)
  theirs <- lapply(c(over_gdina = "GDINA", over_dina = "DINA"), function(model) {
    fit <- GDINA::GDINA(test$responses[sample, ], test$q, model, verbose = 0)
    dualqnet:::as_calibration(fit, bayes[c("test", "blueprint", "observations")])
  })
  rest <- test$responses[-sample, ]
  held_out <- function(fit) as.numeric(logLik(fit, newdata = rest)) / nrow(rest)
  held_out(bayes) - vapply(theirs, held_out, 0)
}

bench_real <- function() {
  set.seed(2027)
  benchmarks <- c(EPTT = "GDINA", FRAC = "DINA", ECPE = "GDINA")
  rows <- Map(function(name, test) {
    theirs <- GDINA::GDINA(test$responses, test$q, benchmarks[[name]], verbose = 0)
    prob <- GDINA::personparm(theirs, "mp", digits = 8)
    fits <- lapply(1:20, function(seed) {
      dualqnet(test$responses, test$q, control = dualqnet_control(seed = seed))
    })
    aar <- vapply(fits, function(fit) {
      mean((predict(fit, type = "class") == (prob > 0.5))[abs(prob - 0.5) > 0.001])
    }, 0)
    spread <- apply(simplify2array(lapply(fits, predict)), 1:2, stats::sd)
    data.frame(
      test = name, aar = aar[1], least_aar = min(aar), most_aar = max(aar), seed_sd = mean(spread),
      gap = fits[[1]]$gap, t(rowMeans(replicate(10, held_out_lead(test))))
    )
  }, names(benchmarks), real_tests())
  report("Real data", do.call(rbind, rows))
}

bench_many_skills <- function() {
  set.seed(2027)
  aar <- function(fit, sim) agreement(predict(fit, sim$responses, "class"), sim$mastery)$aar
  simulate <- function(n, n_skills) {
    n_items <- 5 * n_skills
    simulate_cdm(n, random_q(n_items, n_skills, 3), mixed_models(n_items))
  }
  unlisted <- utils::modifyList(cdm_control(), list(max_listed = 1))
  change_over <- lapply(c(50, 500), function(n) {
    runs <- replicate(10, {
      sim <- simulate(n, 10)
      controls <- list(listed = cdm_control(), one_at_a_time = unlisted)
      vapply(controls, function(control) {
        aar(dualqnet(sim$responses, sim$q, control = dualqnet_control(calibration = control)), sim)
      }, 0)
    })
    data.frame(n, t(rowMeans(runs)))
  })
  report("AAR at the change-over, 10 skills", do.call(rbind, change_over))

  many <- lapply(c(30, 64), function(n_skills) {
    sim <- simulate(2000, n_skills)
    fit <- dualqnet(sim$responses, sim$q)
    data.frame(
      n_skills, true_model = aar(sim$model, sim), calibration = aar(fit$calibration, sim),
      dualqnet = aar(fit, sim), claimed = glance(fit)$expected_aar, gap = fit$gap
    )
  })
  report("AAR with many skills, 2,000 students", do.call(rbind, many))
}

run_parts(list(
  cells = bench_cells, labels = bench_labels, real = bench_real, many = bench_many_skills
))
