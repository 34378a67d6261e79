# The classes of a GDINA fit.

# The EAP classes, with a row of NA in the place of each student whom GDINA dropped. Their ids went
# with them, and are NA unless the rows were numbered.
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
  ids <- c(ids, if (all(ids %in% numbers)) setdiff(numbers, ids) else rep(NA, length(dropped)))
  classes <- rbind(eap, matrix(NA, length(dropped), ncol(eap)))
  dimnames(classes) <- list(ids, colnames(gdina_q(fit)) %||% colnames(eap))
  classes[order(c(kept, dropped)), , drop = FALSE]
}
