//! Gets drivers from conda-forge. rattler's solver picks their packages.

mod channel;
mod index;
mod package;

use std::{
    env::consts::ARCH,
    fs, io,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use itertools::Itertools;
use rattler_conda_types::RepoDataRecord;

use self::{channel::Channel, index::Index};
use super::{
    folders::ClaimedFolder,
    offer::{LeftTheMirror, Offer, Source},
    progress::{Download, InstallListener},
};
use crate::agent::drivers::{
    installed::{FALLBACK_FOLDER, Manifest},
    release::{InstallableFamily, Release},
};

/// If two of these have one version, the first is taken. From PoCL 5 on, `pocl` also brings CUDA.
const DRIVER_PACKAGES: [(InstallableFamily, &str); 3] = [
    (InstallableFamily::Pocl, "pocl-cpu"),
    (InstallableFamily::Pocl, "pocl"),
    (InstallableFamily::IntelCpu, "intel-opencl-rt"),
];
const LIBRARIES: [&str; 3] = [
    "lib/libpocl.so.2",
    "lib/intel-ocl-cpu/libintelocl.so",
    "lib/libintelocl.so",
];
const LOADER_PACKAGE: &str = "ocl-icd";
const LOADER_LIBRARY: &str = "libOpenCL.so.1";
/// Any program can use the driver through this file, also without clmatrix.
const ICD_FILE: &str = "driver.icd";

pub struct Conda {
    channel: Channel,
    index: Index,
}

impl Conda {
    pub fn open(listener: &dyn InstallListener) -> Result<Self> {
        listener.step("Reading conda-forge's list of packages");
        let channel = Channel::of_this_machine()?;
        let index = Index::download(&channel)?;
        Ok(Self { channel, index })
    }

    pub fn offers(&self) -> Result<Vec<Offer>> {
        let mut offers = Vec::new();
        for (family, package) in DRIVER_PACKAGES {
            for record in self.index.records_of(package) {
                let record = record.package_record;
                offers.push(Offer {
                    release: Release {
                        family,
                        version: record.version.to_string(),
                    },
                    source: Source::CondaForge,
                    package: package.to_owned(),
                    suite: None,
                    licence: record.license.unwrap_or_else(|| "not stated".to_owned()),
                });
            }
        }
        offers.sort_by(|a, b| a.release.cmp(&b.release));
        offers.dedup_by(|a, b| a.release == b.release);
        Ok(offers)
    }

    fn solve(&self, offer: &Offer) -> Result<Vec<RepoDataRecord>> {
        if !self
            .offers()?
            .iter()
            .any(|now| now.release == offer.release)
        {
            return Err(LeftTheMirror(offer.release.clone()).into());
        }
        let driver = format!("{} =={}", offer.package, offer.release.version);
        let linker = format!("ld_impl_{}", Index::own_subdir()?);
        let mut specifications = vec![driver.as_str(), LOADER_PACKAGE];
        if offer.release.family == InstallableFamily::Pocl {
            specifications.push(&linker);
        }
        self.index.solve(&specifications)
    }

    pub fn download_for<'a>(&self, offer: &'a Offer) -> Result<Download<'a>> {
        Ok(download_of(offer, &self.solve(offer)?))
    }

    pub fn install(
        &self,
        offer: &Offer,
        prefix: &Path,
        listener: &dyn InstallListener,
    ) -> Result<Manifest> {
        let records = self.solve(offer)?;
        listener.download_starting(&download_of(offer, &records));

        let work = ClaimedFolder::for_work()?;
        let mut earlier_bytes = 0;
        for record in &records {
            let archive = work.path.join("package");
            let on_progress = |bytes| listener.downloaded(earlier_bytes + bytes);
            if !self
                .channel
                .download_package(record, &archive, on_progress)?
            {
                let gone = anyhow::Error::from(LeftTheMirror(offer.release.clone()));
                return Err(gone.context(format!("the mirror lacks {}", record.identifier)));
            }
            earlier_bytes += archive.metadata()?.len();
            package::unpack(record, &archive, prefix)
                .with_context(|| format!("cannot unpack {}", record.identifier))?;
        }

        let library = find_library(prefix)?;
        fs::write(prefix.join(ICD_FILE), format!("{}\n", library.display()))?;
        fill_fallback_folder(prefix)?;
        Ok(Manifest {
            release: offer.release.clone(),
            library,
            packages: describe_packages(offer, &records),
            root_libc: None,
        })
    }
}

fn download_of<'a>(offer: &'a Offer, records: &[RepoDataRecord]) -> Download<'a> {
    let records = || records.iter().map(|record| &record.package_record);
    let packages = records().map(|record| {
        let licence = record.license.as_deref().unwrap_or("licence not stated");
        format!("{} {} ({licence})", record.name.as_source(), record.version)
    });
    Download {
        offer,
        packages: packages.sorted().collect(),
        bytes: records().filter_map(|record| record.size).sum(),
    }
}

fn fill_fallback_folder(prefix: &Path) -> io::Result<()> {
    let folder = prefix.join(FALLBACK_FOLDER);
    fs::create_dir(&folder)?;
    // OpenCV looks for the loader under its name without a version first.
    for name in [LOADER_LIBRARY, "libOpenCL.so"] {
        fs::copy(prefix.join("lib").join(LOADER_LIBRARY), folder.join(name))?;
    }
    // PoCL runs `ld` on each kernel that it has compiled.
    let linker = prefix.join(format!("bin/{ARCH}-conda-linux-gnu-ld"));
    if linker.exists() {
        fs::copy(linker, folder.join("ld"))?;
    }
    Ok(())
}

fn find_library(prefix: &Path) -> Result<PathBuf> {
    let mut candidates = LIBRARIES.iter().map(|library| prefix.join(library));
    candidates
        .find(|library| library.exists())
        .context("its packages hold no driver's library")
}

fn describe_packages(offer: &Offer, records: &[RepoDataRecord]) -> String {
    let records = records.iter().map(|record| &record.package_record);
    let deciding = records.filter(|record| {
        let name = record.name.as_normalized();
        name == offer.package || name == "tbb" || name.starts_with("libllvm")
    });
    let mut named = deciding.map(|record| {
        format!(
            "{} {} {}",
            record.name.as_source(),
            record.version,
            record.build
        )
    });
    format!(
        "{} from {}: {}",
        offer.release,
        offer.origin(),
        named.join(", ")
    )
}
