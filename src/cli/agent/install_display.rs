//! Shows what an installation of drivers does, on stderr.

use std::sync::Arc;

use anyhow::Result;
use indicatif::{HumanBytes, ProgressBar};
use parking_lot::Mutex;

use super::progress::progress_bar;
use crate::{
    agent::{
        drivers::{installed::InstalledDriver, release::ReleaseName},
        installing::{Download, InstallListener, Installer},
    },
    cli::output,
    text,
};

#[derive(Default)]
pub struct InstallDisplay {
    /// There is one during a download. It is drawn only on a terminal.
    bar: Mutex<Option<ProgressBar>>,
}

/// Returns the drivers, and installs those that are missing.
pub fn obtain_all(names: &[ReleaseName]) -> Result<Vec<Arc<InstalledDriver>>> {
    let display = InstallDisplay::default();
    let mut installer = Installer::new(&display);
    names.iter().map(|name| installer.obtain(name)).collect()
}

/// Returns words such as `pocl@7.1 (licence: MIT): 31 packages from conda-forge, 120 MiB`.
pub fn describe(download: &Download) -> String {
    let offer = download.offer;
    output::printable(&format!(
        "{} (licence: {}): {} from {}, {}",
        offer.release,
        offer.licence,
        text::count(download.packages.len(), "package"),
        offer.origin(),
        HumanBytes(download.bytes)
    ))
}

impl InstallDisplay {
    fn end_download(&self) {
        if let Some(bar) = self.bar.lock().take() {
            bar.finish_and_clear();
        }
    }
}

impl InstallListener for InstallDisplay {
    fn step(&self, words: &str) {
        self.end_download();
        output::note(words);
    }

    fn download_starting(&self, download: &Download) {
        self.step(&format!("Downloading {}", describe(download)));
        let bar = progress_bar("{elapsed:>4} {bar:30.cyan} {bytes} of {total_bytes}");
        bar.set_length(download.bytes);
        *self.bar.lock() = Some(bar);
    }

    fn downloaded(&self, bytes: u64) {
        if let Some(bar) = &*self.bar.lock() {
            bar.set_position(bytes);
        }
    }

    fn warning(&self, words: &str) {
        self.end_download();
        output::warning(words);
    }
}

impl Drop for InstallDisplay {
    fn drop(&mut self) {
        self.end_download();
    }
}
