//! Writes a Plan as a case file, as short as the format allows.

mod launch;
mod steps;
mod toml_keys;
mod values;

use steps::{ItemSizes, StepTable};
use toml::Value;
pub use toml_keys::TomlKeys;
use toml_keys::{inline_value, quoted};

use super::{CASE_HEADER_END, CASE_HEADER_START};
use crate::{
    model::{
        CaseInfo, Plan,
        plan::{Build, BuildMethod, Step},
    },
    opencl_c::source,
};

/// A case's only step is written on one line if its table is shorter than this.
const INLINE_STEP_LIMIT: usize = 120;

/// Returns the case file, without the files that it includes and those of [`Plan::data_files`].
///
/// The format has no key for `build.standard`, so the caller must have turned that into an option.
pub fn write_case_file(plan: &Plan, info: &CaseInfo) -> Result<Vec<u8>, String> {
    let mut keys = top_level_keys(plan, info).with_all(build_keys(&plan.build));
    if let Some(expected_error) = &plan.expected_error {
        let table = Value::try_from(expected_error).map_err(|error| error.to_string())?;
        keys = keys.with_toml("expect", inline_value(&table));
    }

    let mut item_sizes = ItemSizes::default();
    for step in &plan.setup {
        if let Step::Create { name, memory } = step {
            let table = steps::named_buffer_keys(name, memory, &mut item_sizes)?;
            let key = format!("buffers.{}", quoted(name));
            keys = keys.with_toml(&key, table.to_inline_table());
        }
    }

    let keys = keys.to_lines();
    let steps = steps_toml(&steps::step_tables(&plan.steps, &item_sizes)?);
    let mut file = format!("{CASE_HEADER_START}\n{keys}{steps}{CASE_HEADER_END}\n").into_bytes();
    if plan.build.via != BuildMethod::Spirv {
        file.extend_from_slice(&plan.build.source);
    }
    Ok(file)
}

fn top_level_keys(plan: &Plan, info: &CaseInfo) -> TomlKeys {
    TomlKeys::default()
        .with("title", &info.title)
        .with("spec", &info.spec)
        .with("refs", &info.refs)
        .with("tags", &info.tags)
        .with("timeout", plan.timeout)
        .with_all(values::repeat_key(plan.repeats))
        .with("env", &plan.env)
        .with("requires", &plan.requires)
}

fn build_keys(build: &Build) -> TomlKeys {
    let keys = TomlKeys::default()
        .with_unless_default("build.via", build.via)
        .with("build.reload", build.reload)
        .with("build.options", &build.options)
        .with("build.option_sets", &build.option_sets)
        .with("build.units", &build.units)
        .with("build.library", &build.library)
        .with("build.headers", &build.headers)
        .with("build.link_options", &build.link_options)
        .with("build.log_has", &build.expected_log.has)
        .with("build.log_lacks", &build.expected_log.lacks)
        .with("build.timeout", build.timeout);

    if build.via == BuildMethod::Spirv {
        keys.with("build.spirv", &build.source)
    } else {
        keys.with("build.exact", needs_exact(build))
    }
}

/// Returns whether reading the case back without `build.exact` would change one of its sources.
fn needs_exact(build: &Build) -> bool {
    !source::is_tidy(&build.source) || build.includes.values().any(|text| text.contains(&b'\r'))
}

fn steps_toml(tables: &[StepTable]) -> String {
    if let [only] = tables {
        let inline_table = only.keys.to_inline_table();
        if inline_table.len() < INLINE_STEP_LIMIT {
            return format!("{} = [{inline_table}]\n", only.name);
        }
    }

    tables
        .iter()
        .map(|table| format!("\n[[{}]]\n{}", table.name, table.keys.to_lines()))
        .collect()
}
