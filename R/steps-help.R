#' Items with partial credit
#'
#' An item that is scored 0, 1, 2 and so on is a run of *steps*, as in the sequential G-DINA model.
#' A student tries a step only after passing the one before, and their score is that of the last
#' step passed. Each step has its own parameters, under the model that you fit. This suits marks
#' that build on each other. If the parts of a question are marked apart, make each an item.
#'
#' @section Declaring the scores:
#' A score above 1 is refused until you declare it, since it could be a code. There are two ways.
#'
#' * **`max_score`**, with an ordinary Q-matrix. Every step then needs all of its item's skills.
#'   There is a step to each score that some student got. So an item marked only 0 or 2 has one
#'   step, and `max_score = 2` changes nothing for an item on which nobody got 2. With a
#'   `calibration` or an `anchor` that was marked in the same way, the steps are those of that fit.
#' * **A Q-matrix with a row per step**, which gives each step its own skills. It has a column
#'   `item`, and a column `step`, `cat` or `category` with the score that the step earns. That is
#'   the form of `GDINA::GDINA(sequential = TRUE)`, where items 1, 2, ... are the columns of the
#'   responses. A score that has no step is refused, unless `max_score` allows it.
#'
#' Scores are whole numbers, up to 100: double them for half marks. In new data, a score that has
#' no step counts as the nearest one below it that has. Each step counts as an item in the limits.
#'
#' @section Results:
#' A step is known by the score that it earns.
#'
#' * Tables of items have a row per step, and a column `step`. Plots and messages write
#'   `Q3 (step 2)`. A step's `n_answered`, `p_right`, `guess` and `slip` are among the students who
#'   reached it. Its `rest_cor` is that of getting at least its score, with the other items.
#' * `fitted()` and `predict(type = "response")` give the expected score, and `residuals()`,
#'   `simulate()` and [skill_report()] use your own scores. [next_item()] chooses whole items.
#'   An item is answered or missing as a whole.
#' * [check_fit()] compares two steps among the students who reached both, and counts a student's
#'   answers by step. M2 uses the shares who got at least each score.
#' * [check_q()] checks each step's skills, and suggests a Q-matrix with a row per step.
#'
#' @references
#' Ma, W. and de la Torre, J. (2016). A sequential cognitive diagnosis model for polytomous
#' responses. *British Journal of Mathematical and Statistical Psychology*, 69, 253-275.
#' @examples
#' set.seed(1)
#' marks <- simulate_cdm(100, example_q, max_score = c(item01 = 2, item02 = 3))$responses
#' fit <- fit_cdm(marks, example_q, max_score = c(item01 = 2, item02 = 3))
#' head(tidy(fit, "items"))
#'
#' # Steps with skills of their own
#' q <- data.frame(
#'   item = c("Q1", "Q2", "Q3", "Q3", "Q4", "Q4"),
#'   step = c(1, 1, 1, 2, 1, 2),
#'   add = c(1, 0, 1, 0, 0, 1),
#'   simplify = c(0, 1, 0, 1, 1, 1)
#' )
#' coef(fit_cdm(simulate_cdm(100, q)$responses, q), "guess_slip")
#' @name partial_credit
NULL
