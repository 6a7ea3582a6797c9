//! Gets drivers from any suite of Debian. apt picks their packages, and checks the signatures.

mod apt;
mod root;

use std::{collections::HashSet, env::consts::ARCH, fs, path::Path};

use anyhow::Result;
use itertools::Itertools;
use walkdir::WalkDir;

use self::apt::Apt;
use super::{
    offer::{LeftTheMirror, Offer, Source, Unusable},
    progress::{Download, InstallListener},
};
use crate::{
    agent::drivers::{
        installed::{DRIVER_LAYER, Manifest},
        release::{InstallableFamily, Release},
    },
    analysis::vendors::numbers,
    text::pattern,
};

/// These names move on with Debian's releases. If two have one version, the first is taken.
///
/// Backports come last, since one may lack a driver that its older tools cannot build.
const SUITES: [&str; 7] = [
    "oldoldstable",
    "oldstable",
    "stable",
    "testing",
    "unstable",
    "oldstable-backports",
    "stable-backports",
];
const LOADER_PACKAGE: &str = "ocl-icd-libopencl1";
const FIRST_MESA_WITH_RUSTICL: [u64; 2] = [22, 3];
const FIRST_MESA_WITHOUT_CLOVER: [u64; 2] = [25, 2];

/// How Debian ships one family.
struct Packaging {
    family: InstallableFamily,
    package: &'static str,
    licence: &'static str,
    /// This starts from `/usr/lib`, and `ARCH` stands for the architecture's folder.
    library: &'static str,
}

const PACKAGINGS: [Packaging; 4] = [
    Packaging {
        family: InstallableFamily::Pocl,
        package: "pocl-opencl-icd",
        licence: "MIT",
        library: "ARCH/libpocl.so.2",
    },
    Packaging {
        family: InstallableFamily::Rusticl,
        package: "mesa-opencl-icd",
        licence: "MIT",
        library: "ARCH/libRusticlOpenCL.so.1",
    },
    Packaging {
        family: InstallableFamily::Clover,
        package: "mesa-opencl-icd",
        licence: "MIT",
        library: "ARCH/libMesaOpenCL.so.1",
    },
    Packaging {
        family: InstallableFamily::Oclgrind,
        package: "oclgrind",
        licence: "BSD-3-Clause",
        library: "oclgrind/liboclgrind-rt-icd.so",
    },
];

impl Packaging {
    /// Returns the release in this version of the package, if it has the family's driver.
    fn release_in(&self, package_version: &str) -> Option<Release> {
        let found = pattern!(r"^(?:\d+:)?(\d+(?:\.\d+)*(?:~rc\d+)?)").captures(package_version)?;
        let version = found[1].replace('~', "-");
        let version_numbers = numbers(&version);
        let version = match self.family {
            InstallableFamily::Rusticl if version_numbers[..] < FIRST_MESA_WITH_RUSTICL[..] => {
                return None;
            }
            InstallableFamily::Clover if version_numbers[..] >= FIRST_MESA_WITHOUT_CLOVER[..] => {
                return None;
            }
            // conda-forge has PoCL too, on another LLVM.
            InstallableFamily::Pocl => format!("{version}+debian"),
            _ => version,
        };
        Some(Release {
            family: self.family,
            version,
        })
    }
}

pub struct Debian {
    apt: Apt,
    updated_suites: HashSet<String>,
}

impl Debian {
    pub fn open() -> Result<Self> {
        Ok(Self {
            apt: Apt::new()?,
            updated_suites: HashSet::new(),
        })
    }

    /// Debian retires old suites, so one that cannot be read is only worth a warning.
    pub fn offers(&mut self, listener: &dyn InstallListener) -> Result<Vec<Offer>> {
        listener.step("Reading Debian's lists of packages");
        self.apt.use_suites(&SUITES)?;
        let updated = self.apt.update();
        let offers = self.offers_in_use()?;
        match updated {
            Err(error) if offers.is_empty() => return Err(error),
            Err(error) => {
                listener.warning(&format!("some suites are left out: {}", error.root_cause()))
            }
            Ok(()) => self.updated_suites.extend(SUITES.map(String::from)),
        }
        Ok(offers
            .into_iter()
            .unique_by(|offer| offer.release.to_string())
            .collect())
    }

    /// Reads lines such as `oclgrind | 21.10-1+b1 | http://host/debian stable/main amd64 Packages`.
    fn offers_in_use(&self) -> Result<Vec<Offer>> {
        let packages = PACKAGINGS
            .iter()
            .map(|packaging| packaging.package)
            .unique();
        let arguments = ["madison"].into_iter().chain(packages).collect_vec();
        let table = self.apt.run("apt-cache", &arguments, || {})?;

        let mut offers = Vec::new();
        for (suite, packaging) in SUITES.iter().cartesian_product(&PACKAGINGS) {
            let rows = table
                .lines()
                .filter_map(|line| line.split('|').map(str::trim).collect_tuple());
            let mut rows = rows.filter(|(package, _, list)| {
                *package == packaging.package && list.contains(&format!(" {suite}/main "))
            });
            // apt lists the newest version first, and installs that one.
            let release = rows
                .next()
                .and_then(|(_, version, _)| packaging.release_in(version));
            offers.extend(release.map(|release| Offer {
                release,
                source: Source::Debian,
                package: packaging.package.to_owned(),
                suite: Some(suite.to_string()),
                licence: packaging.licence.to_owned(),
            }));
        }
        Ok(offers)
    }

    /// Narrows apt to the offer's suite, and to the one that a suite of backports builds on.
    fn prepare_for(&mut self, offer: &Offer, listener: &dyn InstallListener) -> Result<()> {
        let suite = offer.suite.as_deref().unwrap_or_default();
        let suites = [suite.trim_end_matches("-backports"), suite]
            .into_iter()
            .dedup()
            .collect_vec();
        self.apt.use_suites(&suites)?;
        if !suites
            .iter()
            .all(|suite| self.updated_suites.contains(*suite))
        {
            listener.step(&format!("Reading the list of {}", offer.origin()));
            self.apt.update()?;
            self.updated_suites
                .extend(suites.iter().map(ToString::to_string));
        }
        if !self.offers_in_use()?.contains(offer) {
            return Err(LeftTheMirror(offer.release.clone()).into());
        }
        Ok(())
    }

    fn apt_install(&self, offer: &Offer, mode: &str, while_running: impl Fn()) -> Result<String> {
        let suite = offer.suite.as_deref().unwrap_or_default();
        let arguments = [
            "install",
            mode,
            "-qq",
            "--target-release",
            suite,
            &offer.package,
            LOADER_PACKAGE,
        ];
        self.apt.run("apt-get", &arguments, while_running)
    }

    /// Reads lines such as `'http://host/pool/a_1.0_amd64.deb' a_1.0_amd64.deb 4096 MD5Sum:00ff`.
    pub fn download_for<'a>(
        &mut self,
        offer: &'a Offer,
        listener: &dyn InstallListener,
    ) -> Result<Download<'a>> {
        self.prepare_for(offer, listener)?;
        let mut download = Download {
            offer,
            packages: Vec::new(),
            bytes: 0,
        };
        for line in self.apt_install(offer, "--print-uris", || {})?.lines() {
            if let Some((_, file, size)) = line.split(' ').next_tuple() {
                download
                    .packages
                    .push(file.split('_').take(2).join(" ").replace("%3a", ":"));
                download.bytes += size.parse().unwrap_or(0);
            }
        }
        download.packages.sort();
        Ok(download)
    }

    pub fn install(
        &mut self,
        offer: &Offer,
        folder: &Path,
        listener: &dyn InstallListener,
    ) -> Result<Manifest> {
        let layer = folder.join(DRIVER_LAYER);
        fs::create_dir_all(layer.join("usr"))?;
        if let Err(error) = root::check_that_roots_are_allowed(&layer) {
            return Err(Unusable::new(&offer.release, &format!("{error:#}")).into());
        }
        let archives = self.apt.archives_folder();
        fs::remove_dir_all(&archives)?;
        fs::create_dir_all(archives.join("partial"))?;

        listener.download_starting(&self.download_for(offer, listener)?);
        self.apt_install(offer, "--download-only", || {
            listener.downloaded(size_of_folder(&archives))
        })?;
        listener.step(&format!("Unpacking {}", offer.release));
        let contents = root::unpack_all(&archives, folder)?;

        let packaging = PACKAGINGS
            .iter()
            .find(|packaging| packaging.family == offer.release.family);
        let library = packaging
            .expect("Debian offers only these families")
            .library;
        let library =
            Path::new("usr/lib").join(library.replace("ARCH", &format!("{ARCH}-linux-gnu")));
        // The system's own library would otherwise show through, and pass for this version.
        if !layer.join(&library).exists() {
            let flaw = format!(
                "the package in {} has no {}",
                offer.origin(),
                library.display()
            );
            return Err(Unusable::new(&offer.release, &flaw).into());
        }
        let deciding = contents.packages.iter().filter(|package| {
            package.name == offer.package
                || pattern!(r"^lib(llvm\d|clc-\d+$|llvmspirvlib|c6$)").is_match(&package.name)
        });
        let mut named = deciding.map(|package| format!("{} {}", package.name, package.version));
        Ok(Manifest {
            release: offer.release.clone(),
            library: Path::new("/").join(library),
            packages: format!(
                "{} from {}: {}",
                offer.release,
                offer.origin(),
                named.join(", ")
            ),
            root_libc: Some(contents.libc_version),
        })
    }
}

fn size_of_folder(folder: &Path) -> u64 {
    let files = WalkDir::new(folder)
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file());
    files
        .filter_map(|file| file.metadata().ok())
        .map(|metadata| metadata.len())
        .sum()
}
