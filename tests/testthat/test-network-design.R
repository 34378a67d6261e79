test_that("fine-tuning starts from the fit's own function and design", {
  others <- labelled_class(50, seed = 2, missing_rate = 0.1)
  standing <- train_control(epochs = 1, learning_rate = 0, centre = TRUE)
  for (architecture in architectures) {
    start <- quick_network(
      interactions = list(c("a1", "a2")), architecture = architecture, mask_main = FALSE
    )
    fit <- quick_network(others, start = start, control = standing)
    design <- c("method", "interactions", "mask_main")
    expect_identical(fit[design], start[design])
    expect_equal(fit$prob, predict(start, others$responses), tolerance = 1e-5)
    tuned <- quick_network(others, start = start, control = train_control(epochs = 20))
    expect_lt(tuned$history$loss[20], fit$history$loss)
  }
})

test_that("a start of another design is refused by argument", {
  class <- labelled_class(hierarchy = skill_hierarchy(a2 ~ a1))
  start <- quick_network(class)
  refused <- function(arg, ...) {
    expect_error(quick_network(...), arg, class = "dualqnet_error_start")
  }
  refused("architecture", start = start, architecture = "ann")
  refused("interactions", start = start, interactions = list())
  refused("mask_main", start = start, mask_main = FALSE)
  refused("`q`", labelled_class(q = tao_q1[-1, ]), start = start)
  deep <- quick_network(class, architecture = "deep")
  refused("hierarchy", class, start = deep, hierarchy = class$hierarchy)
  expect_error(quick_network(start = class$model), class = "dualqnet_error_argument")
})

test_that("items may be renamed in a proven order for fine-tuning, but not swapped", {
  q <- `rownames<-`(diag(2)[c(1, 1, 2), ], c("m1", "m2", "m3"))
  start <- quick_network(labelled_class(q = q))
  renaming <- function(names) {
    quick_network(labelled_class(q = `rownames<-`(q, names)), start = start)
  }
  expect_message(renamed <- renaming(c("u1", "u2", "u3")), "by position")
  expect_true("u1" %in% coef(renamed)$input)
  expect_error(renaming(c("add", "carry", "borrow")), class = "dualqnet_error_start")
  swapped <- labelled_class(q = q[c(2, 1, 3), ])
  expect_error(quick_network(swapped, start = start), class = "dualqnet_error_start")
})
