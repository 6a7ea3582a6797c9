//! What became of the documents, in words for the user.

use std::{io, path::PathBuf};

use crate::text;

/// A document that the server will never take as it is.
#[derive(Debug)]
pub struct RejectedDocument {
    pub(super) file: PathBuf,
    pub(super) why: String,
}

#[derive(Debug)]
pub struct Delivery {
    pub sent: usize,
    pub(super) misconfigured: bool,
    pub(super) spooled: usize,
    /// How many neither the server nor the disk took, and the disk's reason.
    pub(super) lost: Option<(usize, io::Error)>,
    pub(super) refused: Vec<RejectedDocument>,
    pub(super) refused_earlier: usize,
    /// Why documents or the heartbeat are unsent.
    pub(super) obstacle: Option<String>,
    pub(super) folder: PathBuf,
}

impl Delivery {
    /// Whether the server has all that was offered to it.
    pub fn is_complete(&self) -> bool {
        self.obstacle.is_none() && self.refused.is_empty()
    }

    /// Whether waiting will not help: the token or the address is wrong, or a document was refused.
    pub fn needs_mending(&self) -> bool {
        self.misconfigured || !self.refused.is_empty() || self.lost.is_some()
    }

    /// What the user should know, each with what to do about it.
    pub fn warnings(&self) -> Vec<String> {
        let folder = self.folder.display();
        let mut warnings = Vec::from_iter(self.obstacle.clone());
        if self.spooled > 0 {
            warnings.push(format!(
                "kept {} in {folder}, for the next `run --server` or `upload` to send",
                text::count(self.spooled, "run document")
            ));
        }
        if let Some((count, cause)) = &self.lost {
            warnings.push(format!(
                "could not send {} or keep a copy in {folder}: {cause}. Once that is mended, \
                 `clmatrix export --format runs --out FILE` and `clmatrix upload FILE` send all \
                 that the local database has",
                text::count(*count, "run document")
            ));
        }
        warnings.extend(self.refused.iter().map(|RejectedDocument { file, why }| {
            format!("the server refused {}: {why}", file.display())
        }));
        let set_aside = self.refused.len() + self.refused_earlier;
        if set_aside > 0 {
            warnings.push(format!(
                "set {} aside in {}; `clmatrix upload --retry-refused` tries again",
                text::count(set_aside, "run document"),
                self.folder.join("refused").display()
            ));
        }
        warnings
    }
}
