//! Whether a device has what a Plan needs, stated or not.

use regex::Regex;

use super::discovery::Device;
use crate::model::{
    Limit, Plan,
    plan::{Arg, ClVersion, Launch, Memory, Step, Via},
};

/// The Plan as this device is to run it, or the reason to skip it.
pub fn fit(plan: &Plan, device: &Device) -> Result<Plan, String> {
    let needs = Needs::of(device);
    let mut plan = plan.clone();
    if let Some(range) = plan.build.standard.take() {
        let chosen = range.choose(needs.version, needs.language);
        let chosen = chosen.ok_or_else(|| format!("needs OpenCL C {}", range.min))?;
        if chosen > ClVersion(1, 0) && !plan.build.options.contains("-cl-std") {
            plan.build.add_options(&format!("-cl-std=CL{chosen}"));
        }
    }
    needs.stated(&plan)?;
    needs.of_build(&plan)?;
    let wants_error = plan.demands_an_error();
    for step in plan.setup.iter().chain(&plan.steps) {
        needs.features(step)?;
        if !wants_error {
            needs.sizes(step)?;
        }
    }
    Ok(plan)
}

struct Needs<'a> {
    device: &'a Device,
    version: ClVersion,
    language: ClVersion,
}

fn need(met: bool, what: impl std::fmt::Display) -> Result<(), String> {
    if met { Ok(()) } else { Err(format!("needs {what}")) }
}

impl<'a> Needs<'a> {
    fn of(device: &'a Device) -> Self {
        let read = |text: &str| ClVersion::reported(text).unwrap_or(ClVersion(1, 0));
        let language = read(device.stack.opencl_c_version.as_deref().unwrap_or_default());
        Self { device, version: read(&device.stack.device_version), language }
    }

    fn opencl(&self, least: ClVersion) -> Result<(), String> {
        need(self.version >= least, format_args!("OpenCL {least}; the device has {}", self.version))
    }

    fn limit(&self, limit: Limit, least: u64) -> Result<(), String> {
        let has = self.device.stack.limit(limit).unwrap_or(0);
        need(has >= least, format_args!("{limit} of {least}; the device has {has}"))
    }

    fn stated(&self, plan: &Plan) -> Result<(), String> {
        let (requires, stack) = (&plan.requires, &self.device.stack);
        requires.opencl.map_or(Ok(()), |least| self.opencl(least))?;
        for name in &requires.extensions {
            need(stack.extensions.contains(name), name)?;
        }
        for (limit, least) in &requires.limits {
            self.limit(*limit, *least)?;
        }
        let names =
            [(&requires.platform, &stack.platform_name), (&requires.device, &stack.device_name)];
        for (pattern, name) in names.iter().filter_map(|(it, name)| Some((it.as_ref()?, name))) {
            let matches = Regex::new(pattern).is_ok_and(|pattern| pattern.is_match(name));
            need(matches, format_args!("a name that matches `{pattern}`"))?;
        }
        need(self.device.abilities.little_endian || plan.steps.is_empty(), "a little-endian device")
    }

    fn of_build(&self, plan: &Plan) -> Result<(), String> {
        let abilities = &self.device.abilities;
        match plan.build.via {
            Via::Source => {}
            Via::Link => need(abilities.linker, "a linker")?,
            Via::Spirv => need(abilities.spirv && self.version >= ClVersion(2, 1), "SPIR-V")?,
        }
        let passes = plan.build.passes();
        for language in passes.iter().filter_map(|options| ClVersion::requested(options)) {
            // A device of 3.0 need not have 2.0, though it is lower.
            let listed = abilities.languages.contains(&language);
            let implied = abilities.languages.is_empty() || language < ClVersion(2, 0);
            need(
                listed || implied && language <= self.language,
                format_args!("OpenCL C {language}"),
            )?;
        }
        Ok(())
    }

    fn features(&self, step: &Step) -> Result<(), String> {
        match step {
            Step::Create { memory: Memory::Image(_), .. } => {
                self.limit(Limit::ImageSupport, 1).and(self.opencl(ClVersion(1, 2)))
            }
            Step::Create { memory: Memory::SubBuffer { .. }, .. }
            | Step::Launch(Launch { offset: Some(_), .. }) => self.opencl(ClVersion(1, 1)),
            Step::Launch(launch) if launch.args.iter().any(|it| matches!(it, Arg::Sampler(_))) => {
                self.limit(Limit::ImageSupport, 1)
            }
            Step::Fill { .. } => self.opencl(ClVersion(1, 2)),
            _ => Ok(()),
        }
    }

    fn sizes(&self, step: &Step) -> Result<(), String> {
        match step {
            Step::Create { memory: Memory::Buffer { data, .. }, .. } => {
                self.limit(Limit::MaxMemAllocSize, data.size() as u64)
            }
            Step::Create { memory: Memory::SubBuffer { offset, .. }, .. } => {
                let bytes = self.device.stack.limit(Limit::MemBaseAddrAlign).unwrap_or(8) / 8;
                let aligned = (*offset as u64).is_multiple_of(bytes.max(1));
                need(
                    aligned,
                    format_args!("a sub-buffer at byte {offset}; the device aligns to {bytes}"),
                )
            }
            Step::Launch(launch) => {
                self.limit(Limit::MaxWorkGroupSize, launch.group_size() as u64)?;
                let most = &self.device.abilities.work_item_sizes;
                let fits = launch.local.iter().flatten().zip(most).all(|(size, most)| size <= most);
                need(fits, format_args!("larger work-groups than the device's {most:?}"))?;
                let local = |arg: &Arg| if let Arg::Local(size) = arg { *size as u64 } else { 0 };
                self.limit(
                    Limit::LocalMemSize,
                    launch.args.iter().map(local).fold(0, u64::saturating_add),
                )
            }
            _ => Ok(()),
        }
    }
}
