//! What is known about students: their answers, any labels of their mastery, and where they come from.

mod collapsed;
mod context;
pub mod log;
mod responses;
mod row;
mod sorting;
mod steps;
mod tallies;

pub use collapsed::Collapsed;
pub use context::{Cohort, Context, Sitting};
pub use responses::Responses;
pub use row::{Answers, Row, Word, BLOCK_ITEMS};
pub(crate) use sorting::sort_students;
pub use tallies::{ItemTallies, Tally};

use crate::error::ensure;
use crate::{memory, Result, SkillSet};

/// The skills that one student is known to hold, and known to lack.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Labels {
    pub held: SkillSet,
    pub lacked: SkillSet,
}

impl Labels {
    pub const NONE: Self = Self { held: SkillSet::NONE, lacked: SkillSet::NONE };

    #[inline]
    pub fn known(self) -> SkillSet {
        SkillSet(self.held.0 | self.lacked.0)
    }

    #[inline(always)]
    pub fn allow(self, profile: SkillSet) -> bool {
        profile.0 & self.known().0 == self.held.0
    }
}

/// A row is a student, or a student on one occasion.
#[derive(Debug, Clone, PartialEq)]
pub struct Observations {
    responses: Responses,
    /// One per student, or empty if nobody has a label.
    labels: Vec<Labels>,
    context: Context,
}

impl From<Responses> for Observations {
    fn from(responses: Responses) -> Self {
        Self { responses, labels: Vec::new(), context: Context::default() }
    }
}

impl Observations {
    /// `labels` has an entry for each student, or none at all.
    pub fn new(responses: Responses, labels: Vec<Labels>) -> Result<Self> {
        ensure(
            labels.is_empty() || labels.len() == responses.n_students(),
            "the labels are for other students",
        )?;
        let is_labelled = labels.iter().any(|&labels| labels != Labels::NONE);
        Ok(Self { labels: if is_labelled { labels } else { Vec::new() }, ..responses.into() })
    }

    pub fn with(self, context: Context) -> Result<Self> {
        context.check(self.n_students())?;
        Ok(Self { context, ..self })
    }

    #[inline(always)]
    pub fn context(&self) -> &Context {
        &self.context
    }

    pub fn n_students(&self) -> usize {
        self.responses.n_students()
    }

    #[inline(always)]
    pub fn responses(&self) -> &Responses {
        &self.responses
    }

    #[inline(always)]
    pub fn labels(&self, student: usize) -> Labels {
        self.labels.get(student).copied().unwrap_or_default()
    }

    /// The skills for which some student has a label.
    pub fn labelled_skills(&self) -> SkillSet {
        SkillSet(self.labels.iter().fold(0, |skills, labels| skills | labels.known().0))
    }

    /// The same students with `responses`, and with each set of skills in their labels mapped.
    pub(crate) fn recoded(
        &self,
        responses: Responses,
        skills: impl Fn(SkillSet) -> SkillSet,
    ) -> Result<Self> {
        let recode = |old: &Labels| Labels { held: skills(old.held), lacked: skills(old.lacked) };
        let labels = memory::collect(self.labels.iter().map(recode))?;
        Self::new(responses, labels)?.with(self.context.clone())
    }

    /// The given students, in the given order.
    pub fn select(&self, students: &[usize]) -> Result<Self> {
        let responses = self.responses.select(students.iter().copied())?;
        Self::new(responses, context::select(&self.labels, students)?)?
            .with(self.context.select(students)?)
    }
}

#[cfg(test)]
impl Observations {
    pub(crate) fn of(codes: ndarray::Array2<i32>) -> Self {
        Responses::of(codes).into()
    }

    pub(crate) fn collapsed(&self) -> Collapsed {
        self.collapse(crate::Progress::unwatched()).unwrap()
    }
}
