# Prints a table as Markdown, as the pages under docs/ hold it.
report <- function(title, table, digits = 3) {
  cat("\n## ", title, "\n", sep = "")
  print(knitr::kable(table, digits = digits, row.names = FALSE, format.args = list(big.mark = ",")))
}

# Runs the parts named on the command line, or all of them.
run_parts <- function(parts) {
  asked <- commandArgs(trailingOnly = TRUE)
  chosen <- if (length(asked) > 0) match.arg(asked, names(parts), TRUE) else names(parts)
  for (part in parts[chosen]) part()
}

# A column of results for each of `n` calls of `trial`, which follow set.seed() on any plan.
trials <- function(n, trial) {
  future.apply::future_sapply(seq_len(n), function(i) trial(), future.seed = TRUE)
}

# A data set of a package, or else its file in the folder that DUALQNET_REFERENCE names.
data_set <- function(package, name) {
  if (requireNamespace(package, quietly = TRUE)) {
    return(getExportedValue(package, name))
  }
  get(load(file.path(Sys.getenv("DUALQNET_REFERENCE"), package, paste0(name, ".rda"))))
}

real_tests <- function(names = c("EPTT", "FRAC", "ECPE")) {
  sources <- list(
    EPTT = c("edmdata", "items_probability_part_one_full", "qmatrix_probability_part_one"),
    FRAC = c("edmdata", "items_fractions", "qmatrix_fractions"),
    ECPE = c("edmdata", "items_ecpe", "qmatrix_ecpe"),
    MCMI = c("dcmdata", "mcmi_data", "mcmi_qmatrix"),
    TIMSS = c("dcmdata", "timss07_data", "timss07_skill_qmatrix")
  )
  lapply(sources[names], function(source) {
    responses <- data_set(source[1], source[2])
    q <- data_set(source[1], source[3])
    if (source[1] == "dcmdata") {
      return(list(responses = as.matrix(responses[-1]), q = q))
    }
    list(responses = responses, q = `rownames<-`(q, colnames(responses)))
  })
}
