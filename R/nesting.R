# Whether one maximum-likelihood fit is a special case of another.

# `pair` is a named list of two open fits, the smaller first.
check_nested <- function(pair, call) {
  if (!has_same_data(pair[[1]], pair[[2]])) {
    abort_dualqnet(
      c(
        "The fits must be to the same students, items and answers.",
        x = "{quote_names(names(pair))} are not."
      ),
      "other_data", call
    )
  }
  why_not <- why_not_nested(pair[[1]], pair[[2]])
  if (!is.null(why_not)) {
    abort_dualqnet(
      c(
        "{quote_names(names(pair)[1])} is not nested in {quote_names(names(pair)[2])}: {why_not}.",
        i = "Compare them by {.fn AIC} or {.fn BIC}."
      ),
      "not_nested", call
    )
  }
}

has_same_data <- function(fit, other) {
  items <- list(rownames(fit$test$q), rownames(other$test$q))
  ids <- list(fit$observations$ids, other$observations$ids)
  if (identical(items[[1]], items[[2]]) && has_same_answers(fit$observations, other$observations)) {
    return(TRUE)
  }
  if (!do.call(setequal, items) || !do.call(setequal, ids)) {
    return(FALSE)
  }
  their_rows <- do.call(match, ids)
  is_same <- function(rows) {
    ours <- response_matrix(select_students(fit$observations, rows))
    theirs <- response_matrix(select_students(other$observations, their_rows[rows]))
    identical(ours, theirs[, do.call(match, items), drop = FALSE])
  }
  # A log may be too large for one matrix.
  rows <- seq_along(their_rows)
  all(vapply(split(rows, rows %/% (2e7 %/% length(items[[1]]))), is_same, NA))
}

why_not_nested <- function(small, large) {
  skills <- colnames(small$test$q)
  if (!setequal(skills, colnames(large$test$q))) {
    return("their skills differ")
  }
  if (!merges_groups(small$observations, large$observations)) {
    return("it sets apart students who share a group in the other")
  }
  profiles <- list_profiles(small$test$prerequisites)
  colnames(profiles) <- skills
  permitted <- profile_names(list_profiles(large$test$prerequisites))
  if (!all(profile_names(profiles[, colnames(large$test$q), drop = FALSE]) %in% permitted)) {
    return("it permits profiles that the other rules out")
  }
  items <- rownames(small$test$q)
  is_nested <- vapply(items, function(item) {
    is_item_nested(item_form(small, item, profiles), item_form(large, item, profiles))
  }, NA)
  if (!all(is_nested)) {
    paste("the other cannot match its model of", quote_names(items[!is_nested], 4))
  }
}

# Whether each group of `other` lies within one of these, for the same students.
merges_groups <- function(observations, other) {
  own <- observations$context$group[match(other$ids, observations$ids)]
  theirs <- other$context$group %||% rep(1L, length(other$ids))
  all(own == own[match(theirs, theirs)])
}

# How a fit's model of an `item` treats `profiles`: which of its skills they have `held`, and a
# `group` for those that must have the same probability.
item_form <- function(fit, item, profiles) {
  q <- fit$test$q
  held <- profiles[, colnames(q)[q[item, ] == 1], drop = FALSE]
  group <- switch(fit$method,
    dina = rowSums(held) == ncol(held),
    dino = rowSums(held) > 0,
    c(held %*% 2^seq_len(ncol(held)))
  )
  list(method = fit$method, held = held, group = group)
}

is_item_nested <- function(small, large) {
  kept <- !duplicated(large$group)
  if (any(small$group != small$group[match(large$group, large$group)])) {
    return(FALSE)
  }
  if (!is_additive(large$method)) {
    return(TRUE)
  }
  # Under another link, only an item with a free probability for each group can be matched.
  group <- small$group[kept]
  needed <- if (small$method == large$method) {
    small$held[kept, , drop = FALSE]
  } else {
    outer(group, utils::head(unique(group), ncol(large$held) + 2), `==`) * 1
  }
  all(abs(qr.resid(qr(cbind(1, large$held[kept, , drop = FALSE])), needed)) < 1e-8)
}
