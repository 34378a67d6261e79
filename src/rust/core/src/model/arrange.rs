//! The same model with its items and skills in another order.

use super::{Draw, Model};
use crate::error::ensure;
use crate::{Arrangement, Hierarchy, Result, Test};

impl Model {
    pub(crate) fn arranged(&self, arrangement: &Arrangement) -> Result<Self> {
        let hierarchy = arrangement.hierarchy(self.test.hierarchy())?;
        Ok(self.lined_up(arrangement, hierarchy)?.expect("a population suits its own hierarchy"))
    }

    /// The model with its items and skills arranged, under a hierarchy of the arranged skills.
    /// `None` if its population does not suit that hierarchy.
    pub fn lined_up(
        &self,
        arrangement: &Arrangement,
        hierarchy: Hierarchy,
    ) -> Result<Option<Self>> {
        let is_order_of = |places: &[usize], n: usize| {
            let mut sorted = places.to_vec();
            sorted.sort_unstable();
            sorted.into_iter().eq(0..n)
        };
        ensure(
            is_order_of(&arrangement.items, self.test.n_items())
                && is_order_of(&arrangement.skills, self.test.n_skills()),
            "the model is for other items or skills",
        )?;
        let own = arrangement.test(&self.test)?;
        let test = Test::new(own.q().clone(), hierarchy)?;
        let population = &self.draws[0].population;
        let Some(rearrange) =
            population.rearranger(arrangement, self.test.hierarchy(), test.hierarchy())
        else {
            return Ok(None);
        };

        let has_own_rules = own.hierarchy().has_rules_of(test.hierarchy());
        if !has_own_rules && self.draws[0].course().is_some() {
            return Ok(None);
        }

        let back = arrangement.inverse();
        let old_cell = |(item, held): (usize, _)| {
            Some(self.test.cell(arrangement.items[item], back.set(held)))
        };
        let mut cells: Vec<Option<usize>> = test.patterns().map(old_cell).collect();
        if !has_own_rules {
            // What the model's own hierarchy ruled out was never estimated.
            let ruled_out =
                cells.iter_mut().zip(own.reachable_cells()).filter(|(_, reached)| !reached);
            ruled_out.for_each(|(cell, _)| *cell = None);
        }
        let draws = self.draws.iter().map(|draw| Draw {
            success: cells
                .iter()
                .map(|cell| cell.map_or(f64::NAN, |cell| draw.success[cell]))
                .collect(),
            population: rearrange(&draw.population),
            cohorts: (draw.cohorts.as_ref())
                .map(|own| own.rearranged(&arrangement.skills, &rearrange)),
            chain: draw.chain,
        });
        Self::new(test, draws.collect())?.with(self.scoring.arranged(arrangement)).map(Some)
    }

    /// Tells items apart by their guess and slip.
    pub(super) fn own_arrangement(&self) -> Arrangement {
        let ends = |item| {
            let (cells, success) = (self.test.cells(item), &self.draws[0].success);
            [success[cells.start], success[cells.end - 1]].map(f64::to_bits)
        };
        Arrangement::by_item_keys(
            self.test.q(),
            &(0..self.test.n_items()).map(ends).collect::<Vec<_>>(),
        )
    }
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;
    use crate::hierarchy::tests::convergent;
    use crate::population::LEVELS;
    use crate::random::stream;
    use crate::Progress;

    #[test]
    fn an_arranged_model_scores_arranged_students_alike_and_can_be_restored() {
        let test = Test::from_bits(&[1, 6, 11, 28, 48, 37], 6).under(convergent());
        let (mut rng, nobody) = (stream(8, 0), Progress::unwatched());
        let arrangement =
            Arrangement { items: vec![2, 0, 5, 1, 3, 4], skills: vec![3, 5, 0, 4, 2, 1] };
        let mut values = |n| (0..n).map(|_| rng.random_range(0.05..0.95)).collect::<Vec<_>>();
        let success = values(test.n_cells());
        let models = [
            Model::listed(&test, &success, &values(12)),
            Model::one_factor(&test, &success, &values(6 * LEVELS)),
        ];
        for model in models.map(Result::unwrap) {
            let arranged = model.arranged(&arrangement).unwrap();
            let restored = arranged.arranged(&arrangement.inverse()).unwrap();
            assert_eq!(restored.test(), model.test());
            assert_eq!(restored.draws(), model.draws());

            let (_, rows) = model.students(20, &mut rng);
            let own = model.score(&rows, nobody).unwrap();
            let other =
                arranged.score(&arrangement.observations(&rows, nobody).unwrap(), nobody).unwrap();
            let errors = other.mastery - arrangement.skill_columns(own.mastery.view()).unwrap();
            assert!(errors.iter().all(|error| error.abs() < 1e-12));
        }
    }

    #[test]
    fn without_its_hierarchy_a_model_has_no_estimate_where_that_ruled_patterns_out() {
        let test = Test::from_bits(&[0b11], 6).under(convergent());
        let model = Model::listed(&test, &[0.1, 0.2, 0.3, 0.4], &[1.0 / 12.0; 12]).unwrap();
        let same = Arrangement { items: vec![0], skills: (0..6).collect() };
        let flat = model.lined_up(&same, Hierarchy::flat(6)).unwrap().unwrap();
        let Draw { success, population, .. } = &flat.draws()[0];
        assert!(success.iter().map(|p| p.is_nan()).eq([false, false, true, false]));
        assert_eq!(population.values().iter().filter(|&&share| share == 0.0).count(), 64 - 12);
        assert!(flat.lined_up(&same, convergent()).unwrap().is_none());
    }
}
