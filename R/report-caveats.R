# The report's warnings about the fit as a whole, in words for a teacher or a family.

# Paragraphs for the class page, and for each student's page, which may be handed out alone.
fit_caveats <- function(report) {
  doubts <- report$doubts
  items <- report$items[unique(doubts$entries$item)]
  sentences <- c(
    if (length(items) > 0) {
      paste0(
        "The answers suggest that some questions need other skills than those listed for them: ",
        bold_names(items, 5), "."
      )
    },
    if (length(doubts$hierarchy) > 0) {
      paste0(
        "These results assume that some skills must be learnt before ",
        bold_names(report$skills[doubts$hierarchy]), ", but the answers suggest otherwise."
      )
    },
    if (length(doubts$labels) > 0) {
      paste0(
        "Some results for ", bold_names(report$skills[doubts$labels]), " were entered beforehand ",
        "and are taken as right, but the answers often disagree with them."
      )
    },
    if (report$is_unsettled) "The calculation had not settled, so treat these results as rough."
  )
  element("p", sentences)
}

# `names` must already be HTML.
bold_names <- function(names, most = Inf) {
  shown <- element("b", utils::head(names, most))
  join_words(c(shown, if (length(names) > most) paste(length(names) - most, "more")))
}

skill_caveat <- function(report) {
  if (is.null(report$accuracy)) {
    return(element("p", "This method does not say how often it is right, and may sound too sure."))
  }
  poor <- report$skills[which(report$accuracy < poor_accuracy)]
  if (length(poor) > 0) {
    element("p", paste0(
      "This test says little about ", bold_names(poor),
      ". Check with more questions before acting on those results."
    ))
  }
}

key_caveat <- function(report) {
  if (any(report$miskeyed)) {
    element("p", paste0(
      "Check the answer key of ", bold_names(report$items[report$miskeyed]),
      ": students who did well on the other questions were more often marked wrong there."
    ))
  }
}
