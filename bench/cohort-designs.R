# Simulated classes and occasions, with the best that their true parameters could do.

# Each skill has an item of its own, and the other items need one to three.
mixed_items <- function(n_items, n_skills, prefix = "item") {
  others <- replicate(n_items - n_skills, seq_len(n_skills) %in% sample(n_skills, sample(3, 1)))
  q <- rbind(diag(n_skills), t(others))
  dimnames(q) <- list(paste0(prefix, seq_len(n_items)), paste0("s", seq_len(n_skills)))
  models <- sample(c("dina", "gdina", "acdm"), n_items, TRUE)
  cells <- coef(simulate_cdm(1, q, models, c(0.1, 0.25), c(0.1, 0.25))$model)
  list(q = q, success = split(stats::setNames(cells$estimate, cells$pattern), cells$item))
}

# Students by items.
success_of <- function(items, mastery) {
  vapply(rownames(items$q), function(item) {
    held <- as.data.frame(mastery[, items$q[item, ] == 1, drop = FALSE] + 0)
    unname(items$success[[item]][do.call(paste0, held)])
  }, numeric(nrow(mastery)))
}

answers_of <- function(chances) {
  (stats::runif(length(chances)) < chances) + 0L
}

all_profiles <- function(n_skills) {
  as.matrix(expand.grid(rep(list(0:1), n_skills)))
}

# Students by profiles.
likelihood_of <- function(items, answers) {
  success <- t(success_of(items, all_profiles(ncol(items$q))))
  exp(answers %*% log(success) + (1 - answers) %*% log(1 - success))
}

# Proficiencies are normal and correlate 0.5. A skill is held when one leads its cut.
leads_over <- function(cuts) {
  sqrt(0.5) * (stats::rnorm(nrow(cuts)) + matrix(stats::rnorm(length(cuts)), nrow(cuts))) - cuts
}

# With a finite `steepness` mastery is partial, and with a `residual` ability acts on every answer.
answers_by_lead <- function(items, leads, steepness = Inf, residual = 0) {
  boost <- residual * (0.6 * scale(rowMeans(leads))[, 1] + 0.8 * stats::rnorm(nrow(leads)))
  chances <- vapply(rownames(items$q), function(item) {
    one <- list(q = items$q[item, , drop = FALSE], success = items$success)
    success_of(one, answers_of(stats::pnorm(steepness * leads)))[, 1]
  }, numeric(nrow(leads)))
  answers_of(stats::plogis(stats::qlogis(chances) + boost))
}

shares_past <- function(cuts) {
  held <- stats::pnorm(outer(-cuts / sqrt(0.5), stats::qnorm(stats::ppoints(60)), "+"))
  profiles <- all_profiles(length(cuts))
  rowMeans(exp(profiles %*% log(held) + (1 - profiles) %*% log1p(-held)))
}

classes_from <- function(weights) {
  (weights %*% all_profiles(log2(ncol(weights))) / rowSums(weights) > 0.5) + 0L
}

# A class's cuts differ by a part that its skills share, and a part for each, with these `spreads`.
# `shifts` is added to the first part. `ceiling` is the classes under the true parameters.
school <- function(n_classes = 12, size = 25, n_items = 14, n_skills = 4, spreads = c(0.6, 0.4),
                   shifts = 0, ...) {
  items <- mixed_items(n_items, n_skills)
  class <- rep(seq_len(n_classes), each = size)
  own <- matrix(stats::rnorm(n_classes * n_skills, 0, spreads[2]), n_classes)
  cuts <- own + stats::rnorm(n_classes, shifts, spreads[1])
  cuts <- sweep(cuts, 2, stats::runif(n_skills, -0.6, 0.6), "+")
  leads <- leads_over(cuts[class, , drop = FALSE])
  answers <- answers_by_lead(items, leads, ...)
  ceiling <- if (n_skills <= 8) {
    classes_from(likelihood_of(items, answers) * t(apply(cuts, 1, shares_past))[class, ])
  }
  data <- data.frame(id = seq_along(class), class, answers)
  list(data = data, q = items$q, mastery = (leads > 0) + 0L, ceiling = ceiling, cohort = class)
}

# Every occasion has new items, unless they are `repeated`.
yearly_tests <- function(n_occasions, n_items, n_skills, repeated = FALSE) {
  tests <- lapply(paste0("t", seq_len(n_occasions), "_"), function(prefix) {
    mixed_items(n_items, n_skills, prefix)
  })
  if (repeated) tests[rep(1, n_occasions)] else tests
}

# Lists with an element for each occasion, as a table with a row per student and occasion.
stack_occasions <- function(tests, answers, mastery) {
  q <- do.call(rbind, lapply(unique(tests), `[[`, "q"))
  time <- rep(seq_along(tests), each = nrow(answers[[1]]))
  wide <- matrix(NA_integer_, length(time), nrow(q), dimnames = list(NULL, rownames(q)))
  for (t in seq_along(tests)) wide[time == t, colnames(answers[[t]])] <- answers[[t]]
  list(
    data = data.frame(id = seq_len(nrow(answers[[1]])), time, wide), q = q,
    mastery = do.call(rbind, mastery), cohort = time, answers = answers, tests = tests
  )
}

markov_year <- function(n = 100, n_occasions = 3, n_items = 12, n_skills = 4, learn = 0.3,
                        forget = 0.03, repeated = FALSE) {
  tests <- yearly_tests(n_occasions, n_items, n_skills, repeated)
  cuts <- stats::runif(n_skills, 0, 0.8)
  step <- function(held, t) answers_of(ifelse(held == 1, 1 - forget, learn))
  first <- (leads_over(matrix(cuts, n, n_skills, byrow = TRUE)) > 0) + 0L
  mastery <- Reduce(step, seq_len(n_occasions - 1), first, accumulate = TRUE)
  answers <- Map(function(items, held) answers_of(success_of(items, held)), tests, mastery)
  ceiling <- if (n_skills <= 8) {
    smoothed_classes(Map(likelihood_of, tests, answers), shares_past(cuts), learn, forget)
  }
  c(stack_occasions(tests, answers, mastery), list(ceiling = ceiling))
}

# Proficiencies grow by a normal `gain` of which half is common to a student's skills, so that
# skills are neither learnt independently nor as a Markov chain.
gradual_year <- function(n = 100, gain = 0.4, repeated = FALSE, ...) {
  tests <- yearly_tests(3, 12, 4, repeated)
  step <- function(leads, t) leads + gain + 0.4 * leads_over(0 * leads)
  first <- leads_over(matrix(stats::runif(4, 0, 0.8), n, 4, byrow = TRUE))
  leads <- Reduce(step, 1:2, first, accumulate = TRUE)
  answers <- Map(answers_by_lead, tests, leads, MoreArgs = list(...))
  stack_occasions(tests, answers, lapply(leads, function(x) (x > 0) + 0L))
}

# Forward and backward over the occasions.
smoothed_classes <- function(likelihoods, shares, learn, forget) {
  one_skill <- rbind(c(1 - learn, learn), c(forget, 1 - forget))
  moves <- Reduce(kronecker, rep(list(one_skill), log2(length(shares))))
  scaled <- function(x) x / rowSums(x)
  first <- sweep(likelihoods[[1]], 2, shares, "*")
  advance <- function(x, l) scaled(x %*% moves * l)
  forward <- Reduce(advance, likelihoods[-1], first, accumulate = TRUE)
  backward <- Reduce(
    function(l, x) scaled((l * x) %*% t(moves)), likelihoods[-1], first * 0 + 1,
    accumulate = TRUE, right = TRUE
  )
  do.call(rbind, Map(function(f, b) classes_from(f * b), forward, backward))
}
