# A learning platform's log: 30 answers from each student, to a bank of items on 20 skills.
# Usage: Rscript bench/logs.R [reading] [fitting]
# Each part runs in a new process, whose peak memory only Linux tells. It includes the table.
# Fitting takes several minutes.

source("bench/report.R")

measure <- function(n_students, is_text, is_fitted) {
  library(dualqnet)
  source("bench/inputs.R")
  set.seed(1)
  q <- random_q(10000, 20, max_skills = 2)
  table <- structure(long_table(n_students, q), mastery = NULL)
  if (is_text) {
    table$student <- sprintf("user%07d", seq_len(n_students))[table$student]
    table$item <- rownames(q)[table$item]
  }
  gc()
  cat("5", file = "/proc/self/clear_refs")
  megabytes <- function(field) {
    as.numeric(gsub("\\D", "", grep(field, readLines("/proc/self/status"), value = TRUE))) / 1024
  }
  before <- megabytes("^VmRSS")
  seconds <- system.time({
    log <- answer_log(table, "student", "item", "score")
    if (is_fitted) {
      dualqnet(log, q)
    } else {
      dualqnet:::new_observations(dualqnet:::prepare_data(log, q)$responses)
    }
  })
  data.frame(
    students = as.integer(n_students), ids = if (is_text) "text" else "integer",
    seconds = seconds[["elapsed"]], cpu_seconds = sum(seconds[1:2]),
    mb_before = round(before), mb_at_peak = round(megabytes("^VmHWM"))
  )
}

apart <- function(...) callr::r(measure, list(...))

run_parts(list(
  reading = function() {
    rows <- lapply(c(FALSE, TRUE), apart, n_students = 1e6, is_fitted = FALSE)
    report("From a shuffled table to the core's answers", do.call(rbind, rows), 1)
  },
  fitting = function() report("From the table to a fit", apart(1e6, FALSE, TRUE), 1)
))
