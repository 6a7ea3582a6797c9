//! Reads the version for which a vendor has promised a fix, and tells whether a stack has it.

use std::cmp::Ordering;

use crate::{
    analysis::{
        Column,
        vendors::{Version, numbers},
    },
    text::lowercase_letters,
};

/// A promise as the user typed it. It names an SDK (`SDK 2.1`), a driver by the name that people
/// know (`Catalyst 10.4`), or a driver's version (`7.1`).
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
        if let Some(sdk) = column.sdk()
            && self.refers_to_sdk(sdk)
        {
            return self.is_reached_by_numbers_in(sdk);
        }
        if let Some(driver_name) = &column.stack.driver_name
            && self.refers_to_driver_name(driver_name)
        {
            return self.is_reached_by_numbers_in(driver_name);
        }

        let driver = &column.parsed_stack.driver;
        let promised = Version::promised(column.parsed_stack.family, self.text);
        let is_the_same_text = driver.to_string() == self.text.trim();
        is_the_same_text || driver.compare(&promised).is_some_and(Ordering::is_ge)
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

    fn is_reached_by_numbers_in(&self, name: &str) -> bool {
        !self.numbers.is_empty() && numbers(name) >= self.numbers
    }
}
