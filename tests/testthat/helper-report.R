report_html <- function(fit, ...) {
  file <- skill_report(fit, withr::local_tempfile(fileext = ".html"), ...)
  paste(readLines(file, encoding = "UTF-8"), collapse = "\n")
}

# The words of a report's body, a line for each block.
report_text <- function(fit, ...) {
  body <- sub("(?s).*<main>", "", report_html(fit, ...), perl = TRUE)
  body <- gsub("</(p|h[1-4]|tr|div)>", "\n", gsub("</(span|t[dh])>", " ", body))
  lines <- trimws(gsub(" +", " ", strsplit(gsub("<[^>]*>", "", body), "\n")[[1]]))
  lines[nzchar(lines)]
}

run_chromium <- function(...) {
  testthat::skip_on_cran()
  browser <- Filter(nzchar, Sys.which(c("chromium", "chromium-browser", "google-chrome")))
  testthat::skip_if(length(browser) == 0, "Chromium is not installed")
  home <- withr::local_tempdir()
  withr::local_envvar(TMPDIR = home)
  flags <- c(
    "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking",
    paste0("--user-data-dir=", home)
  )
  system2(browser[[1]], shQuote(c(flags, ...)), stdout = TRUE, stderr = FALSE, timeout = 60)
}
