//! Names devices and lists of cases in the same way for all of the agent's commands.

use std::fmt::Display;

use serde::Serialize;

use crate::{analysis::vendors, model::Stack, text};

const MAX_NAMES_IN_A_LIST: usize = 12;

/// Joins the first names with commas, and says how many more there are.
pub fn short_list(names: &[impl Display]) -> String {
    text::list_at_most(names, MAX_NAMES_IN_A_LIST)
}

/// The fields that name a device in JSON Lines.
#[derive(Serialize)]
pub struct DeviceNames {
    pub device: String,
    pub driver: String,
    pub sdk: Option<String>,
}

impl DeviceNames {
    pub fn of(stack: &Stack) -> Self {
        Self {
            device: stack.device_name.trim().to_owned(),
            driver: stack.driver().to_owned(),
            sdk: vendors::parse_stack(stack).sdk.map(|sdk| sdk.name),
        }
    }
}
