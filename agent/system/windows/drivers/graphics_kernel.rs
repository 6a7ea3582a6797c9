//! Finds the drivers that DXGK, the graphics kernel, names.
//!
//! Only DXGK knows the adapters that a virtual machine or a container borrows from its host, and
//! where their files are in the guest.

use std::{mem::offset_of, path::PathBuf, slice};

use libloading::Library;
use windows_sys::{
    Wdk::Graphics::Direct3D::{
        D3DDDI_QUERYREGISTRY_ADAPTERKEY, D3DDDI_QUERYREGISTRY_INFO,
        D3DDDI_QUERYREGISTRY_STATUS_SUCCESS, D3DKMT_ADAPTERINFO, D3DKMT_CLOSEADAPTER,
        D3DKMT_ENUMADAPTERS2, D3DKMT_QUERYADAPTERINFO, KMTQAITYPE_QUERYREGISTRY,
    },
    Win32::Foundation::NTSTATUS,
};

use super::wide::{from_wide, to_wide};

/// This flag asks for a path as the guest sees it.
const TRANSLATE_PATH: u32 = 1;
const REG_SZ: u32 = 1;
const REG_MULTI_SZ: u32 = 7;
/// The longest path of Windows has this many characters.
const LONGEST_PATH: usize = 32_768;

/// Each of DXGK's functions takes one struct. It returns a negative status if it fails.
type DxgkFunction<Request> = unsafe extern "system" fn(*mut Request) -> NTSTATUS;

/// A query with room for its answer, which starts in the last field of `info`.
#[repr(C)]
struct RegistryQuery {
    info: D3DDDI_QUERYREGISTRY_INFO,
    rest_of_answer: [u16; LONGEST_PATH],
}

/// Returns the library that the value `value_name` gives for each adapter. Returns `None` on a
/// system whose DXGK cannot be asked.
pub fn drivers(value_name: &str) -> Option<Vec<PathBuf>> {
    let dxgk = Dxgk::load()?;
    let mut drivers = Vec::new();
    for adapter in dxgk.open_adapters()? {
        let read_as = |value_type| dxgk.read_path(adapter.hAdapter, value_name, value_type);
        drivers.extend(read_as(REG_SZ).or_else(|| read_as(REG_MULTI_SZ)));
        dxgk.close(adapter.hAdapter);
    }
    Some(drivers)
}

/// The functions of DXGK. They are looked up at run time, because an older system lacks them.
struct Dxgk {
    enumerate_adapters: DxgkFunction<D3DKMT_ENUMADAPTERS2>,
    query_adapter: DxgkFunction<D3DKMT_QUERYADAPTERINFO>,
    close_adapter: DxgkFunction<D3DKMT_CLOSEADAPTER>,
    /// This keeps the functions loaded.
    _library: Library,
}

impl Dxgk {
    fn load() -> Option<Self> {
        // SAFETY: The library is the system's, and the types are those of `d3dkmthk.h`.
        unsafe {
            let library = Library::new("gdi32.dll").ok()?;
            // This function is never called. It came with Windows 10 1803, as the queries of the
            // registry did, so it shows that the system has those.
            library
                .get::<DxgkFunction<()>>("D3DKMTSubmitPresentBltToHwQueue")
                .ok()?;
            Some(Self {
                enumerate_adapters: *library.get("D3DKMTEnumAdapters2").ok()?,
                query_adapter: *library.get("D3DKMTQueryAdapterInfo").ok()?,
                close_adapter: *library.get("D3DKMTCloseAdapter").ok()?,
                _library: library,
            })
        }
    }

    fn open_adapters(&self) -> Option<Vec<D3DKMT_ADAPTERINFO>> {
        let mut request = D3DKMT_ENUMADAPTERS2::default();
        // SAFETY: Without a buffer, the call only says how many adapters there can be.
        if unsafe { (self.enumerate_adapters)(&raw mut request) } < 0 {
            return None;
        }

        let mut adapters = vec![D3DKMT_ADAPTERINFO::default(); request.NumAdapters as usize];
        request.pAdapters = adapters.as_mut_ptr();
        // SAFETY: The buffer has room for `NumAdapters` adapters.
        if unsafe { (self.enumerate_adapters)(&raw mut request) } < 0 {
            return None;
        }
        adapters.truncate(request.NumAdapters as usize);
        Some(adapters)
    }

    fn close(&self, adapter: u32) {
        let mut request = D3DKMT_CLOSEADAPTER { hAdapter: adapter };
        // SAFETY: The pointer is to a live value.
        unsafe { (self.close_adapter)(&raw mut request) };
    }

    /// Reads a path from the adapter's registry key, if the value is there and has this type.
    fn read_path(&self, adapter: u32, value_name: &str, value_type: u32) -> Option<PathBuf> {
        let mut query = RegistryQuery::new(value_name, value_type);
        let mut request = D3DKMT_QUERYADAPTERINFO {
            hAdapter: adapter,
            Type: KMTQAITYPE_QUERYREGISTRY,
            pPrivateDriverData: (&raw mut query).cast(),
            PrivateDriverDataSize: size_of::<RegistryQuery>() as u32,
        };
        // SAFETY: The request has the query's address and size.
        let status = unsafe { (self.query_adapter)(&raw mut request) };
        if status < 0 || query.info.Status != D3DDDI_QUERYREGISTRY_STATUS_SUCCESS {
            return None;
        }
        Some(from_wide(query.answer()).into())
    }
}

impl RegistryQuery {
    fn new(value_name: &str, value_type: u32) -> Self {
        let mut info = D3DDDI_QUERYREGISTRY_INFO {
            QueryType: D3DDDI_QUERYREGISTRY_ADAPTERKEY,
            ValueType: value_type,
            ..Default::default()
        };
        info.QueryFlags.Anonymous.Value = TRANSLATE_PATH;
        let wide_name = to_wide(value_name);
        info.ValueName[..wide_name.len()].copy_from_slice(&wide_name);

        Self {
            info,
            rest_of_answer: [0; LONGEST_PATH],
        }
    }

    fn answer(&self) -> &[u16] {
        // SAFETY: From the answer's start on, the struct has more than `LONGEST_PATH` characters.
        unsafe {
            let start = (&raw const *self).byte_add(offset_of!(Self, info.Anonymous));
            slice::from_raw_parts(start.cast(), LONGEST_PATH)
        }
    }
}
