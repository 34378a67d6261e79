# The accuracy benchmark on simulators that break the model.

# 30 items on 5 skills. A skill is held when a normal proficiency passes its cut, and proficiencies
# correlate 0.5. The first five items need one skill each, and the rest one to three.
broken_class <- function(n, steepness = Inf, residual = 0, errors = c(0.1, 0.25)) {
  q <- rbind(diag(5), t(replicate(25, as.numeric(1:5 %in% sample(5, sample(3, 1))))))
  design <- simulate_cdm(1, q, sample(c("dina", "gdina", "acdm"), 30, TRUE), errors, errors)
  success <- coef(design$model)
  general <- stats::rnorm(n)
  proficiency <- sqrt(0.5) * (general + matrix(stats::rnorm(5 * n), n))
  lead <- sweep(proficiency, 2, stats::runif(5, -0.6, 0.6))
  boost <- residual * (0.6 * general + 0.8 * stats::rnorm(n))
  responses <- vapply(rownames(design$q), function(item) {
    acts_as_master <- stats::runif(5 * n) < stats::pnorm(steepness * lead)
    held <- acts_as_master[, design$q[item, ] == 1, drop = FALSE] + 0
    own <- success[success$item == item, ]
    chance <- own$estimate[match(apply(held, 1, paste, collapse = ""), own$pattern)]
    stats::rbinom(n, 1, stats::plogis(stats::qlogis(chance) + boost))
  }, integer(n))
  list(responses = responses, q = design$q, mastery = (lead > 0) + 0)
}

# Flips a share of all entries, none in the first five rows, and leaves each item a skill.
with_flipped_entries <- function(class, share) {
  repeat {
    flipped <- sample(which(row(class$q) > 5), round(share * length(class$q)))
    q <- replace(class$q, flipped, 1L - class$q[flipped])
    if (all(rowSums(q) > 0)) {
      return(utils::modifyList(class, list(q = q)))
    }
  }
}

skill_chain <- skill_hierarchy(list(1:2, 2:3, 3:4, 4:5))

misfit_designs <- list(
  "Partial mastery" = function(n) broken_class(n, steepness = 2.5, errors = c(0.05, 0.2)),
  "Residual ability" = function(n) broken_class(n, residual = 0.7),
  "10% of Q wrong" = function(n) with_flipped_entries(broken_class(n), 0.1),
  "20% of Q wrong" = function(n) with_flipped_entries(broken_class(n), 0.2)
)

other_misfit_designs <- list(
  "The model holds" = broken_class,
  "A true chain of five skills" = function(n) {
    simulate_cdm(n, random_q(20, 5, 3), profiles = "uniform", hierarchy = skill_chain)
  },
  "A false chain of five skills" = function(n) c(broken_class(n), list(hierarchy = skill_chain)),
  "One false prerequisite" = function(n) c(broken_class(n), list(hierarchy = list(1:2))),
  "All three faults at once" = function(n) {
    with_flipped_entries(broken_class(n, steepness = 4, residual = 0.4), 0.1)
  }
)

claims_trial <- function(class) {
  fit <- dualqnet(class$responses, class$q, hierarchy = class$hierarchy)
  truth <- agreement(unname(predict(fit, type = "class")), unname(class$mastery))
  prob <- predict(fit)
  printed <- paste(utils::capture.output(fit), collapse = " ")
  c(
    par = truth$par,
    claimed = glance(fit)$expected_par,
    excess_aar = mean(pmax(prob, 1 - prob)) - truth$aar,
    doubts_q = grepl("doubt the Q-matrix", printed),
    doubts_hierarchy = grepl("doubt the hierarchy", printed)
  )
}

claims_table <- function(designs) {
  cells <- expand.grid(n = c(50, 300), design = names(designs), stringsAsFactors = FALSE)
  rows <- Map(function(design, n) {
    runs <- trials(40, function() claims_trial(designs[[design]](n)))
    error <- runs["claimed", ] - runs["par", ]
    data.frame(design, n, t(rowMeans(runs)), error = mean(error), se = stats::sd(error) / sqrt(40))
  }, cells$design, cells$n)
  do.call(rbind, rows)
}

bench_misfit <- function() {
  set.seed(2027)
  cells <- claims_table(misfit_designs)
  report("Claims under misfit", cells)
  report("Claims under misfit in all", data.frame(
    mean_error = mean(abs(cells$error)), worst_error = max(abs(cells$error)),
    excess_aar = mean(cells$excess_aar)
  ))
}

bench_doubts <- function() {
  set.seed(2027)
  report("Claims under hierarchies and other faults", claims_table(other_misfit_designs))
}
