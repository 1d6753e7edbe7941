//! `wake`

use super::{Stage, calls, runs, says};
use crate::support::{assert_has, json};

#[test]
fn it_exists_only_in_a_chat() {
    let stage = Stage::new([]);
    stage
        .call("wake", json!({ "seconds": 1, "note": "" }), &[])
        .fails(2, "there is no tool `wake`");
    stage.run(&["chat", "-p", "hi"]).ok();
    assert!(stage.offered().contains(&"wake".to_owned()));
}

#[test]
fn a_wake_outlasts_its_process_and_falls_due_once() {
    let stage = Stage::new([
        calls("wake", json!({ "seconds": -5, "note": "the oven" })),
        says("later"),
        says("awake"),
    ]);
    assert_eq!(
        stage.run(&["chat", "-p", "go"]).fails(0, "A wake is set for").stdout,
        "later\n"
    );
    assert_eq!(stage.told("tool"), [r#"{"wakeInSeconds":1}"#]);
    assert_eq!(stage.run(&["chat", "-c", "--wait"]).ok(), "awake\n");
    assert_has(&stage.told("user")[1], "not the user.] the oven");
    assert_eq!(stage.run(&["chat", "-c", "--wait"]).ok(), "");
}

#[test]
fn the_delay_the_note_and_the_number_pending_are_bounded() {
    let script = "for (const note of ['n'.repeat(5000), ...'123456789'])
        try { print(nocturn.wake(1e30, note).wakeInSeconds) } catch (error) { print(error.code) }";
    let stage = Stage::new([runs(script)]);
    stage.run(&["chat", "-p", "go"]).ok();
    assert_eq!(
        stage.told("tool"),
        [format!("too_large\n{}too_large\n", "3600\n".repeat(8))]
    );
}
