# The first stages of a query, which read the answers. wide_sums() and long_sums() each give a
# `stage` with a row per student, the SQL of the first layer's `sums`, the source's columns that are
# `kept`, and the one among them, if any, that holds the `group`.

wide_sums <- function(source, fit, network, call) {
  table <- header_table(source$names, "newdata", call)
  table <- take_id_column(table, fit$blueprint$id, NULL, required = FALSE, call)
  table <- take_context_columns(table, fit$blueprint$context$columns, required = FALSE, call)
  columns <- newdata_columns(table, fit$blueprint, call)
  kept <- setdiff(seq_along(source$names), columns)
  is_given <- !is.na(columns[item_of_step(steps_of(fit$test))])
  layer <- network$layers[[1]]
  weights <- layer$weights[is_given, , drop = FALSE]
  if_blank <- network$missing_weights[is_given, , drop = FALSE]
  is_used <- weights != 0 | if_blank != 0
  advice <- "Keep fewer columns, or give a long table through {.fn answer_log}."
  check_sql_size(length(kept) + max(dim(weights)), most_sql_columns, "columns", advice, call)
  check_sql_size(2 * sum(is_used), most_sql_weights, "weights", "Use fewer items.", call)

  stage <- step_stages(source, columns, kept, fit)
  terms <- sprintf("COALESCE(%s * %s, %s)", stage$values, sql_number(weights), sql_number(if_blank))
  bias <- layer$bias + colSums(network$missing_weights[!is_given, , drop = FALSE])
  sums <- unit_sums(array(terms, dim(weights)), is_used, bias, source$engine)
  group <- table$context[names(table$context) == "group"]
  list(stage = stage, sums = sums, kept = kept, group = group)
}

# From the items' `columns`, where they have one, to their steps: 1, 0 or NULL, as in step_result().
step_stages <- function(source, columns, kept, fit) {
  engine <- source$engine
  items <- which(!is.na(columns))
  most <- highest_scores(fit$blueprint)
  score_of <- function(item) sql_score(columns[item], most[item], source, fit$blueprint$missing)
  stage <- new_stage(kept_columns(kept, source), vapply(items, score_of, ""), source$sql, "score")

  steps <- steps_of(fit$test)
  owners <- match(item_of_step(steps), items)
  form <- "CASE WHEN %1$s >= %2$d THEN 1 WHEN %1$s >= %3$d THEN 0 END"
  results <- sprintf(form, stage$values[owners], steps$to, steps$from)[!is.na(owners)]
  faults <- paste("the value of", source$names[columns[items]], "is not a score")
  next_stage(stage, engine$real(results), engine, "step", c(
    note = sql_case(paste(stage$values, "< 0"), not_scored(faults, engine)),
    n_answered = sql_sum(sprintf("CASE WHEN %s >= 0 THEN 1 ELSE 0 END", stage$values))
  ))
}

# A stand-in with only these names, so that columns are found by the rules for a table in R.
header_table <- function(names, arg, call) {
  as_table(matrix(0L, 1, length(names), dimnames = list(NULL, names)), arg, call)
}

kept_names <- function(kept) {
  sprintf("kept%d", seq_along(kept))
}

kept_columns <- function(kept, source) {
  rlang::set_names(source$quoted[kept], kept_names(kept))
}

not_scored <- function(why, engine) {
  engine$string(paste0("Not scored: ", why, "."))
}

# A column's score from 0 to `most`, NULL for no answer, and -1 for anything else. Only numbers are
# compared as numbers, since some engines would take "0.5" or "B" for 0.
sql_score <- function(column, most, source, missing) {
  value <- source$quoted[column]
  codes <- tolower(readable_text(as_text(missing)))
  numbers <- as_text(Filter(is.finite, parse_number(codes)))
  spelt <- function(numbers) c(outer(numbers, c("", ".0", ".00"), paste0))
  blanks <- unique(c("", "na", "nan", codes[!is.na(codes)], spelt(numbers)))
  scores <- lapply(0:most, function(score) c(spelt(score), c("false", "true")[0:1 == score]))
  text <- sprintf("LOWER(TRIM(%s))", source$engine$text(value))
  is_among <- function(words) sql_in(text, source$engine$string(words))
  as_numbers <- if (source$is_number[column]) {
    coded <- if (length(numbers) > 0) c(sql_in(value, numbers), "NULL")
    rbind(coded, c(sql_in(value, 0:most), value))
  }
  cases <- rbind(
    c(paste(value, "IS NULL"), "NULL"), as_numbers,
    cbind(vapply(c(list(blanks), scores), is_among, ""), c("NULL", 0:most))
  )
  sql_case(cases[, 1], cases[, 2], otherwise = "-1")
}

# How to find a column's value among `labels`: the `value` to compare, the `literals` that it may
# equal, and the label that each stands for, as its place, `at`.
sql_labels <- function(value, holds_numbers, labels, engine) {
  number <- parse_number(labels)
  is_number <- !is.na(number) & as_text(number) == labels
  if (holds_numbers && any(is_number)) {
    return(list(value = value, literals = labels[is_number], at = which(is_number)))
  }
  is_flag <- labels %in% c("TRUE", "FALSE")
  spellings <- c(labels, sprintf("%s.0", labels[is_number]), tolower(labels[is_flag]))
  at <- c(seq_along(labels), which(is_number), which(is_flag))
  is_first <- !duplicated(spellings)
  list(
    value = sprintf("TRIM(%s)", engine$text(value)),
    literals = engine$string(spellings[is_first]), at = at[is_first]
  )
}
