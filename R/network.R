#' Train a network on students whose mastery is known
#'
#' Trains Dual Q-Net, or one of three other networks, to give each student's skills from their
#' responses. With its defaults this is the network of Tao et al. (2024). Without labels, or with
#' only some, use [dualqnet()].
#'
#' @section Architectures:
#' * `"dual"` has a ReLU unit for each skill, which sees the items that need the skill, and a tanh
#'   unit for each interaction, which sees the items in [interaction_q()]. A logistic unit per
#'   skill joins them (Equations 9 to 11):
#'   \deqn{M = \mathrm{ReLU}[X (Q \odot W^m) + b^m]}{M = ReLU[X (Q * Wm) + bm]}
#'   \deqn{I = \tanh[X (Q^* \odot W^i) + b^i]}{I = tanh[X (Q* * Wi) + bi]}
#'   \deqn{\hat A = \sigma[(M \oplus I) W^c + b^c]}{A = logistic[cbind(M, I) Wc + bc]}
#' * `"mlp"` is a logistic unit per skill that sees every item.
#' * `"ann"` puts a layer of as many logistic units before that.
#' * `"deep"` is the network of Chen and Yan (2021): logistic layers of 80, 80 and 60 units, then
#'   a unit per permissible profile. The paper does not name their activation, and ours is a
#'   softmax. A skill's probability is the sum over the profiles that hold it.
#'
#' The limits are 64 skills, 20,000 items, 10,000 interactions and, for `"deep"`, 4,096 profiles.
#' Students times skills may be at most 100 million.
#'
#' @section Missing answers:
#' A missing answer has weights of its own, under the same mask. They start from treating it as
#' the item's mean among the training students, and stay so for an item that all of them answered.
#' With complete data they play no part. A student with no answers gets the group's mastery rates.
#' The labels assess every skill, so one whose items nobody answered is still predicted, from the
#' other answers, and `print()` says so.
#'
#' @section Reproducibility:
#' The result depends on `control`'s seed, and not on R's random stream, the order of the students
#' or the number of threads. The arithmetic is in single precision, and processors with other
#' vector instructions round differently, which long training can magnify.
#'
#' @inheritParams dualqnet_input
#' @inheritParams interaction_q
#' @param mastery The students' true skills: a students-by-skills table of 0 and 1.
#' @param architecture The network, as described below. Only `"dual"` uses `interactions` and
#'   `mask_main`.
#' @param validation Other labelled students to score after each epoch: a list with `responses`
#'   and `mastery`, such as [simulate_cdm()] returns. They do not affect training.
#' @param start A fit from this function or [dualqnet()], with the same Q-matrix, to fine-tune.
#'   It supplies the weights, and the architecture, interactions, mask and hierarchy.
#' @param control Settings from [train_control()].
#' @param hierarchy Prerequisites among the skills, from [skill_hierarchy()]. The labels must
#'   respect them, and so will the classes.
#' @param mask_main `FALSE` lets each skill's unit see every item, as if the Q-matrix of
#'   Equation 9 were all ones.
#' @return A fit of class `dualqnet_network`, for [predict()][predict.dualqnet_fit] and
#'   [coef()][coef.dualqnet_network]. Its `history` is a data frame with a row per `epoch` and set
#'   of `students` (`"training"` or `"validation"`), and their `loss`, `aar` and `par` after that
#'   epoch. These rates, explained in [agreement()], count each skill as mastered above 0.5. On
#'   the training students they overstate the accuracy on new ones.
#' @inherit train_control references
#' @examples
#' set.seed(1)
#' known <- simulate_cdm(600, tao_q1)
#' held_out <- 501:600
#' fit <- train_network(
#'   known$responses[-held_out, ], known$mastery[-held_out, ], tao_q1,
#'   validation = list(
#'     responses = known$responses[held_out, ], mastery = known$mastery[held_out, ]
#'   )
#' )
#' fit$history[fit$history$epoch == 100, ]
#' head(predict(fit, known$responses[held_out, ]))
#' @export
train_network <- function(responses, mastery, q, interactions = NULL,
                          architecture = c("dual", "mlp", "ann", "deep"),
                          validation = NULL, start = NULL, control = train_control(),
                          hierarchy = NULL, mask_main = TRUE, id = NULL, missing = NULL,
                          max_score = NULL) {
  control <- prepare_train_control(control)
  data <- prepare_data(responses, q, id, missing, max_score = max_score)
  check_unweighted(data)
  data <- with_steps_of(start, data, "start", rlang::current_env())
  asked <- list(
    architecture = if (!base::missing(architecture)) rlang::arg_match(architecture),
    mask_main = if (!base::missing(mask_main)) isTRUE(check_flag(mask_main)),
    interactions = if (!is.null(interactions)) prepare_interactions(interactions, data$q),
    prerequisites = if (!is.null(hierarchy)) prepare_hierarchy(hierarchy, colnames(data$q))
  )
  design <- if (is.null(start)) new_design(asked, data$q) else design_of(start, asked, data$q)
  prerequisites <- design$test$prerequisites
  input <- new_input(data, prerequisites)
  labels <- complete_labels(mastery, data, prerequisites, "mastery")
  training <- with_labels(input$observations, labels)
  validation <- prepare_validation(validation, data, prerequisites)
  control$epochs <- control$epochs %||% default_epochs(design$architecture)

  trained <- run_job(rust_train_network(design, training, validation, control), "Training")
  prob <- fill_with_rates(trained$prob, !has_answers(training))
  new_fit(
    "dualqnet_network", design$architecture, input, prob,
    network = trained$network,
    interactions = design$interactions,
    overall = design$overall,
    mask_main = design$mask_main,
    history = history_table(trained$history),
    control = control,
    assessed = assessed_by(input$test, training)
  )
}

complete_labels <- function(mastery, data, prerequisites, arg, call = rlang::caller_env()) {
  mastery <- prepare_mastery(mastery, data, call = call, arg = arg)
  check_permissible(mastery, prerequisites, arg, call)
  mastery
}

check_permissible <- function(mastery, prerequisites, arg, call) {
  if (nrow(prerequisites) == 0) {
    return()
  }
  # An unknown skill is free to be whatever the known ones need.
  nearest <- classify(replace(mastery, is.na(mastery), 0.5 + 1e-6), prerequisites)
  broken <- rowSums(nearest != mastery, na.rm = TRUE) > 0
  if (any(broken)) {
    abort_dualqnet(
      c(
        "{.arg {arg}} must respect the hierarchy.",
        x = "{cli::qty(sum(broken))}Student{?s} {quote_names(rownames(mastery)[broken])}
             {cli::qty(sum(broken))}{?has/have} a skill without its prerequisites."
      ),
      "hierarchy", call
    )
  }
}

prepare_validation <- function(validation, data, prerequisites, call = rlang::caller_env()) {
  if (is.null(validation)) {
    return(NULL)
  }
  if (!is.list(validation) || !all(c("responses", "mastery") %in% names(validation))) {
    abort_argument(validation, "a list with `responses` and `mastery`", "validation", call)
  }
  data[c("responses", "extra")] <- prepare_newdata(
    validation$responses, data$blueprint, call, "validation$responses"
  )
  labels <- complete_labels(validation$mastery, data, prerequisites, "validation$mastery", call)
  new_observations(data$responses, labels = labels, call = call, steps = data$steps)
}

# Rust's history as a data frame: the training students' epochs, then the validation students'.
history_table <- function(history) {
  epoch <- seq_along(history$running_loss)
  unknown <- rep(NA_real_, length(epoch))
  training <- history$training %||% list(loss = history$running_loss, aar = unknown, par = unknown)
  students <- c("training", if (!is.null(history$validation)) "validation")
  list2DF(c(
    list(epoch = rep(epoch, length(students)), students = rep(students, each = length(epoch))),
    Map(c, training, history$validation %||% list(NULL))
  ))
}

#' @export
score_students.dualqnet_network <- function(fit, # nolint: object_name, object_length.
                                            observations) {
  check_network(fit, call = NULL)
  prob <- run_job(rust_score_network(fit$network, observations), "Scoring", call = NULL)
  fill_with_rates(prob, !has_answers(observations), mastery_rates(fit))
}

# Returns the number of parameters, without the weights of missing answers.
check_network <- function(fit, call = rlang::caller_env()) {
  size <- rust_network_size(fit$network)$value
  if (!identical(c(size$items, size$skills), dim(fit$test$q))) {
    abort_damaged_network(call)
  }
  invisible(size$parameters)
}

abort_damaged_network <- function(call) {
  abort_damaged("its network's weights are missing or do not match", call)
}
