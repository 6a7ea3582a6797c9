//! Fills the menus in which a reader picks a device or a stack.

use itertools::Itertools;

use crate::{
    analysis::{History, LineageColumn, StackNames},
    model::StackNo,
};

const MAX_OPTIONS: usize = 500;

pub struct Menu {
    pub options: Vec<MenuOption>,
    /// A full menu leaves this many out. It always has the reader's choice.
    pub left_out_count: usize,
}

pub struct MenuOption {
    pub value: String,
    pub label: String,
    pub is_chosen: bool,
}

impl Menu {
    /// Keeps the items with the lowest ranks, in their order.
    fn best_of<T, R: Ord>(items: Vec<T>, rank: impl Fn(&T) -> R) -> (Vec<T>, usize) {
        let left_out_count = items.len().saturating_sub(MAX_OPTIONS);
        let numbered = items.into_iter().enumerate();
        let best = numbered.k_smallest_by_key(MAX_OPTIONS, |(index, item)| (rank(item), *index));
        let in_order = best.sorted_by_key(|&(index, _)| index);
        (in_order.map(|(_, item)| item).collect(), left_out_count)
    }

    pub fn of_words(words: Vec<String>, chosen: &str) -> Self {
        let (words, left_out_count) = Self::best_of(words, |word| word != chosen);
        let options = words.into_iter().map(|word| MenuOption {
            is_chosen: word == chosen,
            value: word.clone(),
            label: word,
        });
        Self {
            options: options.collect(),
            left_out_count,
        }
    }

    /// Any stack of a lineage stands for its device.
    pub fn of_devices(history: &History, chosen: Option<StackNo>) -> Self {
        let lineages = history.lineages.iter().collect();
        let (lineages, left_out_count) =
            Self::best_of(lineages, |lineage| !lineage.has_stack(chosen));
        let options = lineages.into_iter().map(|lineage| MenuOption {
            value: lineage.no().to_string(),
            label: lineage.marked_name(),
            is_chosen: lineage.has_stack(chosen),
        });
        Self {
            options: options.collect(),
            left_out_count,
        }
    }

    pub fn of_versions(chosen: &LineageColumn) -> Self {
        let lineage = chosen.lineage;
        let stacks = lineage.columns.iter().map(|column| lineage.stack(column));
        Self::of_stacks(stacks, *chosen)
    }

    /// A full menu prefers the chosen stack's device, and then each device's newest versions.
    pub fn of_stacks<'a>(
        stacks: impl Iterator<Item = LineageColumn<'a>>,
        chosen: LineageColumn,
    ) -> Self {
        let is_chosen = |stack: &LineageColumn| stack.column.no == chosen.column.no;
        let rank = |stack: &LineageColumn| {
            let LineageColumn { lineage, column } = stack;
            let is_on_other_device = chosen.lineage.position(column.no).is_none();
            let age = lineage
                .position(column.no)
                .map(|index| lineage.columns.len() - index);
            (!is_chosen(stack), is_on_other_device, age)
        };
        let (stacks, left_out_count) = Self::best_of(stacks.collect(), rank);

        let names = StackNames::among(stacks.iter().copied());
        let options = stacks.iter().map(|stack| MenuOption {
            value: stack.column.no.to_string(),
            label: names.of(stack.column).to_owned(),
            is_chosen: is_chosen(stack),
        });
        Self {
            options: options.collect(),
            left_out_count,
        }
    }
}
