#' The weights of a network
#'
#' Lists the weights and biases of a trained network, labelled by item, skill and interaction.
#' Weights that a mask holds at zero are not parameters, and are left out.
#'
#' A unit applies its activation to its bias plus the weighted sum of its inputs, as in Equations
#' 9 to 11 of Tao et al. (2024). An item adds its `weight` if the answer is right, its
#' `missing_weight` if there is none, and nothing if it is wrong. Different weights can give the
#' same predictions, so they are not estimates of effects.
#'
#' @param object A fit from [train_network()].
#' @param ... Not used.
#' @return A data frame with a row per parameter:
#' * `layer`: counted from the items.
#' * `part`: `"main"` or `"interaction"` in Dual Q-Net's hidden layer, `"hidden"` in other hidden
#'   layers, and `"output"`.
#' * `unit`: the skill, interaction or profile that the unit stands for, or its number. Copies of
#'   a unit are numbered in brackets.
#' * `input`: an item, a unit of the layer before, or `"(bias)"`.
#' * `weight`, and `missing_weight`, which is `NA` unless the input is an item.
#' @references
#' Tao et al. (2024). Cognitive diagnosis method via Q-matrix-embedded neural networks. *Applied
#' Sciences*, 14(22), 10380. \doi{10.3390/app142210380}
#' @examples
#' fit <- train_network(example_responses, example_mastery, example_q)
#' weights <- coef(fit)
#' head(weights[weights$part == "interaction", ])
#' @export
coef.dualqnet_network <- function(object, ...) {
  rlang::check_dots_empty()
  fit <- open_fit(object)
  network_weights(fit)
}

# For any open fit with a network.
network_weights <- function(fit, call = rlang::caller_env()) {
  check_network(fit, call)
  layers <- fit$network$layers
  units <- lapply(seq_along(layers), describe_units, fit = fit, call = call)
  inputs <- c(list(rownames(fit$test$q)), lapply(units, `[[`, "name"))
  tables <- lapply(seq_along(layers), function(i) {
    missing_weights <- if (i == 1) fit$network$missing_weights
    cbind(layer = i, layer_weights(layers[[i]], missing_weights, inputs[[i]], units[[i]]))
  })
  do.call(rbind, tables)
}

layer_weights <- function(layer, missing_weights, inputs, units) {
  unmasked <- layer$mask %||% array(1L, dim(layer$weights))
  cells <- which(rbind(1L, unmasked) == 1L, arr.ind = TRUE)
  data.frame(
    part = units$part[cells[, 2]],
    unit = units$name[cells[, 2]],
    input = c("(bias)", inputs)[cells[, 1]],
    weight = rbind(layer$bias, layer$weights)[cells],
    missing_weight = if (is.null(missing_weights)) NA_real_ else rbind(NA, missing_weights)[cells]
  )
}

# The name of each unit of a layer, and the part of the network that it is in.
describe_units <- function(index, fit, call) {
  layer <- fit$network$layers[[index]]
  skills <- colnames(fit$test$q)
  if (index == length(fit$network$layers)) {
    profiles <- fit$network$profiles
    data.frame(part = "output", name = if (is.null(profiles)) skills else profile_names(profiles))
  } else if (is.null(layer$mask)) {
    data.frame(part = "hidden", name = paste0("unit", seq_along(layer$bias)))
  } else {
    describe_dual_units(length(layer$bias), fit, call)
  }
}

describe_dual_units <- function(n_units, fit, call) {
  parts <- list(
    main = colnames(fit$test$q),
    interaction = rownames(fit$interactions),
    overall = sprintf("overall%d", seq_len(fit[["overall"]] %||% 0))
  )
  copies <- n_units / sum(lengths(parts))
  if (copies != trunc(copies)) {
    abort_damaged_network(call)
  }
  data.frame(
    part = rep(names(parts), copies * lengths(parts)),
    name = paste0(
      rep(unlist(parts, use.names = FALSE), each = copies),
      if (copies > 1) paste0("[", seq_len(copies), "]")
    )
  )
}
