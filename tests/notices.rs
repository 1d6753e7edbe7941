//! Notifications and reminders.

use crate::support::{Outcome, Reply, Scratch, Server, assert_has, json};

const HOSTILE: &str = "-x $(touch ran) `touch ran`; \u{1b}[2J\nerror: forged";

/// Sets a reminder, and moves it into the past, so that no test has to wait for one.
fn set_overdue(scratch: &Scratch, message: &str) {
    let due = scratch
        .call(
            "remind",
            json!({ "when": "2999-01-01T01:00:00+01:00", "message": message }),
            &[],
        )
        .json();
    assert_eq!(due["fireAt"], "2999-01-01T00:00:00Z");
    scratch.write(
        "workspace/reminders.json",
        scratch.read("workspace/reminders.json").replace("2999-", "2001-"),
    );
}

#[test]
fn a_notification_goes_to_stderr_as_text() {
    let outcome = Scratch::new().call("notify", json!({ "message": HOSTILE, "title": "a\nb" }), &[]);
    assert_eq!(outcome.json(), json!({ "sent": true }));
    assert_eq!(
        outcome.stderr,
        "notification: a\\u{a}b: -x $(touch ran) `touch ran`; \\u{1b}[2J\n  error: forged\n"
    );
}

#[test]
fn a_command_gets_the_text_as_one_operand_in_its_environment_and_on_stdin() {
    let scratch = Scratch::new();
    let script = r#"printf '%s|%s|%s|' \"$1\" \"$NOCTURN_TITLE\" \"$NOCTURN_MASTER_PASSPHRASE\" > got; cat >> got"#;
    scratch.configure(&format!(
        "[notify]\ncommand = ['sh', '-c', \"{script}\", 'sh', '{{message}}']"
    ));
    let args = json!({ "message": HOSTILE, "title": "Done" }).to_string();
    scratch
        .nocturn(&["call", "notify", &args])
        .env("NOCTURN_MASTER_PASSPHRASE", "private")
        .run()
        .ok();
    let text = HOSTILE.replace('\u{1b}', "\\u{1b}");
    assert_eq!(scratch.read("got"), format!(" {text}|Done||{text}"));
    assert!(!scratch.path("ran").exists());
}

#[test]
fn a_command_that_would_splice_the_text_into_code_is_refused() {
    let scratch = Scratch::new();
    scratch.configure("[notify]\ncommand = ['sh', '-c', 'echo {message}']");
    scratch
        .run(&["tools"])
        .fails(2, "nocturn.toml:2: {title} and {message} must be whole arguments");
}

#[test]
fn a_webhook_gets_plain_text_with_a_title_header_or_json() {
    let scratch = Scratch::new();
    let server = Server::http(|_| Reply::ok(""));
    let args = json!({ "title": "é\r\nClick: x", "message": "Tea is ready" });
    for format in ["", "json = true"] {
        scratch.configure(&format!("[notify]\nwebhook = '{}'\n{format}", server.url("/topic")));
        scratch.call("notify", args.clone(), &[]).ok();
    }
    let [text, as_json] = &server.requests()[..] else {
        panic!("there should be two requests")
    };
    assert_eq!(
        (&*text.method, &*text.path, &*text.body),
        ("POST", "/topic", &b"Tea is ready"[..])
    );
    assert_eq!(
        (&*text.headers["title"], text.headers.get("click")),
        ("=?UTF-8?B?w6kNCkNsaWNrOiB4?=", None)
    );
    assert_eq!(as_json.body, args.to_string().as_bytes());
}

#[test]
fn a_failed_webhook_fails_the_call_without_showing_its_address() {
    let scratch = Scratch::new();
    let server = Server::http(|_| Reply::new(500, ""));
    scratch.configure(&format!("[notify]\nwebhook = '{}'", server.url("/private-topic")));
    assert!(
        !scratch
            .call("notify", json!({ "message": "x" }), &[])
            .fails(1, "500")
            .stderr
            .contains("private-topic")
    );
}

#[test]
fn a_flood_of_notifications_is_stopped() {
    let outcome = Scratch::new().js("for (;;) nocturn.call('notify', { message: 'again' })", &[]);
    assert_eq!(
        outcome
            .fails(4, "in a minute")
            .stderr
            .matches("notification: again")
            .count(),
        30
    );
}

#[test]
fn rules_can_deny_notifications_and_reminders() {
    let scratch = Scratch::new();
    scratch
        .call("notify", json!({ "message": "x" }), &["--deny=notify:*"])
        .fails(3, "--deny notify:");
    scratch
        .call(
            "remind",
            json!({ "when": "in 1h", "message": "x" }),
            &["--deny=remind:user"],
        )
        .fails(3, "remind");
    assert!(!scratch.path("workspace/reminders.json").exists());
}

#[test]
fn reminders_are_listed_soonest_first_until_they_are_cancelled() {
    let scratch = Scratch::new();
    let set = |when| {
        scratch
            .call("remind", json!({ "when": when, "message": when }), &[])
            .json()
    };
    let later = set("In 2 days");
    let sooner = set("in 1h 30m");
    let listed = scratch.call("remind_list", json!({}), &[]).json();
    assert_eq!(
        listed[0],
        json!({ "id": sooner["id"], "fireAt": sooner["fireAt"], "message": "in 1h 30m", "title": "" })
    );
    assert_eq!(listed[1]["id"], later["id"]);
    for cancelled in [true, false] {
        assert_eq!(
            scratch.call("remind_cancel", json!({ "id": sooner["id"] }), &[]).json()["cancelled"],
            cancelled
        );
    }
}

#[test]
fn a_time_that_is_past_or_has_no_offset_is_refused() {
    for (when, why) in [
        ("2001-01-01T00:00:00Z", "in the past"),
        ("2999-01-01T09:00", "offset"),
        ("in -5m", "not a time"),
    ] {
        Scratch::new()
            .call("remind", json!({ "when": when, "message": "x" }), &[])
            .fails(2, why);
    }
}

#[test]
fn a_due_reminder_is_delivered_by_exactly_one_of_many_processes() {
    let scratch = Scratch::new();
    set_overdue(&scratch, "stretch");
    let running: Vec<_> = (0..8).map(|_| scratch.nocturn(&["tools"]).spawn()).collect();
    let said: String = running.into_iter().map(|child| Outcome::of(child).stderr).collect();
    assert_eq!(said, "reminder: stretch\n");
    assert_eq!(scratch.call("remind_list", json!({}), &[]).ok(), "[]");
}

#[test]
fn a_running_process_delivers_a_reminder_when_it_falls_due() {
    let code = "nocturn.call('remind', { when: 'in 50ms', message: 'now' }); for (;;);";
    Scratch::new()
        .nocturn(&["run", "--timeout=10m", "-e", code])
        .in_terminal()
        .expect("reminder: now");
}

#[test]
fn a_reminder_that_cannot_be_sent_is_shown_and_kept() {
    let scratch = Scratch::new();
    scratch.configure("[notify]\ncommand = ['false']");
    set_overdue(&scratch, "stretch");
    assert_has(&scratch.run(&["tools"]).stderr, "waits for another try: stretch");
    let listed = scratch.call("remind_list", json!({}), &[]);
    assert_eq!(
        (&listed.json()[0]["message"], listed.stderr.as_str()),
        (&json!("stretch"), "")
    );
}

#[test]
fn a_damaged_reminders_file_is_named_and_kept() {
    let scratch = Scratch::new();
    scratch.write("workspace/reminders.json", "{ half");
    scratch
        .call("remind", json!({ "when": "in 1h", "message": "x" }), &[])
        .fails(1, "reminders.json is damaged");
    assert_eq!(scratch.js("print(1)", &[]).ok(), "1\n");
    assert_eq!(scratch.read("workspace/reminders.json"), "{ half");
}
