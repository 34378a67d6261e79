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
  check_interactions(interactions, call)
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
  if (is.character(interactions)) {
    has_labels <- any(is_interaction_label(interactions, skills))
    interactions <- if (has_labels) as.list(interactions) else list(interactions)
  }
  if (!is.list(interactions)) {
    abort_argument(interactions, "a 0/1 matrix or a list of skill names", "interactions", call)
  }
  rows <- lapply(interactions, function(members) {
    if (rlang::is_string(members) && is_interaction_label(members, skills)) {
      members <- strsplit(members, ":", fixed = TRUE)[[1]]
    }
    as.integer(seq_along(skills) %in% find_skills(members, skills, call))
  })
  do.call(rbind, rows)
}

# Results name an interaction "a:b", so that name is accepted too.
is_interaction_label <- function(x, skills) {
  grepl(":", x, fixed = TRUE, useBytes = TRUE) & !any(grepl(":", skills, fixed = TRUE))
}

find_skills <- function(members, skills, call) {
  if (!is.atomic(members)) {
    abort_argument(members, "a list of vectors of skill names", "interactions", call)
  }
  text <- clean_names(as_text(members %||% character()), "interactions", call)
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
  found
}

interactions_from_table <- function(interactions, skills, call) {
  table <- drop_q_padding(as_table(interactions, "interactions", call), call)
  if (length(table$columns) > length(skills) && !share_names(skills, table$names)) {
    table <- drop_columns(table, id_like_columns(table))
  }
  refuse <- function(cells) {
    rule <- "only 0, 1 or blanks"
    abort_cell(cells, "interactions", rule, c("Row", "skill"), NULL, "interactions", call)
  }
  shown <- list(as.character(row_numbers(table)), skills)
  rows <- binary_matrix(table, skill_columns(table, skills, call), shown, refuse)
  rows[is.na(rows)] <- 0L
  rows
}

check_interactions <- function(interactions, call) {
  sizes <- rowSums(interactions)
  if (any(sizes < 2)) {
    first <- which(sizes < 2)[[1]]
    abort_dualqnet(
      c(
        "An interaction must join at least two skills.",
        x = "Interaction {first} has {sizes[[first]]} skill{?s}."
      ),
      "interactions", call
    )
  }
  check_distinct(rownames(interactions), "interaction", "interactions", call)
}
