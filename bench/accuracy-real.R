# The accuracy benchmark on real tests, whose true mastery is unknown.

# The model of GDINA's that each test is usually fitted with.
usual_models <- c(EPTT = "GDINA", FRAC = "DINA", ECPE = "GDINA")

aar_with_gdina <- function(probs, test, model) {
  if (is.na(model)) {
    return(NA)
  }
  theirs <- GDINA::GDINA(test$responses, test$q, model, verbose = 0)
  theirs <- GDINA::personparm(theirs, "mp", digits = 8)
  vapply(probs, function(prob) mean(((prob > 0.5) == (theirs > 0.5))[abs(theirs - 0.5) > 0.001]), 0)
}

# The widest range of a mastery rate within each set of six seeds.
widest_ranges <- function(probs) {
  vapply(split(probs, (seq_along(probs) - 1) %/% 6), function(six) {
    max(apply(sapply(six, colMeans), 1, function(rates) diff(range(rates))))
  }, 0)
}

bench_seeds <- function() {
  tests <- real_tests(c("EPTT", "FRAC", "ECPE", "MCMI", "TIMSS"))
  rows <- Map(function(name, test) {
    fits <- future.apply::future_lapply(seq_len(if (name == "TIMSS") 12 else 24), function(seed) {
      dualqnet(test$responses, test$q, control = dualqnet_control(seed = seed))
    })
    probs <- lapply(fits, predict)
    distances <- utils::combn(probs, 2, function(pair) mean(abs(pair[[1]] - pair[[2]])))
    aar <- aar_with_gdina(probs, test, usual_models[name])
    glances <- do.call(rbind, lapply(fits, glance))
    data.frame(
      test = name, distance = mean(distances), range = max(widest_ranges(probs)),
      converged = mean(glances$converged), gap = mean(vapply(fits, `[[`, 0, "gap")),
      claimed_par = mean(glances$expected_par), least_aar = min(aar), most_aar = max(aar)
    )
  }, names(tests), tests)
  report("Seeds on real tests", do.call(rbind, rows), digits = 4)
}

# A class of 30 fitted alone, beside the `whole` sample's probabilities for the same students.
class_trial <- function(test, whole) {
  rows <- sample(nrow(whole), 30)
  responses <- test$responses[rows, ]
  fit <- dualqnet(responses, test$q)
  rates <- colMeans(whole[rows, ])
  skills <- tidy(fit, "skills")
  backed <- ifelse(predict(fit, type = "class") == 1, whole[rows, ], 1 - whole[rows, ])
  is_miskeyed <- function(fit) tidy(fit, "items")$note %in% "may be miskeyed"
  reversed <- sample(ncol(responses), 1)
  responses[, reversed] <- 1 - responses[, reversed]
  c(
    bias = mean(skills$rate - rates),
    excess_aar = glance(fit)$expected_aar - mean(backed),
    covered = mean(skills$lower <= rates & rates <= skills$upper),
    false_alarm = any(is_miskeyed(fit)),
    # The notes rest on no model, so the quickest method will do.
    key_found = is_miskeyed(fit_npc(responses, test$q, "npc"))[reversed]
  )
}

bench_small_classes <- function() {
  set.seed(2027)
  tests <- real_tests(c("EPTT", "FRAC", "ECPE", "MCMI"))
  rows <- Map(function(name, test) {
    whole <- predict(dualqnet(test$responses, test$q))
    runs <- trials(100, function() class_trial(test, whole))
    data.frame(test = name, t(rowMeans(runs)), bias_se = stats::sd(runs["bias", ]) / 10)
  }, names(tests), tests)
  report("Classes of 30", do.call(rbind, rows))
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

bench_held_out <- function() {
  set.seed(2027)
  leads <- lapply(real_tests(), function(test) rowMeans(trials(10, function() held_out_lead(test))))
  report("Held-out log-likelihood", data.frame(test = names(leads), do.call(rbind, leads)))
}
