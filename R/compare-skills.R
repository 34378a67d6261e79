# `classes` without the skills on which one of the `deciding` tables has no class for any student.
drop_unassessed <- function(classes, deciding = names(classes)) {
  has_class <- function(table) colSums(!is.na(table)) > 0
  kept <- Reduce(`&`, lapply(classes[deciding], has_class))
  # With no skill left, it is the students who cannot be compared.
  if (all(kept) || !any(kept)) {
    return(classes)
  }
  cli::cli_inform(
    "Leaving out {sum(!kept)} skill{?s} not assessed on every side:
     {quote_names(colnames(classes[[1]])[!kept])}.",
    class = c("dualqnet_message_not_assessed", "dualqnet_message_left_out")
  )
  lapply(classes, function(table) table[, kept, drop = FALSE])
}
