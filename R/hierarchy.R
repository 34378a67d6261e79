#' Prerequisites among skills
#'
#' A hierarchy says which skills cannot be mastered before others. Pass one as
#' `hierarchy` to an estimator or to [simulate_cdm()]: only the profiles that
#' respect it are then considered, and no returned class breaks it.
#'
#' Write each rule as `skill ~ prerequisites`:
#'
#' | Rule | Meaning |
#' |---|---|
#' | `b ~ a` | b needs a |
#' | `c ~ a & b`, or `c ~ a + b` | c needs both |
#' | `c ~ a \| b` | c needs at least one of them |
#' | `d ~ (a & b) \| c` | d needs a and b, or else c |
#' | `b + c ~ a` | b and c each need a |
#'
#' Skills are matched to the columns of the Q-matrix by name, or by position if
#' they are given as numbers. Quote a name that has spaces. A skill that no rule
#' mentions is free. Rules that lead from a skill back to itself are refused.
#'
#' A list of pairs, as the GDINA package uses, also works: in `list(c(1, 2))`,
#' skill 2 needs skill 1.
#'
#' @section Named structures:
#' The four six-skill structures that Chen and Yan (2021) study can be given by
#' name. They apply to the first six skills, by position.
#'
#' | Name | Prerequisites | Profiles |
#' |---|---|---|
#' | `"linear"` | each skill needs the one before | 7 |
#' | `"convergent"` | 2 needs 1; 3 and 4 need 2; 5 needs 3 or 4; 6 needs 5 | 12 |
#' | `"divergent"` | 2 and 3 need 1; 4 needs 2; 5 and 6 need 3 | 16 |
#' | `"unstructured"` | every other skill needs 1 | 33 |
#'
#' @param ... Rules: formulas, lists of formulas or of pairs, other hierarchies,
#'   or the name of a structure.
#' @param skills The names of all the skills, in order, free ones included. By
#'   default they are the skills that the rules mention. If it is given, numbers in
#'   the rules stand for these names.
#' @return An object of class `dualqnet_hierarchy`, which has `print()` and
#'   `plot()` methods.
#' @references
#' Leighton, J. P., Gierl, M. J. and Hunka, S. M. (2004). The attribute hierarchy
#' method for cognitive assessment. *Journal of Educational Measurement*, 41.
#' \doi{10.1111/j.1745-3984.2004.tb01163.x}
#'
#' Chen, D. and Yan, C. (2021). Classification of attribute mastery patterns
#' using deep learning. \doi{10.4236/ojmsi.2021.92013}
#' @seealso [permissible_profiles()]
#' @examples
#' skill_hierarchy(multiply ~ add, divide ~ multiply & subtract)
#' skill_hierarchy(list(c(1, 2), c(1, 3)))
#' skill_hierarchy("convergent", skills = letters[1:6])
#' @export
skill_hierarchy <- function(..., skills = NULL) {
  rlang::check_dots_unnamed()
  rules <- rlang::list2(...)
  as_hierarchy(if (length(rules) == 1) rules[[1]] else rules, skills, rlang::current_env())
}

#' The profiles that a hierarchy permits
#'
#' `permissible_profiles()` lists every profile in which each mastered skill has
#' its prerequisites. `reduced_q()` gives the reduced Q-matrix: one item for each
#' of those profiles that holds a skill.
#'
#' @param hierarchy A [skill_hierarchy()], or any rules that it takes.
#' @inheritParams skill_hierarchy
#' @return A 0/1 matrix with a column per skill. Rows are ordered by their number
#'   of skills, as in the GDINA package. Profiles are named by their digits and
#'   include the one with no skill. At most 32,768 are listed.
#' @inherit skill_hierarchy references
#' @examples
#' permissible_profiles(skill_hierarchy(b ~ a, c ~ a))
#' permissible_profiles(b ~ a, skills = c("a", "b", "free"))
#' reduced_q("linear")
#' @export
permissible_profiles <- function(hierarchy, skills = NULL) {
  profiles_of(hierarchy, skills)
}

#' @rdname permissible_profiles
#' @export
reduced_q <- function(hierarchy, skills = NULL) {
  q <- profiles_of(hierarchy, skills)[-1, , drop = FALSE]
  rownames(q) <- fill_names(character(nrow(q)), "item")
  q
}

profiles_of <- function(hierarchy, skills, call = rlang::caller_env()) {
  hierarchy <- as_hierarchy(hierarchy, skills, call)
  skills <- hierarchy$skills
  profiles <- require_profiles(prepare_hierarchy(hierarchy, skills, call), call)
  dimnames(profiles) <- list(profile_names(profiles), skills)
  profiles
}

require_profiles <- function(prerequisites, call) {
  list_profiles(prerequisites) %||% abort_dualqnet(
    "These skills make more than the {listing_limits$profiles} profiles that can be listed.",
    "limit", call
  )
}

#' @export
print.dualqnet_hierarchy <- function(x, ...) {
  check_print_dots(...)
  prerequisites <- prepare_hierarchy(x, x$skills)
  count <- nrow(list_profiles(prerequisites)) %||% paste("more than", listing_limits$profiles)
  needs <- prerequisites[, -1, drop = FALSE] == 1
  rules <- vapply(seq_len(nrow(needs)), function(rule) {
    any_of <- paste(x$skills[needs[rule, ]], collapse = " or ")
    paste(x$skills[prerequisites[rule, 1]], "needs", any_of)
  }, "")
  free <- x$skills[colSums(needs) == 0 & !seq_along(x$skills) %in% prerequisites[, 1]]
  writeLines(c(
    cli::pluralize("A hierarchy of {ncol(needs)} skill{?s}, with {count} permissible profiles"),
    paste(" ", rules, recycle0 = TRUE),
    if (length(free) > 0) paste("  Free:", join_words(free))
  ))
  invisible(x)
}

# A row per rule: the skill's index, then a mark on each skill of which it needs one.
prepare_hierarchy <- function(hierarchy, skills, call = rlang::caller_env()) {
  rules <- read_rules(hierarchy, call)
  mentioned <- mentioned_skills(rules, call)
  position <- locate_skills(mentioned, skills, call)
  rows <- lapply(rules, function(rule) {
    needed <- position[match(rule$any_of, mentioned)]
    c(position[match(rule$skill, mentioned)], seq_along(skills) %in% needed)
  })
  values <- as.integer(unlist(unique(rows)))
  prerequisites <- matrix(values, ncol = length(skills) + 1L, byrow = TRUE)
  check_no_cycle(prerequisites, skills, call)
  prerequisites
}

as_hierarchy <- function(x, skills, call) {
  rules <- read_rules(x, call)
  has_names <- !is.null(skills)
  if (!has_names) {
    skills <- if (inherits(x, "dualqnet_hierarchy")) x$skills else default_skills(rules, call)
  }
  if (!is.character(skills) || anyNA(skills) || !all(nzchar(skills))) {
    abort_argument(skills, "a vector of skill names", "skills", call)
  }
  check_distinct(skills, "skill", "skills", call)
  check_whole(length(skills), max = listing_limits$skills, arg = "length(skills)", call = call)
  hierarchy <- structure(list(rules = rules, skills = skills), class = "dualqnet_hierarchy")
  prepare_hierarchy(hierarchy, skills, call)
  # Numbers mean places in `skills`, which a Q-matrix may list in another order.
  if (has_names && is.numeric(mentioned_skills(rules, call))) {
    hierarchy$rules <- lapply(rules, lapply, function(position) skills[position])
  }
  hierarchy
}

default_skills <- function(rules, call) {
  mentioned <- mentioned_skills(rules, call)
  if (length(mentioned) == 0) {
    abort_dualqnet("Give a rule, such as {.code b ~ a}, or {.arg skills}.", "hierarchy", call)
  }
  if (is.character(mentioned)) {
    return(mentioned)
  }
  check_whole(max(mentioned), max = listing_limits$skills, arg = "skill", call = call)
  fill_names(character(max(mentioned)), "skill")
}

mentioned_skills <- function(rules, call) {
  parts <- unlist(lapply(rules, function(rule) list(rule$any_of, rule$skill)), recursive = FALSE)
  check_one_kind(parts, call)
  unique(unlist(parts))
}

locate_skills <- function(mentioned, skills, call) {
  position <- if (is.character(mentioned)) {
    match_names(clean_names(mentioned, "hierarchy", call), skills)
  } else {
    match(mentioned, seq_along(skills))
  }
  if (anyNA(position)) {
    abort_dualqnet(
      c(
        "{.arg hierarchy} must mention only known skills.",
        x = "Unknown: {quote_names(mentioned[is.na(position)])}.",
        i = "The skills are {quote_names(skills, 20)}."
      ),
      "skill_names", call
    )
  }
  position
}

# TRUE where the row's skill has the column's skill in one of its rules.
needs_matrix <- function(prerequisites) {
  has_rule <- outer(seq_len(ncol(prerequisites) - 1L), prerequisites[, 1], "==")
  has_rule %*% prerequisites[, -1, drop = FALSE] > 0
}

# The longest chain of prerequisites above each skill: NA in or below a cycle.
skill_depths <- function(needs) {
  depth <- rep(NA_integer_, nrow(needs))
  for (level in seq_along(depth) - 1L) {
    ready <- is.na(depth) & rowSums(needs[, is.na(depth), drop = FALSE]) == 0
    if (!any(ready)) break
    depth[ready] <- level
  }
  depth
}

check_no_cycle <- function(prerequisites, skills, call) {
  needs <- needs_matrix(prerequisites)
  stuck <- is.na(skill_depths(needs))
  if (!any(stuck)) {
    return(invisible())
  }
  path <- which(stuck)[1]
  while (!anyDuplicated(path)) {
    path <- c(path, which(needs[path[length(path)], ] & stuck)[1])
  }
  cycle <- skills[path[match(path[length(path)], path):length(path)]]
  chain <- paste(encodeString(cycle, quote = "\""), collapse = " needs ")
  abort_dualqnet(c("Prerequisites must not form a cycle.", x = "{chain}."), "cycle", call)
}
