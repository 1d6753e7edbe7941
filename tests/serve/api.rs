//! Questions, grants and the log, as the page gets them.

use std::process::Child;

use super::Page;
use crate::support::{Outcome, Scratch, Served, assert_has, json};

const REMOVE: [&str; 4] = ["call", "file_remove", "--arg", "path=a"];

#[test]
fn a_server_with_no_page_open_is_nobody_to_ask() {
    let scratch = Scratch::new();
    let served = Served::start(&scratch, &[]);
    served.api("GET /api/grants").json();
    assert!(
        !scratch
            .try_write("a", &[])
            .fails(3, "nobody to ask")
            .stderr
            .contains("Waiting")
    );
}

#[test]
fn an_answer_names_an_offered_choice_once_and_cannot_state_a_grant() {
    let scratch = Scratch::new();
    scratch.configure("[gate]\nask = ['notify:user']");
    let served = Served::start(&scratch, &[]);
    let mut page = Page::open(&served);
    let run = scratch.nocturn(&["call", "notify", "--arg", "message=hello"]).spawn();
    let question = page.waiting(1).remove(0);
    assert_eq!(question["process"], run.id());

    page.post(&served.mcp, &question, json!({ "choice": "once" }))
        .fails(403, "mcp token");
    page.answer(&question, "wider-always").fails(422, "does not offer");
    for body in [
        json!({}),
        json!({ "choice": "yes" }),
        json!({ "choice": "always", "pattern": "net:*" }),
    ] {
        assert_eq!(page.post(&served.approver, &question, body).status, 422);
    }
    assert_eq!(
        page.post(&served.approver, &question, json!({ "choice": "y".repeat(2000) }))
            .status,
        413
    );
    assert_eq!(
        served
            .send_as(&served.approver, "POST /api/grants", &[], json!({ "pattern": "net:*" }))
            .status,
        405
    );

    assert_eq!(page.answer(&question, "once").status, 204);
    page.answer(&question, "always").fails(410, "answered already");
    Outcome::of(run).ok();
    assert_eq!(served.api("GET /api/grants").json(), json!([]));
}

#[test]
fn a_question_goes_to_the_page_and_the_terminal_and_leaves_one_when_the_other_answers() {
    let scratch = Scratch::new();
    let served = Served::start(&scratch, &[]);
    let mut page = Page::open(&served);
    let run = scratch.nocturn(&REMOVE).spawn();
    let question = page.waiting(1).remove(0);
    scratch
        .nocturn(&["approvals"])
        .in_terminal()
        .answer("n")
        .expect("Denied.");
    page.waiting(0);
    assert_eq!(page.answer(&question, "once").status, 410);
    Outcome::of(run).fails(3, "the user said no");
}

#[test]
fn a_question_is_denied_when_the_last_page_closes_or_the_server_is_killed() {
    for is_killed in [false, true] {
        let scratch = Scratch::new();
        let served = Served::start(&scratch, &[]);
        let mut page = Page::open(&served);
        let run = scratch.nocturn(&REMOVE).spawn();
        page.waiting(1);
        drop(page);
        let _still_running = Some(served).filter(|_| !is_killed);
        Outcome::of(run).fails(3, "nobody to ask");
    }
}

#[test]
fn revoking_takes_back_one_grant_and_not_its_namesakes() {
    let scratch = Scratch::new();
    scratch.write("notes/a", "");
    for flags in [&[][..], &["--for=plugin:p"], &["--mnt=notes"]] {
        scratch.run(&[&["grants", "add", "file:a"], flags].concat()).ok();
    }
    let served = Served::start(&scratch, &[]);
    let mut grants = served.api("GET /api/grants").json();
    let oldest = grants.as_array_mut().unwrap().pop().unwrap();
    assert_eq!(
        served
            .api(&format!("DELETE /api/grants/{}", oldest["id"].as_str().unwrap()))
            .status,
        204
    );
    assert_eq!(served.api("GET /api/grants").json(), grants);
    scratch.try_write("a", &[]).fails(3, "nobody to ask");
    scratch.try_write("a", &["--mnt=notes"]).ok();

    scratch.write("workspace/grants.json", "{ half");
    served.api("GET /api/grants").fails(500, "grants.json is damaged");
}

#[test]
fn the_log_is_newest_first_bounded_filtered_and_escaped() {
    let scratch = Scratch::new();
    let served = Served::start(&scratch, &[]);
    let log = |show: &str| served.api(&format!("GET /api/log?show={show}")).json();
    assert_eq!(log("all"), json!({ "entries": [], "damaged": 0 }));
    scratch.try_write("a\u{202e}b", &[]).fails(3, "nobody to ask");
    scratch.write(
        "workspace/audit.jsonl",
        scratch.read("workspace/audit.jsonl") + "{ half\n",
    );
    scratch.try_write("yes", &["--allow=file:yes"]).ok();
    scratch.js("for (let n = 0; n < 150; n++) nocturn.now()", &[]).ok();

    let all = log("all");
    let rulings = log("rulings");
    let denied = log("denied");
    assert_eq!(
        [&all, &rulings, &denied].map(|log| log["entries"].as_array().unwrap().len()),
        [100, 2, 1]
    );
    assert_eq!(
        (&all["entries"][0]["tool"], &rulings["entries"][0]["target"]),
        (&json!("code_run"), &json!("yes"))
    );
    assert_has(denied["entries"][0]["target"].as_str().unwrap(), r"a\u{202e}b");
    assert_eq!(denied["damaged"], 1);
}

fn write(scratch: &Scratch, path: &str) -> Child {
    let args = json!({ "path": path, "content": "x" }).to_string();
    scratch.nocturn(&["call", "file_write", &args]).spawn()
}

#[test]
fn an_always_that_cannot_be_stored_is_reported_as_the_denial_that_it_is() {
    let scratch = Scratch::new();
    let served = Served::start(&scratch, &[]);
    let mut page = Page::open(&served);
    let run = write(&scratch, "a");
    let question = page.waiting(1).remove(0);
    scratch.write("workspace/grants.json", "{ half");
    page.answer(&question, "always").fails(409, "grants.json is damaged");
    Outcome::of(run).fails(3, "grants.json is damaged");
}

#[test]
fn a_grant_lets_the_waiting_questions_that_it_covers_go_ahead_in_every_process() {
    let scratch = Scratch::new();
    let served = Served::start(&scratch, &[]);
    let mut page = Page::open(&served);
    let answered = write(&scratch, "out/a");
    let question = page.waiting(1).remove(0);
    let covered = write(&scratch, "out/b");
    let other = write(&scratch, "c");
    page.waiting(3);

    assert_eq!(page.answer(&question, "wider-always").status, 204);
    Outcome::of(answered).ok();
    Outcome::of(covered).ok();
    assert_eq!(page.waiting(1)[0]["target"], "c");

    scratch.run(&["grants", "add", "file:c"]).ok();
    Outcome::of(other).ok();
    page.waiting(0);
    let rulings = scratch.logged(&["target", "by"]);
    for ruling in ["out/b grant file:out/**", "c grant file:c"] {
        assert!(rulings.contains(&ruling.to_owned()), "{rulings:?}");
    }
}

/// The path in the API of the newest grant.
fn newest_grant(served: &Served) -> String {
    let grants = served.api("GET /api/grants").json();
    format!("/api/grants/{}", grants[0]["id"].as_str().unwrap())
}

#[test]
fn only_a_grant_that_the_server_has_just_revoked_is_put_back_and_only_once() {
    let scratch = Scratch::new();
    scratch.run(&["grants", "add", "file:a", "--expires=2h"]).ok();
    let served = Served::start(&scratch, &[]);
    let before = served.api("GET /api/grants").json();
    let grant = newest_grant(&served);
    let revoke = || assert_eq!(served.api(&format!("DELETE {grant}")).status, 204);
    let restore = || served.api(&format!("POST {grant}/restore"));

    revoke();
    revoke();
    scratch.try_write("a", &[]).fails(3, "nobody to ask");
    assert_eq!(restore().status, 204);
    assert_eq!(served.api("GET /api/grants").json(), before);
    scratch.try_write("a", &[]).ok();

    scratch.run(&["grants", "revoke", "file:a"]).ok();
    restore().fails(410, "has not just revoked it");
    revoke();
    restore().fails(410, "has not just revoked it");
    assert_eq!(served.api("GET /api/grants").json(), json!([]));
}

#[test]
fn a_grant_is_not_put_back_for_a_skill_that_has_been_replaced() {
    let scratch = Scratch::new();
    scratch.write("tidy/SKILL.md", "---\nname: tidy\ndescription: Tidies.\n---\n");
    let install = || scratch.run(&["skill", "install", "-y", "./tidy"]).ok();
    install();
    scratch.run(&["grants", "add", "file:a", "--for=skill:tidy"]).ok();
    let served = Served::start(&scratch, &[]);
    let grant = newest_grant(&served);
    assert_eq!(served.api(&format!("DELETE {grant}")).status, 204);
    scratch.run(&["skill", "remove", "-y", "tidy"]).ok();
    install();
    served.api(&format!("POST {grant}/restore")).fails(410, "replaced");
    assert_eq!(served.api("GET /api/grants").json(), json!([]));
}
