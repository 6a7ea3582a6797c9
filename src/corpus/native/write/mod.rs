//! Writes a Plan as a case file, as short as the format allows.

pub mod keys;
mod steps;
mod values;

use keys::{Keys, inline};
use steps::Writer;
use toml::Value;

use super::{CLOSE, OPEN};
use crate::model::{
    Bytes, CaseInfo, Plan,
    plan::{Step, Via},
};

/// The files that it includes are not in it. `standard` must have been settled.
pub fn write(plan: &Plan, info: &CaseInfo) -> Result<Vec<u8>, String> {
    let build = &plan.build;
    let is_spirv = build.via == Via::Spirv;
    let is_tidy = crate::opencl_c::source::tidy(&build.source).0 == build.source
        && !build.includes.values().any(|text| text.contains(&b'\r'));
    let mut keys = Keys::default()
        .with("title", &info.title)
        .with("spec", &info.spec)
        .with("refs", &info.refs)
        .with("tags", &info.tags)
        .with("timeout", plan.timeout)
        .with("repeat", (plan.repeats > 0).then_some(plan.repeats + 1))
        .with("env", &plan.env)
        .with("requires", &plan.requires)
        .unless_default("build.via", build.via)
        .with("build.reload", build.reload)
        .with("build.options", &build.options)
        .with("build.option_sets", &build.option_sets)
        .with("build.units", &build.units)
        .with("build.library", &build.library)
        .with("build.headers", &build.headers)
        .with("build.link_options", &build.link_options)
        .with("build.timeout", build.timeout)
        .with("build.spirv", is_spirv.then_some(&build.source))
        .with("build.exact", !is_tidy && !is_spirv);
    if let Some(refusal) = &plan.refusal {
        keys = keys.raw(
            "expect",
            inline(&Value::try_from(refusal).map_err(|error| error.to_string())?),
        );
    }
    let mut writer = Writer::default();
    for step in &plan.setup {
        if let Step::Create { name, memory } = step {
            keys = keys.raw(
                &format!("buffers.{}", inline(&name.as_str().into())),
                writer.named(name, memory)?.inline(),
            );
        }
    }
    let steps = match writer.steps(&plan.steps)?.as_slice() {
        [(kind, only)] if only.inline().len() < 120 => format!("{kind} = [{}]\n", only.inline()),
        all => all
            .iter()
            .map(|(kind, keys)| format!("\n[[{kind}]]\n{}", keys.lines()))
            .collect(),
    };
    let body = if is_spirv {
        &Bytes::default()
    } else {
        &build.source
    };
    Ok([
        format!("{OPEN}\n{}{steps}{CLOSE}\n", keys.lines()).as_bytes(),
        body,
    ]
    .concat())
}
