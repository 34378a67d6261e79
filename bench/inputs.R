# What the speed benchmarks work on.

simulated <- function(n, n_items, n_skills) {
  withr::with_seed(1, simulate_cdm(n, random_q(n_items, n_skills, 3), "gdina"))
}

lsd2 <- function(n) {
  withr::with_seed(1, simulate_cdm(n, tao_q2, "gdina", c(0.15, 0.3), c(0.15, 0.3)))
}

# A shuffled table of DINA answers, 30 from each student, with students and items as numbers.
# Its attribute `mastery` is the truth.
long_table <- function(n, q) {
  bits <- 2^(seq_len(ncol(q)) - 1)
  mastery <- stats::rnorm(n) + matrix(stats::rnorm(n * ncol(q)), n) > 0
  held <- as.integer(mastery %*% bits)
  needs <- as.integer(q %*% bits)
  # A student gets one item from each thirtieth of the bank, so none twice.
  width <- nrow(q) %/% 30L
  slot <- sample.int(30 * n) - 1L
  student <- slot %/% 30L + 1L
  item <- slot %% 30L * width + sample.int(width, 30 * n, replace = TRUE)
  is_able <- bitwAnd(held[student], needs[item]) == needs[item]
  score <- as.integer(stats::runif(30 * n) < 0.2 + 0.6 * is_able)
  structure(data.frame(student, item, score), mastery = mastery)
}

# The exported functions, apart from those for settings, on one simulated class.
calls_on <- function(sim) {
  x <- sim$responses
  q <- sim$q
  fit <- dualqnet(x, q)
  dina <- fit_cdm(x, q, "dina")
  sheet <- as.data.frame(lapply(as.data.frame(x), as.character))
  some <- utils::head(x, 1000)
  pairs <- random_interactions(5, q)
  draw <- function(plot) withr::with_pdf(NULL, print(plot))
  calls <- rlang::exprs(
    dualqnet(x, q), fit_cdm(x, q), fit_cdm(x, q, "gdina"), fit_cdm(x, q, "acdm"), fit_npc(x, q),
    train_network(x, sim$mastery, q), predict(fit, x), predict(fit, sheet),
    predict(fit$calibration, x), logLik(dina, newdata = x), simulate(dina),
    simulate_cdm(nrow(x), q), ideal_responses(sim$mastery, q), agreement(fit, sim$mastery),
    compare_methods(ours = fit, dina = dina), utils::capture.output(fit), summary(fit), coef(fit),
    tidy(fit), glance(fit), augment(fit), draw(plot(fit)), draw(plot(fit, "network")),
    draw(plot(fit, "items")), skill_report(fit, tempfile(fileext = ".html"), newdata = some),
    run_study(list(one = sim), "npc", 20, 10), random_q(nrow(q), ncol(q)), interaction_q(q, pairs),
    random_interactions(5, q), skill_hierarchy(list(1:2, 2:3)), permissible_profiles("divergent"),
    reduced_q("divergent")
  )
  names(calls) <- vapply(calls, rlang::expr_text, "")
  lapply(calls, rlang::new_function, args = NULL, env = environment())
}
