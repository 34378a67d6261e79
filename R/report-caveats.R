# What qualifies a report's results, and how to read them, in words for a teacher or a family.

# It follows the name of a skill that is measured poorly.
poor_mark <- "&dagger;"

# For every page with a result, since any may be handed out alone.
fit_caveats <- function(report) {
  doubts <- report$doubts
  items <- report$items[unique(doubts$entries$item)]
  sentences <- c(
    skill_caveat(report),
    key_caveat(report),
    if (length(items) > 0) {
      paste0(
        "The answers suggest that some questions need other skills than those listed for them: ",
        bold_names(items, 5), "."
      )
    },
    if (length(doubts$hierarchy) > 0) {
      paste0(
        "These results assume that some skills must be learnt before ",
        bold_names(report$skill_names[doubts$hierarchy], 5), ", but the answers suggest otherwise."
      )
    },
    if (length(doubts$labels) > 0) {
      paste0(
        "Some results for ", bold_names(report$skill_names[doubts$labels], 5), " were entered ",
        "beforehand and are taken as right, but the answers often disagree with them."
      )
    },
    if (length(report$drifted) > 0) {
      paste0(
        "Some questions have become harder or easier since the test that set the standard: ",
        bold_names(report$items[report$drifted], 5), "."
      )
    },
    if (report$is_unlinked) {
      "No question was set twice, so an easier or a harder test may pass for a change in skill."
    },
    if (report$is_unsettled) "The calculation had not settled, so treat these results as rough."
  )
  if (length(sentences) > 0) {
    element("aside", glued(element("p", c(element("b", "Read with care"), sentences))))
  }
}

skill_caveat <- function(report) {
  if (!report$knows_accuracy) {
    "This method does not say how often it is right, and may sound too sure."
  } else if (any(report$poor)) {
    paste0(
      "This test says little about ", bold_names(report$skill_names[report$poor], 3), " (marked ",
      poor_mark, "). Check with more questions before acting on those results."
    )
  }
}

key_caveat <- function(report) {
  if (any(report$miskeyed)) {
    paste0(
      "The answer key of ", bold_names(report$items[report$miskeyed], 8), " may be wrong: ",
      "students who did well on the other questions were more often marked wrong there."
    )
  }
}

reading_guide <- function(report) {
  meaning <- if (is.null(report$threshold)) {
    "Each skill is marked by the closest match to the answers, without a measure of doubt."
  } else {
    paste0(
      "<b>Mastered</b> means that the answers give at least ", percent(report$threshold),
      " chance of having the skill, and <b>not yet mastered</b> at most ",
      percent(1 - report$threshold), ". <b>Uncertain</b> means that this test cannot tell: ",
      "a few more questions would help."
    )
  }
  element("p", paste(c(
    meaning,
    if (!all(report$assessed)) "<b>Not assessed</b> means that there is no result either way.",
    "A question can need several skills, so a wrong answer may be due to another one.",
    if (report$uses_groups) "Where the answers leave doubt, a result leans towards the class's.",
    if (report$has_occasions) {
      paste(
        "These are estimates, not grades. Each draws on all of a student's tests, so an earlier",
        "one can change when a test is added."
      )
    } else {
      "These are estimates from one test, not grades."
    }
  ), collapse = " "))
}

share_guide <- function(report) {
  paste0(
    "An <b>estimated share</b> counts every student by their chance of having the skill, so it is ",
    "not the share who are marked as mastered.",
    if (report$weighted) " It does not use the sampling weights."
  )
}
