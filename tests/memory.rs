//! Memory notes, and `whoami`.

use crate::support::{BINARY, Scratch, json};

#[test]
fn a_note_is_gated_as_memory_and_reads_back_without_its_summary() {
    let scratch = Scratch::new();
    let note = json!({ "path": "./a/tea.md", "content": "Green\n", "summary": "Tastes" });
    scratch
        .call("memory_write", note.clone(), &["--allow=file:*"])
        .fails(3, "--allow memory:a/tea.md");
    let written = scratch.call("memory_write", note, &["--allow=memory:a/*"]).json();
    assert_eq!(written, json!({ "path": "a/tea.md", "bytesWritten": 6 }));
    assert_eq!(
        scratch.read("workspace/memory/a/tea.md"),
        "---\nsummary: \"Tastes\"\n---\nGreen\n"
    );
    assert_eq!(
        scratch.call("memory_read", json!({ "path": "a/tea.md" }), &[]).ok(),
        "Green\n"
    );
    assert_eq!(scratch.call("file_search", json!({ "pattern": "*" }), &[]).ok(), "[]");
}

#[test]
fn a_note_is_a_bounded_markdown_file_inside_the_memory_folder() {
    let scratch = Scratch::new();
    for (path, why) in [("a.txt", ".md"), ("../PERSONA.md", "leaves the root")] {
        scratch
            .call(
                "memory_write",
                json!({ "path": path, "content": "x" }),
                &["--allow=memory:*"],
            )
            .fails(2, why);
    }
    let large = "nocturn.call('memory_write', { path: 'a.md', content: 'x'.repeat(2 ** 20 + 1) })";
    scratch.js(large, &["--allow=memory:*"]).fails(4, "1 MiB");
    scratch
        .call("memory_read", json!({ "path": "../grants.json" }), &[])
        .fails(2, "leaves the root");
    scratch
        .call("memory_read", json!({ "path": "a.md" }), &[])
        .fails(1, "no such file");
}

#[tokio::test]
async fn whoami_exists_only_with_a_recogniser() {
    let scratch = Scratch::new();
    let builder = || nocturn::Workspace::builder(scratch.path("workspace")).worker(BINARY);
    assert_eq!(
        builder().open().unwrap().call("whoami", "{}").await.unwrap_err().code(),
        "unknown_tool"
    );
    let workspace = builder()
        .recogniser(|| async { Ok(("owner".to_owned(), 0.75)) })
        .open()
        .unwrap();
    assert_eq!(
        workspace.call("whoami", "{}").await.unwrap(),
        r#"{"name":"owner","confidence":0.75}"#
    );
}
