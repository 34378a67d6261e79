most_item_panels <- 36

plot_items <- function(fit, items, call) {
  names <- rownames(fit$test$q)
  shown <- if (is.null(items)) {
    seq_len(min(length(names), most_item_panels))
  } else {
    pick(items, names, "item", "items", call)
  }
  titles <- stats::setNames(mark_unassessed(names, assessed_items(fit), "\n"), names)
  modelled <- modelled_curves(fit, shown)
  observed <- observed_curves(fit, shown)
  ggplot2::ggplot(mapping = ggplot2::aes(.data$held, .data$success)) +
    (if (!is.null(modelled)) model_layers(modelled)) +
    ggplot2::geom_point(
      ggplot2::aes(size = .data$answered), observed,
      shape = 21, colour = plot_colours[["vermilion"]], stroke = 0.8
    ) +
    ggplot2::facet_wrap(
      ggplot2::vars(.data$item),
      drop = FALSE, labeller = ggplot2::as_labeller(titles)
    ) +
    ggplot2::scale_size_area(max_size = 4, guide = "none") +
    ggplot2::scale_x_continuous(breaks = whole_breaks, expand = c(0.1, 0)) +
    ggplot2::scale_y_continuous(
      limits = c(0, 1), breaks = c(0, 0.5, 1), labels = percent, expand = c(0.1, 0)
    ) +
    ggplot2::labs(
      title = "Item curves", x = "Number of the item's skills mastered", y = "Right answers",
      subtitle = if (is.null(items) && length(shown) < length(names)) {
        paste("The first", length(shown), "of", length(names), "items")
      },
      caption = paste0(
        if (!is.null(modelled)) "Line: the model, with a dot for each combination of skills.\n",
        "Circles: the students so classified, larger where there are more."
      )
    ) +
    theme_dualqnet() +
    ggplot2::theme(panel.border = ggplot2::element_rect(fill = NA, colour = "grey80"))
}

whole_breaks <- function(limits) {
  breaks <- pretty(limits)
  breaks[abs(breaks - round(breaks)) < 1e-9]
}

model_layers <- function(modelled) {
  blue <- plot_colours[["blue"]]
  list(
    ggplot2::stat_summary(data = modelled, geom = "line", fun = mean, colour = blue),
    ggplot2::geom_point(data = modelled, colour = blue, size = 0.8)
  )
}

modelled_curves <- function(fit, shown) {
  assessed <- assessed_items(fit)
  success <- mean_success(fit)
  if (is.null(success) || !any(assessed[shown])) {
    return(NULL)
  }
  items <- rownames(fit$test$q)
  cells <- estimated_cells(calibration_of(fit)$model)
  cells <- cells[cells$item %in% shown & assessed[cells$item], ]
  data.frame(
    item = in_order(items[cells$item], items[shown]),
    held = rowSums(cells$held),
    success = success[cells$row]
  )
}

observed_curves <- function(fit, shown) {
  classes <- classify(fit$prob, fit$test$prerequisites)
  started <- rust_success_by_skills_held(fit$test, fit$observations, classes)
  tallies <- run_job(started, "Checking items")
  answered <- tallies$answered[shown, , drop = FALSE]
  curves <- data.frame(
    item = in_order(rownames(fit$test$q)[shown])[c(row(answered))],
    held = c(col(answered)) - 1,
    answered = c(answered),
    success = c(tallies$right[shown, ] / answered)
  )
  curves[curves$answered > 0, ]
}
