# The look of every plot. The colours are Okabe and Ito's, which stay apart with colour blindness.
plot_colours <- c(
  blue = "#0072B2", orange = "#E69F00", green = "#009E73", vermilion = "#D55E00",
  sky = "#56B4E9", purple = "#CC79A7", black = "#000000", yellow = "#F0E442", grey = "#999999"
)

theme_dualqnet <- function() {
  ggplot2::theme_minimal(base_size = 11) +
    ggplot2::theme(
      panel.grid.minor = ggplot2::element_blank(),
      plot.background = ggplot2::element_rect(fill = "white", colour = NA),
      plot.title = ggplot2::element_text(face = "bold"),
      plot.title.position = "plot",
      plot.caption = ggplot2::element_text(hjust = 0, colour = "grey30"),
      plot.caption.position = "plot",
      legend.position = "bottom"
    )
}

# A discrete scale for colour and fill. Past nine groups the colours repeat.
scale_dualqnet <- function(aesthetics = c("colour", "fill"), ...) {
  ggplot2::scale_discrete_manual(aesthetics, values = rep(unname(plot_colours), 20), ...)
}

percent <- function(x) {
  ifelse(is.na(x), NA_character_, sprintf("%.0f%%", 100 * x))
}

# Text of over about `width` letters loses its middle.
shorten <- function(text, width) {
  sub(sprintf("^(.{%1$d}).{3,}(.{%1$d})", max(width %/% 2, 2)), "\\1..\\2", text, perl = TRUE)
}

# Keeps categories in the order given, which ggplot2 would otherwise sort.
in_order <- function(x, levels = unique(x)) {
  factor(x, levels = levels)
}

#' @importFrom ggplot2 autoplot .data
#' @export
ggplot2::autoplot

# Text for an axis of `n` names, small enough that they do not overlap.
axis_names <- function(n, ...) {
  ggplot2::element_text(size = min(9, 300 / n), ...)
}
