//! Clears away what a change leaves behind, so that none of that costs a try of its own.

use strum::VariantArray;

use super::{
    arguments,
    source::{edit::Edit, folding, layout, preprocess, unused},
    sources::{MAIN_SOURCE, editable_source, with_edited_source},
};
use crate::model::Plan;

/// Each round can make work for the next, but few chains are longer than this.
const MAX_ROUNDS: usize = 30;

#[derive(Clone, Copy, PartialEq, Eq, Hash, VariantArray)]
pub enum Cleanup {
    UnusedDefinitions,
    Folding,
    UnusedVariables,
    UnusedParameters,
    Layout,
}

impl Cleanup {
    /// Returns those that would leave this Plan as it is, so its fault does not depend on them.
    pub fn done_in(plan: &Plan) -> Vec<Self> {
        let all = Self::VARIANTS.iter().copied();
        all.filter(|cleanup| cleanup.apply(plan).is_none_or(|clean| clean == *plan))
            .collect()
    }

    fn apply(self, plan: &Plan) -> Option<Plan> {
        let source = editable_source(plan, MAIN_SOURCE)?;
        let edited =
            |edit: Edit| with_edited_source(plan, MAIN_SOURCE, |source| edit.apply(source));
        // A macro or another source may use what seems unused here.
        let has_macros = preprocess::has_work(source);
        let is_alone = plan.build.texts().count() == 1;

        match self {
            _ if has_macros => None,
            Self::UnusedDefinitions if !is_alone => None,
            Self::UnusedDefinitions => {
                let keeps_kernel = |name: &[u8]| {
                    plan.steps.is_empty()
                        || plan
                            .launches()
                            .any(|launch| launch.kernel.as_bytes() == name)
                };
                Some(edited(unused::unused_definitions(source, keeps_kernel)))
            }
            Self::Folding => Some(edited(folding::fold(source))),
            Self::UnusedVariables => Some(edited(unused::unused_variables(source))),
            Self::UnusedParameters => Some(arguments::without_unused_parameters(plan)),
            Self::Layout => Some(with_edited_source(plan, MAIN_SOURCE, layout::tidy)),
        }
    }
}

/// Repeats the cleanups until they change nothing.
pub fn clean(mut plan: Plan, cleanups: &[Cleanup]) -> Plan {
    for _ in 0..MAX_ROUNDS {
        let source_before = plan.build.source.clone();
        for cleanup in cleanups {
            plan = cleanup.apply(&plan).unwrap_or(plan);
        }
        if plan.build.source == source_before {
            break;
        }
    }
    plan
}
