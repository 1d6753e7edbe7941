//! `knowledge_search`, against an endpoint whose vectors count a few words.

use std::os::unix::fs::symlink;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::support::{Outcome, Reply, Request, Scratch, Server, Value, assert_has, json};

fn inputs(request: &Request) -> Vec<String> {
    serde_json::from_value(serde_json::from_slice::<Value>(&request.body).unwrap()["input"].take()).unwrap()
}

/// The vectors come last first, so that only their indices say whose they are.
fn embed(request: &Request) -> Reply {
    let vector = |text: &str| ["rose", "tax", "cat"].map(|word| text.to_lowercase().matches(word).count());
    let data = inputs(request)
        .into_iter()
        .enumerate()
        .map(|(n, text)| json!({ "index": n, "embedding": vector(&text) }));
    Reply::ok(json!({ "data": data.rev().collect::<Vec<_>>() }).to_string())
}

fn library(server: &Server) -> Scratch {
    let scratch = Scratch::new();
    scratch.configure(&format!("[embeddings]\nurl = '{}'\nname = 'e'", server.url("/v1")));
    scratch
}

fn search(scratch: &Scratch, query: &str) -> Outcome {
    scratch.call("knowledge_search", json!({ "query": query }), &[])
}

/// What has been embedded since the first `skipped` requests.
fn embedded(server: &Server, skipped: usize) -> Vec<String> {
    server.requests()[skipped..].iter().flat_map(inputs).collect()
}

#[test]
fn it_exists_only_with_an_endpoint_and_an_empty_folder_asks_nothing() {
    search(&Scratch::new(), "rose").fails(2, "it needs an [embeddings] table");
    let server = Server::http(embed);
    assert_eq!(
        search(&library(&server), "rose").fails(0, "has no knowledge/").json(),
        json!([])
    );
    search(&library(&server), " ").fails(2, "must have some text");
    assert!(server.requests().is_empty());
}

#[test]
fn passages_come_best_first_with_their_file_and_heading() {
    let server = Server::http(embed);
    let scratch = library(&server);
    scratch.put(
        "knowledge/home/Garden.MD",
        "\u{feff}# Garden\r\n\r\n## Roses\r\nPrune\r\nearly.\r\n## Pests\r\nThe cat digs up a rose.",
    );
    scratch.put("knowledge/money.txt", "# no heading\ntax");
    let found = search(&scratch, "roses").fails(0, "Indexing 3 passages").json();
    assert_eq!(
        found[0],
        json!({ "file": "knowledge/home/Garden.MD", "heading": "Garden > Roses", "text": "Prune\nearly.", "score": 1.0 })
    );
    assert_eq!([&found[1]["heading"], &found[2]["heading"]], ["Garden > Pests", ""]);
    assert_eq!(
        scratch
            .js(
                "print(nocturn.knowledge.search('tax', 1).map(it => it.file).join())",
                &[]
            )
            .ok(),
        "knowledge/money.txt\n"
    );
}

#[test]
fn only_what_has_changed_is_embedded_again() {
    let server = Server::http(embed);
    let scratch = library(&server);
    scratch.put("knowledge/a.md", "# A\nrose\n# B\ntax");
    let gone = scratch.put("knowledge/gone.md", "cat");
    search(&scratch, "q").ok();
    scratch.put("knowledge/a.md", "# A\nrose\n# B\ntaxes");
    std::fs::remove_file(gone).unwrap();
    assert_eq!(search(&scratch, "cat").json().as_array().unwrap().len(), 2);
    assert_eq!(embedded(&server, 2), ["cat", "B\n\ntaxes"]);
    assert_eq!(
        (search(&scratch, "q").stderr, embedded(&server, 4)),
        (String::new(), vec!["q".to_owned()])
    );
    scratch.configure(&scratch.read("workspace/nocturn.toml").replace("'e'", "'other'"));
    search(&scratch, "q").fails(0, "Indexing 2 passages");
}

#[test]
fn a_search_that_fails_keeps_the_batches_that_it_finished() {
    let count = AtomicUsize::new(0);
    let server = Server::http(move |it| {
        if count.fetch_add(1, Ordering::Relaxed) == 2 {
            Reply::new(403, "no")
        } else {
            embed(it)
        }
    });
    let scratch = library(&server);
    scratch.put(
        "knowledge/a.md",
        (0..40).map(|n| format!("# {n}\nrose\n")).collect::<String>(),
    );
    search(&scratch, "rose").fails(1, "/v1/embeddings answered 403");
    assert_eq!(
        search(&scratch, "rose")
            .fails(0, "Indexing 8 passages")
            .json()
            .as_array()
            .unwrap()
            .len(),
        5
    );
    let most = scratch
        .call("knowledge_search", json!({ "query": "rose", "limit": 99 }), &[])
        .json();
    assert_eq!(most.as_array().unwrap().len(), 20);
}

#[test]
fn nothing_outside_the_root_and_no_secret_goes_to_the_endpoint() {
    let server = Server::http(embed);
    let secret = "hunter2-hunter2";
    let scratch = library(&server);
    scratch
        .nocturn(&["secret", "set", "embeddings:key"])
        .stdin(secret)
        .run()
        .ok();
    scratch.put("knowledge/a.md", format!("rose {secret}"));
    for (path, content) in [
        ("elsewhere.md", &b"tax"[..]),
        ("knowledge/.git/b.md", b"tax"),
        ("knowledge/c.txt", b"tax\xff"),
    ] {
        scratch.put(path, content);
    }
    symlink(scratch.write("outside.md", "tax"), scratch.mnt("knowledge/link.md")).unwrap();
    search(&scratch, "q")
        .fails(0, "knowledge/c.txt is not UTF-8 text")
        .fails(0, "leaves the root");
    search(&scratch, secret).fails(3, "the query");
    assert_eq!(embedded(&server, 0), ["q", "rose [redacted]"]);
    assert_has(&server.requests()[0].headers["authorization"], secret);
}

#[test]
fn a_wrong_answer_a_damaged_index_and_too_much_text_are_each_named() {
    for (answer, words) in [
        (r#"{"data": []}"#, "0 vectors for 1"),
        (r#"{"data": [{"embedding": []}]}"#, "empty"),
        ("<", "OpenAI"),
    ] {
        let scratch = library(&Server::http(move |_| Reply::ok(answer)));
        scratch.put("knowledge/a.md", "rose");
        search(&scratch, "q").fails(1, words);
    }
    let scratch = library(&Server::http(embed));
    scratch.put("knowledge/a.md", "rose");
    scratch.write("workspace/knowledge.index", "mine");
    search(&scratch, "q").fails(1, "knowledge.index is damaged");
    assert_eq!(scratch.read("workspace/knowledge.index"), "mine");
    std::fs::File::create(scratch.mnt("knowledge/huge.txt"))
        .unwrap()
        .set_len(1 << 40)
        .unwrap();
    search(&scratch, "q").fails(4, "32 MiB");
}

#[test]
fn a_passage_that_the_model_has_no_room_for_is_embedded_in_halves() {
    let server = Server::http(|request| match inputs(request).iter().any(|text| text.len() > 300) {
        true => Reply::new(500, r#"{"error": {"message": "input is too large to process"}}"#),
        false => embed(request),
    });
    let scratch = library(&server);
    scratch.put(
        "knowledge/a.md",
        format!("# A\ntax\n# B\n{} rose\n# C\ncat", "é|".repeat(300)),
    );
    let found = search(&scratch, "rose").json();
    assert_eq!(
        (&found[0]["heading"], &found[0]["score"], &found[2]["heading"]),
        (&json!("B"), &json!(1.0), &json!("C"))
    );
}

#[test]
fn a_hidden_document_is_neither_embedded_nor_found() {
    let server = Server::http(embed);
    let scratch = library(&server);
    scratch.put("knowledge/open.md", "cat");
    scratch.put("knowledge/shut.md", "rose bed");
    let hiding = || {
        scratch
            .call(
                "knowledge_search",
                json!({ "query": "rose" }),
                &["--deny=read:**/shut.md"],
            )
            .ok()
    };
    assert!(!hiding().contains("shut") && !embedded(&server, 0).concat().contains("bed"));
    assert_has(&search(&scratch, "rose").ok(), "rose bed");
    assert!(!hiding().contains("shut"));
}

#[test]
fn a_private_document_is_embedded_only_with_leave_and_its_passage_marks_the_run() {
    let server = Server::http(embed);
    let scratch = library(&server);
    scratch.put("knowledge/pay.md", "tax due");
    let private = "--private=knowledge/pay.md";
    let _ = scratch
        .call("knowledge_search", json!({ "query": "tax" }), &[private])
        .to_string();
    assert!(!embedded(&server, 0).concat().contains("due"));
    let other = Server::http(|_| Reply::ok(""));
    let script = format!(
        "print(nocturn.knowledge.search('tax')[0].text); await fetch('{}')",
        other.url("/")
    );
    let outcome = scratch.js(
        &script,
        &[private, &format!("--allow=send:{}", server.host()), &other.allow()],
    );
    assert_eq!(
        outcome.fails(3, "the private file knowledge/pay.md").stdout,
        "tax due\n"
    );
}

#[test]
fn a_deny_of_its_method_or_its_path_keeps_a_private_document_from_the_server() {
    let server = Server::http(embed);
    let scratch = library(&server);
    scratch.put("knowledge/pay.md", "tax due");
    let allow = format!("--allow=send:{}", server.host());
    for deny in ["--deny=send:POST *", "--deny=send:*/v1/embeddings/**"] {
        scratch
            .call(
                "knowledge_search",
                json!({ "query": "tax" }),
                &["--private=knowledge", &allow, deny],
            )
            .fails(0, "some private files are not searched");
    }
    assert_eq!(embedded(&server, 0), ["tax", "tax"]);
}

#[test]
fn a_replay_gives_no_passage_of_a_document_that_is_now_hidden() {
    let server = Server::http(embed);
    let scratch = library(&server);
    scratch.put("knowledge/pay.md", "tax due");
    let script = "print(nocturn.knowledge.search('tax')[0].text)";
    assert_eq!(scratch.js(script, &["--record=run.jsonl"]).ok(), "tax due\n");
    let refused = scratch.js(script, &["--replay=run.jsonl", "--deny=read:knowledge/pay.md"]);
    assert_eq!(refused.fails(3, "may not be read now").stdout, "");
}
