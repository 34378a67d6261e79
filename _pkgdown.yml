destination: .cache/site

template:
  bootstrap: 5

reference:
  - title: Diagnose students
    contents:
      - dualqnet
      - dualqnet_control
      - dualqnet_input
      - partial_credit
      - dualqnet_groups
      - starts_with("predict")
  - title: Prepare your data
    contents:
      - score_choices
      - q_from_tags
      - answer_log
  - title: Read and share the results
    contents:
      - skill_report
      - matches("^(print|summary|plot|autoplot|coef|confint|fitted|tidy|glance|augment)[.]")
  - title: Put a fit to work
    contents:
      - as_scorer
      - next_item
      - dualqnet_sql
  - title: Check the model
    contents:
      - starts_with("check_")
  - title: Fit other methods
    contents:
      - fit_cdm
      - cdm_control
      - starts_with("bayes")
      - fit_npc
      - train_network
      - train_control
      - matches("^(logLik|nobs|anova|simulate|as_draws)[.]")
  - title: Describe how skills relate
    contents:
      - interaction_q
      - random_interactions
      - skill_hierarchy
      - permissible_profiles
  - title: Simulate and compare
    contents:
      - simulate_cdm
      - random_q
      - ideal_responses
      - agreement
      - compare_methods
      - run_study
  - title: Data
    contents:
      - has_keyword("datasets")

news:
  cran_dates: false
