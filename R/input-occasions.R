# Reading occasions, whose order must be certain.

# Text counts as numbers or dates only where all of it is written so.
occasion_values <- function(x) {
  if (is.factor(x) || inherits(x, c("Date", "POSIXct"))) {
    return(x)
  }
  values <- if (inherits(x, "difftime")) as.numeric(x) else plain_values(x)
  if (!is.character(values)) {
    return(values)
  }
  distinct <- unique(values)
  text <- replace(readable_text(distinct), is_blank(distinct), NA)
  dates <- as.Date(replace(text, !grepl("^[0-9]{4}-[0-9]{2}-[0-9]{2}$", text), NA), "%Y-%m-%d")
  is_faithful <- function(read) {
    length(unique(read)) == length(unique(text)) && identical(is.na(read), is.na(text))
  }
  (Find(is_faithful, list(parse_number(text), dates)) %||% text)[match(values, distinct)]
}

occasion_text <- function(x) {
  text <- if (inherits(x, "POSIXct")) sub(" 00:00:00$", "", format(x, "%F %T")) else as_text(x)
  replace(readable_text(text), is_blank(text), NA)
}

ordered_occasions <- function(x, call) {
  values <- unique(occasion_values(x))
  values <- values[!is.na(occasion_text(values))]
  is_unordered <- is.character(values) || is.logical(values) || is_sorted_by_accident(x)
  if (is_unordered && length(values) > 1) {
    first <- utils::head(as_text(values), 6)
    abort_dualqnet(
      c(
        "The order of the occasions is not certain: {quote_names(values)}.",
        i = "Give {.arg time} as numbers or dates, or list the occasions from first to last.",
        i = "For example, {.code ordered(x, levels = {deparse1(first)})}."
      ),
      "time", call
    )
  }
  values <- sort(if (is.factor(values)) droplevels(values) else values)
  values[!duplicated(occasion_text(values))]
}

# factor() sorts its levels as text unless it is told otherwise, which puts "post" before "pre" and
# "week 10" before "week 2". Levels in that order stand only if their names bear it out.
is_sorted_by_accident <- function(x) {
  if (!is.factor(x) || is.ordered(x) || is.unsorted(levels(x))) {
    return(FALSE)
  }
  x <- droplevels(x[!is.na(occasion_text(levels(x)))[x]])
  names <- tolower(occasion_text(levels(x)))
  !is_numbered_in_order(names) && !is_school_year(names, as.integer(x))
}

# Numbers, dates from the year down, or one name with a rising number or letter.
is_numbered_in_order <- function(names) {
  places <- occasion_values(names)
  if (is.character(places)) {
    stems <- sub("[0-9]+|\\b[a-z]$", "", names)
    places <- if (length(unique(stems)) == 1) serial_numbers(sub(".* ([a-z])$", "\\1", names))
  }
  length(places) > 0 && !is.unsorted(places)
}

# The terms of a school year happen to be in alphabetical order. Those of a calendar year are not,
# and show it where the rows come a term at a time.
is_school_year <- function(names, codes) {
  runs <- rle(codes)$values
  is_term <- grepl("^(autumn|fall|spring|summer)( term| semester)?$", names)
  all(is_term) && (length(runs) > length(names) || !is.unsorted(runs))
}

occasion_codes <- function(x, occasions, ids, arg, call) {
  distinct <- unique(x)
  # The fit's occasions may be labels that look like numbers.
  text <- occasion_text(if (is.factor(occasions)) distinct else occasion_values(distinct))
  places <- match(x, distinct)
  if (anyNA(text)) {
    abort_rows(
      "Every row must have an occasion.", "There is none for", ids[is.na(text)[places]],
      "Fill it in, or remove those rows.", "time", call
    )
  }
  codes <- match(text, occasion_text(occasions))
  if (anyNA(codes)) {
    abort_dualqnet(
      c(
        "The occasions of {.arg {arg}} must be among the fit's:
         {quote_names(occasion_text(occasions))}.",
        x = "It has {quote_names(text[is.na(codes)])}.",
        i = "To add an occasion, fit all the rows again, with this fit as the {.arg anchor}."
      ),
      "time", call
    )
  }
  codes[places]
}

check_sittings <- function(context, occasions, ids, arg, call) {
  twin <- anyDuplicated(context$student * as.double(length(occasions)) + context$occasion)
  if (twin > 0) {
    abort_dualqnet(
      c(
        "Each student must appear once on each occasion in {.arg {arg}}.",
        x = "Student {quote_names(ids[twin])} has two rows for
             {quote_names(occasion_text(occasions[context$occasion[twin]]))}."
      ),
      "repeated_student", call
    )
  }
}
