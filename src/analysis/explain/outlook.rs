//! Says what is known to be broken on one version of a driver, which need not have been recorded.

use std::{cmp::Ordering, ptr, sync::Arc};

use itertools::Itertools;

use super::knowledge::{Knowledge, KnownFault};
use crate::{
    analysis::{
        Column, Lineage,
        queries::advice,
        vendors::{Family, ParsedStack, parse_stack},
    },
    model::Stack,
    text::{self, pattern},
};

pub struct Outlook<'a> {
    /// This names the driver and the device that were asked about.
    pub name: String,
    /// This says which results the rest stands on.
    pub basis: String,
    /// The results are of another version, or of other hardware.
    pub is_inferred: bool,
    pub lineage: Option<&'a Lineage>,
    pub faults: Vec<ExpectedFault<'a>>,
    /// There is one for each later version, in order.
    pub upgrades: Vec<Upgrade>,
}

pub struct ExpectedFault<'a> {
    pub known: &'a KnownFault,
    /// These are the words for the recorded versions that show it, such as `6.0 and 7.1`.
    pub seen_on: String,
}

pub struct Upgrade {
    pub version: String,
    pub fixed_count: usize,
    pub broken_count: usize,
}

/// The recorded versions that say most about the one that is asked about.
enum Neighbours<'a> {
    Same(&'a Column),
    Between(&'a Column, &'a Column),
    OnlyOlder(&'a Column),
    OnlyNewer(&'a Column),
}

impl<'a> Neighbours<'a> {
    fn find(lineage: &'a Lineage, stack: &Stack, parsed: &ParsedStack) -> Option<Self> {
        let columns = |order: Ordering| {
            let all = lineage.columns.iter().map(Arc::as_ref);
            all.filter(move |column| {
                column.parsed_stack.driver.compare(&parsed.driver) == Some(order)
            })
        };
        let is_same_release = |column: &&Column| {
            column.parsed_stack.driver.compare(&parsed.driver) == Some(Ordering::Equal)
                || without_package_revision(column.stack.driver())
                    == without_package_revision(stack.driver())
        };
        let builds = lineage
            .columns
            .iter()
            .map(Arc::as_ref)
            .filter(is_same_release);
        let likeness = |column: &&Column| {
            (
                column.stack.driver() == stack.driver(),
                column.parsed_stack.sdk == parsed.sdk,
            )
        };
        if let Some(same) = builds.rev().max_by_key(likeness) {
            return Some(Self::Same(same));
        }
        match (
            columns(Ordering::Less).next_back(),
            columns(Ordering::Greater).next(),
        ) {
            (Some(older), Some(newer)) => Some(Self::Between(older, newer)),
            (Some(older), None) => Some(Self::OnlyOlder(older)),
            (None, Some(newer)) => Some(Self::OnlyNewer(newer)),
            (None, None) => None,
        }
    }

    /// The older one comes first.
    fn columns(&self) -> Vec<&'a Column> {
        match *self {
            Self::Between(older, newer) => vec![older, newer],
            Self::Same(only) | Self::OnlyOlder(only) | Self::OnlyNewer(only) => vec![only],
        }
    }

    fn describe(&self, lineage: &Lineage) -> String {
        let labels = self
            .columns()
            .into_iter()
            .map(|column| lineage.column_label(column))
            .join(" and ");
        let source = match self {
            Self::Same(_) => return format!("Version {labels} was recorded"),
            Self::Between(..) => "its neighbours",
            Self::OnlyOlder(_) => "the newest recorded one",
            Self::OnlyNewer(_) => "the oldest recorded one",
        };
        format!(
            "This version was never recorded. What follows is an inference from {source}, {labels},"
        )
    }
}

/// Debian builds Mesa 25.0.7 as `25.0.7-2`.
fn without_package_revision(version: &str) -> &str {
    let revision = pattern!(r"-\d").find(version);
    &version[..revision.map_or(version.len(), |found| found.start())]
}

/// Returns an outlook from each source that knows the driver, or else one that says that none does.
pub fn of_stack<'a>(sources: &[&'a Knowledge], stack: &Stack) -> Vec<Outlook<'a>> {
    let parsed = parse_stack(stack);
    let family_name = match parsed.family {
        Family::Other => stack.platform_name.as_str(),
        family => family.name(),
    };
    let unknown = |basis: &str| Outlook {
        name: format!("{family_name} {} on {}", parsed.driver, parsed.device_name)
            .trim()
            .to_owned(),
        basis: basis.to_owned(),
        is_inferred: false,
        lineage: None,
        faults: Vec::new(),
        upgrades: Vec::new(),
    };
    if stack.driver().is_empty() {
        return vec![unknown(
            "The text does not give this driver's version. Paste all that `clinfo` prints.",
        )];
    }

    let mut outlooks = Vec::new();
    for knowledge in sources {
        if let Some((lineage, neighbours)) = closest_lineage(knowledge, stack, &parsed) {
            let is_same_device = is_same_device(lineage, &parsed);
            let is_same_version = matches!(neighbours, Neighbours::Same(_));
            let other_sdk = describe_other_sdk(&neighbours, &parsed);
            outlooks.push(Outlook {
                is_inferred: !is_same_device || !is_same_version || other_sdk.is_some(),
                basis: describe_basis(lineage, &neighbours, is_same_device)
                    + &other_sdk.unwrap_or_default(),
                lineage: Some(lineage),
                faults: expected_faults(knowledge, lineage, &neighbours),
                upgrades: upgrades(lineage, neighbours.columns()[0]),
                ..unknown("")
            });
        }
    }
    if outlooks.is_empty() {
        outlooks.push(unknown(
            "No results of this driver are known, which does not mean that it is sound. \
             `clmatrix run` on that machine finds out.",
        ));
    }
    outlooks
}

fn closest_lineage<'a>(
    knowledge: &'a Knowledge,
    stack: &Stack,
    parsed: &ParsedStack,
) -> Option<(&'a Lineage, Neighbours<'a>)> {
    let is_of_driver = |lineage: &&Lineage| match parsed.family {
        Family::Other => lineage.newest_column().stack.platform_name == stack.platform_name,
        family => lineage.family() == family,
    };
    let lineages = knowledge.history.lineages.iter().map(Arc::as_ref);
    lineages
        .filter(is_of_driver)
        .filter_map(|lineage| Some((lineage, Neighbours::find(lineage, stack, parsed)?)))
        .max_by_key(|(lineage, neighbours)| {
            let has_default_settings = lineage.key.env.is_empty();
            let has_version = matches!(neighbours, Neighbours::Same(_));
            let case_count = lineage.current_revisions.len();
            (
                has_default_settings,
                is_same_device(lineage, parsed),
                has_version,
                case_count,
            )
        })
}

fn is_same_device(lineage: &Lineage, parsed: &ParsedStack) -> bool {
    let mut columns = lineage.columns.iter();
    columns.any(|column| column.parsed_stack.device_key == parsed.device_key)
}

/// One release of PoCL or Mesa has other faults with another LLVM.
fn describe_other_sdk(neighbours: &Neighbours, parsed: &ParsedStack) -> Option<String> {
    let Neighbours::Same(column) = neighbours else {
        return None;
    };
    let recorded = column.sdk()?;
    let asked = &parsed.sdk.as_ref()?.name;
    (recorded != asked).then(|| format!(" That build has {recorded}, and yours {asked}."))
}

fn describe_basis(lineage: &Lineage, neighbours: &Neighbours, is_same_device: bool) -> String {
    let source = if lineage.key.is_reference {
        "the reference results"
    } else {
        "your own results"
    };
    let hardware = if is_same_device {
        ""
    } else {
        " That is other hardware, on which a driver can have other faults."
    };
    format!(
        "{} on {}, with {} in {source}.{hardware}",
        neighbours.describe(lineage),
        lineage.qualified_device(),
        text::count(lineage.tally(neighbours.columns()[0]).total(), "case")
    )
}

/// The faults that both neighbours show come first.
fn expected_faults<'a>(
    knowledge: &'a Knowledge,
    lineage: &Lineage,
    neighbours: &Neighbours,
) -> Vec<ExpectedFault<'a>> {
    let columns = neighbours.columns();
    let (mut on_all, mut on_one) = (Vec::new(), Vec::new());
    for known in knowledge
        .faults
        .iter()
        .filter(|known| ptr::eq(&*known.lineage, lineage))
    {
        let bad_columns = columns
            .iter()
            .filter(|column| known.fault.fails_on(column.no));
        let labels = bad_columns
            .map(|column| lineage.column_label(column))
            .collect_vec();
        let expected = |seen_on| ExpectedFault { known, seen_on };
        match labels.as_slice() {
            [] => {}
            [only] if columns.len() > 1 => on_one.push(expected(format!("only {only}"))),
            _ => on_all.push(expected(labels.join(" and "))),
        }
    }
    on_all.extend(on_one);
    on_all
}

fn upgrades(lineage: &Lineage, from: &Column) -> Vec<Upgrade> {
    let cases = lineage.current_revisions.keys().cloned().collect_vec();
    let is_later = |column: &Column| {
        column
            .parsed_stack
            .driver
            .compare(&from.parsed_stack.driver)
            == Some(Ordering::Greater)
    };
    advice::advise(lineage, from, &cases)
        .into_iter()
        .filter(|advice| is_later(advice.column) && advice.compared_count > 0)
        .map(|advice| Upgrade {
            version: lineage.column_label(advice.column),
            fixed_count: advice.fixes.len(),
            broken_count: advice.breaks.len(),
        })
        .collect()
}

impl Outlook<'_> {
    /// Returns what the driver said of its set-up with some of the faults.
    pub fn driver_warnings(&self) -> Vec<&String> {
        let faults = self.faults.iter();
        let warnings = faults.filter_map(|expected| expected.known.driver_warning.as_ref());
        warnings.unique().collect()
    }
}
