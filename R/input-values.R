# From cells of any type to 0, 1 and NA, or to higher scores where there is partial credit.

# Marks a cell that is neither a score nor missing.
not_binary <- -1L

# A column as a bare logical, numeric or character vector. A factor means its labels, never its
# codes; a labelled column means its values, less those that SPSS declares missing.
plain_values <- function(x) {
  if (inherits(x, "haven_labelled")) {
    values <- as.vector(unclass(x))
    range <- attr(x, "na_range") %||% NA
    is_declared <- values %in% attr(x, "na_values") | values >= range[1] & values <= range[2]
    return(replace(values, which(is_declared), NA))
  }
  if (is.list(x) && !inherits(x, "POSIXlt")) {
    return(vapply(x, function(cell) toString(as_text(cell[!is.na(cell)])), ""))
  }
  is_number <- is.numeric(x) && !inherits(x, "integer64")
  if (is_number || is.logical(x)) as.vector(unclass(x)) else as.character(x)
}

# as.character() would turn student 100000 into "1e+05".
as_text <- function(x) {
  x <- plain_values(x)
  if (!is.double(x)) {
    return(as.character(x))
  }
  if (all(x == trunc(x) & abs(x) <= .Machine$integer.max, na.rm = TRUE)) {
    return(as.character(as.integer(x)))
  }
  text <- sprintf(ifelse(is.finite(x) & x == trunc(x), "%.0f", "%.15g"), x)
  text[is.na(x)] <- NA
  text
}

is_blank <- function(x) {
  x <- plain_values(x)
  if (is.character(x)) is.na(x) | !nzchar(readable_text(x)) else is.na(x)
}

# What people and programs write where there is nothing to write.
is_gap_mark <- function(text) {
  marks <- "^([-.?*_\u2013\u2014]+|#?n/a[.]?|n[.]a[.]?|null|nan|#[a-z/0]+[!?])$"
  grepl(marks, text, ignore.case = TRUE)
}

is_binary <- function(x, missing = NULL) {
  !not_binary %in% parse_binary(x, missing)
}

# Whether most of a column's entries are scores from 0 to `most`.
is_scored <- function(x, most = 1L) {
  parsed <- parse_scores(x, most = most)
  sum(parsed %in% 0:most) > sum(parsed %in% not_binary)
}

# Whether a column could name its rows: it holds words or whole numbers, and most of them differ.
is_id_like <- function(x) {
  x <- plain_values(x)
  if (is_binary(x) || is.double(x) && any(x != trunc(x), na.rm = TRUE)) {
    return(FALSE)
  }
  given <- tolower(readable_text(as_text(x[!is_blank(x)])))
  n_distinct <- length(unique(given))
  sum(parse_binary(given) %in% 0:1) <= 2 &&
    (n_distinct == length(x) || n_distinct > max(2, length(x) / 2))
}

parse_binary <- function(x, missing = NULL) {
  parse_scores(x, missing)
}

# Whole numbers from 0 to `most`, none of which is among the `missing` codes.
parse_scores <- function(x, missing = NULL, most = 1L) {
  x <- plain_values(x)
  clean <- if (!is.character(x)) clean_scores(x, most)
  if (!is.null(clean)) {
    return(clean)
  }
  distinct <- unique(x)
  text <- tolower(readable_text(as_text(distinct)))
  number <- if (is.character(x)) parse_number(text) else distinct
  codes <- tolower(readable_text(as_text(missing)))
  value <- match(number, 0:most, nomatch = not_binary + 1L) - 1L
  value[text %in% "false"] <- 0L
  value[text %in% "true"] <- 1L
  is_code <- text %in% codes | (!is.na(number) & number %in% parse_number(codes))
  value[is.na(distinct) | text %in% c("", "na", "nan") | is_code] <- NA
  value[match(x, distinct)]
}

# Valid text, trimmed also of the no-break and zero-width spaces that come with pasting.
readable_text <- function(x) {
  invalid <- which(!validEnc(x))
  x[invalid] <- iconv(x[invalid], "UTF-8", "UTF-8", sub = "?")
  # In an ASCII locale, gsub() would spell out the bytes of UTF-8 that is not marked as such.
  bare <- if (!l10n_info()[["UTF-8"]]) which(Encoding(x) == "unknown" & validUTF8(x))
  if (length(bare) > 0) Encoding(x[bare]) <- "UTF-8"
  x <- gsub("^[\\s\u00a0\u200b\u3000\ufeff]+|[\\s\u00a0\u200b\u3000\ufeff]+$", "", x, perl = TRUE)
  if (length(bare) > 0) Encoding(x[bare]) <- "unknown"
  x
}

# Without case and spaces, and with one form of each accent, quote and full-width character. A space
# between digits stays, or "1 1/2" would be "11/2". So do powers, which NFKC would make digits.
fold_text <- function(x, ignore_case = TRUE) {
  x <- utf8::utf8_normalize(x, map_case = ignore_case, map_quote = TRUE, remove_ignorable = TRUE)
  x <- chartr("\uff01-\uff5e\u2212", "!-~-", x)
  x <- gsub("[\\s\u00a0\u202f\u3000]+", " ", x, perl = TRUE)
  gsub("(?<![0-9]) | (?![0-9])", "", x, perl = TRUE)
}

# Decimal commas count, except before three digits, where they may mark thousands.
parse_number <- function(text) {
  numeric <- grepl("^[-+]?([0-9]+([.][0-9]*|,[0-9]{1,2})?|[.][0-9]+)(e[-+]?[0-9]+)?$", text)
  number <- rep(NA_real_, length(text))
  number[numeric] <- as.numeric(chartr(",", ".", text[numeric]))
  number
}

# `x` as integers if it holds only 0 to `most` and NA, else NULL. Allocates nothing but the result.
clean_scores <- function(x, most) {
  if (min(x, 0L, na.rm = TRUE) < 0 || max(x, 0L, na.rm = TRUE) > most) {
    return(NULL)
  }
  if (is.integer(x)) {
    return(x)
  }
  whole <- as.integer(x)
  # Truncation lowers the sum if any value is not whole.
  if (is.logical(x) || sum(whole, na.rm = TRUE) == sum(x, na.rm = TRUE)) whole
}

# The chosen columns as an integer matrix. `refuse(cells)` must stop; it gets the bad cells.
# `most` is the highest score of each column.
binary_matrix <- function(table, columns, dimnames, refuse, missing = NULL, most = 1L) {
  cells <- table$cells
  is_numbers <- (is.numeric(cells) || is.logical(cells)) && !inherits(cells, "integer64")
  is_whole <- is_numbers && identical(columns, seq_len(ncol(cells)))
  values <- if (is_whole) clean_scores(unclass(cells), min(most))
  if (is.null(values)) {
    parse_column <- function(k) parse_scores(table_column(table, columns[k]), missing, most[k])
    most <- rep_len(most, length(columns))
    values <- vapply(seq_along(columns), parse_column, integer(table$n))
    if (min(values, 0L, na.rm = TRUE) == not_binary) {
      refuse(bad_cells(table, columns, matrix(values == not_binary, table$n, dimnames = dimnames)))
    }
  }
  # Called as a function, this wraps the user's matrix. As an assignment it would copy it.
  `attributes<-`(values, list(dim = c(table$n, length(columns)), dimnames = dimnames))
}

# The row of each bad cell, the column of the first, and their distinct values.
bad_cells <- function(table, columns, is_bad) {
  at <- which(is_bad, arr.ind = TRUE)
  text <- function(k) as_text(table_column(table, columns[k])[which(is_bad[, k])])
  list(
    rows = rownames(at), column = colnames(is_bad)[at[1, 2]],
    values = unique(unlist(lapply(unique(at[, 2]), text)))
  )
}

# `rule` is a template of ours. `nouns` says what the rows and the columns are.
abort_cell <- function(cells, arg, rule, nouns, advice, class, call) {
  count <- length(cells$rows)
  abort_dualqnet(
    c(
      paste0("{.arg {arg}} must hold ", rule, "."),
      x = "{nouns[1]} {quote_names(cells$rows[1])} has {quote_names(cells$values[1])} for
           {nouns[2]} {quote_names(cells$column)}.",
      x = if (count > 1) "In all, {count} cells are {quote_names(cells$values, 6)}.",
      i = if (!is.null(advice)) "{advice}"
    ),
    class, call
  )
}

check_missing_codes <- function(missing, call) {
  if (!is.null(missing) && (!is.atomic(missing) || any(parse_binary(missing) %in% 0:1))) {
    problem <- "{.arg missing} must be a vector of codes, such as c(9, 99), without 0 or 1."
    abort_dualqnet(problem, "argument", call)
  }
}
