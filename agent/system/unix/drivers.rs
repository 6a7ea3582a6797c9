//! The ICD files of the system, and how the loader is shown only one.

use std::{
    env, fs, io,
    path::{Path, PathBuf},
    process::Command,
};

pub const HOW_TO_GET_A_DRIVER: &str = "Install your GPU's driver, or PoCL, which runs on any CPU: \
    `apt install pocl-opencl-icd`, `dnf install pocl` or `pacman -S pocl`";

/// The installed drivers, each as `--icd` takes it. `None` where there is no loader of ICDs.
pub fn installed_drivers() -> Option<Vec<PathBuf>> {
    if cfg!(target_os = "macos") {
        return None;
    }
    let set = |name| env::var_os(name).filter(|value| !value.is_empty());
    let vendors = set("OCL_ICD_VENDORS")
        .or(set("OPENCL_VENDOR_PATH"))
        .map(PathBuf::from);
    let usual = Path::new("/etc/OpenCL/vendors");
    let vendors = vendors.unwrap_or(usual.into());
    let mut drivers: Vec<_> = match fs::read_dir(&vendors) {
        Ok(entries) => entries
            .filter_map(|entry| Some(entry.ok()?.path()))
            .filter(|path| path.extension().is_some_and(|ending| ending == "icd"))
            .collect(),
        Err(_) if vendors == usual => Vec::new(),
        // Debian's loader also takes one file here, by its path or by its name.
        Err(_) => vec![
            Some(usual.join(&vendors))
                .filter(|it| it.exists())
                .unwrap_or(vendors),
        ],
    };
    drivers.sort();
    drivers.extend(set("OCL_ICD_FILENAMES").iter().flat_map(env::split_paths));
    Some(drivers)
}

/// Makes the loader see only this library. Debian's loader and that of Khronos both take a folder.
pub fn select_driver(command: &mut Command, library: &Path, scratch: &Path) -> io::Result<()> {
    let vendors = scratch.join("vendors");
    fs::create_dir(&vendors)?;
    fs::write(
        vendors.join("only.icd"),
        [library.as_os_str().as_encoded_bytes(), b"\n"].concat(),
    )?;
    // The loader of the CUDA toolkit puts no slash between the folder and a file's name.
    command
        .env("OCL_ICD_VENDORS", vendors.join(""))
        .env_remove("OCL_ICD_FILENAMES");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_loader_can_join_its_folder_and_a_name_without_a_slash() {
        let (scratch, mut command) = (tempfile::tempdir().unwrap(), Command::new("a"));
        select_driver(&mut command, Path::new("liba.so"), scratch.path()).unwrap();
        let folder = command
            .get_envs()
            .find(|it| it.0 == "OCL_ICD_VENDORS")
            .unwrap()
            .1
            .unwrap();
        assert_eq!(
            fs::read_to_string(format!("{}only.icd", folder.display())).unwrap(),
            "liba.so\n"
        );
    }
}
