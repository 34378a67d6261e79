#' Groups, occasions, weights and anchors
#'
#' To be written.
#' @name dualqnet_groups
NULL
