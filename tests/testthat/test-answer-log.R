read_back <- function(log, q = small_q(), ...) {
  dense_responses(prepare_data(log, q, ...)$responses, NULL)
}

test_that("a log in any order and of any types holds the answers of its matrix", {
  withr::local_seed(1)
  clean <- small_responses()
  pad <- function(x) ifelse(is.na(x), "", paste0(sample(c("", " "), length(x), TRUE), x))
  retype <- list(identity, factor, pad, as.list)
  for (case in 1:20) {
    long <- as_long(clean)[sample(30), ]
    long$score <- list(as.double, as.logical, identity)[[case %% 3 + 1]](long$score)
    long$item <- list(identity, toupper, make.names)[[sample(3, 1)]](long$item)
    long[] <- lapply(long, function(column) retype[[sample(4, 1)]](column))
    found <- read_back(log_of(long))
    expect_identical(rownames(found), unique(trimws(as_text(long$student))))
    expect_identical(found[rownames(clean), ], clean)
  }
})

test_that("every estimator gives a log the result of its matrix", {
  withr::local_seed(1)
  wide <- as.matrix(example_responses[1:40, ])
  wide[sample(length(wide), 200)] <- NA
  long <- stats::na.omit(as_long(wide))
  log <- log_of(long[sample(nrow(long)), ])
  mastery <- example_mastery[1:40, ]
  quick <- dualqnet_control(n_simulated = 512, epochs = 1, max_gap = 1)
  estimators <- list(
    function(x) dualqnet(x, example_q, mastery = mastery[1:3, ], control = quick),
    function(x) fit_cdm(x, example_q, "dina"),
    function(x) fit_npc(x, example_q),
    function(x) {
      train_network(
        x, mastery, example_q,
        validation = list(responses = x, mastery = mastery), control = train_control(epochs = 2)
      )
    }
  )
  for (estimate in estimators) {
    fit <- estimate(wide)
    expect_equal(predict(estimate(log))[rownames(wide), ], predict(fit), tolerance = 1e-12)
    expect_equal(predict(fit, log)[rownames(wide), ], predict(fit, wide), tolerance = 1e-12)
  }
  fit <- fit_cdm(log, example_q, "dina", id = "student")
  expect_equal(c(logLik(fit, log)), c(logLik(fit)))
  expect_identical(augment(fit, log)[1:5], augment(fit)[1:5])
  expect_named(augment(fit)[1], "student")
  expect_true(has_same_data(fit, fit_cdm(wide, example_q[20:1, ], "dina")))
  pool <- prepare_pool(list(responses = log, mastery = mastery, q = example_q))
  expect_identical(pool$responses[rownames(wide), ], wide)
  expect_error(fit_cdm(log, example_q, id = "name"), class = "dualqnet_error_id")
})

test_that("a repeat is refused unless one counts, and a blank is no repeat", {
  long <- rbind(as_long(small_responses()), list("Zoe", "Q 2", 1), list("Zoe", "Q 1", NA))
  expect_refusal(log_of(long))
  expect_identical(read_back(log_of(long, "first")), small_responses())
  expect_identical(read_back(log_of(long, "last")), replace(small_responses(), 7, 1L))
})

test_that("codes for no answer may be given to the log or to the estimator", {
  long <- as_long(small_responses())
  long$score[is.na(long$score)] <- 9
  expect_refusal(read_back(log_of(long)))
  expect_identical(read_back(log_of(long), missing = 9), small_responses())
  again <- rbind(long, list("Zoe", "Q 1", 9))
  expect_identical(read_back(log_of(again, "last", missing = 9)), small_responses())
  expect_refusal(read_back(log_of(again, "last"), missing = 9))
})

test_that("items are found by name, in a bank that may have others", {
  long <- as_long(small_responses())
  some <- long[long$item != "Q 2", ]
  expected <- replace(small_responses(), 7:12, NA)
  expect_identical(read_back(log_of(some)), expected)
  some$item <- as.integer(sub("Q ", "", some$item))
  expect_identical(unname(read_back(log_of(some), unname(small_q()))), unname(expected))
  some$item <- some$item * 1e5
  bank <- data.frame(problem = 1:5 * 1e5, small_q(), row.names = NULL)
  expect_identical(unname(read_back(log_of(some), bank)), unname(expected))

  expect_refusal(read_back(log_of(long), small_q()[-5, ]))
  expect_refusal(read_back(log_of(rbind(long, list("Zoe", "q1", 0)))))
  expect_error(read_back(log_of(long), unname(small_q())), class = "dualqnet_error_item_names")
})

test_that("padding is dropped, and a score without its student or item is refused", {
  long <- as_long(small_responses())
  expect_identical(read_back(log_of(rbind(NA, long, list("", " ", NA)))), small_responses())
  expect_refusal(log_of(rbind(long, list("", "Q 1", 1))))
  expect_refusal(log_of(rbind(long, list("Total", "", 14))))
  expect_refusal(log_of(data.frame(student = "a", item = 1:300, score = 1:300 / 2)))
  expect_error(log_of(transform(long, student = 2^53)), class = "dualqnet_error_id")
  expect_error(log_of(transform(long, score = NA)), class = "dualqnet_error_empty")
  expect_error(log_of(rbind(long, list("zoe", "Q 1", 1))), "only in case", class = "dualqnet_error")
  expect_refusal(answer_log(long, "student", "question", "score"))
  expect_refusal(answer_log(long, "student", "item", "Item"))
})

test_that("a log of only the right answers is refused", {
  log <- log_of(subset(as_long(small_responses()), score == 1))
  expect_refusal(read_back(log))
  expect_message(
    prepare_newdata(log, prepare_data(small_responses(), small_q())$blueprint),
    class = "dualqnet_message_one_sided"
  )
})

test_that("group, time and weights travel with their names and types", {
  first <- cbind(as_long(small_responses()), day = as.Date("2027-01-04"), w = 1.5)
  second <- cbind(as_long(1L - small_responses()[2:1, ]), day = as.Date("2027-03-01"), w = 2)
  long <- rbind(first, second)
  long$class <- factor(ifelse(long$student == "Zoe", "7b", "7a"), c("7b", "7a"))
  log <- log_of(long, group = "class", time = "day", weights = "w")
  expect_identical(read_back(log), rbind(small_responses(), 1L - small_responses()[2:1, ]))
  expect_identical(log$extra, `rownames<-`(long[c(1:6, 31:32), c("class", "day", "w")], NULL))
  expect_identical(log$columns, list(id = "student", group = "class", time = "day", weights = "w"))
  expect_snapshot(log)
  expect_error(fit_npc(log, small_q()), "weights", class = "dualqnet_error_argument")
  wide <- data.frame(student = log$ids, log$extra, read_back(log), row.names = NULL)
  expect_identical(
    predict(fit_cdm(log, small_q())),
    predict(fit_cdm(wide, small_q(), id = "student", group = "class", time = "day", weights = "w"))
  )

  expect_error(log_of(long), "time", class = "dualqnet_error_repeated_answer")
  expect_refusal(log_of(long, "first", weights = "w"))
  long$day[2] <- NA
  expect_refusal(log_of(long, time = "day"))
})

test_that("64-bit ids keep their digits", {
  skip_if_not_installed("bit64")
  ids <- c("9007199254740993", "9007199254740992")
  long <- data.frame(student = bit64::as.integer64(rep(ids, 2)), item = c(1, 1, 2, 2), score = 0:1)
  expect_identical(log_of(long)$ids, ids)
})

test_that("a long table passed as it is names answer_log()", {
  long <- as_long(small_responses())
  fit <- fit_npc(small_responses(), small_q())
  numbered <- transform(long, item = as.integer(factor(item)) + 100)
  expect_long <- function(x) expect_error(x, "answer_log", class = "dualqnet_error_long_table")
  expect_long(fit_cdm(long, small_q(), id = "student"))
  expect_long(fit_cdm(stats::setNames(long, c("a", "b", "c")), small_q()))
  expect_long(fit_cdm(numbered, unname(small_q())))
  expect_long(fit_cdm(numbered, data.frame(item = 101:105, small_q())))
  expect_long(predict(fit, long[long$student == "Zoe", ]))
})

test_that("a bank of 20,000 items is fitted, shown and scored", {
  withr::local_seed(1)
  q <- random_q(20000, 2, max_skills = 1)
  long <- data.frame(student = rep(1:20, 10), item = sample(rownames(q), 200), score = 0:1)
  fit <- suppressWarnings(fit_cdm(log_of(long), q, control = cdm_control(max_iterations = 10)))
  expect_identical(augment(fit)$.n_answered, rep(10L, 20))
  expect_match(fit_srmsr(fit)$reason, "too many pairs")
  expect_error(check_fit(fit), class = "dualqnet_error_limit")
  first <- long[long$student == 1, ]
  answers <- stats::setNames(first$score, first$item)
  expect_identical(predict(fit, answers), predict(fit, log_of(first)))
})
