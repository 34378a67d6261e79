# The methods of a study, and how their answers are scored.

# A named list of functions, in which "ceiling" stays a string: it is handed no inputs.
prepare_methods <- function(methods, call) {
  if (!(is.character(methods) || rlang::is_bare_list(methods)) || length(methods) == 0) {
    abort_argument(methods, "method names, or a list of names and functions", "methods", call)
  }
  methods <- as.list(methods)
  labels <- rlang::names2(methods)
  for (i in seq_along(methods)) {
    if (!is.function(methods[[i]])) {
      check_string(methods[[i]], "methods", call)
      name <- rlang::arg_match0(methods[[i]], names(built_in_methods()), "methods", call)
      methods[[i]] <- built_in_methods()[[name]]
      if (!nzchar(labels[[i]])) labels[[i]] <- name
    }
  }
  if (!all(nzchar(labels))) {
    abort_dualqnet("Each function in {.arg methods} needs a name.", "argument", call)
  }
  check_distinct(labels, "method", "methods", call)
  rlang::set_names(methods, labels)
}

built_in_methods <- function() {
  each <- function(names, make) lapply(rlang::set_names(names), make)
  c(
    each(c("dina", "gdina", "dino", "acdm", "rrum", "llm", "bayes"), function(model) {
      function(responses, q, hierarchy) fit_cdm(responses, q, model, hierarchy = hierarchy)
    }),
    each(c("npc", "gnpc"), function(method) {
      function(responses, q, hierarchy) fit_npc(responses, q, method, hierarchy = hierarchy)
    }),
    each(c("mlp", "ann", "dual", "deep"), network_method),
    dualqnet = function(responses, q, interactions, mastery, hierarchy) {
      dualqnet(responses, q, interactions = interactions, mastery = mastery, hierarchy = hierarchy)
    },
    ceiling = "ceiling"
  )
}

score_method <- function(method, draw, protocol, metrics) {
  inputs <- visible_inputs(draw, protocol)
  answer <- if (is.function(method)) call_method(method, inputs) else require_model(draw$model)
  truth <- draw$mastery[draw$test, , drop = FALSE]
  diagnosis <- if (inherits(answer, "dualqnet_fit")) {
    diagnosis_by_fit(open_fit(answer, call = NULL), inputs$newdata)
  } else {
    diagnosis_by_classes(answer, truth)
  }
  tables <- drop_unassessed(c(diagnosis[c("class", "prob")], list(truth = truth)))
  rates <- agreement_rates(tables$class, tables$truth)
  scores <- c(
    aar = rates$aar,
    par = rates$par,
    par_k_minus_1 = rates$par_k_minus_1,
    expected_aar = mean(diagnosis$expected_aar %||% NA_real_),
    expected_par = mean(diagnosis$expected_par %||% NA_real_),
    rlang::set_names(rates$by_skill[colnames(truth)], paste0("skill_", seq_len(ncol(truth))))
  )
  c(scores, if (!is.null(metrics)) own_metrics(metrics, tables, names(scores)))
}

# The call holds names and not values, so that a method's errors and fits stay small.
call_method <- function(method, inputs) {
  named <- intersect(names(formals(method))[-(1:2)], names(inputs))
  arguments <- c(rlang::syms(c("responses", "q")), rlang::set_names(rlang::syms(named), named))
  eval(rlang::call2("method", !!!arguments), c(inputs, method = method), baseenv())
}

require_model <- function(model) {
  if (is.null(model)) {
    abort_dualqnet("This needs the condition's {.field model}, and it has none.", "condition", NULL)
  }
  model
}

diagnosis_by_fit <- function(fit, newdata) {
  fitted <- identical(rownames(fit$test$q), colnames(newdata)) &&
    has_same_answers(fit$observations, new_observations(newdata))
  prob <- students_of(fit, if (!fitted) newdata, call = NULL)$prob
  list(
    prob = hide_unassessed(prob, fit),
    class = hide_unassessed(classify(prob, fit$test$prerequisites), fit),
    # A fit's certainty is about its own students.
    expected_aar = if (fitted) expected_accuracy(fit)[["aar"]],
    expected_par = if (fitted) expected_accuracy(fit)[["par"]]
  )
}

diagnosis_by_classes <- function(answer, truth) {
  class <- line_up_classes(list(truth = truth, answer = answer), call = NULL)$answer
  classified <- colSums(!is.na(class))
  if (all(classified == 0) || !all(classified %in% c(0, nrow(class)))) {
    abort_dualqnet("A method must classify every student of {.arg newdata}.", "method", NULL)
  }
  list(
    prob = class, class = class,
    expected_aar = attr(answer, "expected_aar"), expected_par = attr(answer, "expected_par")
  )
}

own_metrics <- function(metrics, tables, taken) {
  values <- metrics(tables$class, tables$truth, tables$prob)
  taken <- c(taken, study_cells, "replication", "warning", "error")
  if (!is.numeric(values) || !rlang::is_dictionaryish(values) || any(names(values) %in% taken)) {
    abort_dualqnet("{.arg metrics} must return numbers with new column names.", "argument", NULL)
  }
  values
}
