# Signs that a typed skill is not what was meant. These are rules of thumb, so they change nothing.

mention_doubtful_skills <- function(q, sep) {
  skills <- colnames(q)
  doubts <- c(
    misspelling_doubts(q),
    if (!is.null(sep)) {
      sprintf("%s may be several skills, or a part of one. Check `sep`.",
              describe_tags(q, which(is_badly_split(skills))))
    },
    sprintf("%s may mean no skill.", describe_tags(q, which(tolower(skills) %in% c("none", "na")))),
    # A reader wraps the end of a row with unquoted commas into a row of its own.
    sprintf("%s is both a skill and an item.",
            describe_tags(q, which(skills %in% rownames(q) & grepl("[[:alpha:]]{2}", skills))))
  )
  if (length(doubts) > 0) {
    shown <- sprintf("{doubts[%d]}", seq_len(min(length(doubts), 8)))
    warn_dualqnet(
      c(
        "{length(doubts)} skill{?s} may not be as you meant.",
        rlang::set_names(shown, rep("x", length(shown))),
        i = "Each stays a skill of its own: correct the table if it is wrong."
      ),
      "doubtful_skill"
    )
  }
}

describe_tags <- function(q, skills) {
  vapply(skills, function(skill) {
    items <- rownames(q)[q[, skill] == 1]
    paste0(quote_names(colnames(q)[skill]), ", in ", quote_names(items, 3), ",")
  }, "")
}

misspelling_doubts <- function(q) {
  counts <- colSums(q)
  rank <- rank(-counts, ties.method = "first")
  edits <- utils::adist(fold_text(colnames(q)))
  pairs <- which(edits <= 2 & outer(rank, rank, `>`), arr.ind = TRUE)
  names <- tolower(colnames(q))
  is_slip <- is_misspelling(names[pairs[, 1]], names[pairs[, 2]], edits[pairs], counts[pairs[, 1]])
  pairs <- pairs[is_slip, , drop = FALSE]
  meant <- vapply(colnames(q)[pairs[, 2]], quote_names, "")
  sprintf("%s may be %s, misspelt.", describe_tags(q, pairs[, 1]), meant)
}

# Whether `rare`, which `n_items` have, could be a slip for `common`. Short words are often close,
# and so are the members of a series, such as "level 2", "part B" and "algebra II".
is_misspelling <- function(rare, common, edits, n_items) {
  stem <- function(x) gsub("[0-9]+|\\b([a-z]|[ivx]+)\\b| ", "", x, perl = TRUE)
  sorted <- function(x) vapply(strsplit(x, ""), function(x) paste(sort(x), collapse = ""), "")
  is_series <- stem(rare) == stem(common) | grepl("[0-9]", rare) & grepl("[0-9]", common)
  shorter <- pmin(nchar(rare), nchar(common))
  longer <- pmax(nchar(rare), nchar(common))
  is_close <- edits == 1 & (shorter >= 4 | longer > shorter) | sorted(rare) == sorted(common) |
    shorter >= 7 & n_items <= 2
  !is_series & longer >= 3 & is_close
}

# It holds another separator or half a pair of brackets, or is made of other skills.
is_badly_split <- function(skills) {
  count <- function(pattern) nchar(skills) - nchar(gsub(pattern, "", skills))
  is_made_of <- function(pattern) {
    parts <- lapply(strsplit(tolower(skills), pattern), fold_text)
    lengths(parts) > 1 & vapply(parts, function(x) all(x %in% fold_text(skills)), NA)
  }
  grepl("[,;|]", skills) | count("[([]") != count("[])]") |
    is_made_of("[/+&.]| and ") | is_made_of(" ")
}
