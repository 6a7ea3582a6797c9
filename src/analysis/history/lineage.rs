//! The stacks that are compared with each other, in version order, and what they show.

use std::{
    cmp::Ordering,
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use chrono::{DateTime, Utc};
use itertools::Itertools;

use crate::{
    analysis::{
        Cell, Column, ColumnCell, Fault, Slowdown, columns::condition_changes, faults::find,
        vendors::Family,
    },
    model::{CaseId, Revision, StackNo},
};

/// What all stacks of a lineage have in common.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key {
    pub reference: bool,
    pub device: String,
    pub os_family: String,
    pub bits: u8,
    pub env: BTreeMap<String, String>,
    pub label: Option<String>,
}

impl Key {
    pub fn of(column: &Column, device: String) -> Self {
        Self {
            reference: column.reference,
            device,
            os_family: column.identity.os_family.clone(),
            bits: column.stack.bits.unwrap_or(64),
            env: column.stack.env.clone(),
            label: column.stack.label.clone(),
        }
    }
}

pub struct Lineage {
    pub key: Key,
    /// Never empty.
    pub columns: Vec<Arc<Column>>,
    /// Of each case, the revision that ran last.
    pub revisions: BTreeMap<CaseId, Revision>,
    /// By case, then by version.
    pub faults: Vec<Fault>,
    pub slowdowns: Vec<Slowdown>,
}

impl Lineage {
    pub fn new(key: Key, columns: Vec<Arc<Column>>) -> Self {
        let columns = in_order(columns);
        let mut tracks: HashMap<(CaseId, Revision), Vec<ColumnCell>> = HashMap::new();
        let mut latest = BTreeMap::new();
        for point in columns.iter().flat_map(ColumnCell::all) {
            let cell = point.cell();
            let candidate = (cell.latest, cell.revision.clone());
            let entry = latest
                .entry(cell.case.clone())
                .or_insert_with(|| candidate.clone());
            *entry = candidate.max(entry.clone());
            tracks
                .entry((cell.case.clone(), cell.revision.clone()))
                .or_default()
                .push(point);
        }
        let revisions: BTreeMap<_, _> = latest.into_iter().map(|(case, it)| (case, it.1)).collect();
        let (mut faults, mut slowdowns) = (Vec::new(), Vec::new());
        for ((case, revision), track) in tracks.iter().sorted_by_key(|track| track.0) {
            let outdated = revisions[case] != *revision;
            faults.extend(
                find::faults(track)
                    .into_iter()
                    .update(|fault| fault.outdated = outdated),
            );
            if !outdated {
                slowdowns.extend(Slowdown::among(track));
            }
        }
        Self {
            key,
            columns,
            revisions,
            faults,
            slowdowns,
        }
    }

    /// The stack that names the lineage in URLs: the first that was stored.
    pub fn no(&self) -> StackNo {
        self.columns
            .iter()
            .map(|column| column.no)
            .min()
            .expect("a lineage has a stack")
    }

    /// The newest version, under the conditions that it last ran in.
    pub fn newest(&self) -> &Arc<Column> {
        let column = &self.columns[self.columns.len() - 1];
        let variants = self
            .columns
            .iter()
            .filter(|other| other.is_variant_of(column));
        variants
            .chain([column])
            .max_by_key(|it| it.last_seen)
            .unwrap_or(column)
    }

    pub fn last_seen(&self) -> DateTime<Utc> {
        self.columns
            .iter()
            .map(|column| column.last_seen)
            .max()
            .expect("a lineage has a stack")
    }

    /// Whether there is a stack, and it is one of these.
    pub fn has(&self, stack: Option<StackNo>) -> bool {
        stack.is_some_and(|no| self.column(no).is_some())
    }

    pub fn open_regressions(&self) -> impl Iterator<Item = &Fault> {
        self.faults
            .iter()
            .filter(|fault| fault.is_regression() && fault.is_open() && !fault.outdated)
    }

    pub fn family(&self) -> Family {
        self.newest().identity.family
    }

    pub fn device(&self) -> &str {
        &self.newest().identity.device_name
    }

    /// What sets it apart from other lineages of the device.
    pub fn qualifiers(&self) -> Vec<String> {
        let Key {
            os_family,
            bits,
            env,
            label,
            ..
        } = &self.key;
        let system = Some(os_family.clone()).filter(|name| name != "linux");
        let bits = (*bits != 64).then(|| format!("{bits}-bit"));
        let env = env.iter().map(|(name, value)| format!("{name}={value}"));
        label
            .iter()
            .cloned()
            .chain(system)
            .chain(bits)
            .chain(env)
            .collect()
    }

    /// `PoCL on AMD EPYC 7R13 (32-bit)`
    pub fn name(&self) -> String {
        let name = format!("{} on {}", self.family().name(), self.device());
        match self.qualifiers().as_slice() {
            [] => name,
            qualifiers => format!("{name} ({})", qualifiers.join(", ")),
        }
    }

    pub fn column(&self, no: StackNo) -> Option<&Arc<Column>> {
        self.columns.iter().find(|column| column.no == no)
    }

    /// A column's driver, with the SDK, the OS and the conditions where those tell it from the others.
    pub fn label(&self, column: &Column) -> String {
        let versions = self.versions_label(column);
        match self.conditions_label(column) {
            Some(conditions) => format!("{versions} · {conditions}"),
            None => versions,
        }
    }

    /// The part of the label that tells a column from those with the same versions.
    pub fn conditions_label(&self, column: &Column) -> Option<String> {
        let own = column.stack.conditions.as_ref()?;
        let variants = self
            .columns
            .iter()
            .filter(|other| other.is_variant_of(column));
        let others = variants
            .filter_map(|other| other.stack.conditions.as_ref())
            .collect_vec();
        condition_changes::label(own, &others, column.no)
    }

    /// The label without the conditions.
    pub fn versions_label(&self, column: &Column) -> String {
        let twins = || {
            self.columns
                .iter()
                .filter(|it| it.version() == column.version())
        };
        let sdk = column
            .sdk()
            .filter(|_| !twins().map(|it| it.sdk()).all_equal());
        let twins = twins().filter(|it| it.sdk() == column.sdk()).collect_vec();
        let system = match twins.iter().map(|it| &it.stack.os).all_equal() {
            true => (!twins.iter().map(|it| it.system()).all_equal()).then(|| column.system()),
            false => Some(column.stack.os.clone()),
        };
        [Some(column.version()), sdk.map(String::from), system]
            .into_iter()
            .flatten()
            .join(" · ")
    }

    pub fn faults_of(&self, case: &CaseId) -> &[Fault] {
        let start = self.faults.partition_point(|fault| fault.case() < case);
        let rest = &self.faults[start..];
        &rest[..rest.partition_point(|fault| fault.case() == case)]
    }

    /// The fault that a failure on this stack is part of.
    pub fn fault_at(&self, case: &CaseId, revision: &Revision, stack: StackNo) -> Option<&Fault> {
        self.faults_of(case)
            .iter()
            .rfind(|it| it.revision() == revision && it.includes(stack))
    }

    /// The fault that a pass on this stack ends.
    pub fn fixed_at(&self, case: &CaseId, revision: &Revision, stack: StackNo) -> Option<&Fault> {
        let ends_here = |fault: &Fault| {
            fault
                .fixed_in
                .as_ref()
                .is_some_and(|it| it.column.no == stack)
        };
        self.faults_of(case)
            .iter()
            .find(|it| it.revision() == revision && ends_here(it))
    }

    /// Of each case that ran on a column, the revision that the lineage ran last; or else the
    /// column's own last.
    pub fn current<'a>(&'a self, column: &'a Column) -> impl Iterator<Item = &'a Cell> {
        column
            .cells()
            .chunk_by(|a, b| a.case == b.case)
            .map(|cells| match cells {
                [only] => only,
                _ => self
                    .cell(column, &cells[0].case)
                    .expect("the column has the case"),
            })
    }

    /// As [`Self::current`], for one case.
    pub fn cell<'a>(&self, column: &'a Column, case: &CaseId) -> Option<&'a Cell> {
        column
            .cell_of(case, self.revisions.get(case)?)
            .or(column.cell(case))
    }

    /// Whether two neighbours stand as they were first seen, since their versions have no order.
    pub fn ordered_by_time(&self) -> bool {
        self.columns
            .windows(2)
            .any(|pair| pair[0].lacks_order_with(&pair[1]))
    }
}

/// No stack comes before an older version. Apart from that, they stand as they were first seen.
fn in_order(mut columns: Vec<Arc<Column>>) -> Vec<Arc<Column>> {
    columns.sort_by_key(|column| (column.first_seen, column.no));
    let precedes = |a: &Column, b: &Column| a.order(b) == Some(Ordering::Less);
    let older = |column: &Column| {
        columns
            .iter()
            .filter(|other| precedes(other, column))
            .count()
    };
    let mut waiting = columns
        .iter()
        .map(|column| (older(column), column))
        .collect_vec();
    let mut ordered = Vec::new();
    while let Some(next) = waiting.iter().position_min_by_key(|(older, _)| *older) {
        let (_, column) = waiting.remove(next);
        for (older, other) in &mut waiting {
            *older -= usize::from(precedes(column, other));
        }
        ordered.push(Arc::clone(column));
    }
    ordered
}
