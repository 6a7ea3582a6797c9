//! Reads conda-forge's list of packages, and picks those that a driver needs.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result, anyhow, ensure};
use rattler_conda_types::{
    GenericVirtualPackage, MatchSpec, PackageRecord, ParseStrictness, RepoDataRecord, Subdir,
};
use rattler_solve::{SolverImpl, SolverTask, resolvo::Solver};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::channel::Channel;
use crate::{agent::system::os, analysis::vendors::numbers};

/// The list has about a million entries, so each is parsed only once its package is needed.
pub struct Index {
    entries_by_package: HashMap<String, Vec<Entry>>,
    channel_url: String,
}

struct Entry {
    subdir: &'static str,
    file_name: String,
    json: Box<RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct RepoData {
    packages: HashMap<String, Box<RawValue>>,
    #[serde(rename = "packages.conda")]
    conda_packages: HashMap<String, Box<RawValue>>,
}

impl Index {
    /// Returns conda's name for this kind of machine, such as `linux-64`.
    pub fn own_subdir() -> Result<&'static str> {
        let subdir = Subdir::current().context("conda-forge has nothing for this processor")?;
        Ok(subdir.as_str())
    }

    pub fn download(channel: &Channel) -> Result<Self> {
        let mut entries_by_package: HashMap<_, Vec<_>> = HashMap::new();
        for subdir in [Self::own_subdir()?, Subdir::NoArch.as_str()] {
            let repo_data = download_repo_data(channel, subdir)?;
            for (file_name, json) in repo_data
                .packages
                .into_iter()
                .chain(repo_data.conda_packages)
            {
                // A file is named `PACKAGE-VERSION-BUILD.conda`.
                let package = file_name
                    .rsplitn(3, '-')
                    .last()
                    .unwrap_or_default()
                    .to_owned();
                entries_by_package.entry(package).or_default().push(Entry {
                    subdir,
                    file_name,
                    json,
                });
            }
        }
        Ok(Self {
            entries_by_package,
            channel_url: channel.public_url(),
        })
    }

    /// Passes over an entry that rattler cannot read, as one of a newer format may be.
    pub fn records_of(&self, package: &str) -> Vec<RepoDataRecord> {
        let entries = self.entries_by_package.get(package).into_iter().flatten();
        entries.filter_map(|entry| self.record_of(entry)).collect()
    }

    fn record_of(&self, entry: &Entry) -> Option<RepoDataRecord> {
        let mut package_record: PackageRecord = serde_json::from_str(entry.json.get()).ok()?;
        package_record.subdir = entry.subdir.to_owned();
        Some(RepoDataRecord {
            package_record,
            identifier: entry.file_name.parse().ok()?,
            url: format!("{}/{}/{}", self.channel_url, entry.subdir, entry.file_name)
                .parse()
                .ok()?,
            channel: None,
        })
    }

    /// Returns the packages that these specifications need, each after those that it depends on.
    pub fn solve(&self, specifications: &[&str]) -> Result<Vec<RepoDataRecord>> {
        let candidates = self.all_reachable_from(specifications);
        let parse = |text: &&str| MatchSpec::from_str(text, ParseStrictness::Lenient);
        let task = SolverTask {
            specs: specifications.iter().map(parse).collect::<Result<_, _>>()?,
            virtual_packages: virtual_packages()?,
            ..SolverTask::from_iter([&candidates])
        };
        let solution = Solver.solve(task).map_err(|error| {
            anyhow!("the mirror has no set of packages for it that fits this machine. {error}")
        })?;
        Ok(PackageRecord::sort_topologically(solution.records))
    }

    fn all_reachable_from(&self, specifications: &[&str]) -> Vec<RepoDataRecord> {
        let mut to_visit = Vec::from_iter(specifications.iter().map(|text| package_in(text)));
        let mut visited = HashSet::new();
        let mut records = Vec::new();
        while let Some(package) = to_visit.pop() {
            if !visited.insert(package.clone()) {
                continue;
            }
            for record in self.records_of(&package) {
                to_visit.extend(
                    record
                        .package_record
                        .depends
                        .iter()
                        .map(|text| package_in(text)),
                );
                records.push(record);
            }
        }
        records
    }
}

fn package_in(specification: &str) -> String {
    let mut parts = specification.split([' ', '=', '<', '>', '!', '~', '[']);
    parts.next().unwrap_or_default().to_owned()
}

/// Not every mirror has the compressed list.
fn download_repo_data(channel: &Channel, subdir: &str) -> Result<RepoData> {
    let mut bytes = Vec::new();
    let mut collect = |chunk: &[u8]| {
        bytes.extend_from_slice(chunk);
        Ok(())
    };
    let damaged = || {
        format!(
            "the list of packages at {} is damaged",
            channel.public_url()
        )
    };
    if channel.download(&format!("{subdir}/repodata.json.zst"), &mut collect)? {
        bytes = zstd::decode_all(&bytes[..]).with_context(damaged)?;
    } else {
        let is_there = channel.download(&format!("{subdir}/repodata.json"), &mut collect)?;
        ensure!(
            is_there,
            "{} is no conda channel for {subdir}",
            channel.public_url()
        );
    }
    serde_json::from_slice(&bytes).with_context(damaged)
}

/// These tell the solver what the machine itself has.
fn virtual_packages() -> Result<Vec<GenericVirtualPackage>> {
    let libc = os::libc_version().context("conda-forge's packages need the GNU C library")?;
    let kernel = numbers(&os::kernel_release().unwrap_or_default());
    let kernel = itertools::join(kernel.iter().chain([&0]).take(3), ".");

    let mut packages = Vec::new();
    for (name, version) in [
        ("__glibc", libc.as_str()),
        ("__linux", &kernel),
        ("__unix", "0"),
    ] {
        packages.push(GenericVirtualPackage {
            name: name.parse()?,
            version: version.parse()?,
            build_string: "0".parse()?,
        });
    }
    Ok(packages)
}
