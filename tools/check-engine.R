# Scores students in a real database, and stops unless it gives R's probabilities.
# tools/check-engines.sh starts the engine, and gives this script: ENGINE PORT ROWS

library(dualqnet)
source("tests/testthat/helper-sql.R")
arguments <- commandArgs(trailingOnly = TRUE)
port <- as.integer(arguments[2])
n_rows <- as.integer(arguments[3])
options(cli.progress_show_after = Inf)

postgres <- function() {
  con <- DBI::dbConnect(
    RPostgreSQL::PostgreSQL(),
    host = "127.0.0.1", port = port, user = "dualqnet", password = Sys.getenv("PGPASSWORD"),
    dbname = "postgres"
  )
  put <- function(table, name) {
    DBI::dbWriteTable(con, name, table, row.names = FALSE)
    DBI::dbExecute(con, paste("ANALYZE", name))
    dplyr::tbl(con, name)
  }
  version <- DBI::dbGetQuery(con, "SHOW server_version")[[1]]
  list(label = paste("PostgreSQL", version), put = put, close = function() DBI::dbDisconnect(con))
}

# sparklyr's server opens its port once just to try it, and a client that connects then is dropped.
await_gateway <- function(log) {
  deadline <- Sys.time() + 120
  is_ready <- function() file.exists(log) && any(grepl("is waiting", readLines(log, warn = FALSE)))
  while (!is_ready() && Sys.time() < deadline) {
    Sys.sleep(0.5)
  }
}

spark <- function() {
  log <- tempfile()
  Sys.setenv(SPARKLYR_LOG_FILE = log)
  config <- list(
    sparklyr.connect.aftersubmit = function() await_gateway(log),
    sparklyr.gateway.address = "127.0.0.1", sparklyr.gateway.port = port,
    sparklyr.gateway.routing = FALSE, `sparklyr.shell.driver-memory` = "4G",
    spark.driver.bindAddress = "127.0.0.1", spark.driver.host = "127.0.0.1",
    spark.ui.enabled = "false", spark.sql.shuffle.partitions = "4",
    spark.sql.warehouse.dir = tempfile(), sparklyr.connect.enablehivesupport = FALSE
  )
  con <- sparklyr::spark_connect("local[2]", config = config)
  put <- function(table, name) {
    # copy_to() would tidy the names, and takes minutes over a million rows.
    file <- tempfile(fileext = ".csv")
    utils::write.csv(table, file, na = "", row.names = FALSE)
    types <- c(integer = "INT", double = "DOUBLE", character = "STRING", logical = "BOOLEAN")
    columns <- toString(paste0("`", names(table), "` ", types[vapply(table, typeof, "")]))
    options <- sprintf("path 'file://%s', header 'true', escape '\"'", file)
    view <- sprintf("CREATE TEMPORARY VIEW %s (%s) USING csv OPTIONS (%s)", name, columns, options)
    DBI::dbExecute(con, view)
    dplyr::tbl(con, name)
  }
  label <- paste("Spark", sparklyr::spark_version(con))
  list(label = label, put = put, close = function() sparklyr::spark_disconnect(con))
}

check_small_tables <- function(put) {
  students <- gappy_students()
  awkward <- awkward_class()
  expect_same_in_database(awkward$fit, awkward$students, put = put)
  network <- train_network(example_responses, example_mastery, example_q, architecture = "ann")
  expect_same_in_database(network, students, put = put)

  grouped <- grouped_class()
  expect_same_in_database(grouped$fit, grouped$students, group = "class", put = put)

  spoilt <- students
  spoilt$item01 <- as.logical(spoilt$item01)
  spoilt$item02[4:5] <- c("B", "0.5")
  spoilt$item03[6:7] <- c(2, 0.5)
  expected <- predict(network, students)
  expected[4:7, ] <- NA
  expect_scored_as(scored_in_database(network, put(spoilt)), expected)
}

# Each large table has `n_rows` rows.
check_large_tables <- function(put) {
  set.seed(1)
  sim <- simulate_cdm(n_rows, example_q, "gdina", missing_rate = 0.1)
  wide <- data.frame(student = seq_len(n_rows), sim$responses, row.names = NULL)
  fit <- dualqnet(wide[1:1000, ], example_q, id = "student")
  some <- wide[seq_len(n_rows / nrow(example_q)), ]
  log <- answer_log(put(row_per_answer(some, rownames(example_q))), "student", "item", "score")
  tables <- list(wide = list(put(wide), wide), long = list(log, some))
  t(vapply(tables, function(table) {
    seconds <- system.time(scored <- scored_in_database(fit, table[[1]]))[["elapsed"]]
    expected <- predict(fit, table[[2]])
    expect_scored_as(scored, expected)
    found <- as.matrix(scored[paste0(".prob_", colnames(expected))])
    c(students = nrow(scored), seconds = seconds, largest_difference = max(abs(found - expected)))
  }, numeric(3)))
}

check <- function(engine) {
  on.exit(engine$close())
  put <- function(table) engine$put(table, basename(tempfile("table")))
  check_small_tables(put)
  cat(engine$label, "with dbplyr", format(utils::packageVersion("dbplyr")), "\n")
  print(as.data.frame(check_large_tables(put)), digits = 2)
}

engine <- switch(arguments[1], postgres = postgres(), spark = spark())
check(engine)
