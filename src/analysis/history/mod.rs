//! Holds everything that pages and commands show, apart from logs.
//!
//! The size of a [`History`] follows the number of stacks and cases, not the number of runs.

pub mod device_rules;
mod labels;
pub mod lineage;
mod mark_lookup;
pub mod marks;
pub mod names;
mod promised_version;
pub mod slowdowns;
mod version_order;

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    sync::Arc,
};

use itertools::Itertools;

use self::{
    device_rules::DeviceRule,
    lineage::{Lineage, LineageColumn, LineageKey},
    marks::Mark,
    slowdowns::Slowdown,
};
use crate::{
    analysis::{Cell, Column, Fault},
    model::{CaseId, CaseInfo, Revision, StackNo, WEAKNESS_TAG},
};

/// Everything that is known apart from results.
#[derive(Default)]
pub struct Catalog {
    pub cases: BTreeMap<CaseId, CaseInfo>,
    pub marks: HashMap<CaseId, Vec<Mark>>,
    /// These stacks have a mark. Their columns hold no cells, since their runs may all be excluded.
    pub marked_stacks: HashMap<StackNo, Column>,
    /// The oldest rule comes first.
    pub device_rules: Vec<DeviceRule>,
}

/// All columns, grouped into lineages that hold their faults.
#[derive(Clone, Default)]
pub struct History {
    /// The user's own lineages come before the reference. Each part is sorted by family and device.
    pub lineages: Vec<Arc<Lineage>>,
    pub catalog: Arc<Catalog>,
    /// A history has no logs. A view with a search has found the search's words in those of these cases.
    pub cases_found_in_logs: HashSet<CaseId>,
    /// A view leaves some of these out of `lineages`.
    all_lineages: Arc<[Arc<Lineage>]>,
}

/// What the newest version of a lineage that has judged a revision made of it.
pub struct NewestVerdict<'a> {
    pub lineage: &'a Lineage,
    pub column: &'a Column,
    pub cell: &'a Cell,
}

impl History {
    /// Groups the columns into lineages. A lineage of `earlier` whose columns have not been loaded
    /// again is shared, so that it need not be analysed again.
    pub fn new(columns: &[Arc<Column>], catalog: Arc<Catalog>, earlier: &Self) -> Self {
        let earlier_lineages: BTreeMap<_, _> = earlier
            .lineages
            .iter()
            .map(|lineage| (&lineage.key, lineage))
            .collect();

        let mut lineages = Vec::new();
        for (key, columns) in group_by_lineage(columns, &catalog.device_rules) {
            let lineage = match earlier_lineages.get(&key) {
                Some(&lineage) if are_same_objects(&lineage.columns, &columns) => {
                    Arc::clone(lineage)
                }
                _ => Arc::new(Lineage::new(key, columns)),
            };
            lineages.push(lineage);
        }
        Self {
            all_lineages: lineages.as_slice().into(),
            lineages,
            catalog,
            cases_found_in_logs: HashSet::new(),
        }
    }

    pub fn without_reference(&self) -> Self {
        let mut history = self.clone();
        history.lineages.retain(|lineage| !lineage.key.is_reference);
        history
    }

    fn each_lineage(&self) -> impl Iterator<Item = &Lineage> {
        self.lineages.iter().map(Arc::as_ref)
    }

    /// Returns every column, lineage by lineage and in version order.
    pub fn lineage_columns(&self) -> impl Iterator<Item = LineageColumn<'_>> {
        self.each_lineage().flat_map(|lineage| {
            let columns = lineage.columns.iter();
            columns.map(move |column| LineageColumn { lineage, column })
        })
    }

    pub fn find_column(&self, stack: StackNo) -> Option<LineageColumn<'_>> {
        self.each_lineage()
            .find_map(|lineage| Some(lineage.stack(lineage.column(stack)?)))
    }

    /// Returns every column, for a caller that does not need its lineage.
    pub fn columns(&self) -> impl Iterator<Item = &Arc<Column>> {
        self.each_lineage().flat_map(|lineage| &lineage.columns)
    }

    pub fn faults(&self) -> impl Iterator<Item = (&Lineage, &Fault)> {
        self.each_lineage()
            .flat_map(|lineage| lineage.faults.iter().map(move |fault| (lineage, fault)))
    }

    pub fn faults_of(&self, case: &CaseId) -> impl Iterator<Item = (&Lineage, &Fault)> {
        self.each_lineage().flat_map(|lineage| {
            let faults = lineage.faults_of(case).iter();
            faults.map(move |fault| (lineage, fault))
        })
    }

    pub fn slowdowns(&self) -> impl Iterator<Item = (&Lineage, &Slowdown)> {
        self.each_lineage().flat_map(|lineage| {
            let slowdowns = lineage.slowdowns.iter();
            slowdowns.map(move |slowdown| (lineage, slowdown))
        })
    }

    /// Returns the cases that have a result, sorted by id.
    pub fn cases(&self) -> Vec<&CaseId> {
        lineage::cases_of(self.each_lineage()).collect()
    }

    /// Returns the cases that have a result, also on a device that this view leaves out.
    pub fn cases_on_any_device(&self) -> impl Iterator<Item = &CaseId> {
        lineage::cases_of(self.all_lineages.iter().map(Arc::as_ref))
    }

    /// Returns, for each lineage, the newest version that has a verdict on this revision.
    pub fn newest_verdicts<'a>(
        &'a self,
        case: &'a CaseId,
        revision: &'a Revision,
    ) -> impl Iterator<Item = NewestVerdict<'a>> {
        self.each_lineage().filter_map(|lineage| {
            for column in lineage.columns.iter().rev() {
                if let Some(cell) = column.cell_of_revision(case, revision)
                    && cell.shown_result().status.is_verdict()
                {
                    return Some(NewestVerdict {
                        lineage,
                        column,
                        cell,
                    });
                }
            }
            None
        })
    }

    /// Returns the cell of the case's revision that ran last. The user's own stacks go first.
    pub fn latest_cell(&self, case: &CaseId) -> Option<&Cell> {
        let latest_on = |is_reference: bool| {
            self.columns()
                .filter(|column| column.is_reference == is_reference)
                .filter_map(|column| column.latest_cell(case))
                .max_by(|a, b| a.cmp_by_time(b))
        };
        latest_on(false).or_else(|| latest_on(true))
    }

    /// Returns the title of the case, which is empty if the catalog does not have the case.
    pub fn title(&self, case: &CaseId) -> &str {
        match self.catalog.cases.get(case) {
            Some(info) => &info.title,
            None => "",
        }
    }

    pub fn has_tag(&self, case: &CaseId, tag: &str) -> bool {
        let info = self.catalog.cases.get(case);
        info.is_some_and(|info| info.has_tag(tag))
    }

    /// Returns whether the case tests what no clause of the specification forbids, such as a very
    /// slow build.
    pub fn is_weakness(&self, case: &CaseId) -> bool {
        self.has_tag(case, WEAKNESS_TAG)
    }
}

fn group_by_lineage(
    columns: &[Arc<Column>],
    rules: &[DeviceRule],
) -> BTreeMap<LineageKey, Vec<Arc<Column>>> {
    let devices = device_rules::device_keys(columns, rules);

    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (column, device) in columns.iter().zip(devices) {
        let key = LineageKey::new(column, device);
        groups.entry(key).or_default().push(Arc::clone(column));
    }
    groups
}

/// Returns whether both lists point to the same columns in memory, in any order.
fn are_same_objects(first: &[Arc<Column>], second: &[Arc<Column>]) -> bool {
    let addresses = |columns: &[Arc<Column>]| columns.iter().map(Arc::as_ptr).sorted();
    addresses(first).eq(addresses(second))
}
