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

# A skill is held when a normal proficiency passes its cut, and proficiencies correlate 0.5.
profiles_past <- function(cuts) {
  n <- nrow(cuts)
  (sqrt(0.5) * (stats::rnorm(n) + matrix(stats::rnorm(length(cuts)), n)) > cuts) + 0L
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
                   shifts = 0) {
  items <- mixed_items(n_items, n_skills)
  class <- rep(seq_len(n_classes), each = size)
  own <- matrix(stats::rnorm(n_classes * n_skills, 0, spreads[2]), n_classes)
  cuts <- own + stats::rnorm(n_classes, shifts, spreads[1])
  cuts <- sweep(cuts, 2, stats::runif(n_skills, -0.6, 0.6), "+")
  mastery <- profiles_past(cuts[class, , drop = FALSE])
  answers <- answers_of(success_of(items, mastery))
  ceiling <- if (n_skills <= 8) {
    classes_from(likelihood_of(items, answers) * t(apply(cuts, 1, shares_past))[class, ])
  }
  data <- data.frame(id = seq_along(class), class, answers)
  list(data = data, q = items$q, mastery = mastery, ceiling = ceiling, cohort = class)
}

# Every occasion has new items, unless they are `repeated`.
school_year <- function(n = 100, n_occasions = 3, n_items = 12, n_skills = 4, learn = 0.3,
                        forget = 0.03, repeated = FALSE) {
  tests <- lapply(seq_len(n_occasions), function(t) mixed_items(n_items, n_skills, paste0("t", t, "_")))
  tests <- if (repeated) tests[rep(1, n_occasions)] else tests
  cuts <- stats::runif(n_skills, 0, 0.8)
  step <- function(held, t) answers_of(ifelse(held == 1, 1 - forget, learn))
  first <- profiles_past(matrix(cuts, n, n_skills, byrow = TRUE))
  mastery <- Reduce(step, seq_len(n_occasions - 1), first, accumulate = TRUE)
  answers <- Map(function(items, held) answers_of(success_of(items, held)), tests, mastery)
  q <- do.call(rbind, lapply(unique(tests), `[[`, "q"))
  time <- rep(seq_len(n_occasions), each = n)
  wide <- matrix(NA_integer_, length(time), nrow(q), dimnames = list(NULL, rownames(q)))
  for (t in seq_len(n_occasions)) wide[time == t, colnames(answers[[t]])] <- answers[[t]]
  ceiling <- if (n_skills <= 8) {
    smoothed_classes(Map(likelihood_of, tests, answers), shares_past(cuts), learn, forget)
  }
  list(
    data = data.frame(id = seq_len(n), time, wide), q = q, mastery = do.call(rbind, mastery),
    ceiling = ceiling, cohort = time, answers = answers, tests = tests
  )
}

# Forward and backward over the occasions.
smoothed_classes <- function(likelihoods, shares, learn, forget) {
  one_skill <- rbind(c(1 - learn, learn), c(forget, 1 - forget))
  moves <- Reduce(kronecker, rep(list(one_skill), log2(length(shares))))
  scaled <- function(x) x / rowSums(x)
  first <- sweep(likelihoods[[1]], 2, shares, "*")
  forward <- Reduce(function(x, l) scaled(x %*% moves * l), likelihoods[-1], first, accumulate = TRUE)
  backward <- Reduce(
    function(l, x) scaled((l * x) %*% t(moves)), likelihoods[-1], first * 0 + 1,
    accumulate = TRUE, right = TRUE
  )
  do.call(rbind, Map(function(f, b) classes_from(f * b), forward, backward))
}
