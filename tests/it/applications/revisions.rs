//! Tests which changes make a command another revision.

use super::exec;
use crate::support::*;

fn revision(sandbox: &Sandbox, flags: &[&str], command: &[&str]) -> String {
    exec(sandbox, misbehaving_driver(), flags, command)["revision"].to_string()
}

#[test]
fn a_revision_follows_the_files_that_a_command_names_or_declares_wherever_they_are() {
    let sandbox = Sandbox::new();
    let in_folder = |folder: &str| {
        let (kernels, script) = (format!("{folder}/kernels"), format!("{folder}/test.sh"));
        let option = format!("--data={folder}/data");
        revision(&sandbox, &["--input", &kernels], &["sh", &script, &option])
    };
    let files = ["kernels/deep/a.cl", "test.sh", "data"];
    for file in files {
        sandbox.write(&format!("here/{file}"), "# 1");
        sandbox.write(&format!("there/{file}"), "# 1");
    }
    sandbox.write("there/kernels/__pycache__/a.pyc", "");
    sandbox.write("there/kernels/.a.cl.swp", "");

    let mut last = in_folder("here");
    assert_eq!(last, in_folder("there"));
    for file in files {
        sandbox.write(&format!("here/{file}"), "# 2");
        let edited = in_folder("here");
        assert_ne!(edited, last, "{file}");
        last = edited;
    }
}

#[test]
fn a_file_that_the_command_writes_is_named_until_it_is_declared() {
    let sandbox = Sandbox::new();
    let command = ["sh", "-c", "echo $$ >> \"$0\"", "out.txt"];
    let flags = ["exec", "--name", "app", "--icd", misbehaving_driver(), "--"];
    assert_has(
        sandbox.stderr(&[flags.as_slice(), &command].concat()),
        "app has written to out.txt",
    );

    let declared = || revision(&sandbox, &["--output", "out.txt"], &command);
    assert_eq!(declared(), declared());
}

#[test]
fn a_missing_program_or_input_is_an_error() {
    let sandbox = Sandbox::new();
    assert_has(
        sandbox.error_message(&["exec", "--name", "a", "--", "./nope"]),
        "there is no program `./nope`",
    );
    assert_has(
        sandbox.error_message(&["exec", "--name", "a", "--input", "nope", "--", "true"]),
        "cannot read nope",
    );
}

#[test]
fn a_folder_that_the_command_names_draws_a_warning_until_it_is_declared() {
    let sandbox = Sandbox::new();
    sandbox.write("data/a", "");
    let stderr = |flags: &[&str]| {
        let start = ["exec", "--name", "app", "--icd", misbehaving_driver()];
        sandbox.stderr(&[&start, flags, &["--", "ls", "data"]].concat())
    };
    assert_has(stderr(&[]), "app names the folder data");
    assert!(!stderr(&["--input", "data/"]).contains("names the folder"));
}
