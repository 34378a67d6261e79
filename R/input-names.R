# Lining up items, skills and students by their names.

# The position in `available` of each of `wanted`. Names decide. Position decides only where a side
# has no names, or where unlike names prove the same order; anything else is refused.
#   what          "item", "skill", "student" or the like
#   arg, source   what messages call the owners of `available` and of `wanted`
#   n_available   how many there are, where `available` is NULL
#   spare         whether `available` may name others too
#   absent        whether it may lack some, which get NA, so long as it names no others
#   placeholders  the stems of names that only count, as "v" is of V1, V2, V3
#   class, hint   a further class for the errors, and further advice
line_up <- function(wanted, available, what, arg, call, source = "`q`",
                    n_available = length(available), spare = FALSE, absent = FALSE,
                    placeholders = placeholder_stems(what), class = NULL, hint = NULL) {
  sides <- list(what = what, arg = arg, source = source, call = call, class = class, hint = hint)
  matcher <- if (what == "student") match else match_names
  found <- if (any(nzchar(available))) matcher(wanted, available)
  if (all(is.na(found))) {
    return(line_up_unlike(wanted, available, n_available, placeholders, sides))
  }
  check_distinct(available[available %in% available[found[!is.na(found)]]], what, arg, call)
  others <- available[!seq_along(available) %in% found & !is.na(available)]
  lacks <- anyNA(found)
  if (lacks && !absent || length(others) > 0 && (lacks || !spare)) {
    abort_unpaired(sides, "share only some {what} names", wanted[is.na(found)], others)
  }
  found
}

# For two sides with no name in common.
line_up_unlike <- function(wanted, available, n, placeholders, sides) {
  if (length(wanted) != n) {
    abort_dualqnet(
      c(
        "{.arg {sides$arg}} has {n} {sides$what}{cli::qty(n)}{?s}, not the {length(wanted)} of
         {sides$source}.",
        i = "They share no name, so they can only pair by position.",
        i = if (!is.null(sides$hint)) "{sides$hint}"
      ),
      c("size", sides$class), sides$call
    )
  }
  is_nameless <- has_no_names(available, placeholders) || has_no_names(wanted, placeholders)
  if (is_nameless && (sides$what == "student" || !are_numbered_apart(wanted, available))) {
    return(seq_len(n))
  }
  # Students of two classes may well be numbered alike, so their numbers prove nothing.
  if (sides$what == "student") {
    abort_unpaired(sides, "have no id in common, so these are other students", wanted, available)
  }
  if (!are_numbered_alike(wanted, available)) {
    abort_unpaired(sides, "share no {what} name, and may differ in order", wanted, available)
  }
  mention_position(sides, wanted, available)
  seq_len(n)
}

# What R, this package and its peers count with when they are given no names.
placeholder_stems <- function(what) {
  switch(what,
    student = "examinee",
    skill = c("", "v", "skill", "a", "attribute", "trait"),
    c("", "v", what)
  )
}

has_no_names <- function(names, stems) {
  stem <- sub("1$", "", loose_name(names[1]))
  !any(nzchar(names)) || stem %in% stems && all(loose_name(names) == paste0(stem, seq_along(names)))
}

# Even V1, V2, V3 should not pair by position with "Q3, Q1, Q2".
are_numbered_apart <- function(x, y) {
  ours <- serial_numbers(x)
  theirs <- serial_numbers(y)
  setequal(ours, theirs) && any(ours != theirs)
}

# "Q3, Q1a" against "Item 3, Item 1a", or "b101, b102" against "Item01, Item02". "Q21, Q22" are
# not "Q1, Q2", and numbers that overlap out of step prove nothing.
are_numbered_alike <- function(x, y) {
  tails <- lapply(list(x, y), function(names) sub("^[^0-9]*", "", loose_name(names)))
  if (identical(tails[[1]], tails[[2]]) && all(nzchar(tails[[1]])) && !anyDuplicated(tails[[1]])) {
    return(TRUE)
  }
  ours <- serial_numbers(x)
  theirs <- serial_numbers(y)
  stems <- gsub("[0-9]", "", loose_name(c(x[1], y[1])))
  offset <- unique(ours - theirs)
  length(offset) == 1 && (offset == 0 || stems[1] != stems[2] && !any(ours %in% theirs))
}

# The first number in the names that tells them all apart, or NULL. Lone letters count as numbers.
serial_numbers <- function(names) {
  if (all(tolower(names) %in% letters)) {
    return(match(tolower(names), letters))
  }
  numbers <- regmatches(names, gregexpr("[0-9]+", names))
  places <- seq_len(min(lengths(numbers)))
  Find(Negate(anyDuplicated), lapply(places, function(k) as.numeric(vapply(numbers, `[`, "", k))))
}

mention_position <- function(sides, wanted, available) {
  cli::cli_inform(
    c(i = "Pairing the {sides$what}s of {.arg {sides$arg}} with those of {sides$source} by position:
           {quote_names(available[1])} is {quote_names(wanted[1])}, and so on."),
    class = "dualqnet_message_paired"
  )
}

# `problem` is a template of ours, which may use `what`.
abort_unpaired <- function(sides, problem, ours = NULL, theirs = NULL) {
  what <- sides$what
  abort_dualqnet(
    c(
      paste0("{.arg {sides$arg}} and {sides$source} ", problem, "."),
      x = if (length(ours) > 0) "Only in {sides$source}: {quote_names(ours)}.",
      x = if (length(theirs) > 0) "Only in {.arg {sides$arg}}: {quote_names(theirs)}.",
      i = "Give both the same {what}s under the same names.",
      i = "{sides$hint %||% 'If you know that the order is the same, remove the names from one.'}"
    ),
    c(if (what == "student") "id" else paste0(what, "_names"), sides$class), sides$call
  )
}

# The position in `available` of each name in `wanted`, or NA. Closer spellings pair off first,
# and a loose spelling counts only where it is unambiguous.
match_names <- function(wanted, available) {
  found <- match(wanted, available, incomparables = "")
  for (key in list(make.names, tolower, loose_name)) {
    open <- which(is.na(found) & nzchar(wanted))
    free <- if (length(open) > 0) setdiff(which(nzchar(available)), found)
    if (length(free) == 0) break
    ours <- key(wanted[open])
    theirs <- key(available[free])
    ambiguous <- c("", ours[duplicated(ours)], theirs[duplicated(theirs)])
    found[open] <- free[match(ours, theirs, incomparables = ambiguous)]
  }
  found
}

share_names <- function(x, y) {
  !all(is.na(match_names(x %||% "", y)))
}

# Without case, leading zeros, the "X" that make.names() puts before a digit, and punctuation other
# than between numbers.
loose_name <- function(x) {
  x <- sub("^x(?=[0-9._])", "", tolower(make.names(x)), perl = TRUE)
  x <- gsub("(?<![0-9])0+(?=[0-9])", "", x, perl = TRUE)
  gsub("[._]", "", gsub("(?<=[0-9])[._]+(?=[0-9])", "-", x, perl = TRUE))
}

check_distinct <- function(names, what, arg, call, hint = NULL) {
  if (anyDuplicated(names, incomparables = "")) {
    abort_dualqnet(
      c(
        "Each {what} must appear once in {.arg {arg}}.",
        x = "Repeated: {quote_names(unique(names[duplicated(names, incomparables = '')]))}.",
        i = "Remove the copies, or give each {what} a name of its own.",
        i = if (!is.null(hint)) "{hint}"
      ),
      paste0("repeated_", what), call
    )
  }
}

are_digits <- function(names) {
  !any(grepl("[^0-9]", names, useBytes = TRUE))
}

is_counting <- function(names) {
  identical(names, as.character(seq_along(names)))
}

fill_names <- function(names, prefix) {
  blank <- which(is.na(names) | !nzchar(names))
  if (length(blank) > 0) {
    fresh <- make.unique(c(names[-blank], paste0(prefix, blank)))
    names[blank] <- fresh[length(names) - length(blank) + seq_along(blank)]
  }
  names
}
