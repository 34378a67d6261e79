# Stores the results of GDINA, CDM, NPCD and cdmTools on small simulated data, so that the tests
# can compare with them where they are not installed. Run from the package's root.

library(dualqnet)
source("tests/testthat/helper-peers.R")

simulate_case <- function(n, q, model, noise, ...) {
  simulate_cdm(n, q, model, guess = noise, slip = noise, ...)[c("responses", "q")]
}

set.seed(1)
q <- rbind(tao_q1, diag(3))
rownames(q) <- paste0("item", seq_len(nrow(q)))
cases <- list(
  gaps = simulate_case(400, q, "gdina", c(0.1, 0.2), profiles = "uniform", missing_rate = 0.1),
  ranked = simulate_case(400, q, "gdina", c(0.1, 0.2),
                         profiles = "uniform", hierarchy = list(c(1, 2))),
  designs = list(
    HSD1 = simulate_case(60, tao_q1, "dina", c(0, 0.15)),
    LSD1 = simulate_case(60, tao_q1, "dina", c(0.15, 0.3)),
    HSD2 = simulate_case(60, tao_q2, "gdina", c(0, 0.15)),
    LSD2 = simulate_case(60, tao_q2, "gdina", c(0.15, 0.3))
  )
)
# On this test, the items and their pairs determine every parameter of G-DINA.
cases$whole <- simulate_case(400, unname(tao_q1[rep(1:9, 2), ]), "gdina", c(0.1, 0.2),
                             profiles = "uniform")

packages <- rlang::set_names(names(peer_runs))
peers <- list(
  versions = vapply(packages, function(package) format(packageVersion(package)), ""),
  cases = cases,
  results = lapply(packages, peer_results, "live", cases)
)
saveRDS(peers, "tests/testthat/fixtures/peers.rds", compress = "xz")
