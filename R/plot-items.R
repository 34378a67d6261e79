# Six by six fill a page.
most_item_panels <- 36

plot_items <- function(fit, items, call) {
  names <- rownames(fit$test$q)
  shown <- if (is.null(items)) {
    seq_len(min(length(names), most_item_panels))
  } else {
    rows_of_items(fit$test, pick(items, item_names(fit$test), "item", "items", call))
  }
  titles <- mark_unassessed(names, assessed_items(fit), "\n")[shown]
  noun <- if (is.null(fit$test$steps)) "items" else "steps"
  modelled <- modelled_curves(fit, shown)
  items_figure(modelled, observed_curves(fit, shown), titles, max(rowSums(fit$test$q)[shown])) +
    ggplot2::labs(
      title = "Item curves", x = "Number of the item's skills mastered", y = "Right answers",
      subtitle = if (is.null(items) && length(shown) < length(names)) {
        paste("The first", length(shown), "of", length(names), noun)
      },
      caption = paste0(
        if (!is.null(modelled)) "Line: the model, with a dot for each combination of skills.\n",
        "Circles: the students so classified, larger where there are more.",
        if (!is.null(fit$test$steps)) "\nA step counts only the students who passed the one before."
      )
    )
}

# Facets take ten times as long to draw, so the items' frames are laid out in a single panel.
items_figure <- function(modelled, observed, titles, most_held) {
  frames <- item_frames(titles, most_held)
  place <- function(curves) {
    frame <- frames[as.integer(curves$item), ]
    cbind(curves, x = frame$x + curves$held, y = frame$y + curves$success)
  }
  margin <- 0.12 * c(most_held, 1)
  edges <- ggplot2::aes(
    xmin = .data$x - margin[1], xmax = .data$x + most_held + margin[1],
    ymin = .data$y - margin[2], ymax = .data$y + 1 + margin[2]
  )
  name <- ggplot2::aes(.data$x + most_held / 2, .data$y + 1.18, label = .data$title)
  ggplot2::ggplot(mapping = ggplot2::aes(.data$x, .data$y)) +
    ggplot2::geom_rect(edges, frames, fill = NA, colour = "grey80") +
    ggplot2::geom_text(name, frames, size = 3, vjust = 0, lineheight = 0.8) +
    (if (!is.null(modelled)) model_layers(place(modelled))) +
    ggplot2::geom_point(
      ggplot2::aes(size = .data$answered), place(observed),
      shape = 21, colour = plot_colours[["vermilion"]], stroke = 0.8
    ) +
    ggplot2::scale_size_area(max_size = 4, guide = "none") +
    frame_scales(frames, most_held) +
    theme_dualqnet() +
    ggplot2::theme(panel.grid.major = ggplot2::element_blank())
}

# The origin of each item's frame, row by row from the top.
item_frames <- function(titles, most_held) {
  n_columns <- ceiling(sqrt(length(titles)))
  place <- seq_along(titles) - 1
  height <- if (any(grepl("\n", titles, fixed = TRUE))) 2 else 1.65
  # A title has the width of its frame.
  titles <- shorten(titles, 90 %/% n_columns)
  data.frame(
    title = titles, x = place %% n_columns * 1.35 * most_held, y = -(place %/% n_columns) * height
  )
}

frame_scales <- function(frames, most_held) {
  repeated <- function(scale, origins, breaks, labels, expand) {
    origins <- unique(origins)
    breaks <- c(outer(breaks, origins, "+"))
    scale(breaks = breaks, labels = rep(labels, length(origins)), expand = expand)
  }
  held <- intersect(whole_breaks(c(0, most_held)), 0:most_held)
  chances <- c(0, 0.5, 1)
  list(
    repeated(ggplot2::scale_x_continuous, frames$x, held, held, c(0, 0.02)),
    repeated(ggplot2::scale_y_continuous, frames$y, chances, percent(chances), c(0, 0.02, 0, 0.4))
  )
}

whole_breaks <- function(limits) {
  breaks <- pretty(limits)
  breaks[abs(breaks - round(breaks)) < 1e-9]
}

model_layers <- function(modelled) {
  blue <- plot_colours[["blue"]]
  means <- stats::aggregate(y ~ item + x, modelled, mean)
  list(
    ggplot2::geom_line(ggplot2::aes(group = .data$item), means, colour = blue),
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
