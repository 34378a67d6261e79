#' Find items that work differently in a group
#'
#' An item shows differential item functioning (DIF) if students with the same skills find it harder
#' in one group than in another. Groups may differ in mastery as much as they like: that is not DIF.
#' A flag says that the item needs a second look, and not that it is unfair.
#'
#' @section Method:
#' Each answer is held against its chance under the fit's model, given the student's group and all
#' their other answers, on any occasion. From these, each group gets a shift in the logit of the
#' item's chances. The item's guess and slip may move too, so that an error in them does not pass
#' for a difference between a weak group and a strong one.
#'
#' A group's `effect` is its shift less the mean of the other groups' shifts, leaving out any that
#' stand far from the rest. No model catches all that sets groups apart, so what is typical of the
#' group's items is taken out as well, if it shares four or more with other groups. So the effect is
#' relative to the rest of the test, and a bias that most items share cannot be seen. An effect of
#' -1 takes a chance of 80% down to 60%.
#'
#' `p_value` allows for how many comparisons were made (Bonferroni). A flag needs one of at most
#' 0.05, and an effect of at least 0.6 in size. Intervals are for one comparison at a time. Groups
#' need some hundreds of students for an effect of 1 to be found, so among classes no flag is no
#' assurance: fit by a broader `group`, such as language or sex.
#'
#' An item that needs a skill which the Q-matrix leaves out shows DIF between groups that differ in
#' that skill, so run [check_q()] too.
#'
#' Sampling weights count, and uneven ones widen the intervals. Each step of an item with
#' [partial credit][partial_credit] is checked among those who reached it. There may be up to 50
#' million answers.
#'
#' @param fit A fit from [dualqnet()] or [fit_cdm()] with a `group`.
#' @param x,object The result of `check_dif()`.
#' @param ... Not used.
#' @return An object of class `dualqnet_dif_check`. `tidy()` gives a row for each `item` and `group`
#'   that answered it, if another group did too: `n_answered`, the `effect` in logits (above 0 is
#'   easier for the group), its `std.error` and 95% interval `lower` and `upper`, the `p_value` and
#'   the `flag`. With two groups, each row mirrors the other's.
#'
#'   `plot()` and `autoplot()` give a ggplot of the effects, for at most the 60 most marked items.
#' @examples
#' set.seed(1)
#' sim <- simulate_cdm(600, example_q)
#' students <- data.frame(language = c("first", "second"), sim$responses)
#' # Half of those who learn in a second language misread the third item.
#' students[seq(2, 600, 4), 4] <- 0
#' checked <- check_dif(fit_cdm(students, example_q, "gdina", group = "language"))
#' checked
#' plot(checked)
#' @export
check_dif <- function(fit) {
  call <- rlang::current_env()
  if (!inherits(fit, "dualqnet_fit")) {
    abort_argument(fit, "a fit from `dualqnet()` or `fit_cdm()`", "fit", call)
  }
  fit <- open_fit(fit)
  calibration <- require_calibration(fit, call)
  check_comparable(fit, call)
  found <- run_job(rust_check_dif(calibration$model, fit$observations), "Comparing groups", call)
  if (length(found$item) == 0) {
    abort_dualqnet("No item was answered in two groups, so there is none to compare.", "group")
  }
  groups <- fit$blueprint$context$groups
  # Two groups make one comparison between them.
  n_comparisons <- length(found$item) - sum(tabulate(found$item) == 2)
  effects <- data.frame(
    item = rownames(fit$test$q)[found$item], group = groups[found$group],
    judged_effects(found, n_comparisons, least_dif)
  )
  rows <- order(found$item, group_order(groups)[found$group])
  structure(
    list(effects = `rownames<-`(effects[rows, ], NULL), steps = fit$test$steps),
    class = "dualqnet_dif_check"
  )
}

# A smaller effect, in logits, is a trifle.
least_dif <- 0.6
most_compared_answers <- 5e7

check_comparable <- function(fit, call) {
  check_has_students(fit$prob, call)
  if (cohort_shape(fit$blueprint)[["groups"]] < 2) {
    abort_dualqnet(
      c(
        "This fit has no groups to compare.",
        i = "Fit it again, with {.arg group} naming a column that has two or more."
      ),
      "group", call
    )
  }
  check_size(
    sum(as.double(count_answers(fit$observations))), most_compared_answers,
    "The number of answers", "Check a fit to a sample of the students.", call
  )
}

# For the effects that Rust has `found`.
judged_effects <- function(found, n_comparisons, least) {
  p_value <- pmin(1, 2 * n_comparisons * stats::pnorm(-abs(found$effect) / found$se))
  margin <- stats::qnorm(0.975) * found$se
  data.frame(
    n_answered = found$n_answered, effect = found$effect, std.error = found$se,
    lower = found$effect - margin, upper = found$effect + margin,
    p_value, flag = p_value <= 0.05 & abs(found$effect) >= least
  )
}

#' @rdname check_dif
#' @export
tidy.dualqnet_dif_check <- function(x, ...) {
  rlang::check_dots_empty()
  with_step_columns(x$effects, x$steps)
}

# With two groups, the second's effects say it all. Returns the `effects`, and what they are
# measured `against`.
distinct_effects <- function(effects) {
  groups <- as_text(unique(effects$group))
  effects$group <- as_text(effects$group)
  if (length(groups) > 2) {
    return(list(effects = effects, against = "the other groups"))
  }
  list(effects = effects[effects$group == groups[2], ], against = quote_names(groups[1]))
}

most_printed_effects <- 10

#' @export
print.dualqnet_dif_check <- function(x, ...) {
  check_print_dots(...)
  distinct <- distinct_effects(x$effects)
  effects <- distinct$effects
  noun <- if (is.null(x$steps)) "item" else "step"
  writeLines(c(
    paste0(
      "Check of ", count_of(length(unique(effects$item)), noun), " in ",
      count_of(length(unique(x$effects$group)), "group"), ", for students with the same skills"
    ),
    "",
    if (any(effects$flag)) {
      flagged_effect_lines(effects, noun, distinct$against)
    } else {
      paste("No", noun, "is flagged.")
    },
    wrap(sensitivity_sentence(effects))
  ))
  invisible(x)
}

flagged_effect_lines <- function(effects, noun, against) {
  shown <- worst_flagged(effects, abs(effects$effect) / effects$std.error, most_printed_effects)
  n_items <- length(unique(effects$item[effects$flag]))
  more <- sum(effects$flag) - nrow(shown)
  ends <- sign(shown$effect) * cbind(shown$lower, shown$upper)
  c(
    wrap(paste0(
      count_of(n_items, noun), if (n_items == 1) " works" else " work",
      " differently, compared with ", against, ":"
    )),
    table_lines(left = 1:3, list(
      item = shown$item, group = shown$group,
      `finds it` = ifelse(shown$effect > 0, "easier", "harder"),
      `by logits` = decimals(abs(shown$effect), 1),
      `95% interval` = paste(
        decimals(pmin(ends[, 1], ends[, 2]), 1), "to", decimals(pmax(ends[, 1], ends[, 2]), 1)
      )
    )),
    if (more > 0) paste0("  and ", format(more, big.mark = ","), " more: see tidy()."),
    "",
    wrap("Read them for wording, context or teaching that sets the group apart.")
  )
}

sensitivity_sentence <- function(effects) {
  needed <- -stats::qnorm(0.025 / nrow(effects)) * stats::median(effects$std.error)
  if (needed > 1) {
    paste0(
      "The groups are small, so effects below about ", decimals(needed, 1),
      " logits would mostly be missed."
    )
  }
}
