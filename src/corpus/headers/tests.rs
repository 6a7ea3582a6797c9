use itertools::Itertools;
use proptest::prelude::*;

use crate::{
    corpus::{self, CaseError, parse::parse_with_reader},
    model::{Case, CaseSource, UnresolvedCause, header_path},
};

type Files<'a> = &'a [(&'a str, &'a str)];

fn read(keys: &str, code: &str, files: Files) -> Result<Case, CaseError> {
    let reader = |path: &str| {
        Ok(files
            .iter()
            .find(|(name, _)| *name == path)
            .map(|(_, text)| text.as_bytes().to_vec()))
    };
    let text = format!("/*+++\n{keys}\n+++*/\n{code}\nkernel void k() {{}}\n");
    parse_with_reader(
        "case".into(),
        "case.cl",
        "case.cl",
        text.into_bytes(),
        &reader,
    )
}

const HASHCAT: &str = "-D XM2S(x)=#x -D M2S(x)=XM2S(x) -D INCLUDE_PATH";

/// Each row has keys, code, and the path of the one header that they lead to.
fn ways_to_a_header() -> Vec<(String, &'static str, &'static str)> {
    let options = |text: &str| format!("build.options = '{text}'");
    vec![
        (options("-I inc"), "#include <n.h>", "inc/n.h"),
        (options("-I../inc/"), "#include \"n.h\"", "../inc/n.h"),
        (options("-I \"my inc\""), "#include <n.h>", "my inc/n.h"),
        (
            options("-I /data/x/../inc"),
            "#include <n.h>",
            "/data/inc/n.h",
        ),
        (options("-I /data/inc"), "#include \"../n.h\"", "/data/n.h"),
        (
            options(r"-I D:\work\inc"),
            "#include <n.h>",
            "D:/work/inc/n.h",
        ),
        (
            r#"build.options = "-I \\\\nas\\inc""#.into(),
            "#include <n.h>",
            "//nas/inc/n.h",
        ),
        (options("-include /data/n.h"), "", "/data/n.h"),
        (
            "build.option_sets = ['', '-Iinc']".into(),
            "#include <n.h>",
            "inc/n.h",
        ),
        (options(r#"-DH=\"n.h\""#), "#include H", "n.h"),
        (options(r#"-D H=\"/data/n.h\""#), "#include H", "/data/n.h"),
        (options("-DH=<n.h> -I inc"), "# include H // why", "inc/n.h"),
        (
            options(&format!("{HASHCAT}=inc")),
            "#include M2S(INCLUDE_PATH/n.h)",
            "inc/n.h",
        ),
        (
            options(&format!("{HASHCAT}=/data")),
            "#include M2S(INCLUDE_PATH/a/n.h)",
            "/data/a/n.h",
        ),
        (
            String::new(),
            "#define H \\\n \"/data/n.h\"\n#include H",
            "/data/n.h",
        ),
        (
            String::new(),
            "/* why */ #include \"/data/inc/n.h\"",
            "/data/inc/n.h",
        ),
        (
            options("-Iinc"),
            "#if __has_include(<n.h>)\n#endif",
            "inc/n.h",
        ),
        (
            "build.via = 'link'\nbuild.headers.a = '#include \"/data/n.h\"'".into(),
            "",
            "/data/n.h",
        ),
    ]
}

#[test]
fn a_header_counts_in_the_revision_and_travels_however_it_is_found() {
    for (keys, code, path) in ways_to_a_header() {
        let with = |text| read(&keys, code, &[(path, text)]).unwrap();
        let case = with("#define N 1\n");
        assert_eq!(
            case.source.files.keys().collect_vec(),
            [path],
            "{keys} {code}"
        );
        assert_eq!(case.unresolved_includes, []);
        assert_ne!(
            case.revision(),
            with("#define N 2\n").revision(),
            "{keys} {code}"
        );
        assert_eq!(
            case.revision(),
            with("\u{feff}#define N 1\r\n\r\n").revision()
        );
        assert_eq!(corpus::restore(&case.source).unwrap(), case);

        let moved = corpus::with_includes_relocated(&case.source);
        assert_eq!(
            corpus::restore(&moved).unwrap().plan,
            case.plan,
            "{keys} {code}"
        );
        let everything = format!("{moved:?} {:?}", case.plan);
        assert!(
            ["/data", "D:", "nas"]
                .iter()
                .all(|folder| !everything.contains(folder)),
            "{everything}"
        );
    }
}

#[test]
fn the_revision_does_not_depend_on_where_the_headers_are() {
    let revision = |folder: &str| {
        let (first, second) = (format!("{folder}/inc/a.h"), format!("{folder}/b.h"));
        let files = [(&*first, "#include \"../b.h\""), (&*second, "int b;")];
        let case = read(
            &format!("build.options = '-I {folder}/inc'"),
            "#include <a.h>",
            &files,
        );
        case.unwrap().source.revision
    };
    assert_eq!(revision("/home/tester/project"), revision("/builds/7"));
}

#[test]
fn each_header_that_some_driver_or_pass_may_take_is_kept() {
    let files = [
        (
            "a/pick.h",
            "#ifdef __NV__\n#define H \"nv.h\"\n#else\n#define H \"any.h\"\n#endif",
        ),
        ("b/pick.h", "#include_next <pick.h>"),
        ("pick.h", ""),
        ("nv.h", "#define DEEPER <deep.h>"),
        ("any.h", "#include DEEPER"),
        ("b/deep.h", ""),
    ];
    let keys = "build.option_sets = ['-Ia', '-Ib']";
    let case = read(keys, "#include <pick.h>\n#include H", &files).unwrap();
    assert_eq!(case.plan.build.includes.len(), files.len());
}

#[test]
fn a_path_that_the_kernel_prints_is_not_moved() {
    let code = "#define SAID \"/data/n.h\"\n#include \"/data/n.h\"";
    let case = read("", code, &[("/data/n.h", "")]).unwrap();
    assert!(
        case.plan
            .build
            .source
            .starts_with(b"#define SAID \"/data/n.h\"\n#include \"headers_")
    );
}

#[test]
fn a_header_that_cannot_be_found_is_named_unless_it_is_never_read() {
    let causes = |keys, code| {
        read(keys, code, &[])
            .unwrap()
            .unresolved_includes
            .into_iter()
            .map(|include| include.cause)
            .collect_vec()
    };
    assert_eq!(causes("", "#include H"), [UnresolvedCause::Macro]);
    assert_eq!(
        causes("", "#ifdef __DRIVER_H\n#include __DRIVER_H\n#endif"),
        [UnresolvedCause::Macro]
    );
    assert_eq!(
        causes("build.options = '-Ia'", "#include <n.h>"),
        [UnresolvedCause::Missing]
    );
    assert_eq!(
        causes("", "#ifdef H\n#include H\n#endif\n#include <stdint.h>"),
        []
    );
}

#[test]
fn a_header_under_a_continued_comment_stays_in_the_revision() {
    let code = "// \\_/\\\n// -\\ \n#include \"n.h\"";
    let case = read("", code, &[("n.h", "")]).unwrap();
    assert_eq!(case.plan.build.includes.keys().collect_vec(), ["n.h"]);
}

#[test]
fn a_source_that_release_0_1_stored_keeps_its_revision() {
    // That release wrote these documents. The second names a file that it also includes by a macro.
    for document in include_str!("../../../tests/fixtures/0.1/header-sources.jsonl").lines() {
        let source: CaseSource = serde_json::from_str(document).unwrap();
        assert_eq!(
            *corpus::restore(&source).unwrap().revision(),
            source.revision
        );
    }
}

proptest! {
    #![proptest_config(crate::fuzz::config())]

    #[test]
    fn no_directive_puts_an_absolute_path_in_a_plan(
        code in r##"(#(include|define) (A|B|S\(x\)|S\(|x|\)|#|,| |"|<|>|/|\\|\.\.|d|é|/d/n\.h){1,7}\n){1,6}"##,
    ) {
        let files = [("/d/n.h", "#include \"../d\""), ("/d", ""), ("d", "#include A")];
        if let Ok(case) = read("build.options = '-I / -DB=/d'", &code, &files) {
            prop_assert!(!case.plan.build.includes.keys().any(|path| header_path::is_absolute(path)));
            prop_assert_eq!(corpus::restore(&case.source).unwrap(), case);
        }
    }
}
