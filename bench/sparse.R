# Whether the cost of a fit follows the answers given. The tables are in docs/benchmarks.md.
# Run it from the repository's root, optionally naming the parts: `Rscript bench/sparse.R bank`.
# bench/run.R runs them all, with the fit of a million students that is in bench/logs.R.

library(dualqnet)
source("bench/report.R")
source("bench/inputs.R")
options(cli.progress_show_after = Inf)

timed <- function(work) {
  time <- system.time(work)
  data.frame(seconds = time[["elapsed"]], cpu_seconds = sum(time[1:2]))
}

# The whole call on a log of 30 answers from each student, on 20 skills.
log_row <- function(n_students, n_items) {
  set.seed(1)
  q <- random_q(n_items, 20, max_skills = 3)
  table <- long_table(n_students, q)
  time <- timed(fit <- dualqnet(answer_log(table, "student", "item", "score"), q))
  prob <- predict(fit)[as.character(seq_len(n_students)), ]
  data.frame(
    students = as.integer(n_students), items = as.integer(n_items), time,
    aar = mean((prob > 0.5) == attr(table, "mastery")), claimed = mean(pmax(prob, 1 - prob))
  )
}

corner_row <- function(n_students, q) {
  class <- simulate_cdm(n_students, q, "dina")
  time <- timed(fit <- suppressWarnings(fit_cdm(class$responses, class$q)))
  data.frame(
    students = n_students, items = nrow(q), skills = ncol(q), most_per_item = max(rowSums(q)), time,
    fit_mb = as.numeric(utils::object.size(fit)) / 2^20
  )
}

run_parts(list(
  log = function() report("A log", log_row(50000, 2000)),
  bank = function() {
    rows <- rbind(log_row(20000, 200), log_row(20000, 2000))
    report("Ten times the items", cbind(rows, ratio = rows$cpu_seconds / rows$cpu_seconds[1]))
  },
  corners = function() {
    set.seed(1)
    wide <- t(replicate(200, as.numeric(1:20 %in% sample(20, 12))))
    matrices <- list(random_q(1000, 10, 3), random_q(1000, 11, 3), random_q(1000, 11), wide)
    rows <- Map(corner_row, c(300, 300, 300, 30), matrices)
    report("The calibration of long tests and of wide items", do.call(rbind, rows), 1)
  }
))
