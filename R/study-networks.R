# The networks of a study: pre-trained on simulated students, then fine-tuned on any labels.

network_method <- function(architecture) {
  force(architecture)
  function(responses, q, hierarchy, interactions, training, protocol, mastery, benchmark) {
    as_published <- protocol == "paper"
    train <- function(students, start = NULL) {
      control <- training %||% train_control()
      control$seed <- draw_seed()
      control$history <- FALSE
      train_network(
        students$responses, students$mastery, q,
        interactions = interactions, architecture = architecture, hierarchy = hierarchy,
        mask_main = !as_published, start = start, control = control
      )
    }
    calibration <- if (as_published) require_model(benchmark) else best_aic(responses, q, hierarchy)
    n_taught <- min(100 * 2^ncol(q), 12800)
    taught <- stats::simulate(calibration, n = n_taught)[[1]]
    labelled <- list(responses = responses, mastery = mastery)
    if (as_published) {
      taught <- pad_students(taught, q)
      taught <- take_students(taught, sample.int(nrow(taught$mastery), n_taught))
      labelled <- pad_students(labelled, q)
    }
    pretrained <- train(taught)
    if (is.null(mastery)) pretrained else train(labelled, pretrained)
  }
}

best_aic <- function(responses, q, hierarchy) {
  fits <- lapply(c("dina", "gdina"), function(model) {
    fit_cdm(responses, q, model, hierarchy = hierarchy)
  })
  fits[[which.min(vapply(fits, stats::AIC, 0))]]
}

# Tao et al.'s training rows: the students, a tenth as many ideal responses of their profiles,
# noisy copies of those, and repeats that bring each profile up to 30% of the commonest.
pad_students <- function(students, q) {
  profiles <- unique(students$mastery)
  copies <- ceiling(nrow(students$mastery) / 10 / nrow(profiles))
  profiles <- profiles[rep(seq_len(nrow(profiles)), copies), , drop = FALSE]
  ideal <- ideal_responses(profiles, q)
  noisy <- abs(ideal - stats::rbinom(length(ideal), 1, 0.15))
  students <- list(
    responses = rbind(students$responses, ideal, noisy),
    mastery = rbind(students$mastery, profiles, profiles)
  )
  rows <- seq_len(nrow(students$mastery))
  groups <- split(rows, in_order(profile_names(students$mastery)))
  least <- floor(0.3 * max(lengths(groups)))
  repeats <- lapply(groups, function(group) {
    group[sample.int(length(group), max(0, least - length(group)), replace = TRUE)]
  })
  take_students(students, c(rows, unlist(repeats, use.names = FALSE)))
}

# Rows may repeat, so they lose their students' ids.
take_students <- function(students, rows) {
  lapply(students[c("responses", "mastery")], function(table) {
    rownames(table) <- NULL
    table[rows, , drop = FALSE]
  })
}
