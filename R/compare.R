#' Compare methods side by side
#'
#' Sets several classifications of the same students next to each other: how often each pair
#' agrees, how many students each credits with each skill, and on whom they differ. Agreement is
#' not accuracy, since two methods can share a mistake. Accuracy is reported when `truth` is given.
#'
#' The rates are those of [agreement()]. All of them use the same students: those who have a class
#' from every method and, for accuracy, a known truth. A skill that some method has
#' [not assessed][predict.dualqnet_fit] is left out, with a message.
#'
#' @inheritSection agreement Lining up
#' @param ... Two or more classifications, or one with `truth`, each with a name of its own. Each
#'   is a fit from this package, a fit from `GDINA::GDINA()`, or a 0/1 matrix or data frame with a
#'   row per student and a column per skill. A variable passed without a name gives its own.
#' @param truth The students' true skills as a 0/1 matrix or data frame, or `NULL` if unknown.
#' @return `compare_methods()` gives a list of class `dualqnet_comparison`. `tidy()` gives the data
#'   frame that `type` names:
#'   * `"agreement"`: for each pair, `method`, `other`, `aar`, `par`, and `par_k_minus_1`, the share
#'     of students on whom they differ in at most one skill, which Tao et al. call PAR(K - 1).
#'   * `"mastery"`: `method`, `skill` and `rate`, the share of students classed as masters. The
#'     truth is listed as one more method.
#'   * `"accuracy"`: `method`, and its `aar`, `par` and `par_k_minus_1` against `truth`.
#'   * `"disagreements"`: a row for each `student` and `skill` on which the methods differ, with a
#'     column of classes for each method and for the truth.
#'
#'   `plot()` and `autoplot()` give a ggplot of the mastery rates or of the agreement between pairs.
#' @inherit coef.dualqnet_cdm references
#' @examples
#' comparison <- compare_methods(
#'   gdina = fit_cdm(example_responses, example_q, model = "gdina"),
#'   dina = fit_cdm(example_responses, example_q, model = "dina"),
#'   gnpc = fit_npc(example_responses, example_q),
#'   truth = example_mastery
#' )
#' comparison
#' head(tidy(comparison, "disagreements"))
#' plot(comparison)
#' @export
compare_methods <- function(..., truth = NULL) {
  call <- rlang::current_env()
  sources <- name_methods(rlang::enquos(...), call)
  if (length(sources) + (!is.null(truth)) < 2) {
    abort_dualqnet("There must be two methods to compare, or one and {.arg truth}.", "argument")
  }
  methods <- names(sources)
  sources$truth <- truth
  lined_up <- line_up_classes(sources, call)
  classes <- drop_unassessed(lined_up, methods)
  known <- classified_by_all(classes[methods], call)
  classes <- lapply(classes, function(table) table[known, , drop = FALSE])
  structure(
    list(
      methods = methods,
      students = rownames(classes[[1]]),
      left_out = names(known)[!known],
      not_assessed = setdiff(colnames(lined_up[[1]]), colnames(classes[[1]])),
      agreement = pairwise_agreement(classes[methods]),
      mastery = mastery_by_method(classes),
      accuracy = if (!is.null(truth)) accuracy_by_method(classes, methods, call),
      disagreements = list_disagreements(classes, methods)
    ),
    class = "dualqnet_comparison"
  )
}

name_methods <- function(quosures, call) {
  names <- rlang::names2(quosures)
  bare <- !nzchar(names) & vapply(quosures, rlang::quo_is_symbol, NA)
  names[bare] <- vapply(quosures[bare], rlang::as_name, "")
  # The table of disagreements has a column for each method beside these.
  taken <- c("student", "skill", "truth")
  if (!all(nzchar(names)) || anyDuplicated(c(taken, names))) {
    abort_dualqnet(
      c(
        "Each method must have a name of its own, other than {quote_names(taken)}.",
        i = "Write {.code compare_methods(dina = fit1, gdina = fit2)}."
      ),
      "argument", call
    )
  }
  rlang::set_names(lapply(quosures, rlang::eval_tidy), names)
}

# A row of rates for each pair of tables.
rates_of_pairs <- function(estimates, truths) {
  rates <- unname(Map(agreement_rates, estimates, truths))
  data.frame(
    aar = vapply(rates, `[[`, 0, "aar"),
    par = vapply(rates, `[[`, 0, "par"),
    par_k_minus_1 = vapply(rates, `[[`, 0, "par_k_minus_1")
  )
}

pairwise_agreement <- function(classes) {
  pairs <- which(lower.tri(diag(length(classes))), arr.ind = TRUE)
  first <- classes[pairs[, "col"]]
  second <- classes[pairs[, "row"]]
  data.frame(method = names(first), other = names(second), rates_of_pairs(first, second))
}

mastery_by_method <- function(classes) {
  skills <- colnames(classes[[1]])
  data.frame(
    method = rep(names(classes), each = length(skills)),
    skill = skills,
    rate = unlist(lapply(classes, colMeans, na.rm = TRUE), use.names = FALSE)
  )
}

accuracy_by_method <- function(classes, methods, call) {
  classes <- drop_unassessed(classes)
  known <- classified_by_all(classes, call)
  classes <- lapply(classes, function(table) table[known, , drop = FALSE])
  data.frame(method = methods, rates_of_pairs(classes[methods], classes["truth"]))
}

list_disagreements <- function(classes, methods) {
  votes <- t(Reduce(`+`, classes[methods]))
  cells <- unname(which(votes > 0 & votes < length(methods), arr.ind = TRUE))[, 2:1, drop = FALSE]
  labels <- list(student = colnames(votes)[cells[, 1]], skill = rownames(votes)[cells[, 2]])
  list2DF(c(labels, lapply(classes, function(table) table[cells])))
}

#' @param x,object A comparison.
#' @param type Which table or plot: see below.
#' @rdname compare_methods
#' @importFrom generics tidy
#' @export
tidy.dualqnet_comparison <- function(x,
                                     type = c("agreement", "mastery", "accuracy", "disagreements"),
                                     ...) {
  rlang::check_dots_empty()
  type <- rlang::arg_match(type)
  if (is.null(x[[type]])) {
    abort_dualqnet("Accuracy needs {.arg truth} in {.fn compare_methods}.", "argument")
  }
  x[[type]]
}

#' @export
print.dualqnet_comparison <- function(x, ...) {
  check_print_dots(...)
  skills <- unique(x$mastery$skill)
  say <- function(text) cat(cli::pluralize(text, .envir = parent.frame()), "\n", sep = "")
  say(paste(
    "{length(x$methods)} method{?s} on {length(x$students)} student{?s}",
    "and {length(skills)} skill{?s}"
  ))
  if (length(x$left_out) > 0) {
    say("Left out, for lack of a class from some method: {quote_names(x$left_out)}")
  }
  if (length(x$not_assessed) > 0) {
    say("Left out, as not assessed by some method: {quote_names(x$not_assessed)}")
  }
  if (!is.null(x$accuracy)) {
    print_rates("Accuracy", x$accuracy, x$accuracy$method)
  }
  if (nrow(x$agreement) > 0) {
    print_rates("Agreement", x$agreement, paste(x$agreement$method, "and", x$agreement$other))
  }
  say("\n\nShare of students classed as masters")
  rates <- matrix(percent(x$mastery$rate), length(skills))
  dimnames(rates) <- list(skills, unique(x$mastery$method))
  print(rates, quote = FALSE, right = TRUE)
  differing <- unique(x$disagreements$student)
  if (length(differing) > 0) {
    say("\n\nThe methods differ on {length(differing)} student{?s}: {quote_names(differing, 4)}.")
    say("tidy(x, \"disagreements\") lists their skills.")
  }
  invisible(x)
}

print_rates <- function(title, table, labels) {
  rates <- formatC(as.matrix(table[c("aar", "par", "par_k_minus_1")]), format = "f", digits = 3)
  dimnames(rates) <- list(labels, c("skills (AAR)", "profiles (PAR)", "all but one skill"))
  cat("\n", title, "\n", sep = "")
  print(rates, quote = FALSE, right = TRUE)
}
