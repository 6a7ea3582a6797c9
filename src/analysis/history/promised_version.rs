//! Reads the version for which a vendor has promised a fix, and tells whether a stack has it.

use std::cmp::Ordering;

use itertools::Itertools;

use crate::{
    analysis::{Column, vendors::numbers},
    text::{lowercase_letters, pattern},
};

/// A promise as the user typed it. It names an SDK (`SDK 2.1`), a driver by the name that people
/// know (`Catalyst 10.4`), or a driver's version (`7.1`, `PoCL 7.1`, `R580`).
pub struct PromisedVersion<'a> {
    text: &'a str,
    /// Holds the letters of the text in lower case. It is empty if the text is a bare number.
    product: String,
    numbers: Vec<u64>,
}

impl<'a> PromisedVersion<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            product: lowercase_letters(text),
            numbers: numbers(text),
        }
    }

    /// Returns whether the stack has the promised version or a later one. In doubt it has not.
    pub fn is_reached_by(&self, column: &Column) -> bool {
        self.order_of(column).is_some_and(Ordering::is_ge)
    }

    pub fn has_order_with(&self, column: &Column) -> bool {
        self.order_of(column).is_some()
    }

    /// Says how the stack's version stands to the promised one.
    fn order_of(&self, column: &Column) -> Option<Ordering> {
        if let Some(sdk) = column.sdk()
            && self.refers_to_sdk(sdk)
        {
            return self.order_of_numbers_in(sdk);
        }
        if let Some(driver_name) = &column.stack.driver_name
            && self.refers_to_driver_name(driver_name)
        {
            return self.order_of_numbers_in(driver_name);
        }

        let driver = &column.parsed_stack.driver;
        if driver.to_string() == self.text.trim() {
            return Some(Ordering::Equal);
        }
        let as_typed = driver.compare_with_release(self.text);
        as_typed.or_else(|| driver.compare_with_release(&self.bare_version(column)?))
    }

    /// Returns the version without the words around it, if those only name this stack's driver.
    fn bare_version(&self, column: &Column) -> Option<String> {
        const FILLER_WORDS: &str =
            "branch build by driver in later newer opencl or release runtime series the version";

        let family = column.parsed_stack.family;
        let platform = &column.stack.platform_name;
        let known_words = format!(
            "{FILLER_WORDS} {} {} {platform}",
            family.name(),
            family.vendor()
        )
        .to_lowercase();
        let is_known = |word: &str| known_words.split(' ').any(|known| known == word);

        let text = self.text.to_lowercase();
        let text = pattern!(r"\b(\p{L}{2,})-(\d)").replace_all(&text, "$1 $2");
        let word = text.split_whitespace().filter(|word| !is_known(word));
        let version = word.exactly_one().ok()?.trim_start_matches(['v', 'r']);
        Some(version.trim_end_matches(".x").to_owned())
    }

    fn refers_to_sdk(&self, sdk: &str) -> bool {
        match self.product.as_str() {
            "" => false,
            "sdk" => true,
            product => product == lowercase_letters(sdk),
        }
    }

    fn refers_to_driver_name(&self, driver_name: &str) -> bool {
        if !self.product.is_empty() {
            return self.product == lowercase_letters(driver_name);
        }
        // A bare number follows the name's scheme only if it is near, as 10.4 is to Catalyst 10.3.
        match (self.numbers.first(), numbers(driver_name).first()) {
            (Some(promised_major), Some(major)) => promised_major.abs_diff(*major) <= 1,
            _ => false,
        }
    }

    fn order_of_numbers_in(&self, name: &str) -> Option<Ordering> {
        (!self.numbers.is_empty()).then(|| numbers(name).cmp(&self.numbers))
    }
}
