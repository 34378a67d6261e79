# The words for a student's result on a skill, which reports and plots share.

status_labels <- c(
  yes = "Mastered", unsure = "Uncertain", no = "Not yet mastered",
  untested = "Not tested this time", none = "Not assessed"
)

# The kinds that a key to these results lists.
status_kinds <- function(status) {
  intersect(names(status_labels), c("yes", "unsure", "no", status))
}

# With their cuts, so that nobody takes "mastered" for a class of predict() or for a mastery rate.
# A method without probabilities has no `threshold`.
cut_labels <- function(threshold) {
  if (is.null(threshold)) {
    return(status_labels)
  }
  cuts <- paste0(" (", percent(c(threshold, 1 - threshold)), " chance or ", c("more)", "less)"))
  replace(status_labels, c("yes", "no"), paste0(status_labels[c("yes", "no")], cuts))
}

# For a few students, by skill: the `status`, and `why` it is not that of `prob`, or NA.
student_status <- function(fit, observations, prob, threshold) {
  responses <- response_matrix(observations)
  answered <- unname((!is.na(responses)) %*% fit$test$q)
  right <- unname(replace(responses, is.na(responses), 0L) %*% fit$test$q)
  status <- mastery_status(unname(prob), threshold)
  # A probability also draws on other skills and other students, and must not overrule the answers.
  why <- array(NA_character_, dim(status))
  why[status == "yes" & right == 0] <- "all_wrong"
  why[status == "no" & right == answered] <- "all_right"
  why[answered == 0] <- "unanswered"
  if (!is.null(fit$test$steps)) {
    began <- !is.na(responses[, fit$test$steps$from == 0, drop = FALSE])
    why[answered == 0 & began %*% q_by_item(fit$test) > 0] <- "unreached"
  }
  if (!is.null(observations$labels)) {
    why[!is.na(observations$labels)] <- NA
  }
  status[!is.na(why)] <- "unsure"
  if (has_occasions(fit)) {
    status[why %in% "unanswered"] <- "untested"
  }
  list(status = hide_unassessed(status, fit, "none"), why = hide_unassessed(why, fit, "unassessed"))
}

untested_reasons <- c("unanswered", "unreached")

status_reasons <- c(
  all_wrong = "every answer on it was wrong",
  all_right = "every answer on it was right",
  unanswered = "no question on it was answered",
  unreached = "no answer came as far as the part that needs it",
  unassessed = "there is no result for it"
)

# Judged as shown, in whole percents, so that "80%" is never called uncertain.
mastery_status <- function(prob, threshold) {
  prob <- round(prob, 2)
  ifelse(prob >= threshold, "yes", ifelse(prob + threshold <= 1, "no", "unsure"))
}

has_chances <- function(fit) {
  !inherits(fit, "dualqnet_npc")
}
