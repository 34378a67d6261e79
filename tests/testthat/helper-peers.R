# Other packages' results on small simulated data. Tests compare with them twice: as stored in
# fixtures/peers.rds by data-raw/peers.R, and live where the package is installed.

peer_runs <- list(
  GDINA = function(cases) {
    run <- function(model, case, ...) {
      fit <- GDINA::GDINA(
        case$responses, case$q, toupper(model),
        verbose = 0, control = list(conv.crit = 1e-6), ...
      )
      list(
        deviance = stats::deviance(fit),
        df = GDINA::extract(fit, "npar"),
        success = unname(unlist(GDINA::extract(fit, "catprob.parm"))),
        effects = unname(unlist(GDINA::extract(fit, "delta.parm"))),
        prob = unname(GDINA::personparm(fit, "mp", digits = 5)),
        success_se = unname(unlist(GDINA::extract(fit, "catprob.se", SE.type = 3))),
        effects_se = unname(unlist(GDINA::extract(fit, "delta.se", SE.type = 3))),
        # GDINA's M2 makes no allowance for gaps.
        m2 = if (!anyNA(case$responses)) {
          unname(unlist(GDINA::modelfit(fit)[c("M2", "M2.df", "M2.pvalue", "RMSEA2", "RMSEA2.CI")]))
        }
      )
    }
    models <- rlang::set_names(c("gdina", "dina", "dino", "acdm", "rrum", "llm"))
    c(
      lapply(models, run, cases$gaps),
      list(whole = lapply(models[c("gdina", "dina", "rrum", "llm")], run, cases$whole)),
      list(ranked = run("gdina", cases$ranked, att.str = list(c(1, 2))))
    )
  },
  CDM = function(cases) {
    lapply(rlang::set_names(c("gdina", "dina", "dino")), function(model) {
      fit <- CDM::gdina(
        cases$gaps$responses, cases$gaps$q,
        rule = toupper(model), reduced.skillspace = FALSE, conv.crit = 1e-6,
        calc.se = FALSE, progress = FALSE
      )
      marginals <- fit$pattern[startsWith(names(fit$pattern), "post.attr")]
      list(deviance = fit$deviance, df = fit$Npars, prob = round(unname(as.matrix(marginals)), 5))
    })
  },
  NPCD = function(cases) {
    settings <- expand.grid(gate = c("AND", "OR"), distance = c("Hamming", "Weighted"))
    run <- function(gate, distance) {
      fit <- NPCD::AlphaNP(cases$designs$LSD2$responses, cases$designs$LSD2$q, gate, distance)
      distances <- fit$loss.matrix
      rownames(distances) <- apply(fit$pattern, 1, paste, collapse = "")
      list(gate = tolower(gate), distance = tolower(distance), distances = distances)
    }
    Map(run, as.character(settings$gate), as.character(settings$distance))
  },
  cdmTools = function(cases) {
    lapply(cases$designs, function(case) {
      unname(cdmTools::GNPC(case$responses, case$q, verbose = FALSE)$alpha.est)
    })
  }
)

stored_peers <- function() {
  readRDS(testthat::test_path("fixtures", "peers.rds"))
}

# `source` is "stored" or "live". Some of these packages break ties at random.
peer_results <- function(package, source, cases = stored_peers()$cases) {
  if (source == "stored") {
    return(stored_peers()$results[[package]])
  }
  testthat::skip_if_not_installed(package)
  if (!missing(cases) || is.null(live_results[[package]])) {
    live_results[[package]] <- withr::with_seed(1, peer_runs[[package]](cases))
  }
  live_results[[package]]
}

# Several test files read one run.
live_results <- new.env()

quiet_gdina <- function(...) {
  testthat::skip_if_not_installed("GDINA")
  suppressWarnings(GDINA::GDINA(..., verbose = 0))
}

expect_within <- function(object, expected, distance) {
  testthat::expect_identical(length(object), length(expected))
  testthat::expect_lte(max(abs(object - expected)), distance)
}
