# The text of a query, and what differs between engines.

# A lazy table: its `con`, `engine` and `sql`, and its columns' `names`, plain and `quoted`.
sql_source <- function(table) {
  con <- dbplyr::remote_con(table)
  table <- dplyr::ungroup(table)
  names <- colnames(table)
  # A simulated connection cannot be asked.
  empty <- if (inherits(table, "tbl_sql")) dplyr::collect(utils::head(table, 0))
  engine <- sql_engine(con)
  list(
    con = con, engine = engine, names = names, quoted = engine$name(names),
    sql = paste0("(\n", dbplyr::sql_render(table), "\n) source"),
    is_number = names %in% names(Filter(is.numeric, empty))
  )
}

#   name, string  quote users' text
#   text, real    cast an expression
#   least, most   the functions for the smallest and the largest of their arguments
#   fence         what keeps a subquery apart. Merged into the next, each of its columns would be
#                 worked out anew for every use.
#   loses         which of some column names it would confuse, or take for something else
sql_engine <- function(con) {
  quote <- function(x) as.character(dbplyr::escape(x, FALSE, NULL, con = con))
  cast <- as.character(dbplyr::translate_sql(as.character(!!dbplyr::sql("%s")), con = con))
  engine <- list(
    name = function(x) quote(dbplyr::ident(x)), string = quote,
    text = function(x) sprintf(cast, x), real = identity,
    least = "LEAST", most = "GREATEST", fence = "", loses = function(x) is_shared(tolower(x))
  )
  own <- if (inherits(con, "SQLiteConnection")) {
    list(least = "MIN", most = "MAX", fence = " LIMIT -1 OFFSET 0")
  } else if (inherits(con, c("PqConnection", "PostgreSQLConnection", "PostgreSQL"))) {
    list(
      # Its literals are exact decimals, which are slow, until they meet a float.
      real = function(x) sprintf("CAST(%s AS FLOAT)", x), fence = " OFFSET 0",
      loses = function(x) is_shared(lapply(lapply(enc2utf8(x), charToRaw), utils::head, 63))
    )
  } else if (inherits(con, c("spark_connection", "Spark SQL"))) {
    list(
      name = function(x) paste0("`", gsub("`", "``", x), "`"), string = spark_string,
      loses = function(x) is_shared(tolower(x)) | grepl("${", x, fixed = TRUE)
    )
  }
  replace(engine, names(own), own)
}

is_shared <- function(x) {
  x %in% x[duplicated(x)]
}

# sparklyr's quoting overlooks backslashes, and Spark fills in whatever looks like ${variable}.
spark_string <- function(x) {
  for (special in c("\\", "'", "\"", "$")) {
    x <- gsub(special, sprintf("\\u%04x", utf8ToInt(special)), x, fixed = TRUE)
  }
  paste0("'", x, "'")
}

# With an exponent, a literal is a double in most engines.
sql_number <- function(x) {
  replace(x, TRUE, ifelse(x == 0, "0", sprintf("%.9e", x)))
}

# Engines limit the depth of an expression and the arguments of a function, so long ones are trees.
sql_fold <- function(terms, separator, prefix = "") {
  while (length(terms) > 1) {
    parts <- split(terms, (seq_along(terms) - 1) %/% 32)
    joined <- paste0(prefix, "(", vapply(parts, paste, "", collapse = separator), ")")
    terms <- ifelse(lengths(parts) == 1, vapply(parts, `[`, "", 1), joined)
  }
  unname(terms)
}

sql_sum <- function(terms) {
  sql_fold(terms, " + ")
}

sql_case <- function(conditions, results, otherwise = "NULL") {
  whens <- paste("WHEN", conditions, "THEN", results, collapse = " ", recycle0 = TRUE)
  if (nzchar(whens)) paste("CASE", whens, "ELSE", otherwise, "END") else otherwise
}

sql_in <- function(x, values) {
  paste0(x, " IN (", toString(values), ")")
}

sql_select <- function(columns, names, from) {
  columns <- ifelse(columns == names, columns, paste(columns, "AS", names))
  paste0("SELECT\n", paste0("  ", columns, collapse = ",\n"), "\nFROM ", from)
}

sql_from <- function(stage, engine) {
  paste0("(\n", stage$sql, engine$fence, "\n) stage")
}

# A stage that selects the named expressions of `carry`, and `values` under names of its own.
new_stage <- function(carry, values, from, prefix) {
  names <- paste0(prefix, seq_along(values))
  sql <- sql_select(c(carry, values), c(names(carry), names), from)
  list(sql = sql, carry = names(carry), values = names)
}

next_stage <- function(stage, values, engine, prefix, more = NULL) {
  new_stage(c(rlang::set_names(stage$carry), more), values, sql_from(stage, engine), prefix)
}

# A table of literals, to join to. `cells` is a matrix of SQL with column names.
sql_values <- function(name, cells) {
  rows <- paste0("(", apply(cells, 1, paste, collapse = ", "), ")", collapse = ",\n")
  form <- "(\nWITH literals(%s) AS (VALUES\n%s\n)\nSELECT * FROM literals\n) %s"
  sprintf(form, toString(colnames(cells)), rows, name)
}

number_cells <- function(numbers, prefix, engine) {
  cells <- sql_number(numbers)
  # The first row settles each column's type.
  cells[1, ] <- engine$real(sprintf("%.9e", numbers[1, ]))
  `colnames<-`(cells, paste0(prefix, seq_len(ncol(cells))))
}
