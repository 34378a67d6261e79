# A test: its items, the skills that each needs, and the prerequisites among those. It knows
# nothing of students or parameters.

# `q` is a named 0/1 matrix, and `prerequisites` comes from prepare_hierarchy(). With partial credit
# a row of `q` is one of the `steps`: see steps.R.
new_test <- function(q, prerequisites, steps = NULL) {
  test <- list(q = q, prerequisites = prerequisites)
  test$steps <- steps
  test
}

is_test <- function(x) {
  is.list(x) && is_matrix_of(x[["q"]], "integer") && is_steps(x[["steps"]], nrow(x$q)) &&
    is_matrix_of(x[["prerequisites"]], "integer") && ncol(x$prerequisites) == ncol(x$q) + 1L
}

# A cell is an item with one pattern of its skills. Rust numbers them, and a model has a row for
# each. This gives the row in which each of `profiles` answers each item, as items by profiles.
find_cells <- function(test, profiles) {
  rust_value(rust_find_cells(test, profiles))
}

# Each item's rows with `none` of its skills and with `all` of them.
end_cells <- function(test) {
  rows <- find_cells(test, matrix(0:1, 2, ncol(test$q)))
  list(none = rows[, 1], all = rows[, 2])
}

count_cells <- function(test) {
  max(end_cells(test)$all)
}

# The cells that some permissible profile reaches, with each item's ordered as profiles are: their
# `row`, their `item`, and the matrix `held`, which has a digit for each of the item's skills.
list_cells <- function(test) {
  found <- rust_value(rust_list_cells(test))
  cells <- list2DF(found[c("row", "item")])
  cells$held <- found$held
  cells
}

# A list of `f(rows, held, skills)` for each item, which gets its own `rows` of `cells`.
by_item <- function(cells, q, f) {
  lapply(unname(split(seq_len(nrow(cells)), cells$item)), function(rows) {
    skills <- colnames(q)[q[cells$item[rows[1]], ] == 1]
    f(rows, cells$held[rows, seq_along(skills), drop = FALSE], skills)
  })
}

cell_labels <- function(cells, q) {
  items <- by_item(cells, q, function(rows, held, skills) {
    cbind(pattern = profile_names(held), skills = name_held(held, skills))
  })
  data.frame(item = rownames(q)[cells$item], do.call(rbind, items), row.names = NULL)
}
