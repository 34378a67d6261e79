# Pairing the students of two sources. Each source has a roster:
#   ids          their ids, or NULL
#   column       the name of the column that those came from, or NULL
#   extra        the other columns that could hold ids
#   is_fit       whether the ids are settled, as a fit's are, or still to be found among `extra`
#   is_numbered  whether R made the ids, as row numbers
#   occasions    each row's occasion as text, or NULL
#   arg          what messages call the source

fit_roster <- function(ids, blueprint, extra, arg) {
  list(
    ids = ids, column = blueprint$id, extra = if (is.null(blueprint$id)) Filter(is_id_like, extra),
    occasions = occasions_in(extra, blueprint$context$columns),
    is_fit = TRUE, is_numbered = FALSE, arg = arg
  )
}

id_sets <- function(roster) {
  c(list(roster$ids), lapply(roster$extra, function(ids) readable_text(as_text(ids))))
}

# Gives each roster the column of ids by which the others know its students.
settle_ids <- function(rosters, call) {
  for (i in seq_along(rosters)) {
    name <- if (length(rosters[[i]]$extra) > 0) shared_id_column(rosters[[i]], rosters[-i])
    if (!is.null(name)) {
      rosters[[i]]$ids <- column_ids(rosters[[i]]$extra[[name]], rosters[[i]]$arg, call)
      rosters[[i]][c("column", "extra")] <- list(name, NULL)
    }
  }
  rosters
}

# The column that another source has too. Failing that, a table's column that holds most of the
# others' ids. NULL stands for the row names. The ids are paired later, so a wrong one is refused.
shared_id_column <- function(roster, others) {
  sets <- id_sets(roster)
  known <- unlist(lapply(others, id_sets), use.names = FALSE)
  shared <- vapply(sets, function(ids) sum(ids %in% known), 0)
  has_names <- !are_digits(roster$ids)
  headers <- unlist(lapply(others, function(x) x$column %||% names(x$extra)))
  is_usable <- function(ids) !roster$is_fit || !anyDuplicated(ids) && !any(is_blank(ids))
  usable <- names(Filter(is_usable, sets[-1]))
  named <- Find(function(name) share_names(name, headers), usable)
  if (roster$is_fit) {
    return(if (!has_names || shared[1] == 0) named)
  }
  best <- order(-shared, c(!has_names, logical(length(usable))))[1]
  named %||% if (best > 1) names(sets)[best]
}

# The row of `theirs`, which has `n` rows, for each of `ours`.
student_rows <- function(ours, theirs, n, absent, call) {
  source <- paste0("`", ours$arg, "`")
  sides <- list(what = "student", arg = theirs$arg, source = source, call = call)
  has_occasions <- length(c(ours$occasions, theirs$occasions)) > 0
  (if (has_occasions) sitting_rows else single_rows)(ours, theirs, n, absent, sides)
}

single_rows <- function(ours, theirs, n, absent, sides) {
  forgotten <- c(forgotten_ids(ours, theirs), forgotten_ids(theirs, ours))
  if (length(forgotten) > 0) {
    sides$hint <- sprintf("Fit with `id = %s`, if it holds their ids.", quote_names(forgotten[1]))
    abort_unpaired(sides, "list the students in different orders")
  }
  if (identical(theirs$ids, ours$ids)) {
    return(seq_len(n))
  }
  # A fit that only numbers its students has no ids to compare with those of a column.
  by_position <- theirs$is_fit && has_no_ids(theirs) && !is.null(ours$column)
  if (length(theirs$ids) == length(ours$ids)) {
    check_not_renumbered(ours, theirs, sides)
    by_position <- any(by_position, only_counts(ours, theirs), only_counts(theirs, ours))
    if (by_position && !(has_no_ids(theirs) && is.null(ours$column))) {
      mention_position(sides, ours$ids, theirs$ids)
    }
  }
  line_up(
    ours$ids, if (!by_position) theirs$ids, "student", theirs$arg, sides$call,
    source = sides$source, n_available = n, spare = TRUE, absent = absent
  )
}

# The same where a student may have several rows, which their id alone does not tell apart.
sitting_rows <- function(ours, theirs, n, absent, sides, spare = TRUE) {
  is_named <- !any(is.null(ours$occasions), is.null(theirs$occasions), is.null(theirs$ids))
  repeats <- anyDuplicated(ours$ids) > 0 || anyDuplicated(theirs$ids) > 0
  by_position <- identical(ours$ids, theirs$ids) || has_no_ids(ours) || has_no_ids(theirs)
  if (!is_named && repeats && !by_position) {
    sides$hint <- "Give both the same columns of ids and of occasions."
    abort_unpaired(sides, "do not both say which occasion a row is for")
  }
  names <- lapply(list(ours, theirs), function(x) {
    if (is_named) sitting_names(x$ids, x$occasions) else if (!by_position) x$ids
  })
  line_up(
    names[[1]] %||% ours$ids, names[[2]], "student", theirs$arg, sides$call,
    source = sides$source, n_available = n, spare = spare, absent = absent
  )
}

# Rows 1 to n in another order may be the same rows sorted, or others that lost their ids.
check_not_renumbered <- function(ours, theirs, sides) {
  n_columns <- length(c(ours$column, theirs$column))
  in_doubt <- is_counting(ours$ids) && n_columns < 2 || is_counting(theirs$ids) && n_columns == 0
  if (in_doubt && setequal(theirs$ids, ours$ids)) {
    abort_unpaired(sides, "have the same row numbers in another order")
  }
}

has_no_ids <- function(roster) {
  is.null(roster$column) && (is.null(roster$ids) || is_counting(roster$ids))
}

# Whether a side only numbers its rows, from 1 or as subsetting left them, and so has no names.
only_counts <- function(side, other) {
  if (any(side$ids %in% other$ids)) {
    return(has_no_ids(side) && is.null(other$column))
  }
  is.null(side$column) && are_digits(side$ids) && any(
    is_counting(side$ids), is_counting(other$ids), !are_digits(other$ids),
    side$is_numbered & !is.null(other$column)
  )
}

# The columns in which a fit that only numbers its students has the other's ids, in another order.
# Numbers may be shared by chance, as totals are with ids, so nearly all must be.
forgotten_ids <- function(roster, other) {
  if (length(roster$extra) == 0 || !roster$is_fit || !are_digits(roster$ids)) {
    return()
  }
  sets <- id_sets(other)
  if (other$is_fit && has_no_ids(other)) sets <- sets[-1]
  disagrees <- function(ids) {
    shares <- lengths(lapply(sets, intersect, ids)) / pmax(1, pmin(lengths(sets), length(ids)))
    any(shares > if (are_digits(ids)) 0.9 else 0.5) && !any(vapply(sets, identical, NA, ids))
  }
  names(Filter(disagrees, id_sets(roster)[-1]))
}
