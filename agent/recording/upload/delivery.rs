//! Says what became of the run documents, in words for the user.

use std::path::PathBuf;

use super::{sender::RefusedDocument, spool::UnwrittenDocuments};
use crate::text;

#[derive(Debug)]
pub struct Delivery {
    pub sent_count: usize,
    /// This many documents still wait in the spool on disk.
    pub(super) spooled_count: usize,
    /// Neither the server nor the disk took these.
    pub(super) lost: Option<UnwrittenDocuments>,
    pub(super) refused: Vec<RefusedDocument>,
    /// This many documents were set aside before this upload began.
    pub(super) refused_earlier_count: usize,
    /// If documents or the heartbeat are unsent, this says why.
    pub(super) unsent_reason: Option<String>,
    /// The address, the token or the certificate is wrong.
    pub(super) is_misconfigured: bool,
    pub(super) spool_folder: PathBuf,
    pub(super) refused_folder: PathBuf,
}

impl Delivery {
    /// Tells whether the server has all that was offered to it.
    pub fn is_complete(&self) -> bool {
        self.unsent_reason.is_none() && self.refused.is_empty()
    }

    /// Tells whether something is wrong that a later upload will not put right by itself.
    pub fn needs_user_action(&self) -> bool {
        self.is_misconfigured || !self.refused.is_empty() || self.lost.is_some()
    }

    /// Returns what the user should know, each with what to do about it.
    pub fn warnings(&self) -> Vec<String> {
        let spool_folder = self.spool_folder.display();
        let mut warnings = Vec::new();

        if let Some(reason) = &self.unsent_reason {
            warnings.push(reason.clone());
        }
        if self.spooled_count > 0 {
            warnings.push(format!(
                "kept {} in {spool_folder}, for the next `run --server` or `upload` to send",
                documents(self.spooled_count)
            ));
        }
        if let Some(UnwrittenDocuments { count, cause }) = &self.lost {
            warnings.push(format!(
                "could not send {} or keep a copy in {spool_folder}: {cause}. Once that is mended, \
                 `clmatrix export --format runs --out FILE` and `clmatrix upload FILE` send all \
                 that the local database has",
                documents(*count)
            ));
        }

        for RefusedDocument { file, reason } in &self.refused {
            warnings.push(format!("the server refused {}: {reason}", file.display()));
        }
        let set_aside_count = self.refused.len() + self.refused_earlier_count;
        if set_aside_count > 0 {
            warnings.push(format!(
                "set {} aside in {}; `clmatrix upload --retry-refused` tries again",
                documents(set_aside_count),
                self.refused_folder.display()
            ));
        }
        warnings
    }
}

fn documents(count: usize) -> String {
    text::count(count, "run document")
}
