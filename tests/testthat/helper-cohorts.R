# Items of one skill each, on which a master is right 85 times in 100 and another 20.
plain_q <- function(n_items = 9, n_skills = 3, prefix = "Q") {
  q <- diag(n_skills)[rep_len(seq_len(n_skills), n_items), , drop = FALSE]
  `dimnames<-`(q, list(paste0(prefix, seq_len(n_items)), paste0("s", seq_len(n_skills))))
}

chances_to_draws <- function(chances) {
  (stats::runif(length(chances)) < chances) + 0L
}

plain_answers <- function(mastery, q) {
  `colnames<-`(chances_to_draws(0.2 + 0.65 * mastery %*% t(q)), rownames(q))
}

# Classes of `size` with these mastery `rates`, named by them.
plain_classes <- function(rates, size, q = plain_q(), seed = 1) {
  withr::local_seed(seed)
  class <- rep(names(rates), each = size)
  mastery <- chances_to_draws(matrix(rates[class], length(class), ncol(q)))
  data <- data.frame(id = seq_along(class), class, plain_answers(mastery, q))
  list(data = data, q = q, mastery = `colnames<-`(mastery, colnames(q)))
}

# Three terms, between which 40% of those who lack a skill learn it and nobody forgets.
plain_year <- function(n = 80, q = plain_q(), seed = 1) {
  withr::local_seed(seed)
  learn <- function(held, term) chances_to_draws(ifelse(held == 1, 1, 0.4))
  first <- chances_to_draws(matrix(0.25, n, ncol(q), dimnames = list(NULL, colnames(q))))
  mastery <- do.call(rbind, Reduce(learn, 1:2, first, accumulate = TRUE))
  rows <- data.frame(id = paste0("p", seq_len(n)), term = rep(1:3, each = n))
  list(data = cbind(rows, plain_answers(mastery, q)), q = q, mastery = mastery)
}

true_rates <- function(mastery, by) {
  c(t(rowsum(mastery, by) / c(table(by))))
}
