#' Settings for `dualqnet()`
#'
#' The defaults need no tuning. With `copies = 1` and `overall = 0`, the network has the paper's
#' size.
#'
#' Training minimises cross-entropy with Adam, in batches of 128. The rate falls from 0.025 to 0.01
#' in pre-training, and on to zero in fine-tuning, which adds half as many epochs.
#'
#' The hidden units number `copies` times the skills, interactions and `overall` together, and units
#' times items may be at most 20 million. Of more than 200 interactions, the 200 that most items
#' hold get units, and `fit$interactions` lists them. `n_simulated` times the number of items (up to
#' 256) and skills may be at most 500 million.
#'
#' A test of more than 256 items is a *bank*. Its network has no interactions unless you give some,
#' since more copies of the skills' units follow the model better there.
#'
#' @param seed A whole number that fixes every random draw.
#' @param copies How often each hidden unit is repeated under the same mask. `NULL` is 4, and for a
#'   bank 16 or as many as the limits allow.
#' @param overall The number of further units that see every item, each with its `copies`. They let
#'   a student's general level inform each skill. `NULL` is one per skill, but at least 4 and at
#'   most 16, and 4 for a bank.
#' @param n_simulated The number of simulated students. `NULL` is 3,000 per skill, but at least
#'   12,000 (30,000 for a bank) and at most 60,000.
#' @param epochs The passes over them in pre-training.
#' @param max_gap If the network's probabilities are further than this from the calibration's on
#'   average over the fitted students, or if it narrowly fails to be faithful, it is trained again
#'   with twice the copies and simulated students, and the closer network is kept. That never
#'   happens with `max_gap = 1`, with over 65,000 simulated students, or past the network's limits.
#' @param scorer What gives the fit's probabilities. `"auto"` is the network if it is faithful to
#'   the model, as [dualqnet()] explains, and otherwise the model. Only the network can be written
#'   as SQL. A fit with occasions always scores with the model.
#' @param calibration Settings for the Bayesian calibration, from [cdm_control()].
#' @return A list of class `dualqnet_control`, for the `control` argument of [dualqnet()].
#' @examples
#' paper_size <- dualqnet_control(copies = 1, overall = 0, max_gap = 1)
#' dualqnet(example_responses, example_q, control = paper_size)$gap
#' @export
dualqnet_control <- function(seed = 1, copies = NULL, overall = NULL, n_simulated = NULL,
                             epochs = 6, max_gap = 0.015, calibration = cdm_control(seed = seed),
                             scorer = c("auto", "network", "model")) {
  check_whole(seed, min = -Inf)
  check_whole(copies %||% 1, max = 64, arg = "copies")
  check_whole(overall %||% 0, min = 0, max = 256, arg = "overall")
  check_whole(n_simulated %||% 1, max = 1e7, arg = "n_simulated")
  check_whole(epochs, max = 1e4)
  check_number(max_gap, 0, 1)
  check_control(calibration, "dualqnet_cdm_control", "cdm_control")
  structure(
    list(
      seed = seed, copies = copies, overall = overall, n_simulated = n_simulated, epochs = epochs,
      max_gap = max_gap, calibration = calibration, scorer = rlang::arg_match(scorer)
    ),
    class = "dualqnet_control"
  )
}

# Fills in the settings that depend on the size of the test, and holds them to the limits.
size_network <- function(control, q, interactions, call) {
  bank <- control$is_bank <- is_bank(q)
  control$max_interactions <- network_limits$taught_interactions
  control$overall <- control$overall %||% if (bank) 4 else min(max(ncol(q), 4), 16)
  control$n_simulated <- control$n_simulated %||%
    min(max(3000 * ncol(q), if (bank) 30000 else 12000), 60000)
  n_units <- ncol(q) + min(nrow(interactions), control$max_interactions) + control$overall
  control$max_copies <- most_copies(n_units, q)
  control$copies <- control$copies %||% if (bank) max(min(control$max_copies, 16), 1) else 4
  check_network_size(n_units, control$copies, q, call)
  # A lesson from a bank holds a student's evidence, and not a place for every item.
  some_items <- q[seq_len(min(nrow(q), most_plain_items)), , drop = FALSE]
  check_simulation_size(control$n_simulated, some_items, "{.arg n_simulated}", call)
  control
}

# With more items, the lessons meet each too seldom to learn anything of it alone.
most_plain_items <- 256

is_bank <- function(q) {
  nrow(q) > most_plain_items
}
