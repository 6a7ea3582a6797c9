//! Cuts a long list into pages, so that no page grows with the history.

use std::ops::Range;

use super::frame::Frame;

/// The part of a list that a page shows.
pub struct Paging {
    pub range: Range<usize>,
    pub total: usize,
    pub previous_link: Option<String>,
    pub next_link: Option<String>,
}

impl Paging {
    /// Returns the page that the query's `page` asks for.
    pub fn new(frame: &Frame, total: usize, per_page: usize) -> Self {
        Self::named(frame, "page", total, per_page)
    }

    /// Returns the page whose number is in this parameter, for a second list on one page.
    pub fn named(frame: &Frame, parameter: &str, total: usize, per_page: usize) -> Self {
        let starts = Vec::from_iter((0..total).step_by(per_page));
        Self::with_starts(frame, parameter, total, &starts)
    }

    /// Returns one of pages of unequal length, each of which begins at one of `starts`.
    pub fn with_starts(frame: &Frame, parameter: &str, total: usize, starts: &[usize]) -> Self {
        let page_count = starts.len().max(1);
        let asked_for = frame
            .parameter(parameter)
            .and_then(|text| text.parse().ok());
        let number = asked_for.unwrap_or(1).clamp(1, page_count);

        let start_of = |number: usize| starts.get(number - 1).copied().unwrap_or(total);
        Self {
            range: start_of(number)..start_of(number + 1),
            total,
            previous_link: (number > 1).then(|| frame.link_with(parameter, number - 1)),
            next_link: (number < page_count).then(|| frame.link_with(parameter, number + 1)),
        }
    }

    pub fn leaves_some_out(&self) -> bool {
        self.range.len() < self.total
    }

    /// Returns this page's items of the whole list.
    pub fn items<T>(&self, all: impl IntoIterator<Item = T>) -> Vec<T> {
        all.into_iter()
            .skip(self.range.start)
            .take(self.range.len())
            .collect()
    }
}
