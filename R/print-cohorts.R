# What print() and summary() say about groups, occasions, weights and an anchor.

# The rates `by_occasion` and `by_group`, where the fit has those, and the `notes` on them.
cohort_summary <- function(fit) {
  if (!has_groups(fit) && !has_occasions(fit) || nrow(fit$prob) == 0) {
    return(NULL)
  }
  rates <- cohort_rates(fit)
  columns <- c("time", "skill", "n_students", "rate", "lower", "upper", "inferred")
  list(
    by_occasion = if (has_occasions(fit)) list2DF(pool_rates(rates, fit)[columns]),
    by_group = if (has_groups(fit)) group_spread(current_rates(rates, fit)),
    notes = c(
      if (any(rates$inferred)) inferred_rate_sentence(rates, fit),
      if (is_unlinked(fit)) {
        "No item was set twice, so an easier test may pass for growth. An `anchor` would tell."
      }
    )
  )
}

inferred_rate_sentence <- function(rates, fit) {
  skills <- intersect(colnames(fit$prob), rates$skill[rates$inferred])
  paste0(
    "Some rates of ", quote_names(skills, 5), " are inferred, not measured: ", inferred_meaning,
    if (has_groups(fit)) " in some group", if (has_occasions(fit)) " on some occasion", ". ",
    "A star marks any that are shown here, and tidy(fit, \"rates\") marks them all."
  )
}

starred_rates <- function(rate, inferred) {
  ifelse(is.na(rate), "- ", paste0(percent(rate), ifelse(inferred, "*", " ")))
}

occasion_lines <- function(rates) {
  if (is.null(rates)) {
    return(NULL)
  }
  by_time <- split(rates, in_order(occasion_text(rates$time)))
  skills <- c(by_time[[1]]$skill, "(students)")
  room <- cli::console_width() - max(nchar(skills, "width")) - 2
  n_shown <- max(2, room %/% (max(nchar(names(by_time), "width"), 6) + 3))
  columns <- lapply(by_time[spread_evenly(length(by_time), n_shown)], function(own) {
    c(starred_rates(own$rate, own$inferred), paste0(with_commas(own$n_students[1]), " "))
  })
  c(
    table_lines(rlang::set_names(c(list(skills), columns), c("", paste0(names(columns), " ")))),
    if (length(columns) < length(by_time)) {
      paste0("  ", length(columns), " of ", length(by_time), " occasions are shown.")
    }
  )
}

group_heading <- function(counts) {
  paste0("The spread of the groups", if (counts$n_occasions > 1) ", each on its latest occasion")
}

group_lines <- function(spread) {
  if (is.null(spread)) {
    return(NULL)
  }
  shares <- lapply(spread[c("lowest", "median", "highest")], starred_rates, spread$inferred)
  named <- function(groups) ifelse(is.na(groups), "", paste0("(", as_text(groups), ")"))
  columns <- list(
    spread$skill,
    `lowest ` = shares$lowest, named(spread$lowest_group), `median ` = shares$median,
    `highest ` = shares$highest, named(spread$highest_group)
  )
  table_lines(columns, left = c(1, 3, 6))
}

weight_sentence <- function(fit) {
  if (is_weighted(fit)) {
    column <- quote_names(fit$blueprint$context$columns$weights)
    paste0("Mastery rates are weighted by ", column, ". Counts of students are not.")
  }
}

count_anchored <- function(fit) {
  is_anchored <- calibration_of(fit)[["anchored"]]
  length(unique(steps_of(fit$test)$item[is_anchored %||% FALSE]))
}

anchor_sentence <- function(counts) {
  if (counts$n_anchored > 0) {
    paste0(
      "An anchor fixed ", with_commas(counts$n_anchored), " of the ",
      count_of(counts$n_items, "item"), ", so mastery means the same as in that fit."
    )
  }
}

# With fewer students, an easy or a hard test shows in the mastery rates.
small_class_size <- 100

small_class_sentence <- function(fit, counts) {
  is_alone <- counts$n_anchored == 0 && !is.null(calibration_of(fit)[["certainty"]])
  if (is_alone && counts$n_students < small_class_size) {
    paste(
      "So few students can hardly tell easy items from able students. If others have taken",
      "some of these items, give their fit as `anchor`."
    )
  }
}
