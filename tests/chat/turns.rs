//! One turn: its calls, what is shown of them, and its limits.

use insta::assert_snapshot;

use super::{Stage, call, calls, runs, says, streams, tally};
use crate::support::{Reply, Scratch, assert_has, json};

#[test]
fn with_no_model_it_prints_lines_that_are_a_valid_configuration() {
    let scratch = Scratch::new();
    let said = scratch
        .run(&["chat", "-p", "hi"])
        .fails(2, "workspace/nocturn.toml")
        .stderr
        .clone();
    scratch.configure(said.split("\n\n").nth(1).unwrap());
    assert_eq!(scratch.run(&["chat", "--list", "--json"]).json(), json!([]));
}

#[test]
fn a_denial_is_a_result_and_an_allowed_call_is_the_direct_callers() {
    let stage = Stage::new([calls("file_write", tally()), says("no"), calls("file_write", tally())]);
    assert_eq!(stage.run(&["chat", "-p", "write", "--yes"]).ok(), "no\n");
    assert!(stage.told("tool")[0].starts_with("error: denied: ") && !stage.mnt("tally").exists());
    assert_eq!(stage.run(&["chat", "-p", "write", "--allow=file:tally"]).ok(), "done\n");
    assert_eq!(stage.get("tally"), "x");
    assert_eq!(stage.logged(&["ruling", "caller"]), ["deny direct", "allow direct"]);
}

#[test]
fn calls_are_shown_as_they_nest_and_only_the_words_are_on_stdout() {
    let script = "nocturn.call('p_run'); try { nocturn.call('nothing') } catch {} print('\\x1b[2J')";
    let first = [
        json!({ "reasoning_content": "Hm." }),
        json!({ "content": "\n\nOn it." }),
        call(0, "code_run", json!({ "source": script })),
    ];
    let stage = Stage::new([streams(&first, "tool_calls")]);
    stage.plugin("p", "uses = ['file_stat']", "() => nocturn.fs.stat('a')");
    stage.run(&["plugin", "install", "-y", "p"]).ok();
    assert_snapshot!(stage.run(&["chat", "-p", "go"]), @r#"
    status: 0
    --- stdout
    On it.
    done
    --- stderr
    Hm.
    → code_run {"source":"nocturn.call('p_run'); try { nocturn.call('nothing') } catch {} print('\\x1b[2J')"}
      → p_run {}
        → file_stat {"path":"a"}
      → nothing {}
        ✗ unknown_tool: there is no tool `nothing`; did you mean `notify`?
      ← \u{1b}[2J
    "#);
}

#[test]
fn a_flood_of_nested_calls_is_counted_instead_of_shown() {
    let stage = Stage::new([runs("for (let i = 0; i < 500; i++) nocturn.now()")]);
    let shown = stage
        .run(&["chat", "-p", "go"])
        .fails(0, "and 480 more calls")
        .stderr
        .clone();
    assert_eq!(shown.matches("time_now").count(), 20);
}

#[test]
fn a_model_that_never_stops_meets_the_step_limit() {
    let stage = Stage::new((0..9).map(|_| calls("file_write", tally()))).with("max_steps = 3");
    stage.run(&["chat", "-p", "go", "--allow=file:*"]).fails(4, "max_steps");
    assert_eq!((stage.asked().len(), stage.get("tally").as_str()), (3, "xxx"));
}

#[test]
fn an_oversized_result_keeps_its_ends_and_says_that_it_was_shortened() {
    let stage = Stage::new([calls("file_read", json!({ "path": "big" }))]);
    stage.put("big", format!("first{}last", "é".repeat(400_000)));
    stage.run(&["chat", "-p", "go"]).ok();
    let result = &stage.told("tool")[0];
    assert!(result.len() < 33 << 10 && result.starts_with("firsté") && result.ends_with("élast"));
    assert_has(result, "shortened");
}

#[test]
fn each_piped_line_is_a_turn_and_the_oldest_go_once_the_chat_is_too_long() {
    let stage = Stage::new([]).with("max_history = '20B'");
    let outcome = stage.nocturn(&["chat"]).stdin("\u{feff}one\r\n\ntwo\nthree four").run();
    assert_eq!(outcome.fails(0, "no longer sees its start").stdout, "done\n".repeat(3));
    assert_eq!(stage.asked()[1]["messages"][1]["content"], "one");
    assert_eq!(stage.told("user"), ["two", "three four"]);
}

#[test]
fn json_is_one_object_with_the_last_words() {
    let stage = Stage::new([streams(
        &[json!({ "content": "First." }), call(0, "time_now", "")],
        "tool_calls",
    )]);
    let answer = stage.nocturn(&["chat", "-p", "-", "--json"]).stdin("a\nb").run().json();
    assert_eq!(
        (&answer["text"], stage.told("user")),
        (&json!("done"), vec!["a\nb".to_owned()])
    );
    assert_has(&stage.file(), answer["chat"].as_str().unwrap());
}

#[test]
fn stdin_that_was_not_sent_is_pointed_out() {
    Stage::new([])
        .nocturn(&["chat", "-p", "sum this up"])
        .stdin("text")
        .run()
        .fails(0, "`-p -`");
}

#[test]
fn a_turn_ends_when_its_reader_has_gone() {
    let stage = Stage::new((0..9).map(|_| streams(&[json!({ "content": "Hm.\n" }), call(0, "time_now", "")], "stop")));
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    stage.nocturn(&["chat", "-p", "go"]).stdout(writer).run().ok();
    assert!(stage.asked().len() <= 2, "{}", stage.asked().len());
}

#[test]
fn a_turn_that_the_model_has_no_room_for_does_not_block_the_next() {
    let full = || {
        Reply::new(
            400,
            r#"{"error": {"message": "request exceeds the available context size"}}"#,
        )
    };
    let stage = Stage::new([full(), full()]);
    stage
        .run(&["chat", "-p", "far too much"])
        .fails(4, "this turn alone is too long");
    assert_eq!(
        stage.run(&["chat", "-c", "-p", "less"]).fails(0, "no room").stdout,
        "done\n"
    );
    assert_eq!((stage.asked().len(), stage.told("user")), (3, vec!["less".to_owned()]));
}
