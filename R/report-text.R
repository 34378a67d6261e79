# The user's own words for skills and items, in a report.

# The text for each of `names`, or NA, from a named vector or a table of names and texts.
read_text <- function(x, names, what, arg, call) {
  if (is.null(x)) {
    return(rep(NA_character_, length(names)))
  }
  if (is.data.frame(x) && ncol(x) == 2) {
    x <- stats::setNames(as_text(x[[2]]), as_text(x[[1]]))
  }
  if (!(is.character(x) || is.factor(x)) || is.null(names(x))) {
    wanted <- paste0("text named by ", what, ", or a data frame of ", what, "s and their text")
    abort_argument(x, wanted, arg, call)
  }
  given <- clean_names(names(x), arg, call)
  text <- clean_text(as.character(x), arg, call)
  is_used <- !is.na(text) & nzchar(text)
  check_distinct(given[is_used], what, arg, call)
  places <- match_names(given[is_used], names)
  unknown <- given[is_used][is.na(places)]
  if (length(unknown) > 0) {
    abort_dualqnet(
      c(
        "{.arg {arg}} has text for {quote_names(unknown)}, which the fit lacks.",
        i = "The {what}s are {quote_names(names, 5)}."
      ),
      paste0("unknown_", what), call
    )
  }
  text[is_used][match(seq_along(names), places)]
}

# What the report calls each skill.
read_skill_text <- function(x, skills, call) {
  text <- read_text(x, skills, "skill", "skill_text", call)
  text <- ifelse(is.na(text), skills, text)
  check_distinct(text, "skill", "skill_text", call)
  text
}
