//! Makes copies of a kernel with one part changed.

use crate::agent::hunting::kernel::{Block, Expr, Kernel};

pub fn edited(kernel: &Kernel, edit: impl FnOnce(&mut Kernel)) -> Kernel {
    let mut copy = kernel.clone();
    edit(&mut copy);
    copy
}

/// Returns the kernel's body, and then every block in it.
pub fn blocks(kernel: &Kernel) -> Vec<&Block> {
    let statements = kernel.statements().into_iter();
    let inner = statements.flat_map(|statement| statement.parts().blocks);
    [&kernel.body].into_iter().chain(inner).collect()
}

/// `number` is a position in the list of [`blocks`].
pub fn with_block(kernel: &Kernel, number: usize, replacement: Block) -> Kernel {
    let mut copy = kernel.clone();
    if number == 0 {
        copy.body = replacement;
        return copy;
    }
    let mut seen = 0;
    copy.visit_statements(&mut |statement| {
        for block in statement.parts_mut().blocks {
            seen += 1;
            if seen == number {
                block.clone_from(&replacement);
            }
        }
    });
    copy
}

/// `number` is a position in [`Kernel::expressions`].
pub fn with_expression(kernel: &Kernel, number: usize, replacement: &Expr) -> Kernel {
    let mut copy = kernel.clone();
    let mut seen = 0;
    copy.visit_expressions(&mut |expr| {
        if seen == number {
            expr.clone_from(replacement);
        }
        seen += 1;
    });
    copy
}

/// Some statements of one block that follow each other.
pub struct Stretch {
    pub block: usize,
    pub positions: std::ops::Range<usize>,
}

impl Stretch {
    /// Returns every statement as a stretch of its own.
    pub fn of_each_statement(kernel: &Kernel) -> Vec<Self> {
        let mut stretches = Vec::new();
        for (block, statements) in blocks(kernel).into_iter().enumerate() {
            let single = |position| Self {
                block,
                positions: position..position + 1,
            };
            stretches.extend((0..statements.len()).map(single));
        }
        stretches
    }

    pub fn replaced(&self, kernel: &Kernel, replacement: Block) -> Kernel {
        let mut block = blocks(kernel)[self.block].clone();
        block.splice(self.positions.clone(), replacement);
        with_block(kernel, self.block, block)
    }
}
