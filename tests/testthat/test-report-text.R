test_that("a report uses the words given for skills and questions, as text", {
  skills <- data.frame(skill = c("Mixed.Numbers", "add"), text = c("Use <mixed> numbers", NA))
  text <- report_text(
    staged_fit(),
    students = "Bo", skill_text = skills, item_text = c(`Q 3` = "Is 1/2 < 2/3?")
  )
  expect_false(any(grepl("mixed numbers", text)))
  expect_match(text, "^Use &lt;mixed&gt; numbers&dagger; 20%", all = FALSE)
  expect_match(text, "^add 90%", all = FALSE)
  expect_identical(text[which(text == "The questions") + 1], "&#10007; Q 3 Is 1/2 &lt; 2/3?")
})

test_that("words that fit no skill, or fit two, are refused", {
  expect_refusal(report_html(staged_fit(), skill_text = c("Adding", "Reducing", "Mixing")))
  expect_refusal(report_html(staged_fit(), skill_text = c(ad = "Adding")))
  expect_refusal(report_html(staged_fit(), skill_text = c(add = "reduce")))
})
