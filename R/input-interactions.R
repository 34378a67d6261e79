prepare_interactions <- function(interactions, q, call = rlang::caller_env()) {
  skills <- colnames(q)
  interactions <- if (is.null(interactions)) {
    default_interactions(q)
  } else if (NROW(interactions) == 0) {
    q[0, , drop = FALSE]
  } else if (is.null(dim(interactions)) && !is.numeric(interactions)) {
    interactions_from_list(interactions, skills, call)
  } else {
    interactions_from_table(interactions, skills, call)
  }
  dimnames(interactions) <- list(name_held(interactions, skills, ":"), skills)
  small <- which(rowSums(interactions) < 2)
  if (length(small) > 0) {
    problem <- "An interaction must join at least two skills, and number {small[1]} does not."
    abort_dualqnet(problem, "interactions", call)
  }
  check_distinct(rownames(interactions), "interaction", "interactions", call)
  interactions
}

# Sorted like profiles, so that the order of the items does not matter.
default_interactions <- function(q) {
  rows <- unname(q[rowSums(q) >= 2, , drop = FALSE])
  keys <- profile_names(1L - rows)
  sorted <- order(rowSums(rows), keys, method = "radix")
  rows[sorted[!duplicated(keys[sorted])], , drop = FALSE]
}

interactions_from_list <- function(interactions, skills, call) {
  # Results name an interaction "a:b", so that name is accepted too.
  has_colon <- function(x) is.character(x) && any(grepl(":", x, fixed = TRUE, useBytes = TRUE))
  is_label <- function(x) has_colon(x) && !has_colon(skills)
  if (is.character(interactions)) {
    interactions <- if (is_label(interactions)) as.list(interactions) else list(interactions)
  }
  if (!is.list(interactions) || !all(vapply(interactions, is.atomic, NA))) {
    abort_argument(interactions, "a 0/1 matrix or a list of skill names", "interactions", call)
  }
  do.call(rbind, lapply(interactions, function(members) {
    is_joined <- length(members) == 1 && is_label(members)
    skill_row(if (is_joined) strsplit(members, ":", fixed = TRUE)[[1]] else members, skills, call)
  }))
}

skill_row <- function(members, skills, call) {
  text <- clean_names(as_text(members), "interactions", call)
  found <- if (is.numeric(members)) match(members, seq_along(skills)) else match_names(text, skills)
  if (anyNA(found)) {
    abort_dualqnet(
      c(
        "{.arg interactions} must name skills of {.arg q}.",
        x = "Unknown: {quote_names(text[is.na(found)])}.",
        i = "The skills are {quote_names(skills, 20)}."
      ),
      "skill_names", call
    )
  }
  as.integer(seq_along(skills) %in% found)
}

interactions_from_table <- function(interactions, skills, call) {
  table <- drop_padding(as_table(interactions, "interactions", call))
  labels <- if (length(table$columns) > length(skills)) columns_where(table, is_id_like)
  table <- drop_columns(table, c(labels, spacer_columns(table)))
  skill_marks(table, skill_columns(table, skills, call), skills, "Row", "interactions", call)
}
