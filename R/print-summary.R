# The text of a summary.

#' @export
print.dualqnet_summary <- function(x, ...) {
  check_print_dots(...)
  section <- function(title, lines) if (length(lines) > 0) c("", title, lines)
  writeLines(c(
    heading_lines(x$label, x$counts, x$n_prerequisites),
    section(paste0("Skills", if (x$counts$n_occasions > 1) ", over all occasions"), skill_lines(x)),
    if (!is.na(x$expected_par)) {
      wrap(accuracy_sentence(c(par = x$expected_par, aar = x$expected_aar), NULL), "  ")
    },
    section("Mastery rates by occasion", occasion_lines(x$by_occasion)),
    section(group_heading(x$counts), group_lines(x$by_group)),
    section(profile_heading(x), profile_lines(x)),
    section("Items", item_lines(x$items)),
    section("Fit", wrap(srmsr_sentence(x), "  ")),
    section("Notes", wrap(x$notes, "  * "))
  ))
  invisible(x)
}

skill_lines <- function(x) {
  skills <- x$skills
  interval <- paste(percent(skills$lower), "to", percent(skills$upper))
  table_lines(list(
    skill = skills$skill,
    items = skills$n_items,
    `mastery rate` = hide_unassessed(percent(skills$rate), x, not_assessed),
    `95% interval` = hide_unassessed(replace(interval, is.na(skills$lower), NA), x, ""),
    `expected accuracy` = hide_unassessed(percent(skills$accuracy), x, "")
  ))
}

profile_heading <- function(x) {
  marks <- c("1 = more likely mastered than not", if (!all(x$assessed)) paste("- =", not_assessed))
  when <- if (x$counts$n_occasions > 1) " on each student's latest occasion"
  wrap(paste0("Commonest profiles", when, " (", toString(marks), ", skills as above)"))
}

profile_lines <- function(x) {
  top <- utils::head(x$profiles, 5)
  if (nrow(top) > 0) {
    table_lines(list(profile = top$profile, students = top$n_students, share = percent(top$share)))
  }
}

item_lines <- function(items) {
  columns <- list(
    item = items$item,
    step = items[["step"]],
    answers = items$n_answered,
    right = percent(items$p_right),
    guess = decimals(items$guess),
    slip = decimals(items$slip),
    discrim. = decimals(items$discrimination),
    `rest cor.` = decimals(items$rest_cor),
    ` ` = replace(items$note, is.na(items$note), "")
  )
  columns <- Filter(Negate(is.null), columns)
  table_lines(columns, left = c(1, length(columns)))
}

# In a small class chance alone takes SRMSR past its usual bound.
srmsr_sentence <- function(x) {
  if (is.na(x$srmsr)) {
    return("SRMSR is NA.")
  }
  # An item that nobody answered is in no pair.
  n_answered <- x$items$n_answered[x$items$n_answered > 0]
  chance <- sqrt(x$counts$n_rows) / mean(n_answered)
  paste0(
    "SRMSR is ", decimals(x$srmsr, 3), ". Below 0.05 is good",
    if (chance > 0.05) {
      paste0(", but with this few answers chance alone can give about ", decimals(min(chance, 1)))
    },
    "."
  )
}
