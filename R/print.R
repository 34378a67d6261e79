#' @rdname summary.dualqnet_fit
#' @export
print.dualqnet_fit <- function(x, ...) {
  check_print_dots(...)
  fit <- open_fit(x)
  skills <- skill_table(fit)
  counts <- fit_counts(fit)
  writeLines(heading_lines(fit_label(fit), counts, nrow(fit$test$prerequisites)))
  items <- item_table(fit)
  cohorts <- cohort_summary(fit)
  if (counts$n_students > 0) {
    writeLines(c(
      "", "Estimated share of students with each skill:",
      occasion_lines(cohorts$by_occasion) %||% rate_lines(skills, fit), "",
      if (has_groups(fit)) c(paste0(group_heading(counts), ":"), group_lines(cohorts$by_group), "")
    ))
  }
  writeLines(wrap(c(
    cohorts$notes,
    weight_sentence(fit),
    anchor_sentence(counts),
    accuracy_sentence(expected_accuracy(fit), why_no_certainty(fit)),
    steps_sentence(fit$test),
    unassessed_sentence(fit),
    inferred_sentence(fit, items),
    label_sentence(fit),
    poor_skill_sentence(skills),
    item_sentences(items, "miskeyed"),
    drift_sentence(fit),
    doubt_sentences(fit),
    convergence_sentence(fit),
    network_gap_sentence(fit),
    carried_sentence(fit$observations$extra, fit$blueprint$context$columns)
  )))
  invisible(x)
}

rate_lines <- function(skills, fit) {
  bars <- strrep(if (cli::is_utf8_output()) "\u2588" else "#", round(20 * skills$rate))
  rates <- hide_unassessed(percent(skills$rate), fit, not_assessed)
  table_lines(list(skills$skill, rates, hide_unassessed(bars, fit, "")), left = c(1, 3))
}

heading_lines <- function(label, counts, n_prerequisites) {
  sizes <- c(
    count_of(counts$n_students, "student"),
    if (counts$n_groups > 1) count_of(counts$n_groups, "group"),
    if (counts$n_occasions > 1) count_of(counts$n_occasions, "occasion"),
    count_of(counts$n_items, "item"),
    count_of(counts$n_skills, "skill"),
    if (n_prerequisites > 0) count_of(n_prerequisites, "prerequisite")
  )
  c(label, toString(sizes), if (isTRUE(counts$missing_rate > 0)) wrap(missing_sentence(counts)))
}

missing_sentence <- function(counts) {
  rate <- counts$missing_rate
  paste0(
    # On one occasion students may be set different items, and the data cannot tell.
    if (counts$n_occasions > 1) {
      share <- if (rate < 0.01) "over 99%" else percent(1 - rate)
      paste("Students answered", share, "of the items in use on their occasion")
    } else {
      paste(if (rate < 0.01) "Under 1%" else percent(rate), "of responses are missing")
    },
    if (counts$n_no_answers > 0) {
      paste0(", and ", count_of(counts$n_no_answers, "student"), " gave no answers")
    }
  )
}

count_of <- function(n, noun) {
  paste0(with_commas(n), " ", noun, ifelse(n == 1, "", "s"))
}

with_commas <- function(n) {
  formatC(n, format = "d", big.mark = ",")
}

accuracy_sentence <- function(accuracy, why_none) {
  if (!is.null(why_none)) {
    return(paste0("Expected accuracy is NA: ", why_none, ". dualqnet() reports it."))
  }
  paste0(
    "Expected accuracy: ", percent(accuracy[["aar"]]), " for single skills, ",
    percent(accuracy[["par"]]), " for whole profiles."
  )
}

unassessed_sentence <- function(fit) {
  if (!all(fit$assessed)) {
    paste0(
      "Not assessed, and left out of all results: ",
      quote_names(colnames(fit$test$q)[!fit$assessed]), ". Nobody answered an item on ",
      if (sum(!fit$assessed) == 1) "it." else "them."
    )
  }
}

inferred_sentence <- function(fit, items) {
  inferred <- colnames(fit$test$q)[is_inferred(fit, items$n_answered)]
  if (length(inferred) > 0 && nrow(fit$prob) > 0) {
    paste0(
      "Nobody answered an item on ", quote_names(inferred),
      ", so those results rest on other evidence."
    )
  }
}

label_sentence <- function(fit) {
  if (!is.null(fit$observations$labels) && !is.null(fit[["certainty"]])) {
    labelled <- count_of(count_students(fit$observations, has_labels(fit$observations)), "student")
    paste0("Expected accuracy counts the known labels of ", labelled, " as right.")
  }
}

poor_skill_sentence <- function(skills) {
  poor <- poorly_measured(skills)
  if (length(poor) > 0) {
    paste0(
      "Measured poorly, with an expected accuracy below ", percent(poor_accuracy), ": ",
      quote_names(poor), "."
    )
  }
}

# Twice the distance that training aims for by default.
wide_gap <- 0.03

network_gap_sentence <- function(fit) {
  if (scores_with_network(fit) && isTRUE(fit[["gap"]] > wide_gap)) {
    paste0(
      "The network's probabilities are ", decimals(fit$gap), " from the calibration's on average. ",
      "A larger `n_simulated` or `epochs` in dualqnet_control() may bring them closer."
    )
  }
}

scorer_sentence <- function(fit) {
  if (inherits(fit, "dualqnet") && !scores_with_network(fit)) {
    paste0(
      "The calibration scores students. The network's probabilities would be up to ",
      decimals(max(fit$gap, fit[["gaps"]])),
      " from the calibration's on average, by kind of student."
    )
  }
}

# The columns that a fit has `used` are not merely carried.
carried_sentence <- function(extra, used = NULL) {
  carried <- setdiff(names(extra), unlist(used))
  if (length(carried) > 0) {
    paste0("Columns carried along: ", quote_names(carried, 5), ".")
  }
}

wrap <- function(text, initial = "") {
  lines <- lapply(text, strwrap, cli::console_width(), initial = initial, exdent = nchar(initial))
  as.character(unlist(lines))
}

# Columns of text as aligned, indented lines, under their names if they have any.
table_lines <- function(columns, left = 1) {
  padded <- lapply(seq_along(columns), function(j) {
    cells <- c(names(columns)[j], as.character(columns[[j]]))
    cells[is.na(cells)] <- "NA"
    encodeString(cells, width = NA, justify = if (j %in% left) "left" else "right")
  })
  trimws(paste0("  ", do.call(paste, c(padded, sep = "  "))), "right")
}

decimals <- function(x, digits = 2) {
  formatC(round(x, digits) + 0, format = "f", digits = digits)
}
