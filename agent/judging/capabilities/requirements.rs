//! Checks the requirements that a case states, and those of the OpenCL calls that it makes.

use regex::Regex;

use super::support::{DeviceSupport, SkipReason, require};
use crate::model::{
    DeviceLimit, Plan,
    plan::{
        Arg, Build, BuildMethod, ClVersion, Launch, Memory, Requirements, Step, options, spirv,
    },
};

pub fn check(plan: &Plan, support: &DeviceSupport) -> Result<(), SkipReason> {
    check_stated(&plan.requires, support)?;
    if !plan.steps.is_empty() {
        let is_little_endian = support.capabilities.is_little_endian;
        require(is_little_endian, "a little-endian device")?;
    }

    check_build(&plan.build, support)?;
    for step in plan.setup.iter().chain(&plan.steps) {
        check_step(step, support)?;
    }
    Ok(())
}

fn check_stated(requires: &Requirements, support: &DeviceSupport) -> Result<(), SkipReason> {
    if let Some(version) = requires.opencl {
        support.require_opencl(version)?;
    }
    for name in &requires.extensions {
        support.require_extension(name)?;
    }
    for (limit, needed) in &requires.limits {
        support.require_limit(*limit, *needed)?;
    }
    if let Some(pattern) = &requires.platform {
        require_matching_name(pattern, &support.stack.platform_name)?;
    }
    if let Some(pattern) = &requires.device {
        require_matching_name(pattern, &support.stack.device_name)?;
    }
    Ok(())
}

fn require_matching_name(pattern: &str, name: &str) -> Result<(), SkipReason> {
    let is_match = Regex::new(pattern).is_ok_and(|regex| regex.is_match(name));
    require(is_match, format_args!("a name that matches `{pattern}`"))
}

fn check_build(build: &Build, support: &DeviceSupport) -> Result<(), SkipReason> {
    match build.via {
        BuildMethod::Source => {}
        BuildMethod::Link => require(support.capabilities.has_linker, "a linker")?,
        BuildMethod::Spirv => check_spirv(&build.source, support)?,
    }
    for build_options in build.options_of_each_pass() {
        check_language(&build_options, support)?;
    }
    Ok(())
}

/// Checks the language that the `-cl-std` among these options asks for.
fn check_language(build_options: &str, support: &DeviceSupport) -> Result<(), SkipReason> {
    if let Some(version) = ClVersion::from_build_options(build_options) {
        let is_supported = support.has_language_version(version);
        require(is_supported, format_args!("OpenCL C {version}"))?;
    }

    // Compilers built on Clang take C++ without listing the extension, but that is no promise.
    if options::split(build_options).any(|option| option.starts_with("-cl-std=CLC++")) {
        support.require_extension("cl_ext_cxx_for_opencl")?;
    }
    Ok(())
}

fn check_spirv(module_bytes: &[u8], support: &DeviceSupport) -> Result<(), SkipReason> {
    // `clCreateProgramWithIL` came with OpenCL 2.1.
    let newest = match support.capabilities.newest_spirv {
        Some(newest) if support.opencl_version >= ClVersion(2, 1) => newest,
        _ => return Err("needs SPIR-V".into()),
    };
    let Some(module) = spirv::Module::read(module_bytes) else {
        return Ok(());
    };

    let version = module.version;
    require(
        version <= newest,
        format_args!("SPIR-V {version}; the device has {newest}"),
    )?;

    if let Some(module_bits) = module.address_bits
        && let Some(device_bits) = support.stack.limit(DeviceLimit::AddressBits)
    {
        require(
            module_bits == device_bits,
            format_args!("addresses of {module_bits} bits"),
        )?;
    }
    Ok(())
}

fn check_step(step: &Step, support: &DeviceSupport) -> Result<(), SkipReason> {
    match step {
        Step::Create { memory, .. } => match memory {
            Memory::Buffer { .. } => Ok(()),
            Memory::SubBuffer { .. } => support.require_opencl(ClVersion(1, 1)),
            Memory::Image(_) => {
                support.require_limit(DeviceLimit::ImageSupport, 1)?;
                support.require_opencl(ClVersion(1, 2))
            }
        },
        Step::Launch(launch) if launch.offset.is_some() => support.require_opencl(ClVersion(1, 1)),
        Step::Launch(launch) if has_sampler(launch) => {
            support.require_limit(DeviceLimit::ImageSupport, 1)
        }
        Step::Fill { .. } => support.require_opencl(ClVersion(1, 2)),
        _ => Ok(()),
    }
}

fn has_sampler(launch: &Launch) -> bool {
    launch.args.iter().any(|arg| matches!(arg, Arg::Sampler(_)))
}
