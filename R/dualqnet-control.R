#' Settings for `dualqnet()`
#'
#' The defaults need no tuning. With `copies = 1` and `overall = 0`, the network has the paper's
#' size.
#'
#' Training minimises cross-entropy with Adam, on centred responses in batches of 128. The rate
#' falls from 0.025 to 0.0075 in pre-training, and on to zero in fine-tuning, which adds a third as
#' many epochs.
#'
#' The hidden units number `copies` times the skills, interactions and `overall` together. There may
#' be at most 65,536, and units times items may be at most 20 million. `n_simulated` times the
#' number of items and skills may be at most 500 million.
#'
#' @param seed A whole number that fixes every random draw.
#' @param copies How often each hidden unit is repeated under the same mask.
#' @param overall The number of further interaction units that see every item, each with its
#'   `copies`. They let a student's general level inform each skill. `NULL` is one per skill, but
#'   at least 4 and at most 16.
#' @param n_simulated The number of simulated students. `NULL` is 3,000 per skill, but at least
#'   12,000 and at most 60,000.
#' @param epochs The passes over them in pre-training.
#' @param max_gap If the network's probabilities are further than this from the calibration's on
#'   average, it is trained again with twice the copies and simulated students (unless those would
#'   be over 65,000, or the network over its limits), and the closer network is kept.
#' @param calibration Settings for the Bayesian calibration, from [cdm_control()].
#' @return A list of class `dualqnet_control`, for the `control` argument of [dualqnet()].
#' @examples
#' paper_size <- dualqnet_control(copies = 1, overall = 0, max_gap = 1)
#' dualqnet(example_responses, example_q, control = paper_size)$gap
#' @export
dualqnet_control <- function(seed = 1, copies = 4, overall = NULL, n_simulated = NULL, epochs = 9,
                             max_gap = 0.015, calibration = cdm_control(seed = seed)) {
  check_whole(seed, min = -Inf)
  check_whole(copies, max = 64)
  check_whole(overall %||% 0, min = 0, max = 256, arg = "overall")
  check_whole(n_simulated %||% 1, max = 1e7, arg = "n_simulated")
  check_whole(epochs, max = 1e4)
  check_number(max_gap, 0, 1)
  check_control(calibration, "dualqnet_cdm_control", "cdm_control")
  structure(
    list(
      seed = seed, copies = copies, overall = overall, n_simulated = n_simulated, epochs = epochs,
      max_gap = max_gap, calibration = calibration
    ),
    class = "dualqnet_control"
  )
}

# Fills in the settings that depend on the number of skills, and holds them to the limits.
size_network <- function(control, q, interactions, call) {
  control$overall <- control$overall %||% min(max(ncol(q), 4), 16)
  control$n_simulated <- control$n_simulated %||% min(max(3000 * ncol(q), 12000), 60000)
  n_units <- ncol(q) + nrow(interactions) + control$overall
  check_network_size(n_units, control$copies, q, call)
  check_simulation_size(control$n_simulated, q, "{.arg n_simulated}", call)
  control$max_copies <- most_copies(n_units, q)
  control
}
