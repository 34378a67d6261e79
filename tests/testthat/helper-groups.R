# A weak and a strong group on twelve items. Most of the weak one fail the items that are `spoilt`.
two_groups <- function(n = 300, spoilt = NULL, seed = 1) {
  withr::local_seed(seed)
  q <- diag(3)[rep(1:3, 4), ]
  dimnames(q) <- list(paste0("item", 1:12), c("add", "carry", "borrow"))
  responses <- do.call(rbind, lapply(c(0.5, -0.5), function(threshold) {
    simulate_cdm(n, q, "dina", 0.15, 0.15, thresholds = threshold)$responses
  }))
  responses[sample(n, 0.7 * n), spoilt] <- 0L
  class <- rep(c("weak", "strong"), each = n)
  list(data = data.frame(id = seq_along(class), class, responses, row.names = NULL), q = q)
}

fit_groups <- function(test, model = "dina", group = "class", ...) {
  control <- cdm_control(tolerance = if (model == "bayes") 0.05)
  suppressMessages(
    fit_cdm(test$data, test$q, model, id = "id", control = control, group = group, ...)
  )
}

# The weak group, anchored to some of the strong one.
anchored_class <- function(spoilt = NULL, n_earlier = 300, model = "bayes", items = 1:12) {
  test <- two_groups(spoilt = spoilt)
  earlier <- list(data = test$data[300 + seq_len(n_earlier), c(1, 2 + items)], q = test$q[items, ])
  anchor <- suppressWarnings(fit_groups(earlier, model, group = NULL))
  fit_groups(list(data = test$data[1:300, -2], q = test$q), "bayes", group = NULL, anchor = anchor)
}
