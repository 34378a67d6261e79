# How closely dualqnet()'s network follows its model, and what teaching it costs. The tables are in
# docs/network.md. Usage: Rscript bench/network.R [fidelity] [cost] [interactions]

library(dualqnet)
source("bench/report.R")
options(cli.progress_show_after = Inf)
core <- asNamespace("dualqnet")

cpu_seconds <- function(work) sum(system.time(work)[c("user.self", "sys.self")])

# DINA students who each answer `n_answers` of the items, one from each stretch of the test.
sitting <- function(sim, mastery, n_answers) {
  width <- nrow(sim$q) %/% n_answers
  student <- rep(seq_len(nrow(mastery)), each = n_answers)
  item <- (seq_len(n_answers) - 1L) * width + sample.int(width, length(student), replace = TRUE)
  bits <- 2^(seq_len(ncol(sim$q)) - 1)
  needs <- as.integer(sim$q %*% bits)[item]
  is_able <- bitwAnd(as.integer(mastery %*% bits)[student], needs) == needs
  chance <- ifelse(is_able, 1 - sim$items$slip[item], sim$items$guess[item])
  score <- as.integer(stats::runif(length(item)) < chance)
  data.frame(student, item = rownames(sim$q)[item], score)
}

as_log <- function(table) answer_log(table, "student", "item", "score")

profiles_of <- function(n, q) simulate_cdm(n, diag(ncol(q)))$mastery

# The network alone, whether or not the fit scores with it.
by_network <- function(fit, newdata) predict(replace(fit, "scorer", "network"), newdata)

# On `students`: the network's gap, and its accuracy less the model's.
against_model <- function(fit, students, mastery = NULL) {
  probs <- list(network = by_network(fit, students), model = predict(fit$calibration, students))
  rates <- vapply(probs, function(prob) {
    if (is.null(mastery)) {
      return(c(NA, NA))
    }
    is_right <- (prob > 0.5) == mastery[as.integer(rownames(prob)), ]
    c(mean(rowSums(!is_right) == 0), mean(is_right))
  }, numeric(2))
  c(
    gap = mean(abs(probs$network - probs$model)),
    opposite = mean((probs$network > 0.5) != (probs$model > 0.5)),
    model_par = rates[[1, 2]], par = rates[[1, 1]] - rates[[1, 2]],
    aar = rates[[2, 1]] - rates[[2, 2]], by_network = fit$scorer == "network"
  )
}

# How many lone right answers score below the wrong ones, on a skill of their item.
n_reversed <- function(fit, q) {
  lone <- function(score) {
    table <- data.frame(student = seq_len(2 * nrow(q)), item = rownames(q), score)
    prob <- by_network(fit, as_log(table))
    prob[order(as.integer(rownames(prob))), ]
  }
  prob <- lone(rep(0:1, each = nrow(q)))
  sum((prob[-seq_len(nrow(q)), ] < prob[seq_len(nrow(q)), ])[q == 1])
}

numbered <- function(responses) `rownames<-`(responses, seq_len(nrow(responses)))

uniform_case <- function(model) {
  function() {
    sim <- simulate_cdm(1000, random_q(60, 12, 3), model)
    fit <- dualqnet(sim$responses, sim$q)
    mastery <- matrix(stats::rbinom(3000 * 12, 1, 0.5), ncol = 12)
    chances <- sim$model$model$success[c(core$find_cells(sim$model$test, mastery))]
    answers <- matrix(stats::rbinom(length(chances), 1, chances), ncol = 3000)
    answers <- `colnames<-`(numbered(t(answers)), rownames(sim$q))
    c(against_model(fit, answers, mastery), reversed = n_reversed(fit, sim$q))
  }
}

# The generating model teaches, which leaves the sampler's time out.
taught_by_truth <- function(sim, table) {
  observations <- core$read_observations(as_log(table), sim$model, NULL)
  model <- sim$model$model
  prob <- core$score_model(model, observations, NULL)$prob
  interactions <- core$prepare_interactions(if (core$is_bank(sim$q)) list(), sim$q)
  control <- core$size_network(dualqnet_control(), sim$q, interactions, NULL)
  teaching <- cpu_seconds({
    started <- core$rust_teach_network(model, observations, prob, interactions, control)
    taught <- core$run_job(started, "Training")
  })
  list(taught = taught, observations = observations, teaching = teaching)
}

log_case <- function(n_skills) {
  function() {
    sim <- simulate_cdm(1, random_q(2000, n_skills, 3))
    taught <- taught_by_truth(sim, sitting(sim, profiles_of(20000, sim$q), 30))$taught
    fit <- sim$model
    fit[c("calibration", "network")] <- list(sim$model, taught$network)
    fit$scorer <- if (taught$is_faithful) "network" else "model"
    class(fit) <- c("dualqnet", "dualqnet_fit")
    mastery <- profiles_of(5000, sim$q)
    students <- as_log(sitting(sim, mastery, 30))
    c(against_model(fit, students, mastery), reversed = n_reversed(fit, sim$q))
  }
}

# `change` turns the answers of fresh students into unusual ones. Items are listed skill by skill.
changed_case <- function(n_items, change) {
  function() {
    q <- random_q(n_items, 5, 3)
    sim <- simulate_cdm(500, q[order(max.col(q, "last")), ], "gdina")
    fit <- dualqnet(sim$responses, sim$q)
    answers <- change(numbered(simulate(sim$model, n = 1000)[[1]]$responses))
    c(against_model(fit, answers), reversed = n_reversed(fit, sim$q))
  }
}

at_random <- function(x) replace(x, TRUE, stats::rbinom(length(x), 1, 0.5))
unfinished <- function(x) replace(x, col(x) > sample.int(ncol(x), nrow(x), replace = TRUE), NA)

bench_fidelity <- function() {
  cases <- list(
    "Uniform profiles, 12 skills, 60 G-DINA items" = uniform_case("gdina"),
    "Uniform profiles, 12 skills, 60 DINA items" = uniform_case("dina"),
    "30 answers to 2,000 items, 5 skills" = log_case(5),
    "30 answers to 2,000 items, 20 skills" = log_case(20),
    "Random answers, 30 items" = changed_case(30, at_random),
    "Random answers, 200 items" = changed_case(200, at_random),
    "Unfinished, 30 items" = changed_case(30, unfinished)
  )
  means <- lapply(cases, function(case) {
    rowMeans(vapply(1:3, function(seed) withr::with_seed(seed, case()), numeric(7)))
  })
  report("The network against its model", data.frame(case = names(cases), do.call(rbind, means)))
}

bench_cost <- function() {
  rows <- lapply(c(200, 2000, 20000), function(n_items) {
    set.seed(1)
    sim <- simulate_cdm(1, random_q(n_items, 20, 3))
    found <- taught_by_truth(sim, sitting(sim, profiles_of(50000, sim$q), 30))
    network <- found$taught$network
    scoring <- cpu_seconds(core$run_job(core$rust_score_network(network, found$observations), ""))
    megabytes <- as.numeric(utils::object.size(network)) / 2^20
    data.frame(items = n_items, teaching = found$teaching, scoring, megabytes)
  })
  report("50,000 students with 30 answers each, on 20 skills", do.call(rbind, rows), digits = 2)
}

bench_interactions <- function() {
  set.seed(1)
  sim <- simulate_cdm(300, random_q(200, 20, 3))
  interactions <- random_interactions(10000, sim$q)
  seconds <- cpu_seconds(dualqnet(sim$responses, sim$q, interactions))
  report("10,000 interactions on 200 items and 20 skills", data.frame(seconds), digits = 1)
}

run_parts(list(fidelity = bench_fidelity, cost = bench_cost, interactions = bench_interactions))
