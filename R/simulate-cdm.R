#' Simulate students from a diagnostic model
#'
#' Draws a model's item parameters, then students' skills and answers. The model
#' comes back too, so any method can be held against the best possible
#' classifier. Results follow [set.seed()].
#'
#' @section Items:
#' A student with none of an item's skills succeeds with probability `guess`,
#' and one with all of them with probability `1 - slip`. `model` sets what
#' happens in between:
#'
#' | `model` | Probability with some of the skills |
#' |---|---|
#' | `"dina"` | `guess`: every skill is needed |
#' | `"dino"` | `1 - slip`: any one skill is enough |
#' | `"acdm"` | each skill adds its own part of the rise |
#' | `"rrum"` | likewise on the log scale: the reduced RUM |
#' | `"llm"` | likewise on the logit scale: the linear logistic model |
#' | `"gdina"` | uniform between the largest value with one skill fewer and `1 - slip` |
#'
#' The parts are drawn for each item, uniformly among those that sum to one.
#' Under every model, gaining a skill never lowers the probability.
#'
#' @section Profiles:
#' * `"normal"` is the threshold model of Tao et al.'s Equations 19 and 20. Each
#'   student has a standard normal score for each skill, any two with the same
#'   `correlation`, and masters the skills whose scores pass their `thresholds`.
#'   Under a hierarchy, a skill also needs its prerequisites. With more than 4,096
#'   profiles, the ability that the scores share takes 16 equally likely levels.
#'   That keeps the mastery rates and slightly lowers the correlation.
#' * `"uniform"` makes the permissible profiles equally likely.
#' * A vector gives each profile's share, in the order of
#'   [`permissible_profiles(hierarchy, colnames(q))`][permissible_profiles], or
#'   named as its rows are.
#' * A 0/1 matrix with `n` rows gives each student's profile. The model's shares
#'   are then those of these students. With more than 32,768 permissible
#'   profiles, it keeps only their mastery rates.
#'
#' @section Groups and occasions:
#' With `groups` or `occasions`, `responses` is a data frame that starts with the columns `id`,
#' `group` and `time`, to name in [dualqnet()]. Every student sits every item on every occasion:
#' set answers to `NA` for tests that differ.
#'
#' The first occasion follows `profiles = "normal"`. Each group's mean score on each skill is
#' normal, with the standard deviation `group_sd`, and its skills share half of that variance.
#' Between two occasions each skill is learnt or forgotten by chance, alike for all students. A
#' learnt skill counts only once its prerequisites do. Ability takes 16 levels and acts through a
#' logistic curve, which keeps the mastery rates and slightly changes the correlation.
#'
#' @param n The number of students. Times the number of items and skills, it may be
#'   at most 500 million.
#' @param q The Q-matrix: a row per item and a column per skill, with 1 where the
#'   item needs the skill. It can have 64 skills, and 12 in one item.
#' @param model The item model: one name for all items, or one for each.
#' @param guess,slip One number for all items, one for each item, or two for a
#'   range from which each item's value is drawn uniformly. Values for each item
#'   are matched by name if they have names, which a test of two items must use.
#' @param profiles `"normal"`, `"uniform"`, shares, or the students' profiles.
#' @param correlation The correlation of the scores, from 0 to 0.99.
#' @param thresholds One threshold for all skills, or one for each. By default
#'   skill \eqn{k} of \eqn{K} has \eqn{\Phi^{-1}(k / (K + 1))}, so each skill is
#'   rarer than the one before.
#' @param hierarchy Prerequisites among the skills: see [skill_hierarchy()].
#' @param missing_rate The probability that an answer is missing, independently of
#'   everything else.
#' @param max_score For [partial credit][partial_credit], the highest score: one number, or numbers
#'   named by item. Every score is a step, unless `q` lists the steps. `model`, `guess` and `slip`
#'   may then also have a value for each step, and `q` and `items` come back with a row for each.
#' @param groups The number of equal groups, or a vector with each student's group.
#' @param group_sd How far groups differ, in standard deviations of their students' scores.
#' @param occasions The number of occasions, or their names or dates from first to last.
#' @param learn,forget The chances of gaining and of losing a skill from one occasion to the next:
#'   one number for all skills, or one for each.
#' @return A list of:
#' * `responses`: a students-by-items matrix of scores, with `NA` where one is missing.
#' * `mastery`: the students' true skills, a 0/1 matrix with a row for each of `responses`.
#' * `q`: the Q-matrix, with names.
#' * `items`: a data frame of each item's `model`, `guess` and `slip`.
#' * `hierarchy`: as given.
#' * `model`: the generating model, as a [fit_cdm()] fit that holds no students.
#'   `predict(sim$model, sim$responses)` gives the true posterior probabilities,
#'   whose classes get the most skills right in expectation, and `simulate()`
#'   draws more students for the same items.
#' @references
#' de la Torre, J. (2011). The generalized DINA model framework. *Psychometrika*,
#' 76, 179-199. \doi{10.1007/s11336-011-9207-7}
#'
#' Tao et al. (2024). Cognitive diagnosis method via Q-matrix-embedded neural
#' networks. *Applied Sciences*, 14(22), 10380. \doi{10.3390/app142210380}
#' @seealso [random_q()], [ideal_responses()]
#' @examples
#' set.seed(1)
#' sim <- simulate_cdm(500, tao_q2, "gdina", guess = c(0.15, 0.3), slip = c(0.15, 0.3))
#' colMeans(sim$mastery)
#'
#' # The share of skills that the best possible classifier gets right
#' mean(predict(sim$model, sim$responses, type = "class") == sim$mastery)
#'
#' # Four classes of 25, on three occasions
#' year <- simulate_cdm(100, example_q, groups = 4, occasions = c("autumn", "spring", "summer"))
#' year$responses[c(1, 101, 201), 1:6]
#' rowsum(year$mastery, year$responses$time)
#' @export
simulate_cdm <- function(n, q, model = "dina", guess = c(0.05, 0.25), slip = c(0.05, 0.25),
                         profiles = "normal", correlation = 0.5, thresholds = NULL,
                         hierarchy = NULL, missing_rate = 0, max_score = NULL, groups = NULL,
                         group_sd = 0.5, occasions = NULL, learn = 0.3, forget = 0.03) {
  call <- rlang::current_env()
  layout <- prepare_steps(q, max_score)
  q <- layout$q
  check_whole(n)
  check_simulation_size(n, q, "{.arg n}", call)
  check_number(missing_rate, 0, 1)
  prerequisites <- prepare_hierarchy(hierarchy, colnames(q))
  check_limits(q, "bayes", prerequisites)
  is_given <- c(
    correlation = !missing(correlation), thresholds = !is.null(thresholds),
    groups = !is.null(groups), group_sd = !missing(group_sd),
    occasions = !is.null(occasions), learn = !missing(learn), forget = !missing(forget)
  )
  check_design_arguments(names(which(is_given)), profiles, call)
  students <- if (identical(profiles, "normal")) {
    start <- threshold_model(correlation, thresholds, colnames(q), call)
    list(population = normal_population(start, prerequisites))
  } else {
    check_share_order(profiles, hierarchy, colnames(q), call)
    other_students(profiles, n, q, prerequisites, call)
  }
  test <- new_test(q, prerequisites, layout$steps)
  plan <- plan_cohorts(n, groups, occasions, test, call)
  if (!is.null(plan)) {
    students$school <- school_rates(start, group_sd, learn, forget, colnames(q), call)
  }
  items <- draw_items(model, guess, slip, test, call)

  design <- list(
    n = max(n, lengths(plan$context)), context = plan$context, test = test, items = items,
    missing_rate = missing_rate
  )
  sim <- run_job(rust_simulate_cdm(c(design, students), draw_seed()), "Simulating")
  dimnames(sim$mastery) <- list(NULL, colnames(q))
  generating <- generating_fit(model_of_draws(test, sim$draws))
  generating$blueprint <- c(generating$blueprint, plan$blueprint)
  responses <- score_matrix(sim$responses, test)
  list(
    responses = with_context_columns(responses, plan$context, plan$blueprint),
    mastery = sim$mastery, q = q_for_user(q, test$steps),
    items = with_step_columns(items, test$steps), hierarchy = hierarchy, model = generating
  )
}

# Refuses those of the `given` arguments that the design would ignore.
check_design_arguments <- function(given, profiles, call) {
  idle <- intersect(c("correlation", "thresholds", "groups", "occasions"), given)
  if (!identical(profiles, "normal") && length(idle) > 0) {
    abort_dualqnet("{.arg {idle}} need{?s/} {.code profiles = \"normal\"}.", "argument", call)
  }
  needs <- c(group_sd = "groups", learn = "occasions", forget = "occasions")
  unmet <- needs[names(needs) %in% given & !needs %in% given]
  if (length(unmet) > 0) {
    abort_dualqnet("{.arg {names(unmet)[1]}} needs {.arg {unmet[[1]]}}.", "argument", call)
  }
}

# A model as a fit to no students, whose items go by the names in its Q-matrix.
generating_fit <- function(model) {
  q <- model$test$q
  items <- item_names(model$test)
  input <- list(
    test = model$test,
    blueprint = list(items = items, spellings = list(items), was_named = TRUE),
    observations = new_observations(matrix(0L, 0, nrow(q)))
  )
  if (!is.null(model$test$steps)) {
    input$blueprint$max_score <- vapply(step_scores(model$test), max, 0L)
  }
  new_fit(
    "dualqnet_cdm", "true", input, matrix(0, 0, ncol(q)),
    model = model, log_lik = NA_real_, df = 0L, converged = TRUE, iterations = 0L,
    assessed = rep(TRUE, ncol(q))
  )
}

draw_items <- function(model, guess, slip, test, call) {
  items <- rownames(test$q)
  if (!is.character(model)) {
    abort_argument(model, "the names of item models", "model", call)
  }
  model <- spread_over_steps(model, test, "model", call)
  model <- one_for_each(model, items, "item", "model", call)
  for (name in unique(model)) {
    rlang::arg_match0(name, em_models, "model", call)
  }
  guess <- error_ranges(spread_over_steps(guess, test, "guess", call), items, "guess", call)
  slip <- error_ranges(spread_over_steps(slip, test, "slip", call), items, "slip", call)
  reversed <- guess$max + slip$max > 1
  if (any(reversed)) {
    abort_dualqnet(
      c(
        "{.arg guess} and {.arg slip} must sum to at most 1, or skills would lower success.",
        x = "They can sum to more for {quote_names(items[reversed])}."
      ),
      "argument", call
    )
  }
  draw <- function(range) range$min + stats::runif(length(items)) * (range$max - range$min)
  list2DF(list(item = items, model = model, guess = draw(guess), slip = draw(slip)))
}

check_probabilities <- function(x, arg, call) {
  if (!is.numeric(x) || anyNA(x) || any(x < 0 | x > 1)) {
    abort_argument(x, "probabilities from 0 to 1", arg, call)
  }
}

error_ranges <- function(x, items, arg, call) {
  check_probabilities(x, arg, call)
  if (length(x) == 2 && !any(names(x) %in% items)) {
    return(list(min = rep(min(x), length(items)), max = rep(max(x), length(items))))
  }
  x <- one_for_each(x, items, "item", arg, call)
  list(min = x, max = x)
}

# A value for each of `wanted`, from one for all or from one each, by name if they have names.
one_for_each <- function(x, wanted, what, arg, call, source = "`q`") {
  if (length(x) == 1 && !any(names(x) %in% wanted)) {
    return(rep(unname(x), length(wanted)))
  }
  as.vector(x)[line_up(wanted, names(x), what, arg, call, source = source, n_available = length(x))]
}
