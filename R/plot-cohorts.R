# Plots of groups by skill, and of growth. As in plot.R, a *_figure() gets only what it shows.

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

plot_groups <- function(fit, chosen, call) {
  check_has_cohorts(fit, "groups", call)
  rates <- chosen_rates(fit, chosen, call)
  rates <- rates[rates$skill %in% colnames(fit$prob)[chosen_skills(fit, chosen, call)], ]
  skills <- mark_unassessed(colnames(fit$prob), fit$assessed)
  cells <- data.frame(
    group = in_order(as_text(rates$group)),
    skill = in_order(skills[match(rates$skill, colnames(fit$prob))]),
    rates[c("rate", "lower", "upper", "inferred")]
  )
  n_groups <- nlevels(cells$group)
  caption <- function(...) rates_caption(fit, cells, ...)
  figure <- if (n_groups <= most_coloured_groups && nrow(cells) <= most_heatmap_names) {
    intervals <- if (!all(is.na(cells$lower))) "Lines show 95% intervals."
    group_interval_figure(cells) + ggplot2::labs(caption = caption("Hollow points are", intervals))
  } else if (n_groups <= most_heatmap_names) {
    hint <- "Small differences may be chance: choose a few groups and skills to see intervals."
    group_tile_figure(cells[c("group", "skill", "rate", "inferred")]) +
      ggplot2::labs(caption = caption("Rates marked * are", hint))
  } else {
    key <- paste0(
      "A point for each of ", count_of(n_groups, "group"),
      ". The bar holds the middle 80% of them, and marks the median."
    )
    group_cloud_figure(cells[c("skill", "rate", "inferred")]) +
      ggplot2::labs(caption = caption("Orange, hollow points are", key))
  }
  figure + ggplot2::labs(title = "Mastery by group", subtitle = rates_subtitle(fit, rates))
}

group_interval_figure <- function(cells) {
  # Dodging stacks upwards, and the first group should be on top.
  mapping <- ggplot2::aes(
    .data$rate, .data$skill,
    colour = .data$group, group = -as.integer(.data$group)
  )
  apart <- ggplot2::position_dodge(0.7)
  bounds <- ggplot2::aes(xmin = .data$lower, xmax = .data$upper)
  ggplot2::ggplot(cells, mapping) +
    ggplot2::geom_hline(yintercept = seq_len(nlevels(cells$skill) - 1) + 0.5, colour = "grey85") +
    (if (!all(is.na(cells$lower))) {
      ggplot2::geom_linerange(bounds, position = apart, na.rm = TRUE)
    }) +
    ggplot2::geom_point(
      ggplot2::aes(shape = .data$inferred),
      position = apart, fill = "white", size = 2, na.rm = TRUE
    ) +
    ggplot2::scale_y_discrete(limits = rev(levels(cells$skill))) +
    scale_dualqnet("colour") +
    scale_inferred() +
    scale_x_percent() +
    ggplot2::labs(x = share_axis, y = NULL, colour = NULL) +
    theme_skill_bars(nlevels(cells$skill))
}

group_tile_figure <- function(cells) {
  n_groups <- nlevels(cells$group)
  has_room <- n_groups <= 30 && nlevels(cells$skill) <= 12
  cells$label <- paste0(if (has_room) percent(cells$rate), ifelse(cells$inferred, "*", ""))
  ggplot2::ggplot(cells[!is.na(cells$rate), ], ggplot2::aes(.data$skill, .data$group)) +
    ggplot2::geom_tile(ggplot2::aes(fill = .data$rate), colour = "white") +
    ggplot2::geom_text(ggplot2::aes(label = .data$label), size = if (n_groups > 20) 2.5 else 3) +
    ggplot2::scale_x_discrete(drop = FALSE) +
    ggplot2::scale_y_discrete(limits = rev(levels(cells$group))) +
    scale_fill_mastery(high = plot_colours[["sky"]]) +
    ggplot2::labs(x = NULL, y = NULL, fill = "Estimated\nshare with\nthe skill\n") +
    theme_heatmap(n_groups, levels(cells$skill))
}

# The 10th, 50th and 90th percentiles of the groups' rates, for each value of the columns `by`.
middle_groups <- function(cells, by) {
  parts <- vctrs::vec_split(cells$rate, cells[by])
  ends <- vapply(parts$val, stats::quantile, numeric(3), c(0.1, 0.5, 0.9), na.rm = TRUE)
  data.frame(parts$key, lower = ends[1, ], rate = ends[2, ], upper = ends[3, ])
}

group_cloud_figure <- function(cells) {
  n_groups <- nrow(cells) / nlevels(cells$skill)
  bounds <- ggplot2::aes(xmin = .data$lower, xmax = .data$upper)
  ggplot2::ggplot(cells, ggplot2::aes(.data$rate, .data$skill)) +
    ggplot2::geom_point(
      ggplot2::aes(shape = .data$inferred, colour = .data$inferred),
      position = ggplot2::position_jitter(0, 0.3, seed = 1),
      size = 0.8, alpha = min(0.8, 15 / sqrt(n_groups)), na.rm = TRUE
    ) +
    ggplot2::geom_crossbar(bounds, middle_groups(cells, "skill"), width = 0.3, na.rm = TRUE) +
    ggplot2::scale_y_discrete(limits = rev(levels(cells$skill))) +
    ggplot2::scale_colour_manual(
      values = c(`FALSE` = plot_colours[["sky"]], `TRUE` = plot_colours[["orange"]]), guide = "none"
    ) +
    scale_inferred() +
    scale_x_percent() +
    ggplot2::labs(x = share_axis, y = NULL) +
    theme_skill_bars(nlevels(cells$skill))
}

plot_growth <- function(fit, chosen, call) {
  names <- colnames(fit$prob)
  shown <- chosen_skills(fit, chosen, call, most_growth_panels)
  growth <- if (is.null(chosen$student)) {
    group_growth(fit, chosen, call)
  } else {
    student_growth(fit, chosen, call)
  }
  curves <- growth$curves[growth$curves$skill %in% names[shown], ]
  titles <- mark_unassessed(names, fit$assessed, "\n")
  curves$skill <- in_order(titles[match(curves$skill, names)], titles[shown])
  subtitle <- c(
    growth$subtitle,
    if (is.null(chosen$skills) && length(shown) < length(names)) {
      paste("The first", length(shown), "of", length(names), "skills")
    }
  )
  growth_figure(curves, occasion_names(fit)) +
    ggplot2::labs(
      title = growth$title, subtitle = caption_lines(subtitle), caption = growth$caption,
      x = if (is.numeric(fit$blueprint$context$occasions)) fit$blueprint$context$columns$time,
      y = growth$axis
    )
}

group_growth <- function(fit, chosen, call) {
  check_has_cohorts(fit, "growth", call)
  if (!is.null(chosen$newdata)) {
    abort_dualqnet("To plot the growth of {.arg newdata}, name a {.arg student}.", "argument", call)
  }
  rates <- chosen_rates(fit, chosen, call, by_default = rep(TRUE, nrow(fit$prob)))
  n_groups <- length(unique(rates$group))
  is_pooled <- n_groups > most_coloured_groups
  curves <- if (is_pooled) pool_rates(rates, fit) else rates
  if (is_pooled) {
    middle <- middle_groups(rates, c("time", "skill"))
    rows <- vctrs::vec_match(curves[c("time", "skill")], middle[c("time", "skill")])
    curves[c("lower", "upper")] <- middle[rows, c("lower", "upper")]
  }
  key <- if (is_pooled) {
    paste0("Line: all the students. Band: the middle 80% of the ", count_of(n_groups, "group"), ".")
  } else {
    "Bands show 95% intervals."
  }
  list(
    curves = data.frame(
      group = in_order(if (is_pooled || !has_groups(fit)) "" else as_text(curves$group)),
      occasion = match(occasion_text(curves$time), occasion_names(fit)),
      curves[c("skill", "rate", "lower", "upper", "inferred")],
      row.names = NULL
    ),
    title = "Growth in the estimated share of students with each skill",
    subtitle = cohort_subtitle(fit, as_text(rates$group), NULL),
    caption = rates_caption(fit, curves, "Hollow points are", key)
  )
}

student_growth <- function(fit, chosen, call) {
  if (!has_occasions(fit)) {
    check_has_cohorts(fit, "growth", call)
  }
  students <- students_of(fit, chosen$newdata, call)
  rows <- which(rows_of_student(students, chosen$student, call))
  observations <- select_students(students$observations, rows)
  if (is.null(observations$context$occasion)) {
    abort_dualqnet("{.arg newdata} must have the fit's column of occasions.", "time", call)
  }
  prob <- students$prob[rows, , drop = FALSE]
  inferred <- student_status(fit, observations, prob, 0.8)$why %in% untested_reasons
  list(
    curves = data.frame(
      group = in_order(""), occasion = observations$context$occasion,
      skill = colnames(prob)[col(prob)], rate = c(hide_unassessed(prob, fit)),
      lower = NA_real_, upper = NA_real_, inferred = inferred
    ),
    title = student_labels(observations$ids[1]), axis = "Chance of mastery",
    caption = if (any(inferred)) untested_caption("Hollow points")
  )
}

growth_figure <- function(curves, occasions) {
  known <- curves[!is.na(curves$rate), ]
  known <- known[order(known$skill, known$group, known$occasion), ]
  n_groups <- nlevels(curves$group)
  n_columns <- ggplot2::wrap_dims(nlevels(curves$skill))[2]
  breaks <- seq(1, length(occasions), ceiling(length(occasions) / max(3, 20 %/% n_columns)))
  is_crowded <- n_columns * sum(nchar(occasions[breaks]) + 1) > 75
  band <- ggplot2::aes(ymin = .data$lower, ymax = .data$upper, fill = .data$group)
  link <- ggplot2::aes(xend = .data$until, yend = .data$reached, linetype = .data$inferred)
  ggplot2::ggplot(known, ggplot2::aes(.data$occasion, .data$rate, colour = .data$group)) +
    (if (!all(is.na(known$lower))) {
      ggplot2::geom_ribbon(band, colour = NA, alpha = 0.25 / sqrt(n_groups), na.rm = TRUE)
    }) +
    ggplot2::geom_segment(link, growth_links(known)) +
    ggplot2::geom_point(
      ggplot2::aes(shape = .data$inferred),
      fill = "white", size = if (n_columns * length(occasions) > 30) 1 else 2
    ) +
    ggplot2::facet_wrap(
      ggplot2::vars(.data$skill),
      drop = FALSE, labeller = ggplot2::as_labeller(function(x) shorten(x, 76 %/% n_columns))
    ) +
    ggplot2::scale_x_continuous(breaks = breaks, labels = occasions[breaks], expand = c(0.1, 0)) +
    ggplot2::scale_y_continuous(limits = c(0, 1), breaks = c(0, 0.5, 1), labels = percent) +
    ggplot2::scale_linetype_manual(values = c(`FALSE` = "solid", `TRUE` = "22"), guide = "none") +
    scale_dualqnet(name = NULL, guide = if (n_groups > 1) "legend" else "none") +
    scale_inferred() +
    theme_dualqnet() +
    ggplot2::theme(
      panel.spacing.x = ggplot2::unit(1, "lines"),
      axis.text.x = if (is_crowded) {
        ggplot2::element_text(angle = 45, hjust = 1)
      } else {
        ggplot2::element_text()
      }
    )
}

# The line from each point to the next of its curve, which is inferred if either end is.
growth_links <- function(points) {
  from <- which(duplicated(points[c("skill", "group")], fromLast = TRUE))
  links <- points[from, ]
  links[c("until", "reached")] <- points[from + 1, c("occasion", "rate")]
  links$inferred <- links$inferred | points$inferred[from + 1]
  links
}
