//! Puts a launch between the steps that create its memory and those that check it.

use crate::model::plan::{Launch, Memory, Step};

/// The steps that the arguments of one launch add around it.
#[derive(Default)]
pub struct LaunchSteps {
    creates: Vec<Step>,
    checks: Vec<Step>,
}

impl LaunchSteps {
    /// Creates the memory of the argument at `index` before the launch, and returns its name.
    pub fn create_argument(&mut self, index: usize, memory: Memory) -> String {
        let name = format!("arg{index}");
        self.creates.push(Step::Create {
            name: name.clone(),
            memory,
        });
        name
    }

    /// Adds a [`Step::Check`] after the launch.
    pub fn add_check(&mut self, check: Step) {
        self.checks.push(check);
    }

    pub fn around(self, launch: Launch) -> Vec<Step> {
        let mut steps = self.creates;
        steps.push(Step::Launch(launch));
        steps.extend(self.checks);
        steps
    }
}
