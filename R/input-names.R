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
line_up <- function(wanted, available, what, arg, call, ..., source = "`q`",
                    n_available = length(available), spare = FALSE, absent = FALSE,
                    placeholders = placeholder_stems(what), class = NULL, hint = NULL) {
  rlang::check_dots_empty()
  sides <- list(what = what, arg = arg, source = source, call = call, class = class, hint = hint)
  matcher <- if (what == "student") match else match_names
  found <- if (any(nzchar(available))) matcher(wanted, available)
  if (all(is.na(found))) {
    return(line_up_unlike(wanted, available, n_available, placeholders, sides))
  }
  check_distinct(available[available %in% available[found]], what, arg, call)
  others <- available[!seq_along(available) %in% found]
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
  if (!any(nzchar(available)) || !any(nzchar(wanted))) {
    return(seq_len(n))
  }
  if (!has_no_names(wanted, placeholders) && !has_no_names(available, placeholders)) {
    return(line_up_other_names(wanted, available, sides))
  }
  if (sides$what != "student") {
    check_numbering(wanted, available, sides$what, sides$arg, sides$call, sides)
  }
  seq_len(n)
}

line_up_other_names <- function(wanted, available, sides) {
  # Students of two classes may well be numbered alike, so their numbers prove nothing.
  if (sides$what == "student") {
    abort_unpaired(sides, "have no id in common, so these are other students", wanted, available)
  }
  within <- match_within(wanted, available)
  if (is.null(within) && !are_numbered_alike(wanted, available)) {
    check_numbering(wanted, available, sides$what, sides$arg, sides$call, sides)
    abort_unpaired(sides, "share no {what} name", wanted, available)
  }
  found <- within %||% seq_along(wanted)
  how <- if (is.null(within)) "by position" else "by part of their names"
  mention_pairing(sides, how, wanted, available[found])
  found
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
  counts <- function(stem) {
    loose_name(names[1]) == paste0(stem, 1) &&
      all(loose_name(names) == paste0(stem, seq_along(names)))
  }
  !any(nzchar(names)) || any(vapply(stems, counts, NA))
}

# Even V1, V2, V3 should not pair by position with "Q3, Q1, Q2".
check_numbering <- function(wanted, available, what, arg, call,
                            sides = list(what = what, arg = arg, source = "`q`", call = call)) {
  ours <- serial_numbers(wanted)
  theirs <- serial_numbers(available)
  if (setequal(ours, theirs) && any(ours != theirs)) {
    abort_unpaired(sides, "have other {what} names, numbered in another order", wanted, available)
  }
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

# "Q1" is within "Q1 (2 marks)", and "add" within "true_add". NULL unless the names of one side are
# each within just one name of the other, and each within another.
match_within <- function(x, y) {
  words <- lapply(list(x, y), function(names) {
    paste0(" ", gsub("[._]+", " ", plain_name(names)), " ")
  })
  holders <- function(parts, wholes) {
    found <- integer(length(parts))
    for (i in seq_along(parts)) {
      holder <- grep(parts[i], wholes, fixed = TRUE)
      if (length(holder) != 1) return(NULL)
      found[i] <- holder
    }
    if (!anyDuplicated(found)) found
  }
  if (all(nzchar(c(x, y)))) {
    reverse <- holders(words[[2]], words[[1]])
    holders(words[[1]], words[[2]]) %||% if (!is.null(reverse)) order(reverse)
  }
}

mention_pairing <- function(sides, how, wanted, available) {
  cli::cli_inform(
    c(i = "Pairing the {sides$what}s of {.arg {sides$arg}} with those of {sides$source} {how}:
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
    free <- setdiff(which(nzchar(available)), found)
    if (length(open) == 0 || length(free) == 0) break
    found[open] <- free[match_unique(key(wanted[open]), key(available[free]))]
  }
  found
}

share_names <- function(x, y) {
  !all(is.na(match_names(x %||% "", y)))
}

match_unique <- function(x, table) {
  match(x, table, incomparables = c("", x[duplicated(x)], table[duplicated(table)]))
}

# Without case, leading zeros and the "X" that make.names() puts before a digit.
plain_name <- function(x) {
  x <- sub("^x(?=[0-9._])", "", tolower(make.names(x)), perl = TRUE)
  gsub("(?<![0-9])0+(?=[0-9])", "", x, perl = TRUE)
}

# Without punctuation too, except between numbers.
loose_name <- function(x) {
  gsub("[._]", "", gsub("(?<=[0-9])[._]+(?=[0-9])", "-", plain_name(x), perl = TRUE))
}

check_distinct <- function(names, what, arg, call) {
  if (anyDuplicated(names, incomparables = "")) {
    abort_dualqnet(
      c(
        "Each {what} must appear once in {.arg {arg}}.",
        x = "Repeated: {quote_names(unique(names[duplicated(names, incomparables = '')]))}.",
        i = "Remove the copies, or give each {what} a name of its own."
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
