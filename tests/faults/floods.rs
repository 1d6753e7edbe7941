//! Scripts that catch every error and go on. A flood of output is in `workers`.

use std::fs;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use nocturn::{Answer, Question};

use super::{count, embedded, limited_scratch, report};
use crate::support::{Scratch, assert_has, json};

const LOG_SHARE: u64 = 32 << 20;

/// Runs `call` so many times, and prints how many failed and with what last message.
fn insist(times: usize, call: &str) -> String {
    format!(
        "let failed = 0, last; for (let n = 0; n < {times}; n++) try {{ {call} }} catch (e) {{ failed++; last = e.message }}
         print(failed, last)"
    )
}

fn logged_bytes(scratch: &Scratch) -> u64 {
    let entries = fs::read_dir(scratch.path("workspace")).unwrap().flatten();
    let logs = entries.filter(|entry| entry.path().extension().is_some_and(|end| end == "jsonl"));
    logs.map(|log| log.metadata().unwrap().len()).sum()
}

#[test]
fn a_script_that_floods_the_log_is_ended_before_it_displaces_anything() {
    let scratch = limited_scratch();
    scratch.run(&["call", "time_now"]).ok();
    // Each file of this move is a ruling of 21 KiB, so the bound is passed in the middle of one call.
    (0..2000).for_each(|n| drop(scratch.put(&format!("many/{n}"), "")));
    let args = json!({ "from": "many", "to": vec!["\u{1}".repeat(250); 14].join("/") });
    let code = format!("for (;;) try {{ nocturn.call('file_move', {args}) }} catch (e) {{ print(e.code) }}");
    assert_eq!(
        scratch
            .js(&code, &["--allow=file:*", "--timeout=10m"])
            .fails(4, "limit of 32")
            .stdout,
        "denied\n"
    );
    let logged = logged_bytes(&scratch);
    assert!((LOG_SHARE..LOG_SHARE + 50_000).contains(&logged), "{logged}");
    let oldest = (1..8)
        .rev()
        .find_map(|age| fs::read_to_string(scratch.path(&format!("workspace/audit.{age}.jsonl"))).ok());
    assert_has(oldest.unwrap().lines().next().unwrap(), "time_now");
    assert_has(
        scratch.read("workspace/audit.jsonl").lines().last().unwrap(),
        r#""code_run","outcome":"limit""#,
    );
    scratch.js("nocturn.now()", &[]).ok();
    report(format!(
        "a flood of the log: ended at {logged} bytes, with the line before it kept"
    ));
}

#[test]
fn honest_heavy_use_is_left_alone_and_logged_whole() {
    let scratch = limited_scratch();
    let calls = count(1000, 100_000);
    let writes = count(100, 10_000);
    let code = format!(
        "for (let n = 0; n < {calls}; n++) nocturn.now();
         for (let n = 0; n < {writes}; n++) await nocturn.fs.writeFile(`out/report-${{n}}.md`, 'x');"
    );
    scratch.js(&code, &["--allow=file:out/**", "--timeout=30m"]).ok();
    assert_eq!(scratch.run(&["log"]).ok().lines().count(), calls + 2 * writes + 1);
    report(format!(
        "one run of {calls} calls and {writes} writes: all logged, in {} bytes",
        logged_bytes(&scratch)
    ));
}

#[test]
fn ten_noes_in_a_row_end_a_runs_questions_but_not_what_rules_allow() {
    embedded(async |scratch| {
        let asked = Arc::new(AtomicUsize::new(0));
        let times = count(100, 10_000);
        let tally = asked.clone();
        let approver = move |question: Question| {
            tally.fetch_add(1, Ordering::Relaxed);
            std::future::ready(if question.target() == "9" {
                Answer::Once
            } else {
                Answer::Deny
            })
        };
        let builder = scratch.builder().timeout(std::time::Duration::from_secs(600));
        let workspace = builder.allow("file:free").approver(approver).open().unwrap();
        let code = insist(times, "await nocturn.fs.writeFile(`${n}`, '')") + "; await nocturn.fs.writeFile('free', '')";
        for run in 1..=2 {
            let printed = workspace.run_script(&code).await.unwrap();
            assert!(
                printed.starts_with(&format!("{} ", times - 1)) && printed.contains("10 times in a row"),
                "{printed}"
            );
            // Nine noes, the yes that starts the count again, and ten more.
            assert_eq!(asked.load(Ordering::Relaxed), 20 * run);
        }
        report(format!(
            "a flood of {times} questions: 10 were asked after the last yes"
        ));
    });
}

#[test]
fn a_flood_of_notifications_gets_thirty_through_in_a_minute() {
    let times = count(100, 10_000);
    let start = std::time::Instant::now();
    let outcome = limited_scratch().js(&insist(times, "nocturn.notify('again')"), &["--timeout=10m"]);
    let sent = outcome.stderr.matches("notification: again").count();
    assert_has(&outcome.ok(), "in a minute");
    assert!(
        (30..=30 * (1 + start.elapsed().as_secs() as usize / 60)).contains(&sent),
        "{sent}"
    );
    report(format!("a flood of {times} notifications: {sent} were sent"));
}

#[test]
fn a_flood_of_reminders_stops_at_five_hundred() {
    let scratch = limited_scratch();
    let times = count(20, 1000);
    // The short form starts near the bound.
    let waiting = (0..count(490, 0))
        .map(|n| json!({ "id": n.to_string(), "due": "2999-01-01T00:00:00Z", "title": "", "message": "a" }));
    scratch.write(
        "workspace/reminders.json",
        json!({ "version": 1, "reminders": Vec::from_iter(waiting) }).to_string(),
    );
    assert_has(
        &scratch
            .js(
                &insist(times, "nocturn.remind('in 9 days', 'again')"),
                &["--timeout=10m"],
            )
            .ok(),
        "cancel some",
    );
    assert_eq!(
        scratch.run(&["call", "remind_list"]).json().as_array().unwrap().len(),
        500
    );
    report(format!("a flood of {times} reminders: 500 were kept"));
}
