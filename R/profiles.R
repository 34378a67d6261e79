# Choosing and naming profiles.

classify <- function(prob, prerequisites) {
  class <- run_job(rust_classify(prob, prerequisites), "Classifying", call = NULL)
  dimnames(class) <- dimnames(prob)
  class
}

name_held <- function(held, skills, separator = ", ", none = "(none)") {
  name <- function(row) paste(skills[held[row, ] == 1], collapse = separator)
  names <- vapply(seq_len(nrow(held)), name, "")
  replace(names, rowSums(held) == 0, none)
}

paste_rows <- function(cells) {
  do.call(paste0, lapply(seq_len(ncol(cells)), function(j) cells[, j]))
}

# A profile goes by its digits.
profile_names <- paste_rows
