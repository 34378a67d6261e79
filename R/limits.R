# The largest problem that each method takes. Methods that list profiles are
# bounded by their number, which a hierarchy can bring down.
listing_limits <- list(
  skills = 64, skills_per_item = 12, items = 2000, profiles = 2^15
)
most_items <- 20000
method_limits <- list(
  bayes = list(skills = 64, skills_per_item = 12, items = most_items, cells = 2^23),
  network = list(skills = 64, skills_per_item = 64, items = most_items),
  deep = list(skills = 64, skills_per_item = 64, items = most_items, profiles = 2^12)
)
# The likelihood's tables grow with this product. At the limit, EM takes over 2 GB on two threads.
most_items_by_profiles <- 2^23

# `method` is "bayes", "network", "deep" or any method that lists profiles.
check_limits <- function(q, method, prerequisites, call = rlang::caller_env()) {
  limits <- method_limits[[method]] %||% listing_limits
  refuse <- function(problem, advice) {
    abort_dualqnet(
      c(problem, i = advice), "limit",
      call = call, .envir = parent.frame()
    )
  }
  if (ncol(q) > limits$skills) {
    refuse(
      "{.arg q} has {ncol(q)} skills, and the limit is {limits$skills}.",
      "Fit groups of skills separately, each with its own items."
    )
  }
  if (nrow(q) > limits$items) {
    refuse(
      "{.arg q} has {nrow(q)} items, and the limit is {limits$items}.",
      if (nrow(q) > most_items) {
        "Fit groups of skills separately, each with its own items."
      } else {
        "{.fn dualqnet} and {.code fit_cdm(model = \"bayes\")} take 20,000 items."
      }
    )
  }
  needs <- rowSums(q)
  if (max(needs) > limits$skills_per_item) {
    refuse(
      "Item {.val {names(which.max(needs))}} needs {max(needs)} skills, and the
       limit is {limits$skills_per_item}.",
      "{.fn train_network} takes such items, if you have mastery labels."
    )
  }
  check_size(
    sum(2^needs), limits$cells %||% Inf, "The number of patterns of skills, over all items,",
    "An item with k skills has 2^k patterns. Give the largest items fewer skills.", call
  )
  most <- min(limits$profiles, most_items_by_profiles %/% nrow(q))
  if (!is.null(limits$profiles) && is.null(list_profiles(prerequisites, most))) {
    refuse(
      "{.val {method}} lists every profile, and {ncol(q)} skills make more than its limit of
       {most} for {nrow(q)} item{?s}.",
      "{.fn dualqnet} and {.code fit_cdm(model = \"bayes\")} take 64 skills."
    )
  }
  invisible(q)
}

# The permissible profiles, or NULL if there are more than `limit`.
list_profiles <- function(prerequisites, limit = listing_limits$profiles) {
  rust_value(rust_list_profiles(prerequisites, limit))
}

# The limits below keep any one result within about 2 GB. They are checked before the work.
most_probabilities <- 1e8
most_simulated_values <- 5e8
# Statistics of pairs of items take memory in proportion to the squared number of items.
most_correlated_items <- 2000
network_limits <- list(weights = 2e7, taught_interactions = 200)

check_student_count <- function(n, q, call) {
  check_size(
    as.double(n) * ncol(q), most_probabilities, "Students times skills",
    "Fit a sample, and score the others in batches with {.fn predict}.", call
  )
}

# Every draw of a model has a number for each group, occasion and skill.
cohort_limits <- list(occasions = 200, values = 250000)

check_cohort_count <- function(blueprint, q, call) {
  shape <- cohort_shape(blueprint)
  check_size(
    shape[["occasions"]], cohort_limits$occasions, "The number of occasions",
    "Round {.arg time} to weeks, terms or the like.", call
  )
  check_size(
    prod(shape, ncol(q)), cohort_limits$values, "Groups times occasions times skills",
    "Use larger groups, or fit some at a time with one {.arg anchor}.", call
  )
}

# `what` names the number of students, `n`.
check_simulation_size <- function(n, q, what, call) {
  check_size(
    as.double(n) * sum(dim(q)), most_simulated_values,
    paste(what, "times the number of items and skills"), "Ask for fewer students at a time.", call
  )
}

# The most copies of each hidden unit, when there are `n_units` before copying.
most_copies <- function(n_units, q) {
  network_limits$weights %/% nrow(q) %/% n_units
}

check_network_size <- function(n_units, copies, q, call) {
  advice <- "Lower {.arg copies} or {.arg overall}, or give fewer {.arg interactions}."
  n_weights <- as.double(n_units) * copies * nrow(q)
  check_size(n_weights, network_limits$weights, "Hidden units times items", advice, call)
}

# `what` and `advice` are templates of ours.
check_size <- function(size, most, what, advice, call) {
  if (size > most) {
    shown <- formatC(c(size, most), format = "f", digits = 0, big.mark = ",")
    problem <- paste0(what, " would be ", shown[1], ", and the limit is ", shown[2], ".")
    abort_dualqnet(c(problem, i = advice), "limit", call)
  }
}
