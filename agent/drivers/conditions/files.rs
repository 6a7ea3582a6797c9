//! Finds the files that a driver is made of: its library, its compiler and its built-in functions.
//!
//! Only known kinds of library count. All else that a process maps, from the C library to an XML
//! parser, changes with every update of the system and would split the history for nothing.

use std::{
    borrow::Cow,
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
};

use super::{fingerprint, late_files};
use crate::{analysis::vendors::Family, text::pattern};

/// The library that the ICD file names is recorded under this name.
const DRIVER_LIBRARY: &str = "driver library";

/// Returns a fingerprint for each part of the driver, by the name of the part. A part with a file
/// that cannot be read is left out.
pub fn fingerprints(
    family: Family,
    library: Option<&Path>,
    mapped_files: &[PathBuf],
) -> BTreeMap<String, String> {
    let library = library.and_then(|library| locate(library, mapped_files));

    let mut fingerprints = BTreeMap::new();
    for (part, files) in files_by_part(family, library, mapped_files) {
        let files = Vec::from_iter(files);
        if let Some(fingerprint) = fingerprint::of(&files) {
            fingerprints.insert(part, fingerprint);
        }
    }
    fingerprints
}

fn files_by_part(
    family: Family,
    library: Option<PathBuf>,
    mapped_files: &[PathBuf],
) -> BTreeMap<String, BTreeSet<PathBuf>> {
    let mut parts: BTreeMap<String, BTreeSet<PathBuf>> = BTreeMap::new();
    let mut add = |part: String, file: PathBuf| parts.entry(part).or_default().insert(file);

    for file in mapped_files {
        let is_driver_library = Some(file) == library.as_ref();
        if is_compiler_or_run_time(file) && !is_driver_library {
            add(part_name(file), file.clone());
        }
    }

    if let Some(library) = library {
        let driver_folder = library.with_file_name("");
        for late_files in late_files::of_family(family) {
            for file in late_files.find(&driver_folder) {
                let part = match late_files.group_name {
                    Some(group_name) => group_name.to_owned(),
                    None => part_name(&file),
                };
                add(part, file);
            }
        }
        add(DRIVER_LIBRARY.into(), library);
    }
    parts
}

/// Returns whether a mapped file is a compiler, or a run time that drivers are built on.
fn is_compiler_or_run_time(file: &Path) -> bool {
    let known_names = pattern!(
        r"(?x) ^lib (?: LLVM | clang | opencl-clang | common_clang | SPIRV | oclgrind | gallium
                      | igc | igdfcl | igdgmm | tbb\. | cpu_device | task_executor
                      | cuda\. | amd_comgr | hsa-runtime | hsakmt | gbe )
             | ^pipe_\w+\.so"
    );
    known_names.is_match(&file_name(file))
}

/// Returns the real file of a library. A bare name was looked up by the dynamic linker, so its file
/// is one of those that the worker has mapped.
pub fn locate(library: &Path, mapped_files: &[PathBuf]) -> Option<PathBuf> {
    let has_folder = library.components().count() > 1;
    if has_folder {
        return fs::canonicalize(library).ok();
    }

    let name = part_name(library);
    let file = mapped_files.iter().find(|file| part_name(file) == name);
    file.cloned()
}

/// Returns a library's name without its version, so that an upgrade reads as a change of one part.
fn part_name(file: &Path) -> String {
    let version_and_extension = pattern!(r"(-\d[\w.-]*)?\.(so|dll|dylib)\b.*");
    let name = file_name(file);
    version_and_extension.replace(&name, "").into_owned()
}

fn file_name(file: &Path) -> Cow<'_, str> {
    file.file_name().unwrap_or_default().to_string_lossy()
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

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

    /// Installs an invented rusticl whose files have these contents, and returns its fingerprints.
    fn install(llvm: &str, libclc: &str, libc: &str) -> BTreeMap<String, String> {
        let root = tempfile::tempdir().unwrap();
        let write = |name: &str, text: &str| {
            let file = root.path().join(name);
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(&file, text).unwrap();
            file
        };
        write("share/clc/spirv64-mesa3d-.spv", libclc);
        let mapped_files = [
            write("lib/libRusticlOpenCL.so.1.0.0", "driver"),
            write("lib/libLLVM-15.so.1", llvm),
            write("lib/libc.so.6", libc),
        ];
        fingerprints(
            Family::Rusticl,
            Some(Path::new("libRusticlOpenCL.so.1")),
            &mapped_files,
        )
    }

    #[test]
    fn the_compiler_and_libclc_count_and_the_folder_and_the_c_library_do_not() {
        let first = install("1", "1", "1");
        assert_eq!(
            first.keys().collect_vec(),
            ["driver library", "libLLVM", "libclc"]
        );

        let changed_parts = |other: BTreeMap<String, String>| {
            first
                .keys()
                .filter(|name| first[*name] != other[*name])
                .join(" ")
        };
        assert_eq!(changed_parts(install("2", "1", "1")), "libLLVM");
        assert_eq!(changed_parts(install("1", "2", "1")), "libclc");
        assert_eq!(changed_parts(install("1", "1", "2")), "");
    }
}
