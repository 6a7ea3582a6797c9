//! Unpacks Debian's packages into the two layers of a driver's root. No script of a package is run.

use std::{
    fs,
    io::Read,
    path::{Component, Path, PathBuf},
    process::{Command, Stdio},
};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use crate::{
    agent::{
        drivers::installed::{BASE_LAYER, DRIVER_LAYER, ROOT_FORBIDDEN},
        interrupt,
        system::os,
    },
    text::pattern,
};

/// Older packages put files into these folders, which today are links into `/usr`.
const MERGED_FOLDERS: [&str; 4] = ["bin", "sbin", "lib", "lib64"];

pub struct Contents {
    pub packages: Vec<Package>,
    pub libc_version: String,
}

pub struct Package {
    pub name: String,
    pub version: String,
    /// It was built from this source package.
    source: String,
}

/// Tries a root whose layer has no files yet, so that nothing is downloaded in vain.
pub fn check_that_roots_are_allowed(layer: &Path) -> Result<()> {
    ensure!(
        Path::new("/lib").is_symlink(),
        "it runs in a root of its own, which takes a system whose /lib is a link into /usr"
    );
    let mut command = Command::new("true");
    os::overlay_usr(&mut command, &[layer.to_owned(), "/".into()])?;
    command.status().context(ROOT_FORBIDDEN)?;
    Ok(())
}

/// Removes each archive once it is unpacked.
pub fn unpack_all(archives: &Path, folder: &Path) -> Result<Contents> {
    let mut packages = Vec::new();
    for entry in fs::read_dir(archives)? {
        let archive = entry?.path();
        if archive
            .extension()
            .is_none_or(|extension| extension != "deb")
        {
            continue;
        }
        let package = read_fields(&archive)?;
        let is_the_drivers = pattern!(r"^(mesa$|pocl|oclgrind|libclc|llvm-toolchain|spirv-llvm)");
        let layer = if is_the_drivers.is_match(&package.source) {
            DRIVER_LAYER
        } else {
            BASE_LAYER
        };
        unpack(&archive, &folder.join(layer))
            .with_context(|| format!("cannot unpack {}", package.name))?;
        fs::remove_file(archive)?;
        packages.push(package);
    }

    packages.sort_by(|a, b| a.name.cmp(&b.name));
    let libc = packages
        .iter()
        .find(|package| package.name == "libc6")
        .context("it lacks libc6")?;
    let libc_version = libc
        .version
        .split('-')
        .next()
        .unwrap_or_default()
        .to_owned();
    Ok(Contents {
        packages,
        libc_version,
    })
}

fn read_fields(archive: &Path) -> Result<Package> {
    let format = "--showformat=${Package} ${Version} ${source:Package}";
    let output = Command::new("dpkg-deb")
        .args(["--show", format])
        .arg(archive)
        .output()?;
    let text = String::from_utf8(output.stdout)?;
    let fields = text.split(' ').map(String::from).collect_tuple();
    let (name, version, source) =
        fields.with_context(|| format!("cannot read {}", archive.display()))?;
    Ok(Package {
        name,
        version,
        source,
    })
}

fn unpack(archive: &Path, layer: &Path) -> Result<()> {
    let mut command = Command::new("dpkg-deb");
    command
        .arg("--fsys-tarfile")
        .arg(archive)
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    let mut child = command.spawn()?;
    let unpacked = unpack_tar(child.stdout.take().expect("stdout is piped"), layer);
    let status = child.wait()?;
    unpacked?;
    ensure!(status.success(), "dpkg-deb ended with {status}");
    Ok(())
}

fn unpack_tar(reader: impl Read, layer: &Path) -> Result<()> {
    let usr = layer.join("usr");
    fs::create_dir_all(&usr)?;
    let mut archive = tar::Archive::new(reader);
    for entry in archive.entries()? {
        interrupt::check()?;
        let mut entry = entry?;
        let path: PathBuf = entry
            .path()?
            .components()
            .filter(|part| *part != Component::CurDir)
            .collect();
        if entry.header().entry_type().is_dir() || is_only_for_readers(&path) {
            continue;
        }
        if path.starts_with("usr") {
            entry.unpack_in(layer)?;
        } else if MERGED_FOLDERS.iter().any(|folder| path.starts_with(folder)) {
            entry.unpack_in(&usr)?;
        }
    }
    // `dpkg-deb` fails if the padding at the end is not read.
    std::io::copy(&mut archive.into_inner(), &mut std::io::sink())?;
    Ok(())
}

/// The licences stay.
fn is_only_for_readers(path: &Path) -> bool {
    let folders = [
        "usr/share/man",
        "usr/share/doc",
        "usr/share/locale",
        "usr/share/info",
    ];
    folders.iter().any(|folder| path.starts_with(folder)) && !path.ends_with("copyright")
}
