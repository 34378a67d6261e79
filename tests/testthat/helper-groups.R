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
  suppressMessages(fit_cdm(test$data, test$q, model, id = "id", control = control, group = group, ...))
}
