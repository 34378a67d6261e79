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

draw <- function(plot) {
  withr::with_pdf(NULL, print(plot))
}

# A function for each of the `calls`, named by its text.
functions_of <- function(calls, env = rlang::caller_env()) {
  names(calls) <- vapply(calls, rlang::expr_text, "", width = 200)
  lapply(calls, rlang::new_function, args = NULL, env = env)
}

# The exported functions, apart from those for settings, on one simulated class.
calls_on <- function(sim) {
  c(basic_calls(sim), check_calls(sim), cohort_calls(sim), input_calls(sim), working_calls(sim))
}

basic_calls <- function(sim) {
  x <- sim$responses
  q <- sim$q
  fit <- dualqnet(x, q)
  dina <- fit_cdm(x, q, "dina")
  sheet <- as.data.frame(lapply(as.data.frame(x), as.character))
  some <- utils::head(x, 1000)
  pairs <- random_interactions(5, q)
  functions_of(rlang::exprs(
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
  ))
}

check_calls <- function(sim) {
  x <- sim$responses
  q <- sim$q
  fit <- dualqnet(x, q)
  dina <- fit_cdm(x, q, "dina")
  gdina <- fit_cdm(x, q, "gdina")
  functions_of(rlang::exprs(
    fit_cdm(x, q, "rrum"), fit_cdm(x, q, "llm"), check_q(fit), check_fit(fit), check_fit(gdina),
    confint(fit), vcov(gdina), anova(dina, gdina), fitted(fit), residuals(fit)
  ))
}

cohort_calls <- function(sim) {
  x <- sim$responses
  q <- sim$q
  rows <- seq_len(nrow(x)) - 1
  classes <- data.frame(class = rows %% max(2, nrow(x) %/% 25), x)
  halves <- data.frame(half = rows %% 2, x)
  sampled <- data.frame(weight = 1 + rows %% 3, x)
  terms <- data.frame(id = rows %/% 2, term = rows %% 2, x)
  fit <- dualqnet(x, q)
  by_class <- dualqnet(classes, q, group = "class")
  by_half <- dualqnet(halves, q, group = "half")
  by_term <- dualqnet(terms, q, id = "id", time = "term")
  functions_of(rlang::exprs(
    dualqnet(classes, q, group = "class"), fit_cdm(halves, q, "gdina", group = "half"),
    dualqnet(terms, q, id = "id", time = "term"), dualqnet(sampled, q, weights = "weight"),
    dualqnet(x, q, anchor = fit), predict(by_class, classes), predict(by_term, terms),
    check_dif(by_half), tidy(by_class, "rates"), tidy(by_term, "transitions"),
    draw(plot(by_class, "groups")), draw(plot(by_term, "growth")),
    simulate_cdm(nrow(x), q, groups = 2, occasions = 2)
  ))
}

input_calls <- function(sim) {
  x <- sim$responses
  q <- sim$q
  choices <- as.data.frame(ifelse(x == 1, "A", "B"))
  key <- stats::setNames(rep("A", ncol(x)), colnames(x))
  tags <- data.frame(item = rownames(q)[row(q)], skill = colnames(q)[col(q)])[c(q) == 1, ]
  long <- data.frame(id = c(row(x)), item = colnames(x)[col(x)], score = c(x))
  log <- answer_log(long, "id", "item", "score")
  marks <- withr::with_seed(1, simulate_cdm(nrow(x), q, max_score = 2)$responses)
  functions_of(rlang::exprs(
    score_choices(choices, key), q_from_tags(tags, "item", "skill"),
    answer_log(long, "id", "item", "score"), dualqnet(log, q), dualqnet(marks, q, max_score = 2)
  ))
}

working_calls <- function(sim) {
  x <- sim$responses
  fit <- dualqnet(x, sim$q, control = dualqnet_control(scorer = "network"))
  table <- dbplyr::memdb_frame(as.data.frame(x))
  functions_of(rlang::exprs(
    predict(fit, x, "response"), as_scorer(fit), next_item(fit, x[1, 1:5]),
    dplyr::collect(predict(fit, table))
  ))
}
