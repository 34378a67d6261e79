# What a student's group adds to the last layer, and what they get if they gave no answers.

# `stage` has the sums of the last layer. The next has them with their offsets, and carries each
# skill's probability for a `blank` row. `first` says which of the source's columns is the `group`.
group_stage <- function(stage, first, source, fit, network) {
  engine <- source$engine
  groups <- as_text(fit$blueprint$context$groups)
  blanks <- blank_probabilities(fit, length(groups))
  blank <- engine$real(sprintf("%.9e", blanks[nrow(blanks), ]))
  names(blank) <- paste0("blank", seq_along(blank))
  if (is.null(network$offsets) || length(first$group) == 0) {
    return(next_stage(stage, stage$values, engine, "logit", blank))
  }
  column <- kept_names(first$kept)[first$kept == first$group]
  labels <- sql_labels(column, source$is_number[first$group], groups, engine)
  offsets <- number_cells(network$offsets[labels$at, , drop = FALSE], "offset", engine)
  blanks <- number_cells(blanks[labels$at, , drop = FALSE], "prior", engine)
  table <- sql_values("cohorts", cbind(group_name = labels$literals, offsets, blanks))
  from <- paste0(sql_from(stage, engine), "\nLEFT JOIN ", table, " ON group_name = ", labels$value)

  blank[] <- sprintf("COALESCE(%s, %s)", colnames(blanks), blank)
  carry <- c(rlang::set_names(stage$carry), blank)
  carry[["note"]] <- group_note(column, groups, engine)
  logits <- sprintf("%s + COALESCE(%s, 0)", stage$values, colnames(offsets))
  new_stage(carry, logits, from, "logit")
}

# As check_group_spellings(): such a name may or may not mean a group of the fit.
group_note <- function(column, groups, engine) {
  folded <- sprintf("LOWER(REPLACE(%s, ' ', ''))", engine$text(column))
  known <- tolower(gsub(" ", "", groups, fixed = TRUE))
  # SQL has no portable way to drop zeros, so the usual paddings are listed.
  padded <- lapply(strrep("0", 0:3), function(zeros) {
    sub("([0-9])", paste0(zeros, "\\1"), without_leading_zeros(known))
  })
  is_alike <- sql_in(folded, engine$string(unique(c(known, unlist(padded)))))
  fault <- not_scored("the group differs from a known one only in case, spaces or zeros", engine)
  sql_case(paste("group_name IS NULL AND", is_alike), fault, otherwise = "note")
}

# A row for each group, and then one for no group.
blank_probabilities <- function(fit, n_groups) {
  students <- blank_observations(n_groups + 1, fit$test)
  students$context <- if (n_groups > 0) list(group = c(seq_len(n_groups), NA))
  score_students(fit, students)
}
