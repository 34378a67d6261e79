# What the plots of groups and of growth share. As in plot.R, a *_figure() gets only what it shows.

# More groups than this cannot be told apart by colour.
most_coloured_groups <- 6
most_growth_panels <- 12

check_has_cohorts <- function(fit, type, call) {
  check_has_students(fit$prob, call)
  arg <- c(groups = "group", growth = "time")[[type]]
  if (!(if (type == "groups") has_groups(fit) else has_occasions(fit))) {
    abort_dualqnet(
      c(
        "A plot of type {.val {type}} needs a fit with several
         {if (type == 'groups') 'groups' else 'occasions'}.",
        i = "Name their column with {.arg {arg}} in {.fn dualqnet} or {.fn fit_cdm}."
      ),
      arg, call
    )
  }
}

chosen_skills <- function(fit, chosen, call, most = Inf) {
  if (is.null(chosen$skills)) {
    return(seq_len(min(ncol(fit$prob), most)))
  }
  pick(chosen$skills, colnames(fit$prob), "skill", "skills", call)
}

chosen_rates <- function(fit, chosen, call, ...) {
  rates <- cohort_rates(fit)
  rates[rates$cohort %in% cohort_of(fit)[is_chosen(fit$observations, fit, chosen, call, ...)], ]
}

# Says which groups and occasions these rows of a context are from, where that is not all of them.
cohort_subtitle <- function(fit, groups, occasions) {
  groups <- unique(groups[!is.na(groups)])
  occasions <- unique(occasions)
  parts <- c(
    if (length(groups) > 0 && length(groups) < length(group_names(fit))) {
      list_some(with_column_name(groups, fit, "group"), 4)
    },
    if (has_occasions(fit) && length(occasions) == 1) with_column_name(occasions, fit, "time"),
    if (length(occasions) > 1) "each group on its latest occasion"
  )
  if (length(parts) > 0) sub("^each", "Each", toString(parts))
}

rates_subtitle <- function(fit, rates) {
  cohort_subtitle(fit, as_text(rates$group), occasion_text(rates$time))
}

caption_lines <- function(...) {
  if (length(c(...)) > 0) paste(c(...), collapse = "\n")
}

# `mark` says what an inferred rate looks like.
rates_caption <- function(fit, rates, mark, ...) {
  caption_lines(
    ...,
    if (any(rates$inferred)) paste0(mark, " inferred, not measured: ", inferred_meaning, "."),
    if (is_weighted(fit)) "Rates use the sampling weights."
  )
}

untested_caption <- function(marks) {
  paste(marks, "are inferred, not measured: the skill was not tested.")
}

share_axis <- "Estimated share of students with the skill"

scale_inferred <- function() {
  ggplot2::scale_shape_manual(values = c(`FALSE` = 19, `TRUE` = 21), guide = "none")
}
