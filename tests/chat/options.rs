//! A chat's tools, previews, model, sessions and costs.

use super::{Stage, calls, events, runs, says};
use crate::mcp_servers::scripted::Scripted;
use crate::support::{Reply, Value, assert_has, json};

#[test]
fn tools_narrows_the_model_and_its_scripts_and_model_names_another() {
    let stage = Stage::new([
        runs("nocturn.call('time_now')"),
        calls("code_types", json!({ "query": "read" })),
    ]);
    stage
        .run(&["chat", "-p", "hi", "--tools=code_run,file_read", "--model=other"])
        .ok();
    assert_eq!(stage.offered(), ["code_run", "code_types", "file_read"]);
    assert_eq!(stage.asked()[0]["model"], "other");
    let told = stage.told("tool");
    assert!(
        told[0].contains("unknown_tool") && told[1].contains("file_read: { args"),
        "{told:?}"
    );
    stage
        .run(&["chat", "-p", "hi", "--tools=file_raed"])
        .fails(2, "file_read");
}

#[test]
fn a_preview_asks_once_for_each_call() {
    let script = runs("for (const path of 'ab') nocturn.call('file_write', { path, content: 'new' })");
    let stage = Stage::new([script, calls("file_remove", json!({ "path": "a" }))]);
    let mut terminal = stage.nocturn(&["chat", "--preview", "-p", "hi"]).in_terminal();
    terminal
        .expect("+new")
        .answer("y")
        .expect("-new")
        .answer("n")
        .finish()
        .ok();
    assert_eq!([stage.get("a"), stage.get("b")], ["new"; 2]);
    assert_has(&stage.told("tool")[0], "Applied: create 2 files");
}

#[test]
fn a_session_lasts_from_turn_to_turn_and_its_loss_is_told_after_a_resume() {
    let run = |source| calls("code_run", json!({ "source": source, "session": "s" }));
    let stage = Stage::new([
        run("const a = 41"),
        says("set"),
        run("a + 1"),
        says("got"),
        run("typeof a"),
    ]);
    stage.nocturn(&["chat"]).stdin("one\ntwo\n").run().ok();
    stage.run(&["chat", "--continue", "-p", "three"]).ok();
    let told = stage.told("tool");
    assert_eq!(told[1], "42\n");
    assert_has(&told[2], "nocturn has been restarted");
}

#[test]
fn token_use_is_stored() {
    let usage = json!({ "choices": [], "usage": { "prompt_tokens": 7, "completion_tokens": 2, "total_tokens": 9 } });
    let stream = format!(
        "{}data: {usage}\n\ndata: [DONE]\n\n",
        events(&[json!({ "content": "a" })])
    );
    let stage = Stage::new([Reply::ok(stream).header("Content-Type", "text/event-stream")]);
    let tokens = json!({ "input": 7, "output": 2 });
    assert_eq!(stage.run(&["chat", "--json", "-p", "hi"]).json()["tokens"], tokens);
    assert_has(&stage.read(&stage.file()), &format!(r#""tokens":{tokens}"#));
}

#[test]
fn a_servers_image_is_shown_to_a_model_that_takes_it_and_named_to_one_that_does_not() {
    let parts = json!([{ "type": "text", "text": "A rose." }, { "type": "image", "data": "iVBORw==", "mimeType": "image/png" }]);
    let server = Scripted::with(
        json!([{ "name": "go" }]),
        move |_| json!({ "content": parts, "structuredContent": { "n": 1 } }),
    );
    let refusal = Reply::new(404, "No endpoints found that support image input");
    let replies = [calls("srv_go", "{}"), refusal, calls("srv_go", "{}")];
    let stage = Stage::new(replies).with(&server.table("srv"));
    stage
        .run(&["chat", "-p", "hi", "--allow=mcp:*"])
        .fails(0, "refused an image");
    let has_image = |body: &Value| body.to_string().contains("data:image/png;base64,iVBORw==");
    assert_eq!(
        Vec::from_iter(stage.asked().iter().map(has_image)),
        [false, true, false, true]
    );
    assert_eq!(stage.told("tool"), ["A rose.\n[image/png, 6 B]\n{\"n\":1}"; 2]);
}

#[test]
fn a_new_line_can_be_typed() {
    let stage = Stage::new([]);
    let mut terminal = stage.nocturn(&["chat"]).typing_on_stdin().in_terminal();
    terminal
        .expect("> ")
        .press("a")
        .expect("\x1b[?2004h")
        .expect("a")
        .press("\x1b\rb\\\r")
        .expect("b\\")
        .expect("\x1b[?2004h");
    terminal
        .press("c\r")
        .expect("done")
        .expect("> ")
        .press("\x04")
        .finish()
        .ok();
    assert_eq!(stage.told("user"), ["a\nb\nc"]);
}

#[test]
fn only_an_agents_latest_runs_are_kept() {
    let stage = Stage::new([]);
    stage.write("workspace/agents/a/agent.md", "---\ntools: [time_now]\n---\nGo.");
    stage.run(&["agent", "run", "a"]).ok();
    let (first, run) = (stage.file(), stage.read(&stage.file()));
    let of_release_1 = stage.write(
        "workspace/chats/old.jsonl",
        run.replace(r#""version":2"#, r#""version":1"#),
    );
    for path in [&of_release_1, &stage.path(&first)] {
        std::fs::File::open(path)
            .unwrap()
            .set_modified(std::time::UNIX_EPOCH)
            .unwrap();
    }
    (0..99).for_each(|number| drop(stage.write(&format!("workspace/chats/copy{number}.jsonl"), &run)));
    stage.run(&["agent", "run", "a"]).ok();
    assert!(!stage.path(&first).exists() && of_release_1.exists());
    assert_eq!(
        stage
            .run(&["chat", "--list", "--json"])
            .json()
            .as_array()
            .unwrap()
            .len(),
        101
    );
}

#[test]
fn tools_that_leave_scripts_none_are_warned_of() {
    Stage::new([])
        .run(&["chat", "-p", "hi", "--tools=code_run"])
        .fails(0, "use --code-mode");
}
