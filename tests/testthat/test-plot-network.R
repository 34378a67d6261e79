test_that("the network plot draws a weight from its input to its unit", {
  fit <- class_fit("network")
  weights <- tidy(fit, "weights")
  units <- network_units(weights, fit)
  weights <- weights[weights$input != "(bias)", ]
  edges <- network_edges(weights, units)
  expect_identical(nrow(edges), nrow(weights))
  expect_lte(nrow(ggplot2::layer_data(plot(fit, type = "network"))), 2 * most_edges)

  main <- edges[weights$part == "main", ]
  at <- function(x, y) units$label[units$x == x][match(y, units$y[units$x == x])]
  expect_true(all(example_q[cbind(at(0, main$y), at(1, main$yend))] == 1))
  expect_identical(nrow(main), sum(example_q))
})

test_that("every architecture draws its network and its training", {
  trained <- lapply(c("mlp", "ann", "deep"), function(architecture) {
    train_network(
      example_responses, example_mastery, example_q,
      architecture = architecture, control = train_control(epochs = 1)
    )
  })
  for (fit in c(trained, list(class_fit()))) {
    expect_draws(plot(fit, type = "network"))
  }
  for (fit in list(trained[[1]], class_fit("network"), class_fit())) {
    expect_draws(plot(fit, type = "training"))
  }
})

test_that("a fit without a network says so", {
  expect_refusal(plot(staged_fit(), type = "network"))
  expect_error(plot(staged_fit(), type = "training"), class = "dualqnet_error_no_network")
})

test_that("the units that see every item leave room for the skills' lines", {
  edges <- data.frame(x = 0, y = 1:400, yend = 0:1, weight = c(2, 1))
  expect_equal(c(table(strongest_edges(edges)$yend)), c(`0` = 20, `1` = 20))
  expect_identical(nrow(strongest_edges(edges[1:30, ])), 30L)
})

test_that("interactions go by their skills' names, or as one if they are many", {
  labels <- function(fit) {
    units <- network_units(tidy(fit, "weights"), fit)
    unique(units$label[units$part == "interaction"])
  }
  train <- function(...) {
    train_network(
      example_responses, example_mastery, example_q, ...,
      control = train_control(epochs = 1)
    )
  }
  pairs <- utils::combn(colnames(example_q), 2, simplify = FALSE)
  fit <- train(interactions = pairs[1])
  expect_identical(labels(fit), "simplify + add")
  fit$interactions <- fit$interactions[rep(1, 7), ]
  units <- data.frame(part = rep("interaction", 7), name = "")
  expect_identical(unique(unit_labels(units, fit)), "7 interactions")
})
