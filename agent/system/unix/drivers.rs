//! Finds the ICD files of the installed drivers, and shows the loader only one of them.

use std::{
    env,
    ffi::OsString,
    fs, io,
    path::{Path, PathBuf},
    process::Command,
};

pub const HOW_TO_GET_A_DRIVER: &str = "Install your GPU's driver, or PoCL, which runs on any CPU: \
    `apt install pocl-opencl-icd`, `dnf install pocl` or `pacman -S pocl`. Without root, add \
    `--with pocl@latest` to this command";

const DEFAULT_VENDORS_FOLDER: &str = "/etc/OpenCL/vendors";

/// Returns the installed drivers, each in a form that `--icd` takes. Returns `None` on macOS, which
/// has OpenCL built in and no loader of ICDs.
pub fn installed_drivers() -> Option<Vec<PathBuf>> {
    if cfg!(target_os = "macos") {
        return None;
    }

    let vendors = non_empty_variable("OCL_ICD_VENDORS")
        .or_else(|| non_empty_variable("OPENCL_VENDOR_PATH"))
        .unwrap_or_else(|| DEFAULT_VENDORS_FOLDER.into());
    let mut drivers = drivers_at(Path::new(&vendors));

    if let Some(libraries) = non_empty_variable("OCL_ICD_FILENAMES") {
        drivers.extend(env::split_paths(&libraries));
    }
    Some(drivers)
}

fn non_empty_variable(name: &str) -> Option<OsString> {
    env::var_os(name).filter(|value| !value.is_empty())
}

/// `vendors` is usually a folder. Debian's loader also takes one file, by its path or by its name
/// in the default folder.
fn drivers_at(vendors: &Path) -> Vec<PathBuf> {
    if let Ok(icd_files) = icd_files_in(vendors) {
        return icd_files;
    }

    let default_folder = Path::new(DEFAULT_VENDORS_FOLDER);
    if vendors == default_folder {
        return Vec::new();
    }
    let file_in_default_folder = default_folder.join(vendors);
    if file_in_default_folder.exists() {
        vec![file_in_default_folder]
    } else {
        vec![vendors.to_owned()]
    }
}

fn icd_files_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut icd_files: Vec<_> = fs::read_dir(folder)?
        .filter_map(Result::ok)
        .map(|entry| entry.path())
        .filter(|path| path.extension().is_some_and(|extension| extension == "icd"))
        .collect();
    icd_files.sort();
    Ok(icd_files)
}

/// Makes the command's loader see only this library. It is given a folder with one ICD file,
/// because both Debian's loader and that of Khronos take a folder.
pub fn select_driver(command: &mut Command, library: &Path, scratch: &Path) -> io::Result<()> {
    let vendors_folder = scratch.join("vendors");
    fs::create_dir(&vendors_folder)?;
    let icd_text = [library.as_os_str().as_encoded_bytes(), b"\n"].concat();
    fs::write(vendors_folder.join("only.icd"), icd_text)?;

    // The loader of the CUDA toolkit puts no slash between the folder and a file's name.
    let folder_with_slash = vendors_folder.join("");
    command.env("OCL_ICD_VENDORS", folder_with_slash);
    command.env_remove("OCL_ICD_FILENAMES");
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::{collections::HashMap, ffi::OsStr};

    use super::*;

    #[test]
    fn a_loader_can_join_its_folder_and_a_name_without_a_slash() {
        let scratch = tempfile::tempdir().unwrap();
        let mut command = Command::new("a");
        select_driver(&mut command, Path::new("liba.so"), scratch.path()).unwrap();

        let variables: HashMap<_, _> = command.get_envs().collect();
        let folder = variables[OsStr::new("OCL_ICD_VENDORS")].unwrap();
        let icd_file = format!("{}only.icd", folder.display());
        assert_eq!(fs::read_to_string(icd_file).unwrap(), "liba.so\n");
    }
}
