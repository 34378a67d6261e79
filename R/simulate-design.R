#' A random Q-matrix
#'
#' Follows the rule of Tao et al.: each skill has an item of its own, and every
#' other item is drawn with equal probability from all sets of skills. Results
#' follow [set.seed()].
#'
#' Most sets hold about half of the skills, so give `max_skills` when there are
#' many.
#'
#' @param n_items,n_skills The numbers of items and of skills, at most 20,000 and 64.
#' @param max_skills The most skills that one item may need.
#' @param singles How many items of its own each skill is sure to have. They come
#'   first.
#' @return A 0/1 matrix of items by skills.
#' @inherit simulate_cdm references
#' @examples
#' set.seed(1)
#' random_q(10, 3)
#' table(rowSums(random_q(100, 20, max_skills = 3, singles = 2)))
#' @export
random_q <- function(n_items, n_skills, max_skills = n_skills, singles = 1) {
  check_whole(n_skills, max = listing_limits$skills)
  check_whole(singles)
  check_whole(n_items, min = singles * n_skills, max = most_items)
  check_whole(max_skills)
  sizes <- seq_len(min(max_skills, n_skills))
  drawn <- sample.int(
    length(sizes), n_items - singles * n_skills,
    replace = TRUE, prob = choose(n_skills, sizes)
  )
  needs <- c(rep(seq_len(n_skills), singles), lapply(drawn, sample.int, n = n_skills))
  q <- matrix(0L, n_items, n_skills)
  q[cbind(rep(seq_len(n_items), lengths(needs)), unlist(needs))] <- 1L
  prepare_q(q)
}

#' Ideal responses
#'
#' The answers of students who never guess and never slip. There may be 64 skills, and the
#' profiles times the number of items and skills may be at most 500 million.
#'
#' @param profiles A 0/1 matrix with a column per skill, such as
#'   [permissible_profiles()] gives.
#' @param q The Q-matrix: a row per item and a column per skill.
#' @param model Under `"dina"` an item needs all of its skills, and under `"dino"`
#'   any one of them.
#' @return A matrix of scores, with a row per profile and a column per item. They are 0 or 1 unless
#'   `q` has [a row per step][partial_credit].
#' @inherit simulate_cdm references
#' @examples
#' ideal_responses(permissible_profiles(NULL, colnames(tao_q1)), tao_q1)
#' @export
ideal_responses <- function(profiles, q, model = c("dina", "dino")) {
  model <- rlang::arg_match(model)
  call <- rlang::current_env()
  layout <- prepare_steps(q)
  q <- layout$q
  check_size(ncol(q), listing_limits$skills, "The number of skills", NULL, call)
  profiles <- prepare_profiles(profiles, q, call)
  check_simulation_size(nrow(profiles), q, "The number of profiles", call)
  test <- new_test(q, prepare_hierarchy(NULL, colnames(q)), layout$steps)
  ideal <- run_job(rust_ideal_responses(test, model, profiles), "Answering")
  rownames(ideal) <- rownames(profiles)
  score_matrix(ideal, test)
}
