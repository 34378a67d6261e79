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
    items = match_names(rownames(ours), rownames(theirs)),
    skills = match_names(colnames(ours), colnames(theirs))
  )
  # An item that nobody answered there has nothing to keep.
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
  differs <- rowSums(ours[is_shared, , drop = FALSE] != replace(lined_up, is.na(lined_up), 0L)) > 0 |
    rowSums(their_rows) != rowSums(lined_up, na.rm = TRUE)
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
  c(list(model = earlier$model), places)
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
