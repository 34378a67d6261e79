#' Summarise a fit
#'
#' `print()` says what was fitted, the estimated share of students with each skill, and the
#' expected accuracy. `summary()` adds intervals, the commonest profiles, statistics for each
#' item and a measure of fit, and points out what needs a second look. What cannot be computed is
#' `NA`, and a note says why.
#'
#' @param x,object A fit from this package.
#' @param ... Not used.
#'
#' @section Skills:
#' A skill's mastery `rate` is the mean of the students' probabilities. It has no cut, so it is not
#' the share whom [predict()][predict.dualqnet_fit] classes as masters (above 0.5), nor the share
#' whom [skill_report()] marks as mastered (from 0.8, by default). `lower` and `upper` bound
#' the share of *these* students who have mastered it, with 95% posterior probability. `accuracy`
#' is the expected share of students whom the fit classifies rightly on the skill; below 0.8 the
#' skill is pointed out. All include the uncertainty of the item parameters, so only [dualqnet()]
#' and the Bayesian model of [fit_cdm()] have them.
#'
#' `consistency`, in `tidy()` and `glance()`, estimates how often two tests like this one would
#' classify a student alike. It is the mean of `p^2 + (1 - p)^2` (Wang et al., 2015) over the same
#' probabilities that give `accuracy`, so it too allows for misfit. It is not given for whole
#' profiles, because that allowance is made skill by skill.
#'
#' A skill on which the fit has no evidence is [not assessed][predict.dualqnet_fit], and all of
#' these are `NA`. If only a given `calibration` assesses a skill, its accuracy is the one that
#' this calibration expects, and it has no interval.
#'
#' Two skills that exactly the same items need cannot be told apart. A skill that is never needed
#' without some other skill is hard to see in students who lack that one. Both are noted.
#'
#' @section Groups and occasions:
#' A student with rows on several occasions counts once, and an item that nobody answered on an
#' occasion is not missing there. Rates are shown for each occasion, and for the lowest, the median
#' and the highest group on its latest occasion. A star marks a rate that is *inferred*: fewer than
#' half of its students answered an item on the skill, so it rests on the other skills, groups and
#' occasions. `tidy(fit, "rates")` has every group on every occasion.
#'
#' @section Items:
#' `guess` is the chance of a right answer with none of the item's skills, `slip` that of a wrong
#' one with all of them, and `discrimination` is `1 - slip - guess`. They come from the fit's
#' diagnostic model, whose constraints can hide a faulty item. So items are judged by `rest_cor`,
#' the correlation with the total of the other items. With missing answers, that total is the
#' student's mean lead over the group on the other items that they answered.
#'
#' The notes allow for the numbers of students and of items, and need 10 answers to an item.
#' * It *may be miskeyed* if `rest_cor` is below -0.1, and either the item would be far more like
#'   the others in correlation and difficulty if it were reversed (the log likelihood ratio exceeds
#'   the log of the number of items by 0.5), or `rest_cor` is significantly negative at 1%. So may
#'   an item with a negative `rest_cor` whose correlation with the items that share a skill with it
#'   is below -0.1, and significantly negative.
#' * It *measures little* if `rest_cor` is below 0.15, and significantly below a sound item's 0.3
#'   at 5%.
#'
#' The tests have a Bonferroni correction, and suspected items are reversed in the total that judges
#' the others. Neither note is given to an item whose correlation with the items that share a skill
#' with it is 0.15 or more, as happens among loosely related skills.
#'
#' An item that is shared with an `anchor` *has drifted* if it is now at least 0.8 logits harder or
#' easier for students with the same skills, and significantly so at 5%. It is measured as in
#' [check_dif()], against the other shared items, of which there must be three, and allows for what
#' the anchor was unsure of. So a class that is weak throughout is not drift.
#'
#' Apart from guess and slip, these statistics describe the rows as they are: all groups and
#' occasions together, without sampling weights.
#'
#' @section Doubts:
#' A Bayesian fit questions its own assumptions: see [bayes_calibration]. `print()` and `summary()`
#' say when the data doubt
#' * the Q-matrix: some entry is wrong with a probability above 0.8;
#' * the hierarchy: over 5% of the students hold some skill without its prerequisites;
#' * the known labels: over 15% of some skill's labels are wrong.
#'
#' `summary()` also notes when answers depend on general ability beyond the skills.
#'
#' @section Fit:
#' The standardised root mean square residual is
#' \deqn{\mathrm{SRMSR} = \sqrt{\frac{1}{P} \sum_{i < j} (r_{ij} - \hat\rho_{ij})^2},}{
#' SRMSR = sqrt(mean((r - rho)^2)),}
#' over the \eqn{P} pairs of items that have a correlation \eqn{r} among the students who
#' answered both. \eqn{\hat\rho}{rho} is the correlation that the model implies at its estimates
#' or posterior means. Where there are too many profiles to list, it comes from 32,768 drawn ones.
#' With groups, occasions or weights, it comes from profiles drawn for the very students who
#' answered the pair, and both correlations are weighted.
#' Values below 0.05 are usually taken as good, but sampling alone adds up to about
#' \eqn{1 / \sqrt{n}}{1 / sqrt(n)} when \eqn{n} students answer each pair. It is `NA` with more than
#' 2,000 items, or where students times squared items pass 500 billion.
#'
#' @return `print()` returns the fit, invisibly. `summary()` returns a list with a print method:
#'   * `skills`, `profiles` (the ten commonest) and `items`: data frames, as from
#'     [tidy()][tidy.dualqnet_fit];
#'   * `by_occasion` and `by_group`: data frames of those rates, or `NULL`;
#'   * `assessed`: whether each skill is;
#'   * `expected_par` and `expected_aar`: the expected shares of whole profiles and of single
#'     skills that are classified rightly;
#'   * `srmsr`;
#'   * `notes`: sentences on what needs a second look, and on why a value is `NA`.
#' @references Maydeu-Olivares, A. (2013). Goodness-of-fit assessment of item response theory
#'   models. *Measurement*, 11(3), 71-101.
#'
#'   Wang, W., Song, L., Chen, P., Meng, Y. and Ding, S. (2015). Attribute-level and pattern-level
#'   classification consistency and accuracy indices for cognitive diagnostic assessment. *Journal
#'   of Educational Measurement*, 52, 457-476.
#' @examples
#' fit <- dualqnet(example_responses, example_q)
#' fit
#' summary(fit)
#' @export
summary.dualqnet_fit <- function(object, ...) {
  rlang::check_dots_empty()
  fit <- open_fit(object)
  skills <- skill_table(fit)
  items <- item_table(fit)
  srmsr <- fit_srmsr(fit)
  accuracy <- expected_accuracy(fit)
  counts <- fit_counts(fit)
  cohorts <- cohort_summary(fit)
  structure(
    list(
      label = fit_label(fit),
      counts = counts,
      n_prerequisites = nrow(fit$test$prerequisites),
      skills = skills,
      by_occasion = cohorts$by_occasion,
      by_group = cohorts$by_group,
      assessed = fit$assessed,
      profiles = profile_table(fit, 10),
      items = with_step_columns(items, fit$test$steps),
      expected_par = accuracy[["par"]],
      expected_aar = accuracy[["aar"]],
      srmsr = srmsr$value,
      notes = as.character(c(
        cohorts$notes,
        weight_sentence(fit),
        anchor_sentence(counts),
        unassessed_sentence(fit),
        inferred_sentence(fit, items),
        item_sentences(items),
        drift_sentence(fit),
        poor_skill_sentence(skills),
        q_sentences(fit$test$q),
        label_sentence(fit),
        doubt_sentences(fit),
        ability_sentence(fit),
        small_class_sentence(fit, counts),
        convergence_sentence(fit),
        network_gap_sentence(fit),
        scorer_sentence(fit),
        na_sentences(fit, srmsr)
      ))
    ),
    class = "dualqnet_summary"
  )
}

item_advice <- c(
  miskeyed = "Check the key: students who did well elsewhere tended to miss",
  weak = "Answers have little to do with the rest of the test, so check the wording of",
  all_wrong = "Everyone was wrong, so there is no correlation for",
  all_right = "Everyone was right, so there is no correlation for",
  unseen = "Nobody answered, so the data say nothing about",
  alone = "The other answers of its students do not vary, so there is no correlation for"
)

# Fewer wrong answers than this are no reason to doubt a key.
fewest_answers <- 10

item_sentences <- function(items, problems = names(item_advice)) {
  sentence <- function(opening, flagged) {
    if (any(flagged)) paste0(opening, " ", quote_names(items$item[flagged]), ".")
  }
  unlist(lapply(problems, function(problem) {
    flagged <- has_problem(items, problem)
    doubts_key <- flagged & problem == "all_wrong" & items$n_answered >= fewest_answers
    c(
      sentence("Everyone was wrong, so there is no correlation; check the key of", doubts_key),
      sentence(item_advice[[problem]], flagged & !doubts_key)
    )
  }))
}

q_sentences <- function(q) {
  twins <- vapply(twin_skills(q), quote_names, "")
  shadows <- shadowed_skills(q)
  c(
    paste0(
      "The Q-matrix cannot tell ", twins, " apart: the same items need them. ",
      "Merge them, or add an item that needs only one.",
      recycle0 = TRUE
    ),
    if (length(shadows) > 0) {
      is_one <- length(shadows) == 1
      paste0(
        quote_names(names(shadows)), if (is_one) " is" else " are", " never tested alone. ",
        if (is_one) "Every" else "For example, every", " item on ", quote_names(names(shadows)[1]),
        " also needs ", quote_names(shadows[[1]]), ", so it is hard to see in students who lack ",
        if (length(shadows[[1]]) == 1) "that." else "any of those."
      )
    }
  )
}

na_sentences <- function(fit, srmsr) {
  reason <- why_no_certainty(fit)
  if (is.null(calibration_of(fit))) {
    return(paste0("Expected accuracy, intervals, guess, slip and SRMSR are NA: ", reason, "."))
  }
  c(
    if (!is.null(reason)) accuracy_sentence(NULL, reason),
    if (!is.null(srmsr$reason)) paste0("SRMSR is NA: ", srmsr$reason, ".")
  )
}
