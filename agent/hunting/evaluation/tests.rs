//! Tests the host's answers against values that are worked out from the specification.

use super::*;
use crate::{
    agent::hunting::kernel::{
        Builtin, Conversion, Fence, Field, Id, Loop, LoopForm, Operation, Operator, Place,
        Rounding, Space, Statement, UINT, Variable, WorkRange,
    },
    model::plan::{Element, ValueType},
};

fn scalar(element: Element, number: i128) -> Value {
    Value::splat(ValueType(element, 1), number)
}

fn compute(operation: Operation, operands: &[Value]) -> Result<String, Undefined> {
    let value = operations::apply(&operation, operands)?;
    Ok(value.element().format_value(value.bits()[0]))
}

#[test]
fn integers_wrap_promote_and_overflow_as_in_c() {
    use {Element::*, Operator::*};
    let rows = [
        (Uint, Subtract, 1, 2, Ok("4294967295")),
        (Int, Add, i32::MAX.into(), 1, Err(Undefined::Overflow)),
        (Ushort, Multiply, 65535, 65535, Err(Undefined::Overflow)),
        (Uchar, ShiftRight, 128, 8, Ok("0")),
        (Uint, ShiftLeft, 1, 33, Ok("2")),
        (Int, ShiftLeft, -1, 1, Err(Undefined::Overflow)),
        (
            Int,
            Remainder,
            i32::MIN.into(),
            -1,
            Err(Undefined::Overflow),
        ),
        (Int, Remainder, -7, 2, Ok("-1")),
        (Ulong, Divide, 1, 0, Err(Undefined::DivisionByZero)),
    ];
    for (element, operator, left, right, expected) in rows {
        let result = compute(
            Operation::Operator(operator),
            &[scalar(element, left), scalar(element, right)],
        );
        assert_eq!(
            result,
            expected.map(String::from),
            "{element} {left} {operator} {right}"
        );
    }

    let bytes = |number| Value::splat(ValueType(Uchar, 2), number);
    assert_eq!(
        compute(Operation::Operator(ShiftRight), &[bytes(128), bytes(8)]).unwrap(),
        "128"
    );
    assert_eq!(
        compute(Operation::Operator(Less), &[bytes(1), bytes(2)]).unwrap(),
        "-1"
    );
}

#[test]
fn built_in_functions_do_not_overflow_on_the_way() {
    let most = scalar(Element::Ulong, u64::MAX.into());
    let call =
        |builtin, operands: &[Value]| compute(Operation::Builtin(builtin), operands).unwrap();
    assert_eq!(call(Builtin::MulHi, &[most, most]), "18446744073709551614");
    assert_eq!(
        call(Builtin::MadSat, &[most, most, most]),
        "18446744073709551615"
    );
    assert_eq!(call(Builtin::Rhadd, &[most, most]), "18446744073709551615");
    assert_eq!(
        call(
            Builtin::Rotate,
            &[scalar(Element::Char, -127), scalar(Element::Char, -1)]
        ),
        "-64"
    );
}

#[test]
fn conversions_round_as_their_names_say_and_other_floats_must_be_exact() {
    let convert = |rounding| {
        let conversion = Conversion {
            rounding,
            ..Conversion::plain(Element::Float)
        };
        compute(
            Operation::Convert(conversion),
            &[scalar(Element::Int, -16_777_219)],
        )
        .unwrap()
    };
    assert_eq!(convert(None), "-16777220.0");
    assert_eq!(convert(Some(Rounding::ToZero)), "-16777218.0");
    assert_eq!(convert(Some(Rounding::Up)), "-16777218.0");
    assert_eq!(convert(Some(Rounding::Down)), "-16777220.0");

    let operands = [scalar(Element::Float, 1 << 24), scalar(Element::Float, 1)];
    assert_eq!(
        compute(Operation::Operator(Operator::Add), &operands),
        Err(Undefined::Inexact)
    );
}

#[test]
fn printf_pads_as_in_c() {
    let rows = [
        (
            "#0",
            Some(6),
            None,
            'x',
            scalar(Element::Uint, 255),
            "0x00ff",
        ),
        ("#", None, None, 'o', scalar(Element::Uint, 0), "0"),
        (
            "0",
            Some(5),
            Some(3),
            'd',
            scalar(Element::Int, -7),
            " -007",
        ),
        ("-+", Some(4), Some(0), 'd', scalar(Element::Int, 0), "+   "),
        (
            "0",
            Some(6),
            Some(1),
            'f',
            scalar(Element::Float, -2),
            "-002.0",
        ),
        (
            "",
            Some(2),
            None,
            'u',
            Value::splat(ValueType(Element::Uchar, 2), 1),
            " 1, 1",
        ),
    ];
    for (flags, width, precision, conversion, value, expected) in rows {
        let field = Field {
            text: "",
            flags,
            width,
            precision,
            conversion,
            value: Expr::Literal(value),
        };
        assert_eq!(printf::format(&field, &value).unwrap(), expected);
    }
}

const OUT: VariableId = 0;
const TILE: VariableId = 1;
const COUNTER: VariableId = 2;

/// Runs the statements in two groups of two work-items, and returns the buffer.
fn run(body: Vec<Statement>) -> Result<Vec<i128>, Undefined> {
    let answer = evaluate(&Kernel {
        range: WorkRange {
            local: vec![2],
            groups: vec![2],
            offset: 0,
        },
        is_optimised: true,
        variables: vec![
            Variable::array(Space::Global, UINT, 4),
            Variable::array(Space::Local, UINT, 2),
            Variable::single(Space::Private, UINT),
        ],
        body,
    })?;
    Ok(answer.outputs[0]
        .iter()
        .map(|value| value.integer(0))
        .collect())
}

fn id(id: Id) -> Expr {
    Expr::Id(id, Element::Uint)
}

fn assign(target: Place, value: Expr) -> Statement {
    Statement::Assign { target, value }
}

#[test]
fn work_items_see_each_other_only_across_a_barrier_that_all_of_a_group_reach() {
    let share = || assign(Place::item(TILE, id(Id::LocalSlot)), id(Id::Slot));
    let partner = || Expr::binary(Expr::uint(1), Operator::Subtract, id(Id::LocalSlot));
    let fetch = || {
        assign(
            Place::own_item(OUT),
            Expr::Read(Place::item(TILE, partner())),
        )
    };
    let barrier = || Statement::Barrier(Fence::Local);
    let only_if = |tested| Statement::when(id(tested), vec![barrier()]);

    assert_eq!(run(vec![share(), barrier(), fetch()]), Ok(vec![1, 0, 3, 2]));
    assert_eq!(run(vec![share(), fetch()]), Err(Undefined::Race));
    assert_eq!(
        run(vec![share(), Statement::Barrier(Fence::Global), fetch()]),
        Err(Undefined::Race)
    );
    assert_eq!(run(vec![barrier(), fetch()]), Err(Undefined::Uninitialised));
    assert_eq!(
        run(vec![share(), only_if(Id::LocalSlot), fetch()]),
        Err(Undefined::DivergentBarrier)
    );
    assert!(run(vec![share(), only_if(Id::Group(0)), barrier(), fetch()]).is_ok());

    // No barrier orders the work-items of two groups.
    let first_only = Statement::when(
        id(Id::Slot).negated(),
        vec![assign(Place::own_item(OUT), Expr::uint(1))],
    );
    let read_first = assign(
        Place::whole(COUNTER),
        Expr::Read(Place::item(OUT, Expr::uint(0))),
    );
    assert_eq!(
        run(vec![
            first_only,
            Statement::Barrier(Fence::Both),
            read_first
        ]),
        Err(Undefined::Race)
    );
}

#[test]
fn an_endless_loop_a_bad_index_and_a_stray_break_are_refused() {
    let store = |index| assign(Place::item(OUT, index), Expr::uint(1));
    let endless = Statement::Loop(Loop {
        form: LoopForm::For,
        counter: Place::whole(COUNTER),
        start: Expr::uint(0),
        bound: Expr::uint(1),
        step: Expr::uint(0),
        body: vec![store(id(Id::Slot))],
    });
    assert_eq!(run(vec![endless]), Err(Undefined::TooLong));
    assert_eq!(run(vec![store(Expr::uint(4))]), Err(Undefined::OutOfBounds));
    assert_eq!(
        run(vec![Statement::when(Expr::uint(0), vec![Statement::Break])]),
        Err(Undefined::IllFormed)
    );
}
