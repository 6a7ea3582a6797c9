//! Finds the files that a driver is made of: its library, its compiler and its built-in functions.
//!
//! Only known kinds of library count. The rest of what a process maps, from the C library to an XML
//! parser, changes with every update of the system and would split the history for nothing.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
};

use itertools::Itertools;
use regex::Regex;

use super::fingerprint;
use crate::{analysis::vendors::Family, text::pattern};

/// The name under which the library that the ICD file names is recorded.
const DRIVER_LIBRARY: &str = "driver library";

/// Files that a driver opens only when it first builds, so that listing devices does not show them.
struct LateFiles {
    /// One name for them all. Without it, each goes by its own.
    name: Option<&'static str>,
    /// Where they may be, starting from the driver's folder. The first folder that has any counts.
    folders: &'static [&'static str],
    file_names: &'static Regex,
}

fn late_files(family: Family) -> Vec<LateFiles> {
    let beside = |file_names| LateFiles {
        name: None,
        folders: &["."],
        file_names,
    };
    let libclc = |file_names| LateFiles {
        name: Some("libclc"),
        folders: &[
            "clc",
            "../clc",
            "../share/clc",
            "../../share/clc",
            "/usr/lib/clc",
            "/usr/lib64/clc",
            "/usr/share/clc",
        ],
        file_names,
    };
    match family {
        Family::Pocl => vec![
            LateFiles {
                name: Some("kernel library"),
                folders: &["../share/pocl", "../../share/pocl"],
                file_names: pattern!(r"^kernel-.*\.bc$"),
            },
            // Which of these are mapped follows the choice of devices, so all count.
            LateFiles {
                name: Some("device libraries"),
                folders: &["pocl"],
                file_names: pattern!(r"^(lib)?pocl-devices-"),
            },
        ],
        Family::Rusticl => vec![libclc(pattern!(r"^spirv(64)?-mesa3d-\.spv$"))],
        Family::Clover => vec![libclc(pattern!(
            r"^(tahiti|cedar|barts|cayman|cypress)-.*\.bc$"
        ))],
        Family::IntelCpu | Family::IntelFpga => vec![
            beside(pattern!(
                r"^(lib)?(common_clang|clang_compiler|OclCpuBackEnd)(64)?\.|^cl\.cfg$"
            )),
            LateFiles {
                name: Some("built-in functions"),
                folders: &["."],
                file_names: pattern!(r"^clbltfn.*\.rtl$|ocl_svml_"),
            },
        ],
        Family::Nvidia => vec![beside(pattern!(
            r"^libnvidia-(nvvm|ptxjitcompiler)\.so\.\d$|^nv(vm|ptxJitCompiler)\w*\.dll$"
        ))],
        Family::Amd | Family::AmdRocm => vec![beside(pattern!(r"^(lib)?amd_comgr"))],
        _ => Vec::new(),
    }
}

/// Whether a mapped file is a compiler, or a run time that drivers are built on.
fn is_part_of_a_driver(file: &Path) -> bool {
    let known = pattern!(
        r"(?x) ^lib (?: LLVM | clang | opencl-clang | common_clang | SPIRV | oclgrind | gallium
                      | igc | igdfcl | igdgmm | tbb\. | cpu_device | task_executor
                      | cuda\. | amd_comgr | hsa-runtime | hsakmt | gbe )
             | ^pipe_\w+\.so"
    );
    known.is_match(&file_name(file))
}

/// The files that a process has mapped. Only Linux tells.
pub fn mapped_files(pid: u32) -> Vec<PathBuf> {
    let maps = fs::read(format!("/proc/{pid}/maps")).unwrap_or_default();
    let maps = String::from_utf8_lossy(&maps);
    let paths = maps
        .lines()
        .filter_map(|line| Some(&line[line.find('/')?..]));
    paths.unique().map(PathBuf::from).collect()
}

/// The file behind a library's path, or behind a bare name that the dynamic linker has looked up.
pub fn locate(library: &Path, mapped: &[PathBuf]) -> Option<PathBuf> {
    if library.components().count() > 1 {
        return fs::canonicalize(library).ok();
    }
    mapped
        .iter()
        .find(|file| part_name(file) == part_name(library))
        .cloned()
}

pub fn fingerprints(
    family: Family,
    library: Option<&Path>,
    mapped: &[PathBuf],
) -> BTreeMap<String, String> {
    let library = library.and_then(|library| locate(library, mapped));
    let mut parts: BTreeMap<String, BTreeSet<PathBuf>> = BTreeMap::new();
    let mut add = |name: String, file: PathBuf| parts.entry(name).or_default().insert(file);
    for file in mapped {
        if is_part_of_a_driver(file) && Some(file) != library.as_ref() {
            add(part_name(file), file.clone());
        }
    }
    if let Some(library) = library {
        for late in late_files(family) {
            for file in late.find(&library.with_file_name("")) {
                add(
                    late.name.map_or_else(|| part_name(&file), String::from),
                    file,
                );
            }
        }
        add(DRIVER_LIBRARY.into(), library);
    }
    let fingerprinted = parts
        .into_iter()
        .filter_map(|(name, files)| Some((name, fingerprint::of(&Vec::from_iter(files))?)));
    fingerprinted.collect()
}

impl LateFiles {
    /// Links are followed, so that a file with several names counts once.
    fn find(&self, driver_folder: &Path) -> Vec<PathBuf> {
        let in_folder = |folder: &&str| {
            let entries = fs::read_dir(driver_folder.join(folder))
                .into_iter()
                .flatten()
                .flatten();
            let files = entries.map(|entry| entry.path());
            let wanted = files.filter(|file| self.file_names.is_match(&file_name(file)));
            wanted
                .filter_map(|file| fs::canonicalize(file).ok())
                .collect_vec()
        };
        self.folders
            .iter()
            .map(in_folder)
            .find(|files| !files.is_empty())
            .unwrap_or_default()
    }
}

fn file_name(file: &Path) -> String {
    file.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

/// A library's name without its version, so that an upgrade reads as a change of one part.
fn part_name(file: &Path) -> String {
    pattern!(r"(-\d[\w.-]*)?\.(so|dll|dylib)\b.*")
        .replace(&file_name(file), "")
        .into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_is_named_without_its_version() {
        for (file, expected) in [
            ("/usr/lib/libLLVM-15.so.1", "libLLVM"),
            ("libLLVM.so.19.1", "libLLVM"),
            ("libclang-cpp.so.15", "libclang-cpp"),
            ("liboclgrind-21.10.so", "liboclgrind"),
            ("libgallium-24.2.8-1ubuntu1.so", "libgallium"),
            ("common_clang64.dll", "common_clang64"),
            ("cl.cfg", "cl.cfg"),
        ] {
            assert_eq!(part_name(Path::new(file)), expected);
        }
    }

    /// The fingerprints of an invented rusticl, in a folder of its own.
    fn installed(llvm: &str, libclc: &str, libc: &str) -> BTreeMap<String, String> {
        let root = tempfile::tempdir().unwrap();
        let write = |name: &str, text: &str| {
            let file = root.path().join(name);
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(&file, text).unwrap();
            file
        };
        write("share/clc/spirv64-mesa3d-.spv", libclc);
        let mapped = [
            write("lib/libRusticlOpenCL.so.1.0.0", "driver"),
            write("lib/libLLVM-15.so.1", llvm),
            write("lib/libc.so.6", libc),
        ];
        fingerprints(
            Family::Rusticl,
            Some(Path::new("libRusticlOpenCL.so.1")),
            &mapped,
        )
    }

    #[test]
    fn the_compiler_and_libclc_count_and_the_folder_and_the_c_library_do_not() {
        let first = installed("1", "1", "1");
        assert_eq!(
            first.keys().collect_vec(),
            ["driver library", "libLLVM", "libclc"]
        );
        let changed = |other: BTreeMap<String, String>| {
            first
                .keys()
                .filter(|name| first[*name] != other[*name])
                .join(" ")
        };
        assert_eq!(changed(installed("2", "1", "1")), "libLLVM");
        assert_eq!(changed(installed("1", "2", "1")), "libclc");
        assert_eq!(changed(installed("1", "1", "2")), "");
    }
}
