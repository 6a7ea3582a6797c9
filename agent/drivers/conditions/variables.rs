//! Chooses the inherited environment variables that are recorded as conditions.

use std::collections::BTreeMap;

use super::redact;
use crate::{
    agent::drivers::worker_environment,
    analysis::vendors::Family,
    model::{MAX_CONDITIONS, limits},
    text::pattern,
};

/// These variables put other code into the process of any driver.
const PRELOAD_VARIABLES: &[&str] = &["LD_PRELOAD", "DYLD_INSERT_LIBRARIES"];

/// Returns the variables that can change a verdict, without the private parts of their values.
pub fn worth_recording(
    family: Family,
    inherited: impl Iterator<Item = (String, String)>,
) -> BTreeMap<String, String> {
    inherited
        .filter(|(name, value)| is_worth_recording(family, name) && !value.is_empty())
        .take(MAX_CONDITIONS)
        .map(|(name, value)| {
            let public_value = redact::without_private_parts(&value);
            (clip_to_name_limit(&name), clip_to_name_limit(&public_value))
        })
        .collect()
}

/// Shortens a text to what the store takes. It would refuse a longer one, and with it the whole
/// run.
pub fn clip_to_name_limit(text: &str) -> String {
    let end = text.floor_char_boundary(limits::NAME);
    text[..end].to_owned()
}

fn is_worth_recording(family: Family, name: &str) -> bool {
    affects_driver(family, name)
        && !worker_environment::overrides(name)
        && !differs_between_jobs(name)
        && !redact::is_name_of_secret(name)
}

fn affects_driver(family: Family, name: &str) -> bool {
    let has_prefix = prefixes(family)
        .iter()
        .any(|prefix| name.starts_with(prefix));
    has_prefix || PRELOAD_VARIABLES.contains(&name)
}

/// Returns the prefixes of the variables that the drivers of a family read.
fn prefixes(family: Family) -> &'static [&'static str] {
    match family {
        Family::Pocl => &["POCL_"],
        Family::Oclgrind => &["OCLGRIND_"],
        Family::Nvidia => &["CUDA_", "__NV_"],
        Family::Amd => &["AMD_", "GPU_", "OCL_", "CAL_", "PAL_"],
        Family::AmdRocm => &["AMD_", "GPU_", "OCL_", "HSA_", "ROC_", "ROCR_"],
        Family::IntelCpu | Family::IntelFpga => &["CL_CONFIG_", "VOLCANO_", "DPCPP_CPU_"],
        // The debug keys of Intel's compute run time have no prefix, but most begin with a verb.
        Family::IntelGpu => &["NEO", "IGC_", "Override", "Enable", "Disable", "Force"],
        Family::Beignet => &["OCL_"],
        Family::Clover | Family::Rusticl => &[
            "RUSTICL_", "CLOVER_", "CLC_", "MESA_", "GALLIUM_", "GALLIVM_", "LP_", "NIR_", "AMD_",
            "ACO_", "RADEON_", "R600_", "INTEL_", "IRIS_", "NOUVEAU_", "NV50_", "ZINK_", "ASAHI_",
            "PAN_", "FD_MESA_", "IR3_", "V3D_",
        ],
        Family::Apple => &["CL_"],
        Family::Mali => &["MALI_"],
        Family::PowerVr => &["PVR_"],
        Family::OpenClOn12 => &["CLON12_"],
        Family::Adreno | Family::Other => &[],
    }
}

/// Returns whether the variable only picks a device, says where something is, or describes the
/// toolkit of a container.
fn differs_between_jobs(name: &str) -> bool {
    let picks_a_device = pattern!(
        r"(?x) VISIBLE_DEVICES | DEVICE_(ORDER|ORDINAL|SELECT|TYPE) | _(IDS?|UUID|INDEX)$
             | ^(POCL_DEVICES | RUSTICL_ENABLE | GPU_COUNT)$ | ^OCL_ICD_"
    );
    let names_a_folder = pattern!(r"_(HOME|ROOT|DIR|DIRECTORY)$|^CUDA_(\w+_)?PATH|^CUDA_CACHE_");
    let describes_a_toolkit = pattern!(r"^CUDA_(\w+_)?VERSION$|^CUDA_ARCH");

    picks_a_device.is_match(name)
        || names_a_folder.is_match(name)
        || describes_a_toolkit.is_match(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn recorded(family: Family, name: &str, value: &str) -> Option<String> {
        let inherited = [(name.to_owned(), value.to_owned())];
        worth_recording(family, inherited.into_iter()).remove(name)
    }

    #[test]
    fn only_variables_that_can_change_a_verdict_are_recorded() {
        for (family, name, is_recorded) in [
            (Family::Pocl, "POCL_EXTRA_BUILD_FLAGS", true),
            (Family::Pocl, "POCL_PATH_LLVM_SPIRV", true),
            (Family::Nvidia, "CUDA_FORCE_PTX_JIT", true),
            (Family::Rusticl, "RUSTICL_CL_VERSION", true),
            (Family::IntelGpu, "NEOReadDebugKeys", true),
            (Family::Other, "LD_PRELOAD", true),
            // The driver does not read these.
            (Family::Nvidia, "POCL_EXTRA_BUILD_FLAGS", false),
            (Family::Pocl, "PATH", false),
            // The agent overrides these.
            (Family::Pocl, "POCL_KERNEL_CACHE", false),
            (Family::IntelGpu, "NEO_CACHE_PERSISTENT", false),
            // These differ from job to job.
            (Family::Nvidia, "CUDA_VISIBLE_DEVICES", false),
            (Family::Nvidia, "CUDA_VERSION", false),
            (Family::Nvidia, "CUDA_PATH_V12_4", false),
            (Family::AmdRocm, "GPU_DEVICE_ORDINAL", false),
            (Family::AmdRocm, "OCL_ICD_VENDORS", false),
            (Family::Rusticl, "RUSTICL_ENABLE", false),
            // These are secrets.
            (Family::AmdRocm, "GPU_CLOUD_API_KEY", false),
            (Family::Rusticl, "INTEL_LICENSE_FILE", false),
            (Family::Pocl, "POCL_REMOTE_TOKEN", false),
        ] {
            assert_eq!(recorded(family, name, "1").is_some(), is_recorded, "{name}");
        }
        assert_eq!(recorded(Family::Pocl, "LD_PRELOAD", ""), None);
    }

    #[test]
    fn a_value_loses_its_folders_and_secrets() {
        for (value, expected) in [
            ("-cl-std=CL1.2 -DHALF=1/2", "-cl-std=CL1.2 -DHALF=1/2"),
            (
                "/data/job-7/liba.so:/opt/b/libb.so",
                ".../liba.so:.../libb.so",
            ),
            (
                "-I/scratch/7/inc -include /home/tester/a.h",
                "-I.../inc -include .../a.h",
            ),
            ("-I /scratch/7/inc/", "-I .../inc/"),
            ("-I/home/tester", "-I/~"),
            (r"-I D:\work\project\inc", "-I .../inc"),
            (
                "-DAPI_TOKEN=abc -DKEY=abc -DN=4",
                "-DAPI_TOKEN=<hidden> -DKEY=<hidden> -DN=4",
            ),
            ("tcp://tester:abc@server", "tcp://server"),
        ] {
            assert_eq!(recorded(Family::Pocl, "POCL_X", value).unwrap(), expected);
        }
        let long = recorded(Family::Pocl, "POCL_X", &"é".repeat(limits::NAME)).unwrap();
        assert_eq!(long.len(), limits::NAME);
    }
}
