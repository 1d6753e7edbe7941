//! A person at a terminal.

use super::{Stage, calls, runs, says, tally};
use crate::support::{Reply, Terminal, json, wait_for};

fn sit_down(stage: &Stage, flags: &[&str]) -> Terminal {
    let mut terminal = stage
        .nocturn(&[&["chat"], flags].concat())
        .typing_on_stdin()
        .in_terminal();
    terminal.expect("Ctrl-D ends").expect("> ");
    terminal
}

#[test]
fn a_line_can_be_edited_recalled_abandoned_or_pasted() {
    let stage = Stage::new([says("1st"), says("2nd"), says("3rd")]);
    let mut terminal = sit_down(&stage, &[]);
    terminal.press("ello\x01h\r").expect("1st").expect("> ");
    terminal
        .press("never")
        .expect("never")
        .press("\x03")
        .expect("\n")
        .expect("> ");
    terminal.press("\x1b[A again\r").expect("2nd").expect("> ");
    terminal
        .press("\x1b[200~two\rlines\x1b[201~\r")
        .expect("3rd")
        .expect("> ");
    terminal.press("\x04").finish().ok();
    assert_eq!(stage.told("user"), ["hello", "hello again", "two\nlines"]);
    sit_down(&stage, &["-c"]).press("/exit\r").finish().fails(0, "3rd");
}

#[test]
fn a_question_is_asked_in_place_and_an_answer_cannot_act_on_the_terminal() {
    let stage = Stage::new([calls("file_write", tally()), says("\x1b]0;title\x07")]);
    let mut terminal = sit_down(&stage, &[]);
    terminal
        .press("go\r")
        .expect("file_write")
        .answer("y")
        .expect(r"\u{1b}]0;title\u{7}")
        .expect("> ");
    assert_eq!(terminal.press("\x03").finish().status, 130);
    assert_eq!(stage.get("tally"), "x");
}

#[test]
fn ctrl_c_cancels_the_turn_wherever_it_is_and_the_chat_goes_on() {
    let stuck = runs("nocturn.now(); for (;;);");
    let stage = Stage::new([
        Reply::never(),
        stuck,
        calls("file_write", tally()),
        Reply::new(400, "bad"),
    ]);
    let mut terminal = sit_down(&stage, &["--timeout=1h"]);
    terminal.press("one\r");
    wait_for("the request", || stage.asked().pop());
    terminal.press("\x03").expect("Cancelled").expect("> ");
    wait_for("the connection to close", || {
        stage.server.requests()[0].abandoned.then_some(())
    });
    terminal
        .press("two\r")
        .expect("time_now")
        .press("\x03")
        .expect("Cancelled")
        .expect("> ");
    terminal
        .press("three\r")
        .expect("Allow?")
        .press("\x03")
        .expect("Cancelled")
        .expect("> ");
    terminal.press("four\r").expect("400 Bad Request").expect("> ");
    terminal
        .press("five\r")
        .expect("done")
        .expect("> ")
        .press("\x04")
        .finish()
        .ok();
    assert_eq!(
        stage.logged(&["outcome", "tool"]),
        ["ok time_now", "cancelled code_run", "cancelled file_write"]
    );
    assert_eq!(stage.told("tool").len(), 2);
}

#[test]
fn a_wake_takes_a_turn_while_the_prompt_waits() {
    let stage = Stage::new([
        calls("wake", json!({ "seconds": 1, "note": "look" })),
        says("later"),
        says("looked"),
    ]);
    let mut terminal = sit_down(&stage, &[]);
    terminal
        .press("go\r")
        .expect("later")
        .expect("looked")
        .expect("> ")
        .press("\x04")
        .finish()
        .ok();
}

#[test]
fn what_is_typed_during_a_turn_is_taken_a_line_at_a_time() {
    let stage = Stage::new([runs(
        "while (!(await nocturn.fs.stat('typed')).exists) await new Promise(go => setTimeout(go, 5))",
    )]);
    let mut terminal = sit_down(&stage, &[]);
    terminal
        .press("one\r")
        .expect("file_stat")
        .press("two\rthree\r\x04")
        .expect("three");
    stage.put("typed", "");
    terminal.finish().ok();
    assert_eq!(stage.told("user"), ["one", "two", "three"]);
}
