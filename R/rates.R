# Mastery rates by group and occasion, and the changes between occasions.

# Rust lists every occasion of its first group, then those of its second, and so on.
cohort_of <- function(fit, observations = fit$observations) {
  context <- observations$context
  n_occasions <- cohort_shape(fit$blueprint)[["occasions"]]
  first <- ((context$group %||% 1L) - 1L) * n_occasions
  rep_len(first + (context$occasion %||% 1L), length(observations$ids))
}

# A row for each skill of these `cohorts`, in the user's order: its `group` and `time`, its `skill`,
# and its `cell` in a cohorts-by-skills table.
cohort_rows <- function(fit, cohorts) {
  known <- fit$blueprint$context
  n_occasions <- cohort_shape(fit$blueprint)[["occasions"]]
  group <- (known$groups %||% NA)[(cohorts - 1L) %/% n_occasions + 1L]
  time <- (known$occasions %||% NA)[(cohorts - 1L) %% n_occasions + 1L]
  skills <- colnames(fit$prob)
  rows <- rep(order(group_order(group), cohorts), each = length(skills))
  table <- list2DF(list(group = group[rows], time = time[rows]))
  table$skill <- rep_len(skills, length(rows))
  table$cell <- cbind(cohorts[rows], rep_len(seq_along(skills), length(rows)))
  table
}

# "Class 2" comes before "Class 10".
group_order <- function(groups) {
  if (!is.character(groups)) {
    return(xtfrm(groups))
  }
  padded <- gsub("([0-9]+)", "0000000000\\1", tolower(groups))
  keys <- enc2utf8(gsub("0*([0-9]{11})", "\\1", padded))
  match(keys, sort(unique(keys), method = "radix"))
}

# The sampler's summaries, which only a Bayesian fit to these students has.
drawn_rates <- function(fit) {
  calibration_of(fit)$cohort_rates
}

rate_table <- function(fit) {
  rates <- cohort_rates(fit)
  rates[setdiff(names(rates), c("unasked", "cohort", "weight"))]
}

# As rate_table(), with whether the skill went `unasked` on the occasion, each row's `cohort`, and
# the total `weight` of its students.
cohort_rates <- function(fit) {
  cohorts <- cohort_of(fit)
  n_cohorts <- prod(cohort_shape(fit$blueprint))
  weights <- fit$observations$context$weights %||% rep(1, length(cohorts))
  present <- sort(unique(cohorts))
  rates <- matrix(NA_real_, n_cohorts, ncol(fit$prob))
  rates[present, ] <- rowsum(fit$prob * weights, cohorts) / rowsum(weights, cohorts)[, 1]
  table <- cohort_rows(fit, present)
  rate <- nan_to_na(hide_unassessed(rates, fit)[table$cell])
  drawn <- drawn_rates(fit)$held
  interval <- if (is.null(drawn)) {
    lapply(skill_table(fit)[c("lower", "upper")], function(ends) {
      if (n_cohorts == 1) ends[table$cell[, 2]] else rep(NA_real_, length(rate))
    })
  } else {
    # The allowance for misfit moves a rate from the sampler's, and its interval stretches with it.
    shift <- rate - drawn$mean[table$cell]
    list(
      lower = pmin(rate, pmax(0, drawn$lower[table$cell] + pmin(shift, 0))),
      upper = pmax(rate, pmin(1, drawn$upper[table$cell] + pmax(shift, 0)))
    )
  }
  n_students <- tabulate(cohorts, n_cohorts)[table$cell[, 1]]
  n_tested <- coverage_of(fit)$tested[table$cell]
  # What nobody was asked on an occasion comes from the model's assumptions, which may be far off.
  occasion <- (table$cell[, 1] - 1L) %% cohort_shape(fit$blueprint)[["occasions"]]
  unasked <- has_occasions(fit) & stats::ave(n_tested, occasion, table$skill, FUN = sum) == 0
  interval <- lapply(interval, replace, unasked, NA)
  list2DF(c(
    table[1:3], list(n_students = n_students, rate = rate), lapply(interval, nan_to_na),
    list(
      n_tested = n_tested, inferred = is_mostly_untested(n_tested, n_students) & !is.na(rate),
      unasked = unasked, cohort = table$cell[, 1],
      weight = unname(rowsum(weights, cohorts)[match(table$cell[, 1], present), 1])
    )
  ))
}

transition_table <- function(fit, call = rlang::caller_env()) {
  drawn <- drawn_rates(fit)
  if (is.null(drawn) || cohort_shape(fit$blueprint)[["occasions"]] < 2) {
    abort_dualqnet(
      c(
        "This fit has no students on two occasions, and so no transitions.",
        i = "Name the column of occasions with {.arg time}."
      ),
      "time", call
    )
  }
  table <- cohort_rows(fit, which(drawn$n_followed > 0))
  cohorts <- table$cell[, 1]
  rates <- cohort_rates(fit)
  # A group that is newly formed has no earlier rate, so all the students' stands in for it.
  pooled <- pool_rates(rates, fit)
  from <- fit$blueprint$context$occasions[drawn$since[cohorts]]
  n_occasions <- cohort_shape(fit$blueprint)[["occasions"]]
  earlier <- (cohorts - 1L) %/% n_occasions * n_occasions + drawn$since[cohorts]
  of_skill <- function(values, firsts) values[firsts + table$cell[, 2] - 1]
  before <- of_skill(rates$inferred, match(earlier, rates$cohort))
  before <- ifelse(is.na(before), of_skill(pooled$inferred, match(from, pooled$time)), before)
  unasked_on <- function(time) of_skill(rates$unasked, match(time, rates$time))
  is_unasked <- unasked_on(from) | unasked_on(table$time)
  shares <- function(name) {
    parts <- lapply(drawn[[name]], function(x) nan_to_na(hide_unassessed(x, fit)[table$cell]))
    ends <- list(pmin(parts$lower, parts$mean), pmax(parts$upper, parts$mean))
    parts <- c(list(parts$mean), lapply(ends, replace, is_unasked, NA))
    rlang::set_names(parts, paste0(name, c("", "_lower", "_upper")))
  }
  list2DF(c(
    list(
      group = table$group, from = from, to = table$time, skill = table$skill,
      n_students = drawn$n_followed[cohorts]
    ),
    shares("learnt"), shares("forgot"),
    list(inferred = before | of_skill(rates$inferred, match(cohorts, rates$cohort)))
  ))
}
