//! Answers the two requests that come with a Plan: to execute it, and to inspect its kernels.

use super::{api::Context, channel::Channel, execution::Execution, host_memory};
use crate::{
    agent::protocol::{
        Event, PlanRequest,
        stop::{PlanEnd, Stop},
    },
    model::{Phase, Plan},
    opencl_c::signatures::Signatures,
};

/// Carries out a Plan, reports how it ended, and then releases its objects.
///
/// Creating a context can take longer than most cases. So an attempt takes the `reusable_context`
/// of the previous one, and leaves it there for the next unless something went wrong.
pub fn execute(channel: &Channel, request: &PlanRequest, reusable_context: &mut Option<Context>) {
    let mut execution = match Execution::new(channel, request) {
        Ok(execution) => execution,
        Err(stop) => {
            report_failed_setup(channel, stop);
            return;
        }
    };
    if let Some(context) = reusable_context.take() {
        execution.contexts.reuse(context);
    }

    let end = execution.run_passes();
    if matches!(end.stop, Some(Stop::Error(_))) && host_memory::is_short() {
        channel.send(&Event::MemoryShort);
    }
    let can_reuse_context = leaves_context_reusable(&end, &request.plan);
    channel.send(&Event::PlanEnded(Box::new(end)));

    execution.progress.enter(Phase::Release);
    if can_reuse_context {
        *reusable_context = Some(execution.contexts.take_first());
    }
    drop(execution);
}

/// Reports the parameters of a Plan's kernels. If the driver cannot tell them, nothing is reported.
pub fn inspect(channel: &Channel, request: &PlanRequest) {
    if let Ok(signatures) = kernel_signatures(channel, request) {
        channel.send(&Event::KernelsInspected(signatures));
    }
}

fn kernel_signatures(channel: &Channel, request: &PlanRequest) -> Result<Signatures, Stop> {
    let mut execution = Execution::new(channel, request)?;
    execution.inspect_kernels()
}

fn report_failed_setup(channel: &Channel, stop: Stop) {
    let end = PlanEnd {
        options: String::new(),
        phase: Phase::Setup,
        stop: Some(stop),
        kernel_seconds: None,
    };
    channel.send(&Event::PlanEnded(Box::new(end)));
}

fn leaves_context_reusable(end: &PlanEnd, plan: &Plan) -> bool {
    end.went_as_planned(plan) || end.stop.as_ref().is_some_and(Stop::is_missing_capability)
}
