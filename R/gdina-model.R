# The model of a GDINA fit.

# The parts that as_calibration() needs, in the order of the GDINA fit's own items and skills.
gdina_calibration <- function(fit, call) {
  check_gdina(fit, "calibration", call)
  part <- function(what) GDINA::extract(fit, what)
  q <- gdina_q(fit)
  rownames(q) <- colnames(part("dat")) %||% rownames(q)
  profiles <- part("attributepattern")
  by_profile <- pmin(pmax(part("LCprob.parm"), 0), 1)
  # A cell that none of its profiles reaches has no students, so any probability will do.
  success <- matrix(0.5, sum(2^rowSums(q)))
  for (item in seq_len(nrow(q))) {
    success[profile_cells(q, item, profiles)] <- by_profile[item, ]
  }
  list(
    method = gdina_method(fit),
    q = q,
    profiles = profiles,
    model = list(success = success, shares = matrix(part("att.prior"))),
    df = as.integer(part("npar")),
    converged = !isFALSE(part("convergence")),
    iterations = as.integer(part("nitr"))
  )
}

# Every model that is not one of ours, and every mixture of models, is a special case of G-DINA.
gdina_method <- function(fit) {
  models <- tolower(unique(GDINA::extract(fit, "models")))
  is_ours <- length(models) == 1 && models %in% c("dina", "dino", "acdm") &&
    all(GDINA::extract(fit, "linkfunc") == "identity")
  if (is_ours) models else "gdina"
}
