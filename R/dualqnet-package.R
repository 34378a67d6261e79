#' @section Options:
#' `dualqnet.threads` is the number of threads that a computation may use, 2 by
#' default. Results do not depend on it.
#'
#' @section Large problems:
#' Each function states its limits, and checks them before it starts: an error then has the class
#' `dualqnet_error_limit`. If the system refuses the memory for a large table, the error also has
#' the class `dualqnet_error_memory`. A long computation can be interrupted.
#'
#' @aliases NULL dualqnet-package
#' @useDynLib dualqnet, .registration = TRUE
#' @keywords internal
"_PACKAGE"
