# The accuracy benchmark against other packages' Bayesian fits.

bayesian_peers <- list(
  bayes_modal = function(responses, q) {
    prior <- list(on = TRUE, type = "beta", beta = c(2, 2))
    fit <- GDINA::GDINA(responses, q, att.dist = "higher.order", item.prior = prior, verbose = 0)
    unname(GDINA::personparm(fit))
  },
  variational = function(responses, q) {
    utils::capture.output(
      fit <- variationalDCM::variationalDCM(responses, q, "satu_dcm", verbose = FALSE)
    )
    unname(fit$att_pat_est)
  }
)

# variationalDCM takes seconds on a large class, so there are fewer replications than elsewhere.
bench_bayesian_peers <- function() {
  set.seed(2027)
  designs <- c(paper_designs, misfit_designs[-3])
  cells <- expand.grid(n = c(30, 100, 300), design = names(designs), stringsAsFactors = FALSE)
  rows <- Map(function(design, n) {
    par <- trials(if (n > 100) 6 else 20, function() {
      class <- designs[[design]](n)
      ours <- function(responses, q) unname(predict(dualqnet(responses, q), type = "class"))
      vapply(c(dualqnet = ours, bayesian_peers), function(method) {
        agreement(method(class$responses, class$q), unname(class$mastery))$par
      }, 0)
    })
    lead <- par[1, ] - par[-1, ][which.max(rowMeans(par)[-1]), ]
    se <- stats::sd(lead) / sqrt(length(lead))
    data.frame(design, n, t(rowMeans(par)), lead = mean(lead), se)
  }, cells$design, cells$n)
  report("Bayesian peers", do.call(rbind, rows))
}
