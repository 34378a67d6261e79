# `message` is a cli template: users' text goes in through `{}`, never by pasting.
abort_dualqnet <- function(message, class, call = rlang::caller_env(), .envir = parent.frame()) {
  cli::cli_abort(
    message,
    class = c(paste0("dualqnet_error_", class), "dualqnet_error"),
    call = call,
    .envir = .envir
  )
}

warn_dualqnet <- function(message, class, .envir = parent.frame()) {
  classes <- c(paste0("dualqnet_warning_", class), "dualqnet_warning")
  cli::cli_warn(message, class = classes, .envir = .envir)
}

# A few names, quoted, for interpolation into a message.
quote_names <- function(x, most = 8) {
  list_some(x, most, quote = "\"")
}

list_some <- function(x, most = 8, quote = "") {
  shown <- encodeString(as.character(x[seq_len(min(length(x), most))]), quote = quote)
  if (length(x) > most) {
    shown <- c(shown, paste(length(x) - most, "more"))
  }
  join_words(shown)
}

join_words <- function(x) {
  if (length(x) < 2) {
    return(paste(x, collapse = ""))
  }
  paste(paste(x[-length(x)], collapse = ", "), "and", x[length(x)])
}

describe_value <- function(x) {
  if (is.null(x)) {
    "NULL"
  } else if (is.object(x) || !is.atomic(x) || !is.null(dim(x))) {
    paste("an object of class", quote_names(class(x)[1]))
  } else if (length(x) != 1) {
    paste("a vector of length", length(x))
  } else if (is.character(x)) {
    quote_names(x)
  } else {
    format(x, digits = 15)
  }
}

abort_damaged <- function(problem, call) {
  abort_dualqnet(
    c("This fit is damaged: {problem}.", i = "Fit it again, or restore it from another copy."),
    "damaged_fit", call
  )
}

abort_mismatched <- function(call) {
  abort_damaged("its parts are missing or do not match", call)
}
