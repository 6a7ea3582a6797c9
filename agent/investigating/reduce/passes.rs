//! The kinds of change, in the order in which they pay, and when each is safe.

use std::cmp::Reverse;

use itertools::Itertools;
use strum::{IntoStaticStr, VariantArray};

use super::{
    arguments,
    change::Changes,
    cleanup::{self, Cleanup},
    oracle::Oracle,
    scrutiny::Scrutiny,
    sizes,
    source::{
        cautious_cuts::is_cautious,
        cuts::{self, Cut},
        edit::Edit,
        preprocess, rewrites, variables,
    },
    sources::{editable_source, with_edited_source},
    steps,
};
use crate::{
    agent::drivers::Device,
    model::{Mismatch, Plan, plan::BuildMethod},
};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Pass {
    Steps,
    Macros,
    Cleanup,
    Kernels,
    Options,
    Ranges,
    Arguments,
    Statements,
    Variables,
    Data,
    Expressions,
    Checks,
}

impl Pass {
    pub fn changes<'a>(
        self,
        plan: &'a Plan,
        oracle: &Oracle,
        bad_device: &'a Device,
    ) -> Changes<'a> {
        let mut changes = Changes::new(plan);
        let is_watched = oracle.watch.is_some();
        // What never runs cannot misbehave.
        let may_change_meaning = is_watched || plan.steps.is_empty();
        let finds_unset_values = plan.steps.is_empty()
            || oracle
                .watch
                .is_some_and(|watch| watch.scrutiny >= Scrutiny::UnsetValues);
        let has_free_values = oracle.takes_values_from_reference(plan);
        let caution = if finds_unset_values {
            Caution::AnyEdit
        } else {
            Caution::KeepWrites
        };

        match self {
            Self::Steps => steps::add_fewer_steps(&mut changes, is_watched),
            Self::Macros => add_preprocessing(&mut changes, bad_device),
            Self::Cleanup => {
                for cleanups in cuts::runs(Cleanup::VARIANTS) {
                    changes.add_candidate(cleanups, |plan| {
                        Some(cleanup::clean(plan.clone(), cleanups))
                    });
                }
                add_edits(&mut changes, Caution::AnyEdit, |source| {
                    as_edits(cuts::comments_and_blank_lines(source))
                });
            }
            Self::Kernels => add_edits(&mut changes, caution, |source| {
                as_edits(cuts::kernels(source))
            }),
            Self::Options => steps::add_simpler_builds(&mut changes),
            Self::Ranges if is_watched => sizes::add_smaller_ranges(&mut changes),
            Self::Arguments => arguments::add_changes(&mut changes),
            Self::Statements => add_edits(&mut changes, caution, |source| {
                let mut edits = as_edits(cuts::statements(source));
                edits.extend(as_edits(cuts::statements_that_share_a_name(source)));
                // A condition may be all that keeps a kernel inside its buffers.
                if may_change_meaning {
                    edits.extend(rewrites::chosen_arms(source));
                    edits.extend(variables::first_rounds(source));
                    edits.extend(as_edits(cuts::wrappers(source)));
                }
                edits
            }),
            Self::Data if has_free_values => sizes::add_simpler_buffers(&mut changes),
            Self::Expressions if may_change_meaning => {
                add_edits(&mut changes, caution, rewrites::simpler_expressions);
            }
            Self::Variables if may_change_meaning => {
                add_edits(&mut changes, caution, variables::inlined_variables);
            }
            Self::Checks if !has_free_values => {
                if let Some(Mismatch::Values { first, .. }) = &oracle.failure.mismatch
                    && let Some(difference) = first.first()
                {
                    steps::add_narrower_checks(&mut changes, difference.index);
                }
            }
            Self::Ranges | Self::Data | Self::Expressions | Self::Variables | Self::Checks => {}
        }
        changes
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Caution {
    AnyEdit,
    /// No edit takes a write, a barrier or a jump away from code that stays.
    KeepWrites,
}

fn as_edits(cuts: Vec<Cut>) -> Vec<Edit> {
    cuts.into_iter().map(Edit::from).collect()
}

/// Adds the edits of each source, those that remove most first.
fn add_edits(changes: &mut Changes, caution: Caution, edits_of: impl Fn(&[u8]) -> Vec<Edit>) {
    let plan = changes.plan;
    let sources = (0..).map_while(|number| editable_source(plan, number));
    for (number, source) in sources.enumerate() {
        for edit in edits_of(source)
            .into_iter()
            .sorted_by_key(|edit| Reverse(edit.saving()))
        {
            let parts = edit
                .0
                .iter()
                .map(|part| (&source[part.span.clone()], part.text.clone()));
            changes.add_candidate((number, parts.collect_vec()), move |plan| {
                let spans = edit.0.iter().map(|part| part.span.clone()).collect_vec();
                if caution == Caution::KeepWrites && !is_cautious(source, &spans) {
                    return None;
                }
                Some(with_edited_source(plan, number, |source| {
                    edit.apply(source)
                }))
            });
        }
    }
}

/// Expands everything. If the fault does not survive that, the headers are at least inlined.
fn add_preprocessing<'a>(changes: &mut Changes<'a>, bad_device: &'a Device) {
    if changes.plan.build.via == BuildMethod::Spirv {
        return;
    }
    changes.add_candidate("expand", |plan| {
        let build = &plan.build;
        let has_macros =
            build.options.contains("-D") || build.texts().any(|text| preprocess::has_work(text));
        if !has_macros {
            return None;
        }
        let build = preprocess::expanded(build, &predefined_macros(bad_device, &build.options))?;
        let expanded = Plan {
            build,
            ..plan.clone()
        };
        Some(cleanup::clean(expanded, &[Cleanup::Layout]))
    });
    changes.add("inline", |plan| {
        plan.build = preprocess::with_inlined_headers(&plan.build)
    });
}

/// Guesses the macros that sources most often ask about.
fn predefined_macros(device: &Device, options: &str) -> Vec<String> {
    let mut macros = Vec::new();
    let mut language = 120;
    for (major, minor) in [(1, 0), (1, 1), (1, 2), (2, 0), (3, 0)] {
        let number = 100 * major + 10 * minor;
        macros.push(format!("CL_VERSION_{major}_{minor} {number}"));
        if options.contains(&format!("-cl-std=CL{major}.{minor}")) {
            language = number;
        }
    }
    macros.push(format!("__OPENCL_VERSION__ {language}"));
    macros.push(format!("__OPENCL_C_VERSION__ {language}"));
    if device.capabilities.is_little_endian {
        macros.push("__ENDIAN_LITTLE__ 1".into());
    }
    if device.capabilities.image_limits.size_2d[0].is_some_and(|width| width > 0) {
        macros.push("__IMAGE_SUPPORT__ 1".into());
    }
    macros.extend(
        device
            .stack
            .extensions
            .iter()
            .map(|extension| format!("{extension} 1")),
    );
    macros
}
