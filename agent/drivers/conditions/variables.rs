//! Which inherited variables are recorded, and what is kept of their values.

use std::collections::BTreeMap;

use crate::{
    agent::drivers::driver,
    analysis::vendors::Family,
    model::{MOST_CONDITIONS, limits},
    text::pattern,
};

/// These put other code into any driver's process.
const FOR_EVERY_DRIVER: &[&str] = &["LD_PRELOAD", "DYLD_INSERT_LIBRARIES"];

/// How the names of the variables that a family's drivers read begin.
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

pub fn worth_recording(
    family: Family,
    inherited: impl Iterator<Item = (String, String)>,
) -> BTreeMap<String, String> {
    let is_read = |name: &str| {
        FOR_EVERY_DRIVER.contains(&name) || prefixes(family).iter().any(|it| name.starts_with(it))
    };
    let is_left_out = |name: &str| driver::overrides(name) || is_noise(name) || is_secret(name);
    inherited
        .filter(|(name, value)| is_read(name) && !is_left_out(name) && !value.is_empty())
        .map(|(name, value)| (clip(&name), clip(&without_private_parts(&value))))
        .take(MOST_CONDITIONS)
        .collect()
}

/// Whether the variable only picks a device, says where something is, or describes a container.
fn is_noise(name: &str) -> bool {
    let picks_a_device = pattern!(
        r"(?x) VISIBLE_DEVICES | DEVICE_(ORDER|ORDINAL|SELECT|TYPE) | _(IDS?|UUID|INDEX)$
             | ^(POCL_DEVICES | RUSTICL_ENABLE | GPU_COUNT)$ | ^OCL_ICD_"
    );
    let names_a_place = pattern!(r"_(HOME|ROOT|DIR|DIRECTORY)$|^CUDA_(\w+_)?PATH|^CUDA_CACHE_");
    let describes_a_toolkit = pattern!(r"^CUDA_(\w+_)?VERSION$|^CUDA_ARCH");
    [picks_a_device, names_a_place, describes_a_toolkit]
        .iter()
        .any(|it| it.is_match(name))
}

fn is_secret(name: &str) -> bool {
    pattern!(r"(?i)token|secret|passw|credential|licen[cs]e|(^|_)(api)?key($|_)|(^|_)auth")
        .is_match(name)
}

/// A path keeps its last name, which is the same on every machine and tells nothing of the user.
fn without_private_parts(value: &str) -> String {
    let login = pattern!(r"://[^/@\s]+@");
    let value = login.replace_all(value, "://");

    let assignment = pattern!(r"(\w+)=\S+");
    let value = assignment.replace_all(&value, |found: &regex::Captures| {
        // In `-DKEY=1` the name runs on from the option's letter.
        let name = &found[1];
        if is_secret(name) || is_secret(name.trim_start_matches('D')) {
            format!("{name}=<hidden>")
        } else {
            found[0].to_owned()
        }
    });

    let home = pattern!(r#"(?i)[/\\](?:home|users)[/\\][^/\\\s:;,"']+"#);
    let value = home.replace_all(&value, "/~");
    let folders = pattern!(
        r#"(?x) (?<before> ^ | [\s=:;,"'] | (?: ^ | \s ) -[A-Za-z]+ )
                (?: [A-Za-z]:\\ | / ) (?: [^/\\\s:;,"']+ [/\\]+ )+ (?<name> [^/\\\s:;,"'] )"#
    );
    folders
        .replace_all(&value, "${before}.../${name}")
        .into_owned()
}

/// The store refuses a longer text, and with it the run.
pub fn clip(text: &str) -> String {
    text[..text.floor_char_boundary(limits::NAME)].to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn recorded(family: Family, name: &str, value: &str) -> Option<String> {
        worth_recording(family, [(name.to_owned(), value.to_owned())].into_iter()).remove(name)
    }

    #[test]
    fn only_variables_that_can_change_a_verdict_are_recorded() {
        for (family, name, expected) in [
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
            assert_eq!(recorded(family, name, "1").is_some(), expected, "{name}");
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
