//! Tests that a ticket stays with its fault, and that nothing typed is lost.

use crate::{
    sample_runs::*,
    server::{Reply, Server},
    support::*,
};

fn server_with_two_bad_versions() -> (Sandbox, Server) {
    Server::with_runs(&[
        sample_run("r1", 1, "550.1", "k/a:pass"),
        sample_run("r2", 2, "560.1", "k/a:fail"),
        sample_run("r3", 3, "570.1", "k/a:fail"),
    ])
}

fn open_tickets(server: &Server) -> Vec<String> {
    let faults = server.get("/api/v1/regressions?state=open").json();
    sorted_fields(faults.as_array().unwrap(), &["/mark/ticket"])
}

fn seen_in(page: &Reply) -> String {
    page.find_all(r#"name="seen" value="([^"]*)"#).remove(0)
}

fn save(server: &Server, cookie: &str, fields: &[(&str, &str)]) -> Reply {
    let fields = [&[("run", "2"), ("case", "k/a")], fields].concat();
    server.post_form("/marks", &fields, cookie)
}

#[test]
fn a_ticket_stays_with_the_open_fault_whatever_runs_come_and_go() {
    let (sandbox, server) = server_with_two_bad_versions();
    sandbox.stdout(&["ticket", "k/a", "--driver", "560.1", "--ticket", "1"]);
    sandbox.stdout(&["ticket", "k/a", "--driver", "570.1", "--ticket", "2"]);
    sandbox.stdout(&["runs", "exclude", "r3"]);
    assert_eq!(open_tickets(&server), ["2"]);

    sandbox.stdout(&["runs", "restore", "r3"]);
    sandbox.stdout(&["ticket", "k/a", "--driver", "560.1", "--ticket", "3"]);
    for day in 4..10 {
        server.upload(&sample_run(&format!("r{day}"), day, "570.1", "k/a:fail"));
    }
    server.upload(&sample_run("stray", 10, "560.1", "k/a:pass"));
    assert_eq!(open_tickets(&server), ["3"]);
}

#[test]
fn a_promise_is_read_as_people_write_it_or_the_form_says_that_it_is_not() {
    let (_sandbox, server) = server_with_two_bad_versions();
    let cookie = server.sign_in();
    let page_after = |promised: &str| {
        assert_eq!(
            save(&server, &cookie, &[("promised", promised)]).status,
            303
        );
        server
            .send("GET", "/runs/2/k/a", &[("cookie", &cookie)], b"")
            .text()
    };
    for promised in ["570.1", "NVIDIA 570.1", "R570", "driver 570.1", "v570"] {
        assert_has(page_after(promised), "promised, and still failing in 570.1");
    }
    assert_has(
        page_after("next spring"),
        "cannot be compared with versions such as 570.1",
    );
}

#[test]
fn the_second_of_two_editors_sees_both_texts() {
    let (_sandbox, server) = server_with_two_bad_versions();
    let cookie = server.sign_in();
    let seen = seen_in(&server.send("GET", "/runs/2/k/a", &[("cookie", &cookie)], b""));
    assert_eq!(
        save(&server, &cookie, &[("seen", &seen), ("ticket", "first")]).status,
        303
    );

    let conflict = save(&server, &cookie, &[("seen", &seen), ("ticket", "second")]);
    assert_eq!(conflict.status, 409);
    assert_has(&conflict.body, "<dd>first</dd>");
    assert_has(&conflict.body, "value=\"second\"");
    assert_eq!(open_tickets(&server), ["first"]);

    save(
        &server,
        &cookie,
        &[("seen", &seen_in(&conflict)), ("ticket", "second")],
    );
    assert_eq!(open_tickets(&server), ["second"]);
}

#[test]
fn a_note_that_is_too_long_comes_back_whole() {
    let (_sandbox, server) = server_with_two_bad_versions();
    let note = "long ".repeat(5000);
    let reply = save(
        &server,
        &server.sign_in(),
        &[("seen", "none"), ("note", &note)],
    );
    assert_eq!(reply.status, 400);
    assert_has(&reply.body, &note);
    assert_has(&reply.body, "Not saved yet");
}

#[test]
fn a_ticket_on_any_case_of_a_group_shows_without_opening_it() {
    let mut bad = sample_run("r2", 2, "560.1", "k/a:fail k/b:fail");
    for index in 0..2 {
        bad["results"][index]["message"] = "one cause".into();
    }
    let (sandbox, server) =
        Server::with_runs(&[sample_run("r1", 1, "550.1", "k/a:pass k/b:pass"), bad]);
    sandbox.stdout(&["ticket", "k/b", "--ticket", "4711"]);
    assert_has(
        server.get("/regressions").text(),
        "k/b ticket 4711 2 cases began to fail alike",
    );
}

#[test]
fn two_tickets_outlast_an_edit_while_their_faults_are_one() {
    let (sandbox, server) = server_with_two_bad_versions();
    sandbox.import(&[sample_run("middle", 4, "565.1", "k/a:pass")]);
    sandbox.stdout(&["ticket", "k/a", "--driver", "560.1", "--ticket", "old"]);
    sandbox.stdout(&["ticket", "k/a", "--driver", "570.1", "--ticket", "new"]);
    sandbox.stdout(&["runs", "exclude", "middle"]);
    sandbox.stdout(&["ticket", "k/a", "--driver", "560.1", "--note", "edited"]);
    sandbox.stdout(&["runs", "restore", "middle"]);

    let faults = server.get("/api/v1/regressions").json();
    let marks = sorted_fields(faults.as_array().unwrap(), &["/mark/ticket", "/mark/note"]);
    assert_eq!(marks, ["new edited", "old null"]);
}
