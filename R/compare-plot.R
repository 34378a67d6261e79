#' @rdname compare_methods
#' @export
autoplot.dualqnet_comparison <- function(object, type = c("mastery", "agreement"), ...) {
  rlang::check_dots_empty()
  type <- rlang::arg_match(type)
  plot <- switch(type,
    mastery = plot_method_rates(object$mastery),
    agreement = plot_method_pairs(object$agreement)
  )
  plot + ggplot2::labs(caption = if (length(object$not_assessed) > 0) {
    paste0("Left out, as not assessed by some method: ", list_some(object$not_assessed), ".")
  })
}

#' @rdname compare_methods
#' @export
plot.dualqnet_comparison <- function(x, type = c("mastery", "agreement"), ...) {
  autoplot(x, type = type, ...)
}

plot_method_rates <- function(rates) {
  rates$skill <- in_order(rates$skill, rev(unique(rates$skill)))
  methods <- unique(rates$method)
  rates$method <- in_order(rates$method, methods)
  ggplot2::ggplot(rates, ggplot2::aes(.data$rate, .data$skill, fill = .data$method)) +
    # Bars stack upwards, so the groups run backwards to read in the order of the key.
    ggplot2::geom_col(
      ggplot2::aes(group = in_order(.data$method, rev(methods))),
      position = "dodge", width = 0.8
    ) +
    ggplot2::scale_x_continuous(labels = percent, limits = c(0, 1)) +
    scale_dualqnet("fill") +
    ggplot2::labs(
      title = "Mastery of each skill, by method",
      x = "Students classed as masters", y = NULL, fill = NULL
    ) +
    theme_dualqnet()
}

plot_method_pairs <- function(pairs, call = rlang::caller_env()) {
  if (nrow(pairs) == 0) {
    abort_dualqnet("A plot of agreement needs two methods.", "argument", call)
  }
  labels <- paste(pairs$method, "and", pairs$other)
  measures <- c(
    par = "Whole profiles (PAR)", aar = "Skills (AAR)", par_k_minus_1 = "All but one"
  )
  rates <- data.frame(
    pair = in_order(labels, rev(unique(labels))),
    measure = in_order(rep(unname(measures), each = nrow(pairs))),
    rate = unlist(pairs[names(measures)], use.names = FALSE)
  )
  look <- ggplot2::aes(.data$rate, .data$pair, colour = .data$measure, shape = .data$measure)
  ggplot2::ggplot(rates, look) +
    ggplot2::geom_point(size = 3) +
    ggplot2::scale_x_continuous(labels = percent, limits = c(0, 1)) +
    scale_dualqnet("colour") +
    ggplot2::labs(
      title = "Agreement between methods",
      x = "Agreement", y = NULL, colour = NULL, shape = NULL
    ) +
    theme_dualqnet()
}
