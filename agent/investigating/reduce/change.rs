//! A list of ways to make a Plan smaller. A candidate is made only when its turn comes.

use std::{
    collections::HashMap,
    hash::{DefaultHasher, Hash, Hasher},
};

use crate::model::Plan;

/// Names a change, so that it is known again after other parts of the Plan have gone.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ChangeKey {
    description: u64,
    /// This many changes before it have the same description.
    occurrence: usize,
}

type MakeCandidate<'a> = Box<dyn Fn() -> Option<Plan> + Sync + 'a>;

pub struct Change<'a> {
    pub key: ChangeKey,
    pub make_candidate: MakeCandidate<'a>,
}

pub struct Changes<'a> {
    pub plan: &'a Plan,
    pub list: Vec<Change<'a>>,
    occurrences: HashMap<u64, usize>,
}

impl<'a> Changes<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        Self {
            plan,
            list: Vec::new(),
            occurrences: HashMap::new(),
        }
    }

    /// Adds a change that edits a copy of the Plan.
    pub fn add(&mut self, description: impl Hash, edit: impl Fn(&mut Plan) + Sync + 'a) {
        self.add_candidate(description, move |plan| {
            let mut candidate = plan.clone();
            edit(&mut candidate);
            Some(candidate)
        });
    }

    /// Adds a change that may turn out not to apply.
    pub fn add_candidate(
        &mut self,
        description: impl Hash,
        make: impl Fn(&'a Plan) -> Option<Plan> + Sync + 'a,
    ) {
        let mut hasher = DefaultHasher::new();
        description.hash(&mut hasher);
        let description = hasher.finish();
        let occurrences = self.occurrences.entry(description).or_default();
        let key = ChangeKey {
            description,
            occurrence: *occurrences,
        };
        *occurrences += 1;

        let plan = self.plan;
        self.list.push(Change {
            key,
            make_candidate: Box::new(move || make(plan).filter(|candidate| candidate != plan)),
        });
    }
}
