//! The pass that makes the launch smaller, and the build ordinary.

use super::editing::edited;
use crate::agent::hunting::{
    kernel::{Expr, Id, Kernel, UINT},
    writing::SolvedKernel,
};

pub fn simplify(solved: &SolvedKernel, site: usize) -> Option<Vec<Kernel>> {
    let kernel = &solved.kernel;
    let edits: [fn(&mut Kernel); 8] = [
        |kernel| kernel.is_optimised = true,
        |kernel| kernel.range.offset = 0,
        flatten_range,
        |kernel| kernel.range.groups.fill(1),
        |kernel| shrink_group(kernel, 1),
        |kernel| shrink_group(kernel, 2),
        |kernel| shrink_group(kernel, 4),
        |kernel| shrink_group(kernel, 8),
    ];
    Some(vec![edited(kernel, edits.get(site)?)])
}

fn flatten_range(kernel: &mut Kernel) {
    kernel.range.local = vec![kernel.range.group_size()];
    kernel.range.groups = vec![kernel.range.group_count()];
    kernel.visit_expressions(&mut |expr| {
        use Id::*;
        if let Expr::Id(Global(dimension) | Local(dimension) | Group(dimension), _)
        | Expr::Id(LocalSize(dimension) | GlobalSize(dimension), _) = expr
        {
            *dimension = 0;
        }
    });
}

/// The numbers in the source that stand for the group's size or its last work-item change too.
fn shrink_group(kernel: &mut Kernel, size: usize) {
    let old_size = kernel.range.group_size();
    if kernel.range.dimensions() > 1 || size >= old_size {
        return;
    }
    kernel.range.local = vec![size];
    kernel.visit_expressions(&mut |expr| {
        if let Expr::Literal(value) = expr
            && value.ty == UINT
        {
            match value.integer(0) as usize {
                number if number == old_size => *expr = Expr::uint(size),
                number if number == old_size - 1 => *expr = Expr::uint(size - 1),
                _ => {}
            }
        }
    });
}
