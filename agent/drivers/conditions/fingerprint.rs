//! Tells one build of a file from another without reading all of it.
//!
//! A driver's files come to hundreds of megabytes, so a fingerprint takes a file's size and evenly
//! spread samples. Of a library it samples only the code, and adds the linker's build id. The rest
//! can differ between two installations of one package: conda writes the folder into it.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom},
    ops::Range,
    path::PathBuf,
};

use elf::{ElfStream, endian::AnyEndian};
use sha2::{Digest, Sha256};

const SAMPLES: u64 = 16;
const SAMPLE_BYTES: u64 = 4096;
/// How many bytes of the digest are kept.
const KEPT_BYTES: usize = 6;

/// One fingerprint for all the files, or `None` if one cannot be read.
pub fn of(files: &[PathBuf]) -> Option<String> {
    let mut digest = Sha256::new();
    for file in files {
        // To open a pipe would be to wait for ever.
        if !file.is_file() {
            return None;
        }
        add_file(&mut digest, &File::open(file).ok()?).ok()?;
    }
    Some(hex::encode(&digest.finalize()[..KEPT_BYTES]))
}

fn add_file(digest: &mut Sha256, mut file: &File) -> io::Result<()> {
    let size = file.metadata()?.len();
    digest.update(size.to_le_bytes());
    let whole = 0..size;
    let parts = library_parts(file).unwrap_or_else(|| vec![whole]);
    let mut bytes = Vec::new();
    for sample in parts.into_iter().flat_map(samples) {
        bytes.clear();
        file.seek(SeekFrom::Start(sample.start))?;
        file.take(sample.end - sample.start)
            .read_to_end(&mut bytes)?;
        digest.update(&bytes);
    }
    Ok(())
}

/// Where the code and the build id are, if the file is an ELF library.
fn library_parts(file: &File) -> Option<Vec<Range<u64>>> {
    let mut library = ElfStream::<AnyEndian, _>::open_stream(file).ok()?;
    let mut section = |name| {
        let header = library.section_header_by_name(name).ok()??;
        Some(header.sh_offset..header.sh_offset.checked_add(header.sh_size)?)
    };
    let mut parts = vec![section(".text")?];
    parts.extend(section(".note.gnu.build-id"));
    Some(parts)
}

/// A small part is read whole.
fn samples(part: Range<u64>) -> Vec<Range<u64>> {
    let length = part.end - part.start;
    if length <= SAMPLES * SAMPLE_BYTES {
        return vec![part];
    }
    let stride = (length - SAMPLE_BYTES) / (SAMPLES - 1);
    let starts = (0..SAMPLES).map(|index| part.start + index * stride);
    starts.map(|start| start..start + SAMPLE_BYTES).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of_bytes(bytes: &[u8]) -> String {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        of(&[file.path().to_owned()]).unwrap()
    }

    #[test]
    fn a_fingerprint_follows_the_contents_and_not_the_name() {
        assert_eq!(of_bytes(b"one"), of_bytes(b"one"));
        assert_ne!(of_bytes(b"one"), of_bytes(b"two"));

        let large = vec![0; 1 << 20];
        let mut other_end = large.clone();
        other_end[large.len() - 100] = 1;
        assert_ne!(of_bytes(&large), of_bytes(&other_end));
        assert_ne!(of_bytes(&large), of_bytes(&large[1..]));
    }

    #[test]
    fn a_file_of_any_size_costs_the_same() {
        let read: u64 = samples(100..1 << 40)
            .iter()
            .map(|it| it.end - it.start)
            .sum();
        assert_eq!(read, 64 * 1024);
    }

    #[test]
    fn what_is_no_file_has_no_fingerprint() {
        let folder = tempfile::tempdir().unwrap();
        assert_eq!(of(&[folder.path().to_owned()]), None);
        assert_eq!(of(&[folder.path().join("missing")]), None);
    }
}
