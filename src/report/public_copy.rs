//! Copies a history into another store, without what its owner has not asked to publish.
//!
//! A static site is made from the copy, so no page can show more than that holds.

use std::collections::HashMap;

use anyhow::Result;
use itertools::Itertools;
use sha2::{Digest, Sha256};

use super::{
    export::{self, Export},
    privacy::{self, Scrubber},
};
use crate::{
    analysis::{
        History,
        queries::matrix::{Matrix, MatrixFilter},
    },
    corpus,
    model::{CaseId, CaseResult, Outcome, Revision, Run},
    store::Store,
};

const ID_HASH_BYTES: usize = 4;

/// What goes in of the user's own. The built-in cases and the reference results are public already.
#[derive(Clone, Copy)]
pub struct Disclosure {
    pub sources: bool,
    pub logs: bool,
    pub tickets: bool,
}

pub fn copy(store: &Store, history: &History, disclosure: Disclosure, into: &Store) -> Result<()> {
    let filter = MatrixFilter::default();
    let export = Export {
        store,
        matrix: &Matrix::new(history, &filter),
        filter: &filter,
        with_excluded: false,
        anonymous: false,
        with_sources: true,
    };
    let mut editor = Editor {
        disclosure,
        scrubber: scrubber_of_all_machines(store, history)?,
        is_builtin: HashMap::new(),
    };
    export::for_each_document(&export, |run| {
        into.ingest(&editor.make_public(run))?;
        Ok(())
    })
}

/// One machine's log may name another.
fn scrubber_of_all_machines(store: &Store, history: &History) -> Result<Scrubber> {
    let contacts = store.machines()?;
    let machines = contacts
        .iter()
        .map(|contact| contact.name.as_str())
        .collect_vec();
    // The stacks tell the scrubber which names are those of products too.
    let runs = history
        .columns()
        .map(|column| {
            Run::new(
                "stack".into(),
                String::new(),
                column.first_seen,
                column.stack.clone(),
            )
        })
        .collect_vec();
    Ok(Scrubber::new(&runs.iter().collect_vec(), &[], &machines))
}

struct Editor {
    disclosure: Disclosure,
    scrubber: Scrubber,
    is_builtin: HashMap<(CaseId, Revision), bool>,
}

impl Editor {
    fn make_public(&mut self, mut run: Run) -> Run {
        run.finished = true;
        if !self.disclosure.tickets {
            run.marks.clear();
        }
        for mark in &mut run.marks {
            mark.case = self.public_id(&mark.case);
            for text in [&mut mark.ticket, &mut mark.note, &mut mark.promised]
                .into_iter()
                .flatten()
            {
                *text = self.scrubber.scrub_text(text);
            }
        }
        if run.reference {
            return run;
        }

        if !self.disclosure.sources {
            run.cases
                .retain(|source| self.is_builtin(&source.case, &source.revision));
        }
        if !self.disclosure.logs {
            for result in &mut run.results {
                self.remove_logs(result);
            }
        }

        // No page shows a run's id, and the device rules name runs by it.
        let id = run.id.clone();
        let mut run = self.scrubber.scrub_run(privacy::scrub_run(run));
        run.id = id;
        for result in &mut run.results {
            result.case = self.public_id(&result.case);
        }
        for source in &mut run.cases {
            source.case = self.public_id(&source.case);
        }
        run
    }

    fn is_builtin(&mut self, case: &CaseId, revision: &Revision) -> bool {
        let entry = self.is_builtin.entry((case.clone(), revision.clone()));
        *entry.or_insert_with(|| corpus::stored_or_builtin_source(None, case, revision).is_some())
    }

    fn remove_logs(&mut self, result: &mut CaseResult) {
        let is_builtin = self.is_builtin(&result.case, &result.revision);
        let earlier_outcomes = result
            .attempts
            .iter_mut()
            .map(|attempt| &mut attempt.outcome);
        for outcome in earlier_outcomes.chain([&mut result.outcome]) {
            let mut public = Outcome {
                phase: outcome.phase,
                seconds: outcome.seconds,
                build_seconds: outcome.build_seconds,
                kernel_seconds: outcome.kernel_seconds,
                error: outcome.error.take(),
                signal: outcome.signal.take(),
                ..Outcome::from_status(outcome.status)
            };
            // A message about the user's own case quotes its log, its names or its data.
            if is_builtin {
                public.message = outcome.message.take();
                public.mismatch = outcome.mismatch.take();
            }
            *outcome = public;
        }
    }

    /// A test's id may hold a path. Two ids that lose theirs must still differ.
    fn public_id(&self, id: &CaseId) -> CaseId {
        let scrubbed = self.scrubber.scrub_text(id.as_str());
        if scrubbed == id.as_str() || corpus::is_builtin_id(id) {
            return id.clone();
        }
        let hash = hex::encode(&Sha256::digest(id.as_str())[..ID_HASH_BYTES]);
        format!("{scrubbed}-{hash}").into()
    }
}
