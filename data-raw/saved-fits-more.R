# Saves the kinds of fit that saved-fits.R leaves out, with what they answered, for the test that
# later releases still open them. It needs GDINA, and dualqnet 0.1.0, which writes format 1.

library(dualqnet)
stopifnot(packageVersion("dualqnet") == "0.1.0")

responses <- example_responses[1:12, ]
responses[2, 1:5] <- NA
responses[3, ] <- NA
mastery <- example_mastery[1:12, ]
newdata <- readRDS("tests/testthat/fixtures/format-1.rds")$newdata
sheet <- data.frame(pupil = rownames(responses), room = c("a", "b"), responses, row.names = NULL)

few_draws <- cdm_control(max_iterations = 3)
small <- dualqnet_control(
  copies = 1, overall = 1, n_simulated = 500, max_gap = 1, calibration = few_draws
)
teach <- function(responses, q = example_q, ...) dualqnet(responses, q, control = small, ...)
train <- function(architecture, control = train_control(epochs = 2)) {
  train_network(responses, mastery, example_q, architecture = architecture, control = control)
}
em <- function(model, ...) fit_cdm(responses, example_q, model, ...)

# The deep network's weights would fill a large file, and zeros take no room.
deep <- train("deep")
for (layer in 1:3) {
  deep$network$layers[[layer]]$weights[, -(1:2)] <- 0
}
deep$network$missing_weights[, -(1:2)] <- 0

set.seed(1)
structured <- GDINA::GDINA(example_responses, example_q, att.str = list(1:2), verbose = 0)
wide_q <- `rownames<-`(diag(11)[rep_len(1:11, 20), ], rownames(example_q))
fits <- list(
  labelled = teach(sheet, id = "pupil", mastery = mastery[3:6, ]),
  given = teach(responses, calibration = em("dina"), mastery = mastery[1:2, ]),
  from_gdina = teach(responses, calibration = structured),
  taught_many_skills = teach(responses, wide_q),
  bayes = em("bayes", control = few_draws),
  gdina = em("gdina"),
  dino = em("dino", hierarchy = list(1:2)),
  acdm = em("acdm"),
  npc = fit_npc(responses, example_q, "npc", gate = "or"),
  mlp = train("mlp"),
  ann = train("ann"),
  deep = deep,
  generating = simulate_cdm(1, example_q, "gdina")$model,
  generating_many_skills = simulate_cdm(1, `rownames<-`(diag(20), rownames(example_q)))$model
)
saveRDS(
  list(
    fits = fits,
    predictions = lapply(fits, predict, newdata),
    augmented = lapply(fits, augment, newdata),
    glances = lapply(fits, glance),
    simulated = simulate(fits$generating, n = 5, seed = 1)
  ),
  "tests/testthat/fixtures/format-1-more.rds",
  compress = "xz"
)
