//! Tests the database's file on its own: copied after an exit, read-only, or made by the first release.
//! The histories here are invented.

use std::{
    fs::{self, Permissions},
    os::unix::fs::{MetadataExt, PermissionsExt},
    path::Path,
    process::Command,
};

use assert_cmd::assert::OutputAssertExt;
use serde_json::{Value, json};

use crate::{sample_runs::*, server::Server, support::*};

/// Returns a sandbox with a copy of the `.db` file, and of nothing beside it.
fn sandbox_with_copy(database: &Path) -> Sandbox {
    let copy = Sandbox::new();
    copy.write("clmatrix.db", fs::read(database).unwrap());
    copy
}

#[test]
fn after_each_command_the_file_alone_holds_everything() {
    let sandbox = Sandbox::new();
    sandbox.write_cases(&[("a", "crash_release")]);
    for runs in 1..=3 {
        sandbox.run_cases(misbehaving_driver(), &[]);
        assert_eq!(sandbox_with_copy(&sandbox.db()).exported_runs().len(), runs);
    }
    sandbox.stdout(&["ticket", "a", "--ticket", "1234"]);
    let stdout = sandbox_with_copy(&sandbox.db()).stdout(&["regressions", "--all"]);
    assert_has(stdout, "ticket 1234");
    assert!(!sandbox.path("clmatrix.db-wal").exists());
}

#[test]
fn the_file_holds_a_commands_writes_while_a_server_has_it_open() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    assert_eq!(server.get("/regressions").status, 200);

    sandbox.import(&three_versions());
    assert_eq!(sandbox_with_copy(&sandbox.db()).exported_runs().len(), 3);
}

#[test]
fn after_a_signal_to_the_server_the_file_alone_holds_everything() {
    for name in ["TERM", "INT"] {
        let sandbox = Sandbox::new();
        // A webhook's thread keeps the database open to the end. Passes give it nothing to post.
        let silent_hook = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        let webhook = format!("http://{}", silent_hook.local_addr().unwrap());
        let mut server = Server::start_with(&sandbox, &["--webhook", &webhook]);
        assert_eq!(
            server
                .upload(&sample_run("r1", 1, "570.1", "a:pass"))
                .status,
            200
        );
        send_signal(server.process.id(), name);
        assert!(server.process.wait().unwrap().success());
        assert_eq!(
            sandbox_with_copy(&sandbox.db()).stored_results().len(),
            1,
            "SIG{name}"
        );
    }
}

/// Prepares a call of clmatrix on `database`. Root gives up its right to ignore a file's mode.
fn unprivileged_command(database: &Path, args: &[&str]) -> Command {
    let is_root = fs::metadata(database).unwrap().uid() == 0;
    let mut command = Command::new("setpriv");
    if is_root {
        command.args(["--bounding-set=-dac_override", "--inh-caps=-dac_override"]);
    }
    command
        .arg(env!("CARGO_BIN_EXE_clmatrix"))
        .args(args)
        .env("CLMATRIX_DB", database);
    command
}

fn set_mode(path: &Path, mode: u32) {
    fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
}

fn error_message(mut command: Command) -> String {
    stderr_text(command.assert().code(2).get_output())
}

#[test]
fn a_read_only_backup_can_be_read_and_served_and_a_write_says_why_it_fails() {
    let sandbox = Sandbox::new();
    sandbox.import(&three_versions());
    let folder = sandbox.path("100% safe?#");
    let backup = folder.join("backup.db");
    fs::create_dir(&folder).unwrap();
    sandbox.stdout(&["backup", backup.to_str().unwrap()]);

    for (folder_mode, file_mode) in [(0o555, 0o444), (0o555, 0o644), (0o755, 0o444)] {
        set_mode(&backup, file_mode);
        set_mode(&folder, folder_mode);
        let export = unprivileged_command(&backup, &["export", "--format", "runs"])
            .assert()
            .success();
        assert_eq!(json_lines(export.get_output()), sandbox.exported_runs());
        for write_command in [&["ticket", "printf/b", "--known"][..], &["reference"]] {
            let error = error_message(unprivileged_command(&backup, write_command));
            assert_has(error, "its disk is read-only");
        }
        let serve = unprivileged_command(&backup, &["serve", "--listen", "127.0.0.1:0"]);
        let server = Server::spawn(&sandbox, serve, String::new());
        assert_has(server.get("/regressions").body, "broken by driver 575.1");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
}

#[test]
fn a_read_only_database_of_schema_1_is_read_whole_and_left_as_it_is() {
    let sandbox = Sandbox::new();
    let released = fs::read(project_file("tests/fixtures/0.1/curated/clmatrix.db")).unwrap();
    fs::write(sandbox.db(), &released).unwrap();
    let read_only = sandbox.write("kept/old.db", &released);
    set_mode(&read_only, 0o444);
    set_mode(&sandbox.path("kept"), 0o555);

    let export = unprivileged_command(&read_only, &["export", "--format", "runs"])
        .assert()
        .success();
    assert_eq!(json_lines(export.get_output()), sandbox.exported_runs());
    let error = error_message(unprivileged_command(&read_only, &["reference"]));
    assert_has(error, "its disk is read-only");
    assert_eq!(fs::read(&read_only).unwrap(), released);
}

#[test]
fn results_in_a_read_only_wal_file_are_read_or_named_but_never_ignored() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    assert_eq!(
        server
            .upload(&sample_run("r1", 1, "570.1", "a:pass"))
            .status,
        200
    );

    drop(server);
    let folder = sandbox.path("");
    for name in ["clmatrix.db", "clmatrix.db-wal", "clmatrix.db-shm"] {
        set_mode(&sandbox.path(name), 0o444);
    }
    set_mode(&folder, 0o555);
    let listed = unprivileged_command(&sandbox.db(), &["runs", "--json"])
        .assert()
        .success();
    let results = json_lines(listed.get_output());
    assert_eq!(sorted_fields(&results, &["/id"]), ["r1"]);

    set_mode(&folder, 0o755);
    fs::remove_file(sandbox.path("clmatrix.db-shm")).unwrap();
    set_mode(&folder, 0o555);
    let error = error_message(unprivileged_command(&sandbox.db(), &["runs"]));
    set_mode(&folder, 0o755);
    assert_has(error, "copy both files");
}

#[test]
fn a_curated_history_of_the_first_release_opens_whole_and_survives_export_and_import() {
    let fixture = |name: &str| project_file("tests/fixtures/0.1/curated").join(name);
    let released = |name: &str| json!(parse_json_lines(&fs::read(fixture(name)).unwrap()));
    let opened = sandbox_with_copy(&fixture("clmatrix.db"));
    let reimported = Sandbox::new();
    reimported.import(&opened.json(&["export", "--format", "runs", "--with-excluded"]));

    for sandbox in [&opened, &reimported] {
        for (file, command) in [
            ("runs.jsonl", &["export", "--format", "runs"][..]),
            ("regressions.jsonl", &["regressions", "--all", "--json"]),
            ("stacks.jsonl", &["stacks", "--json"]),
            ("list-of-runs.jsonl", &["runs", "--json"]),
        ] {
            assert_keeps_fields(&released(file), &Value::from(sandbox.json(command)));
        }
    }

    let from_documents = Sandbox::new();
    from_documents.stdout(&["import", fixture("runs.jsonl").to_str().unwrap()]);
    assert_keeps_fields(
        &released("runs.jsonl"),
        &json!(from_documents.exported_runs()),
    );
}
