# An earlier fit whose items a new one shares.

# Its `model`, and the place in it of each of the `items` and `skills` of `input`, or NA.
prepare_anchor <- function(anchor, input, call) {
  if (is.null(anchor)) {
    return(NULL)
  }
  earlier <- if (inherits(anchor, "dualqnet_fit")) calibration_of(open_fit(anchor, call))
  if (is.null(earlier)) {
    abort_argument(anchor, "a fit from `dualqnet()` or `fit_cdm()`, or its scorer", "anchor", call)
  }
  ours <- input$test$q
  theirs <- earlier$test$q
  check_named_items(input, earlier, call)
  places <- list(
    items = anchor_steps(input$test, earlier, call),
    skills = match_names(colnames(ours), colnames(theirs))
  )
  # A step that nobody reached there has nothing to keep.
  places$items[!calibrated_items(earlier)[places$items] %in% TRUE] <- NA
  is_shared <- !is.na(places$items)
  if (!any(is_shared & calibrated_items(input))) {
    abort_anchor(
      c(
        "{.arg anchor} must share an item with {.arg responses}, with answers in both.",
        i = "Its items are {quote_names(rownames(theirs), 4)}, and these are
             {quote_names(rownames(ours), 4)}."
      ),
      call
    )
  }
  their_rows <- theirs[places$items[is_shared], , drop = FALSE]
  lined_up <- their_rows[, places$skills, drop = FALSE]
  lined_up[is.na(lined_up)] <- 0L
  differs <- rowSums(ours[is_shared, , drop = FALSE] != lined_up) > 0 |
    rowSums(their_rows) != rowSums(lined_up)
  if (any(differs)) {
    abort_anchor(
      c(
        "An item that is shared with {.arg anchor} must need the same skills there.",
        x = "The Q-matrices differ for {quote_names(rownames(ours)[is_shared][differs])}.",
        i = "Use the same names for the skills. If an item has changed, give it a new name."
      ),
      call
    )
  }
  c(list(model = earlier$model, n_answered = answers_behind(earlier)), places)
}

# The number of each of `items` in the anchor, or NA. One that nobody answered there has nothing to
# keep.
anchor_places <- function(items, anchor) {
  places <- match_names(items, item_names(anchor$test))
  is_calibrated <- calibrated_items(calibration_of(anchor))[steps_of(anchor$test)$from == 0]
  replace(places, !is_calibrated[places] %in% TRUE, NA)
}

# Likewise for each row of the test's Q-matrix.
anchor_steps <- function(test, anchor, call) {
  places <- anchor_places(item_names(test), anchor)
  shared <- which(!is.na(places))
  differs <- differ_in_steps(test, anchor$test, places)
  if (any(differs)) {
    abort_anchor(
      c(
        "An item that is shared with {.arg anchor} must be scored in the same steps there.",
        x = "They differ for {quote_names(item_names(test)[differs])}.",
        i = "Use the same {.arg max_score}. If an item has changed, give it a new name."
      ),
      call
    )
  }
  rows <- rep(NA_integer_, nrow(test$q))
  replace(rows, rows_of_items(test, shared), rows_of_items(anchor$test, places[shared]))
}

# The third item of one test need not be the third of another.
check_named_items <- function(input, earlier, call) {
  is_nameless <- function(x) {
    !isTRUE(x$blueprint$was_named) || has_no_names(rownames(x$test$q), c("", "v"))
  }
  if ((is_nameless(input) || is_nameless(earlier)) && !identical(input$test$q, earlier$test$q)) {
    abort_anchor(
      c(
        "This test is not that of {.arg anchor}, so both must name their items.",
        i = "Items with the same name are taken to be the same."
      ),
      call
    )
  }
}

# Whether anybody answered each item, here or in an anchor. A scorer keeps this and no answers.
calibrated_items <- function(fit) {
  fit[["calibrated"]] %||%
    (rust_value(rust_count_by_item(fit$observations), NULL) > 0 | fit[["anchored"]] %||% FALSE)
}

abort_anchor <- function(message, call) {
  abort_dualqnet(message, "anchor", call, .envir = parent.frame())
}
