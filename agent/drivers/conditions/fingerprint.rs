//! Tells one build of a file from another without reading all of it.
//!
//! A driver's files come to hundreds of megabytes, so a fingerprint hashes only a file's size and
//! evenly spread samples. Of a library it samples only the code and the linker's build id. The rest
//! can differ between two installations of one package, because conda writes the folder into it.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom},
    ops::Range,
    path::PathBuf,
};

use elf::{ElfStream, endian::AnyEndian};
use sha2::{Digest, Sha256};

const SAMPLE_COUNT: u64 = 16;
const SAMPLE_BYTES: u64 = 4096;
/// A fingerprint keeps this many bytes of the hash.
const FINGERPRINT_BYTES: usize = 6;

/// Returns one fingerprint for all the files, or `None` if one of them cannot be read.
pub fn of(files: &[PathBuf]) -> Option<String> {
    let mut hasher = Sha256::new();
    for path in files {
        // Opening a named pipe would block for ever.
        if !path.is_file() {
            return None;
        }
        let file = File::open(path).ok()?;
        hash_file(&mut hasher, &file).ok()?;
    }

    let hash = hasher.finalize();
    Some(hex::encode(&hash[..FINGERPRINT_BYTES]))
}

fn hash_file(hasher: &mut Sha256, mut file: &File) -> io::Result<()> {
    let size = file.metadata()?.len();
    hasher.update(size.to_le_bytes());

    let whole_file = 0..size;
    let ranges = code_and_build_id(file).unwrap_or_else(|| vec![whole_file]);
    let mut bytes = Vec::new();
    for sample in ranges.into_iter().flat_map(samples) {
        let length = sample.end - sample.start;
        bytes.clear();
        file.seek(SeekFrom::Start(sample.start))?;
        file.take(length).read_to_end(&mut bytes)?;
        hasher.update(&bytes);
    }
    Ok(())
}

/// Returns where the code and the build id are, if the file is an ELF library.
fn code_and_build_id(file: &File) -> Option<Vec<Range<u64>>> {
    let mut library = ElfStream::open_stream(file).ok()?;
    let mut ranges = vec![section_range(&mut library, ".text")?];
    if let Some(build_id) = section_range(&mut library, ".note.gnu.build-id") {
        ranges.push(build_id);
    }
    Some(ranges)
}

fn section_range(library: &mut ElfStream<AnyEndian, &File>, name: &str) -> Option<Range<u64>> {
    let Ok(Some(header)) = library.section_header_by_name(name) else {
        return None;
    };
    let end = header.sh_offset.checked_add(header.sh_size)?;
    Some(header.sh_offset..end)
}

/// Returns the pieces of a range that are hashed. A small range is hashed whole.
fn samples(range: Range<u64>) -> Vec<Range<u64>> {
    let length = range.end - range.start;
    if length <= SAMPLE_COUNT * SAMPLE_BYTES {
        return vec![range];
    }

    let stride = (length - SAMPLE_BYTES) / (SAMPLE_COUNT - 1);
    let starts = (0..SAMPLE_COUNT).map(|index| range.start + index * stride);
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
        let mut changed_near_end = large.clone();
        changed_near_end[large.len() - 100] = 1;
        assert_ne!(of_bytes(&large), of_bytes(&changed_near_end));
        assert_ne!(of_bytes(&large), of_bytes(&large[1..]));
    }

    #[test]
    fn a_file_of_any_size_costs_the_same() {
        let bytes_read: u64 = samples(100..1 << 40)
            .iter()
            .map(|sample| sample.end - sample.start)
            .sum();
        assert_eq!(bytes_read, 64 * 1024);
    }

    #[test]
    fn what_is_no_file_has_no_fingerprint() {
        let folder = tempfile::tempdir().unwrap();
        assert_eq!(of(&[folder.path().to_owned()]), None);
        assert_eq!(of(&[folder.path().join("missing")]), None);
    }
}
