//! Tests `build.log_has` and `build.log_lacks`.

use super::reproducer::{printed, reproduce};
use crate::support::*;

const SOURCE: &str = "\
#ifdef WARN
#warning careful
#endif
#ifdef STOP
#error stopped
#endif
kernel void k() {}
";

fn write_case(sandbox: &Sandbox, id: &str, keys: &str) {
    let text = format!("/*+++\n[build]\n{keys}\n+++*/\n{SOURCE}");
    sandbox.write(&format!("cases/{id}.cl"), text);
}

#[test]
fn the_agent_and_the_reproducer_judge_each_builds_log_alike() {
    let sandbox = Sandbox::new();
    let refused = "options = '-DSTOP'\nexpect = 'error'";
    write_case(
        &sandbox,
        "a",
        &format!("{refused}\nlog_has = 'stopped'\nlog_lacks = 'careful'"),
    );
    write_case(
        &sandbox,
        "b",
        &format!("{refused}\nlog_lacks = ['stopped']"),
    );
    write_case(
        &sandbox,
        "c",
        "option_sets = ['-DWARN', '-DQUIET']\nlog_has = 'careful'",
    );

    let results = sandbox.run_cases(POCL, &[]);
    let expected = [
        "a pass ",
        "b fail the build log has \"stopped\", which it must not",
        "c fail with -DQUIET: the build log lacks \"careful\"",
    ];
    assert_eq!(
        sorted_fields(&results, &["/case", "/status", "/message"]),
        expected
    );

    reproduce(&sandbox, "a").success();
    let output = printed(reproduce(&sandbox, "b").code(1));
    assert_has(
        output,
        "FAIL: the build log has \"stopped\", which it must not",
    );
    let output = printed(reproduce(&sandbox, "c").code(1));
    assert_has(output, "FAIL: the build log lacks \"careful\"");
}

#[test]
fn a_text_that_can_tell_no_drivers_apart_is_refused_at_its_line() {
    let sandbox = Sandbox::new();
    for (keys, error) in [
        (
            "log_has = ''",
            "a.cl:3: a text of the build log cannot be blank",
        ),
        (
            "log_lacks = [\"a\\nb\"]",
            "a.cl:3: a text of the build log cannot hold a line break",
        ),
        ("log_has = 3", "a.cl:3: give a string"),
        (
            "log_has = 'error 1'\nlog_lacks = 'error'",
            "a.cl:4: no log can have",
        ),
    ] {
        write_case(&sandbox, "a", keys);
        assert_has(sandbox.error_message(&["cases", "--check", "cases"]), error);
    }
}
