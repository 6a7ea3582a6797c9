//! Puts pieces of code into a source.

pub struct Insertion {
    offset: usize,
    code: String,
}

impl Insertion {
    pub fn new(offset: usize, code: String) -> Self {
        Self { offset, code }
    }
}

pub fn apply(source: &[u8], mut insertions: Vec<Insertion>) -> Vec<u8> {
    insertions.sort_by_key(|insertion| insertion.offset);
    let mut edited = Vec::new();
    let mut copied = 0;
    for Insertion { offset, code } in insertions {
        edited.extend(&source[copied..offset]);
        edited.extend(code.as_bytes());
        copied = offset;
    }
    edited.extend(&source[copied..]);
    edited
}
