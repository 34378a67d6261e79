test_that("ids come from a column or row names, and are otherwise numbers", {
  sheet <- as_sheet(small_responses(), "Student ID")
  expect_clean(prepare_data(data.frame(sheet), small_q(), id = "Student ID"))
  expect_identical(rownames(prepare_data(sheet[-1], small_q())$responses), as.character(1:6))
  sheet[[1]] <- 1e5 * 1:6
  expect_identical(rownames(prepare_data(sheet, small_q(), "student id")$responses)[1], "100000")
})

test_that("absent, blank and repeated ids are refused", {
  sheet <- as_sheet(small_responses())
  expect_refusal(prepare_data(sheet, small_q(), id = "name"))
  expect_refusal(prepare_data(sheet, small_q(), id = 1))
  expect_refusal(prepare_data(sheet[c(1:6, 2), ], small_q(), id = "student"))
  expect_error(
    prepare_data(small_responses()[c(1, 1), ], small_q()),
    class = "dualqnet_error_repeated_student"
  )
  no_header <- as_sheet(small_responses()[c(1:6, 2), ], "X")
  expect_error(prepare_data(no_header, small_q()), class = "dualqnet_error_repeated_student")
  sheet$student[2] <- " "
  expect_refusal(prepare_data(sheet, small_q(), id = "student"))
})

test_that("a row without answers stays unless it is blank where students are named", {
  sheet <- as_sheet(small_responses())
  expect_clean(prepare_data(sheet[c(1:3, NA, 4:6, NA), ], small_q(), id = "student"))
  expect_identical(nrow(prepare_data(sheet[-1], small_q())$responses), 6L)
  expect_identical(nrow(prepare_data(rbind(small_responses(), NA), small_q())$responses), 7L)
  expect_refusal(prepare_data(small_responses() * NA, small_q()))
})

test_that("new data conforms to the fit", {
  blueprint <- prepare_data(as_sheet(small_responses()), small_q(), "student", 9)$blueprint
  conform <- function(newdata) prepare_newdata(newdata, blueprint)$responses
  clean <- small_responses()
  expect_identical(conform(as_sheet(replace(clean, is.na(clean), 9))[6:1]), clean)
  expect_identical(conform(clean[, 5:1]), clean)
  expect_identical(conform(clean[c(1, 1), ]), clean[c(1, 1), ])
  for (student in list(clean[2, ], rev(clean[2, ]), unname(clean[2, ]))) {
    expect_identical(conform(student), `rownames<-`(clean[2, , drop = FALSE], "1"))
  }
  expect_identical(conform(as_sheet(clean)[4, ]), clean[4, , drop = FALSE])
  expect_refusal(conform(cbind(clean[, -2], "Q 22" = 1)))
  expect_refusal(conform(c(1, 0)))
  expect_refusal(conform(c(1, 0, 99, 1, 1)))
})

test_that("new data may use either set of names after pairing by position", {
  responses <- `colnames<-`(small_responses(), letters[1:5])
  blueprint <- suppressMessages(prepare_data(responses, small_q()))$blueprint
  expect_identical(prepare_newdata(responses[, 5:1], blueprint)$responses, responses)
  expect_identical(prepare_newdata(small_responses()[, 5:1], blueprint)$responses, responses)
})

test_that("reordering, renaming and retyping the input change nothing", {
  withr::local_seed(1)
  retype <- list(
    as.integer, as.double, as.logical, as.character, factor,
    function(x) factor(x, levels = 1:0),
    function(x) ifelse(is.na(x), "", sprintf(" %.1f", x)),
    function(x) as.character(as.logical(x))
  )
  rename <- list(identity, toupper, make.names, function(x) paste0(" ", sub(" ", "_", x)))
  any_of <- function(choices) choices[[sample(length(choices), 1)]]
  disguise <- function(x, first) {
    sheet <- as_sheet(x, first)
    sheet[-1] <- lapply(sheet[-1], function(column) any_of(retype)(column))
    sheet
  }
  for (case in 1:40) {
    n <- sample(1:12, 1)
    n_skills <- sample(1:4, 1)
    q <- rbind(diag(n_skills), matrix(1, sample(0:8, 1), n_skills))
    storage.mode(q) <- "integer"
    items <- paste0(any_of(c("Item ", "", "b-")), sample(30, nrow(q)), "a")
    dimnames(q) <- list(items, letters[seq_len(n_skills)])
    responses <- matrix(sample(c(0L, 1L, NA), n * nrow(q), TRUE), n)
    responses[1] <- 1L
    if (length(responses) > 1) responses[2] <- 0L
    dimnames(responses) <- list(paste0("s", seq_len(n)), items)

    students <- sample(n)
    sheet <- disguise(responses[students, , drop = FALSE], "id")
    names(sheet)[-1] <- vapply(items, function(item) any_of(rename)(item), "")
    data <- prepare_data(sheet[sample(ncol(sheet))], disguise(q, "item"), id = "id")
    expect_clean(data, responses[students, , drop = FALSE], q)
  }
})

test_that("edmdata's data sets run as shipped", {
  tests <- c(fractions = "fractions", ecpe = "ecpe")
  tests["probability_part_one_full"] <- "probability_part_one"
  for (test in names(tests)) {
    responses <- edmdata_object(paste0("items_", test))
    q <- edmdata_object(paste0("qmatrix_", tests[[test]]))
    data <- suppressMessages(prepare_data(responses, q))
    expect_equal(data$responses, responses)
    expect_equal(c(data$q), c(q))
  }
})

test_that("CDM's data sets run as shipped, or are refused for the right reason", {
  skip_if_not_installed("CDM")
  shipped <- function(name, q = "q.matrix", ...) {
    set <- get(utils::data(list = name, package = "CDM", envir = environment()))
    suppressMessages(prepare_data(set$data, set[[q]], ...))
  }
  expect_identical(dim(shipped("data.ecpe", id = "id")$responses), c(2922L, 28L))
  expect_identical(dim(shipped("data.fraction4")$q), c(17L, 8L))
  expect_named(shipped("data.timss07.G4.lee", id = "idstud")$extra, c("idbook", "girl"))
  expect_identical(dim(shipped("data.timss11.G4.AUT", "q.matrix1")$q), c(174L, 9L))
  expect_error(shipped("data.pisa00R.ct"), "max_score")
  expect_error(shipped("data.fraction5"), class = "dualqnet_error_item_without_skill")
})

test_that("a row of totals is not taken for codes of missing answers", {
  with_totals <- rbind(example_responses, Total = colSums(example_responses))
  expect_error(prepare_data(with_totals, example_q), "totals", class = "dualqnet_error")
})

test_that("a cross or a percentage is to be scored, and never declared missing", {
  for (mark in c("\u2717", "0%")) {
    marks <- replace(small_responses(), which(small_responses() == 0), mark)
    expect_error(prepare_data(marks, small_q()), "Replace each mark by its score")
  }
})
