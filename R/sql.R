#' Score students inside a database
#'
#' Given a lazy table from dbplyr or sparklyr, [predict()][predict.dualqnet_fit] writes the fit as
#' one SQL query and returns another lazy table. The database does the work and no answer leaves it.
#' Go on with dplyr's verbs, `compute()` or `collect()`, or read the query with `show_query()`.
#'
#' The table has a row per student and a column per item, named as in any other `newdata`. For a
#' table with a row per answer, give `predict()` its [answer_log()]. `NULL`, a blank and the fit's
#' `missing` codes mean no answer, and a `NULL` or unknown group means no group. Filter the table
#' first, since a later filter may wait until every row is scored, and sort it last.
#'
#' @section The result:
#' The columns that are not items, or those named in `answer_log()`, and then:
#' * `.prob_<skill>`, within 0.00001 of what `predict()` gives in R. With `type = "class"` it is
#'   `.class_<skill>`, which needs a fit without a hierarchy. `"response"` is not available.
#' * `.n_answered`, the number of items answered.
#' * `.note`, which says why a row was not scored, and is otherwise `NULL`.
#'
#' A lazy query cannot stop at a bad value as R does. So a student's results are all `NULL`, with a
#' `.note`, if they have a value that is not a score, or a group that differs from one of the fit's
#' only in case, spaces or zeros. In a log, so they are with an item that is not spelt as in the
#' fit, a repeated answer, two groups or no id. Count the notes before you go on.
#'
#' @section Which fits:
#' Those that score with a network, as [train_network()]'s do and [dualqnet()]'s often do, and the
#' maximum-likelihood models of [fit_cdm()]. Other fits, and all with occasions, give an error of
#' class `dualqnet_error_sql`, which says what to do instead.
#'
#' A query may have 1,600 columns, which bounds the items of a wide table, the units in a layer of
#' the network and the profiles of a model. It may hold a million weights.
#'
#' @section Engines:
#' It has been run on SQLite 3.40, PostgreSQL 15 and Spark 3.5. Other engines get standard SQL, and
#' need `LEAST()`, `GREATEST()` and, for a log or groups, `WITH` and `VALUES` in a subquery.
#'
#' @examplesIf rlang::is_installed(c("dbplyr", "RSQLite"))
#' scorer <- as_scorer(dualqnet(example_responses[1:50, ], example_q))
#'
#' con <- DBI::dbConnect(RSQLite::SQLite())
#' answers <- dplyr::copy_to(con, cbind(student = 51:60, example_responses[51:60, ]), "answers")
#' predict(scorer, answers)
#' DBI::dbDisconnect(con)
#' @name dualqnet_sql
NULL

is_lazy <- function(x) {
  inherits(x, c("tbl_lazy", "dualqnet_lazy_log"))
}

# A query is built in stages, each of which selects from the one before. A stage has its `sql`, the
# `values` that the next works on, and the columns that it must `carry` on: the user's, under names
# of ours, and each student's `note` and `n_answered`.
predict_in_database <- function(fit, newdata, type, call) {
  rlang::check_installed("dbplyr", "to score inside a database.", call = call)
  check_sql_type(type, fit, call)
  network <- network_for_sql(fit, call)
  is_wide <- inherits(newdata, "tbl_lazy")
  source <- sql_source(if (is_wide) newdata else newdata$table)
  engine <- source$engine
  first <- if (is_wide) {
    wide_sums(source, fit, network, call)
  } else {
    long_sums(source, newdata, fit, network, call)
  }
  stage <- layer_stages(first$stage, first$sums, network$layers, engine)
  stage <- group_stage(stage, first, source, fit, network)
  stage <- output_stages(stage, network$profiles, engine)

  kept <- rlang::set_names(kept_names(first$kept), source$names[first$kept])
  columns <- c(kept, result_sql(stage$values, fit, type))
  # Data that was scored before carries the old results, which the new ones replace.
  columns <- columns[!duplicated(names(columns), fromLast = TRUE)]
  check_result_names(names(columns), engine, call)
  # dbplyr gives the last names, since sparklyr cannot open a query whose columns have odd ones.
  result <- new_stage(NULL, columns, sql_from(stage, engine), "result")
  lazy <- dplyr::tbl(source$con, dbplyr::sql(result$sql), vars = result$values)
  dplyr::select(lazy, !!!rlang::set_names(result$values, names(columns)))
}

result_sql <- function(prob, fit, type) {
  prob <- sprintf("CASE WHEN n_answered = 0 THEN blank%d ELSE %s END", seq_along(prob), prob)
  value <- if (type == "class") sprintf("CASE WHEN %s > 0.5 THEN 1 ELSE 0 END", prob) else prob
  shown <- ifelse(fit$assessed, "note IS NULL", "0 = 1")
  results <- sprintf("CASE WHEN %s THEN %s END", shown, value)
  names(results) <- paste0(".", type, "_", colnames(fit$test$q))
  c(results, .n_answered = "n_answered", .note = "note")
}

score_in_r <- "Or score it in R, with {.fn dplyr::collect} on a batch of students at a time."

# `problem` and `advice` are templates of ours.
abort_sql <- function(problem, advice, call, class = NULL) {
  abort_dualqnet(c(problem, i = advice, i = score_in_r), c("sql", class), call, parent.frame())
}

check_sql_type <- function(type, fit, call) {
  if (type == "response" || type == "class" && nrow(fit$test$prerequisites) > 0) {
    what <- if (type == "class") "Classes under a hierarchy" else "Chances of success"
    abort_sql(paste(what, "cannot be found in a database."), "Use {.code type = \"prob\"}.", call)
  }
}

check_result_names <- function(names, engine, call) {
  is_lost <- engine$loses(names)
  if (any(is_lost)) {
    abort_sql(
      "This database would change or confuse the column names {quote_names(names[is_lost])}.",
      "Rename the table's column, or use skill names that differ early and by more than case.",
      call
    )
  }
}

# PostgreSQL's tables have at most this many columns, and its queries and SQLite's a few more.
most_sql_columns <- 1600
most_sql_weights <- 1e6

# `what` and `advice` are templates of ours.
check_sql_size <- function(size, most, what, advice, call) {
  check_size(size, most, paste("The query's", what), paste(advice, score_in_r), call)
}
