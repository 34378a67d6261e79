fit <- dualqnet(example_responses, example_q, missing = c("9", "-"))
students <- gappy_students()

test_that("a database gives R's probabilities for networks and maximum-likelihood models", {
  brief <- function(architecture) {
    train_network(
      example_responses, example_mastery, example_q,
      architecture = architecture, control = train_control(epochs = 20)
    )
  }
  ranked <- skill_hierarchy(2 ~ 1, skills = colnames(example_q))
  fits <- c(
    lapply(c("dual", "mlp", "ann", "deep"), brief),
    list(fit, as_scorer(fit), fit_cdm(example_responses, example_q, "gdina", hierarchy = ranked))
  )
  for (one in fits) {
    expect_same_in_database(one, students)
  }
})

test_that("the result is lazy, keeps the other columns, and can be scored again", {
  lazy <- in_sqlite(cbind(email = "a@b.example", students[21:1], .note = "old"))
  scored <- predict(fit, dplyr::filter(lazy, student > 57))
  expect_s3_class(scored, "tbl_lazy")
  results <- c(paste0(".prob_", colnames(example_q)), ".n_answered", ".note")
  expect_named(dplyr::collect(scored), c("email", "student", results))
  expect_equal(dplyr::pull(scored, ".n_answered"), unname(rowSums(!is.na(students[58:60, -1]))))
  expect_match(printed(dplyr::show_query(scored)), "EXP(", fixed = TRUE)
  simulated <- dbplyr::tbl_lazy(students, dbplyr::simulate_postgres())
  expect_match(dbplyr::sql_render(predict(fit, simulated)), "OFFSET 0")
})

test_that("classes, absent items and unassessed skills are as in R", {
  classes <- scored_in_database(fit, in_sqlite(students), type = "class")
  expect_equal(classes[2:5], as.data.frame(predict(fit, students, "class")), ignore_attr = TRUE)
  expect_same_in_database(fit_cdm(students, example_q, "dina", id = "student"), students[1:8])
  expect_same_in_database(dualqnet(unasked_responses(), example_q), students)
  misspelt <- in_sqlite(rlang::set_names(students, sub("item07", "itme07", names(students))))
  expect_error(predict(fit, misspelt), "itme07", class = "dualqnet_error_item_names")
})

test_that("scores may be text, logical or missing codes", {
  typed <- students
  typed$item01 <- c("0", " 1 ", "-")[replace(students$item01 + 1, is.na(students$item01), 3)]
  typed$item02 <- c("false", "TRUE")[students$item02 + 1]
  typed$item03 <- as.logical(students$item03)
  typed$item04 <- replace(as.double(students$item04), is.na(students$item04), 9)
  typed$item05 <- replace(sprintf("%.1f", students$item05), is.na(students$item05), "")
  expect_scored_as(scored_in_database(fit, in_sqlite(typed)), predict(fit, students))
})

test_that("a value that is not a score leaves its student unscored, with a note", {
  spoilt <- students
  spoilt$item01[4:6] <- c(2, 0.5, -1)
  spoilt$item09[7:8] <- c("B", "1st")
  expected <- predict(fit, students)
  expected[4:8, ] <- NA
  wide <- scored_in_database(fit, in_sqlite(spoilt))
  expect_scored_as(wide, expected)
  expect_identical(which(!is.na(wide$.note)), 4:8)
  expect_match(wide$.note[7], "item09 is not a score")
  long <- in_sqlite(row_per_answer(spoilt, rownames(example_q)))
  log <- answer_log(long, "student", "item", "score")
  expect_scored_as(scored_in_database(fit, log), expected)
})

test_that("so do a log's unknown items, repeats, missing ids and varying groups", {
  long <- data.frame(
    student = c(1, 1, 2, 2, 3, 3, 4, 4, NA),
    item = c("item01", "other", "item01", "other", rep("item01", 3), "item02", "item01"),
    score = c(1, NA, 1, 0, 1, 1, 0, 1, 1),
    class = c(rep("a", 7), "b", "a")
  )
  log <- answer_log(in_sqlite(long), "student", "item", "score", group = "class")
  scored <- scored_in_database(fit, log)
  expect_scored_as(scored, rbind(predict(fit, c(item01 = 1)), NA, NA, NA, NA, NA))
  causes <- c("not in the fit", "more than once", "group", "group", "missing")
  expect_true(all(mapply(grepl, causes, scored$.note[-1])))
  expect_match(printed(log), "in a database.* `group` is the column \"class\"")
})

test_that("names stay text", {
  awkward <- awkward_class()
  expect_same_in_database(awkward$fit, awkward$students)
  expect_identical(spark_string("a'b\\${c}"), "'a\\u0027b\\u005c\\u0024{c}'")
})

test_that("a long test neither overflows nor passes SQLite's depth, and a longer needs a log", {
  bank <- function(n) {
    sim <- withr::with_seed(1, simulate_cdm(6, random_q(n, 2), guess = 0.01, slip = 0.01))
    list(model = sim$model, students = gappy_students(sim$responses))
  }
  long <- bank(1200)
  expect_same_in_database(long$model, long$students)
  longer <- bank(1700)
  expect_error(
    predict(longer$model, in_sqlite(longer$students)), "answer_log",
    class = "dualqnet_error_limit"
  )
})

test_that("what SQL cannot do is refused, with a way forward", {
  lazy <- in_sqlite(students)
  refuses <- function(code, why) expect_error(code, why, class = "dualqnet_error_sql")
  refuses(predict(fit$calibration, lazy), "dualqnet\\(\\)")
  refuses(predict(class_fit("npc"), lazy), "collect")
  refuses(predict(replace(fit, "scorer", "model"), lazy), "strays")
  refuses(predict(fit, lazy, "response"), "prob")
  ranked <- skill_hierarchy(2 ~ 1, skills = colnames(example_q))
  ranked <- fit_cdm(example_responses, example_q, "dina", ranked)
  refuses(predict(ranked, lazy, "class"), "hierarchy")
  refuses(predict(fit, dplyr::mutate(lazy, .NOTE = 1)), "confuse")
  refuses(answer_log(lazy, "student", "item01", "item02", repeats = "last"), "no order")
  expect_error(dualqnet(lazy, example_q), "collect", class = "dualqnet_error_type")
})

test_that("partial credit is scored by its steps", {
  scores <- cbind(example_responses[-(1:3)], sum = rowSums(example_responses[1:3]))
  q <- rbind(example_q[-(1:3), ], sum = c(1, 1, 1, 0))
  # Nobody has a 4, which later counts as the step below it.
  stepped <- dualqnet(scores, q, max_score = c(sum = 4))
  new <- gappy_students(scores)
  new$sum[4:8] <- 0:4
  expect_same_in_database(stepped, new)
  new$sum[9] <- 5
  new$item04[10] <- 2
  expect_identical(which(!is.na(scored_in_database(stepped, in_sqlite(new))$.note)), 9:10)
})

test_that("a student's group counts, with or without answers, and an unknown one does not", {
  classes <- list(grouped_class(), grouped_class(c(7, 1e5, 3)))
  for (class in classes) {
    expect_same_in_database(as_scorer(class$fit), class$students, group = "class")
    ungrouped <- class$students[names(class$students) != "class"]
    expect_same_in_database(class$fit, ungrouped)
    expect_gt(max(abs(predict(class$fit, ungrouped) - predict(class$fit, class$students))), 0.1)
  }
  misspelt <- classes[[1]]$students
  misspelt$class[10:11] <- c("7 B", "07b")
  notes <- scored_in_database(classes[[1]]$fit, in_sqlite(misspelt))$.note
  expect_identical(grep("spaces or zeros", notes), 10:11)
})

test_that("so does it under maximum likelihood", {
  students <- cbind(gappy_students(), class = c("a", "b", "b", "c"))
  fitted <- students[students$class != "c", ]
  fit <- fit_cdm(fitted, example_q, "dina", id = "student", group = "class")
  expect_same_in_database(fit, students, group = "class")
})

test_that("a fit with occasions is refused", {
  twice <- cbind(student = 1:30, term = rep(1:2, each = 30), example_responses)
  timed <- dualqnet(twice, example_q, id = "student", time = "term")
  expect_error(predict(timed, in_sqlite(twice)), "occasions", class = "dualqnet_error_sql")
})
