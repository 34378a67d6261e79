# From cells of any type to 0, 1 and NA.

# Marks a cell that is neither 0, 1 nor missing.
not_binary <- -1L

# A column as a bare logical, numeric or character vector. A factor means its labels, never its
# codes; a labelled column means its values, less those that SPSS declares missing.
plain_values <- function(x) {
  if (inherits(x, "haven_labelled")) {
    return(labelled_values(x))
  }
  if (is.list(x) && !inherits(x, "POSIXlt")) {
    return(vapply(x, function(cell) toString(as_text(cell[!is.na(cell)])), ""))
  }
  is_number <- is.numeric(x) && !inherits(x, "integer64")
  if (is_number || is.logical(x)) as.vector(unclass(x)) else as.character(x)
}

labelled_values <- function(x) {
  values <- as.vector(unclass(x))
  values[values %in% attr(x, "na_values")] <- NA
  range <- attr(x, "na_range")
  if (!is.null(range)) {
    values[which(values >= range[1] & values <= range[2])] <- NA
  }
  values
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
  if (!is.character(x)) {
    return(is.na(x))
  }
  blank <- is.na(x)
  valid <- which(!blank & validEnc(x))
  blank[valid] <- !nzchar(trim_text(x[valid]))
  blank
}

is_binary <- function(x, missing = NULL) {
  !not_binary %in% parse_binary(x, missing)
}

# Whether most of a column's entries are 0 or 1.
is_scored <- function(x) {
  parsed <- parse_binary(x)
  sum(parsed %in% 0:1) > sum(parsed %in% not_binary)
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
  x <- plain_values(x)
  clean <- if (!is.character(x)) clean_binary(x)
  if (!is.null(clean)) {
    return(clean)
  }
  distinct <- unique(x)
  parse_distinct(distinct, missing)[match(x, distinct)]
}

parse_distinct <- function(x, missing) {
  text <- tolower(readable_text(as_text(x)))
  number <- if (is.character(x)) parse_number(text) else x
  codes <- tolower(trim_text(as_text(missing %||% character())))
  value <- rep(not_binary, length(x))
  value[number %in% 0 | text %in% "false"] <- 0L
  value[number %in% 1 | text %in% "true"] <- 1L
  is_code <- text %in% codes | (!is.na(number) & number %in% parse_number(codes))
  value[is.na(x) | text %in% c("", "na", "nan") | is_code] <- NA
  value
}

readable_text <- function(x) {
  trim_text(iconv(enc2utf8(x), "UTF-8", "UTF-8", sub = "?"))
}

# Decimal commas count, except before three digits, where they may mark thousands.
parse_number <- function(text) {
  numeric <- grepl("^[-+]?([0-9]+([.][0-9]*|,[0-9]{1,2})?|[.][0-9]+)(e[-+]?[0-9]+)?$", text)
  number <- rep(NA_real_, length(text))
  number[numeric] <- as.numeric(chartr(",", ".", text[numeric]))
  number
}

# `x` as integers if it holds only 0, 1 and NA, else NULL. Allocates nothing but the result.
clean_binary <- function(x) {
  if (min(x, 0L, na.rm = TRUE) < 0 || max(x, 0L, na.rm = TRUE) > 1) {
    return(NULL)
  }
  if (is.integer(x)) {
    return(x)
  }
  whole <- as.integer(x)
  # Truncation lowers the sum if any value lies between 0 and 1.
  if (is.logical(x) || sum(whole, na.rm = TRUE) == sum(x, na.rm = TRUE)) whole
}

# The chosen columns as an integer matrix. `refuse(cells)` must stop; it gets the bad cells.
binary_matrix <- function(table, columns, dimnames, refuse, missing = NULL) {
  values <- clean_matrix(table$cells, columns)
  if (is.null(values)) {
    values <- vapply(
      columns, function(j) parse_binary(table_column(table, j), missing), integer(table$n)
    )
    if (min(values, 0L, na.rm = TRUE) == not_binary) {
      refuse(bad_cells(table, columns, which(values == not_binary), dimnames))
    }
  }
  # Called as a function, this wraps the user's matrix. As an assignment it would copy it.
  `attributes<-`(values, list(dim = c(table$n, length(columns)), dimnames = dimnames))
}

clean_matrix <- function(cells, columns) {
  whole <- is.matrix(cells) && identical(columns, seq_len(ncol(cells)))
  is_number <- is.numeric(cells) && !inherits(cells, "integer64")
  if (whole && (is_number || is.logical(cells))) clean_binary(unclass(cells))
}

# The first bad cell, how many there are, their distinct values, and whether they share a row.
bad_cells <- function(table, columns, positions, dimnames) {
  row <- (positions - 1) %% table$n + 1
  column <- (positions - 1) %/% table$n + 1
  values <- lapply(unique(column), function(j) {
    as_text(unique(plain_values(table_column(table, columns[j]))[row[column == j]]))
  })
  list(
    row = dimnames[[1]][row[1]],
    column = dimnames[[2]][column[1]],
    values = unique(unlist(values)),
    count = length(positions),
    in_one_row = all(row == row[1])
  )
}

# `rule` is a template of ours. `nouns` says what the rows and the columns are.
abort_cell <- function(cells, arg, rule, nouns, advice, class, call) {
  abort_dualqnet(
    c(
      paste0("{.arg {arg}} must hold ", rule, "."),
      x = "{nouns[1]} {quote_names(cells$row)} has {quote_names(cells$values[1])} for {nouns[2]}
           {quote_names(cells$column)}.",
      x = if (cells$count > 1) "In all, {cells$count} cells are {quote_names(cells$values, 6)}.",
      i = if (!is.null(advice)) "{advice}"
    ),
    class, call
  )
}

check_missing_codes <- function(missing, call) {
  if (!is.null(missing) && !is.atomic(missing)) {
    abort_argument(missing, "a vector of codes, such as c(9, 99)", "missing", call)
  }
  if (any(parse_binary(missing) %in% 0:1)) {
    abort_dualqnet(
      "{.arg missing} cannot include 0 or 1, which mean a wrong and a right answer.",
      "argument", call
    )
  }
}
