# A design says which network to train. `asked` holds what the user chose, and NULL for the rest.

new_design <- function(asked, q, call = rlang::caller_env()) {
  architecture <- asked$architecture %||% "dual"
  prerequisites <- asked$prerequisites %||% prepare_hierarchy(NULL, colnames(q), call)
  check_limits(q, if (architecture == "deep") "deep" else "network", prerequisites, call)
  design <- list(architecture = architecture, test = new_test(q, prerequisites))
  if (architecture == "dual") {
    design$interactions <- asked$interactions %||% prepare_interactions(NULL, q, call)
    design$mask_main <- asked$mask_main %||% TRUE
    check_interaction_count(nrow(design$interactions), call)
  }
  if (architecture == "deep") {
    design$profiles <- list_profiles(prerequisites)
  }
  design
}

check_interaction_count <- function(n, call) {
  if (n > max_interactions) {
    abort_dualqnet(
      c(
        "There are {n} interactions, and the limit is {max_interactions}.",
        i = "An interaction that no item needs has no effect, and can be left out."
      ),
      "limit", call
    )
  }
}

# The design of the fit that training continues from.
design_of <- function(start, asked, q, call = rlang::caller_env()) {
  if (!inherits(start, c("dualqnet_network", "dualqnet"))) {
    abort_argument(start, "a fit from `train_network()` or `dualqnet()`", "start", call)
  }
  start <- open_fit(start, call)
  check_network(start, call)
  design <- list(
    architecture = if (inherits(start, "dualqnet_network")) start$method else "dual",
    network = start$network,
    test = new_test(q, asked$prerequisites %||% start$test$prerequisites)
  )
  if (design$architecture == "dual") {
    design$interactions <- start$interactions
    design$overall <- start[["overall"]]
    design$mask_main <- start$mask_main %||% TRUE
  }
  check_same_design(design, asked, start$test$q, call)
  design
}

check_same_design <- function(design, asked, start_q, call) {
  differs <- function(part) {
    !is.null(asked[[part]]) && !is.null(design[[part]]) &&
      !identical(unname(asked[[part]]), unname(design[[part]]))
  }
  profiles <- design$network$profiles
  different <- c(
    q = !is_same_q(design$test$q, start_q, call),
    vapply(c("architecture", "interactions", "mask_main"), differs, NA),
    hierarchy = !is.null(profiles) && !identical(list_profiles(design$test$prerequisites), profiles)
  )
  if (any(different)) {
    arg <- names(which(different))[1]
    abort_dualqnet(
      c(
        "{.arg {arg}} must be the same as in {.arg start}.",
        i = if (arg == "q") {
          "Give the items and skills in the order in which it was trained."
        } else {
          "Leave it out, and {.arg start} supplies it."
        }
      ),
      "start", call
    )
  }
}

# The weights belong to places, so each item and skill must line up with the one in its place.
is_same_q <- function(q, start_q, call) {
  is_in_place <- function(side, what) {
    found <- line_up(dimnames(q)[[side]], dimnames(start_q)[[side]], what, "start", call,
                     class = "start")
    !is.unsorted(found)
  }
  identical(unname(q), unname(start_q)) && is_in_place(1, "item") && is_in_place(2, "skill")
}
