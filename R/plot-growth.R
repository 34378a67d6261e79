# Mastery from occasion to occasion, of groups or of single students.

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
