//! Splits a run of any size into documents that are small enough for `import` and for a server.

use std::{io, mem};

use serde::Serialize;

use super::{CaseResult, CaseSource, Outcome, PackedSource, Run, limits};

/// An empty list is left out of the JSON, so this many bytes are reserved for the lists' names and
/// brackets.
const LIST_OVERHEAD: usize = 128;

impl Run {
    /// Returns documents that add up to the run, each with at most `part_size` bytes of JSON.
    ///
    /// A result or a source that is larger gets a document of its own. Only the last document can
    /// be marked as finished.
    pub fn into_parts(self, part_size: usize) -> Vec<Self> {
        self.into_parts_within(part_size, limits::RUN_DOCUMENT)
    }

    /// Also shrinks each item that would take even a document of its own past `document_limit`.
    fn into_parts_within(mut self, part_size: usize, document_limit: usize) -> Vec<Self> {
        let sources = mem::take(&mut self.cases);
        let packed_sources = mem::take(&mut self.packed_cases);
        let results = mem::take(&mut self.results);
        let marks = mem::take(&mut self.marks);
        let device_rules = mem::take(&mut self.device_rules);
        let finished = mem::replace(&mut self.finished, false);

        let mut parts = PartsBuilder::new(self, part_size, document_limit);
        for source in sources {
            parts.add_source(source);
        }
        for packed in packed_sources {
            parts.add_packed_source(packed);
        }
        for result in results {
            parts.add_result(result);
        }
        for mark in marks {
            parts.reserve(json_size(&mark)).marks.push(mark);
        }
        // The rules stay in one document, because their order and their repeats matter.
        if !device_rules.is_empty() {
            let size = json_size(&device_rules);
            parts.reserve(size).device_rules = device_rules;
        }

        parts.current.finished = finished;
        parts.into_documents()
    }
}

/// Fills one document after another with the items of a run. All sizes are bytes of JSON.
struct PartsBuilder {
    /// Each document starts as a copy of this run, which has no items.
    empty_run: Run,
    /// A document is full once its items have this size.
    capacity: usize,
    /// An item of this size or more does not fit even in a document of its own.
    item_limit: usize,
    completed: Vec<Run>,
    current: Run,
    /// The items in `current` have this size.
    used: usize,
}

impl PartsBuilder {
    fn new(empty_run: Run, part_size: usize, document_limit: usize) -> Self {
        let empty_size = json_size(&empty_run) + LIST_OVERHEAD;
        Self {
            current: empty_run.clone(),
            empty_run,
            capacity: part_size.saturating_sub(empty_size),
            item_limit: document_limit.saturating_sub(empty_size),
            completed: Vec::new(),
            used: 0,
        }
    }

    fn add_source(&mut self, source: CaseSource) {
        let size = json_size(&source);
        if size < self.item_limit {
            self.reserve(size).cases.push(source);
        } else {
            self.add_packed_source(PackedSource::new(source));
        }
    }

    fn add_packed_source(&mut self, packed: PackedSource) {
        self.reserve(json_size(&packed)).packed_cases.push(packed);
    }

    fn add_result(&mut self, mut result: CaseResult) {
        let mut size = json_size(&result);
        if size >= self.item_limit {
            clip_result(&mut result);
            size = json_size(&result);
        }
        self.reserve(size).results.push(result);
    }

    /// Makes room for an item, and returns the document to which the caller must add it.
    fn reserve(&mut self, item_size: usize) -> &mut Run {
        let size_with_comma = item_size + 1;
        if self.used > 0 && self.used + size_with_comma > self.capacity {
            let full = mem::replace(&mut self.current, self.empty_run.clone());
            self.completed.push(full);
            self.used = 0;
        }

        self.used += size_with_comma;
        &mut self.current
    }

    fn into_documents(mut self) -> Vec<Run> {
        self.completed.push(self.current);
        self.completed
    }
}

fn clip_result(result: &mut CaseResult) {
    clip_outcome(&mut result.outcome);
    for attempt in &mut result.attempts {
        clip_outcome(&mut attempt.outcome);
    }
}

/// Shortens the message and the logs exactly as the store would, so nothing more is lost.
fn clip_outcome(outcome: &mut Outcome) {
    outcome.message = outcome.message.as_deref().map(limits::clip_message);

    let logs = [
        &mut outcome.log,
        &mut outcome.stdout,
        &mut outcome.stderr,
        &mut outcome.kernel_log,
        &mut outcome.backtrace,
    ];
    for log in logs.into_iter().flatten() {
        *log = limits::clip_log(log.as_bytes());
    }
}

/// Measures a value's JSON without holding it in memory.
fn json_size(value: &impl Serialize) -> usize {
    let mut counter = ByteCounter { count: 0 };
    serde_json::to_writer(&mut counter, value).expect("all of a run can be written as JSON");
    counter.count
}

struct ByteCounter {
    count: usize,
}

impl io::Write for ByteCounter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.count += bytes.len();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use chrono::DateTime;
    use proptest::{collection::vec, prelude::*};
    use serde_json::json;

    use super::*;
    use crate::model::{Bytes, Stack, Status};

    fn invented_run() -> Run {
        Run::new(
            "invented".into(),
            "bench".into(),
            DateTime::UNIX_EPOCH,
            Stack::default(),
        )
    }

    fn source_with_header(header: Vec<u8>) -> CaseSource {
        let plain = json!({ "case": "a", "revision": "1", "file": "a.cl", "text": "kernel" });
        let mut source: CaseSource = serde_json::from_value(plain).unwrap();
        source.files.insert("a.h".into(), Bytes(header));
        source
    }

    fn result_with_log(log: String) -> CaseResult {
        let outcome = Outcome {
            log: Some(log),
            ..Outcome::from_status(Status::Fail)
        };
        CaseResult::new("a".into(), "1".into(), outcome)
    }

    #[test]
    fn a_source_that_json_would_take_past_the_limit_travels_packed() {
        let mut random = fastrand::Rng::with_seed(1);
        let binary = std::iter::repeat_with(|| random.u8(..))
            .take(32_000)
            .collect();
        let control_characters = vec![1; 32_000];
        for source in [
            source_with_header(binary),
            source_with_header(control_characters),
        ] {
            let run = Run {
                cases: vec![source.clone()],
                ..invented_run()
            };
            let [part] = &run.into_parts_within(8_000, 64_000)[..] else {
                panic!("not one part")
            };
            assert!(json_size(part) <= 64_000);
            assert_eq!(part.cases, []);
            assert_eq!(part.packed_cases[0].unpack().unwrap(), source);
        }
    }

    #[test]
    fn a_result_past_the_limit_keeps_the_log_that_the_store_would_keep() {
        let log = "x".repeat(8 * limits::LOG);
        let run = Run {
            results: vec![result_with_log(log.clone())],
            ..invented_run()
        };
        let parts = run.into_parts_within(limits::LOG, 4 * limits::LOG);
        assert_eq!(
            parts[0].results,
            [result_with_log(limits::clip_log(log.as_bytes()))]
        );
    }

    proptest! {
        #![proptest_config(crate::fuzz::config())]

        #[test]
        fn the_parts_fit_and_add_up_to_the_run(
            header_sizes in vec(0..700_usize, 0..6),
            log_sizes in vec(0..250_usize, 0..12),
            finished: bool,
        ) {
            let run = Run {
                cases: header_sizes.iter().map(|size| source_with_header(vec![0xff; *size])).collect(),
                results: log_sizes.iter().map(|size| result_with_log("\x01".repeat(*size))).collect(),
                finished,
                ..invented_run()
            };
            let mut joined = Run { finished: false, ..invented_run() };
            for part in run.clone().into_parts(2_000) {
                prop_assert!(serde_json::to_vec(&part).unwrap().len() <= 2_000);
                prop_assert!(!joined.finished);
                joined.finished = part.finished;
                joined.cases.extend(part.cases);
                joined.results.extend(part.results);
            }
            prop_assert_eq!(joined, run);
        }
    }
}
