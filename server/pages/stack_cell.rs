//! A cell together with the stack that it is on, as the lists of several pages show it.

use crate::analysis::{Cell, LineageColumn};

pub struct StackCell<'a> {
    pub stack: LineageColumn<'a>,
    pub cell: &'a Cell,
}
