//! How groups and occasions differ from the population that pools them.

use ndarray::{Array2, Axis};

use super::{Course, Population, Tilts};
use crate::error::ensure;
use crate::observations::{Cohort, Context};
use crate::{Hierarchy, Result};

#[derive(Debug, Clone, PartialEq)]
pub enum Cohorts {
    /// A population of its own for each group, of the pooled one's kind.
    Free(Vec<Population>),
    Tilts(Tilts),
    Course(Course),
}

impl Cohorts {
    /// The numbers of groups and of occasions.
    pub fn shape(&self) -> (usize, usize) {
        match self {
            Self::Free(groups) => (groups.len(), 1),
            Self::Tilts(tilts) => (tilts.logs.nrows(), 1),
            Self::Course(course) => (course.shifts.dim().0, course.n_occasions()),
        }
    }

    pub fn course(&self) -> Option<&Course> {
        match self {
            Self::Free(_) | Self::Tilts(_) => None,
            Self::Course(course) => Some(course),
        }
    }

    /// All the parameters, in the order that [`Self::with_values`] takes.
    pub fn values(&self) -> Vec<f64> {
        match self {
            Self::Free(groups) => groups.iter().flat_map(Population::values).copied().collect(),
            Self::Tilts(tilts) => tilts.base.values().iter().chain(&tilts.logs).copied().collect(),
            Self::Course(course) => course.values().copied().collect(),
        }
    }

    /// Cohorts of the same kind and shape.
    pub fn with_values(&self, values: &[f64]) -> Result<Self> {
        ensure(values.len() == self.values().len(), "the groups or occasions lack parameters")?;
        Ok(match self {
            Self::Free(groups) => {
                let own = values.chunks((values.len() / groups.len().max(1)).max(1));
                Self::Free(own.map(|own| groups[0].with_values(own.to_vec())).collect())
            }
            Self::Tilts(Tilts { base, logs }) => {
                let (shares, own) = values.split_at(base.values().len());
                let logs = Array2::from_shape_vec(logs.dim(), own.to_vec())
                    .expect("the length is checked");
                Self::Tilts(Tilts { base: base.with_values(shares.to_vec()), logs })
            }
            Self::Course(course) => {
                let mut course = course.clone();
                course.values_mut().zip(values).for_each(|(value, &new)| *value = new);
                Self::Course(course)
            }
        })
    }

    pub(crate) fn check(&self, pooled: &Population, hierarchy: &Hierarchy) -> Result<()> {
        let is_like_pooled = |own: &Population| {
            pooled.listed().is_some()
                && own.listed() == pooled.listed()
                && own.check(hierarchy).is_ok()
        };
        let is_sound = match self {
            Self::Free(groups) => groups.iter().all(is_like_pooled),
            Self::Tilts(Tilts { base, logs }) => {
                is_like_pooled(base)
                    && logs.ncols() == hierarchy.n_skills()
                    && logs.iter().all(|log| log.is_finite())
            }
            Self::Course(course) => {
                let (_, n_occasions, n_skills) = course.shifts.dim();
                n_skills == hierarchy.n_skills()
                    && course.base.dim() == (n_occasions, 2, n_skills)
                    && course.values().all(|value| value.is_finite())
            }
        };
        ensure(is_sound, "the groups or occasions do not match the model")
    }

    pub(crate) fn check_context(&self, context: &Context) -> Result<()> {
        let (own, theirs) = (self.shape(), context.shape());
        ensure(theirs.0 <= own.0 && theirs.1 <= own.1, "the model lacks a group or an occasion")
    }

    /// `None` where nothing more is known than the `pooled` population.
    pub(crate) fn population_of(
        &self,
        cohort: Cohort,
        pooled: &Population,
        hierarchy: &Hierarchy,
    ) -> Option<Population> {
        match self {
            Self::Free(groups) => cohort.group.map(|group| groups[group as usize].clone()),
            Self::Tilts(tilts) => {
                cohort.group.map(|group| pooled.with_values(tilts.shares(group as usize)))
            }
            Self::Course(course) => course
                .knows(cohort)
                .then(|| course.odds().table(cohort).over(pooled.listed(), hierarchy)),
        }
    }

    /// With the `skills` in that order, as `rearrange` puts those of a population.
    pub(crate) fn rearranged(
        &self,
        skills: &[usize],
        rearrange: impl Fn(&Population) -> Population,
    ) -> Self {
        match self {
            Self::Free(groups) => Self::Free(groups.iter().map(rearrange).collect()),
            Self::Tilts(Tilts { base, logs }) => {
                Self::Tilts(Tilts { base: rearrange(base), logs: logs.select(Axis(1), skills) })
            }
            Self::Course(course) => Self::Course(course.with_skills(skills)),
        }
    }
}
