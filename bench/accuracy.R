# The accuracy benchmark, whose tables are in docs/accuracy.md. Run it from the repository's root,
# optionally naming its parts: `Rscript bench/accuracy.R cells labels`. The parts on real tests need
# the packages edmdata, dcmdata and GDINA, and "peers" needs GDINA and variationalDCM.

library(dualqnet)
source("bench/report.R")
source("bench/accuracy-designs.R")
source("bench/accuracy-misfit.R")
source("bench/accuracy-peers.R")
source("bench/accuracy-real.R")
options(cli.progress_show_after = Inf, dualqnet.threads = 1)
future::plan("multicore", workers = 2)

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

# Two methods that share one fit, since a study runs them in turn on the same students.
network_and_calibration <- function() {
  last <- new.env()
  list(
    dualqnet = function(responses, q) last$fit <- dualqnet(responses, q),
    calibration = function(responses, q) last$fit$calibration
  )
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
    design = cell$condition[1], n = cell$n[1],
    t(means[c("ceiling", "dualqnet", "calibration", peers)]),
    lead = mean(lead), lead_se = stats::sd(lead) / sqrt(length(lead)),
    claimed = claims[["dualqnet"]], gdina_claimed = claims[["gdina"]]
  )
}

summarise_cells <- function(cells) {
  data.frame(
    cells = nrow(cells),
    distance = mean(cells$ceiling - cells$dualqnet),
    calibration_distance = mean(cells$ceiling - cells$calibration),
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
  methods <- c(
    "ceiling", network_and_calibration(),
    gdina = classical("gdina"), dina = classical("dina"), "npc", "gnpc"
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
    par <- trials(3 * replications, function() label_trial(design))
    gain <- par["with", ] - par["without", ]
    se <- stats::sd(gain) / sqrt(length(gain))
    data.frame(design = name, t(rowMeans(par)), gain = mean(gain), se)
  }, names(designs), designs)
  report("Labels on 20 of 100 students", do.call(rbind, rows))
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
    runs <- trials(10, function() {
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

# Whether EM finds a higher maximum from twice its default starts, on a random design.
starts_trial <- function(n, n_skills, starts) {
  n_items <- sample(c(8, 12, 20, 30), 1)
  errors <- sample(list(c(0.05, 0.2), c(0.15, 0.35), c(0.01, 0.45)), 1)[[1]]
  q <- random_q(n_items, n_skills[sample(length(n_skills), 1)])
  sim <- simulate_cdm(
    sample(n, 1), q, mixed_models(n_items), errors, errors, correlation = stats::runif(1, 0, 0.9)
  )
  sim <- with_wrong_q(sim, sample(c(0, 0, 0.1), 1))
  deviances <- vapply(list(NULL, 2 * starts), function(starts) {
    control <- cdm_control(starts = starts)
    -2 * c(logLik(suppressWarnings(fit_cdm(sim$responses, sim$q, "gdina", control = control))))
  }, 0)
  deviances[1] - deviances[2] > 0.1
}

bench_starts <- function() {
  set.seed(2027)
  missed <- function(n, n_skills, starts) {
    mean(trials(300, function() starts_trial(n, n_skills, starts)))
  }
  report("EM's starts", data.frame(
    students = c("1,000 or 3,000", "100 or 300", "1,000 or 3,000"),
    skills = c("2 or 3", "2 or 3", "4 or 5"),
    starts = c(8, 16, 16),
    missed = c(
      missed(c(1000, 3000), 2:3, 8), missed(c(100, 300), 2:3, 16), missed(c(1000, 3000), 4:5, 16)
    )
  ))
}

run_parts(list(
  cells = bench_cells, peers = bench_bayesian_peers, misfit = bench_misfit, doubts = bench_doubts,
  seeds = bench_seeds, classes = bench_small_classes, held_out = bench_held_out,
  labels = bench_labels, many = bench_many_skills, starts = bench_starts
))
