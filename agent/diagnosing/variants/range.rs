//! Changes the range of a launch.

use crate::model::{
    Plan,
    plan::{Launch, Step},
};

const CHOSEN_GROUP_SIZE: usize = 16;

/// Gives a local size to the launches that leave it to the driver.
pub fn with_chosen_local_size(plan: &Plan) -> Plan {
    with_edited_launches(plan, |launch| {
        let mut sizes = vec![1; launch.global.len()];
        let divides = |size: &usize| launch.global[0].is_multiple_of(*size);
        sizes[0] = (1..=CHOSEN_GROUP_SIZE).rfind(divides).unwrap_or(1);
        launch.local.get_or_insert(sizes);
    })
}

/// Keeps only the first work-groups of each launch, and at least one.
pub fn with_at_most_items(plan: &Plan, max_items: usize) -> Plan {
    with_edited_launches(plan, |launch| {
        let local = launch.local.clone();
        let local = local.unwrap_or_else(|| vec![1; launch.global.len()]);
        while launch.global.iter().product::<usize>() > max_items {
            let groups = |dimension: &usize| launch.global[*dimension] / local[*dimension];
            let widest = (0..local.len()).max_by_key(groups).unwrap_or(0);
            let half_of_groups = groups(&widest) / 2;
            if half_of_groups == 0 {
                return;
            }
            launch.global[widest] = half_of_groups * local[widest];
        }
    })
}

fn with_edited_launches(plan: &Plan, edit: impl Fn(&mut Launch)) -> Plan {
    let mut plan = plan.clone();
    for step in &mut plan.steps {
        if let Step::Launch(launch) = step {
            edit(launch);
        }
    }
    plan
}

#[test]
fn a_smaller_range_has_whole_groups() {
    let launch = Launch {
        global: vec![1920, 1080],
        local: Some(vec![32, 8]),
        ..Launch::default()
    };
    let plan = Plan {
        steps: vec![Step::Launch(launch)],
        ..Plan::default()
    };
    let global = |max_items| {
        let smaller = with_at_most_items(&plan, max_items);
        smaller.launches().next().unwrap().global.clone()
    };
    assert_eq!(global(4096), [96, 32]);
    assert_eq!(global(1), [32, 8]);
}
