# The classes of a GDINA fit.

# The EAP classes, with a row of NA in the place of each student whom GDINA dropped.
gdina_classes <- function(fit, arg, call) {
  check_gdina(fit, arg, call)
  eap <- GDINA::personparm(fit, "EAP")
  dropped <- unname(GDINA::extract(fit, "del.ind"))
  n <- nrow(eap) + length(dropped)
  kept <- setdiff(seq_len(n), dropped)
  ids <- as.character(seq_len(n))
  known_ids <- rownames(GDINA::extract(fit, "dat"))
  if (!is.null(known_ids) && !identical(known_ids, ids[kept])) {
    ids <- dropped_ids(n)
    ids[kept] <- known_ids
  }
  skills <- colnames(gdina_q(fit)) %||% colnames(eap)
  classes <- matrix(NA_integer_, n, ncol(eap), dimnames = list(ids, skills))
  classes[kept, ] <- as.integer(eap)
  describe_classes(classes, dropped = dropped)
}

# What a dropped student is called, in each of `n` places.
dropped_ids <- function(n) {
  paste("row", seq_len(n))
}
