//! Cuts a run of any size into documents that `import` and a server take.

use std::{io, mem};

use serde::Serialize;

use super::{CaseResult, Outcome, PackedSource, Run, limits};

/// Covers the names and brackets of the lists that a run without items leaves out.
const LIST_NAMES: usize = 128;

impl Run {
    /// Documents that add up to the run, each of at most `size` bytes of JSON. A result or a source
    /// that is larger gets a document of its own. Only the last document can be finished.
    pub fn into_parts(self, size: usize) -> Vec<Self> {
        self.into_parts_within(size, limits::RUN_DOCUMENT)
    }

    /// An item that would take even a document of its own past `limit` is made smaller.
    fn into_parts_within(mut self, size: usize, limit: usize) -> Vec<Self> {
        let sources = mem::take(&mut self.cases);
        let packed_sources = mem::take(&mut self.packed_cases);
        let results = mem::take(&mut self.results);
        let marks = mem::take(&mut self.marks);
        let device_rules = mem::take(&mut self.device_rules);
        let finished = mem::replace(&mut self.finished, false);
        let header_size = json_size(&self) + LIST_NAMES;
        let largest_item = limit.saturating_sub(header_size);
        let mut parts = Parts::new(self, size.saturating_sub(header_size));

        for source in sources {
            let size = json_size(&source);
            if size < largest_item {
                parts.with_room_for(size).cases.push(source);
            } else {
                let packed = PackedSource::new(source);
                parts
                    .with_room_for(json_size(&packed))
                    .packed_cases
                    .push(packed);
            }
        }
        for packed in packed_sources {
            parts
                .with_room_for(json_size(&packed))
                .packed_cases
                .push(packed);
        }
        for mut result in results {
            let mut size = json_size(&result);
            if size >= largest_item {
                clip_result(&mut result);
                size = json_size(&result);
            }
            parts.with_room_for(size).results.push(result);
        }
        for mark in marks {
            parts.with_room_for(json_size(&mark)).marks.push(mark);
        }
        // The rules stay together, since their order and their repeats count.
        if !device_rules.is_empty() {
            let size = json_size(&device_rules);
            parts.with_room_for(size).device_rules = device_rules;
        }
        parts.full.push(Self {
            finished,
            ..parts.current
        });
        parts.full
    }
}

struct Parts {
    /// The run without its items.
    header: Run,
    /// How many bytes of items a document takes.
    room: usize,
    full: Vec<Run>,
    current: Run,
    /// How many bytes of items `current` has.
    used: usize,
}

impl Parts {
    fn new(header: Run, room: usize) -> Self {
        Self {
            current: header.clone(),
            header,
            room,
            full: Vec::new(),
            used: 0,
        }
    }

    /// The document in which the next item belongs.
    fn with_room_for(&mut self, size: usize) -> &mut Run {
        let size_with_comma = size + 1;
        if self.used > 0 && self.used + size_with_comma > self.room {
            self.full
                .push(mem::replace(&mut self.current, self.header.clone()));
            self.used = 0;
        }
        self.used += size_with_comma;
        &mut self.current
    }
}

fn clip_result(result: &mut CaseResult) {
    clip_outcome(&mut result.outcome);
    for attempt in &mut result.attempts {
        clip_outcome(&mut attempt.outcome);
    }
}

/// Cuts the logs and the message as the store would, so nothing more is lost.
fn clip_outcome(outcome: &mut Outcome) {
    let Outcome {
        message,
        log,
        stdout,
        stderr,
        kernel_log,
        backtrace,
        ..
    } = outcome;
    *message = message.as_deref().map(limits::line);
    for text in [log, stdout, stderr, kernel_log, backtrace]
        .into_iter()
        .flatten()
    {
        *text = limits::clip(text.as_bytes());
    }
}

fn json_size(value: &impl Serialize) -> usize {
    let mut counter = ByteCounter(0);
    serde_json::to_writer(&mut counter, value).expect("all of a run can be written as JSON");
    counter.0
}

struct ByteCounter(usize);

impl io::Write for ByteCounter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 += bytes.len();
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
    use crate::model::{Bytes, CaseSource, Stack, Status};

    fn invented_run() -> Run {
        Run::new(
            "invented".into(),
            "bench".into(),
            DateTime::UNIX_EPOCH,
            Stack::default(),
        )
    }

    fn source(header: Vec<u8>) -> CaseSource {
        let plain = json!({ "case": "a", "revision": "1", "file": "a.cl", "text": "kernel" });
        let mut source: CaseSource = serde_json::from_value(plain).unwrap();
        source.files.insert("a.h".into(), Bytes(header));
        source
    }

    fn result(log: String) -> CaseResult {
        let outcome = Outcome {
            log: Some(log),
            ..Outcome::bare(Status::Fail)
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
        for source in [source(binary), source(control_characters)] {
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
            results: vec![result(log.clone())],
            ..invented_run()
        };
        let parts = run.into_parts_within(limits::LOG, 4 * limits::LOG);
        assert_eq!(parts[0].results, [result(limits::clip(log.as_bytes()))]);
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
                cases: header_sizes.iter().map(|size| source(vec![0xff; *size])).collect(),
                results: log_sizes.iter().map(|size| result("\x01".repeat(*size))).collect(),
                finished,
                ..invented_run()
            };
            let mut whole = Run { finished: false, ..invented_run() };
            for part in run.clone().into_parts(2_000) {
                prop_assert!(serde_json::to_vec(&part).unwrap().len() <= 2_000);
                prop_assert!(!whole.finished);
                whole.finished = part.finished;
                whole.cases.extend(part.cases);
                whole.results.extend(part.results);
            }
            prop_assert_eq!(whole, run);
        }
    }
}
