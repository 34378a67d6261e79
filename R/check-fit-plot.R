#' @rdname tidy.dualqnet_fit_check
#' @export
plot.dualqnet_fit_check <- function(x, ...) {
  autoplot(x, ...)
}

#' @rdname tidy.dualqnet_fit_check
#' @export
autoplot.dualqnet_fit_check <- function(object, type = c("items", "pairs", "students"), ...) {
  rlang::check_dots_empty()
  type <- rlang::arg_match(type)
  checked <- object[[type]][!is.na(object[[type]]$p_value), ]
  if (nrow(checked) == 0) {
    abort_dualqnet("There were too few answers to check any {type}, so none can be shown.", "empty")
  }
  switch(type,
    items = plot_item_fit(checked),
    pairs = plot_pair_fit(checked, object$items$item),
    students = plot_student_fit(checked)
  )
}

scale_flag <- function() {
  ggplot2::scale_colour_manual(
    NULL,
    values = c("FALSE" = plot_colours[["blue"]], "TRUE" = plot_colours[["vermilion"]]),
    labels = c("FALSE" = "Not flagged", "TRUE" = "Flagged")
  )
}

plot_item_fit <- function(items) {
  items$item <- in_order(items$item, rev(items$item))
  ggplot2::ggplot(items, ggplot2::aes(.data$srmsr, .data$item)) +
    ggplot2::geom_col(ggplot2::aes(.data$srmsr_chance), fill = "grey85", width = 0.7) +
    ggplot2::geom_point(ggplot2::aes(colour = .data$flag), size = 2) +
    scale_flag() +
    ggplot2::labs(
      title = "Item fit", x = "Typical residual correlation with other items (SRMSR)", y = NULL,
      caption = "Bars: what chance gives. An item is also flagged if it may be miskeyed."
    ) +
    theme_dualqnet() +
    ggplot2::theme(
      axis.text.y = axis_names(nrow(items)), panel.grid.major.y = ggplot2::element_blank()
    )
}

# With more, their names cannot be read.
most_paired_items <- 60

plot_pair_fit <- function(pairs, items) {
  worst <- order(!pairs$flag, -abs(pairs$residual))
  ranked <- unique(c(rbind(pairs$item_1[worst], pairs$item_2[worst])))
  shown <- intersect(items, utils::head(ranked, most_paired_items))
  pairs <- pairs[pairs$item_1 %in% shown & pairs$item_2 %in% shown, ]
  pairs$item_1 <- in_order(pairs$item_1, shown)
  pairs$item_2 <- in_order(pairs$item_2, rev(shown))
  ggplot2::ggplot(pairs, ggplot2::aes(.data$item_1, .data$item_2)) +
    ggplot2::geom_tile(ggplot2::aes(fill = .data$residual)) +
    ggplot2::geom_point(data = pairs[pairs$flag, ], size = 1) +
    ggplot2::scale_fill_gradient2(
      "Correlation, less the model's",
      low = plot_colours[["blue"]], high = plot_colours[["vermilion"]],
      limits = c(-1, 1) * max(abs(pairs$residual), 0.2), n.breaks = 3
    ) +
    ggplot2::labs(
      title = "Pairs of items", x = NULL, y = NULL, caption = "Dots: flagged pairs.",
      subtitle = if (length(shown) < length(ranked)) {
        paste("The", length(shown), "items with the largest residuals, of", length(ranked))
      }
    ) +
    theme_dualqnet() +
    ggplot2::theme(
      panel.grid.major = ggplot2::element_blank(),
      axis.text.x = axis_names(length(shown), angle = 90, hjust = 1, vjust = 0.5),
      axis.text.y = axis_names(length(shown))
    )
}

plot_student_fit <- function(students) {
  ggplot2::ggplot(students, ggplot2::aes(.data$surprise)) +
    ggplot2::geom_histogram(bins = 30, boundary = 0, fill = plot_colours[["blue"]]) +
    ggplot2::geom_rug(
      data = students[students$flag, ], colour = plot_colours[["vermilion"]], linewidth = 1
    ) +
    ggplot2::labs(
      title = "Student fit", y = "Students",
      x = "Surprise: the weight of unexpected answers",
      caption = "Marks below: flagged students."
    ) +
    theme_dualqnet()
}
