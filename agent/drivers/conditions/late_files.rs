//! Finds the files that a driver opens only when it first builds a program. A worker that has
//! merely listed the devices has not mapped them yet, so they are looked for in the driver's
//! folders.

use std::{
    fs,
    path::{Path, PathBuf},
};

use regex::Regex;

use crate::{analysis::vendors::Family, text::pattern};

const LIBCLC_FOLDERS: &[&str] = &[
    "clc",
    "../clc",
    "../share/clc",
    "../../share/clc",
    "/usr/lib/clc",
    "/usr/lib64/clc",
    "/usr/share/clc",
];

/// One kind of file that a driver opens late.
pub struct LateFiles {
    /// All the files are recorded under this one name. Without it, each is recorded under its own.
    pub group_name: Option<&'static str>,
    /// The files may be in these folders, which are relative to the folder of the driver's library.
    folders: &'static [&'static str],
    file_names: &'static Regex,
}

pub fn of_family(family: Family) -> Vec<LateFiles> {
    match family {
        Family::Pocl => vec![
            LateFiles {
                group_name: Some("kernel library"),
                folders: &["../share/pocl", "../../share/pocl"],
                file_names: pattern!(r"^kernel-.*\.bc$"),
            },
            // Which of these are mapped depends on the choice of devices, so all of them count.
            LateFiles {
                group_name: Some("device libraries"),
                folders: &["pocl"],
                file_names: pattern!(r"^(lib)?pocl-devices-"),
            },
        ],
        Family::Rusticl => vec![libclc(pattern!(r"^spirv(64)?-mesa3d-\.spv$"))],
        Family::Clover => vec![libclc(pattern!(
            r"^(tahiti|cedar|barts|cayman|cypress)-.*\.bc$"
        ))],
        Family::IntelCpu | Family::IntelFpga => vec![
            in_driver_folder(pattern!(
                r"^(lib)?(common_clang|clang_compiler|OclCpuBackEnd)(64)?\.|^cl\.cfg$"
            )),
            LateFiles {
                group_name: Some("built-in functions"),
                folders: &["."],
                file_names: pattern!(r"^clbltfn.*\.rtl$|ocl_svml_"),
            },
        ],
        Family::Nvidia => vec![in_driver_folder(pattern!(
            r"^libnvidia-(nvvm|ptxjitcompiler)\.so\.\d$|^nv(vm|ptxJitCompiler)\w*\.dll$"
        ))],
        Family::Amd | Family::AmdRocm => vec![in_driver_folder(pattern!(r"^(lib)?amd_comgr"))],
        _ => Vec::new(),
    }
}

fn in_driver_folder(file_names: &'static Regex) -> LateFiles {
    LateFiles {
        group_name: None,
        folders: &["."],
        file_names,
    }
}

fn libclc(file_names: &'static Regex) -> LateFiles {
    LateFiles {
        group_name: Some("libclc"),
        folders: LIBCLC_FOLDERS,
        file_names,
    }
}

impl LateFiles {
    /// Returns the files in the first of the folders that has any.
    pub fn find(&self, driver_folder: &Path) -> Vec<PathBuf> {
        for folder in self.folders {
            let files = self.find_in(&driver_folder.join(folder));
            if !files.is_empty() {
                return files;
            }
        }
        Vec::new()
    }

    /// Follows links, so that a file with several names counts once.
    fn find_in(&self, folder: &Path) -> Vec<PathBuf> {
        let Ok(entries) = fs::read_dir(folder) else {
            return Vec::new();
        };
        entries
            .filter_map(Result::ok)
            .filter(|entry| {
                self.file_names
                    .is_match(&entry.file_name().to_string_lossy())
            })
            .filter_map(|entry| fs::canonicalize(entry.path()).ok())
            .collect()
    }
}
