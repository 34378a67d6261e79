#' Plot a fit
#'
#' `plot()` and `autoplot()` do the same. Their colours stay apart with colour blindness. A skill
#' that is [not assessed][predict.dualqnet_fit] is marked so, and shows no result. So is a rate
#' that is [inferred][summary.dualqnet_fit], because most of its students were not tested on it.
#'
#' @param x,object A fit from this package.
#' @param type What to show:
#'   * `"mastery"`: the estimated share of students with each skill, with its 95% interval
#'     where the fit has one.
#'   * `"heatmap"`: every student's probability for every skill, strongest students first. Above
#'     500 students, it shows 500 spread evenly over that order.
#'   * `"student"`: one student's probabilities, beside their group's rates, or everyone's if it
#'     has fewer than 5 students.
#'   * `"groups"`: each group's share for each skill. Up to 6 groups have intervals, up to 60 are
#'     the rows of a table, and more are a cloud of points.
#'   * `"growth"`: those shares from occasion to occasion, with a panel for each skill. Up to 6
#'     groups have a line each, and more share a line and a band. With `student`, it shows that
#'     student's probabilities.
#'   * `"items"`: each item's chance of a right answer by the number of its skills held, as the
#'     model has it and as observed in the students' classes.
#'   * `"network"`: a network's units and largest weights, after Figure 2 of Tao et al. (2024).
#'   * `"training"`: a network's loss and agreement at each epoch.
#' @param student The id of the student to show, or their row if the ids are not numbers. Giving
#'   it implies `type = "student"`, unless `type` is `"growth"`.
#' @param items The names of the items to show. By default, the first 36.
#' @param newdata For plots of students, the responses of others to show.
#' @param ... Not used.
#' @param group The names of the groups to show. By default, all.
#' @param time The occasion to show. By default, each group's latest, or the student's.
#' @param skills For `"groups"` and `"growth"`, the names of the skills to show. By default,
#'   `"growth"` shows the first 12.
#' @param threshold For `"student"`, the probability from which a skill is coloured as mastered, as
#'   in [skill_report()].
#' @return A ggplot object, which is drawn when printed. It holds only what it shows, so a saved
#'   plot of one student has nothing of the others but the group's rates.
#' @references Tao et al. (2024). Cognitive diagnosis method via Q-matrix-embedded neural
#'   networks. *Applied Sciences*, 14(22), 10380. \doi{10.3390/app142210380}
#' @examples
#' fit <- dualqnet(example_responses, example_q)
#' plot(fit)
#' plot(fit, type = "heatmap")
#' plot(fit, student = "S01")
#' plot(fit, type = "network")
#'
#' set.seed(1)
#' year <- simulate_cdm(60, example_q, groups = 3, occasions = 3)
#' fit <- fit_cdm(year$responses, year$q, id = "id", group = "group", time = "time")
#' plot(fit, type = "groups")
#' plot(fit, type = "growth")
#' @export
plot.dualqnet_fit <- function(x, ...) {
  autoplot(x, ...)
}

#' @rdname plot.dualqnet_fit
#' @export
autoplot.dualqnet_fit <- function(object,
                                  type = c(
                                    "mastery", "heatmap", "student", "items", "network", "training",
                                    "groups", "growth"
                                  ),
                                  student = NULL, items = NULL, newdata = NULL, ..., group = NULL,
                                  time = NULL, skills = NULL, threshold = 0.8) {
  rlang::check_dots_empty()
  call <- rlang::current_env()
  type <- if (missing(type) && !is.null(student)) "student" else rlang::arg_match(type)
  fit <- open_fit(object)
  chosen <- list(
    student = student, items = items, newdata = newdata, group = group, time = time,
    skills = skills, threshold = if (!missing(threshold)) threshold
  )
  check_plot_arguments(type, chosen, call)
  check_threshold(threshold, call)
  switch(type,
    mastery = plot_mastery(fit, chosen, call),
    heatmap = plot_heatmap(fit, chosen, call),
    student = plot_student(fit, chosen, threshold, call),
    items = plot_items(fit, items, call),
    network = plot_network(fit, call),
    training = plot_training(fit, call),
    groups = plot_groups(fit, chosen, call),
    growth = plot_growth(fit, chosen, call)
  )
}

check_plot_arguments <- function(type, arguments, call) {
  if (!is.null(arguments$student) && !is.null(arguments$group)) {
    abort_dualqnet("Give {.arg student} or {.arg group}, not both.", "argument", call)
  }
  used_by <- list(
    student = c("student", "growth"), items = "items", newdata = c("heatmap", "student", "growth"),
    group = c("mastery", "heatmap", "groups", "growth"),
    time = c("mastery", "heatmap", "student", "groups"), skills = c("groups", "growth"),
    threshold = "student"
  )
  for (arg in names(arguments)) {
    if (!is.null(arguments[[arg]]) && !type %in% used_by[[arg]]) {
      abort_dualqnet(
        "{.arg {arg}} applies only to a plot of type {.or {.val {used_by[[arg]]}}}.",
        "argument", call
      )
    }
  }
}

# A ggplot keeps the frame of the function that made it, and saveRDS() saves that too. So each
# plot_*() picks what is shown, and only that goes to the *_figure() which makes the plot.

scale_x_percent <- function() {
  ggplot2::scale_x_continuous(limits = c(0, 1), labels = percent, expand = c(0.03, 0))
}

theme_skill_bars <- function(n_skills) {
  theme_dualqnet() +
    ggplot2::theme(
      panel.grid.major.y = ggplot2::element_blank(), axis.text.y = axis_names(n_skills)
    )
}

plot_mastery <- function(fit, chosen, call) {
  check_has_students(fit$prob, call)
  rates <- chosen_rates(fit, chosen, call)
  skills <- pool_rates(rates, fit, by = 1)[c("skill", "rate", "lower", "upper", "inferred")]
  if (!has_occasions(fit) && is.null(chosen$group)) {
    skills[c("lower", "upper")] <- skill_table(fit)[c("lower", "upper")]
  }
  labels <- paste0(mark_unassessed(skills$skill, fit$assessed), ifelse(skills$inferred, "*", ""))
  skills$skill <- in_order(labels, rev(labels[order(-skills$rate)]))
  intervals <- if (!all(is.na(skills$lower))) "Lines show 95% intervals."
  mastery_figure(skills) +
    ggplot2::labs(
      subtitle = rates_subtitle(fit, rates),
      caption = rates_caption(fit, skills, "Pale bars, marked *, are", intervals)
    )
}

mastery_figure <- function(skills) {
  bounds <- ggplot2::aes(xmin = .data$lower, xmax = .data$upper)
  ggplot2::ggplot(skills, ggplot2::aes(.data$rate, .data$skill)) +
    ggplot2::geom_col(
      ggplot2::aes(alpha = .data$inferred),
      fill = plot_colours[["sky"]], width = 0.7, position = "identity", na.rm = TRUE
    ) +
    (if (!all(is.na(skills$lower))) ggplot2::geom_errorbar(bounds, width = 0.25, na.rm = TRUE)) +
    ggplot2::scale_alpha_manual(values = c(`FALSE` = 1, `TRUE` = 0.3), guide = "none") +
    scale_x_percent() +
    ggplot2::labs(title = "Mastery by skill", x = share_axis, y = NULL) +
    theme_skill_bars(nrow(skills))
}

# More rows would be thinner than a pixel.
most_heatmap_rows <- 500
most_heatmap_names <- 60

plot_heatmap <- function(fit, chosen, call) {
  students <- students_of(fit, chosen$newdata, call)
  check_has_students(students$prob, call)
  everyone <- students$observations
  pool <- which(is_chosen(everyone, fit, chosen, call))
  absent <- !is_informed(everyone)
  ranked <- pool[order(!absent[pool], rowSums(students$prob[pool, fit$assessed, drop = FALSE]))]
  rows <- ranked[spread_evenly(length(ranked), most_heatmap_rows)]
  prob <- students$prob[rows, , drop = FALSE]
  untested <- student_status(fit, select_students(everyone, rows), prob, 0.8)$status == "untested"
  skills <- mark_unassessed(colnames(prob), fit$assessed, "\n")
  cells <- data.frame(
    student = in_order(make.unique(rownames(prob)))[row(prob)],
    skill = in_order(skills)[col(prob)],
    prob = replace(c(prob), absent[rows], NA),
    inferred = c(untested) & !absent[rows]
  )
  cells <- cells[fit$assessed[col(prob)], ]
  named <- length(rows) <= most_heatmap_names
  context <- column_rows(everyone$context, pool)
  heatmap_figure(cells, named) +
    ggplot2::labs(
      title = "Mastery by student", x = NULL, fill = "Chance of\nmastery\n",
      subtitle = cohort_subtitle(
        fit, group_names(fit)[context$group], occasion_names(fit)[context$occasion]
      ),
      y = if (!named) paste0(count_of(length(pool), "student"), ", strongest at the top"),
      caption = caption_lines(
        if (any(absent[rows])) "Dark grey: the student gave no answers.",
        if (any(cells$inferred)) untested_caption("Narrow cells")
      )
    ) +
    theme_heatmap(if (named) length(rows), colnames(prob))
}

scale_fill_mastery <- function(high = plot_colours[["blue"]]) {
  ggplot2::scale_fill_gradient2(
    low = plot_colours[["orange"]], mid = "grey92", high = high,
    midpoint = 0.5, limits = c(0, 1), labels = percent, na.value = "grey30"
  )
}

heatmap_figure <- function(cells, named) {
  widths <- ggplot2::aes(width = ifelse(.data$inferred, 0.3, 1))
  tiles <- ggplot2::geom_tile(widths, colour = if (named) "white" else NA)
  # A raster cannot leave a column empty, nor narrow a cell.
  is_full <- all(levels(cells$skill) %in% cells$skill) && !any(cells$inferred)
  ggplot2::ggplot(cells, ggplot2::aes(.data$skill, .data$student, fill = .data$prob)) +
    (if (named || !is_full) tiles else ggplot2::geom_raster()) +
    ggplot2::scale_x_discrete(drop = FALSE) +
    scale_fill_mastery()
}

theme_heatmap <- function(n_names, skills) {
  crowded <- length(skills) * max(nchar(skills)) > 50
  theme_dualqnet() + ggplot2::theme(
    panel.grid.major = ggplot2::element_blank(),
    legend.position = "right",
    axis.text.x = if (crowded) {
      axis_names(length(skills), angle = 90, hjust = 1, vjust = 0.5)
    } else {
      ggplot2::element_text()
    },
    axis.text.y = if (is.null(n_names)) {
      ggplot2::element_blank()
    } else {
      axis_names(n_names)
    }
  )
}
