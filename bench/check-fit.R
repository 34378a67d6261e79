# The false alarms, detection and speed of check_fit(), for docs/check-fit.md.
# Usage: Rscript bench/check-fit.R [alarms] [detection] [real] [speed] [large]

library(dualqnet)
source("bench/report.R")

# Items of mixed kinds, which need one to three skills.
sound_class <- function(n, n_skills = 5, n_items = 30, kinds = c("dina", "gdina", "acdm"), ...) {
  models <- sample(kinds, n_items, replace = TRUE)
  q <- random_q(n_items, n_skills, max_skills = 3)
  simulate_cdm(n, q, models, guess = c(0.1, 0.25), slip = c(0.1, 0.25), ...)
}

# Loose settings keep thousands of fits affordable.
quick_fit <- function(class, model) {
  control <- if (model == "bayes") {
    cdm_control(tolerance = 0.02)
  } else {
    cdm_control(tolerance = 1e-4, starts = 1)
  }
  suppressWarnings(fit_cdm(class$responses, class$q, model, control = control))
}

# For each row of `designs`, the means over its `tests` of what `measure` returns.
rates <- function(designs, measure) {
  rows <- lapply(split(designs, seq_len(nrow(designs))), function(design) {
    set.seed(1)
    rowMeans(trials(design$tests, function() measure(design)))
  })
  cbind(designs, do.call(rbind, rows))
}

alarms <- function() {
  designs <- rbind(
    data.frame(model = "gdina", students = c(30, 100, 500), skills = 5, missing = 0, tests = 100),
    data.frame(model = "gdina", students = 5000, skills = 5, missing = 0, tests = 40),
    data.frame(model = "gdina", students = 300, skills = 5, missing = 0.7, tests = 100),
    data.frame(model = "dina", students = c(30, 500), skills = 5, missing = 0, tests = 100),
    data.frame(model = "bayes", students = c(30, 100, 500), skills = 5, missing = 0, tests = 40),
    data.frame(model = "bayes", students = 5000, skills = 5, missing = 0, tests = 20),
    data.frame(model = "bayes", students = 300, skills = 5, missing = 0.7, tests = 40),
    data.frame(model = "bayes", students = 200, skills = 12, missing = 0, tests = 20)
  )
  report("Share of sound tests with any flag", digits = 2, rates(designs, function(design) {
    kinds <- c("dina", if (design$model != "dina") c("gdina", "acdm"))
    class <- sound_class(design$students, design$skills, 30, kinds, missing_rate = design$missing)
    found <- glance(check_fit(quick_fit(class, design$model)))
    c(
      srmsr = found$srmsr_p_value <= 0.05, item = found$n_items_flagged > 0,
      pair = found$n_pairs_flagged > 0, student = found$n_students_flagged > 0,
      skills_win = found$predicts_better == "skills",
      ability_wins = found$predicts_better == "ability",
      srmsr_over_chance = found$srmsr / found$srmsr_chance
    )
  }))
}

# Each spoils a class's `responses`, and says where a check `finds` that.
faults <- list(
  "Reversed key" = function(class) {
    item <- sample(nrow(class$q), 1)
    class$responses[, item] <- 1L - class$responses[, item]
    c(class, finds = function(checked) tidy(checked, "items")$flag[item])
  },
  "Copied item" = function(class) {
    items <- sample(rownames(class$q), 2)
    class$responses[, items[2]] <- class$responses[, items[1]]
    class$q[items[2], ] <- class$q[items[1], ]
    c(class, finds = function(checked) {
      pairs <- tidy(checked, "pairs")
      any(pairs$flag & pairs$item_1 %in% items & pairs$item_2 %in% items)
    })
  },
  "Item on the wrong skill" = function(class) {
    item <- utils::tail(which(rowSums(class$q) == 1), 1)
    class$q[item, ] <- class$q[item, c(2:ncol(class$q), 1)]
    c(class, finds = function(checked) tidy(checked, "items")$flag[item])
  },
  "Student who tosses a coin" = function(class) {
    class$responses[1, ] <- stats::rbinom(nrow(class$q), 1, 0.5)
    c(class, finds = function(checked) tidy(checked, "students")$flag[1])
  }
)

detection <- function() {
  designs <- data.frame(
    fault = names(faults)[c(1:4, 4)],
    students = c(100, 200, 500, 100, 100), items = c(30, 30, 30, 30, 60)
  )
  designs <- merge(designs, data.frame(model = c("gdina", "bayes"), tests = c(50, 30)))
  report("Share of faults found", digits = 2, rates(designs, function(design) {
    class <- faults[[design$fault]](sound_class(design$students, n_items = design$items))
    checked <- check_fit(quick_fit(class, design$model))
    c(found = class$finds(checked), items_flagged = glance(checked)$n_items_flagged)
  }))
}

real <- function() {
  shown <- c(
    "srmsr", "srmsr_chance", "predicts_better",
    "n_items_flagged", "n_pairs_flagged", "n_students_flagged"
  )
  tests <- real_tests(c("ECPE", "FRAC", "TIMSS"))
  rows <- lapply(tests, function(test) glance(check_fit(fit_cdm(test$responses, test$q)))[shown])
  report("Real tests, Bayesian model", cbind(test = names(tests), do.call(rbind, rows)))
}

# Over all threads. Other work on the machine changes it less than it does the time that passes.
cpu_seconds <- function(work) {
  system.time(work)[["user.self"]]
}

speed <- function() {
  set.seed(1)
  tests <- c(
    real_tests(c("EPTT", "ECPE")),
    list("200 x 30, 5 skills" = sound_class(200), "1,000 x 30, 5 skills" = sound_class(1000))
  )
  rows <- lapply(tests, function(test) {
    peer <- cpu_seconds({
      fit <- GDINA::GDINA(test$responses, unclass(test$q), verbose = 0)
      list(GDINA::modelfit(fit), GDINA::itemfit(fit))
    })
    ours <- vapply(c(gdina = "gdina", bayes = "bayes"), function(model) {
      fit <- fit_cdm(test$responses, test$q, model)
      stats::median(replicate(3, cpu_seconds(check_fit(fit))))
    }, 0)
    data.frame(GDINA = peer, t(ours), ratio = t(ours / peer))
  })
  report("CPU seconds", cbind(test = names(tests), do.call(rbind, rows)), digits = 2)
}

large <- function() {
  set.seed(1)
  sizes <- data.frame(students = c(100000L, 1000L), items = c(30L, 2000L))
  sizes$seconds <- mapply(sizes$students, sizes$items, FUN = function(n, n_items) {
    fit <- quick_fit(sound_class(n, n_items = n_items), "gdina")
    cpu_seconds(check_fit(fit))
  })
  report("CPU seconds on large tests", sizes, digits = 1)
}

run_parts(list(alarms = alarms, detection = detection, real = real, speed = speed, large = large))
