//! Makes a random, valid kernel from a seed.
//!
//! The kernel grows by one outermost statement at a time. Each is run on the host at once, and is
//! kept only if nothing in it is undefined. So the generator may take chances, such as a signed sum
//! or a barrier behind a test of data, that a generator of safe forms could never take.

mod builder;
mod conditions;
mod expressions;
mod mix;
mod places;
mod statements;
mod values;

use builder::Builder;
use fastrand::Rng;
pub use mix::Theme;

use super::{evaluation::Machine, kernel::Statement, writing::SolvedKernel};

/// A statement that turns out undefined is drawn this many times at most.
const MAX_DRAWS: usize = 6;
/// The first draws leave out this share of the masks and shifts that keep operands in range.
const RISK: f64 = 0.3;
const RISKY_DRAWS: usize = 2;
/// A seed has at most 13 digits, so that it is short and JSON holds it exactly.
const SEED_BITS: u32 = 40;

/// Returns the seeds of the kernels of a hunt. The first is the hunt's own.
pub fn seeds_from(first: u64) -> impl Iterator<Item = u64> + Send {
    let mut rng = Rng::with_seed(!first);
    std::iter::successors(Some(first), move |_| Some(rng.u64(..1 << SEED_BITS)))
}

pub fn theme_of(seed: u64) -> Theme {
    Theme::draw(&mut Rng::with_seed(seed))
}

pub fn generate(seed: u64) -> SolvedKernel {
    let mut rng = Rng::with_seed(seed);
    let theme = Theme::draw(&mut rng);
    loop {
        let builder = Builder::new(theme, rng.fork());
        let solved = SolvedKernel::new(build(builder).kernel);
        let solved = solved.expect("every statement has been run");
        if solved.plan.has_expectations() {
            return solved;
        }
    }
}

fn build(mut builder: Builder) -> Builder {
    let mut machine = Machine::new(builder.kernel.range.clone());
    if builder.mix.theme == Theme::Guards {
        append(&mut builder, &mut machine, Builder::guarded_stores);
        return builder;
    }

    for _ in 0..builder.mix.variable_count {
        append(&mut builder, &mut machine, Builder::new_private_value);
    }
    for _ in 0..builder.mix.statement_count {
        append(&mut builder, &mut machine, Builder::outermost_statements);
    }
    for variable in builder.private_variables() {
        append(&mut builder, &mut machine, |builder| {
            builder.final_check(variable)
        });
    }
    builder
}

/// Adds statements that are valid and leave some work-item running, or else nothing.
fn append(
    builder: &mut Builder,
    machine: &mut Machine,
    draw: impl Fn(&mut Builder) -> Vec<Statement>,
) {
    for draw_count in 0..MAX_DRAWS {
        builder.risk = if draw_count < RISKY_DRAWS { RISK } else { 0.0 };
        let variable_count = builder.kernel.variables.len();
        let statements = draw(builder);

        let mut afterwards = machine.clone();
        let is_valid = afterwards
            .run(&builder.kernel.variables, &statements)
            .is_ok();
        if is_valid && afterwards.has_running_items() && builder.is_within_device_limits() {
            builder.kernel.body.extend(statements);
            *machine = afterwards;
            return;
        }
        builder.forget_variables_from(variable_count);
    }
}

#[cfg(test)]
mod tests;
