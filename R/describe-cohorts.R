# Facts about groups and occasions that printing, plots and reports share.

has_groups <- function(fit) {
  cohort_shape(fit$blueprint)[["groups"]] > 1
}

has_occasions <- function(fit) {
  cohort_shape(fit$blueprint)[["occasions"]] > 1
}

is_weighted <- function(fit) {
  !is.null(fit$observations$context$weights)
}

occasion_names <- function(fit) {
  occasion_text(fit$blueprint$context$occasions)
}

group_names <- function(fit) {
  as_text(fit$blueprint$context$groups)
}

# A bare number makes a poor heading, so it gets the name of its column.
with_column_name <- function(names, fit, role) {
  is_bare <- grepl("^[0-9.]+$", names)
  replace(names, is_bare, paste(fit$blueprint$context$columns[[role]], names[is_bare]))
}

# Each row's student, as the number of their first row.
student_of <- function(observations) {
  student <- observations$context$student
  if (is.null(student)) seq_along(observations$ids) else match(student, student)
}

# How many students these rows belong to.
count_students <- function(observations, rows = TRUE) {
  student <- student_of(observations)
  sum(tabulate(student[rep_len(rows, length(student))]) > 0)
}

# Whether each row is on the last occasion of those that share its `owner`: by default, its student.
# An occasion on which none of them answered counts only if there is no other.
is_latest <- function(observations, owner = student_of(observations)) {
  occasion <- observations$context$occasion
  if (is.null(occasion)) {
    return(rep(TRUE, length(observations$ids)))
  }
  ranked <- order(has_answers(observations), occasion, decreasing = TRUE)
  occasion == occasion[ranked][match(owner, owner[ranked])]
}

# The same for each row's group, since classes may be tested on different days. To count students
# `once`, a group is left out if all of its students have gone on to others, as last year's have.
is_current <- function(observations, once = TRUE) {
  group <- observations$context$group %||% rep(1L, length(observations$ids))
  is_latest(observations, group) & (!once | group %in% group[is_latest(observations)])
}

# `tested` is cohorts by skills: the rows with an answer or a label on the skill. `n_set` counts the
# items that anybody answered on each occasion.
coverage_of <- function(fit) {
  run_job(rust_coverage(fit$test, fit$observations), "Counting answers")
}

# Whether nothing but the model's assumptions holds the occasions to one standard.
is_unlinked <- function(fit) {
  if (!has_occasions(fit) || nrow(fit$prob) == 0 || count_anchored(fit) > 0) {
    return(FALSE)
  }
  sum(coverage_of(fit)$n_set) == sum(calibrated_items(fit)[steps_of(fit$test)$from == 0])
}

# Those who are tested again are often just the ones who failed, and do not speak for the rest.
is_mostly_untested <- function(n_tested, n_students) {
  n_tested < n_students / 2
}

inferred_meaning <- "fewer than half of the students were tested on the skill"

# The rates of rate_table(), pooled over groups: for each occasion, or with `by = 1` for all rows.
# An interval remains only where nothing was pooled.
pool_rates <- function(rates, fit, by = rates$time) {
  by <- rep_len(xtfrm(by), nrow(rates))
  keys <- paste(by, match(rates$skill, colnames(fit$prob)))
  total <- function(x) unname(rowsum(x, keys, reorder = FALSE)[, 1])
  pooled <- rates[!duplicated(keys), c("time", "skill", "lower", "upper", "weight")]
  pooled[total(rep(1, nrow(rates))) > 1, c("lower", "upper")] <- NA
  pooled$weight <- total(rates$weight)
  holders <- total(replace(rates$rate * rates$weight, rates$weight == 0, 0))
  pooled$rate <- nan_to_na(holders / pooled$weight)
  pooled$n_students <- total(rates$n_students)
  pooled$inferred <- is_mostly_untested(total(rates$n_tested), pooled$n_students) & !is.na(holders)
  pooled[order(by[!duplicated(keys)]), ]
}

# The rows of rate_table() for each group's latest occasion.
current_rates <- function(rates, fit) {
  rates[rates$cohort %in% cohort_of(fit)[is_current(fit$observations)], ]
}

# For each skill, the rows of `rates` with the `lowest` and the `highest` group, and their `median`.
# Groups that were tested on the skill are not set against those that were not.
group_spread <- function(rates) {
  by_skill <- lapply(split(rates, in_order(rates$skill)), function(own) {
    own <- own[order(own$rate, na.last = NA), ]
    own <- if (all(own$inferred)) own else own[!own$inferred, ]
    ends <- own[c(1, max(nrow(own), 1)), ]
    list2DF(list(
      lowest = ends$rate[1], lowest_group = ends$group[1], median = stats::median(own$rate),
      highest = ends$rate[2], highest_group = ends$group[2], inferred = isTRUE(ends$inferred[1])
    ))
  })
  cbind(skill = names(by_skill), vctrs::vec_rbind(!!!unname(by_skill)))
}

# At most so many of `n` things, evenly spread from the first to the last.
spread_evenly <- function(n, most) {
  unique(round(seq(1, n, length.out = most)))
}
