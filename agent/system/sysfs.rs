//! Reads what Linux tells about a PCI device. On other systems the files are missing, and every
//! answer is `None`.

use std::{
    fs,
    path::{Path, PathBuf},
};

pub struct PciDevice {
    folder: PathBuf,
}

impl PciDevice {
    /// The address has the form `0000:01:00.0`.
    pub fn at(address: &str) -> Self {
        Self {
            folder: Path::new("/sys/bus/pci/devices").join(address),
        }
    }

    /// Returns the ids of the vendor and the device, such as `1002:744c`.
    pub fn id(&self) -> Option<String> {
        let vendor = self.read("vendor")?;
        let vendor = vendor.strip_prefix("0x")?;
        let device = self.read("device")?;
        let device = device.strip_prefix("0x")?;
        Some(format!("{vendor}:{device}"))
    }

    /// Returns the name of the kernel module that drives the device, with its version if it has
    /// one.
    pub fn kernel_module(&self) -> Option<String> {
        let driver = fs::read_link(self.folder.join("driver")).ok()?;
        let name = driver.file_name()?.to_string_lossy();
        match self.read("driver/module/version") {
            Some(version) => Some(format!("{name} {version}")),
            None => Some(name.into_owned()),
        }
    }

    fn read(&self, file: &str) -> Option<String> {
        let text = fs::read_to_string(self.folder.join(file)).ok()?;
        Some(text.trim().to_owned())
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_card_is_read_from_sysfs() {
        let root = tempfile::tempdir().unwrap();
        let folder = root.path();
        fs::create_dir_all(folder.join("amdgpu/module")).unwrap();
        std::os::unix::fs::symlink("amdgpu", folder.join("driver")).unwrap();
        fs::write(folder.join("vendor"), "0x1002\n").unwrap();
        fs::write(folder.join("device"), "0x744c\n").unwrap();
        let card = PciDevice {
            folder: folder.to_owned(),
        };

        assert_eq!(card.id().unwrap(), "1002:744c");
        assert_eq!(card.kernel_module().unwrap(), "amdgpu");

        fs::write(folder.join("amdgpu/module/version"), "6.8.5\n").unwrap();
        assert_eq!(card.kernel_module().unwrap(), "amdgpu 6.8.5");
    }
}
