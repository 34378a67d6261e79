# The plot of one student on one occasion.

plot_student <- function(fit, chosen, threshold, call) {
  students <- students_of(fit, chosen$newdata, call)
  own <- which(rows_of_student(students, chosen$student, call))
  history <- select_students(students$observations, own)
  row <- own[is_chosen(history, fit, chosen, call, by_default = is_latest(history))]
  observations <- select_students(students$observations, row)
  chances <- student_chances(fit, observations, students$prob[row, , drop = FALSE], threshold)
  peers <- if (nrow(fit$prob) > 0) cbind(chances["skill"], prob = peer_rates(fit, observations))
  context <- observations$context
  subtitle <- caption_lines(
    cohort_subtitle(fit, group_names(fit)[context$group], occasion_names(fit)[context$occasion]),
    if (!is_informed(observations)) {
      if (length(own) > 1) "Gave no answers" else "Gave no answers, so these are the group's rates"
    }
  )
  student_figure(chances, peers, threshold, has_chances(fit)) +
    ggplot2::labs(title = student_labels(observations$ids), subtitle = subtitle)
}

# The rates of a smaller group would give away the results of the others in it.
fewest_peers <- 5

# The rates of the fitted students in this student's group and occasion, as far as those are known.
# A rate that was only inferred is no yardstick, and is NA.
peer_rates <- function(fit, student) {
  rates <- cohort_rates(fit)
  context <- student$context
  if (!is.null(context$occasion)) {
    rates <- rates[occasion_text(rates$time) == occasion_names(fit)[context$occasion], ]
  }
  is_own <- as_text(rates$group) %in% group_names(fit)[context$group]
  is_own <- is_own & rates$n_students >= fewest_peers
  rates <- pool_rates(if (any(is_own)) rates[is_own, ] else rates, fit, by = 1)
  replace(rates$rate, rates$inferred, NA)
}

student_figure <- function(chances, peers, threshold, has_chances) {
  colours <- c(plot_colours[c("blue", "grey", "orange")], "grey90")
  names(colours) <- status_labels[c("yes", "unsure", "no", "untested")]
  labels <- sub(" (\\(|this)", "\n\\1", cut_labels(if (has_chances) threshold))
  names(labels) <- status_labels
  ggplot2::ggplot(chances, ggplot2::aes(.data$prob, .data$skill)) +
    ggplot2::geom_vline(
      xintercept = c(1 - threshold, threshold), linetype = "dashed", colour = "grey50"
    ) +
    ggplot2::geom_col(
      ggplot2::aes(fill = .data$status),
      width = 0.7, position = "identity", show.legend = TRUE, na.rm = TRUE
    ) +
    (if (!is.null(peers)) {
      ggplot2::geom_point(data = peers, shape = 23, fill = "white", size = 2, na.rm = TRUE)
    }) +
    ggplot2::scale_fill_manual(
      values = colours, labels = labels[levels(chances$status)], drop = FALSE, na.translate = FALSE
    ) +
    scale_x_percent() +
    ggplot2::labs(
      x = "Chance of mastery", y = NULL, fill = NULL,
      caption = if (!all(is.na(peers$prob))) {
        "Diamonds show the estimated share of the group who have the skill."
      }
    ) +
    theme_skill_bars(nrow(chances)) +
    ggplot2::theme(legend.justification = "right")
}

# A row per skill for one student, with the status that their report gives.
student_chances <- function(fit, observations, prob, threshold) {
  found <- student_status(fit, observations, prob, threshold)
  prob <- hide_unassessed(c(prob), fit)
  skills <- paste0(colnames(fit$prob), " (", hide_unassessed(percent(prob), fit, not_assessed), ")")
  explained <- fit$assessed & is_informed(observations) & !is.na(c(found$why))
  reasons <- ifelse(found$status == "untested", "inferred, not measured", status_reasons[found$why])
  skills[explained] <- paste0(skills, "\n", reasons)[explained]
  kinds <- setdiff(status_kinds(found$status), "none")
  data.frame(
    skill = in_order(skills, rev(skills)),
    prob = prob,
    status = in_order(unname(status_labels[found$status]), status_labels[kinds])
  )
}

# Whether each row is the one `student`'s.
rows_of_student <- function(students, student, call) {
  check_has_students(students$prob, call)
  observations <- students$observations
  if (is.null(student) && count_students(observations) == 1) {
    return(rep(TRUE, nrow(students$prob)))
  }
  if (length(student) != 1) {
    wanted <- paste("one student's id, such as", quote_names(observations$ids[1]))
    abort_argument(student, wanted, "student", call)
  }
  student_of(observations) == pick_students(student, observations, "student", call)
}
