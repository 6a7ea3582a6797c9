//! Leads a hunt on one device from start to end.

use std::{
    thread,
    time::{Duration, Instant},
};

use anyhow::Result;
use itertools::Itertools;

use super::{
    lane::Lane,
    state::{HuntListener, HuntRequest, SharedState, Tally},
    tester::{CardUse, Tester},
};
use crate::{
    agent::{
        interrupt::{self, Interrupted},
        running::{card::SharedCard, lanes::default_lane_count},
    },
    model::Plan,
};

/// The last part of the time is for confirming what is still being reduced: a quarter, or this.
const MAX_CLOSING_TIME: Duration = Duration::from_secs(10);

pub struct HuntEnd {
    pub tally: Tally,
    pub was_interrupted: bool,
}

/// Every finding has been handed to the listener by the time this returns, also after Ctrl-C.
pub fn hunt(request: &HuntRequest, listener: &dyn HuntListener) -> Result<HuntEnd> {
    let state = SharedState::new(request);
    let card = SharedCard::default();
    let before_launch = |plan: &Plan| listener.before_launch(plan);
    let card_use = request.device.is_gpu().then_some(CardUse {
        card: &card,
        before_launch: &before_launch,
    });

    let lane_count = request
        .lane_count
        .map_or(default_lane_count(request.device), usize::from);
    let new_lane = |_| Lane {
        request,
        state: &state,
        listener,
        tester: Tester::new(request.device, request.timeout, card_use),
        reduction: None,
        blocked_builds: 0,
    };
    let mut lanes = (0..lane_count).map(new_lane).collect_vec();

    let time_left = request.deadline.saturating_duration_since(Instant::now());
    let end = request.deadline - MAX_CLOSING_TIME.min(time_left / 4);
    let mut was_interrupted = run_on_threads(&mut lanes, |lane| lane.run(end))?;

    // A second Ctrl-C ends this part too.
    interrupt::resume();
    was_interrupted |= run_on_threads(&mut lanes, Lane::keep_unfinished)?;
    let cut_off_seeds = lanes
        .into_iter()
        .filter_map(|lane| Some(lane.reduction?.seed))
        .collect_vec();
    let mut tally = state.tally.into_inner();
    tally.unexamined_seeds =
        [cut_off_seeds, state.backlog.into_inner().unexamined_seeds()].concat();
    Ok(HuntEnd {
        tally,
        was_interrupted,
    })
}

/// Returns whether the work was interrupted. An error in one lane stops all.
fn run_on_threads<'a>(
    lanes: &mut [Lane<'a>],
    work: impl Fn(&mut Lane<'a>) -> Result<()> + Sync,
) -> Result<bool> {
    let work = |lane| work(lane).inspect_err(|_| interrupt::raise());
    let errors = thread::scope(|scope| {
        let threads = lanes
            .iter_mut()
            .map(|lane| scope.spawn(move || work(lane)))
            .collect_vec();
        let results = threads
            .into_iter()
            .map(|thread| thread.join().expect("a lane does not panic"));
        results.filter_map(Result::err).collect_vec()
    });
    match errors.into_iter().find(|error| !error.is::<Interrupted>()) {
        Some(error) => Err(error),
        None => Ok(interrupt::check().is_err()),
    }
}
