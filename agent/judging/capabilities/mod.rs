//! Whether a device has what a Plan needs, stated or not.

mod failed_builds;
mod floats;
mod sizes;
#[cfg(test)]
pub mod tests;
mod types;

use std::fmt::Display;

use regex::Regex;

use crate::{
    agent::drivers::Device,
    model::{
        Limit, Outcome, Plan,
        plan::{Arg, ClVersion, Launch, Memory, Step, Via, options, spirv},
    },
};

/// A check that the device fails gives the reason to skip the case: `needs cl_khr_fp64`.
type Check = Result<(), String>;

/// The Plan as this device is to run it, or the reason to skip it.
pub fn fit(plan: &Plan, device: &Device) -> Result<Plan, String> {
    let offer = Offer::of(device);
    let mut plan = plan.clone();
    if let Some(range) = plan.build.standard.take() {
        let chosen = range.choose(offer.version, offer.language);
        let chosen = chosen.ok_or_else(|| format!("needs OpenCL C {}", range.min))?;
        if chosen > ClVersion(1, 0) && !plan.build.options.contains("-cl-std") {
            plan.build.add_options(&format!("-cl-std=CL{chosen}"));
        }
    }
    offer.stated(&plan)?;
    offer.build(&plan)?;
    for step in plan.setup.iter().chain(&plan.steps) {
        offer.step(step)?;
    }
    // A case that demands an error may be about just what the device lacks.
    if !plan.demands_an_error() {
        types::check(&plan, &offer)?;
        floats::check(&plan, &offer)?;
        sizes::check(&plan, &offer)?;
    }
    Ok(plan)
}

/// A lack that did not show beforehand, and that accounts for this failure.
pub fn lack_behind(failure: &Outcome, plan: &Plan, device: &Device) -> Option<String> {
    let offer = Offer::of(device);
    let explained = failed_builds::explain(failure, plan, &offer)
        .and_then(|()| floats::explain(failure, plan, &offer))
        .and_then(|()| sizes::explain(failure, plan, &offer));
    explained.err()
}

/// What a device offers.
struct Offer<'a> {
    device: &'a Device,
    version: ClVersion,
    language: ClVersion,
}

fn need(is_met: bool, what: impl Display) -> Check {
    if is_met {
        Ok(())
    } else {
        Err(format!("needs {what}"))
    }
}

impl<'a> Offer<'a> {
    fn of(device: &'a Device) -> Self {
        let read = |text: &str| ClVersion::reported(text).unwrap_or(ClVersion(1, 0));
        let language = read(device.stack.opencl_c_version.as_deref().unwrap_or_default());
        Self {
            device,
            version: read(&device.stack.device_version),
            language,
        }
    }

    /// Whether the device lists this extension or OpenCL C feature.
    fn lists(&self, name: &str) -> bool {
        self.device
            .stack
            .extensions
            .iter()
            .any(|listed| listed == name)
    }

    fn opencl(&self, least: ClVersion) -> Check {
        need(
            self.version >= least,
            format_args!("OpenCL {least}; the device has {}", self.version),
        )
    }

    fn limit(&self, limit: Limit, least: u64) -> Check {
        let has = self.device.stack.limit(limit).unwrap_or(0);
        need(
            has >= least,
            format_args!("{limit} of {least}; the device has {has}"),
        )
    }

    fn stated(&self, plan: &Plan) -> Check {
        let (requires, stack) = (&plan.requires, &self.device.stack);
        requires.opencl.map_or(Ok(()), |least| self.opencl(least))?;
        for name in &requires.extensions {
            need(self.lists(name), name)?;
        }
        for (limit, least) in &requires.limits {
            self.limit(*limit, *least)?;
        }
        let names = [
            (&requires.platform, &stack.platform_name),
            (&requires.device, &stack.device_name),
        ];
        for (pattern, name) in names
            .iter()
            .filter_map(|(it, name)| Some((it.as_ref()?, name)))
        {
            let matches = Regex::new(pattern).is_ok_and(|pattern| pattern.is_match(name));
            need(matches, format_args!("a name that matches `{pattern}`"))?;
        }
        need(
            self.device.capabilities.little_endian || plan.steps.is_empty(),
            "a little-endian device",
        )
    }

    fn build(&self, plan: &Plan) -> Check {
        let capabilities = &self.device.capabilities;
        match plan.build.via {
            Via::Source => {}
            Via::Link => need(capabilities.linker, "a linker")?,
            Via::Spirv => self.spirv(&plan.build.source)?,
        }
        for pass in plan.build.passes() {
            if let Some(language) = ClVersion::requested(&pass) {
                // A device of 3.0 need not have 2.0, though it is lower.
                // Oclgrind is of 1.2 and still has a list, with a language that it cannot compile.
                let has_list =
                    self.version >= ClVersion(3, 0) && !capabilities.languages.is_empty();
                let listed = has_list && capabilities.languages.contains(&language);
                let implied = !has_list || language < ClVersion(2, 0);
                let has_it = listed || implied && language <= self.language;
                need(has_it, format_args!("OpenCL C {language}"))?;
            }
            if options::split(&pass).any(|option| option.starts_with("-cl-std=CLC++")) {
                // Compilers built on Clang take it without saying so, which is no promise.
                need(self.lists("cl_ext_cxx_for_opencl"), "cl_ext_cxx_for_opencl")?;
            }
        }
        Ok(())
    }

    fn spirv(&self, module: &[u8]) -> Check {
        let newest = self
            .device
            .capabilities
            .spirv
            .filter(|_| self.version >= ClVersion(2, 1));
        let newest = newest.ok_or("needs SPIR-V")?;
        let Some(module) = spirv::Module::read(module) else {
            return Ok(());
        };
        let version = module.version;
        need(
            version <= newest,
            format_args!("SPIR-V {version}; the device has {newest}"),
        )?;
        match module
            .address_bits
            .zip(self.device.stack.limit(Limit::AddressBits))
        {
            Some((bits, has)) => need(bits == has, format_args!("addresses of {bits} bits")),
            None => Ok(()),
        }
    }

    fn step(&self, step: &Step) -> Check {
        match step {
            Step::Create {
                memory: Memory::Image(_),
                ..
            } => self
                .limit(Limit::ImageSupport, 1)
                .and(self.opencl(ClVersion(1, 2))),
            Step::Create {
                memory: Memory::SubBuffer { .. },
                ..
            }
            | Step::Launch(Launch {
                offset: Some(_), ..
            }) => self.opencl(ClVersion(1, 1)),
            Step::Launch(launch) if launch.args.iter().any(|it| matches!(it, Arg::Sampler(_))) => {
                self.limit(Limit::ImageSupport, 1)
            }
            Step::Fill { .. } => self.opencl(ClVersion(1, 2)),
            _ => Ok(()),
        }
    }
}
