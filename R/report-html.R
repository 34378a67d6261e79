# HTML for many pages at a time. All content must already be HTML.

escape_html <- function(text) {
  htmltools::htmlEscape(enc2utf8(text), attribute = TRUE)
}

# A vector of elements.
element <- function(name, content, ...) {
  attributes <- list(...)
  pairs <- lapply(names(attributes), function(key) paste0(" ", key, "=\"", attributes[[key]], "\""))
  opening <- do.call(paste0, c(list("<", name), pairs, ">"))
  paste0(opening, content, "</", name, ">", recycle0 = TRUE)
}

glued <- function(...) {
  paste(c(...), collapse = "")
}

bold_names <- function(names, most = Inf) {
  shown <- element("b", utils::head(names, most))
  join_words(c(shown, if (length(names) > most) paste(length(names) - most, "more")))
}

# `cells` are td elements, column by column. Paper does not scroll, so a table of more than `most`
# columns is cut into several of equal width.
html_table <- function(cells, rows, columns, corner, class, most = Inf) {
  cells <- matrix(cells, length(rows))
  n_parts <- max(1, ceiling(length(columns) / most))
  parts <- split(seq_along(columns), ceiling(seq_along(columns) * n_parts / length(columns)))
  tables <- vapply(parts, function(part) {
    head <- element("th", c(corner, element("span", columns[part])), scope = "col")
    body <- paste0(element("th", rows, scope = "row"), paste_rows(cells[, part, drop = FALSE]))
    head <- element("thead", element("tr", glued(head)))
    glued(head, element("tbody", glued(element("tr", body))))
  }, "")
  glued(element("div", element("table", tables, class = class), class = "scroll"))
}
