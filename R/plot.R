#' Plot a fit
#'
#' `plot()` and `autoplot()` do the same. Their colours stay apart with colour blindness. A skill
#' that is [not assessed][predict.dualqnet_fit] is marked so, and shows no result.
#'
#' @param x,object A fit from this package.
#' @param type What to show:
#'   * `"mastery"`: the share of students who have mastered each skill, with its 95% interval
#'     where the fit has one.
#'   * `"heatmap"`: every student's probability for every skill, strongest students first. Above
#'     500 students, it shows 500 spread evenly over that order.
#'   * `"student"`: one student's probabilities, beside the group's rates.
#'   * `"items"`: each item's chance of a right answer by the number of its skills held, as the
#'     model has it and as observed in the students' classes.
#'   * `"network"`: a network's units and weights, as in Figure 2 of Tao et al. (2024).
#'   * `"training"`: a network's loss and agreement at each epoch.
#' @param student The id of the student to show, or their row if the ids are not numbers. Giving
#'   it implies `type = "student"`.
#' @param items The names of the items to show. By default, the first 36.
#' @param newdata For `"heatmap"` and `"student"`, the responses of other students to show.
#' @param ... Not used.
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
#' @export
plot.dualqnet_fit <- function(x, ...) {
  autoplot(x, ...)
}

#' @rdname plot.dualqnet_fit
#' @export
autoplot.dualqnet_fit <- function(object,
                                  type = c(
                                    "mastery", "heatmap", "student", "items", "network", "training"
                                  ),
                                  student = NULL, items = NULL, newdata = NULL, ...) {
  rlang::check_dots_empty()
  call <- rlang::current_env()
  type <- if (missing(type) && !is.null(student)) "student" else rlang::arg_match(type)
  fit <- open_fit(object)
  check_plot_arguments(type, list(student = student, items = items, newdata = newdata), call)
  switch(type,
    mastery = plot_mastery(fit, call),
    heatmap = plot_heatmap(fit, students_of(fit, newdata, call), call),
    student = plot_student(fit, students_of(fit, newdata, call), student, call),
    items = plot_items(fit, items, call),
    network = plot_network(fit, call),
    training = plot_training(fit, call)
  )
}

check_plot_arguments <- function(type, arguments, call) {
  used_by <- list(student = "student", items = "items", newdata = c("heatmap", "student"))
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

plot_mastery <- function(fit, call) {
  check_has_students(fit$prob, call)
  skills <- skill_table(fit)
  labels <- mark_unassessed(skills$skill, fit$assessed)
  skills$skill <- in_order(labels, rev(labels[order(-skills$rate)]))
  mastery_figure(skills)
}

mastery_figure <- function(skills) {
  has_interval <- !all(is.na(skills$lower))
  bounds <- ggplot2::aes(xmin = .data$lower, xmax = .data$upper)
  ggplot2::ggplot(skills, ggplot2::aes(.data$rate, .data$skill)) +
    ggplot2::geom_col(
      fill = plot_colours[["sky"]], width = 0.7, position = "identity", na.rm = TRUE
    ) +
    (if (has_interval) ggplot2::geom_errorbar(bounds, width = 0.25, na.rm = TRUE)) +
    scale_x_percent() +
    ggplot2::labs(
      title = "Mastery by skill", x = "Students who have mastered the skill", y = NULL,
      caption = if (has_interval) "Lines show 95% intervals."
    ) +
    theme_skill_bars(nrow(skills))
}

most_heatmap_rows <- 500
most_heatmap_names <- 60

plot_heatmap <- function(fit, students, call) {
  check_has_students(students$prob, call)
  prob <- students$prob[, fit$assessed, drop = FALSE]
  skills <- mark_unassessed(colnames(students$prob), fit$assessed, "\n")
  absent <- !is_informed(students$observations)
  ranked <- order(!absent, rowSums(prob))
  rows <- ranked[unique(round(seq(1, length(ranked), length.out = most_heatmap_rows)))]
  cells <- data.frame(
    student = in_order(rep(make.unique(rownames(prob)[rows]), ncol(prob))),
    skill = in_order(rep(skills[fit$assessed], each = length(rows)), skills),
    prob = replace(c(prob[rows, ]), absent[rows], NA)
  )
  named <- length(rows) <= most_heatmap_names
  heatmap_figure(cells, named) +
    ggplot2::labs(
      title = "Mastery by student", x = NULL, fill = "Chance of\nmastery\n",
      y = if (!named) paste0(count_of(nrow(prob), "student"), ", strongest at the top"),
      caption = if (any(absent[rows])) "Dark grey: the student gave no answers."
    ) +
    theme_heatmap(if (named) length(rows), colnames(students$prob))
}

heatmap_figure <- function(cells, named) {
  tiles <- ggplot2::geom_tile(width = 1, colour = if (named) "white" else NA)
  ggplot2::ggplot(cells, ggplot2::aes(.data$skill, .data$student, fill = .data$prob)) +
    # A raster cannot leave a column empty.
    (if (named || !all(levels(cells$skill) %in% cells$skill)) tiles else ggplot2::geom_raster()) +
    ggplot2::scale_x_discrete(drop = FALSE) +
    ggplot2::scale_fill_gradient2(
      low = plot_colours[["orange"]], mid = "grey92", high = plot_colours[["blue"]],
      midpoint = 0.5, limits = c(0, 1), labels = percent, na.value = "grey30"
    )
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

plot_student <- function(fit, students, student, call) {
  row <- student_row(students$prob, student, call)
  observations <- select_students(students$observations, row)
  chances <- student_chances(fit, observations, students$prob[row, , drop = FALSE])
  group <- if (nrow(fit$prob) > 0) cbind(chances["skill"], prob = skill_table(fit)$rate)
  student_figure(chances, group, rownames(students$prob)[row], is_informed(observations))
}

student_figure <- function(chances, group, id, is_informed) {
  colours <- stats::setNames(plot_colours[c("blue", "grey", "orange")], levels(chances$status))
  ggplot2::ggplot(chances, ggplot2::aes(.data$prob, .data$skill)) +
    ggplot2::geom_vline(xintercept = c(0.2, 0.8), linetype = "dashed", colour = "grey50") +
    ggplot2::geom_col(
      ggplot2::aes(fill = .data$status),
      width = 0.7, position = "identity", show.legend = TRUE, na.rm = TRUE
    ) +
    (if (!is.null(group)) {
      ggplot2::geom_point(data = group, shape = 23, fill = "white", size = 2, na.rm = TRUE)
    }) +
    ggplot2::scale_fill_manual(values = colours, drop = FALSE, na.translate = FALSE) +
    scale_x_percent() +
    ggplot2::labs(
      title = student_labels(id),
      subtitle = if (!is_informed) "Gave no answers, so these are only the group's rates",
      x = "Chance of mastery", y = NULL, fill = NULL,
      caption = if (!is.null(group)) "Diamonds show the share of the group who have the skill."
    ) +
    theme_skill_bars(nrow(chances))
}

# A row per skill for one student, with the status that their report gives.
student_chances <- function(fit, observations, prob) {
  found <- student_status(fit, observations, prob, 0.8)
  prob <- hide_unassessed(c(prob), fit)
  skills <- paste0(colnames(fit$prob), " (", hide_unassessed(percent(prob), fit, not_assessed), ")")
  explained <- fit$assessed & is_informed(observations) & !is.na(c(found$why))
  skills[explained] <- paste0(skills, "\n", status_reasons[found$why])[explained]
  data.frame(
    skill = in_order(skills, rev(skills)),
    prob = prob,
    status = in_order(unname(status_labels[found$status]), status_labels[status_kinds(TRUE)])
  )
}

student_row <- function(prob, student, call) {
  check_has_students(prob, call)
  if (is.null(student) && nrow(prob) == 1) {
    return(1L)
  }
  if (length(student) != 1) {
    wanted <- paste("one student's id, such as", quote_names(rownames(prob)[1]))
    abort_argument(student, wanted, "student", call)
  }
  pick(student, rownames(prob), "student", "student", call)
}
