# Fails if a log of R CMD check has an error, a warning or a note. The notes allowed are those for
# a new submission, for suggested packages that are not installed, and for an installed size under
# 11 MB, which docs/releasing.md explains.
# Usage: Rscript tools/check-log.R LOG

log <- commandArgs(trailingOnly = TRUE)
stopifnot("The check did not finish." = any(startsWith(readLines(log), "Status:")))

allowed <- paste(
  "^Maintainer: [^\n]*(\n+New submission)?$",
  "^Packages? suggested but not available for checking:(\\s+.[[:alnum:].]+.,?)+$",
  "^installed size is +([5-9]|10)[.].Mb\\s+sub-directories of 1Mb or more:(\\s+\\w+ +[0-9.]+Mb)+$",
  sep = "|"
)
details <- tools::check_packages_in_dir_details(logs = log)
passed <- details$Status %in% c("OK", "INFO") |
  (startsWith(toupper(details$Status), "NOTE") & grepl(allowed, trimws(details$Output)))

if (!all(passed)) {
  print(details[!passed, ])
  quit(status = 1)
}
