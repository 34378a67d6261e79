#' The Bayesian calibration
#'
#' The diagnostic model behind [dualqnet()] and `fit_cdm(model = "bayes")`. It is a monotone G-DINA
#' model whose priors are learnt across the test, so that items borrow strength from each other.
#' `vignette("method", "dualqnet")` gives every prior and the reasons for it.
#'
#' @section Model:
#' A student answers item \eqn{j} correctly with probability \eqn{g_j + (1 - s_j - g_j) u}. The
#' lift \eqn{u} is 0 with none of the item's skills, 1 with all of them, and never falls when a
#' skill is added. Each item has one of ten shapes for the lifts in between, from DINA through
#' additive to DINO and free monotone ones, and a shape that suits some items becomes likelier for
#' the rest. The logits of the guess \eqn{g_j} and the slip \eqn{s_j} are bivariate normal across
#' items, about means that allow for an easy or a hard test. The shares of the profiles are
#' Dirichlet about a model in which all skills rise with one general ability.
#'
#' @section Sampling:
#' On a real test a long Markov chain can stay in one mode of the posterior, so the sampler
#' averages many short ones. It starts with 4 and adds more, up to 128, until the Monte Carlo
#' standard error of a student's probability, averaged over students and skills, is below
#' `tolerance` (by default 0.0065). `max_iterations` bounds the sweeps of all chains together: see
#' [cdm_control()]. Raising it allows up to 512 chains, and beyond that longer ones.
#'
#' A fit has `converged` if that error is at most 0.025 for every skill, and the chains had their
#' usual length. Another seed then gives nearly the same probabilities. It does not mean that the
#' test pins each skill down: for that, see the expected accuracy and the intervals.
#'
#' A chain discards its first 96 sweeps, or up to 256 on a small class. With more than 4,000
#' students it first runs on 2,000 of them, and then 64 sweeps on all. From 50,000 students the
#' sampler starts with 2 chains, and allows fewer than 128. A fit keeps from 100 to 512 draws, or
#' fewer where dozens of items need 12 skills each. A student's probabilities are their posterior
#' averaged over at least 4 draws of each chain.
#'
#' @section The critic:
#' The same sampler then runs with fewer assumptions: entries of the Q-matrix may be wrong, general
#' ability may act on answers directly, and students may be exceptions to the hierarchy and to their
#' labels. This *critic* changes no class. It measures how much less often the classes are right
#' without those assumptions, and each skill's probabilities are drawn towards one half until they
#' claim no more than that. So probabilities, `.confidence` and expected accuracy all allow for
#' misfit. `print()` says when the data doubt the Q-matrix, the hierarchy or the labels.
#'
#' @section Many skills:
#' Up to 1,024 permissible profiles (10 skills without a hierarchy) are listed, and fewer where that
#' would be slow: with 1,000 items, up to about 8 skills. Beyond that, the skills follow the
#' general-ability model exactly and are drawn one at a time, up to 64 of them, at a cost that
#' follows the answers given. The calibration's own probabilities then carry a little Monte Carlo
#' noise, and there is no log-likelihood. Where over 4,000 students each answer under a quarter of
#' the items, few chains run unless `max_iterations` allows more.
#'
#' @name bayes_calibration
#' @examples
#' fit <- fit_cdm(example_responses, example_q, model = "bayes")
#' head(coef(fit, "guess_slip"))
NULL
