//! Finds the drivers in the registry keys of the display adapters that are present.
//!
//! The keys of cards that have been taken out stay in the registry. So the search starts from the
//! system's tree of devices, and not from the keys.

use std::{iter, path::PathBuf, ptr::null_mut};

use windows_registry::LOCAL_MACHINE;
use windows_sys::Win32::Devices::DeviceAndDriverInstallation::{
    CM_DRP_DRIVER, CM_GETIDLIST_FILTER_CLASS, CM_GETIDLIST_FILTER_PRESENT, CM_Get_Child,
    CM_Get_DevNode_Registry_PropertyW, CM_Get_DevNode_Status, CM_Get_Device_ID_List_SizeW,
    CM_Get_Device_ID_ListW, CM_Get_Sibling, CM_LOCATE_DEVNODE_NORMAL, CM_Locate_DevNodeW,
    CM_PROB_NEED_RESTART, CONFIGRET, CR_BUFFER_SMALL, CR_SUCCESS, DN_HAS_PROBLEM, DN_NEED_RESTART,
};

use super::wide::{from_wide, to_wide};

const DISPLAY_CLASS: &str = "{4d36e968-e325-11ce-bfc1-08002be10318}";
const SOFTWARE_COMPONENT_CLASS: &str = "{5c4c3332-344d-483c-8739-259e934c9cc8}";

/// Returns the library that the value `value_name` gives for each adapter.
pub fn drivers(value_name: &str) -> Vec<PathBuf> {
    let ids = present_adapter_ids().unwrap_or_default();
    ids.split_inclusive(|unit| *unit == 0)
        .filter_map(DeviceNode::with_id)
        .filter(|adapter| adapter.is_usable())
        .filter_map(|adapter| driver_of_adapter(adapter, value_name))
        .collect()
}

/// An adapter names its driver itself, or else one of its software components does.
fn driver_of_adapter(adapter: DeviceNode, value_name: &str) -> Option<PathBuf> {
    if let Some(driver) = adapter.opencl_driver(value_name) {
        return Some(driver);
    }
    adapter
        .children()
        .filter(|child| child.is_software_component() && child.is_usable())
        .find_map(|component| component.opencl_driver(value_name))
}

/// Returns the ids one after the other. Each of them ends in a zero.
fn present_adapter_ids() -> Option<Vec<u16>> {
    let class = to_wide(DISPLAY_CLASS);
    let flags = CM_GETIDLIST_FILTER_CLASS | CM_GETIDLIST_FILTER_PRESENT;
    loop {
        let mut length = 0;
        // SAFETY: `class` ends in a zero.
        check(unsafe { CM_Get_Device_ID_List_SizeW(&raw mut length, class.as_ptr(), flags) })?;

        let mut ids = vec![0; length as usize];
        // SAFETY: `class` ends in a zero, and `ids` has room for `length` characters.
        match unsafe { CM_Get_Device_ID_ListW(class.as_ptr(), ids.as_mut_ptr(), length, flags) } {
            CR_SUCCESS => return Some(ids),
            // An adapter has arrived between the two calls, so they are made again.
            CR_BUFFER_SMALL => {}
            _ => return None,
        }
    }
}

/// A node in the system's tree of devices.
#[derive(Clone, Copy)]
struct DeviceNode {
    handle: u32,
}

impl DeviceNode {
    fn with_id(id: &[u16]) -> Option<Self> {
        // The list ends in an empty id, which would name the root of the tree.
        let is_empty = id.len() <= 1;
        if is_empty || !id.ends_with(&[0]) {
            return None;
        }

        let mut handle = 0;
        let flags = CM_LOCATE_DEVNODE_NORMAL;
        // SAFETY: `id` ends in a zero.
        check(unsafe { CM_Locate_DevNodeW(&raw mut handle, id.as_ptr(), flags) })?;
        Some(Self { handle })
    }

    /// A device that awaits a reboot is not usable, since it may have its new libraries over its
    /// old kernel driver.
    fn is_usable(self) -> bool {
        let mut flags = 0;
        let mut problem = 0;
        // SAFETY: The call writes one number through each pointer.
        let status =
            unsafe { CM_Get_DevNode_Status(&raw mut flags, &raw mut problem, self.handle, 0) };

        let runs_until_reboot = flags & DN_NEED_RESTART != 0;
        let is_stopped_until_reboot =
            flags & DN_HAS_PROBLEM != 0 && problem == CM_PROB_NEED_RESTART;
        status == CR_SUCCESS && !runs_until_reboot && !is_stopped_until_reboot
    }

    fn children(self) -> impl Iterator<Item = Self> {
        iter::successors(self.first_child(), |child| child.next_sibling())
    }

    fn first_child(self) -> Option<Self> {
        let mut handle = 0;
        // SAFETY: The call writes one number.
        check(unsafe { CM_Get_Child(&raw mut handle, self.handle, 0) })?;
        Some(Self { handle })
    }

    fn next_sibling(self) -> Option<Self> {
        let mut handle = 0;
        // SAFETY: The call writes one number.
        check(unsafe { CM_Get_Sibling(&raw mut handle, self.handle, 0) })?;
        Some(Self { handle })
    }

    /// Returns the name of the device's key among those of all classes, such as `{class}\0007`.
    fn key_name(self) -> Option<String> {
        let mut name = [0_u16; 256];
        let mut size = size_of_val(&name) as u32;
        // SAFETY: `name` has room for `size` bytes.
        check(unsafe {
            CM_Get_DevNode_Registry_PropertyW(
                self.handle,
                CM_DRP_DRIVER,
                null_mut(),
                name.as_mut_ptr().cast(),
                &raw mut size,
                0,
            )
        })?;
        Some(from_wide(&name).to_string_lossy().to_lowercase())
    }

    fn is_software_component(self) -> bool {
        self.key_name()
            .is_some_and(|name| name.starts_with(SOFTWARE_COMPONENT_CLASS))
    }

    fn opencl_driver(self, value_name: &str) -> Option<PathBuf> {
        let key_name = self.key_name()?;
        let key_path = format!(r"SYSTEM\CurrentControlSet\Control\Class\{key_name}");
        let key = LOCAL_MACHINE.open(key_path).ok()?;
        if let Ok(library) = key.get_string(value_name) {
            return Some(library.into());
        }

        // The value may also be a list, of which the loader takes only the first.
        let libraries = key.get_multi_string(value_name).ok()?;
        libraries.first().map(PathBuf::from)
    }
}

/// Returns `None` if the call failed, so that `?` gives up.
fn check(status: CONFIGRET) -> Option<()> {
    if status == CR_SUCCESS { Some(()) } else { None }
}
