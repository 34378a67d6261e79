csv_readers <- function() {
  skip_if_not_installed("data.table")
  skip_if_not_installed("readr")
  list(
    utils::read.csv,
    function(file) utils::read.csv(file, colClasses = "character", check.names = FALSE),
    function(file) utils::read.csv(file, stringsAsFactors = TRUE),
    function(file) data.table::fread(file, header = TRUE),
    function(file) suppressMessages(readr::read_csv(file, progress = FALSE))
  )
}

test_that("saved row names are ids and item names, whatever the reader calls their column", {
  files <- c(withr::local_tempfile(), withr::local_tempfile())
  utils::write.csv(small_responses(), files[1], na = "")
  q <- small_q()
  colnames(q) <- make.names(colnames(q))
  utils::write.csv(q, files[2])
  for (read in csv_readers()) {
    expect_clean(prepare_data(read(files[1]), read(files[2])), q = q)
  }
})

test_that("a spreadsheet's padding and saved row numbers are dropped", {
  file <- withr::local_tempfile()
  utils::write.csv(as_sheet(small_responses()), file, na = "")
  lines <- paste0(readLines(file), ",,")
  writeLines(c(lines[1:3], ",,,,,,,,", lines[-(1:3)], ",,,,,,,,"), file)
  for (read in csv_readers()) {
    data <- prepare_data(read(file), small_q(), id = "student")
    expect_clean(data)
    expect_null(data$extra)
  }
})

test_that("Excel and SPSS files give the clean result", {
  skip_if_not_installed("readxl")
  skip_if_not_installed("haven")
  book <- test_path("fixtures", "class.xlsx")
  read <- function(sheet) suppressMessages(readxl::read_excel(book, sheet))
  expect_clean(prepare_data(read("responses"), read("q"), id = "student"))

  file <- withr::local_tempfile(fileext = ".sav")
  sheet <- data.frame(as_sheet(small_responses()))
  sheet[-1] <- lapply(sheet[-1], function(x) {
    haven::labelled_spss(replace(x, is.na(x), 9L), c(omitted = 9L), na_values = 9L)
  })
  haven::write_sav(sheet, file)
  for (user_na in c(TRUE, FALSE)) {
    expect_clean(prepare_data(haven::read_sav(file, user_na = user_na), small_q(), id = "student"))
  }
})

test_that("a file that was read wrongly is recognised", {
  from_text <- function(...) prepare_data(utils::read.csv(text = c(...)), rep(1, 3))
  expect_refusal(from_text("a;b;c", "1;0;1", "0;0;1"))
  expect_refusal(from_text("1,0,1", "0,0,1"))
  expect_refusal(from_text("Test 3,,", ",,", "a,b,c", "1,0,1"))
  latin1 <- data.frame(id = "Zo\xeb", a = 1)
  Encoding(latin1$id) <- "UTF-8"
  expect_error(prepare_data(latin1, 1, id = "id"), class = "dualqnet_error_encoding")
})

test_that("items numbered 1, 1.1 and 1.2 are not taken for a row of data", {
  items <- c("1", "1.1", "1.2", "2", "2.1")
  responses <- `colnames<-`(small_responses(), items)
  q <- `rownames<-`(small_q(), items)
  expect_clean(prepare_data(data.frame(responses), q), responses, q)
})

test_that("what is not a table is refused", {
  expect_refusal(prepare_data("class.csv", small_q()))
  expect_refusal(prepare_data(list(1, 0), small_q()))
  expect_refusal(prepare_data(small_responses()[0, ], small_q()))
  expect_refusal(prepare_data(data.frame(scores = I(small_responses())), small_q()))
})

test_that("a matrix that is a list is read like any other", {
  cells <- as.list(small_responses())
  attributes(cells) <- attributes(small_responses())
  expect_clean(prepare_data(cells, small_q()))
})
