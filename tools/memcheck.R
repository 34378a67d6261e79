# Calls every function of the Rust binding on small inputs, with errors and an interrupt among them.
# Usage: Rscript tools/memcheck.R [--torture]
# With --torture, R collects garbage at every allocation within the binding, and no result may
# change. Without it, the script is for running under valgrind.

library(dualqnet)
namespace <- asNamespace("dualqnet")
bindings <- setdiff(ls(namespace, pattern = "^rust_"), "rust_value")
torture <- "--torture" %in% commandArgs(trailingOnly = TRUE)

called <- new.env()

watch <- function(name) {
  binding <- namespace[[name]]
  watched <- function(...) {
    arguments <- list(...)
    called[[name]] <- arguments
    gctorture(torture)
    on.exit(gctorture(FALSE))
    binding(...)
  }
  utils::assignInNamespace(name, watched, namespace)
}

# 11 skills are too many to list, so both samplers run.
use_everything <- function() {
  set.seed(1)
  q <- rbind(random_q(8, 3), both = c(1, 1, 0))
  hierarchy <- skill_hierarchy(2 ~ 1, skills = colnames(q))
  class <- simulate_cdm(21, q, hierarchy = hierarchy, missing_rate = 0.1)
  wide <- simulate_cdm(5, random_q(22, 11))
  responses <- class$responses
  labels <- class$mastery
  labels[-(1:3), ] <- NA
  control <- dualqnet_control(
    n_simulated = 256, epochs = 1, max_gap = 1, calibration = cdm_control(max_iterations = 10)
  )
  brief <- train_control(epochs = 2)
  fits <- list(
    dualqnet(responses, q, mastery = labels, hierarchy = hierarchy, control = control),
    dualqnet(wide$responses, wide$q, calibration = wide$model, control = control),
    fit_cdm(responses, q, "acdm", control = cdm_control(starts = 2, max_iterations = 10)),
    fit_npc(responses, q, "gnpc"),
    train_network(responses, class$mastery, q, validation = class, control = brief),
    train_network(responses, class$mastery, q, architecture = "deep", control = brief)
  )
  # Without the hierarchy, some of this model's cells have no estimate.
  freed <- dualqnet(responses, q, calibration = class$model, control = control)
  terms <- data.frame(id = 1:7, term = rep(1:3, each = 7), room = rep_len(1:2, 21), responses)
  follow <- function(...) dualqnet(terms, q, control = control, group = "room", ...)
  once <- cdm_control(starts = 1, max_iterations = 10)
  grouped <- fit_cdm(terms[-1], q, "dina", control = once, group = "room", weights = "term")
  report <- tempfile(fileext = ".html")
  list(
    fits,
    lapply(fits[-2], predict, responses[1, , drop = FALSE], type = "class"),
    predict(fits[[3]], answer_log(data.frame(a = 1, b = rownames(q), c = 1), "a", "b", "c")),
    follow(weights = "term", anchor = fits[[1]])$prob,
    tidy(follow(id = "id", time = "term"), "transitions"),
    summary(fits[[1]]),
    check_q(fits[[3]])$prob,
    coef(fits[[3]]),
    confint(fits[[3]]),
    namespace$population_draws(fits[[3]]$model, colnames(q), fits[[3]]$assessed),
    namespace$limited_information(fits[[3]]),
    coef(freed),
    coef(fit_cdm(responses[, 1:2], matrix(1, 2, 7), control = control$calibration), "guess_slip"),
    lapply(fits[1:2], residuals),
    lapply(fits[1:2], next_item),
    lapply(c(fits[2:3], list(grouped)), check_fit),
    check_dif(grouped),
    vcov(grouped),
    augment(fits[[1]], responses),
    readLines(skill_report(fits[[3]], report, students = 1)),
    ideal_responses(class$mastery, q),
    glance(fit_npc(simulate_cdm(5, q, max_score = 2)$responses, q, "npc", max_score = 2)),
    simulate(fits[[3]], n = 3),
    simulate(simulate_cdm(4, q, groups = 2, occasions = 2)$model, n = 3),
    tidy(fits[[3]], "rates"),
    autoplot(fits[[1]], "items")$data,
    interaction_q(q, list(colnames(q)[1:2])),
    agreement(predict(fits[[4]], type = "class"), class$mastery)
  )
}

# Repeats each binding's last call with one argument spoilt, and counts the refusals.
# Whether or not a call is refused, it must return to R.
spoil_arguments <- function() {
  shrink <- function(x) if (is.matrix(x)) x[-1, -1, drop = FALSE] else x[-1]
  shrink_parts <- function(x) rapply(list(x), shrink, how = "replace")[[1]]
  spoilers <- list(function(x) "%s", shrink, shrink_parts)
  calls <- as.list(called)
  refusals <- 0
  for (name in setdiff(names(calls), c("rust_poll_job", "rust_stop_job"))) {
    for (index in seq_along(calls[[name]])) {
      for (spoil in spoilers) {
        arguments <- calls[[name]]
        arguments[index] <- list(spoil(arguments[[index]]))
        refusals <- refusals + is_refused(do.call(namespace[[name]], arguments))
      }
    }
  }
  refusals
}

is_refused <- function(outcome) {
  is_job <- typeof(outcome$value) == "externalptr"
  finish <- if (is_job) function(x) namespace$run_job(x, "Spoilt") else namespace$rust_value
  result <- tryCatch(finish(outcome), dualqnet_error_core = identity)
  inherits(result, "dualqnet_error_core")
}

# The signal is sent once the job runs, from within its first poll.
interrupt_a_fit <- function() {
  poll <- namespace$rust_poll_job
  on.exit(utils::assignInNamespace("rust_poll_job", poll, namespace))
  interrupting <- function(...) {
    poll(...)
    tools::pskill(Sys.getpid(), tools::SIGINT)
    Sys.sleep(60)
  }
  utils::assignInNamespace("rust_poll_job", interrupting, namespace)
  endless <- cdm_control(tolerance = 0, max_iterations = 1e9)
  tryCatch(
    fit_cdm(dualqnet::example_responses, dualqnet::example_q, control = endless),
    interrupt = function(condition) "stopped"
  )
}

expected <- if (torture) suppressWarnings(use_everything())
invisible(lapply(bindings, watch))
found <- suppressWarnings(use_everything())
stopifnot(!torture || identical(found, expected))

unused <- setdiff(bindings, names(called))
if (length(unused) > 0) {
  stop("This script never calls ", toString(unused), ".")
}
refusals <- spoil_arguments()
stopifnot(refusals > 0, identical(interrupt_a_fit(), "stopped"))
invisible(gc())
cat(length(bindings), "bindings ran,", refusals, "spoilt calls were refused, and a fit stopped.\n")
