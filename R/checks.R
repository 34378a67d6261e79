# Checks of single arguments. Each returns its argument invisibly; bounds are inclusive.

check_whole <- function(x, min = 1, max = Inf,
                        arg = rlang::caller_arg(x), call = rlang::caller_env()) {
  if (!is_number(x, min, max) || x != trunc(x)) {
    abort_argument(x, paste0("a whole number", describe_range(min, max)), arg, call)
  }
  if (abs(x) > .Machine$integer.max) {
    abort_argument(x, paste("at most", .Machine$integer.max, "in size"), arg, call)
  }
  invisible(x)
}

check_number <- function(x, min = -Inf, max = Inf,
                         arg = rlang::caller_arg(x), call = rlang::caller_env()) {
  if (!is_number(x, min, max)) {
    abort_argument(x, paste0("a number", describe_range(min, max)), arg, call)
  }
  invisible(x)
}

check_flag <- function(x, arg = rlang::caller_arg(x), call = rlang::caller_env()) {
  if (!rlang::is_bool(x)) {
    abort_argument(x, "TRUE or FALSE", arg, call)
  }
  invisible(x)
}

check_string <- function(x, arg = rlang::caller_arg(x), call = rlang::caller_env()) {
  if (!rlang::is_string(x) || !nzchar(x)) {
    abort_argument(x, "a single string", arg, call)
  }
  invisible(x)
}

check_control <- function(x, class, maker, arg = rlang::caller_arg(x), call = rlang::caller_env()) {
  if (!inherits(x, class)) {
    abort_argument(x, paste0("the result of `", maker, "()`"), arg, call)
  }
  invisible(x)
}

check_is_fit <- function(x, arg = rlang::caller_arg(x), call = rlang::caller_env()) {
  if (!inherits(x, "dualqnet_fit")) {
    abort_argument(x, "a fit from this package", arg, call)
  }
  invisible(x)
}

# Printing a list hands its settings on to each element, so a print method must put up with those.
check_print_dots <- function(..., call = rlang::caller_env()) {
  given <- names(rlang::enquos(...))
  unused <- given[!given %in% setdiff(names(formals(print.default)), c("x", "..."))]
  if (length(unused) > 0) {
    unused[!nzchar(unused)] <- "a second argument"
    abort_dualqnet("{.fn print} has no use for {list_some(unused)}.", "argument", call)
  }
}

is_matrix_of <- function(x, type) {
  is.matrix(x) && typeof(x) == type
}

is_number <- function(x, min, max) {
  is.numeric(x) && length(x) == 1 && is.finite(x) && x >= min && x <= max
}

describe_range <- function(min, max) {
  bound <- function(x) format(x, scientific = FALSE)
  if (is.finite(min) && is.finite(max)) {
    paste(" from", bound(min), "to", bound(max))
  } else if (is.finite(min)) {
    paste(" of at least", bound(min))
  } else if (is.finite(max)) {
    paste(" of at most", bound(max))
  }
}

abort_argument <- function(x, wanted, arg, call) {
  abort_dualqnet("{.arg {arg}} must be {wanted}, not {describe_value(x)}.", "argument", call)
}
