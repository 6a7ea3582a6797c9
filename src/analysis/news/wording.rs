//! Words an entry of the log.

use itertools::Itertools;

use super::{
    entry::{NewsKind, Wording},
    event::Event,
};
use crate::analysis::{History, queries::fault_description};

const MAX_CASES: usize = 5;
/// The faults of an entry may come to differ, as when a version fixes only some of them.
const MAX_STORIES: usize = 3;

/// Takes the events of one entry, of which there is at least one.
pub fn describe(history: &History, events: &[&Event]) -> Wording {
    let first = events[0];
    let case = first.fault.case();
    let headline = match first.kind {
        NewsKind::Regression if history.is_weakness(case) => "New weakness",
        NewsKind::Regression => "Regression",
        NewsKind::Fix => "Fixed",
        NewsKind::BrokenPromise => "Broken promise",
    };

    let stories = events
        .iter()
        .map(|event| fault_description::describe_with_revision(event.lineage, event.fault));
    let mut story = stories.unique().take(MAX_STORIES).join("; or ");
    let ticket_updates = events
        .iter()
        .filter_map(|event| event.mark?.fix_update(event.lineage, event.fault));
    for update in ticket_updates.unique().take(MAX_STORIES) {
        story += &format!(" ({update})");
    }

    let cases = events.iter().map(|event| event.fault.case().clone());
    Wording {
        headline: headline.to_owned(),
        cases: cases.take(MAX_CASES).collect(),
        case_count: events.len(),
        title: history.title(case).to_owned(),
        lineage: first.lineage.marked_name(),
        story,
    }
}
