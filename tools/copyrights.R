# Prints inst/COPYRIGHTS: the authors and licences of the crates in Cargo.lock.

metadata <- system2(
  "cargo",
  c("metadata", "--locked", "--quiet", "--format-version=1", "--manifest-path=src/rust/Cargo.toml"),
  stdout = TRUE
)
Encoding(metadata) <- "UTF-8"
crates <- jsonlite::fromJSON(metadata)$packages
crates <- crates[!is.na(crates$source), ]
crates <- crates[order(crates$name, crates$version, method = "radix"), ]

# The notices in a crate's licence files that name somebody.
notices_of <- function(manifest) {
  files <- list.files(dirname(manifest), "^(LICEN[CS]E|COPYRIGHT)", full.names = TRUE)
  texts <- lapply(sort(files, method = "radix"), readLines, encoding = "UTF-8", warn = FALSE)
  lines <- trimws(unlist(texts))
  notices <- grep("^Copyright (\\(c\\) |\u00a9 )?[0-9]{4}[-, 0-9]* [A-Za-z]", lines, value = TRUE)
  unique(sub("(,| or)$", "", notices))
}

# extendr's crates come without their licence file, so its notice is given here, with ours.
extendr_notice <- "Copyright (c) 2021 The Extendr contributors"
mit_terms <- readLines("LICENSE.md")
mit_terms <- mit_terms[grep("^Permission", mit_terms):length(mit_terms)]

credit <- function(name, version, licence, authors, manifest, repository) {
  notices <- if (startsWith(name, "extendr")) extendr_notice else notices_of(manifest)
  authors <- if (length(authors) > 0) {
    paste("Authors:", toString(sub(" *<.*", "", authors)))
  } else if (length(notices) == 0) {
    paste("Authors: the contributors to", repository)
  }
  c("", paste(name, version), paste0("  ", c(authors, notices, paste("Licence:", licence))))
}

fields <- unname(crates[c("name", "version", "license", "authors", "manifest_path", "repository")])
writeLines(useBytes = TRUE, c(
  "The source package bundles these Rust crates, unchanged, in src/rust/vendor.tar.xz.",
  "Each is the copyright of those named, under the licence given.",
  unlist(.mapply(credit, fields, NULL)),
  "", "The extendr crates come without the text of their licence, which is:", "",
  extendr_notice, "", mit_terms
))
