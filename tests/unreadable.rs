//! A folder that may not be read, among others that may.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use rustix::process::geteuid;
use rustix::thread::{CapabilitySet, remove_capability_from_bounding_set};

use crate::mcp::client::{Client, NEW};
use crate::support::{Outcome, Reply, Scratch, Server, assert_has, json};

/// Runs the binary while `folder` is closed to it, even if it is root's.
fn without(scratch: &Scratch, folder: &str, args: &[&str]) -> Outcome {
    let obey_modes = || match geteuid().is_root() {
        true => remove_capability_from_bounding_set(CapabilitySet::DAC_OVERRIDE)
            .and_then(|()| remove_capability_from_bounding_set(CapabilitySet::DAC_READ_SEARCH)),
        false => Ok(()),
    };
    let set_mode = |mode| fs::set_permissions(scratch.path(folder), Permissions::from_mode(mode)).unwrap();
    set_mode(0o000);
    let outcome = scratch.nocturn(args).after(obey_modes).run();
    set_mode(0o700);
    outcome
}

#[test]
fn file_search_goes_on_and_names_it_unless_it_is_where_the_search_starts() {
    let scratch = Scratch::new();
    for file in ["a/1.md", "lost+found/2.md", "z/3.md"] {
        scratch.put(file, "");
    }
    let search = |more| {
        without(
            &scratch,
            "workspace/mnt/lost+found",
            &["call", "file_search", "--arg=pattern=*.md", more],
        )
    };
    let found = search("--json")
        .fails(0, "skipped a folder: cannot list lost+found")
        .json();
    assert_eq!(found, json!(["a/1.md", "z/3.md"]));
    search("--arg=path=lost+found").fails(1, "cannot list lost+found");
}

#[test]
fn a_model_is_told_what_its_search_or_its_scripts_search_skipped() {
    use std::os::unix::ffi::OsStrExt;

    let scratch = Scratch::new();
    scratch.put("1.md", "");
    fs::create_dir(scratch.mnt("").join(std::ffi::OsStr::from_bytes(b"caf\xe9"))).unwrap();
    let mut client = Client::new(&scratch, NEW, &[]);
    let direct = client.call("file_search", json!({ "pattern": "*.md" })).unwrap();
    assert_has(
        &direct,
        "[\"1.md\"]\nwarning: file_search skipped a folder: cannot list caf",
    );
    let printed = client.run("print(JSON.parse(nocturn.call('file_search', { pattern: '*.md' })).length)");
    assert_has(&printed.unwrap(), "1\n\nwarning: file_search skipped a folder");
}

#[test]
fn knowledge_search_goes_on_and_names_it() {
    let server = Server::http(|_| Reply::ok(json!({ "data": [{ "index": 0, "embedding": [1] }] }).to_string()));
    let scratch = Scratch::new();
    scratch.configure(&format!("[embeddings]\nurl = '{}'\nname = 'e'", server.url("/v1")));
    scratch.put("knowledge/shut/a.md", "Tax");
    scratch.put("knowledge/b.md", crate::utf16::little_endian("Rosé"));
    let outcome = without(
        &scratch,
        "workspace/mnt/knowledge/shut",
        &["call", "knowledge_search", "--arg=query=x"],
    );
    assert_eq!(outcome.fails(0, "cannot list knowledge/shut").json()[0]["text"], "Rosé");
}

#[test]
fn a_chat_is_told_of_the_other_memory_notes() {
    let reply = json!({ "choices": [{ "index": 0, "delta": { "content": "hi" }, "finish_reason": "stop" }] });
    let server = Server::http(move |_| {
        Reply::ok(format!("data: {reply}\n\ndata: [DONE]\n\n")).header("Content-Type", "text/event-stream")
    });
    let scratch = Scratch::new();
    scratch.configure(&format!("[model]\nurl = '{}'\nname = 'm'", server.url("/v1")));
    scratch.write("workspace/memory/shut/a.md", "Tax");
    scratch.write("workspace/memory/b.md", crate::utf16::little_endian("Rosé"));
    without(&scratch, "workspace/memory/shut", &["chat", "-p", "hi"]).fails(0, "cannot list shut");
    assert_has(&String::from_utf8_lossy(&server.requests()[0].body), "- b.md: Rosé");
}
