//! The drivers that DXGK, the graphics kernel, names. Only it knows the adapters that a virtual
//! machine or a container borrows from its host, and where their files are in the guest.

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

use super::{from_wide, to_wide};

/// The flag that asks for a path as the guest sees it.
const TRANSLATE_PATH: u32 = 1;
const REG_SZ: u32 = 1;
const REG_MULTI_SZ: u32 = 7;
/// The number of characters in the longest path of Windows.
const LONGEST_PATH: usize = 32_768;

/// Each of DXGK's functions takes one struct.
type Call<T> = unsafe extern "system" fn(*mut T) -> NTSTATUS;

/// A query with room for its answer, which starts in the last field of `info`.
#[repr(C)]
struct RegistryQuery {
    info: D3DDDI_QUERYREGISTRY_INFO,
    room: [u16; LONGEST_PATH],
}

/// `None` on a system whose DXGK cannot be asked. The functions are looked up for that reason.
pub fn drivers(value_name: &str) -> Option<Vec<PathBuf>> {
    // SAFETY: The library is the system's, and the types are those of `d3dkmthk.h`.
    unsafe {
        let gdi = Library::new("gdi32.dll").ok()?;
        // This function came with Windows 10 1803, as the queries of the registry did.
        gdi.get::<Call<()>>("D3DKMTSubmitPresentBltToHwQueue")
            .ok()?;
        let enumerate = *gdi.get("D3DKMTEnumAdapters2").ok()?;
        let query = *gdi.get("D3DKMTQueryAdapterInfo").ok()?;
        let close: Call<D3DKMT_CLOSEADAPTER> = *gdi.get("D3DKMTCloseAdapter").ok()?;

        let mut drivers = Vec::new();
        for D3DKMT_ADAPTERINFO {
            hAdapter: adapter, ..
        } in open_adapters(enumerate)?
        {
            let read = |value_type| read_path(query, adapter, value_name, value_type);
            drivers.extend(read(REG_SZ).or_else(|| read(REG_MULTI_SZ)));
            close(&mut D3DKMT_CLOSEADAPTER { hAdapter: adapter });
        }
        Some(drivers)
    }
}

fn open_adapters(enumerate: Call<D3DKMT_ENUMADAPTERS2>) -> Option<Vec<D3DKMT_ADAPTERINFO>> {
    let mut request = D3DKMT_ENUMADAPTERS2::default();
    // SAFETY: Without a buffer, the call only says how many adapters there can be.
    if unsafe { enumerate(&raw mut request) } < 0 {
        return None;
    }
    let mut adapters = vec![D3DKMT_ADAPTERINFO::default(); request.NumAdapters as usize];
    request.pAdapters = adapters.as_mut_ptr();
    // SAFETY: The buffer has room for `NumAdapters` adapters.
    if unsafe { enumerate(&raw mut request) } < 0 {
        return None;
    }
    adapters.truncate(request.NumAdapters as usize);
    Some(adapters)
}

fn read_path(
    query: Call<D3DKMT_QUERYADAPTERINFO>,
    adapter: u32,
    value_name: &str,
    value_type: u32,
) -> Option<PathBuf> {
    let mut info = D3DDDI_QUERYREGISTRY_INFO {
        QueryType: D3DDDI_QUERYREGISTRY_ADAPTERKEY,
        ValueType: value_type,
        ..Default::default()
    };
    info.QueryFlags.Anonymous.Value = TRANSLATE_PATH;
    let name = to_wide(value_name);
    info.ValueName[..name.len()].copy_from_slice(&name);

    let mut buffer = RegistryQuery {
        info,
        room: [0; LONGEST_PATH],
    };
    let mut request = D3DKMT_QUERYADAPTERINFO {
        hAdapter: adapter,
        Type: KMTQAITYPE_QUERYREGISTRY,
        pPrivateDriverData: (&raw mut buffer).cast(),
        PrivateDriverDataSize: size_of::<RegistryQuery>() as u32,
    };
    // SAFETY: The request has the buffer's address and size.
    let status = unsafe { query(&raw mut request) };
    if status < 0 || buffer.info.Status != D3DDDI_QUERYREGISTRY_STATUS_SUCCESS {
        return None;
    }
    // SAFETY: From the answer's start on, the buffer has more than `LONGEST_PATH` characters.
    let answer = unsafe {
        let start = (&raw const buffer).byte_add(offset_of!(RegistryQuery, info.Anonymous));
        slice::from_raw_parts(start.cast(), LONGEST_PATH)
    };
    Some(from_wide(answer).into())
}
