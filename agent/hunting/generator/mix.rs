//! Decides what one kernel is made of.
//!
//! A kernel with a little of everything seldom has enough of anything to go wrong. So each has a
//! theme, and within that only some of the types, operations and statements.

use fastrand::Rng;
use itertools::Itertools;
use strum::VariantArray;

use crate::{
    agent::hunting::kernel::{Builtin, Linkage, Operator, WIDTHS, WorkRange},
    model::plan::Element,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, VariantArray)]
pub enum Theme {
    /// Values live across barriers, in straight code.
    Barriers,
    /// Barriers stand in loops, branches and helpers, beside jumps.
    BarriersInFlow,
    /// A test of an id decides whether a work-item does anything at all.
    Guards,
    Integers,
    Vectors,
    Conversions,
    Floats,
    Flow,
    Records,
    Tables,
    Atomics,
    Units,
    Printing,
    Everything,
}

#[derive(Clone, Copy, PartialEq, Eq, VariantArray)]
pub enum StatementKind {
    Assign,
    /// It stores a value in a buffer that the host compares.
    Check,
    Copy,
    If,
    Loop,
    Switch,
    Helper,
    Jump,
    Return,
    Barrier,
    /// Work-items hand each other values, between barriers.
    Exchange,
    Atomic,
    Print,
}

#[derive(Clone, Copy, PartialEq, Eq, VariantArray)]
pub enum ExpressionKind {
    Operator,
    Conditional,
    Builtin,
    Conversion,
    Reinterpretation,
    Swizzle,
    Composition,
    Helper,
}

/// Where a value can come from, besides a plain private variable, a buffer, an argument and an id.
#[derive(Clone, Copy, PartialEq, Eq, VariantArray)]
pub enum Storage {
    Array,
    Struct,
    Union,
    Table,
    /// `vloadn` and `vstoren` reach into an array of scalars.
    Span,
}

/// An entry that is in a list twice is drawn twice as often.
pub struct Mix {
    pub theme: Theme,
    pub elements: Vec<Element>,
    pub widths: Vec<usize>,
    pub operators: Vec<Operator>,
    pub builtins: Vec<Builtin>,
    pub expressions: Vec<ExpressionKind>,
    pub statements: Vec<StatementKind>,
    pub storage: Vec<Storage>,
    pub linkages: Vec<Linkage>,
    pub expression_depth: usize,
    pub variable_count: usize,
    pub statement_count: usize,
}

const INTEGERS: [Element; 8] = [
    Element::Char,
    Element::Uchar,
    Element::Short,
    Element::Ushort,
    Element::Int,
    Element::Uint,
    Element::Long,
    Element::Ulong,
];

impl Theme {
    /// The themes in which drivers have had the most faults come up most often.
    fn weight(self) -> usize {
        match self {
            Self::Barriers | Self::BarriersInFlow => 8,
            Self::Guards => 7,
            Self::Integers | Self::Vectors | Self::Records => 4,
            Self::Conversions | Self::Flow | Self::Everything => 3,
            Self::Floats | Self::Tables | Self::Atomics | Self::Printing => 2,
            Self::Units => 1,
        }
    }

    pub(super) fn draw(rng: &mut Rng) -> Self {
        let weighted = Self::VARIANTS
            .iter()
            .flat_map(|theme| vec![*theme; theme.weight()]);
        pick(rng, &weighted.collect_vec())
    }

    /// Returns the statements that the theme always has, and those of which it has some.
    fn statements(self) -> (&'static [StatementKind], &'static [StatementKind]) {
        use StatementKind::*;
        match self {
            Self::Barriers => (
                &[Exchange, Exchange, Exchange, Exchange, Assign],
                &[Check, Barrier, Copy, If],
            ),
            Self::BarriersInFlow => (
                &[Exchange, Exchange, Barrier, Assign, Check],
                &[If, If, Loop, Loop, Switch, Helper, Jump, Return],
            ),
            Self::Guards | Self::Integers | Self::Conversions | Self::Floats => {
                (&[Check], &[Assign])
            }
            Self::Vectors => (&[Check, Assign], &[Loop]),
            Self::Flow => (
                &[Assign, Check, If],
                &[Loop, Loop, Switch, Helper, Jump, Return],
            ),
            Self::Records => (&[Assign, Check, Copy], &[Helper, If, Loop, Exchange]),
            Self::Tables => (&[Check], &[Assign, Copy, Loop, Helper]),
            Self::Atomics => (&[Atomic, Atomic, Check], &[If, Loop, Barrier, Assign]),
            Self::Units => (
                &[Helper, Helper, Assign, Check],
                &[Exchange, Print, Copy, Atomic],
            ),
            Self::Printing => (&[Print, Print], &[Assign, Loop, Helper]),
            Self::Everything => (&[Assign, Check], StatementKind::VARIANTS),
        }
    }
}

impl Mix {
    pub fn draw(theme: Theme, rng: &mut Rng) -> Self {
        let (always, optional) = theme.statements();
        let mut mix = Self {
            theme,
            elements: some_of(rng, &INTEGERS, 0.25),
            widths: vec![1],
            operators: some_of(rng, Operator::VARIANTS, 0.5),
            builtins: some_of(rng, Builtin::VARIANTS, 0.25),
            expressions: vec![ExpressionKind::Operator; 3],
            statements: [always.to_vec(), some_of(rng, optional, 0.55)].concat(),
            storage: Vec::new(),
            linkages: vec![Linkage::Plain, Linkage::StaticInline, Linkage::NoInline],
            expression_depth: rng.usize(1..=2),
            variable_count: rng.usize(1..=3),
            statement_count: rng.usize(2..=6),
        };
        mix.add_chance_features(rng);
        mix.add_theme_features(rng);
        mix
    }

    fn add_chance_features(&mut self, rng: &mut Rng) {
        if rng.bool() {
            self.elements = vec![Element::Uint];
        }
        if rng.f64() < 0.2 {
            self.elements.push(Element::Float);
        }
        if rng.f64() < 0.2 {
            self.widths.push(pick(rng, &WIDTHS));
        }
        if rng.f64() < 0.3 {
            self.storage.push(pick(rng, Storage::VARIANTS));
        }
        self.expressions
            .extend(some_of(rng, ExpressionKind::VARIANTS, 0.2));
    }

    fn add_theme_features(&mut self, rng: &mut Rng) {
        use ExpressionKind as Kind;
        let numbers = [
            &INTEGERS[..],
            &[Element::Float, Element::Float, Element::Double],
        ]
        .concat();
        match self.theme {
            Theme::Barriers => {
                // Values of one type go through the same local array, each over the one before.
                self.elements.truncate(1);
                self.widths = vec![pick(rng, &self.widths)];
                self.variable_count = rng.usize(3..=6);
                self.statement_count = rng.usize(5..=10);
                return;
            }
            Theme::BarriersInFlow => {
                self.elements.truncate(1);
                self.statements
                    .push(pick(rng, &[StatementKind::If, StatementKind::Loop]));
                return;
            }
            Theme::Flow | Theme::Guards | Theme::Atomics => return,
            Theme::Integers => {
                self.elements = some_of(rng, &INTEGERS, 0.4);
                self.builtins = some_of(rng, Builtin::VARIANTS, 0.6);
                self.expressions.extend([Kind::Builtin; 4]);
            }
            Theme::Vectors => {
                self.elements = some_of(rng, &numbers, 0.2);
                self.builtins
                    .extend([Builtin::Select, Builtin::Shuffle, Builtin::Shuffle2]);
                self.expressions
                    .extend([Kind::Swizzle, Kind::Composition, Kind::Builtin]);
                self.storage.push(Storage::Span);
            }
            Theme::Conversions => {
                self.elements = some_of(rng, &numbers, 0.6);
                self.expressions = vec![Kind::Conversion; 5];
                self.expressions
                    .extend([Kind::Reinterpretation, Kind::Operator]);
            }
            Theme::Floats => {
                self.elements = vec![pick(
                    rng,
                    &[Element::Float, Element::Float, Element::Double],
                )];
                self.builtins = Builtin::VARIANTS.to_vec();
                self.expressions.extend([Kind::Builtin; 3]);
            }
            Theme::Records | Theme::Units => {
                self.elements = some_of(rng, &numbers, 0.3);
                self.storage.extend([
                    Storage::Struct,
                    pick(rng, &[Storage::Union, Storage::Struct, Storage::Array]),
                ]);
                self.expressions.push(Kind::Helper);
            }
            Theme::Tables => {
                self.elements = some_of(rng, &numbers, 0.3);
                self.storage
                    .extend([Storage::Table, Storage::Table, pick(rng, Storage::VARIANTS)]);
            }
            Theme::Printing | Theme::Everything => self.elements = some_of(rng, &numbers, 0.3),
        }
        self.widths = some_of(rng, &WIDTHS, 0.3);
        if self.theme == Theme::Units {
            self.linkages = vec![Linkage::OtherUnit];
        }
        // The build is most of the cost, so a kernel of expressions makes many checks.
        if matches!(
            self.theme,
            Theme::Integers | Theme::Conversions | Theme::Floats | Theme::Vectors
        ) {
            self.statement_count = rng.usize(6..=12);
            self.expression_depth = rng.usize(1..=3);
        }
    }

    pub fn range(&self, rng: &mut Rng) -> WorkRange {
        let is_guard = self.theme == Theme::Guards;
        let (local, groups) = match rng.usize(..12) {
            0 => (vec![4, 2], vec![rng.usize(1..=2), rng.usize(1..=2)]),
            1 => (vec![2, 2, 2], vec![1, 1, rng.usize(1..=2)]),
            _ if is_guard => (vec![pick(rng, &[4, 8, 16, 16, 32])], vec![rng.usize(1..=2)]),
            _ => (
                vec![pick(rng, &[2, 3, 4, 4, 7, 8, 8, 16])],
                vec![rng.usize(1..=2)],
            ),
        };
        let has_offset = rng.f64() < if is_guard { 0.4 } else { 0.05 };
        // With these, the ids cross the largest value of a narrow type.
        let offsets = [3, 100, 120, 248, 32760, 65528, 0x7fff_fff8];
        WorkRange {
            local,
            groups,
            offset: if has_offset { pick(rng, &offsets) } else { 0 },
        }
    }
}

pub fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

/// Returns about that share of the choices, and at least one.
fn some_of<T: Copy>(rng: &mut Rng, choices: &[T], share: f64) -> Vec<T> {
    let mut chosen = choices
        .iter()
        .copied()
        .filter(|_| rng.f64() < share)
        .collect_vec();
    if chosen.is_empty() {
        chosen.push(pick(rng, choices));
    }
    chosen
}
