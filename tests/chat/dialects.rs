//! How providers differ. Each row is a server that has one provider's habit, and the chat has to get through it.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::{Stage, call, calls, says, streams};
use crate::support::{Reply, Scratch, Server, Value, assert_has, json};

struct Dialect {
    name: &'static str,
    /// What its first reply has besides a call.
    thinking: Vec<Value>,
    /// Its refusal of a request, if it has one.
    refusal: Box<Refusal>,
}

type Refusal = dyn Fn(&Value) -> Option<Reply> + Send + Sync;

fn refuses(name: &'static str, reply: impl Fn() -> Reply + Send + Sync + 'static, when: fn(&Value) -> bool) -> Dialect {
    Dialect {
        name,
        thinking: Vec::new(),
        refusal: Box::new(move |body| when(body).then(&reply)),
    }
}

fn error(status: u16, message: &'static str) -> impl Fn() -> Reply {
    move || Reply::new(status, json!({ "error": { "message": message } }).to_string())
}

fn messages<'a>(body: &'a Value, role: &'a str) -> impl Iterator<Item = &'a Value> {
    body["messages"]
        .as_array()
        .unwrap()
        .iter()
        .filter(move |it| it["role"] == role)
}

fn is_long(body: &Value) -> bool {
    body["messages"].to_string().len() > 12_000
}

fn dialects() -> Vec<Dialect> {
    let in_stream =
        |line: &'static str| move || Reply::ok(format!("{line}\n\n")).header("Content-Type", "text/event-stream");
    let gemini =
        r#"[{"error":{"message":"The input token count (9) exceeds the maximum number of tokens allowed (8)."}}]"#;
    let wrapped = json!({ "error": { "message": "Provider returned error", "metadata": { "raw": gemini } } });
    let piece = |text, signature| json!({ "reasoning_details": [{ "type": "reasoning.text", "index": 0, "text": text, "signature": signature }] });
    vec![
        refuses(
            "Mistral, on the order of roles",
            error(400, "Unexpected role 'user' after role 'tool'"),
            |body| {
                let roles = Vec::from_iter(body["messages"].as_array().unwrap().iter().map(|it| &it["role"]));
                roles.windows(2).any(|pair| pair[0] == "tool" && pair[1] == "user")
            },
        ),
        refuses(
            "Mistral, on fields",
            error(422, "stream_options: Extra inputs are not permitted"),
            |body| !body["stream_options"].is_null(),
        ),
        refuses(
            "OpenAI, on reasoning",
            error(400, "Function tools need reasoning_effort"),
            |body| body["reasoning_effort"] != "none",
        ),
        refuses(
            "Anthropic",
            error(
                400,
                "input_schema does not support oneOf, allOf, or anyOf at the top level",
            ),
            |body| {
                body["tools"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .any(|tool| !tool["function"]["parameters"]["oneOf"].is_null())
            },
        ),
        Dialect {
            thinking: vec![json!({ "reasoning_content": "Hm." })],
            ..refuses(
                "DeepSeek",
                error(400, "The `reasoning_content` must be passed back to the API."),
                |body| messages(body, "assistant").any(|it| !it["reasoning_content"].is_string()),
            )
        },
        refuses(
            "DeepSeek, when it has not reasoned",
            error(400, "The `reasoning_content` must be passed back to the API."),
            |body| messages(body, "assistant").any(|it| !it["reasoning_content"].is_string()),
        ),
        refuses(
            "OpenAI, by its code",
            || Reply::new(400, r#"{"error":{"message":"No","code":"context_length_exceeded"}}"#),
            is_long,
        ),
        Dialect {
            thinking: vec![piece("H", ""), piece("m.", "signed")],
            ..refuses(
                "Gemini through OpenRouter",
                error(400, "Function call is missing a thought_signature"),
                |body| {
                    let whole = json!([{ "type": "reasoning.text", "index": 0, "text": "Hm.", "signature": "signed" }]);
                    messages(body, "assistant")
                        .take(1)
                        .any(|it| it["reasoning_details"] != whole)
                },
            )
        },
        refuses(
            "Groq",
            error(400, "Please reduce the length of the messages or completion."),
            is_long,
        ),
        refuses(
            "OpenAI, on one large request",
            error(429, "Request too large for gpt on tokens per min (TPM)"),
            is_long,
        ),
        refuses("Gemini", move || Reply::new(400, gemini), is_long),
        refuses("OpenRouter", move || Reply::new(400, wrapped.to_string()), is_long),
        refuses("llama.cpp", error(500, "Context size has been exceeded."), is_long),
        refuses(
            "llama.cpp, in a stream",
            in_stream(r#"error: {"message":"the request exceeds the available context size"}"#),
            is_long,
        ),
        refuses(
            "vLLM, in a stream",
            in_stream(r#"data: {"error":{"message":"This model's maximum context length is 8"}}"#),
            is_long,
        ),
    ]
}

/// The first turn ends at the step limit with a long result, so the second starts from a result and has little room.
#[test]
fn a_chat_gets_through_each_providers_habits() {
    for Dialect {
        name,
        thinking,
        refusal,
    } in dialects()
    {
        let replies = AtomicUsize::new(0);
        let server = Server::http(move |request| {
            refusal(&serde_json::from_slice(&request.body).unwrap()).unwrap_or_else(|| {
                match replies.fetch_add(1, Ordering::SeqCst) {
                    0 | 1 => streams(
                        &[&thinking[..], &[call(0, "file_read", json!({ "path": "a" }))]].concat(),
                        "tool_calls",
                    ),
                    _ => says("done"),
                }
            })
        });
        let stage = Stage {
            scratch: Scratch::new(),
            server,
        }
        .with("max_steps = 2\n[model.extra]\nreasoning_effort = 'none'");
        stage.put("a", "x".repeat(15_000));
        let manifest =
            "name = 'p'\nversion = '1'\n[[tools]]\nname = 'run'\ndescription = 'Runs'\nparameters.oneOf = [{}]";
        stage.write("p/plugin.toml", manifest);
        stage.write("p/plugin.js", "export const run = () => 1");
        stage.run(&["plugin", "install", "-y", "p"]).ok();
        let first = stage.run(&["chat", "-p", "one"]);
        assert!(first.stderr.contains("max_steps"), "{name}: {first}");
        let second = stage.run(&["chat", "--continue", "-p", "two"]);
        assert_eq!(second.stdout.trim(), "done", "{name}: {second}");
    }
}

#[test]
fn a_refusal_that_no_shorter_prompt_would_mend_is_given_with_its_cause() {
    let raw = json!({ "error": { "message": "Provider returned error", "metadata": { "raw": r#"{"error":{"message":"Bad region"}}"# } } });
    for (reply, words) in [
        (
            error(
                400,
                "Invalid 'tools': array too long. Expected an array with maximum length 128",
            )(),
            "--code-mode",
        ),
        (
            error(400, "Invalid 'tools[3].function.description': string too long")(),
            "tools[3]",
        ),
        (Reply::new(400, raw.to_string()), "Provider returned error: Bad region"),
        (
            Reply::new(
                429,
                r#"{"error":{"message":"Check your plan","code":"insufficient_quota"}}"#,
            ),
            "Check your plan",
        ),
    ] {
        let stage = Stage::new([reply]);
        stage.run(&["chat", "-p", "hi"]).fails(1, words);
        assert_eq!(stage.asked().len(), 1);
    }
}

#[test]
fn a_429_that_names_no_pause_is_given_seconds() {
    Stage::new([Reply::new(429, "")])
        .run(&["chat", "-p", "hi"])
        .fails(0, "trying again in 2s");
}

#[test]
fn a_small_context_gets_code_mode_and_prompts_that_fit() {
    let read = || calls("code_run", json!({ "source": "'x'.repeat(9000)" }));
    let stage = Stage::new((0..6).map(|_| read())).with("context = 4096");
    stage.run(&["chat", "-p", "hi"]).fails(0, "OLLAMA_CONTEXT_LENGTH");
    assert_eq!(stage.offered(), ["code_run", "code_types"]);
    assert!(
        stage
            .server
            .requests()
            .iter()
            .all(|request| request.body.len() < 3 * 4096)
    );
    let results = stage.told("tool");
    assert_has(&results[0], "for lack of room");
    assert_has(&results[5], "code_output");
}

#[test]
fn an_embeddings_server_that_takes_ten_texts_gets_no_more() {
    let server = Server::http(|request| {
        let count = serde_json::from_slice::<Value>(&request.body).unwrap()["input"]
            .as_array()
            .unwrap()
            .len();
        if count > 10 {
            return error(400, "batch size is invalid, it should not be larger than 10.")();
        }
        let data = Vec::from_iter((0..count).map(|index| json!({ "index": index, "embedding": [1.0] })));
        Reply::ok(json!({ "data": data }).to_string())
    });
    let scratch = Scratch::new();
    scratch.configure(&format!("[embeddings]\nurl = '{}'\nname = 'e'", server.url("/v1")));
    (0..64).for_each(|number| drop(scratch.put(&format!("knowledge/{number}.md"), format!("Note {number}"))));
    assert_has(
        &scratch.call("knowledge_search", json!({ "query": "a" }), &[]).ok(),
        "Note",
    );
    assert_eq!(server.requests().len(), 2 + 8 + 1);
}
