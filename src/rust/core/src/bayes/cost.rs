//! What the answers' shape makes cheap: listing the profiles, or drawing one skill at a time.
//!
//! Listing scores exactly and gives each profile a share of its own, so it is worth some time.
//! But its tables have a number for each item and profile, whoever answered what.

use crate::{Responses, Test};

/// Up to this many items times profiles, the tables stay in the cache and listing is always quick.
const SMALL_TABLE: usize = 1 << 17;
/// Beyond that, listing may take this many times as long.
const WORTH: f64 = 3.0;

/// Whether students answer under a quarter of the items.
pub(super) fn is_log(responses: &Responses) -> bool {
    responses.students_for(1) >= 4
}

/// The most profiles that are worth listing for these answers.
pub(super) fn most_listed(test: &Test, responses: &Responses) -> usize {
    let [rows, items, answers] =
        [responses.n_students(), test.n_items(), responses.n_answers()].map(|n| n as f64);
    let skills_per_item =
        test.needs().iter().map(|needs| needs.count() as f64).sum::<f64>() / items;
    // Rough nanoseconds in a sweep. Only their ratios matter.
    let walking =
        1.2 * answers * skills_per_item + 3.0 * rows * test.n_skills() as f64 + 1e3 * items;
    // The likelihood takes neighbouring answers about four at a time.
    let per_profile = 10.0 * items + 0.1 * answers.min(rows * items / 4.0);
    (SMALL_TABLE / test.n_items()).max((WORTH * walking / per_profile) as usize)
}

#[cfg(test)]
mod tests {
    use ndarray::Array2;

    use super::*;

    #[test]
    fn ordinary_tests_are_listed_and_long_ones_only_with_few_skills() {
        let most = |n_items: usize, every: usize| {
            let test = Test::from_bits(&vec![3; n_items], 10);
            let code = |(row, item)| if (row + item) % every == 0 { 1 } else { 9 };
            most_listed(&test, &Responses::of(Array2::from_shape_fn((300, n_items), code)))
        };
        assert!(most(100, 1) >= 1024);
        assert!((64..1024).contains(&most(1000, 1)) && (64..1024).contains(&most(5000, 100)));
    }
}
