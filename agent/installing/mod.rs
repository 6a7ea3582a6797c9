//! Installs drivers from conda-forge and Debian into the user's own folder. Start at `installer.rs`.

mod conda;
mod debian;
mod folders;
mod installer;
mod offer;
mod offers;
mod progress;
mod proof;
pub mod unusable;

pub use folders::remove;
pub use installer::Installer;
pub use offer::{LeftTheMirror, Unusable};
pub use progress::{Download, InstallListener};
