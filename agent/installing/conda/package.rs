//! Unpacks a conda package, and writes its new folder into the files that name their own.
//!
//! No script of a package is run.

use std::{
    fs::{self, File},
    io::{BufReader, Read},
    path::Path,
};

use anyhow::{Result, ensure};
use bstr::ByteSlice;
use rattler_conda_types::{
    RepoDataRecord,
    package::{FileMode, PathsJson},
};
use zip::ZipArchive;

use crate::agent::interrupt;

pub fn unpack(record: &RepoDataRecord, archive: &Path, prefix: &Path) -> Result<()> {
    let file = BufReader::new(File::open(archive)?);
    if record.identifier.to_string().ends_with(".conda") {
        let mut zip = ZipArchive::new(file)?;
        for index in 0..zip.len() {
            let member = zip.by_index(index)?;
            if member.name_raw().ends_with(b".tar.zst") {
                unpack_tar(zstd::Decoder::new(member)?, prefix)?;
            }
        }
    } else {
        unpack_tar(bzip2::bufread::MultiBzDecoder::new(file), prefix)?;
    }

    relocate(prefix)?;
    // Each package has a folder `info`, of which only the licences are kept.
    let info = prefix.join("info");
    if info.join("licenses").exists() {
        fs::create_dir_all(prefix.join("licences"))?;
        let name = record.package_record.name.as_normalized();
        fs::rename(info.join("licenses"), prefix.join("licences").join(name))?;
    }
    Ok(fs::remove_dir_all(info)?)
}

fn unpack_tar(reader: impl Read, prefix: &Path) -> Result<()> {
    for entry in tar::Archive::new(reader).entries()? {
        interrupt::check()?;
        entry?.unpack_in(prefix)?;
    }
    Ok(())
}

fn relocate(prefix: &Path) -> Result<()> {
    let new_prefix = prefix.as_os_str().as_encoded_bytes();
    for entry in PathsJson::from_package_directory_with_deprecated_fallback(prefix)?.paths {
        let path = prefix.join(&entry.relative_path);
        let Some(placeholder) = entry.prefix_placeholder.filter(|_| !path.is_symlink()) else {
            continue;
        };
        let old_prefix = placeholder.placeholder.as_bytes();
        let contents = fs::read(&path)?;
        let contents = match placeholder.file_mode {
            FileMode::Text => contents.replace(old_prefix, new_prefix),
            FileMode::Binary => replace_in_c_strings(contents, old_prefix, new_prefix)?,
        };

        // The file may be read-only, or share its contents with another name.
        let permissions = path.metadata()?.permissions();
        fs::remove_file(&path)?;
        fs::write(&path, contents)?;
        fs::set_permissions(&path, permissions)?;
    }
    Ok(())
}

/// Pads each changed string with zeros at its end, so that nothing else in the file moves.
fn replace_in_c_strings(mut contents: Vec<u8>, old: &[u8], new: &[u8]) -> Result<Vec<u8>> {
    ensure!(
        new.len() <= old.len(),
        "the drivers' folder has too long a name; set CLMATRIX_DRIVERS to a shorter one"
    );
    let mut searched_to = 0;
    while let Some(offset) = contents[searched_to..].find(old) {
        let start = searched_to + offset;
        let length = contents[start..]
            .find_byte(0)
            .unwrap_or(contents.len() - start);
        let mut text = contents[start..start + length].replace(old, new);
        text.resize(length, 0);
        contents[start..start + length].copy_from_slice(&text);
        searched_to = start + length;
    }
    Ok(contents)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_string_with_two_placeholders_keeps_its_length() {
        let contents = b"a\0-I/long/x:/long/y\0b".to_vec();
        let replaced = replace_in_c_strings(contents.clone(), b"/long", b"/s").unwrap();
        assert_eq!(replaced, b"a\0-I/s/x:/s/y\0\0\0\0\0\0\0b");
        assert!(replace_in_c_strings(contents, b"/long", b"/longer").is_err());
    }
}
