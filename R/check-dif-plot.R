#' @rdname check_dif
#' @export
plot.dualqnet_dif_check <- function(x, ...) {
  autoplot(x, ...)
}

most_plotted_dif <- list(items = 60, panels = 6)

#' @rdname check_dif
#' @export
autoplot.dualqnet_dif_check <- function(object, ...) {
  rlang::check_dots_empty()
  distinct <- distinct_effects(object$effects)
  effects <- distinct$effects
  ranked <- unique(effects$item[order(!effects$flag, -abs(effects$effect) / effects$std.error)])
  effects <- effects[effects$item %in% utils::head(ranked, most_plotted_dif$items), ]
  effects$item <- in_order(effects$item, rev(unique(effects$item)))
  effects$group <- in_order(effects$group)
  has_panels <- nlevels(effects$group) <= most_plotted_dif$panels
  marks <- if (has_panels) {
    list(
      ggplot2::geom_linerange(ggplot2::aes(xmin = .data$lower, xmax = .data$upper)),
      ggplot2::geom_point(size = 2),
      ggplot2::facet_wrap(ggplot2::vars(.data$group), nrow = 1)
    )
  } else {
    ggplot2::geom_point(alpha = 0.6)
  }
  ggplot2::ggplot(
    effects[order(effects$flag), ], ggplot2::aes(.data$effect, .data$item, colour = .data$flag)
  ) +
    ggplot2::geom_vline(xintercept = 0, colour = "grey50") +
    ggplot2::geom_vline(xintercept = c(-1, 1) * least_dif, colour = "grey50", linetype = "dotted") +
    marks +
    scale_flag() +
    ggplot2::labs(
      title = "Items by group, for students with the same skills", y = NULL,
      x = paste("Harder or easier than for", distinct$against, "(logits)"),
      subtitle = if (nlevels(effects$item) < length(ranked)) {
        paste("The", nlevels(effects$item), "most marked items, of", length(ranked))
      },
      caption = paste(
        if (has_panels) "Bars: 95% intervals." else "Each dot is a group.",
        "Effects between the dotted lines are too small to flag."
      )
    ) +
    theme_dualqnet() +
    ggplot2::theme(axis.text.y = axis_names(nlevels(effects$item)))
}
