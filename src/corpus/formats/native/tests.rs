//! Tests that the native format is read, refused and written as `docs/cases.md` says.

use proptest::prelude::*;

use super::write::write_case_file;
use crate::{
    corpus::{self, CaseError, parse::parse_with_reader},
    model::{
        Bytes, Case, CaseSource,
        plan::{Arg, Step, Values},
    },
};

const TWICE: &str = r#"/*+++
title = "Doubles"

[[launch]]
kernel = "twice"
global = [4]
args = [
  { buffer = "int", data = [1, 2, 3, 4] },
  { buffer = "int", len = 4, expect = [2, 4, 6, 8] },
]
+++*/
kernel void twice(constant int *in, global int *out) {
    out[get_global_id(0)] = 2 * in[get_global_id(0)];
}
"#;

/// This case uses every key that counts in a revision.
const EVERYTHING: &str = r#"/*+++
timeout = 5
repeat = 2
env = { A = "1" }
requires = { opencl = "1.2", extensions = ["cl_khr_fp64"], limits = { max_constant_args = 8 }, platform = "P", device = "D" }
expect = { errors = ["CL_OUT_OF_RESOURCES"], phase = "launch", optional = true }
[build]
options = "-DA"
option_sets = ["", "-cl-opt-disable"]
via = "link"
units = ["int a;"]
library = [{ text = "int f{i+1};", repeat = 2, from = 3 }]
headers = { "h.h" = "int h;" }
link_options = "-cl-no-signed-zeros"
reload = true
prepend = { hex = "ef bb bf" }
append = [{ hex = "ff" }, "\n"]
timeout = 2
[buffers]
keys = { type = "int", len = 64, data = { start = 0 }, access = "read-only", host = "use" }
tail = { parent = "keys", offset = 32 }
[[write]]
buffer = "keys"
data = [7]
map = true
[[launch]]
kernel = "k"
global = [4]
local = [2]
offset = [1]
repeat = 3
stdout_any = ["a", "b"]
stdout_match = "any-order"
args = [
  { value = ["char", "half3"], data = [1, 0.5, nan, "0x1p-3"] },
  { local = 8 },
  { null = true },
  { use = "tail", expect_any = [[1], [2]], any_order = true },
  { buffer = "float", len = 2, expect = [1], read_offset = 1, ulp = 2 },
  { image = "unorm_int8", size = [1, 1], expect = { repeat = [1] }, tolerance = 1 },
  { sampler = "linear" },
]
[[fill]]
buffer = "keys"
data = [9]
[[copy]]
from = "tail"
to = "keys"
[[read]]
buffer = "keys"
expect = [9]
+++*/
#include "beside.h"
"#;

fn read(text: impl AsRef<[u8]>) -> Result<Case, CaseError> {
    let reader = |path: &str| Ok((path == "beside.h").then(|| b"int beside;\r\n".to_vec()));
    parse_with_reader(
        "case".into(),
        "case.cl",
        "case.cl",
        text.as_ref().to_vec(),
        &reader,
    )
}

fn revision(text: &str) -> String {
    read(text).unwrap().revision().to_string()
}

/// Stored results are compared by revision, so these never change.
#[test]
fn revisions_are_pinned() {
    assert_eq!(
        [
            revision(TWICE),
            revision(EVERYTHING),
            revision("kernel void k() {}")
        ],
        ["444349263e6f9321", "bf61ea6011ce13ea", "7fcffe6d89974086"]
    );
}

#[test]
fn prose_defaults_and_the_way_a_file_is_saved_change_no_revision() {
    let prose_and_defaults = r#"
        title = "x"
        about = "y"
        tags = ["z"]
        build.via = "source"
        build.expect = "ok"
    "#;
    for same in [
        TWICE.replace('\n', "\r\n"),
        TWICE.replace('\n', "\r"),
        format!("\u{feff}\n\n{TWICE}\n\n"),
        TWICE.trim_end().to_owned(),
        TWICE.replace("+++*/\n", "+++*/\n\n"),
        TWICE.replace("title = \"Doubles\"", prose_and_defaults),
        TWICE.replace("len = 4,", "data = [0, 0, 0, 0], read_offset = 0,"),
    ] {
        assert_eq!(revision(&same), revision(TWICE), "{same:?}");
    }
    assert_ne!(
        revision(&TWICE.replace("2 * in", "3 * in")),
        revision(TWICE)
    );
    assert_ne!(revision(&TWICE.replace("6, 8", "6, 9")), revision(TWICE));
}

#[test]
fn the_compiler_sees_the_line_numbers_of_the_file() {
    let source =
        String::from_utf8(read(TWICE).unwrap().plan.build.source_with_header_lines()).unwrap();
    let line_of = |text: &str| {
        text.lines()
            .position(|line| line.starts_with("kernel void"))
    };
    assert_eq!(line_of(&source), line_of(TWICE));
}

#[test]
fn an_exact_source_keeps_every_byte() {
    let case = read(b"/*+++\r\nbuild.exact = true\r\n+++*/\r\n\r\nint a;\r\n\xff\0").unwrap();
    assert_eq!(
        case.plan.build.source_with_header_lines(),
        b"\r\nint a;\r\n\xff\0"
    );
}

#[test]
fn steps_run_in_the_order_of_the_file_and_texts_are_generated() {
    let plan = read(EVERYTHING).unwrap().plan;
    let kinds = plan.steps.iter().map(|step| match step {
        Step::Create { .. } => "create",
        Step::Write { .. } => "write",
        Step::Fill { .. } => "fill",
        Step::Copy { .. } => "copy",
        Step::Launch(_) => "launch",
        Step::Check { .. } => "check",
    });
    assert_eq!(
        itertools::join(kinds, " "),
        "write create create launch check check check fill copy check"
    );
    assert_eq!(plan.build.library, ["int f4;int f5;".into()]);
    assert_eq!(plan.build.includes["beside.h"], "int beside;\n".into());
}

#[test]
fn strings_spell_what_toml_cannot_hold() {
    let bits = |element: &str, number: &str| {
        let case = read(TWICE.replace(
            "buffer = \"int\", data = [1, 2, 3, 4]",
            &format!("value = \"{element}\", data = [\"{number}\"]"),
        ))
        .unwrap();
        let Some(Step::Launch(launch)) = case.plan.steps.get(1) else {
            panic!("step 1 is no launch")
        };
        let Arg::Value(data) = &launch.args[0] else {
            panic!("argument 0 is no value")
        };
        data.values.clone()
    };
    assert_eq!(
        bits("ulong", "0xffffffffffffffff"),
        Values::Cycle(vec![u64::MAX])
    );
    assert_eq!(
        bits("ulong", "18446744073709551615"),
        Values::Cycle(vec![u64::MAX])
    );
    assert_eq!(bits("int", "0x80000000"), Values::Cycle(vec![0x8000_0000]));
    assert_eq!(bits("float", "0x1p-149"), Values::Cycle(vec![1]));
    assert_eq!(
        bits("double", "-0x1p-1074"),
        Values::Cycle(vec![1 << 63 | 1])
    );
}

#[test]
fn a_mistake_is_named_with_its_line() {
    for (old, new, error) in [
        (
            "title",
            "titel",
            "2: unknown key `titel`; did you mean `title`?",
        ),
        (
            "title",
            "options",
            "2: unknown key `options`; did you mean `build.options`, at the top?",
        ),
        (
            "title",
            "Title",
            "2: unknown key `Title`; did you mean `title`?",
        ),
        (
            "title",
            "build.option",
            "2: unknown key `option`; did you mean `options`?",
        ),
        (
            "expect",
            "expected",
            "9: unknown key `expected`; did you mean `expect`?",
        ),
        ("global = [4]", "", "4: missing key `global`"),
        (
            "global = [4]",
            "global = 4",
            "6: invalid type: integer `4`, expected a list in `[...]`",
        ),
        (
            "len = 4",
            "len = -4",
            "9: invalid value: integer `-4`, expected a whole number from 0 up",
        ),
        ("global = [4]", "global = [0]", "6: a global size of 0"),
        (
            "global = [4]",
            "global = [4]\nlocal = [3]",
            "7: `local` must divide `global`",
        ),
        (
            "\"int\", data",
            "\"integer\", data",
            "8: `integer` is not a type",
        ),
        (
            "\"int\", data = [1,",
            "\"uchar\", data = [256,",
            "8: 256 is not a value of type uchar",
        ),
        (
            "\"int\", data = [1,",
            "\"float\", data = [1e39,",
            "is not a value of type float",
        ),
        ("[1, 2,", "[1.5, 2,", "8: 1.5 is not a value of type int"),
        (
            "len = 4",
            "len = 3",
            "9: 4 items from item 0 do not fit in a buffer of 3",
        ),
        (
            "len = 4",
            "len = 4000000000000",
            "9: 4000000000000 items are more than the limit of 1 TiB",
        ),
        (
            "len = 4",
            "len = 4000000000, host = 'use'",
            "9: 4000000000 items are more than the limit of 256 MiB for `host",
        ),
        ("len = 4", "len = 4, ulp = 1", "9: `ulp` is for floats"),
        (
            "buffer = \"int\", len",
            "value = \"int\", len",
            "does not go with `value`",
        ),
        (
            "buffer = \"int\", len = 4",
            "use = \"keys\"",
            "9: unknown buffer `keys`",
        ),
        (
            "title = \"Doubles\"",
            "timeout = -1",
            "2: a timeout must be more than 0",
        ),
        (
            "title = \"Doubles\"",
            "build.units = [\"\"]",
            "2: `units`, `library`, `headers` and `link_options` need",
        ),
        (
            "title = \"Doubles\"",
            "build.options = \"\\u0000\"",
            "2: options cannot hold a NUL",
        ),
        (
            "title = \"Doubles\"",
            "build.append = { text = \"{i}\", repeat = 4000000000 }",
            "2: the case's texts grow past the limit",
        ),
        (
            "title = \"Doubles\"",
            "expect.errors = [\"CL_OUT_OF_RESOURCE\"]",
            "did you mean `CL_OUT_OF_RESOURCES`?",
        ),
        ("+++*/", "*/", "1: the header has no closing `+++*/`"),
        (
            "/*+++",
            "// licence\n/*+++",
            "2: the `/*+++` header must come first",
        ),
        (
            "kernel void",
            "#include \"lost.h\"\nkernel void",
            "12: there is no file `lost.h`",
        ),
    ] {
        let found = read(TWICE.replace(old, new)).unwrap_err().to_string();
        assert!(
            found.starts_with("case.cl:") && found.contains(error),
            "{new}: {found}"
        );
    }
}

#[test]
fn an_include_that_may_never_be_read_may_be_missing() {
    for guarded in [
        "#ifdef HOST\n#include \"lost.h\"\n#endif\n",
        "/*\n#include \"lost.h\"\n*/ int a;",
    ] {
        assert!(read(guarded).unwrap().plan.build.includes.is_empty());
    }
}

/// An edit inserts up to three characters that mean something in TOML, or a huge number.
const INSERTED_TEXT: &str = "[-0-9a-z\"\\[\\]{},=\n\r\0é]{0,3}|9223372036854775807";

/// Returns [`EVERYTHING`] after up to three edits, each of which replaces up to three bytes.
fn damaged_file() -> impl Strategy<Value = Vec<u8>> {
    let edit = (0..EVERYTHING.len() - 40, 0..4_usize, INSERTED_TEXT);
    prop::collection::vec(edit, 1..4).prop_map(|edits| {
        let mut text = EVERYTHING.as_bytes().to_vec();
        for (offset, removed_len, inserted) in edits {
            text.splice(offset..offset + removed_len, inserted.into_bytes());
        }
        text
    })
}

proptest! {
    #![proptest_config(crate::fuzz::config())]

    #[test]
    fn a_damaged_file_is_read_or_refused_at_one_of_its_lines(text in damaged_file()) {
        // Three edits can add three lines each.
        let last_line = EVERYTHING.lines().count() + 9;
        match read(&text) {
            Ok(case) => prop_assert_eq!(corpus::restore(&case.source).unwrap().source, case.source),
            Err(error) => prop_assert!(error.line.is_some_and(|line| line <= last_line)),
        }
    }
}

#[test]
fn a_written_case_is_read_as_the_same_plan() {
    let mut cases = corpus::builtin_cases().unwrap();
    cases.push(read(EVERYTHING).unwrap());

    for case in cases {
        let id = case.id();
        let written = CaseSource {
            text: Bytes(write_case_file(&case.plan, case.info()).unwrap()),
            files: case.plan.build.includes.clone(),
            ..case.source.clone()
        };
        let read_back =
            corpus::restore(&written).unwrap_or_else(|error| panic!("{error}: {:?}", written.text));

        let written_again = write_case_file(&read_back.plan, read_back.info()).unwrap();
        assert_eq!(written_again, *written.text, "{id}");
        assert_eq!(
            read_back.plan.build.texts().collect::<Vec<_>>(),
            case.plan.build.texts().collect::<Vec<_>>()
        );
        assert_eq!(read_back.plan.steps.len(), case.plan.steps.len(), "{id}");
    }
}

#[test]
fn a_written_case_keeps_what_its_build_log_must_hold() {
    let text = "/*+++\nbuild.log_has = 'a'\nbuild.log_lacks = ['b', 'c']\n+++*/\nint a;\n";
    let case = read(text).unwrap();
    let written = write_case_file(&case.plan, case.info()).unwrap();
    let read_again = read(written).unwrap();
    assert_eq!(read_again.plan.build.expected_log.lacks, ["b", "c"]);
    assert_eq!(read_again.revision(), case.revision());
}
