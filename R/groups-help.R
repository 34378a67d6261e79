#' Groups, occasions, weights and anchors
#'
#' [dualqnet()] and [fit_cdm()] follow classes and their growth. `group`, `time` and `weights` name
#' columns of the responses, as `id` does, and `anchor` is an earlier fit. They combine with each
#' other and with a hierarchy. Maximum likelihood takes only `group` and `weights`.
#'
#' @section Groups:
#' The items are common to all groups, and each group has its own mastery. Groups are drawn towards
#' each other by as much as the data say: fully where they do not differ, and hardly where they are
#' large and unlike. A group may have one student. Read the groups' rates from
#' `tidy(fit, "rates")`. Averaging the students of a fit *without* `group` understates every gap.
#' [check_dif()] finds items that work differently in a group.
#'
#' A student's group is evidence about them, so two students with the same answers can get
#' different results. That makes results right more often. Where it would be unfair, as in marks
#' that count, score the students without their group: `predict(fit, newdata)` with that column
#' left out. A student of a new group, or of none, is scored as one of all the fitted students.
#'
#' Every fitted student needs a group. Names that differ only in case, spaces or leading zeros, as
#' `"7a"` and `"7 A"` do, are refused.
#'
#' @section Occasions:
#' With `time`, a row is a student on an occasion, and `id` says which rows are one student's.
#' Ids that differ only in case, spaces or leading zeros are refused, here and in [answer_log()].
#' Students may miss occasions, join late and change groups. Items may differ between occasions:
#' give each item one column, which is `NA` where it was not set.
#'
#' Between two occasions a skill may be learnt or forgotten, at rates that are estimated for each
#' skill, occasion and group and are pooled in the same way. Only the order of the occasions counts,
#' not the time between them. If no item is set twice, an easier test looks much like a class that
#' has learnt, and only the belief that few students forget tells them apart. So repeat a few items,
#' or use an anchor.
#'
#' All of a student's occasions inform each, the later ones too. For the estimate from the past
#' alone, leave the later rows out: `predict(fit, data[data$time <= 2, ])`. New rows must be on the
#' fit's occasions. Without the `time` column, each is scored by itself, as on any occasion.
#'
#' `time` holds numbers, dates or a factor, whose levels give the order. Text is refused unless it
#' is all numbers or all dates such as `"2027-01-31"`. Since [factor()] sorts its levels unasked,
#' levels in alphabetical order are refused too, unless they are numbered in that order or are the
#' terms of a school year. [ordered()] is always taken at its word.
#'
#' @section Weights:
#' Sampling weights act on the estimates and on every mastery rate. Their scale changes nothing:
#' within each group they are scaled to sum to Kish's effective number of students. A student of
#' weight 0 is scored, and counts for nothing. For maximum likelihood, see [fit_cdm()].
#'
#' @section Intervals:
#' A rate is the (weighted) share of *these* students who hold the skill, and its interval is for
#' not knowing which of them do. It does not add the error of sampling them from a population.
#' Where nobody was tested on a skill on some occasion, the rate rests on assumptions alone. It has
#' no interval, and neither have the transitions to and from it.
#'
#' @section Anchors:
#' One class alone cannot tell an easy test from strong students, so a weak class can come out as
#' mostly masters. With `anchor = earlier_fit`, the items that the two tests share keep what the
#' earlier fit learnt, with its uncertainty and its allowance for misfit. The other items and these
#' students' mastery are learnt afresh. "Mastered" then means the same in both fits. Share a few
#' items of each skill: a skill with none is not anchored.
#'
#' Items and skills pair by name, and a shared item must need the same skills in both. New answers
#' never move a shared item, so the anchor should be the larger or the more typical sample.
#' `print()` and [summary()][summary.dualqnet_fit] point out a shared item that has drifted.
#'
#' @section Limits:
#' 200 occasions. Groups times occasions times skills may be at most 250,000.
#'
#' @seealso `vignette("school-year", "dualqnet")`, which follows four classes to their reports.
#' @references Kish, L. (1965). *Survey Sampling*. Wiley.
#' @examples
#' marks <- data.frame(class = rep(c("7A", "7B", "7C"), 20), example_responses)
#' fit <- dualqnet(marks, example_q, group = "class")
#' tidy(fit, "rates")
#'
#' # The weakest students take part of the test, and are judged by the same standard
#' weakest <- example_responses[order(rowSums(example_responses))[1:15], 1:12]
#' tidy(dualqnet(weakest, example_q[1:12, ], anchor = fit), "skills")
#' @name dualqnet_groups
NULL
