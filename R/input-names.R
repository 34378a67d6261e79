# Lining up items, skills and students by their names.

# The position in `available` of each of `wanted`. Names decide. Position decides only where a side
# has no names, or where unlike names prove the same order; anything else is refused.
#   what          "item", "skill", "student" or the like
#   arg, source   what messages call the owners of `available` and of `wanted`
#   n_available   how many there are, where `available` is NULL
#   spare         whether `available` may name others too
#   absent        whether it may lack some, which get NA, so long as it names no others
#   placeholders  the stems of names that only count, as "v" is of V1, V2, V3
#   class         a further class for the errors
line_up <- function(wanted, available, what, arg, call, ..., source = "`q`",
                    n_available = length(available), spare = FALSE, absent = FALSE,
                    placeholders = placeholder_stems(what), class = NULL) {
  rlang::check_dots_empty()
  available <- available %||% character(n_available)
  sides <- list(what = what, arg = arg, source = source, call = call, class = class)
  found <- (if (what == "student") match else match_names)(wanted, available)
  found[!nzchar(wanted)] <- NA
  if (all(is.na(found))) {
    return(line_up_unlike(wanted, available, placeholders, sides))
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
line_up_unlike <- function(wanted, available, placeholders, sides) {
  if (length(wanted) != length(available)) {
    abort_dualqnet(
      c(
        "{.arg {sides$arg}} has {length(available)} {sides$what}{cli::qty(length(available))}{?s},
         not the {length(wanted)} of {sides$source}.",
        i = "They share no name, so they can only pair by position."
      ),
      c("size", sides$class), sides$call
    )
  }
  # Students of two classes may well be numbered alike.
  is_id <- sides$what == "student"
  found <- if (!is_id) match_within(wanted, available)
  if (!is.null(found)) {
    mention_pairing(sides, "by part of their names", wanted, available[found])
    return(found)
  }
  if (!is_id && are_renumbered(wanted, available)) {
    abort_unpaired(sides, "number their {what}s in different orders", wanted, available)
  }
  if (!has_no_names(wanted, placeholders) && !has_no_names(available, placeholders)) {
    if (is_id || !are_numbered_alike(wanted, available)) {
      problem <- if (is_id) "are about other students" else "share no {what} name"
      abort_unpaired(sides, problem, wanted, available)
    }
    mention_pairing(sides, "by position", wanted, available)
  }
  seq_along(wanted)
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

are_renumbered <- function(x, y) {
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
abort_unpaired <- function(sides, problem, ours, theirs) {
  what <- sides$what
  abort_dualqnet(
    c(
      paste0("{.arg {sides$arg}} and {sides$source} ", problem, "."),
      x = if (length(ours) > 0) "Only in {sides$source}: {quote_names(ours)}.",
      x = if (length(theirs) > 0) "Only in {.arg {sides$arg}}: {quote_names(theirs)}.",
      i = "Give both the same {what}s under the same names. If they are already in the same order,
           remove the names from one to pair them by position."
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

# Names such as "Q3, Q1, Q2" and "Item1, Item2, Item3" share nothing, yet pairing them by
# position would almost surely be wrong.
check_numbering <- function(wanted, available, what, arg, call) {
  numbers <- lapply(list(wanted, available), function(x) gsub("[^0-9-]", "", loose_name(x)))
  numbered <- all(nzchar(numbers[[1]])) && !anyDuplicated(numbers[[1]])
  first <- which(numbers[[1]] != numbers[[2]])[1]
  if (numbered && setequal(numbers[[1]], numbers[[2]]) && !is.na(first)) {
    abort_dualqnet(
      c(
        "The {what}s of {.arg {arg}} have other names and are numbered in another order.",
        x = "By position, {quote_names(available[first])} would be {quote_names(wanted[first])}.",
        i = "Use the same {what} names in both, or put them in the same order."
      ),
      paste0(what, "_names"), call
    )
  }
}

check_distinct <- function(names, what, arg, call) {
  if (anyDuplicated(names, incomparables = "")) {
    abort_repeated(unique(names[duplicated(names, incomparables = "")]), what, arg, call)
  }
}

abort_repeated <- function(repeated, what, arg, call) {
  abort_dualqnet(
    c(
      "Each {what} must appear once in {.arg {arg}}.",
      x = "Repeated: {quote_names(repeated)}.",
      i = "Remove the copies, or give each {what} a name of its own."
    ),
    paste0("repeated_", what), call
  )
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

# The columns of `table` that hold `skills`: by name, or by position when no name is shared.
skill_columns <- function(table, skills, call) {
  names <- table$names[table$columns]
  check_distinct(names[names %in% skills], "skill", table$arg, call)
  found <- match_names(skills, names)
  if (!anyNA(found)) {
    return(table$columns[found])
  }
  if (!all(is.na(found))) {
    others <- column_labels(table, setdiff(table$columns, table$columns[found]))
    abort_dualqnet(
      c(
        "{.arg {table$arg}} must have a column for each skill.",
        x = "No column for {quote_names(skills[is.na(found)])}.",
        i = if (length(others) > 0) "Its other columns: {quote_names(others)}."
      ),
      "skill_names", call
    )
  }
  if (length(names) != length(skills)) {
    abort_dualqnet(
      c(
        "{.arg {table$arg}} must have a column for each skill.",
        x = "It has {length(names)} column{?s}, and the skills are {quote_names(skills)}."
      ),
      "size", call
    )
  }
  check_numbering(skills, names, "skill", table$arg, call)
  table$columns
}
