#' The data that dualqnet accepts
#'
#' Every function takes responses and a Q-matrix as [read.csv()], readr, `data.table::fread()`,
#' readxl and haven return them, and gives the same result as for clean matrices. What cannot be
#' read with certainty is refused, with an error that names the student, the item and the value.
#'
#' @param responses A matrix or data frame with a row per student and a column per item: 1 for a
#'   right answer, 0 for a wrong one, and `NA` or a blank for none. Or an [answer_log()]. See
#'   [dualqnet_input] for the forms accepted.
#' @param q The Q-matrix: a matrix or data frame with a row per item and a column per skill, with
#'   1 where the item needs the skill, and 0 or a blank elsewhere. Item names may be row names or
#'   a column. For [partial credit][partial_credit], it may have a row per step.
#' @param id The name of the column of `responses` that identifies the students. By default they
#'   are known by their row names, or else numbered.
#' @param missing Codes in `responses` that mean "no answer", such as `c(9, 99)` or `"-"`. They
#'   also apply to new data.
#' @param group,time,weights The names of the columns of `responses` that give each row's group
#'   (such as a class), its occasion and its sampling weight. See [dualqnet_groups].
#' @param anchor An earlier fit, or its [scorer][as_scorer], whose test shares items with this one.
#'   Those items keep what it learnt, so "mastered" means the same in both. Use it for any small or
#'   unusual class that has one. See [dualqnet_groups].
#' @param max_score For [partial credit][partial_credit], the highest score: one number for all
#'   items, or numbers named by item, such as `c(Q3 = 2, Q7 = 4)`. An item that is not named has 1.
#'
#' @section Values:
#' Columns may be integer, double, logical, factor, labelled or text (`"1"`, `" 0"`, `"1.0"`,
#' `"TRUE"`). A factor is read by its labels and a labelled column by its values. Blanks, `"NA"`
#' and values that an SPSS file declares missing are missing. Any other code must be listed in
#' `missing`. Scores above 1 must be [declared][partial_credit].
#'
#' The options that students chose must go through [score_choices()] first. That includes true or
#' false, since `TRUE` is read here as a right answer. A table with a row per answer must go through
#' [answer_log()].
#'
#' A missing answer is no evidence either way. If a skipped item should count as wrong, enter 0.
#' A sheet of only 1s and blanks, or only 0s and blanks, is refused until its blanks are filled in.
#' Up to ten such rows of new data, and any such `mastery`, are read as they stand, with a message
#' (`dualqnet_message_one_sided`). A row such as "Answer key" or "Points possible" is refused, and
#' so are columns that a comma at the end of each row has shifted.
#'
#' @section Names:
#' One rule lines up items, skills and students. Results follow `q` and `responses`.
#'
#' * Names decide, in any order. Those of items and skills may differ in case, spaces, punctuation,
#'   leading zeros and the changes that [make.names()] makes. Ids must be the same.
#' * A side with no names, or with placeholders such as `V1`, `V2`, pairs by position.
#' * Unlike names of items or skills pair by position only if their numbers prove the same order,
#'   as `b101`, `b102` and `Item01`, `Item02` do. A message (`dualqnet_message_paired`) says so.
#' * Anything else is refused. If you know that the order is the same, remove one side's names.
#'
#' @section Items and skills:
#' When every item of `q` is found by its own name, other columns, such as sex or booklet, are
#' carried along and returned by `augment()`. A spare column of 0 and 1 is mentioned in a message,
#' or refused if it is named like the items (`item21` beside `item1` to `item20`).
#'
#' Columns of `q` that hold descriptions or topics are ignored. Words that could mark a skill, with
#' blanks or only two values, are refused unless their header is "topic", "notes" or the like. So
#' are a column of points, and item numbers that are not the responses' column names.
#'
#' New data follows the same rules; it may lack the id column, and one student may be a vector.
#' It needs item names if the fitted responses and `q` had the items in different orders. It may
#' name only some of the items, and the rest are unanswered. Its other columns must then be ones
#' that the fitted responses had, since any other could be an item that is misspelt.
#'
#' @section Students:
#' Ids come from the column named by `id`, from a first column without a header (as
#' [write.csv()] saves row names), or from row names. Without `time` they must not repeat.
#' Read ids of 16 or more digits as text or as 64-bit integers, since a double rounds them.
#'
#' The ids of `mastery` may be its row names or any column. Without `id`, a column of ids that both
#' tables have is used. Rows pair by position when one side only numbers them, unless it has the
#' other's numbers 1 to n in another order.
#'
#' A student with no answers keeps their row, gets the group's mastery rates and is marked in
#' `augment()`. A row is dropped as spreadsheet padding only when the table has an id or another
#' carried column and the row is blank there too. Likewise an empty column with a name is an item
#' that nobody saw, and one without is dropped.
#'
#' @section Errors:
#' Every error has the class `dualqnet_error` and a narrower one, such as
#' `dualqnet_error_response_value`, `dualqnet_error_item_names` or `dualqnet_error_size`.
#'
#' @name dualqnet_input
#' @importFrom rlang %||%
NULL
