//! Reads `{ file = "in.npy" }`: values from a raw binary file or a NumPy file beside the case.

use std::path::Path;

use super::npy::{self, NpyArray};
use crate::{
    corpus::case_files::CaseFiles,
    model::{
        Bytes, limits,
        plan::{Data, Layout, Values},
    },
};

/// Reads a file, which must hold exactly `len` items if that is given.
///
/// A raw file does not state its length, so a part of one would otherwise pass for the whole.
pub fn read(
    name: &str,
    layout: &Layout,
    len: Option<usize>,
    files: &mut CaseFiles,
) -> Result<Data, String> {
    let Bytes(contents) = files.read_data(name)?;
    let bytes =
        to_device_bytes(name, contents, layout).map_err(|error| format!("`{name}` {error}"))?;

    let count = bytes.len() / layout.size();
    if let Some(len) = len
        && len != count
    {
        return Err(format!(
            "`{name}` holds {count} items, but {len} are needed here; check the type and `len`"
        ));
    }

    files.data_bytes += bytes.len();
    if files.data_bytes > limits::DATA_FROM_FILES {
        let limit = limits::describe_size(limits::DATA_FROM_FILES);
        return Err(format!(
            "with `{name}`, the values from files pass the limit of {limit}; \
             let launches share a named buffer"
        ));
    }
    Ok(Data {
        layout: layout.clone(),
        len: count,
        values: Values::Raw(bytes.into()),
    })
}

/// Refuses a NumPy file whose axes are not those of the image. A raw file has no axes.
pub fn check_image_axes(name: &str, axes: &[u64], files: &mut CaseFiles) -> Result<(), String> {
    if extension(name) != "npy" {
        return Ok(());
    }
    let contents = files.read_data(name)?;
    NpyArray::parse(&contents)
        .and_then(|array| array.check_image_axes(axes))
        .map_err(|error| format!("`{name}` {error}"))
}

/// An error continues a sentence that begins with the file's name.
fn to_device_bytes(name: &str, contents: Vec<u8>, layout: &Layout) -> Result<Vec<u8>, String> {
    let is_for_characters = layout.size() == 1;
    let bytes = match extension(name).as_str() {
        "npy" => NpyArray::parse(&contents)?.to_device_bytes(layout)?,
        "npz" => return Err("is an archive; save each array with `np.save`".into()),
        "csv" | "json" | "tsv" | "txt" if !is_for_characters => {
            return Err("is named as text, but a data file holds raw bytes or is `.npy`".into());
        }
        _ if contents.starts_with(npy::MAGIC) => {
            return Err("is a NumPy file; end its name with `.npy`".into());
        }
        _ => contents,
    };

    if bytes.is_empty() {
        return Err("holds no values".into());
    }
    if !bytes.len().is_multiple_of(layout.size()) {
        return Err(format!(
            "has {} bytes, which make no whole items of {} bytes each, padding included",
            bytes.len(),
            layout.size()
        ));
    }
    // The reducer writes the padded items as a raw file, which has to be read again.
    if bytes.len() > limits::CASE_FILE {
        let limit = limits::describe_size(limits::CASE_FILE);
        return Err(format!(
            "is larger than the limit of {limit} once its vectors are padded"
        ));
    }
    Ok(bytes)
}

fn extension(name: &str) -> String {
    let extension = Path::new(name).extension().unwrap_or_default();
    extension.to_string_lossy().to_ascii_lowercase()
}
