//! Runs the examples of each page, and compares what they print with what the page shows.

use std::{env, fs, ops::Range, path::Path, process::Command};

use similar::TextDiff;

use super::{
    history, output,
    page::{Block, Page},
};
use crate::support::{POCL, Sandbox, lab, lab_driver};

/// The output that stands right under a history is that of this command.
const HISTORY_COMMAND: &str = "clmatrix regressions --all";

/// The shell prints this character after each step, so that the steps' outputs can be told apart.
const END_OF_STEP: char = '\u{1e}';

#[test]
fn the_examples_run() {
    check_pages("example");
}

#[test]
#[ignore = "downloads drivers, and takes minutes"]
fn slow_the_examples_with_several_driver_versions_run() {
    // A download would add its messages to the output.
    for release in ["pocl@6.0", "pocl@7.1"] {
        lab_driver(release);
    }
    check_pages("lab");
}

/// Checks each page that has commands for these drivers, and reports all problems at once.
fn check_pages(drivers: &str) {
    let mut pages = Page::all();
    pages.retain(|page| page.text.contains(&format!("```sh {drivers}\n")));
    assert!(!pages.is_empty());

    let problems: Vec<String> = pages
        .iter()
        .flat_map(|page| check_page(page, drivers))
        .collect();
    assert!(
        problems.is_empty(),
        "\n{}\nIf the new output is right, run this test with UPDATE_DOCS=1 to write it into the pages.",
        problems.join("\n")
    );
}

fn check_page(page: &Page, drivers: &str) -> Vec<String> {
    let steps = steps(page, drivers);
    let outputs = match run(&steps, drivers) {
        Ok(outputs) => outputs,
        Err(failure) => return vec![format!("{}: {failure}", page.path.display())],
    };

    let mut problems = Vec::new();
    let mut updated_text = page.text.clone();
    // Going backwards keeps the spans of the earlier steps valid while the text changes.
    for (step, printed) in steps.iter().zip(&outputs).rev() {
        let Some(span) = &step.shown else { continue };
        let shown = &page.text[span.clone()];
        if output::agrees(shown, printed) {
            continue;
        }

        let corrected = output::corrected(shown, printed);
        let diff = TextDiff::from_lines(shown, corrected.as_str());
        problems.push(format!(
            "{}: the page shows other output than is printed\n{}",
            page.location(span.start),
            diff.unified_diff().header("shown", "printed")
        ));
        updated_text.replace_range(span.clone(), &corrected);
    }

    if env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&page.path, updated_text).unwrap();
        return Vec::new();
    }
    problems.reverse();
    problems
}

/// One block of a page, as shell commands.
struct Step {
    script: String,
    /// The place in the page of the output that is shown for it, if any is.
    shown: Option<Range<usize>>,
}

impl Step {
    fn new(script: String) -> Self {
        Self {
            script,
            shown: None,
        }
    }
}

fn steps(page: &Page, page_drivers: &str) -> Vec<Step> {
    let mut steps = Vec::new();
    let mut pending_history = None;
    for block in page.blocks() {
        match block {
            Block::File { name, contents } => steps.push(Step::new(save_file(name, contents))),
            Block::History { table } => {
                let unused = pending_history.replace(table);
                assert_eq!(unused, None, "nothing is said of this history");
            }
            Block::Commands { drivers, script } => {
                assert_eq!(drivers, page_drivers, "a page has one kind of example");
                let script = match pending_history.take() {
                    Some(table) => on_history(table, script),
                    None => script.to_owned(),
                };
                steps.push(Step::new(script));
            }
            Block::Output { span } => {
                if let Some(table) = pending_history.take() {
                    steps.push(Step::new(on_history(table, HISTORY_COMMAND)));
                }
                let step = steps.last_mut().expect("an output follows a command");
                assert_eq!(step.shown.replace(span), None, "a command has one output");
            }
        }
    }
    assert_eq!(pending_history, None, "nothing is said of this history");
    steps
}

fn save_file(name: &str, contents: &str) -> String {
    format!("mkdir -p \"$(dirname {name})\"\ncat > {name} <<'END'\n{contents}END\n")
}

/// Wraps a script so that it runs on a new database, which holds only the table's history.
fn on_history(table: &str, script: &str) -> String {
    let save = save_file("history.jsonl", &history::run_documents(table));
    format!(
        "(
export CLMATRIX_DB=$(mktemp -d -p .)/history.db
{save}
messages=$(clmatrix import history.jsonl 2>&1) || {{ echo \"$messages\"; exit 1; }}
{script}
)"
    )
}

/// Runs the steps in one shell. Returns what each printed, or a description of the one that failed.
fn run(steps: &[Step], drivers: &str) -> Result<Vec<String>, String> {
    let mut script = String::from("exec 2>&1\n");
    for step in steps {
        script += &format!("{}\nprintf {END_OF_STEP}\n", step.script);
    }

    let sandbox = Sandbox::new();
    let mut shell = shell(&sandbox);
    if drivers == "lab" {
        shell.env("CLMATRIX_DRIVERS", lab());
    }
    let finished = shell.arg("-c").arg(script).output().unwrap();
    let printed = String::from_utf8_lossy(&finished.stdout);
    let outputs: Vec<String> = printed.split(END_OF_STEP).map(String::from).collect();
    if finished.status.success() {
        return Ok(outputs);
    }

    let failed = outputs.len() - 1;
    Err(format!(
        "this example ended with {}:\n{}\nIt printed:\n{}",
        finished.status, steps[failed].script, outputs[failed]
    ))
}

/// Returns a shell that stops at the first error, with clmatrix and Debian's PoCL installed.
fn shell(sandbox: &Sandbox) -> Command {
    let binary_folder = Path::new(env!("CARGO_BIN_EXE_clmatrix")).parent().unwrap();
    let search_path = format!("{}:{}", binary_folder.display(), env::var("PATH").unwrap());
    sandbox.write("vendors/pocl.icd", POCL);

    let mut shell = Command::new("bash");
    shell
        .args(["-euo", "pipefail"])
        .current_dir(sandbox.path(""))
        .env("PATH", search_path)
        .env("CLMATRIX_DB", sandbox.db())
        .env("CLMATRIX_DRIVERS", sandbox.path("drivers"))
        .env("CLMATRIX_MACHINE", "bench-1")
        .env("OCL_ICD_VENDORS", sandbox.path("vendors"))
        .env_remove("CLMATRIX_SERVER");
    shell
}
