# Lints all R code.

# lintr takes a variable for unused if only a cli message uses it, as in "{culprit} is empty".
is_used_in_message <- function(lint) {
  unused <- regexec("^local variable .(.+). assigned but may not be used", lint$message)
  name <- regmatches(lint$message, unused)[[1]][2]
  if (is.na(name)) {
    return(FALSE)
  }
  rest <- tail(readLines(lint$filename), -lint$line_number)
  rest_of_function <- head(rest, match("}", rest, nomatch = length(rest)))
  any(grepl(sprintf('".*[{][^}]*\\b%s\\b', name), rest_of_function))
}

# Loaded so that lintr knows the functions of the package, of testthat and of the tests' helpers.
pkgload::load_all(compile = FALSE, quiet = TRUE)
# Likewise for what the benchmarks source.
designs <- c("accuracy-designs.R", "accuracy-misfit.R", "cohort-designs.R")
for (file in c("report.R", "inputs.R", "timing.R", "trainer.R", designs)) {
  source(file.path("bench", file))
}
scripts <- lapply(Filter(dir.exists, c("bench", "tools")), lintr::lint_dir, relative_path = FALSE)
lints <- do.call(c, lapply(c(list(lintr::lint_package()), scripts), unclass))
lints <- Filter(Negate(is_used_in_message), lints)
for (lint in lints) print(lint)
quit(status = as.integer(length(lints) > 0))
