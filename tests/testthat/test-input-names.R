test_that("names match across case, spaces, zeros and make.names()", {
  wanted <- c("Item 1", "2a", "1.10", "11.0", "what (%)", "Q04", "\u5206\u6570")
  available <- c("\u5206\u6570", "q4", "what....", "X11.0", "X1.10", "X2A", "item_1")
  expect_identical(match_names(wanted, available), 7:1)
})

test_that("the closer spelling wins, and an ambiguous one matches nothing", {
  expect_identical(match_names(c("a", "A"), c("A", "a")), 2:1)
  expect_identical(match_names(c("a+b", "a-b"), c("a.b", "a.b.1")), c(NA_integer_, NA))
  expect_identical(match_names(c("1.11", ""), c("X11.1", "")), c(NA_integer_, NA))
})

test_that("blank names are filled without clashing", {
  expect_identical(fill_names(c("", "item1", NA), "item"), c("item1.1", "item1", "item3"))
})

pair <- function(wanted, available, what = "item", ...) {
  line_up(wanted, available, what, "theirs", NULL, ...)
}

test_that("names decide, and others or gaps pass only where they are allowed", {
  expect_identical(pair(c("a", "b"), c("B", "A")), 2:1)
  expect_identical(pair(c("a", "b"), c("b", "z", "a"), spare = TRUE), c(3L, 1L))
  expect_identical(pair(c("a", "b"), "b", absent = TRUE), c(NA, 1L))
  expect_error(pair(c("a", "b"), c("b", "z", "a")), '"z"', class = "dualqnet_error_item_names")
  expect_error(pair(c("a", "b"), c("b", "z"), spare = TRUE, absent = TRUE), "only some")
  expect_error(pair("a", c("a", "a"), spare = TRUE), class = "dualqnet_error_repeated_item")
  expect_error(pair("a", c("y", "z"), class = "start"), class = "dualqnet_error_start")
})

test_that("a side without names pairs by position, in silence", {
  skills <- c("take", "add")
  for (none in list(NULL, c("", ""), c("V1", "V2"), c("A1", "A2"), c("skill1", "skill2"))) {
    expect_identical(expect_silent(pair(skills, none, "skill", n_available = 2)), 1:2)
  }
  expect_error(pair(skills, c("V2", "V1"), "skill"), class = "dualqnet_error_skill_names")
  expect_error(pair(skills, NULL, n_available = 3), class = "dualqnet_error_size")
})

test_that("a name is not sought within a longer one, where a number may mean something else", {
  headers <- c("Q1 (3 marks)", "Q2 (1 mark)", "Q3 (2 marks)")
  expect_identical(suppressMessages(pair(c("1", "2", "3"), headers)), 1:3)
  expect_error(pair(c("Q3", "Q1", "Q2"), headers), "order", class = "dualqnet_error_item_names")
})

test_that("unlike names pair by position only if their numbers prove the order", {
  items <- paste0("Q", 1:3)
  for (same in list(paste0("b", 101:103), paste0("T2_item", 1:3), c("a", "b", "c"))) {
    expect_message(found <- pair(items, same), "by position", class = "dualqnet_message_paired")
    expect_identical(found, 1:3)
  }
  expect_message(pair(c("Q2", "Q1a", "Q1b"), c("Item 2", "Item 1a", "Item 1b")), "by position")
  unproven <- list(
    paste0("T2_item", c(1, 3, 2)), paste0("b", 103:101), paste0("item", 2:4), paste0("Q", 4:6),
    c("apples", "figs", "pears"), c("bank17", "bank40", "bank52")
  )
  for (headers in unproven) {
    expect_error(pair(items, headers), class = "dualqnet_error_item_names")
  }
})

test_that("students pair by their exact ids, however alike their numbers", {
  expect_identical(pair(c("07", "7"), c("7", "07"), "student"), 2:1)
  expect_error(pair(c("A1", "A2"), c("B1", "B2"), "student"), class = "dualqnet_error_id")
  expect_identical(pair(c("s2", "s1"), paste("Examinee", 1:2), "student"), 1:2)
})
