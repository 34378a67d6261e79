#' @rdname check_q
#' @export
plot.dualqnet_q_check <- function(x, ...) {
  autoplot(x, ...)
}

# With more, their names cannot be read.
most_plotted_items <- 100

#' @rdname check_q
#' @export
autoplot.dualqnet_q_check <- function(object, ...) {
  rlang::check_dots_empty()
  doubts <- apply(abs(object$given - object$prob), 1, max)
  items <- rownames(object$given)[sort(utils::head(order(-doubts), most_plotted_items))]
  entries <- q_entries(object)
  entries <- entries[entries$item %in% items, ]
  entries$item <- in_order(entries$item, rev(items))
  entries$skill <- in_order(entries$skill)
  changed <- entries[entries$given != entries$suggested, ]
  changed$change <- ifelse(changed$given == 1, "drop", "add")
  ggplot2::ggplot(entries, ggplot2::aes(.data$skill, .data$item)) +
    ggplot2::geom_tile(ggplot2::aes(fill = abs(.data$given - .data$prob)), colour = "white") +
    ggplot2::geom_point(data = entries[entries$given == 1, ], size = min(2, 80 / length(items))) +
    ggplot2::geom_text(
      ggplot2::aes(label = .data$change), changed,
      size = min(3, 90 / length(items)), hjust = 0, nudge_x = 0.1
    ) +
    ggplot2::scale_fill_gradient(
      low = "grey94", high = plot_colours[["orange"]], limits = c(0, 1), labels = percent
    ) +
    ggplot2::labs(
      title = "Doubts about the Q-matrix", x = NULL, y = NULL, fill = "Chance that\nit is wrong\n",
      subtitle = if (length(items) < length(doubts)) {
        paste("The", length(items), "most doubted of", length(doubts), "items")
      },
      caption = "Dots show the skills that each item was given."
    ) +
    theme_heatmap(length(items), colnames(object$given))
}
