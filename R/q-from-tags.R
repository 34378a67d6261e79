#' A Q-matrix from a list of each item's skills
#'
#' Makes a Q-matrix from a table in which each item's skills are written out, either together, as
#' `"add, simplify"`, or with a row for each.
#'
#' Skills that differ only in case or spaces are one, under their commonest spelling, and so are
#' items. No others are merged. A warning of class `dualqnet_warning_doubtful_skill` points out a
#' likely misspelling, and a name that looks like several skills or a part of one.
#'
#' In a CSV file, a cell that holds commas must be in quotes, as spreadsheets save it.
#'
#' @param table A data frame with a column of items and one of their skills.
#' @param item The name of the column of items.
#' @param skills The name of the column of skills, or the names of several such columns.
#' @param sep The text between two skills in one cell. `NULL` takes each cell as one skill, whatever
#'   it holds.
#' @return An items-by-skills matrix of 0 and 1, with both in the order in which they first appear.
#' @seealso [score_choices()] and [answer_log()], for the responses.
#' @examples
#' tags <- data.frame(
#'   question = c("Q1", "Q2", "Q3"),
#'   needs = c("add", "simplify", "Add, simplify")
#' )
#' q_from_tags(tags, "question", "needs")
#' @export
q_from_tags <- function(table, item, skills, sep = ",") {
  call <- rlang::current_env()
  rlang::check_required(item)
  rlang::check_required(skills)
  if (!is.null(sep)) check_string(sep)
  table <- as_table(table, "table", call)
  check_table_layout(table, character(), call)
  tags <- read_tags(table, item, skills, sep, call)
  items <- commonest_spelling(tags$item)
  skills <- commonest_spelling(tags$skill)
  check_tagged(items, skills, tags$row, call)
  check_size(
    nlevels(skills), most_tags, "The number of skills", "Check {.arg skills} and {.arg sep}.", call
  )
  q <- matrix(0L, nlevels(items), nlevels(skills), dimnames = list(levels(items), levels(skills)))
  q[cbind(items, skills)[!is.na(skills), , drop = FALSE]] <- 1L
  mention_doubtful_skills(q, sep)
  q
}

# Far more than a fit takes, so that a platform's whole list can be read and then cut down.
most_tags <- 2000

# Each `skill` that is written down, with its `item` and its `row`. A blank cell gives NA.
read_tags <- function(table, item, skills, sep, call) {
  several <- if (is.character(skills) && length(skills) > 1) as.list(skills) else list(skills)
  names <- c(list(item = item), rlang::set_names(several, rep("skills", length(several))))
  columns <- unlist(named_columns(table, names, call))
  items <- clean_text(exact_ids(table_column(table, columns[1]), "table", call), "table", call)
  check_not_spilt(table, columns, items, call)
  cells <- lapply(columns[-1], function(j) as_text(table_column(table, j)))
  # A row at a time, so that skills come in the order in which they are read.
  cells <- clean_text(c(do.call(rbind, cells)), "table", call)
  cells[is_blank(cells)] <- NA
  parts <- if (is.null(sep)) as.list(cells) else strsplit(cells, sep, fixed = TRUE)
  row <- rep(rep(seq_len(table$n), each = length(several)), lengths(parts))
  skill <- readable_text(unlist(parts))
  list(item = items[row], skill = replace(skill, is_gap_mark(skill), NA), row = row)
}

# Without quotes, a reader puts an item's second skill in the next column, which has no name.
check_not_spilt <- function(table, columns, items, call) {
  after <- intersect(setdiff(columns[-1] + 1L, columns), unnamed_columns(table))
  if (length(after) > 0) {
    cells <- as_text(table_column(table, after[1]))
    row <- match(FALSE, is_blank(cells))
    abort_dualqnet(
      c(
        "The skills of {.arg table} seem to run on into a column without a name.",
        x = "Item {quote_names(items[row])} has {quote_names(cells[row])} there.",
        i = "Give that column a name, and add it to {.arg skills} if it holds skills."
      ),
      "layout", call
    )
  }
}

# A factor, in which texts that differ only in case or spaces share a level. Blanks are NA.
commonest_spelling <- function(text) {
  text <- replace(gsub("\\s+", " ", text), is_blank(text), NA)
  typed <- unique(text[!is.na(text)])
  folded <- fold_text(typed)
  ranked <- order(-tabulate(match(text, typed), length(typed)))
  best <- typed[ranked][match(folded, folded[ranked])]
  factor(best[match(text, typed)], unique(best))
}

check_tagged <- function(items, skills, rows, call) {
  orphan <- match(TRUE, is.na(items) & !is.na(skills))
  if (!is.na(orphan)) {
    abort_dualqnet(
      c(
        "Every skill in {.arg table} must have an item.",
        x = "Row {rows[orphan]} has {quote_names(skills[orphan])} and no item.",
        i = "Fill in the item on every row, or remove the row if it holds notes."
      ),
      "item_names", call
    )
  }
  bare <- setdiff(levels(items), items[!is.na(skills)])
  if (length(bare) > 0 || nlevels(items) == 0) {
    abort_dualqnet(
      c(
        "Every item in {.arg table} must have a skill.",
        x = if (length(bare) > 0) "There is none for {quote_names(bare)}." else "It has no item.",
        i = if (any(bare %in% skills)) "In a CSV file, put quotes around a cell that holds commas.",
        i = "Fill in the skills, or remove the row if it is not an item."
      ),
      "item_without_skill", call
    )
  }
}
