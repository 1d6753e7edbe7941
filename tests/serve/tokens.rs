//! The two tokens: how long they last, and where they do not appear.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use super::Page;
use crate::support::{Scratch, Served, Value, json, wait_for};

const FILE: &str = "workspace/tokens.json";

#[test]
fn tokens_outlast_a_restart_and_are_in_one_private_file_and_no_log() {
    let scratch = Scratch::new();
    let mut first = Served::start(&scratch, &[]);
    assert_eq!(first.stop(), Some(0));
    let second = Served::start(&scratch, &[]);
    assert_eq!((&first.mcp, &first.approver), (&second.mcp, &second.approver));
    assert_eq!(second.api("GET /api/grants").json(), json!([]));
    second
        .send_as(&first.mcp, "GET /api/grants", &[], Value::Null)
        .fails(403, "mcp token");
    assert!(!(first.said() + &second.said()).contains("nocturn_"));
    assert_eq!(
        scratch.path(FILE).metadata().unwrap().permissions().mode() & 0o777,
        0o600
    );
    assert_eq!(scratch.run(&["serve", "token", "mcp", "--json"]).json(), first.mcp);
    assert_ne!(
        scratch.run(&["serve", "token", "mcp", "-w", "other"]).ok().trim(),
        first.mcp
    );
}

#[test]
fn a_terminal_is_shown_a_link_that_signs_in() {
    let scratch = Scratch::new();
    let token = scratch.run(&["serve", "token", "approver"]).ok();
    let mut terminal = scratch.nocturn(&["serve", "--listen=127.0.0.1:0"]).in_terminal();
    terminal
        .expect(&format!("/#token={}", token.trim()))
        .expect("serve token mcp");
    assert_eq!(terminal.press("\x03").finish().status, 130);
}

#[test]
fn renewing_one_token_shuts_out_its_holders_at_once_and_leaves_the_other() {
    let scratch = Scratch::new();
    let served = Served::start(&scratch, &[]);
    let mut page = Page::open(&served);
    page.waiting(0);
    let new = scratch.run(&["serve", "token", "approver", "--renew"]).ok();
    served.api("GET /api/grants").fails(401, "renewed");
    assert_eq!(
        served.send_as(new.trim(), "GET /api/grants", &[], Value::Null).status,
        200
    );
    assert_eq!(scratch.run(&["serve", "token", "mcp"]).ok().trim(), served.mcp);
    // The stream that was already open is told of no further question.
    scratch.try_write("a", &[]).fails(3, "nobody to ask");
    assert_eq!(page.stream.event(), None);
    wait_for("it to detach", || {
        scratch
            .path("workspace/approvers")
            .read_dir()
            .unwrap()
            .next()
            .is_none()
            .then_some(())
    });
}

#[test]
fn a_file_that_is_damaged_or_exposed_lets_nobody_in_and_is_kept() {
    let scratch = Scratch::new();
    let served = Served::start(&scratch, &[]);
    let sound = scratch.read(FILE);
    let mcp = &served.mcp;
    for (content, mode, words) in [
        (sound.replace(&served.approver, ""), 0o600, "`approver` is not a token"),
        (sound.replace(&served.approver, mcp), 0o600, "`approver` is not a token"),
        (sound.replace('}', ""), 0o600, "tokens.json is damaged"),
        (
            sound.replace("\"version\": 2", "\"version\": 3"),
            0o600,
            "upgrade nocturn",
        ),
        (sound.clone(), 0o640, "other users can get at it"),
    ] {
        fs::set_permissions(scratch.write(FILE, &content), Permissions::from_mode(mode)).unwrap();
        for token in ["", mcp, &served.approver] {
            served
                .send_as(token, "GET /api/grants", &[], Value::Null)
                .fails(500, "the tokens are unusable");
        }
        for command in [
            &["serve", "--listen=127.0.0.1:0"][..],
            &["serve", "token", "mcp", "--renew"],
        ] {
            assert!(!scratch.run(command).fails(1, words).stderr.contains(mcp));
        }
        assert_eq!(scratch.read(FILE), content);
    }
    let resaved = scratch.write(FILE, format!("\u{feff}{}\r\n", sound.replace('\n', "\r\n")));
    fs::set_permissions(&resaved, Permissions::from_mode(0o600)).unwrap();
    assert_eq!(served.api("GET /api/grants").status, 200);
    fs::remove_file(resaved).unwrap();
    assert_eq!(served.api("GET /api/grants").status, 401);
}
