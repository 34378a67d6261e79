# A fit's network as the stages of a query.

# The network that gives the fit's own probabilities, with any groups' `offsets` to its outputs.
network_for_sql <- function(fit, call) {
  if (!is.null(fit$blueprint$context$occasions)) {
    abort_sql(
      "A fit with occasions scores each student's rows together, so it has no SQL.",
      "To score each row alone, fit without {.arg time} and with this fit as the {.arg anchor}.",
      call
    )
  }
  model <- calibration_of(fit)$model
  network <- if (scores_with_network(fit)) {
    check_network(fit, call)
    c(fit$network, list(offsets = fit[["offsets"]]))
  } else if (is_point_model(model)) {
    model_as_network(model, call)
  } else {
    abort_no_network(fit, call)
  }
  advice <- "Fit with fewer {.arg copies} or {.arg interactions}."
  n_units <- max(vapply(network$layers, function(layer) length(layer$bias), 0))
  check_sql_size(n_units, most_sql_columns, "columns for the units of a layer", advice, call)
  network
}

abort_no_network <- function(fit, call) {
  if (inherits(fit, "dualqnet")) {
    abort_sql(
      "This fit scores with its Bayesian model and not with its network, so it has no SQL.",
      "Its network strays from the model: see {.code fit$gaps}. In {.fn dualqnet_control}, raise
       {.arg n_simulated} and {.arg copies}, or accept those gaps with
       {.code scorer = \"network\"}. A maximum-likelihood {.fn fit_cdm} has SQL too.",
      call
    )
  }
  abort_sql(
    "Only a network or a maximum-likelihood model can be written as SQL, and this fit is neither.",
    "Fit with {.fn dualqnet}, which can take a model as its {.arg calibration}.",
    call
  )
}

is_point_model <- function(model) {
  !is.null(model) && lists_profiles(model) && length(model$chain) == 1 &&
    all(model$scoring$sharpness == 1) && (model$cohorts$kind %||% "free") == "free"
}

# Under one set of parameters, the log of a profile's posterior is a sum over the answers. That is a
# network of one softmax layer, with a unit per profile.
model_as_network <- function(model, call) {
  shares <- model$population$values
  advice <- "Fit with {.fn dualqnet}, whose network needs no profiles."
  check_sql_size(nrow(shares), most_sql_columns, "columns for profiles", advice, call)
  profiles <- model$population$profiles %||% list_profiles(model$test$prerequisites, nrow(shares))
  cells <- find_cells(model$test, profiles)
  # As in the core's likelihood.
  success <- array(replace(model$success, is.na(model$success), 0.5)[c(cells)], dim(cells))
  log_of <- function(p) log(pmax(p, .Machine$double.xmin))
  wrong <- log_of(1 - success)
  layer <- list(
    weights = log_of(success) - wrong, bias = log_of(c(shares)) + colSums(wrong),
    activation = rep("softmax", nrow(shares))
  )
  by_group <- model$cohorts$values
  check_sql_size(length(by_group), most_sql_weights, "weights", advice, call)
  offsets <- if (!is.null(by_group)) t(matrix(log_of(by_group), nrow(shares)) - log_of(c(shares)))
  list(layers = list(layer), missing_weights = -wrong, profiles = profiles, offsets = offsets)
}

# From the `sums` of the first layer, over the columns of `stage`, to a stage with the last's.
layer_stages <- function(stage, sums, layers, engine) {
  for (index in seq_along(layers)[-1]) {
    units <- sql_activate(sums, layers[[index - 1]]$activation, engine)
    stage <- next_stage(stage, units, engine, paste0("layer", index - 1, "_"))
    weights <- layers[[index]]$weights
    terms <- array(paste(stage$values, "*", sql_number(weights)), dim(weights))
    sums <- unit_sums(terms, weights != 0, layers[[index]]$bias, engine)
  }
  next_stage(stage, sums, engine, "sum")
}

# `terms` and `is_used` are inputs by units.
unit_sums <- function(terms, is_used, bias, engine) {
  bias <- engine$real(sprintf("%.9e", bias))
  vapply(seq_along(bias), function(unit) sql_sum(c(bias[unit], terms[is_used[, unit], unit])), "")
}

# PostgreSQL stops where EXP() overflows or underflows. Past this, no probability changes.
largest_exponent <- 40

sql_activate <- function(sums, activation, engine) {
  logistic <- function(x) {
    bounded <- sprintf(
      "%s(%s(%s, %d), %d)", engine$least, engine$most, x, -largest_exponent, largest_exponent
    )
    sprintf("1 / (1 + EXP(-%s))", bounded)
  }
  forms <- cbind(
    relu = sprintf("%s(%s, 0)", engine$most, sums),
    tanh = sprintf("2 * (%s) - 1", logistic(paste("2 *", sums))),
    logistic = logistic(sums)
  )
  forms[cbind(seq_along(sums), match(activation, colnames(forms)))]
}

# The last stage, with the SQL of each skill's probability as its `values`.
output_stages <- function(stage, profiles, engine) {
  if (is.null(profiles)) {
    return(replace(stage, "values", list(sql_activate(stage$values, "logistic", engine))))
  }
  peak <- c(peak = sql_fold(stage$values, ", ", engine$most))
  stage <- next_stage(stage, stage$values, engine, "profile", peak)
  weights <- sprintf("EXP(%s(%s - peak, %d))", engine$most, stage$values, -largest_exponent)
  stage <- next_stage(stage, weights, engine, "weight")
  held <- apply(profiles == 1, 2, function(holds) sql_sum(c("0", stage$values[holds])))
  stage <- next_stage(stage, held, engine, "held", c(total = sql_sum(stage$values)))
  replace(stage, "values", list(paste(stage$values, "/ total")))
}
