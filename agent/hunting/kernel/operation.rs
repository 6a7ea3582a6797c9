//! Operators and built-in functions, and the types that they take and give.

use itertools::Itertools;
use strum::{Display, VariantArray};

use super::value::{INT, WIDTHS, integer_element, unsigned};
use crate::model::plan::{Element, ValueType};

#[derive(Clone, Debug, PartialEq)]
pub enum Operation {
    Operator(Operator),
    /// This is `a ? b : c`, with a scalar condition.
    Conditional,
    Builtin(Builtin),
    Convert(Conversion),
    /// This is `as_type`.
    Reinterpret(ValueType),
    Swizzle(Swizzle),
    /// This makes a vector of that width from parts, or from one scalar for all lanes.
    Compose(usize),
    /// The one operand is computed in a function of its own.
    Helper(Linkage),
}

/// The result of an operator has the type of its operands, so that of a scalar `char` is cast back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, VariantArray)]
pub enum Operator {
    #[strum(to_string = "+")]
    Add,
    #[strum(to_string = "-")]
    Subtract,
    #[strum(to_string = "*")]
    Multiply,
    #[strum(to_string = "/")]
    Divide,
    #[strum(to_string = "%")]
    Remainder,
    #[strum(to_string = "&")]
    And,
    #[strum(to_string = "|")]
    Or,
    #[strum(to_string = "^")]
    Xor,
    #[strum(to_string = "<<")]
    ShiftLeft,
    #[strum(to_string = ">>")]
    ShiftRight,
    #[strum(to_string = "-")]
    Negate,
    #[strum(to_string = "~")]
    Invert,
    #[strum(to_string = "!")]
    Not,
    #[strum(to_string = "&&")]
    Both,
    #[strum(to_string = "||")]
    Either,
    #[strum(to_string = "<")]
    Less,
    #[strum(to_string = "<=")]
    AtMost,
    #[strum(to_string = ">")]
    Greater,
    #[strum(to_string = ">=")]
    AtLeast,
    #[strum(to_string = "==")]
    Equal,
    #[strum(to_string = "!=")]
    Unequal,
}

/// The specification leaves no freedom in the result of any of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Builtin {
    Abs,
    AbsDiff,
    AddSat,
    SubSat,
    Hadd,
    Rhadd,
    Clamp,
    Clz,
    Popcount,
    MadHi,
    MadSat,
    Max,
    Min,
    MulHi,
    Rotate,
    Upsample,
    Mul24,
    Mad24,
    Bitselect,
    Any,
    All,
    Select,
    Shuffle,
    Shuffle2,
    Fabs,
    Floor,
    Ceil,
    Trunc,
    Rint,
    Round,
    Sign,
    Fmin,
    Fmax,
    Maxmag,
    Minmag,
    Copysign,
    Fdim,
    Fmod,
    Step,
    Fma,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Conversion {
    pub to: Element,
    pub saturates: bool,
    pub rounding: Option<Rounding>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, VariantArray)]
pub enum Rounding {
    #[strum(to_string = "rte")]
    ToEven,
    #[strum(to_string = "rtz")]
    ToZero,
    #[strum(to_string = "rtp")]
    Up,
    #[strum(to_string = "rtn")]
    Down,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Swizzle {
    Lanes(Vec<usize>),
    Low,
    High,
    Even,
    Odd,
}

/// How a helper function is declared, and where it is defined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linkage {
    Plain,
    StaticInline,
    NoInline,
    /// It is defined in a second unit, which is compiled by itself and then linked.
    OtherUnit,
}

impl Conversion {
    /// Returns the conversion that a cast makes.
    pub fn plain(to: Element) -> Self {
        Self {
            to,
            saturates: false,
            rounding: None,
        }
    }
}

impl Swizzle {
    /// Returns the lanes that it takes of a vector, or `None` if it cannot be applied to that.
    pub fn lanes(&self, width: usize) -> Option<Vec<usize>> {
        let lanes = match self {
            _ if width == 1 => return None,
            Self::Lanes(lanes) => lanes.clone(),
            // The halves of a 3-vector include its padding.
            _ if width == 3 => return None,
            Self::Low => (0..width / 2).collect(),
            Self::High => (width / 2..width).collect(),
            Self::Even => (0..width).step_by(2).collect(),
            Self::Odd => (1..width).step_by(2).collect(),
        };
        let is_valid = WIDTHS.contains(&lanes.len()) && lanes.iter().all(|lane| *lane < width);
        is_valid.then_some(lanes)
    }
}

impl Operation {
    /// Returns `None` if the operation does not take such operands.
    pub fn result_type(&self, operands: &[ValueType]) -> Option<ValueType> {
        match (self, operands) {
            (Self::Operator(operator), _) => operator.result_type(operands),
            (Self::Builtin(builtin), _) => builtin.result_type(operands),
            (Self::Conditional, &[condition, yes, no]) => {
                let is_condition = condition.width() == 1 && !condition.element().is_float();
                (is_condition && yes == no).then_some(yes)
            }
            (Self::Convert(conversion), &[operand]) => {
                let is_valid = !(conversion.saturates && conversion.to.is_float());
                is_valid.then_some(ValueType(conversion.to, operand.width()))
            }
            // Between types with other numbers of lanes, the result is the implementation's choice.
            (Self::Reinterpret(to), &[operand]) => {
                (unsigned(*to) == unsigned(operand)).then_some(*to)
            }
            (Self::Swizzle(swizzle), &[operand]) => {
                let lanes = swizzle.lanes(operand.width())?;
                Some(ValueType(operand.element(), lanes.len()))
            }
            (Self::Compose(width), _) => {
                let mut elements = operands.iter().map(|ty| ty.element());
                let element = elements.all_equal_value().ok()?;
                let given: usize = operands.iter().map(|ty| ty.width()).sum();
                let is_valid = *width > 1 && (given == 1 || given == *width);
                is_valid.then_some(ValueType(element, *width))
            }
            (Self::Helper(_), &[operand]) => Some(operand),
            _ => None,
        }
    }
}

impl Operator {
    pub const COMPARISONS: [Self; 6] = [
        Self::Less,
        Self::AtMost,
        Self::Greater,
        Self::AtLeast,
        Self::Equal,
        Self::Unequal,
    ];

    pub fn operand_count(self) -> usize {
        match self {
            Self::Negate | Self::Invert | Self::Not => 1,
            _ => 2,
        }
    }

    pub fn gives_truth(self) -> bool {
        Self::COMPARISONS.contains(&self) || matches!(self, Self::Not | Self::Both | Self::Either)
    }

    /// Floats are not divided, since that need not be exact.
    fn takes_floats(self) -> bool {
        let is_exact = matches!(
            self,
            Self::Add | Self::Subtract | Self::Multiply | Self::Negate
        );
        is_exact || Self::COMPARISONS.contains(&self)
    }

    fn result_type(self, operands: &[ValueType]) -> Option<ValueType> {
        let ty = common_type(operands, self.operand_count())?;
        if ty.element().is_float() && !self.takes_floats() {
            return None;
        }
        match (self.gives_truth(), ty.width()) {
            (false, _) => Some(ty),
            (true, 1) => Some(INT),
            (true, width) => Some(ValueType(
                integer_element(ty.element().size(), true)?,
                width,
            )),
        }
    }
}

impl Builtin {
    pub fn operand_count(self) -> usize {
        use Builtin::*;
        match self {
            Abs | Clz | Popcount | Any | All | Fabs | Floor | Ceil | Trunc | Rint | Round
            | Sign => 1,
            Clamp | MadHi | MadSat | Mad24 | Bitselect | Select | Shuffle2 | Fma => 3,
            _ => 2,
        }
    }

    fn result_type(self, operands: &[ValueType]) -> Option<ValueType> {
        use Builtin::*;
        match (self, operands) {
            (Select, &[no, yes, mask]) => {
                let is_mask = unsigned(mask) == unsigned(no) && !mask.element().is_float();
                (no == yes && is_mask).then_some(no)
            }
            (Shuffle, &[source, mask]) => shuffle_type(source, mask),
            (Shuffle2, &[first, second, mask]) if first == second => shuffle_type(first, mask),
            (Upsample, &[high, low]) if low == unsigned(high) && !high.element().is_float() => {
                let element = high.element();
                let wider = integer_element(2 * element.size(), element.is_signed())?;
                Some(ValueType(wider, high.width()))
            }
            (Select | Shuffle | Shuffle2 | Upsample, _) => None,
            _ => self.result_for_common_type(common_type(operands, self.operand_count())?),
        }
    }

    fn result_for_common_type(self, ty: ValueType) -> Option<ValueType> {
        use Builtin::*;
        let element = ty.element();
        match self {
            Fabs | Floor | Ceil | Trunc | Rint | Round | Sign | Fmin | Fmax | Maxmag | Minmag
            | Copysign | Fdim | Fmod | Step | Fma => element.is_float().then_some(ty),
            _ if element.is_float() => None,
            Abs | AbsDiff => Some(unsigned(ty)),
            Any | All => element.is_signed().then_some(INT),
            Mul24 | Mad24 => (element.size() == 4).then_some(ty),
            _ => Some(ty),
        }
    }
}

fn common_type(operands: &[ValueType], count: usize) -> Option<ValueType> {
    let is_valid = operands.len() == count && operands.iter().all_equal();
    is_valid.then(|| operands[0])
}

fn shuffle_type(source: ValueType, mask: ValueType) -> Option<ValueType> {
    let has_valid_width = |ty: ValueType| !matches!(ty.width(), 1 | 3);
    let is_mask = mask.element() == unsigned(source).element();
    let is_valid = is_mask && has_valid_width(source) && has_valid_width(mask);
    is_valid.then_some(ValueType(source.element(), mask.width()))
}
