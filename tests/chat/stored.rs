//! Chats on disk: listing, resuming, and what a crash leaves.

use super::{Stage, call, says, streams, tally};
use crate::support::{Reply, assert_has, json, wait_for};

#[test]
fn a_chat_is_listed_and_resumed_by_the_start_of_its_id() {
    let stage = Stage::new([says("1"), says("2")]);
    let first = stage.run(&["chat", "-p", "one\nmore", "--json"]).json()["chat"]
        .as_str()
        .unwrap()
        .to_owned();
    stage.run(&["chat", "-p", "two"]).ok();
    assert_has(&stage.run(&["chat", "--list"]).ok(), &first);
    stage
        .run(&["chat", "--resume", first.split_at(8).0, "-p", "three"])
        .ok();
    stage.run(&["chat", "--continue", "-p", "four"]).ok();
    assert_eq!(stage.told("user"), ["one\nmore", "three", "four"]);
    assert_eq!(stage.told("assistant"), ["1", "done"]);
    let listed = stage.run(&["chat", "--list", "--json"]).json();
    assert_eq!([&listed[0]["title"], &listed[1]["title"]], ["one", "two"]);
    stage
        .run(&["chat", "--resume", "../nocturn", "-p", "x"])
        .fails(2, "no chat has an id");
    stage
        .run(&["chat", "--resume", "", "-p", "x"])
        .fails(2, "several chats");
}

#[test]
fn a_chat_that_was_killed_in_a_call_resumes_without_running_anything_again() {
    let stuck = json!({ "source": "await nocturn.fs.writeFile('running', ''); for (;;);" });
    let deltas = [
        call(0, "file_write", tally()),
        call(1, "code_run", stuck),
        call(2, "file_write", tally()),
    ];
    let stage = Stage::new([streams(&deltas, "tool_calls")]);
    let mut chat = stage
        .nocturn(&["chat", "-p", "go", "--allow=file:*", "--timeout=1h"])
        .spawn();
    wait_for("the script", || stage.mnt("running").exists().then_some(()));
    stage
        .run(&["chat", "-c", "-p", "me too"])
        .fails(1, "another process has this chat open");
    chat.kill().and_then(|()| chat.wait()).unwrap();
    stage.write(&stage.file(), stage.read(&stage.file()) + r#"{"message":{"ro"#);
    for _ in 0..2 {
        stage.run(&["chat", "-c", "-p", "and now?", "--allow=file:*"]).ok();
    }
    let results = stage.told("tool");
    assert!(
        results.len() == 3 && results[1].contains("may or may not") && results[2].contains("before"),
        "{results:?}"
    );
    assert_eq!(stage.get("tally"), "x");
}

#[test]
fn what_was_said_in_a_turn_that_failed_goes_with_the_next() {
    let stage = Stage::new([Reply::new(400, "")]);
    stage.run(&["chat", "-p", "one"]).fails(1, "400");
    stage.run(&["chat", "-c", "-p", "two"]).ok();
    assert_eq!(stage.told("user"), ["one\n\ntwo"]);
}

#[test]
fn a_damaged_or_newer_chat_is_named_and_left_alone() {
    let stage = Stage::new([]);
    stage.run(&["chat", "-c", "-p", "hi"]).fails(2, "no chat to continue");
    stage.run(&["chat", "-p", "hi"]).ok();
    let file = stage.file();
    let sound = stage.read(&stage.file());
    for (content, words) in [
        (sound.replace("assistant", "?"), "line 3"),
        (sound.replace(":2,", ":3,"), "upgrade"),
    ] {
        stage.write(&file, &content);
        stage.run(&["chat", "-c", "-p", "hi"]).fails(1, &file).fails(1, words);
        assert_eq!(stage.read(&file), content);
    }
    stage.run(&["chat", "--list"]).fails(0, "upgrade");
}

#[test]
fn a_chat_in_the_first_format_opens_whole() {
    let stage = Stage::new([]);
    stage.write("workspace/chats/0123456789.jsonl", include_str!("version-1.jsonl"));
    stage.run(&["chat", "-c", "--wait"]).ok();
    let users = stage.told("user");
    let sent = stage.asked().pop().unwrap();
    assert!(
        users.len() == 3 && users[1].ends_with("first") && users[2].ends_with("second"),
        "{users:?}"
    );
    assert_eq!(sent["messages"][2]["reasoning_content"], "Twice.");
    assert_eq!(sent["messages"][2]["tool_calls"][0]["function"]["name"], "code_run");
    assert_eq!(stage.told("tool"), ["set"]);
}

#[test]
fn a_chat_that_an_editor_has_saved_loses_nothing_and_another_root_is_pointed_out() {
    let stage = Stage::new([says("1st")]);
    stage.run(&["chat", "-p", "one"]).ok();
    stage.write(
        &stage.file(),
        format!(
            "\u{feff}{}",
            stage.read(&stage.file()).trim_end().replace('\n', "\r\n\r\n")
        ),
    );
    stage.run(&["chat", "-c", "-p", "two"]).ok();
    stage.write("other/a", "");
    stage
        .run(&["chat", "-c", "-p", "three", "--mnt=other"])
        .fails(0, "began with its files in mnt");
    assert_eq!(stage.told("assistant"), ["1st", "done"]);
}
