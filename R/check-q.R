#' Check the Q-matrix against the answers
#'
#' Gives the probability that each item needs each skill, suggests a Q-matrix, and says what
#' accepting it would change. A wrong Q-matrix is the costliest mistake in a diagnosis, but the
#' suggestions are statistical: accept only those that make sense when you read the item.
#'
#' @section Method:
#' The critic of [bayes_calibration] runs 4 to 16 longer chains, each on up to 2,000 answers to an
#' item. It takes the given matrix as its prior, in which about 3% of the entries are wrong, and
#' learns that share from the data. It allows general ability to act on answers, which would
#' otherwise pass for extra skills. So the result depends on the fit's answers, labels, Q-matrix and
#' hierarchy, and not on its method. With few students, the matrix mostly stays as it is.
#'
#' An entry is suggested if its probability is above 0.5. Every item keeps a skill, and every skill
#' keeps at least half of its items, so that it still means what you meant. Items with more than 6
#' skills are not checked, and nor are those that are shared with an `anchor`: check them on the
#' earlier fit. The critic takes all groups and occasions together, without sampling weights.
#'
#' Where skills overlap in meaning, as symptoms do, many entries may be added. That says that the
#' skills are hard to tell apart, more than that those entries are mistakes.
#'
#' @param fit A fit from [dualqnet()] or [fit_cdm()].
#' @param fixed Entries that are beyond doubt: the names of items whose rows stay as they are, or a
#'   matrix like the Q-matrix with `TRUE` for each entry that does.
#' @param seed A whole number that fixes the random draws.
#' @param x,object The result of `check_q()`.
#' @param type Which table `tidy()` returns.
#' @param ... Not used.
#' @return A list of class `dualqnet_q_check`. Its `q` is the suggested Q-matrix, ready for
#'   [dualqnet()]. `tidy()` gives a data frame, by `type`:
#'   * `"entries"`: `item`, `skill`, the `given` entry, the `prob` that the item needs the skill,
#'     and the `suggested` entry.
#'   * `"skills"`: for each `skill`, its `n_items`, mastery `rate` and expected `accuracy`, the same
#'     under the suggested matrix (`new_n_items`, `new_rate` and `new_accuracy`), and the share of
#'     students whose class `changes`. These come from fitting the calibration again.
#'
#'   `plot()` and `autoplot()` give a ggplot of the Q-matrix with its doubts marked.
#' @examples
#' # A mistake: the first item is given every skill.
#' q <- example_q
#' q[1, ] <- 1
#' checked <- check_q(dualqnet(example_responses, q))
#' checked
#' plot(checked)
#' better <- dualqnet(example_responses, checked$q)
#' @export
check_q <- function(fit, fixed = NULL, seed = 1) {
  call <- rlang::current_env()
  if (!inherits(fit, c("dualqnet", "dualqnet_cdm"))) {
    abort_argument(fit, "a fit from `dualqnet()` or `fit_cdm()`", "fit", call)
  }
  check_whole(seed, min = -Inf)
  calibration <- calibration_of(open_fit(fit))
  check_has_students(calibration$prob, call)
  given <- calibration$test$q
  fixed <- prepare_fixed(fixed, calibration$test, call)
  fixed[anchored_items(calibration), ] <- 1L
  started <- rust_validate_q(calibration$test, calibration$observations, fixed, seed)
  found <- lapply(run_job(started, "Checking the Q-matrix", call), `dimnames<-`, dimnames(given))
  steps <- calibration$test$steps
  check <- list(
    q = q_for_user(found$q, steps), prob = found$prob, given = given, suggested = found$q,
    steps = steps
  )
  structure(c(check, effect_of_q(calibration, found$q, call)), class = "dualqnet_q_check")
}

# A 0/1 matrix in the order of the test's Q-matrix.
prepare_fixed <- function(fixed, test, call) {
  q <- test$q
  if (length(dim(fixed)) != 2) {
    items <- if (!is.null(fixed)) pick(fixed, item_names(test), "item", "fixed", call)
    return(array(as.integer(row(q) %in% rows_of_items(test, items)), dim(q)))
  }
  fixed <- as.matrix(fixed)
  if (!all(fixed %in% 0:1)) {
    abort_dualqnet("{.arg fixed} must hold only TRUE and FALSE, or 1 and 0.", "argument", call)
  }
  is_by_step <- nrow(fixed) == nrow(q)
  wanted <- dimnames(if (is_by_step) q else q_by_item(test))
  places <- lapply(1:2, function(side) {
    line_up(
      wanted[[side]], dimnames(fixed)[[side]], c("item", "skill")[side], "fixed", call,
      source = "the fit", n_available = dim(fixed)[side]
    )
  })
  rows <- if (is_by_step) places[[1]] else places[[1]][item_of_step(test$steps)]
  array(as.integer(fixed[rows, places[[2]]]), dim(q))
}

# The table of `skills` before and after, and the share of students whose profile `changes`.
effect_of_q <- function(calibration, q, call) {
  refit <- if (identical(q, calibration$test$q)) calibration else refit_on(calibration, q, call)
  fits <- list(calibration, refit)
  classes <- lapply(fits, stats::predict, type = "class")
  differs <- classes[[1]] != classes[[2]]
  tables <- lapply(fits, function(fit) skill_table(fit)[c("n_items", "rate", "accuracy")])
  names(tables[[2]]) <- paste0("new_", names(tables[[2]]))
  list(
    skills = data.frame(skill = colnames(q), tables, changes = unname(colMeans(differs))),
    changes = mean(rowSums(differs, na.rm = TRUE) > 0)
  )
}

# A calibration from elsewhere has no settings, and the Bayesian one stands in for it.
refit_on <- function(calibration, q, call) {
  input <- calibration[c("test", "blueprint", "observations")]
  input$test$q <- q
  control <- calibration[["control"]]
  if (is.null(control) || calibration$method == "bayes") {
    fit_bayes(input, control %||% cdm_control(), call, own_anchor(calibration))
  } else {
    fit_em(input, calibration$method, control, call)
  }
}

#' @rdname check_q
#' @export
tidy.dualqnet_q_check <- function(x, type = c("entries", "skills"), ...) {
  rlang::check_dots_empty()
  if (rlang::arg_match(type) == "skills") {
    return(x$skills)
  }
  with_step_columns(q_entries(x), x$steps)
}

q_entries <- function(x) {
  data.frame(
    item = rep(rownames(x$given), each = ncol(x$given)), skill = colnames(x$given),
    given = c(t(x$given)), prob = c(t(x$prob)), suggested = c(t(x$suggested))
  )
}

most_printed_entries <- 12

#' @export
print.dualqnet_q_check <- function(x, ...) {
  check_print_dots(...)
  entries <- q_entries(x)
  entries$doubt <- abs(entries$given - entries$prob)
  changed <- entries[entries$given != entries$suggested, ]
  writeLines(paste0(
    "Check of a Q-matrix with ", count_of(nrow(x$given), if (is.null(x$steps)) "item" else "step"),
    " and ", count_of(ncol(x$given), "skill")
  ))
  if (nrow(changed) == 0) {
    writeLines("The answers suggest no change.")
    return(invisible(x))
  }
  shown <- utils::head(changed[order(-changed$doubt), ], most_printed_entries)
  writeLines(c(
    "", paste0("The answers suggest ", count_of(nrow(changed), "change"), ":"),
    table_lines(left = 1:3, list(
      item = shown$item, change = ifelse(shown$given == 1, "drop", "add"), skill = shown$skill,
      probability = decimals(shown$doubt)
    )),
    if (nrow(changed) > nrow(shown)) {
      paste("  and", nrow(changed) - nrow(shown), "more, which tidy() lists")
    },
    "", wrap(acceptance_sentences(x))
  ))
  invisible(x)
}

acceptance_sentences <- function(x) {
  accuracy <- colMeans(x$skills[c("accuracy", "new_accuracy")], na.rm = TRUE)
  paste0(
    "Accepting would change the profile of ", percent(x$changes), " of the students",
    if (!anyNA(accuracy)) {
      paste0(
        ", and take the expected accuracy for single skills from ", percent(accuracy[1]), " to ",
        percent(accuracy[2])
      )
    },
    ". Read the items first. Then fit again with `$q`."
  )
}
