//! The drivers in the registry keys of the display adapters that are present. The keys of cards
//! that have been taken out stay in the registry, so the devices are asked and not the keys.

use std::{iter, path::PathBuf, ptr::null_mut};

use windows_registry::LOCAL_MACHINE;
use windows_sys::Win32::Devices::DeviceAndDriverInstallation::{
    CM_DRP_DRIVER, CM_GETIDLIST_FILTER_CLASS, CM_GETIDLIST_FILTER_PRESENT, CM_Get_Child,
    CM_Get_DevNode_Registry_PropertyW, CM_Get_DevNode_Status, CM_Get_Device_ID_List_SizeW,
    CM_Get_Device_ID_ListW, CM_Get_Sibling, CM_LOCATE_DEVNODE_NORMAL, CM_Locate_DevNodeW,
    CM_PROB_NEED_RESTART, CR_BUFFER_SMALL, CR_SUCCESS, DN_HAS_PROBLEM, DN_NEED_RESTART,
};

use super::{from_wide, to_wide};

const DISPLAY_CLASS: &str = "{4d36e968-e325-11ce-bfc1-08002be10318}";
const SOFTWARE_COMPONENT_CLASS: &str = "{5c4c3332-344d-483c-8739-259e934c9cc8}";

/// An adapter names its driver itself, or else one of its software components does.
pub fn drivers(value_name: &str) -> Vec<PathBuf> {
    let driver_of = |adapter: Device| {
        adapter.opencl_driver(value_name).or_else(|| {
            let components = adapter
                .children()
                .filter(|child| child.is_software_component());
            components
                .filter(|it| it.is_usable())
                .find_map(|it| it.opencl_driver(value_name))
        })
    };
    let ids = present_adapter_ids().unwrap_or_default();
    let adapters = ids
        .split_inclusive(|unit| *unit == 0)
        .filter_map(Device::with_id);
    adapters
        .filter(|adapter| adapter.is_usable())
        .filter_map(driver_of)
        .collect()
}

/// Each id in the list ends with a zero.
fn present_adapter_ids() -> Option<Vec<u16>> {
    let class = to_wide(DISPLAY_CLASS);
    let flags = CM_GETIDLIST_FILTER_CLASS | CM_GETIDLIST_FILTER_PRESENT;
    loop {
        let mut length = 0;
        // SAFETY: `class` is terminated.
        let status = unsafe { CM_Get_Device_ID_List_SizeW(&raw mut length, class.as_ptr(), flags) };
        if status != CR_SUCCESS {
            return None;
        }
        let mut ids = vec![0; length as usize];
        // SAFETY: `ids` has room for `length` characters.
        match unsafe { CM_Get_Device_ID_ListW(class.as_ptr(), ids.as_mut_ptr(), length, flags) } {
            CR_SUCCESS => return Some(ids),
            // An adapter has arrived between the two calls.
            CR_BUFFER_SMALL => {}
            _ => return None,
        }
    }
}

/// A node of the system's tree of devices.
#[derive(Clone, Copy)]
struct Device(u32);

impl Device {
    fn with_id(id: &[u16]) -> Option<Self> {
        // The empty id that ends the list would name the root of the tree.
        let [_, .., 0] = id else { return None };
        let mut node = 0;
        // SAFETY: `id` is terminated.
        let status =
            unsafe { CM_Locate_DevNodeW(&raw mut node, id.as_ptr(), CM_LOCATE_DEVNODE_NORMAL) };
        (status == CR_SUCCESS).then_some(Self(node))
    }

    /// A device that awaits a reboot may have its new libraries over its old kernel driver.
    fn is_usable(self) -> bool {
        let mut flags = 0;
        let mut problem = 0;
        // SAFETY: The call writes one number through each pointer.
        let status = unsafe { CM_Get_DevNode_Status(&raw mut flags, &raw mut problem, self.0, 0) };
        let runs_until_reboot = flags & DN_NEED_RESTART != 0;
        let is_stopped_until_reboot =
            flags & DN_HAS_PROBLEM != 0 && problem == CM_PROB_NEED_RESTART;
        status == CR_SUCCESS && !runs_until_reboot && !is_stopped_until_reboot
    }

    fn children(self) -> impl Iterator<Item = Self> {
        let mut first = 0;
        // SAFETY: The call writes one number.
        let status = unsafe { CM_Get_Child(&raw mut first, self.0, 0) };
        iter::successors((status == CR_SUCCESS).then_some(Self(first)), |child| {
            let mut next = 0;
            // SAFETY: The call writes one number.
            let status = unsafe { CM_Get_Sibling(&raw mut next, child.0, 0) };
            (status == CR_SUCCESS).then_some(Self(next))
        })
    }

    /// The name of the device's key among those of all classes: `{CLASS}\0007`.
    fn key_name(self) -> Option<String> {
        let mut name = [0_u16; 256];
        let mut size = size_of_val(&name) as u32;
        let buffer = name.as_mut_ptr().cast();
        // SAFETY: `buffer` has room for `size` bytes.
        let status = unsafe {
            CM_Get_DevNode_Registry_PropertyW(
                self.0,
                CM_DRP_DRIVER,
                null_mut(),
                buffer,
                &raw mut size,
                0,
            )
        };
        (status == CR_SUCCESS).then(|| from_wide(&name).to_string_lossy().to_lowercase())
    }

    fn is_software_component(self) -> bool {
        self.key_name()
            .is_some_and(|name| name.starts_with(SOFTWARE_COMPONENT_CLASS))
    }

    /// Of a list of names, the loader takes only the first.
    fn opencl_driver(self, value_name: &str) -> Option<PathBuf> {
        let path = format!(
            r"SYSTEM\CurrentControlSet\Control\Class\{}",
            self.key_name()?
        );
        let key = LOCAL_MACHINE.open(path).ok()?;
        let first_of_list = || key.get_multi_string(value_name).ok()?.into_iter().next();
        key.get_string(value_name)
            .ok()
            .or_else(first_of_list)
            .map(PathBuf::from)
    }
}
