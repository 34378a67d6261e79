//! Simulated students of every kind that a network may meet. Each costs only their answers.

use rand::seq::{index, IndexedRandom};
use rand::Rng;

use crate::model::Model;
use crate::random::Generator;
use crate::{Progress, Responses, Result, SkillSet};

/// In a bank, a student who picks their own items takes up to this many times the usual number.
const LONGEST_SITTING: usize = 4;
const MOST_BRIEF_ANSWERS: usize = 3;

/// Unless their kind says otherwise, a student is from the model and takes a real student's items.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Usual,
    /// Has each skill with even odds, however rare the profile is.
    AnyProfile,
    /// Answers at random.
    Guessing,
    /// Takes items at random, which may be those that nobody has skipped or taken yet.
    Skipping,
    /// Stops early.
    Unfinished,
    /// Gives one answer, or hardly more.
    Brief,
}

impl Kind {
    pub const ALL: [Self; 6] = [
        Self::Usual,
        Self::AnyProfile,
        Self::Guessing,
        Self::Skipping,
        Self::Unfinished,
        Self::Brief,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Usual => "usual",
            Self::AnyProfile => "any_profile",
            Self::Guessing => "guessing",
            Self::Skipping => "skipping",
            Self::Unfinished => "unfinished",
            Self::Brief => "brief",
        }
    }
}

pub(super) struct Simulator<'a> {
    pub calibration: &'a Model,
    real: &'a Responses,
    /// The first step of each question.
    questions: Vec<usize>,
    /// The most questions that a student picks.
    longest: usize,
    /// Each item's share of right answers.
    ease: Vec<f64>,
}

impl<'a> Simulator<'a> {
    pub fn new(calibration: &'a Model, real: &'a Responses) -> Self {
        let questions: Vec<_> = calibration.test().q().questions().map(|q| q.start).collect();
        let usual = real.n_answers().div_ceil(real.n_students()).max(1);
        let ease = real.tally(|_| 1).into_iter().map(|tally| tally.rate().unwrap_or(0.0));
        let longest = questions.len().min(LONGEST_SITTING * usual);
        Self { calibration, real, questions, longest, ease: ease.collect() }
    }

    /// A student of each of `kinds`, under one draw. Those who are from the model have their profile.
    pub fn students(
        &self,
        kinds: &[Kind],
        rng: &mut Generator,
        progress: Progress,
    ) -> Result<(Vec<Option<SkillSet>>, Responses)> {
        let (test, draws) = (self.calibration.test(), self.calibration.draws());
        let draw = draws.choose(rng).expect("a model has draws");
        let usual = draw.population.draw_profiles(test.hierarchy(), kinds.len(), rng, progress)?;
        let (mut responses, mut items) = (Responses::new(test.n_items()), Vec::new());
        let truth = kinds.iter().zip(usual).map(|(&kind, usual)| {
            self.choose_items(kind, &mut items, rng);
            let profile = match kind {
                Kind::AnyProfile => test
                    .hierarchy()
                    .prune(SkillSet(rng.random::<u64>() & test.hierarchy().skills().0)),
                _ => usual,
            };
            // From a quarter, as with four options, to a little above a coin.
            let luck = (kind == Kind::Guessing).then(|| rng.random_range(0.25..0.65));
            responses.push_answers(test.q().attempt(items.iter().copied(), |item| {
                rng.random::<f64>() < luck.unwrap_or_else(|| draw.success[test.cell(item, profile)])
            }));
            (!matches!(kind, Kind::AnyProfile | Kind::Guessing)).then_some(profile)
        });
        Ok((truth.collect(), responses))
    }

    fn choose_items(&self, kind: Kind, items: &mut Vec<usize>, rng: &mut Generator) {
        items.clear();
        let n_picked = match kind {
            // Squared, so that a few omissions are commoner than many.
            Kind::Skipping => ((1.0 - rng.random::<f64>().powi(2)) * self.longest as f64) as usize,
            Kind::Brief => rng.random_range(1..=MOST_BRIEF_ANSWERS.min(self.longest)),
            _ => {
                let like = self.real.row(rng.random_range(0..self.real.n_students()));
                items.extend(like.answers().map(|(item, _)| item));
                if kind == Kind::Unfinished {
                    self.stop_early(items, rng);
                }
                return;
            }
        };
        let picked = index::sample(rng, self.questions.len(), n_picked.max(1));
        items.extend(picked.iter().map(|place| self.questions[place]));
        items.sort_unstable();
    }

    /// The order in which the user lists the items must change nothing, so it cannot say which
    /// come last. Tests run from easy to hard or topic by topic, and any other order is `Skipping`.
    fn stop_early(&self, items: &mut Vec<usize>, rng: &mut Generator) {
        let Some(&last) = items.choose(rng) else { return };
        if rng.random() {
            return items.retain(|&item| self.ease[item] >= self.ease[last]);
        }
        let (test, share) = (self.calibration.test(), rng.random());
        let others: SkillSet = (0..test.n_skills()).filter(|_| rng.random_bool(share)).collect();
        let reached = SkillSet(others.0 | test.needs()[last].0);
        items.retain(|&item| reached.has_all(test.needs()[item]));
    }
}
