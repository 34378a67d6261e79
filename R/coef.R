#' The parameters of a `dualqnet()` fit
#'
#' Such a fit has two sets: the item parameters of its calibration, and the weights of the network
#' that the calibration taught.
#'
#' @param object A fit from [dualqnet()].
#' @param type The calibration's parameters, in one of the forms of [coef.dualqnet_cdm()], or
#'   `"weights"` for the network's, labelled by item, skill and interaction as in
#'   [coef.dualqnet_network()].
#' @param ... Not used.
#' @return A data frame.
#' @examples
#' fit <- dualqnet(example_responses, example_q)
#' head(coef(fit))
#' head(coef(fit, "guess_slip"))
#' head(coef(fit, "weights"))
#' @export
coef.dualqnet <- function(object,
                          type = c("success", "guess_slip", "effects", "shares", "weights"), ...) {
  rlang::check_dots_empty()
  type <- rlang::arg_match(type)
  fit <- open_fit(object)
  if (type == "weights") network_weights(fit) else stats::coef(fit$calibration, type)
}
