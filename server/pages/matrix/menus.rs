//! Fills the menus of the matrix's filter panel with the values that the history has.

use itertools::Itertools;

use crate::{
    analysis::{History, Tally, queries::matrix::MatrixFilter},
    server::pages::menu::Menu,
};

pub struct FilterMenu<'a> {
    /// The menu sets the query parameter of this name.
    pub parameter: &'static str,
    pub label: &'static str,
    /// This is empty if the reader has chosen nothing.
    chosen: &'a str,
    pub menu: Menu,
}

pub fn all<'a>(history: &History, filter: &'a MatrixFilter) -> [FilterMenu<'a>; 6] {
    let columns = || history.columns();
    let case_infos = history.catalog.cases.values();

    let kinds = history.cases().into_iter().map(|case| case.kind()).dedup();
    let tags = case_infos.flat_map(|info| &info.tags).unique();
    let vendors = columns().map(|column| column.parsed_stack.family.vendor());
    let sdks = columns().filter_map(|column| column.sdk());
    let machines = columns().flat_map(|column| column.machine_names()).unique();
    [
        FilterMenu::new("kind", "Kind", &filter.kind, kinds),
        FilterMenu::new("tag", "Tag", &filter.tag, tags),
        FilterMenu::new("status", "Status", &filter.status, Tally::STATUS_WORDS),
        FilterMenu::new("vendor", "Vendor", &filter.vendor, vendors),
        FilterMenu::new("sdk", "SDK", &filter.sdk, sdks),
        FilterMenu::new("machine", "Machine", &filter.machine, machines),
    ]
}

impl<'a> FilterMenu<'a> {
    fn new(
        parameter: &'static str,
        label: &'static str,
        chosen: &'a str,
        values: impl IntoIterator<Item = impl ToString>,
    ) -> Self {
        let mut options = values
            .into_iter()
            .map(|value| value.to_string())
            .collect_vec();
        // The menu shows the reader's choice even if the history does not have that value.
        if !chosen.is_empty() {
            options.push(chosen.to_owned());
        }
        options.sort();
        options.dedup();
        Self {
            parameter,
            label,
            chosen,
            menu: Menu::of_words(options, chosen),
        }
    }

    pub fn is_in_use(&self) -> bool {
        !self.chosen.is_empty()
    }
}
