# Saves a fit of every kind in format 2, with what it answered, for the test that later releases
# still open them. It needs GDINA. Once format 2 is released, it must never be run again.

library(dualqnet)
stopifnot(dualqnet:::fit_format == 2L)

responses <- example_responses[1:12, ]
responses[2, 1:5] <- NA
responses[3, ] <- NA
mastery <- example_mastery[1:12, ]
others <- example_responses[41:46, ]
others[1, 11:20] <- NA

few_draws <- cdm_control(max_iterations = 3)
small <- function(scorer = "network") {
  dualqnet_control(
    copies = 1, overall = 1, n_simulated = 500, max_gap = 1, calibration = few_draws,
    scorer = scorer
  )
}
teach <- function(responses, q = example_q, ..., scorer = "network") {
  dualqnet(responses, q, control = small(scorer), ...)
}
sample_from <- function(responses, q = example_q, ...) {
  fit_cdm(responses, q, control = few_draws, ...)
}
train <- function(architecture) {
  brief <- train_control(epochs = 2)
  train_network(responses, mastery, example_q, architecture = architecture, control = brief)
}

# The deep network's weights would fill a large file, and zeros take no room.
deep <- train("deep")
for (layer in 1:3) {
  deep$network$layers[[layer]]$weights[, -(1:2)] <- 0
}
deep$network$missing_weights[, -(1:2)] <- 0

set.seed(1)
named <- function(q) `rownames<-`(q, rownames(example_q))
many_skills <- named(diag(11)[rep_len(1:11, 20), ])
wide_items <- named(rbind(1, diag(7)[rep_len(1:7, 19), ]))
in_context <- function(x) {
  half <- nrow(x) / 2
  data.frame(
    pupil = seq_len(half), term = rep(1:2, each = half), room = c("a", "b", "b"), weight = 1:3, x,
    row.names = NULL
  )
}
in_rooms <- function(x) in_context(x)[-(1:2)]
with_marks <- function(x) replace(x, 1, list(x[[1]] + x[[2]]))
as_log <- function(x) {
  table <- stats::na.omit(data.frame(who = rownames(x), utils::stack(x)))
  answer_log(table, "who", "ind", "values")
}
top <- stats::setNames(2, names(responses)[1])
bayes <- sample_from(responses)
grouped <- teach(in_rooms(responses), group = "room", weights = "weight")

saved <- function(fit, newdata = others) {
  list(
    fit = fit, newdata = newdata, augmented = augment(fit, newdata),
    glance = if (!inherits(fit, "dualqnet_scorer")) glance(fit),
    rates = if (inherits(fit, "dualqnet") && nrow(fit$prob) > 0) tidy(fit, "rates")
  )
}
models <- c("gdina", "dina", "dino", "acdm", "rrum", "llm")
cases <- suppressWarnings(c(
  lapply(stats::setNames(nm = models), function(model) saved(fit_cdm(responses, example_q, model))),
  lapply(stats::setNames(nm = c("dual", "mlp", "ann")), function(name) saved(train(name))),
  list(
    deep = saved(deep),
    npc = saved(fit_npc(responses, example_q, "npc")),
    gnpc = saved(fit_npc(responses, example_q, "gnpc")),
    bayes = saved(bayes),
    labelled = saved(teach(responses, mastery = mastery[3:6, ])),
    by_model = saved(teach(responses, hierarchy = list(1:2), scorer = "model")),
    from_gdina = saved(teach(
      responses, calibration = GDINA::GDINA(example_responses, example_q, verbose = 0)
    )),
    many_skills = saved(teach(responses, many_skills, scorer = "model")),
    packed = saved(sample_from(responses, wide_items)),
    unassessed = saved(sample_from(replace(responses, which(example_q[, 1] == 1), NA))),
    stepped = saved(teach(with_marks(responses), max_score = top), with_marks(others)),
    logged = saved(teach(as_log(responses)), as_log(others)),
    anchored = saved(teach(responses, anchor = bayes)),
    grouped = saved(grouped, in_rooms(others)),
    scorer = saved(as_scorer(grouped), in_rooms(others)),
    grouped_dina = saved(
      fit_cdm(in_rooms(responses), example_q, "dina", group = "room", weights = "weight"),
      in_rooms(others)
    ),
    grouped_many_skills = saved(
      sample_from(in_rooms(responses), many_skills, group = "room"), in_rooms(others)
    ),
    followed = saved(
      teach(in_context(responses), id = "pupil", time = "term", group = "room"), in_context(others)
    ),
    generating = saved(simulate_cdm(1, example_q, "gdina")$model)
  )
))
saveRDS(cases, "tests/testthat/fixtures/format-2.rds", compress = "xz")
