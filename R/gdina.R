# Fits of the GDINA package.

check_gdina <- function(fit, arg, call) {
  rlang::check_installed("GDINA", "to read its fits.", call = call)
  part <- function(what) GDINA::extract(fit, what)
  problem <- if (part("ngroup") > 1) {
    "has several groups"
  } else if (!part("sequential") && max(part("dat"), na.rm = TRUE) > 1) {
    "has polytomous responses without a sequential model"
  } else if (max(part("Q")) > 1) {
    "has polytomous skills"
  } else if (any(part("models") %in% c("MSDINA", "BUGDINO", "SISM"))) {
    "has several strategies for an item, or misconceptions for skills"
  }
  if (!is.null(problem)) {
    abort_dualqnet(
      c(
        "{.arg {arg}} is a GDINA fit that {problem}.",
        i = "dualqnet takes fits to one group, with skills that are 0 or 1, and items that are
             scored 0 or 1 or in sequential steps."
      ),
      "gdina", call
    )
  }
}

# GDINA's accessor renames the skills to A1, A2 and so on.
gdina_q <- function(fit) {
  q <- as.matrix(fit$options$Q)
  if (GDINA::extract(fit, "sequential")) q[, -(1:2), drop = FALSE] else q
}
