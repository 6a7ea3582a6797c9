//! Lets a command follow an installation.

use super::offer::Offer;

/// What is about to be downloaded for a driver.
pub struct Download<'a> {
    pub offer: &'a Offer,
    /// Each has its name and version, and its licence if the source states it.
    pub packages: Vec<String>,
    pub bytes: u64,
}

pub trait InstallListener {
    /// Something begins that takes a while. The words are such as `Reading Debian's lists`.
    fn step(&self, words: &str);

    fn download_starting(&self, download: &Download);

    /// So many of the download's bytes have arrived.
    fn downloaded(&self, bytes: u64);

    fn warning(&self, words: &str);
}
