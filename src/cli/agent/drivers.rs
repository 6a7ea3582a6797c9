//! Defines `clmatrix drivers`, which lists, installs and removes versions of drivers.

use anyhow::{Context, Result, ensure};
use clap::{Args, Subcommand};
use itertools::Itertools;
use serde::Serialize;
use strum::VariantArray;

use super::install_display::{self, InstallDisplay};
use crate::{
    agent::{
        drivers::{
            installed,
            release::{InstallableFamily, Release, ReleaseName},
        },
        installing::{self, Installer},
        interrupt,
    },
    cli::{Exit, options, output},
};

const EXAMPLES: &str = "\
Examples:
  clmatrix drivers list
  clmatrix drivers install pocl@6.0 rusticl@latest
  clmatrix run --with pocl@6.0 --with pocl@7.1";

/// List, install and remove versions of drivers, to try them beside the system's.
///
/// They come from conda-forge and Debian, and go into clmatrix/drivers in your data folder, or into
/// $CLMATRIX_DRIVERS. That takes no root, and the system's drivers stay as they are. Any command
/// that takes --icd uses one with --with FAMILY@VERSION.
#[derive(Args)]
#[command(after_long_help = EXAMPLES)]
pub struct DriversCommand {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// List the drivers that are on offer or installed.
    List(ListFlags),
    /// Download drivers, and prove each with a trivial kernel.
    Install {
        /// A version may be its unambiguous beginning, or `latest`.
        #[arg(required = true, value_name = "FAMILY@VERSION")]
        names: Vec<ReleaseName>,
        /// Only list the packages that would be downloaded, with their licences.
        #[arg(long)]
        dry_run: bool,
    },
    /// Remove installed drivers. Their results stay.
    Remove {
        /// A version may be its unambiguous beginning.
        #[arg(required = true, value_name = "FAMILY@VERSION")]
        names: Vec<ReleaseName>,
    },
}

#[derive(Args)]
struct ListFlags {
    /// List only this family.
    #[arg(value_parser = options::enum_parser(InstallableFamily::VARIANTS, |_| ""))]
    family: Option<InstallableFamily>,
    /// Ask the mirrors now. Otherwise their answer is kept for a day.
    #[arg(long)]
    refresh: bool,
    /// Print one line of JSON for each driver.
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Entry {
    #[serde(flatten)]
    release: Release,
    installed: bool,
    /// An installed driver that is no longer on offer has neither of these.
    source: Option<String>,
    licence: Option<String>,
}

impl DriversCommand {
    pub fn run(self) -> Result<Exit> {
        match self.action {
            Action::List(flags) => list(&flags)?,
            Action::Install {
                names,
                dry_run: true,
            } => preview(&names)?,
            Action::Install {
                names,
                dry_run: false,
            } => install(&names)?,
            Action::Remove { names } => remove(&names)?,
        }
        Ok(Exit::Done)
    }
}

fn list(flags: &ListFlags) -> Result<()> {
    let display = InstallDisplay::default();
    let mut installer = Installer::new(&display);
    let installed = installed::releases();
    let families = InstallableFamily::VARIANTS.iter().copied();

    let mut entries = Vec::new();
    for family in families.filter(|family| flags.family.is_none_or(|only| only == *family)) {
        if flags.refresh {
            installer.refresh(family)?;
        }
        let offers = installer.offers(family)?;
        for release in installer.releases(family)? {
            let offer = offers.iter().find(|offer| offer.release == release);
            entries.push(Entry {
                installed: installed.contains(&release),
                source: offer.map(|offer| offer.origin()),
                licence: offer.map(|offer| offer.licence.clone()),
                release,
            });
        }
    }
    ensure!(
        !entries.is_empty() || !installer.has_missed_a_source(),
        "no mirror could be read"
    );

    if flags.json {
        return Ok(output::json_lines(entries)?);
    }
    let rows = entries.into_iter().map(|entry| {
        [
            entry.release.to_string(),
            if entry.installed { "yes" } else { "" }.to_owned(),
            entry
                .source
                .unwrap_or_else(|| "no longer on offer".to_owned()),
            entry.licence.unwrap_or_default(),
        ]
    });
    Ok(output::table(
        ["driver", "installed", "source", "licence"],
        rows,
    )?)
}

fn preview(names: &[ReleaseName]) -> Result<()> {
    let display = InstallDisplay::default();
    let mut installer = Installer::new(&display);
    for name in names {
        let mut lines = Vec::new();
        installer.preview(name, |download| {
            lines.push(install_display::describe(download));
            lines.extend(
                download
                    .packages
                    .iter()
                    .map(|package| format!("    {package}")),
            );
        })?;
        output::line(output::printable(&lines.join("\n")))?;
    }
    Ok(())
}

/// One driver that cannot be installed does not keep the others from it.
fn install(names: &[ReleaseName]) -> Result<()> {
    let display = InstallDisplay::default();
    let mut installer = Installer::new(&display);
    let mut last_error = None;
    for name in names {
        match installer.obtain(name) {
            Ok(driver) => output::line(format_args!("{} is installed.", driver.manifest.release))?,
            Err(error) if interrupt::check().is_err() => return Err(error),
            Err(error) => {
                if let Some(earlier) = last_error.replace(error) {
                    output::error(format_args!("{earlier:#}"));
                }
            }
        }
    }
    last_error.map_or(Ok(()), Err)
}

fn remove(names: &[ReleaseName]) -> Result<()> {
    let installed = installed::releases();
    let mut releases = Vec::new();
    for name in names {
        let fitting = installed
            .iter()
            .filter(|release| name.fits(release))
            .collect_vec();
        let is_clear = fitting.len() < 2 || fitting.iter().any(|release| name.is_exactly(release));
        ensure!(
            is_clear,
            "name the one to remove: {}",
            fitting.iter().join(" or ")
        );
        let release = name.pick(&installed)?;
        releases.push(release.with_context(|| format!("{name} is not installed"))?);
    }
    releases.sort();
    releases.dedup();
    for release in releases {
        installing::remove(release)?;
        output::line(format_args!("{release} is removed."))?;
    }
    Ok(())
}
