//! `nocturn approvals`: the questions of runs that have no terminal, answered in another.

use std::process::Child;

use crate::support::{Outcome, Scratch, Terminal, assert_has, json};

const NEITHER: &str = "neither `nocturn approvals` nor the page of `nocturn serve`";

fn attach(scratch: &Scratch, flags: &[&str]) -> Terminal {
    let mut terminal = scratch
        .nocturn(&[&["approvals"], flags].concat())
        .env("NO_COLOR", "1")
        .in_terminal();
    terminal.expect("Waiting for questions");
    terminal
}

fn write(scratch: &Scratch, path: &str, flags: &[&str]) -> Child {
    let args = json!({ "path": path, "content": "x" }).to_string();
    scratch
        .nocturn(&[&["call", "file_write", &args], flags].concat())
        .spawn()
}

#[test]
fn a_run_with_no_terminal_is_answered_in_another() {
    let scratch = Scratch::new();
    let mut terminal = attach(&scratch, &[]);
    let run = write(&scratch, "out/a", &[]);
    terminal.expect("direct wants file_write to change out/a under mnt");
    terminal
        .expect(&format!("allow file:out/a until process {} ends", run.id()))
        .answer("n")
        .expect("Denied.");
    Outcome::of(run)
        .fails(3, "the user said no")
        .fails(3, "Waiting for approval: direct wants file_write");

    let run = write(&scratch, "out/a", &[]);
    terminal.answer("a+").expect("Allowed.");
    Outcome::of(run).ok();
    assert_eq!(terminal.press("\x03").finish().status, 130);
    scratch.try_write("out/b", &[]).ok();
    let rulings = [
        "deny approver",
        "allow approver, granting file:out/**",
        "allow grant file:out/**",
    ];
    assert_eq!(scratch.logged(&["ruling", "by"]), rulings);
    assert_eq!(scratch.path("workspace/approvers").read_dir().unwrap().count(), 0);
}

#[test]
fn a_yes_for_the_process_holds_in_the_one_that_asked_and_no_other() {
    let scratch = Scratch::new();
    let mut terminal = attach(&scratch, &[]);
    for _ in 0..2 {
        let code = "for (const n of '123') await nocturn.fs.writeFile('a', n)";
        let run = scratch.nocturn(&["run", "-e", code]).spawn();
        terminal.answer("p");
        Outcome::of(run).ok();
    }
    assert_eq!(scratch.run(&["grants", "list", "--json"]).json(), json!([]));
}

#[test]
fn with_nothing_attached_to_its_own_workspace_a_run_is_denied_and_told_of_both_ways() {
    let scratch = Scratch::new();
    let _elsewhere = attach(&scratch, &["-w", "other"]);
    scratch.try_write("a", &[]).fails(3, NEITHER);
    assert!(!scratch.path("workspace/approvers").exists());
}

#[test]
fn a_run_with_a_terminal_asks_there() {
    let scratch = Scratch::new();
    let mut terminal = attach(&scratch, &[]);
    scratch
        .nocturn(&["call", "file_remove", "--arg", "path=a"])
        .in_terminal()
        .answer("n")
        .finish()
        .fails(3, "said no");
    assert!(!terminal.press("\x03").finish().stderr.contains("Allow?"));
}

#[test]
fn an_always_that_cannot_be_stored_is_not_shown_as_allowed() {
    let scratch = Scratch::new();
    let mut terminal = attach(&scratch, &[]);
    let run = write(&scratch, "a", &[]);
    terminal.expect("wants file_write");
    scratch.write("workspace/grants.json", "{ half");
    terminal
        .answer("a")
        .expect("That did not go as you answered: file_write may not change a")
        .expect("grants.json is damaged");
    Outcome::of(run).fails(3, "grants.json is damaged");
}

#[test]
fn a_question_in_a_runs_own_terminal_is_withdrawn_when_a_grant_covers_it() {
    let scratch = Scratch::new();
    let mut terminal = scratch
        .nocturn(&["call", "file_write", "--arg=path=a", "--arg=content=x"])
        .in_terminal();
    terminal.expect("Allow?");
    scratch.run(&["grants", "add", "file:a"]).ok();
    terminal.expect("a grant now covers this").finish().ok();
    assert_eq!(scratch.get("a"), "x");
}

#[test]
fn it_does_not_attach_without_a_terminal() {
    let scratch = Scratch::new();
    scratch
        .nocturn(&["approvals", "-y"])
        .stdin("y\n")
        .run()
        .fails(2, "there is no terminal");
}

#[test]
fn the_first_answer_wins_and_the_others_see_the_question_withdrawn() {
    let scratch = Scratch::new();
    let mut early = attach(&scratch, &[]);
    let run = write(&scratch, "a", &[]);
    early.expect("Allow?");
    attach(&scratch, &[]).answer("y").expect("Allowed.");
    early.expect("Withdrawn");
    Outcome::of(run).ok();
}

#[test]
fn a_killed_run_takes_its_question_along_and_keys_meant_for_it_do_not_answer_the_next() {
    let scratch = Scratch::new();
    let mut terminal = attach(&scratch, &[]);
    let mut killed = write(&scratch, "first", &[]);
    terminal.expect("Allow?").press("yes").expect("yes");
    let next = write(&scratch, "second", &[]);
    killed.kill().and_then(|()| killed.wait()).unwrap();
    terminal.expect("Withdrawn").expect("change second").answer("");
    Outcome::of(next).fails(3, "the user said no");
}

#[test]
fn a_killed_approver_denies_what_it_held_and_its_socket_misleads_nobody() {
    let scratch = Scratch::new();
    let mut terminal = attach(&scratch, &[]);
    let run = write(&scratch, "a", &[]);
    terminal.expect("Allow?");
    drop(terminal);
    Outcome::of(run).fails(3, NEITHER);
    let sockets = || scratch.path("workspace/approvers").read_dir().unwrap().count();
    assert_eq!(sockets(), 1);
    assert!(!scratch.try_write("a", &[]).fails(3, NEITHER).stderr.contains("Waiting"));
    let _next = attach(&scratch, &[]);
    assert_eq!(sockets(), 1);
}

#[test]
fn a_workspace_may_lie_deeper_than_a_sockets_address_reaches() {
    let scratch = Scratch::new();
    let deep = ["a long way down ü"; 30].join("/");
    let mut terminal = attach(&scratch, &["-w", &deep]);
    let run = write(&scratch, "a", &["-w", &deep]);
    terminal.answer("y");
    Outcome::of(run).ok();
    assert_eq!(scratch.read(&format!("{deep}/mnt/a")), "x");
}

#[test]
fn a_guests_control_characters_reach_neither_screen() {
    let scratch = Scratch::new();
    let mut terminal = attach(&scratch, &[]);
    let run = write(&scratch, "a\x1b[2K\r\u{202e}\nb/c", &[]);
    terminal.answer("n");
    let screens = Outcome::of(run).stderr + &terminal.press("\x03").finish().stderr;
    assert!(
        !screens.contains(['\x1b', '\r', '\u{202e}']) && !screens.contains("\nb/c"),
        "{screens:?}"
    );
    assert_has(&screens, "202e");
}

#[test]
fn the_sockets_cannot_be_mounted_for_a_guest_even_when_they_are_kept_elsewhere() {
    let scratch = Scratch::new();
    scratch.write("shared/sockets/.keep", "");
    std::os::unix::fs::symlink(scratch.path("shared/sockets"), scratch.path("workspace/approvers")).unwrap();
    scratch
        .run(&["call", "file_list", "--mnt", "shared"])
        .fails(2, "the workspace's own files");
}
