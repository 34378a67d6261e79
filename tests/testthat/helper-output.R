# Twenty-eight students: one gave no answers, one skipped some, and everyone got item09 right.
class_responses <- function() {
  responses <- as.matrix(example_responses[1:28, ])
  responses[, 9] <- 1L
  responses[5, ] <- NA
  responses[2, 3:6] <- NA
  responses
}

# One fit of each kind to that class, made on first use.
class_fit <- local({
  fits <- list()
  function(kind = "dualqnet") {
    sheet <- cbind(as_sheet(class_responses(), "name"), group = c("north", "south"))
    fits[[kind]] <<- fits[[kind]] %||% switch(kind,
      dualqnet = dualqnet(sheet, example_q, id = "name"),
      npc = fit_npc(sheet, example_q, id = "name"),
      network = train_network(sheet, example_mastery[1:28, ], example_q, id = "name"),
      fit_cdm(sheet, example_q, kind, id = "name")
    )
    fits[[kind]]
  }
})

fit_kinds <- c("dualqnet", "bayes", "dina", "npc", "network")

input_of <- function(responses, q, hierarchy = NULL) {
  data <- prepare_data(responses, q)
  new_input(data, prepare_hierarchy(hierarchy, colnames(data$q)))
}

# A fit whose numbers are set by hand, so that its text does not hang on an estimator.
staged_fit <- function(q = small_q(), responses = small_responses()) {
  input <- input_of(responses, q)
  success <- unlist(lapply(rowSums(q), function(k) c(rep(0.2, 2^k - 1), 0.9)))
  prob <- rbind(
    c(0.95, 0.85, 0.5), c(0.6, 0.1, 0.05), c(0.999, 0.999, 0.9),
    c(0.6, 0.6, 0.4), c(0.001, 0.9, 0.7), c(0.9, 0.9, 0.2)
  )
  new_fit(
    "dualqnet_cdm", "bayes", input, prob,
    model = new_model(input$test, cbind(unname(success)), new_population("shares", rep(1 / 8, 8))),
    log_lik = -15, df = NA_real_, converged = TRUE, iterations = 1L,
    certainty = list(
      profile = 3:8 / 10, skill = c(0.9, 0.86, 0.7), rate_interval = cbind(2:4, 8:10) / 10
    )
  )
}

has_nan <- function(x) {
  any(rapply(unclass(x), is.nan, classes = "numeric", how = "unlist"))
}

expect_draws <- function(plot) {
  testthat::expect_s3_class(plot, "ggplot")
  withr::local_pdf(NULL)
  testthat::expect_silent(ggplot2::ggplotGrob(plot))
}

# The example class, in which nobody was asked about "add".
unasked_responses <- function(rows = 1:40) {
  responses <- as.matrix(example_responses[rows, ])
  responses[, example_q[, "add"] == 1] <- NA
  responses
}

# What printing shows, on one line.
printed <- function(x) {
  gsub("\\s+", " ", paste(utils::capture.output(print(x)), collapse = " "))
}

# Three classes of eight on three occasions. In spring 7b was not asked about "add". In summer,
# student 1 gave no answers and student 2 has no row.
school_year <- function() {
  year <- withr::with_seed(1, simulate_cdm(
    24, example_q,
    groups = rep(c("7a", "7b", "7c"), each = 8), occasions = c("autumn", "spring", "summer")
  ))
  rows <- year$responses
  rows$id <- sprintf("pupil%02d", rows$id)
  rows[rows$group == "7b" & rows$time == "spring", items_on_add()] <- NA
  rows[49, rownames(example_q)] <- NA
  rows[-50, ]
}

items_on_add <- function() {
  rownames(example_q)[example_q[, "add"] == 1]
}

quick_fit <- function(responses, q = example_q, ...) {
  withCallingHandlers(
    fit_cdm(responses, q, id = "id", ..., control = cdm_control(max_iterations = 200)),
    dualqnet_warning_convergence = function(warning) invokeRestart("muffleWarning")
  )
}

year_fit <- local({
  fit <- NULL
  function() fit <<- fit %||% quick_fit(school_year(), group = "group", time = "time")
})
