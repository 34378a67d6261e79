# The classes of a GDINA fit.

# The EAP `classes`, with a row of NA in the place of each student whom GDINA dropped, and the
# `nameless` rows, whose ids went with them.
gdina_classes <- function(fit, arg, call) {
  check_gdina(fit, arg, call)
  eap <- GDINA::personparm(fit, "EAP")
  dropped <- unname(GDINA::extract(fit, "del.ind"))
  numbers <- as.character(seq_len(nrow(eap) + length(dropped)))
  kept <- setdiff(seq_along(numbers), dropped)
  ids <- rownames(GDINA::extract(fit, "dat"))
  # A tibble numbers the rows that are left afresh, so those numbers are no ids.
  if (is.null(ids) || is_counting(ids)) {
    ids <- numbers[kept]
  }
  is_numbered <- all(ids %in% numbers)
  ids <- c(ids, if (is_numbered) setdiff(numbers, ids) else sprintf("row %d", dropped))
  classes <- rbind(eap, matrix(NA, length(dropped), ncol(eap)))
  dimnames(classes) <- list(ids, colnames(gdina_q(fit)) %||% colnames(eap))
  classes <- classes[order(c(kept, dropped)), , drop = FALSE]
  list(classes = classes, nameless = if (!is_numbered) dropped)
}
