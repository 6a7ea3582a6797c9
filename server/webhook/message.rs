//! Words the webhook's message, in Slack's markup.

use itertools::Itertools;

use crate::{
    analysis::{
        History,
        queries::{fault_description, fault_groups::FaultGroup},
    },
    http::Url,
    model::CaseId,
    server::links,
    text::list_at_most,
};

const MAX_GROUPS: usize = 20;
const MAX_CASES_PER_GROUP: usize = 5;

/// Returns a line for each group of faults. With a `public_url`, the cases are links.
pub fn compose(history: &History, groups: &[FaultGroup], public_url: Option<&Url>) -> String {
    let mut message = groups
        .iter()
        .take(MAX_GROUPS)
        .map(|group| line(history, group, public_url))
        .join("\n");
    if groups.len() > MAX_GROUPS {
        message += &format!("\n... and {} more", groups.len() - MAX_GROUPS);
    }
    message
}

fn line(history: &History, group: &FaultGroup, public_url: Option<&Url>) -> String {
    let headline = history.headline(group.first());
    let cases = list_cases(history, group, public_url);
    let lineage = escape(&group.lineage.name());
    let story = escape(&fault_description::describe_fault(
        group.lineage,
        group.first(),
    ));
    let mut line = format!("*{headline}*: {cases}: {lineage}, {story}");

    let ticket_updates = group.faults.iter().filter_map(|fault| {
        let mark = history.mark_of(fault)?;
        mark.fix_update(group.lineage, fault)
    });
    for update in ticket_updates.unique() {
        line += &format!(" ({})", escape(&update));
    }
    line
}

/// Lists the first cases of the group. A case that stands alone is followed by its title.
fn list_cases(history: &History, group: &FaultGroup, public_url: Option<&Url>) -> String {
    let faults = group.faults.iter();
    let cases = faults.map(|fault| mention(fault.case(), public_url));
    let mut list = list_at_most(&cases.collect_vec(), MAX_CASES_PER_GROUP);

    let title = history.title(group.first().case());
    if group.faults.len() == 1 && !title.is_empty() {
        list += &format!(" ({})", escape(title));
    }
    list
}

fn mention(case: &CaseId, public_url: Option<&Url>) -> String {
    let name = escape(case.as_str());
    match public_url {
        Some(url) => format!("<{}|{name}>", url.join(&links::case(case))),
        None => name,
    }
}

/// Escapes the three characters that Slack reads as markup for links and mentions.
fn escape(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}
