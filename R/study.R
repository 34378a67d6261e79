#' Run a Monte Carlo or subsampling study
#'
#' Crosses conditions, sample sizes, methods and replications, and scores every
#' method on the same students against their true mastery.
#'
#' @section Conditions:
#' A *simulated* condition is a function of the number of students. It returns a
#' list as [simulate_cdm()] does. A *real* condition is such a list itself, and
#' each replication is a subsample of it in which every profile keeps its share.
#'
#' | Element | Meaning |
#' |---|---|
#' | `responses`, `q` | What the methods are given. `q` may be wrong on purpose. |
#' | `mastery` | The truth. For real data it is usually a benchmark model's classes. |
#' | `model` | Optional: the model behind the truth, from [fit_cdm()] or GDINA. |
#' | `hierarchy`, `interactions` | Optional: passed on to the methods. |
#' | `training` | Optional: a [train_control()] for the built-in networks. |
#'
#' @section Protocols:
#' | `protocol` | A method is given | It is scored on |
#' |---|---|---|
#' | `"no_labels"` | the responses of `n` students | those students |
#' | `"labelled"` | also their mastery | `n_test` new students |
#' | `"paper"` | also their mastery, and `model` | those students |
#'
#' `"no_labels"` is what users of a test have. `"paper"` is how the network columns
#' of Tao et al.'s tables were made. It scores networks on labels that they were
#' trained on, so it says nothing about their accuracy on other students.
#'
#' @section Methods:
#' * `"dina"`, `"gdina"`, `"dino"`, `"acdm"`, `"rrum"`, `"llm"` and `"bayes"` are [fit_cdm()], and
#'   `"npc"` and `"gnpc"` are [fit_npc()], with their defaults. They use no labels.
#' * `"dualqnet"` is [dualqnet()], with labels where the protocol gives them.
#' * `"mlp"`, `"ann"`, `"dual"` and `"deep"` are [train_network()]'s architectures.
#'   Each is pre-trained on students simulated from a calibration (100 per profile, at
#'   most 12,800), then fine-tuned on the labels if there are any. The calibration is
#'   DINA or G-DINA, whichever has the lower AIC on the sample. Under `"paper"` the
#'   authors' recipe applies: the calibration is `model`, the main branch is unmasked,
#'   and the training rows gain 10% ideal responses, 10% noisy copies of those, and
#'   repeats that bring rare profiles up to 30% of the commonest.
#' * `"ceiling"` is no method but a yardstick: `model` itself. On simulated data, no
#'   method that lacks the scored students' labels can beat its expected AAR.
#'
#' Your own method is a function of `responses` and `q`. It also receives those of
#' these arguments that it names: `hierarchy`, `interactions`, `training`,
#' `protocol`, `newdata` (the responses to score), `mastery` and `benchmark` (the
#' condition's `model`). The last two are `NULL` where the protocol withholds them.
#' It returns a fit from this package, or the classes of `newdata` in any form that
#' [agreement()] takes. These may carry the attributes `expected_aar` and `expected_par`.
#'
#' @section Parallel work and seeds:
#' The study runs wherever [future::plan()] says, with one thread in each worker,
#' and reports progress through progressr. It follows [set.seed()]. A replication's
#' students depend only on that seed, the condition's name, the sample sizes and
#' the replication's number. So results are the same under any plan, and one cell
#' or one method can be run again alone.
#'
#' @param conditions A named list of conditions, or a single one.
#' @param methods Names of built-in methods, or a list of such names and of
#'   functions. Names of the list label the results, and functions need one.
#' @param n The sample sizes.
#' @param replications The number of replications of each cell.
#' @param protocol One or more of `"no_labels"`, `"labelled"` and `"paper"`.
#' @param n_test For `"labelled"`, the number of new students: one value, or one for
#'   each of `n`. Real data give at most the students that are left.
#' @param metrics Optionally, a function of `estimate`, `truth` and `prob` that
#'   returns named numbers, which become further columns. Its arguments are
#'   students-by-skills matrices, named by student.
#' @return A data frame of class `dualqnet_study`, with
#'   [summary()][summary.dualqnet_study] and `plot()` methods. It has a row for each
#'   `condition`, `n`, `protocol`, `method` and `replication`, and these columns:
#' * `aar`, `par`, `par_k_minus_1`: the shares of skills right, of students with
#'   every skill right, and of students with at most one wrong. See [agreement()].
#' * `expected_aar`, `expected_par`: the accuracy that the method claims for the
#'   scored students, or `NA`.
#' * `skill_1`, `skill_2` and so on: the agreement on each skill. It is `NA` for
#'   a skill that the method has [not assessed][predict.dualqnet_fit], which the
#'   other scores and `metrics` leave out.
#' * `warning`: the first warning of the run, or `NA`. It is recorded and not shown.
#' * `error`: the message of a run that failed, or `NA`. A failure leaves its
#'   figures `NA` and the other runs go on, with one warning at the end.
#' @references
#' Tao et al. (2024). Cognitive diagnosis method via Q-matrix-embedded neural
#' networks. *Applied Sciences*, 14(22), 10380. \doi{10.3390/app142210380}
#' @examplesIf rlang::is_installed(c("future.apply", "progressr"))
#' conditions <- list(
#'   clean = function(n) simulate_cdm(n, tao_q1, guess = 0.1, slip = 0.1),
#'   noisy = function(n) simulate_cdm(n, tao_q1, guess = 0.25, slip = 0.25)
#' )
#' # A method of our own: most of a skill's items are right
#' majority <- function(responses, q) 1 * (responses %*% prop.table(q, 2) > 0.5)
#'
#' set.seed(1)
#' study <- run_study(conditions, list("dina", "ceiling", majority = majority), 50, 3)
#' summary(study, "par")
#' @export
run_study <- function(conditions, methods, n = 100, replications = 20, protocol = "no_labels",
                      n_test = n, metrics = NULL) {
  rlang::check_installed(c("future", "future.apply", "progressr"), "to run a study.")
  call <- rlang::current_env()
  protocol <- unique(rlang::arg_match(protocol, study_protocols, multiple = TRUE))
  check_whole(length(protocol))
  check_whole(replications)
  sizes <- prepare_sizes(n, n_test, call)
  if (!is.null(metrics) && !is.function(metrics)) {
    abort_argument(metrics, "a function", "metrics", call)
  }
  design <- list(
    conditions = prepare_conditions(conditions, max(n) + ("labelled" %in% protocol), call),
    methods = prepare_methods(methods, call),
    metrics = metrics,
    seed = draw_seed(),
    threads = if (future::nbrOfWorkers() > 1) 1L else getOption("dualqnet.threads")
  )
  runs <- expand.grid(
    protocol = protocol, size = seq_along(n), condition = names(design$conditions),
    replication = seq_len(replications), stringsAsFactors = FALSE
  )
  runs <- cbind(runs, sizes[runs$size, ])
  # Replications vary slowest, so each worker's stretch of runs is equally hard.
  outcomes <- progressr::with_progress(run_all(runs, design))
  outcomes <- unlist(outcomes, recursive = FALSE)
  study <- new_study(runs, names(design$methods), outcomes)
  mention_unassessed(outcomes)
  warn_of_failures(study)
  study
}

study_protocols <- c("no_labels", "labelled", "paper")

prepare_sizes <- function(n, n_test, call) {
  if (!is.numeric(n) || length(n) == 0 || anyDuplicated(n)) {
    abort_argument(n, "one or more different sample sizes", "n", call)
  }
  if (!length(n_test) %in% c(1, length(n))) {
    abort_dualqnet(
      "{.arg n_test} has {length(n_test)} values, for {length(n)} sample size{?s}.",
      "size", call
    )
  }
  n_test <- rep_len(n_test, length(n))
  for (i in seq_along(n)) {
    check_whole(n[[i]], arg = "n", call = call)
    check_whole(n_test[[i]], arg = "n_test", call = call)
  }
  data.frame(n = as.integer(n), n_test = as.integer(n_test))
}

run_all <- function(runs, design) {
  needs <- needs_of(Filter(is.function, c(design$conditions, design$methods, design$metrics)))
  future.apply::future_lapply(
    .mapply(list, runs, NULL), run_replication,
    design = design, advance = progressr::progressor(nrow(runs)),
    future.seed = design$seed, future.globals = needs$globals,
    future.packages = union("dualqnet", needs$packages)
  )
}

# The global objects and attached packages that users' functions rely on. A function carries its
# other variables along, but future does not look inside nested lists for these.
needs_of <- function(functions) {
  found <- lapply(functions, function(f) {
    future::getGlobalsAndPackages(f, envir = environment(f) %||% baseenv(), maxSize = Inf)
  })
  used <- as.character(unlist(lapply(found, function(needs) names(needs$globals))))
  list(
    globals = mget(intersect(names(globalenv()), used), globalenv()),
    packages = unlist(lapply(found, `[[`, "packages"))
  )
}

# An outcome for each method.
run_replication <- function(run, design, advance) {
  rlang::local_options(dualqnet.threads = design$threads, cli.progress_show_after = Inf)
  on.exit(advance(), add = TRUE)
  key <- c(design$seed, run$condition, run$n, run$replication)
  seed_from(key)
  draw <- outcome_of(draw_students(design$conditions[[run$condition]], run))
  lapply(design$methods, function(method) {
    if (!is.null(draw$error)) {
      return(draw)
    }
    seed_from(c(key, "method"))
    outcome <- outcome_of(score_method(method, draw$value, run$protocol, design$metrics))
    outcome$warning <- outcome$warning %||% draw$warning
    outcome
  })
}

# The `value` of `work` or the text of its `error`, the text of its first `warning`, and whether it
# left out a skill as `unassessed`.
outcome_of <- function(work) {
  warned <- NULL
  record <- function(warning) {
    warned <<- warned %||% condition_text(warning)
    tryInvokeRestart("muffleWarning")
  }
  unassessed <- FALSE
  note <- function(message) {
    unassessed <<- TRUE
    tryInvokeRestart("muffleMessage")
  }
  outcome <- tryCatch(
    list(value = withCallingHandlers(work, warning = record, dualqnet_message_not_assessed = note)),
    error = function(error) list(error = condition_text(error))
  )
  c(outcome, warning = warned, unassessed = unassessed)
}

# A seed that is a function of its key, and not of which other runs there are.
seed_from <- function(key) {
  codes <- utf8ToInt(enc2utf8(paste(key, collapse = "/")))
  set.seed(
    Reduce(function(hash, code) (hash * 48271 + code) %% .Machine$integer.max, codes, 0),
    kind = "L'Ecuyer-CMRG", normal.kind = "Inversion", sample.kind = "Rejection"
  )
}

# Plain and on one line, since workers differ in their colours and widths.
condition_text <- function(condition) {
  rlang::local_options(cli.unicode = FALSE, cli.condition_width = Inf)
  gsub("\\s+", " ", cli::ansi_strip(conditionMessage(condition)))
}

new_study <- function(runs, methods, outcomes) {
  labels <- runs[rep(seq_len(nrow(runs)), each = length(methods)), ]
  labels$method <- rep(methods, nrow(runs))
  scores <- lapply(outcomes, `[[`, "value")
  columns <- unique(c(study_scores, unlist(lapply(scores, names), use.names = FALSE)))
  columns <- columns[order(grepl("^skill_[0-9]+$", columns))]
  values <- matrix(NA_real_, length(scores), length(columns), dimnames = list(NULL, columns))
  for (row in which(lengths(scores) > 0)) {
    values[row, names(scores[[row]])] <- scores[[row]]
  }
  study <- cbind(labels[c(study_cells, "replication")], values)
  for (kind in c("warning", "error")) {
    study[[kind]] <- vapply(outcomes, function(outcome) outcome[[kind]] %||% NA_character_, "")
  }
  study <- study[order(cell_of(study), study$replication), ]
  rownames(study) <- NULL
  class(study) <- c("dualqnet_study", "data.frame")
  study
}

study_cells <- c("condition", "n", "protocol", "method")
study_scores <- c("aar", "par", "par_k_minus_1", "expected_aar", "expected_par")

cell_of <- function(study) {
  codes <- lapply(study[study_cells], function(column) match(column, unique(column)))
  interaction(codes, drop = TRUE, lex.order = TRUE)
}

mention_unassessed <- function(outcomes) {
  n <- sum(vapply(outcomes, `[[`, NA, "unassessed"))
  if (n > 0) {
    cli::cli_inform(
      "Leaving skills that were not assessed out of the scores of {n} of {length(outcomes)} run{?s}:
       their {.field skill_} columns are NA.",
      class = c("dualqnet_message_not_assessed", "dualqnet_message_left_out")
    )
  }
}

warn_of_failures <- function(study) {
  failed <- study[!is.na(study$error), ]
  if (nrow(failed) > 0) {
    cli::cli_warn(
      c(
        "{nrow(failed)} of {nrow(study)} run{?s} failed: see the column {.field error}.",
        x = "{.val {failed$method[[1]]}} on {.val {failed$condition[[1]]}}: {failed$error[[1]]}"
      ),
      class = "dualqnet_warning_failed_runs"
    )
  }
}
