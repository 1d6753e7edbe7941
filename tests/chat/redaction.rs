//! A secret is cut out of what is stored and sent, and never out of what runs.

use super::{Stage, calls, runs};
use crate::support::{Reply, assert_has, json};

const FILE: &str = "image: postgres:16\nport: 1\n";

fn with_secret(replies: impl IntoIterator<Item = Reply>) -> Stage {
    let stage = Stage::new(replies);
    stage
        .nocturn(&["secret", "set", "database"])
        .stdin("postgres")
        .run()
        .ok();
    stage
}

fn chat(stage: &Stage) {
    stage
        .run(&["chat", "-p", "go", "--allow", "file:*", "--allow", "memory:*"])
        .ok();
}

fn writes(path: &str, content: &str) -> Reply {
    calls("file_write", json!({ "path": path, "content": content }))
}

#[test]
fn a_call_runs_as_the_model_wrote_it() {
    let stage = with_secret([
        writes("a.yml", FILE),
        runs("await nocturn.fs.writeFile('b.yml', 'postgres')"),
    ]);
    chat(&stage);
    assert_eq!([stage.get("a.yml"), stage.get("b.yml")], [FILE, "postgres"]);
    assert!(!stage.read(&stage.file()).contains("postgres"));
    assert!(
        stage
            .asked()
            .iter()
            .all(|request| !request.to_string().contains("postgres"))
    );
}

#[test]
fn a_mark_that_is_written_back_does_not_replace_the_secret() {
    let shown = "image: [redacted]:16\nport: 2\n";
    let stage = with_secret([
        writes("a.yml", shown),
        runs(&format!("require('fs').writeFileSync('a.yml', {})", json!(shown))),
        runs(&format!(
            "const fs = require('fs'); fs.writeFileSync('new', {}); fs.renameSync('new', 'a.yml')",
            json!(shown)
        )),
        calls("memory_write", json!({ "path": "db.md", "content": shown })),
    ]);
    stage.put("a.yml", FILE);
    stage.write("workspace/memory/db.md", FILE);
    chat(&stage);
    let results = stage.told("tool");
    assert_eq!(results.len(), 4);
    results
        .iter()
        .for_each(|result| assert_has(result, "writing that back would destroy it"));
    assert_eq!([stage.get("a.yml"), stage.read("workspace/memory/db.md")], [FILE, FILE]);
}

#[test]
fn a_file_with_a_secret_can_still_be_edited_and_a_mark_written_elsewhere() {
    let edit =
        "const fs = require('fs'); fs.writeFileSync('a.yml', fs.readFileSync('a.yml', 'utf8').replace(': 1', ': 2'))";
    let stage = with_secret([runs(edit), writes("plain", "[redacted]")]);
    stage.put("a.yml", format!("# [redacted]\n{FILE}"));
    stage.put("plain", "no secret");
    chat(&stage);
    assert_eq!(stage.get("a.yml"), "# [redacted]\nimage: postgres:16\nport: 2\n");
    assert_eq!(stage.get("plain"), "[redacted]");
    // The user's own script sees the file as it is, so it means what it writes.
    stage
        .call(
            "file_write",
            json!({ "path": "a.yml", "content": "[redacted] [redacted]" }),
            &["--allow", "file:*"],
        )
        .ok();
}

#[test]
fn a_mark_is_refused_however_many_steps_it_takes_and_whatever_the_file_had() {
    let shown = "image: [redacted]:16\n";
    let stage = with_secret([
        writes("commented", shown),
        calls("memory_write", json!({ "path": "wide.md", "content": shown })),
        writes("pieces", "# header\n"),
        calls(
            "file_write",
            json!({ "path": "pieces", "content": shown, "append": true }),
        ),
        calls("file_remove", json!({ "path": "removed" })),
        writes("removed", shown),
        calls("file_move", json!({ "from": "moved", "to": "backup" })),
        writes("moved", shown),
        writes("kept", &format!("# [redacted]\n{FILE}")),
    ]);
    stage.put("commented", format!("# [redacted]\n{FILE}"));
    let wide = format!("\u{feff}{FILE}");
    stage.write(
        "workspace/memory/wide.md",
        wide.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    for name in ["pieces", "removed", "moved", "kept"] {
        stage.put(name, FILE);
    }
    chat(&stage);
    let refused: Vec<_> = stage
        .told("tool")
        .iter()
        .map(|it| it.contains("a stored secret"))
        .collect();
    assert_eq!(refused, [true, true, false, true, false, true, false, true, false]);
}

#[test]
fn a_mark_is_refused_when_it_is_written_in_pieces_to_an_open_file() {
    let stage = with_secret([runs(
        "const fs = require('fs'), file = fs.openSync('a.yml', 'w');
        fs.writeSync(file, 'image: [reda'); fs.writeSync(file, 'cted]:16')",
    )]);
    stage.put("a.yml", FILE);
    chat(&stage);
    assert_has(&stage.told("tool")[0], "a stored secret");
    assert_eq!(stage.get("a.yml"), FILE);
}
