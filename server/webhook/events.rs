//! Decides whether the webhook has been told of a fault.
//!
//! The bounds of a fault move as more versions arrive. So an event is recorded for every stack on
//! which the fault was seen, and any one of them shows that the fault was announced.

use std::collections::HashSet;

use crate::{analysis::Fault, store::webhook::WebhookEvent};

#[derive(Clone, Copy, PartialEq, Eq)]
enum EventKind {
    Regression,
    Fix,
}

/// Returns all events that stand for the fault in the store.
pub fn of(fault: &Fault) -> impl Iterator<Item = WebhookEvent> {
    let kinds = kinds_in_order(fault).iter();
    kinds.flat_map(move |&kind| on_each_bad_stack(fault, kind))
}

/// Says whether the last thing that happened to the fault has yet to be posted.
pub fn is_unannounced(fault: &Fault, announced: &HashSet<WebhookEvent>) -> bool {
    let Some(&latest) = kinds_in_order(fault).last() else {
        return false;
    };
    !on_each_bad_stack(fault, latest).any(|event| announced.contains(&event))
}

fn kinds_in_order(fault: &Fault) -> &'static [EventKind] {
    match (&fault.last_good, &fault.fixed_in) {
        (None, None) => &[],
        (Some(_), None) => &[EventKind::Regression],
        (None, Some(_)) => &[EventKind::Fix],
        (Some(_), Some(_)) => &[EventKind::Regression, EventKind::Fix],
    }
}

fn on_each_bad_stack(fault: &Fault, kind: EventKind) -> impl Iterator<Item = WebhookEvent> {
    fault.bad.iter().map(move |bad| WebhookEvent {
        case: fault.case().clone(),
        stack: bad.column.no,
        is_fix: kind == EventKind::Fix,
    })
}
