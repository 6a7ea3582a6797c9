//! Brings the log up to date with a history.

use std::collections::{HashMap, HashSet};

use chrono::{DateTime, Utc};
use itertools::Itertools;
use uuid::Uuid;

use super::{
    entry::{NewsEntry, NewsKind},
    event::{self, Event, RunStates},
    wording,
};
use crate::{
    analysis::History,
    model::{CaseId, RunNo, StackNo},
};

/// Something that the webhook of a release without a log has posted.
#[derive(PartialEq, Eq, Hash)]
pub struct EarlierPost {
    pub kind: NewsKind,
    pub case: CaseId,
    pub stack: StackNo,
}

pub struct NewsUpdate<'a> {
    pub history: &'a History,
    pub runs: &'a RunStates,
    pub earlier_posts: &'a HashSet<EarlierPost>,
    /// Says when the store got the run.
    pub arrival_of: &'a dyn Fn(RunNo) -> DateTime<Utc>,
    pub now: DateTime<Utc>,
}

/// The place of a noted fault in the log.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct NotePlace {
    entry: usize,
    fault: usize,
}

/// New events that agree in all of this have one cause, and become one entry.
#[derive(PartialEq, Eq, Hash)]
struct Cause {
    kind: NewsKind,
    stack: StackNo,
    is_weakness: bool,
    is_posted: bool,
}

impl NewsUpdate<'_> {
    /// Rewords the entries that the log has, and adds new ones at its end.
    pub fn apply_to(&self, log: &mut Vec<NewsEntry>) {
        let events = event::all_in(self.history);
        let (mut noted_events, new_events) = self.match_with_notes(log, &events);
        for (index, entry) in log.iter_mut().enumerate() {
            self.revise(entry, index, &mut noted_events);
        }

        let mut used_ids: HashSet<_> = log.iter().map(|entry| entry.id.clone()).collect();
        let mut new_entries = Vec::new();
        for (cause, events) in self.by_cause(new_events) {
            let id = unused_id(events[0], &mut used_ids);
            new_entries.push(self.new_entry(id, &cause, &events));
        }

        // An old run can become news, as when it is restored. Its entry must not sink below others.
        let newest_date = log.last().map(|entry| entry.published);
        new_entries.sort_by_key(|entry| entry.published);
        for mut entry in new_entries {
            entry.published = entry.published.max(newest_date.unwrap_or_default());
            entry.updated = entry.published;
            log.push(entry);
        }
    }

    /// A note stands for one event only. So if a fault is split in two, its second half is news.
    fn match_with_notes<'e>(
        &self,
        log: &[NewsEntry],
        events: &'e [Event<'e>],
    ) -> (HashMap<NotePlace, &'e Event<'e>>, Vec<&'e Event<'e>>) {
        let mut places: HashMap<_, Vec<NotePlace>> = HashMap::new();
        for (entry_index, entry) in log.iter().enumerate().rev() {
            for (fault_index, noted) in entry.faults.iter().enumerate() {
                for &stack in &noted.bad_stacks {
                    let key = (entry.kind, &noted.case, stack);
                    places.entry(key).or_default().push(NotePlace {
                        entry: entry_index,
                        fault: fault_index,
                    });
                }
            }
        }

        let mut noted_events = HashMap::new();
        let mut new_events = Vec::new();
        for event in events {
            let place = event
                .bad_stacks()
                .filter_map(|stack| places.get(&(event.kind, event.fault.case(), stack)))
                .flatten()
                .filter(|place| !noted_events.contains_key(*place))
                .find(|place| event.is_noted_in(&log[place.entry].faults[place.fault], self.runs));
            if let Some(&place) = place {
                noted_events.insert(place, event);
            } else if event.deserves_an_entry(self.arrival_of) && !event.waits_for_a_run(self.runs)
            {
                new_events.push(event);
            }
        }
        (noted_events, new_events)
    }

    fn revise(
        &self,
        entry: &mut NewsEntry,
        entry_index: usize,
        noted_events: &mut HashMap<NotePlace, &Event>,
    ) {
        let was_withdrawn = entry.is_withdrawn();
        let mut events = Vec::new();
        for (fault_index, noted) in entry.faults.iter_mut().enumerate() {
            let place = NotePlace {
                entry: entry_index,
                fault: fault_index,
            };
            match noted_events.remove(&place) {
                Some(event) => {
                    *noted = event.to_note();
                    events.push(event);
                }
                None => noted.is_withdrawn = true,
            }
        }

        if entry.is_withdrawn() != was_withdrawn {
            entry.updated = self.now;
        }
        let Some(first) = events.first() else {
            return;
        };
        entry.run = first.run();
        let wording = wording::describe(self.history, &events);
        if wording != entry.wording {
            entry.wording = wording;
            entry.updated = self.now;
        }
    }

    fn by_cause<'e>(&self, events: Vec<&'e Event<'e>>) -> Vec<(Cause, Vec<&'e Event<'e>>)> {
        let groups = events.into_iter().into_group_map_by(|event| Cause {
            kind: event.kind,
            stack: event.deciding_cell().column.no,
            is_weakness: self.history.is_weakness(event.fault.case()),
            is_posted: event.lineage.key.is_reference || self.was_posted_earlier(event),
        });
        let in_order = groups.into_iter().sorted_by_key(|(cause, events)| {
            (
                cause.stack,
                events[0].fault.case(),
                cause.kind == NewsKind::BrokenPromise,
            )
        });
        in_order.collect()
    }

    fn was_posted_earlier(&self, event: &Event) -> bool {
        event.bad_stacks().any(|stack| {
            self.earlier_posts.contains(&EarlierPost {
                kind: event.kind,
                case: event.fault.case().clone(),
                stack,
            })
        })
    }

    fn new_entry(&self, id: String, cause: &Cause, events: &[&Event]) -> NewsEntry {
        let first = events[0];
        let last_good = first.fault.last_good.as_ref();
        let last_good_run = last_good.and_then(|good| good.cell().last_pass);
        let runs = events.iter().map(|event| event.run());
        let newest_run = runs.chain(last_good_run.map(|pass| pass.run)).max();

        let mut published = (self.arrival_of)(newest_run.unwrap_or(first.run()));
        if let (NewsKind::BrokenPromise, Some(mark)) = (cause.kind, first.mark) {
            published = published.max(mark.updated.min(self.now));
        }
        NewsEntry {
            id,
            kind: cause.kind,
            published,
            updated: published,
            is_reference: first.lineage.key.is_reference,
            is_posted: cause.is_posted,
            wording: wording::describe(self.history, events),
            run: first.run(),
            faults: events.iter().map(|event| event.to_note()).collect(),
        }
    }
}

/// The first id that is tried is the one that the first release's feed gave the fault, so that an
/// upgrade shows readers nothing twice.
fn unused_id(event: &Event, used_ids: &mut HashSet<String>) -> String {
    let kind = match event.kind {
        NewsKind::Regression => "Regression",
        NewsKind::Fix => "Fixed",
        NewsKind::BrokenPromise => "Promise",
    };
    let fault = event.fault;
    let stack = fault.first_bad().column.no;
    let mut name = format!("{kind} {} {} {stack}", fault.case(), fault.revision());
    loop {
        let id = Uuid::new_v5(&Uuid::NAMESPACE_OID, name.as_bytes()).to_string();
        if used_ids.insert(id.clone()) {
            return id;
        }
        name += " again";
    }
}
