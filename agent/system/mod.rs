//! The machine around the drivers. All that differs between operating systems is in [`os`].

pub mod kernel_log;
#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
pub mod os;
pub mod procfs;

use std::{env, fs, path::Path, sync::LazyLock};

use os_info::{Type, Version};

use crate::model::Stack;

pub fn machine_name() -> String {
    gethostname::gethostname().to_string_lossy().into_owned()
}

/// Adds what the system knows to what the driver said.
pub fn complete(stack: Stack, pci_address: Option<&str>) -> Stack {
    static NAME: LazyLock<String> = LazyLock::new(|| {
        let info = os_info::get();
        system_name(info.os_type(), info.version())
    });
    let card = pci_address.map(|address| Path::new("/sys/bus/pci/devices").join(address));
    Stack {
        os: NAME.clone(),
        os_family: Some(env::consts::OS.to_owned()),
        kernel: os::kernel_release(),
        kernel_module: card.as_deref().and_then(kernel_module),
        pci_id: card.as_deref().and_then(pci_id),
        bits: Some(usize::BITS as u8),
        cpu: os::processor(),
        ..stack
    }
}

/// The library reads every version as three numbers: `12` as 12.0.0, and `24.04` as 24.4.0.
fn system_name(system: Type, version: &Version) -> String {
    match version {
        Version::Unknown | Version::Rolling(_) => system.to_string(),
        Version::Semantic(year, month, _)
            if matches!(system, Type::Ubuntu | Type::Pop | Type::NixOS) =>
        {
            format!("{system} {year}.{month:02}")
        }
        _ => format!("{system} {}", version.to_string().trim_end_matches(".0")),
    }
}

fn read(file: &Path) -> Option<String> {
    fs::read_to_string(file)
        .ok()
        .map(|text| text.trim().to_owned())
}

fn pci_id(card: &Path) -> Option<String> {
    let [vendor, device] = ["vendor", "device"].map(|file| read(&card.join(file)));
    Some(format!(
        "{}:{}",
        vendor?.strip_prefix("0x")?,
        device?.strip_prefix("0x")?
    ))
}

fn kernel_module(card: &Path) -> Option<String> {
    let driver = fs::read_link(card.join("driver")).ok()?;
    let name = driver.file_name()?.to_string_lossy();
    Some(match read(&card.join("driver/module/version")) {
        Some(version) => format!("{name} {version}"),
        None => name.into_owned(),
    })
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_system_is_named_as_its_makers_name_it() {
        assert_eq!(
            system_name(Type::Ubuntu, &Version::Semantic(24, 4, 0)),
            "Ubuntu 24.04"
        );
        assert_eq!(
            system_name(Type::Fedora, &Version::Semantic(40, 0, 0)),
            "Fedora 40"
        );
    }

    #[test]
    fn a_card_is_read_from_sysfs() {
        let root = tempfile::tempdir().unwrap();
        let card = root.path();
        fs::create_dir_all(card.join("amdgpu/module")).unwrap();
        std::os::unix::fs::symlink("amdgpu", card.join("driver")).unwrap();
        fs::write(card.join("vendor"), "0x1002\n").unwrap();
        fs::write(card.join("device"), "0x744c\n").unwrap();
        assert_eq!(pci_id(card).unwrap(), "1002:744c");
        assert_eq!(kernel_module(card).unwrap(), "amdgpu");
        fs::write(card.join("amdgpu/module/version"), "6.8.5\n").unwrap();
        assert_eq!(kernel_module(card).unwrap(), "amdgpu 6.8.5");
    }
}
