# Each group's mastery, in a figure that suits the number of groups.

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
