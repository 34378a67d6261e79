check_has_network <- function(fit, type, call) {
  if (is.null(fit[["network"]])) {
    abort_dualqnet(
      c(
        "A plot of type {.val {type}} needs a network, and this fit has none.",
        i = "Fits from {.fn dualqnet} and {.fn train_network} have one."
      ),
      "no_network", call
    )
  }
}

# More lines than this between two layers, or more names in one, cannot be read.
most_edges <- 40
most_unit_names <- 64
most_named_interactions <- 6

plot_network <- function(fit, call) {
  check_has_network(fit, "network", call)
  weights <- network_weights(fit, call)
  units <- network_units(weights, fit)
  edges <- network_edges(weights[weights$input != "(bias)", ], units)
  network_figure(units, edges)
}

network_figure <- function(units, edges) {
  shown <- strongest_edges(edges)
  places <- units[!duplicated(units[c("x", "y")]), ]
  ggplot2::ggplot(mapping = ggplot2::aes(.data$x, .data$y)) +
    ggplot2::geom_segment(
      ggplot2::aes(
        xend = .data$xend, yend = .data$yend, colour = .data$sign,
        linewidth = abs(.data$weight), alpha = abs(.data$weight)
      ),
      shown
    ) +
    unit_layers(places) +
    network_scales(max(units$x)) +
    ggplot2::labs(
      title = "The network and its weights", x = NULL, y = NULL, colour = "Weight",
      caption = network_caption(units, nrow(shown), nrow(edges))
    ) +
    theme_dualqnet() +
    outer_names(places)
}

# A row per unit. The copies of a unit share its `label` and its place.
network_units <- function(weights, fit) {
  items <- rownames(fit$test$q)
  biases <- weights[weights$input == "(bias)", ]
  units <- data.frame(
    x = c(rep(0, length(items)), biases$layer),
    part = c(rep("item", length(items)), biases$part),
    name = c(items, biases$unit)
  )
  units$label <- unit_labels(units, fit)
  is_first <- as.double(!duplicated(units[c("x", "part", "label")]))
  place <- stats::ave(is_first, units$x, FUN = cumsum)
  units$n_places <- stats::ave(place, units$x, FUN = max)
  units$y <- 1 - (place - 0.5) / units$n_places
  units
}

unit_labels <- function(units, fit) {
  skills <- colnames(fit$test$q)
  interactions <- if (!is.null(fit[["interactions"]])) name_held(fit$interactions, skills, " + ")
  # Many or long names would hide the lines, so the interactions are then drawn as one.
  if (length(interactions) > most_named_interactions || any(nchar(interactions) > 40)) {
    interactions[] <- count_of(length(interactions), "interaction")
  }
  labels <- units$name
  shared <- list(main = skills, interaction = interactions, overall = "whole test")
  for (part in intersect(names(shared), units$part)) {
    copies <- sum(units$part == part) / length(shared[[part]])
    labels[units$part == part] <- rep(shared[[part]], each = copies)
  }
  if (!all(fit$assessed)) {
    outputs <- units$part == "output"
    labels[outputs] <- mark_unassessed(labels[outputs], fit$assessed)
  }
  labels
}

network_edges <- function(weights, units) {
  height <- function(x, name) units$y[match(paste(x, name), paste(units$x, units$name))]
  data.frame(
    x = weights$layer - 1,
    y = height(weights$layer - 1, weights$input),
    xend = weights$layer,
    yend = height(weights$layer, weights$unit),
    weight = weights$weight,
    sign = ifelse(weights$weight < 0, "Negative", "Positive")
  )
}

# The largest weight between each two places, with the largest drawn last. The places of a layer
# share the limit equally, or the units that see every item would take it all.
strongest_edges <- function(edges) {
  edges <- edges[order(-abs(edges$weight)), ]
  edges <- edges[!duplicated(paste(edges$x, edges$y, edges$yend)), ]
  rank <- stats::ave(edges$x, edges$x, edges$yend, FUN = seq_along)
  share <- function(rank) max(1, sum(cumsum(tabulate(rank)) <= most_edges))
  edges <- edges[rank <= stats::ave(rank, edges$x, FUN = share), ]
  edges[order(abs(edges$weight)), ]
}

unit_layers <- function(places) {
  places$size <- pmin(3.2, 64 / places$n_places)
  inner <- places$part %in% c("main", "interaction", "overall")
  boxed <- inner & places$n_places <= most_unit_names / 2
  list(
    ggplot2::geom_point(
      ggplot2::aes(fill = .data$part, size = .data$size), places[!boxed, ],
      shape = 21, colour = "grey30", stroke = 0.2, show.legend = FALSE
    ),
    ggplot2::geom_label(
      ggplot2::aes(label = .data$label, size = .data$size, fill = .data$part), places[boxed, ],
      label.padding = ggplot2::unit(0.12, "lines"), show.legend = FALSE
    )
  )
}

network_scales <- function(n_layers) {
  fills <- c(
    item = "white", main = "#F8DDA0", interaction = "#A8E0CF", overall = "grey85",
    hidden = "grey85", output = "white"
  )
  list(
    ggplot2::scale_colour_manual(
      values = c(Negative = plot_colours[["vermilion"]], Positive = plot_colours[["blue"]])
    ),
    ggplot2::scale_fill_manual(values = fills),
    ggplot2::scale_linewidth(range = c(0.05, 1.2), limits = c(0, NA), guide = "none"),
    ggplot2::scale_alpha(range = c(0.1, 0.9), limits = c(0, NA), guide = "none"),
    ggplot2::scale_size_identity(),
    ggplot2::scale_x_continuous(
      breaks = 0:n_layers, labels = c("Items", rep("Hidden units", n_layers - 1), "Output"),
      expand = c(0.02, 0), position = "top"
    )
  )
}

# Items and outputs are named on the axes, which make room for names of any length.
outer_names <- function(places) {
  side <- function(x) {
    layer <- places[places$x == x, ]
    layer[seq(1, nrow(layer), by = ceiling(nrow(layer) / most_unit_names)), ]
  }
  text <- function(layer, hjust) {
    axis_names(nrow(layer), hjust = hjust)
  }
  left <- side(0)
  right <- side(max(places$x))
  list(
    ggplot2::scale_y_continuous(
      breaks = left$y, labels = left$label, limits = c(0, 1), expand = c(0.01, 0),
      sec.axis = ggplot2::dup_axis(name = NULL, breaks = right$y, labels = right$label)
    ),
    ggplot2::theme(
      panel.grid.major = ggplot2::element_blank(),
      axis.text.y.left = text(left, 1),
      axis.text.y.right = text(right, 0)
    )
  )
}

network_caption <- function(units, n_shown, n_edges) {
  main <- units$y[units$part == "main"]
  paste(c(
    paste0(
      "Thicker lines are larger weights.",
      if (n_shown < n_edges) {
        paste0(" Each unit shows its largest: ", n_shown, " of ", with_commas(n_edges), " in all.")
      }
    ),
    if (length(main) > 0) "The upper hidden units stand for skills, and the next for interactions.",
    if (anyDuplicated(main)) "Units of one name are drawn as one."
  ), collapse = "\n")
}

plot_training <- function(fit, call) {
  check_has_network(fit, "training", call)
  history <- fit$history
  measures <- c(loss = "Loss", aar = "Skills right (AAR)", par = "Profiles right (PAR)")
  curves <- data.frame(
    epoch = history$epoch,
    students = history$students,
    measure = in_order(rep(unname(measures), each = nrow(history))),
    value = unlist(history[names(measures)], use.names = FALSE)
  )
  training_figure(curves[!is.na(curves$value), ], if (inherits(fit, "dualqnet")) fit$control$epochs)
}

training_figure <- function(curves, pre_training_epochs) {
  mapping <- ggplot2::aes(.data$epoch, .data$value, colour = .data$students)
  ggplot2::ggplot(curves, mapping) +
    (if (max(curves$epoch) > 1) {
      ggplot2::geom_line(ggplot2::aes(linetype = .data$students))
    } else {
      ggplot2::geom_point()
    }) +
    ggplot2::facet_wrap(ggplot2::vars(.data$measure), scales = "free_y") +
    ggplot2::scale_x_continuous(breaks = whole_breaks) +
    scale_dualqnet("colour") +
    (if (!is.null(pre_training_epochs)) fine_tuning_mark(pre_training_epochs)) +
    ggplot2::labs(title = "Training", x = "Epoch", y = NULL, colour = NULL, linetype = NULL) +
    theme_dualqnet()
}

fine_tuning_mark <- function(pre_training_epochs) {
  list(
    ggplot2::geom_vline(xintercept = pre_training_epochs + 0.5, linetype = "dotted"),
    ggplot2::labs(caption = "Simulated students first; after the dotted line, the real ones join.")
  )
}
