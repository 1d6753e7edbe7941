//! What servers really send, and how they fail.

use super::{Stage, call, calls, events, says, streams, tally};
use crate::support::{Reply, assert_has, json};

const GO: [&str; 4] = ["chat", "-p", "go", "--allow=file:*"];

fn busy(status: u16, retry_after: &str) -> Reply {
    Reply::new(status, r#"{"error": {"message": "slow down"}}"#).header("Retry-After", retry_after)
}

#[test]
fn parallel_calls_in_interleaved_pieces_each_get_their_result() {
    let more = |index, text| json!({ "tool_calls": [{ "index": index, "function": { "arguments": text } }] });
    let opening = r#"{"path": "#;
    let thought = json!({ "reasoning_content": "Both." });
    let deltas = [
        thought,
        call(0, "file_read", opening),
        call(1, "file_read", opening),
        more(1, r#""b"}"#),
        more(0, r#""a"}"#),
    ];
    let stage = Stage::new([streams(&deltas, "tool_calls")]);
    stage.put("a", "A");
    stage.put("b", "B");
    stage.run(&GO).ok();
    let called = |id, path| {
        let function = json!({ "name": "file_read", "arguments": format!(r#"{{"path": "{path}"}}"#) });
        json!({ "id": id, "type": "function", "function": function })
    };
    let expected = [
        json!({ "role": "assistant", "content": "", "reasoning_content": "Both.", "tool_calls": [called("c0", "a"), called("c1", "b")] }),
        json!({ "role": "tool", "tool_call_id": "c0", "content": "A" }),
        json!({ "role": "tool", "tool_call_id": "c1", "content": "B" }),
    ];
    assert_eq!(stage.asked()[1]["messages"].as_array().unwrap()[2..], expected);
    assert_eq!(stage.server.requests()[0].path, "/v1/chat/completions");
}

#[test]
fn malformed_arguments_are_a_failed_result_and_are_not_sent_back() {
    let deltas = [
        call(0, "file_write", r#"{"path": "tally", "content"#),
        call(1, "file_list", "[]"),
        call(2, "no such", "{}"),
    ];
    let stage = Stage::new([streams(&deltas, "tool_calls")]);
    stage.run(&GO).ok();
    let codes: Vec<_> = stage
        .told("tool")
        .iter()
        .map(|text| text.split(": ").nth(1).unwrap().to_owned())
        .collect();
    assert_eq!(codes, ["invalid_args", "invalid_args", "unknown_tool"]);
    assert_eq!(
        stage.asked()[1]["messages"][2]["tool_calls"][0]["function"]["arguments"],
        "{}"
    );
}

#[test]
fn a_busy_server_is_asked_again_and_no_tool_runs_twice() {
    let stage = Stage::new([
        busy(429, "0"),
        calls("file_write", tally()),
        busy(503, "Thu, 01 Jan 1970 00:00:00 GMT"),
    ]);
    stage
        .run(&GO)
        .fails(0, "429 Too Many Requests: slow down; trying again in 0s");
    assert_eq!((stage.asked().len(), stage.get("tally").as_str()), (4, "x"));
    assert_eq!(stage.asked()[2], stage.asked()[3]);
}

#[test]
fn the_calls_of_a_cut_stream_never_run() {
    let cut = || Reply::ok(events(&[call(0, "file_write", tally())]));
    let failed =
        Reply::ok(events(&[call(0, "file_write", tally())]) + "data: {\"error\": \"overloaded\"}\n\ndata: [DONE]\n\n");
    let stage = Stage::new([cut(), failed, calls("file_write", tally())]);
    stage
        .run(&GO)
        .fails(0, "broke off in mid-answer")
        .fails(0, "overloaded");
    assert_eq!(stage.get("tally"), "x");
}

#[test]
fn a_failure_inside_a_stream_is_never_taken_for_an_answer() {
    for (stream, words) in [
        ("data: [DONE]\n\n", "gave no reply"),
        (
            "data: {\"choices\": [{\"finish_reason\": \"error\"}]}\n\n",
            "failed in mid-answer",
        ),
        (
            "data: {\"object\": \"error\", \"message\": \"full\"}\n\ndata: [DONE]\n\n",
            "mid-answer: full",
        ),
        ("error: {\"message\": \"no slot\"}\n\n", "mid-answer: no slot"),
        ("data: {\"choices\": [{\"del", "broke off"),
    ] {
        assert_eq!(
            Stage::new([Reply::ok(stream)]).run(&GO).fails(0, words).stdout,
            "done\n"
        );
    }
    Stage::new([says("")]).run(&GO).fails(0, "answer is empty");
}

#[test]
fn a_signature_on_a_call_goes_back_with_it() {
    let mut delta = call(0, "time_now", "");
    let signature = json!({ "google": { "thought_signature": "c2ln" } });
    delta["tool_calls"][0]["extra_content"] = signature.clone();
    let stage = Stage::new([streams(&[delta], "stop")]);
    stage.run(&GO).ok();
    assert_eq!(
        stage.asked()[1]["messages"][2]["tool_calls"][0]["extra_content"],
        signature
    );
}

#[test]
fn it_gives_up_on_what_will_not_pass() {
    for (replies, words) in [
        (
            Vec::from_iter((0..4).map(|_| busy(500, "0"))),
            "500 Internal Server Error: slow down",
        ),
        (vec![busy(429, "3600")], "asks you to wait 1h"),
        (vec![Reply::new(401, "\x1b[2Jno")], r"\u{1b}[2Jno; check the API key"),
        (vec![Reply::redirect(307, "/elsewhere")], "check `url`"),
        (vec![Reply::ok("<html>\n")], "does not answer as OpenAI's API does"),
        (
            vec![Reply::ok(format!(
                "data: {{\"choices\": [{}{{}}]}}\n\n",
                "{},".repeat(2 << 20)
            ))],
            "limit of 4 MiB",
        ),
        (vec![Reply::ok("data: {\n\n")], "does not answer as OpenAI's API does"),
        (
            vec![streams(
                &Vec::from_iter((0..129).map(|n| call(n, "time_now", ""))),
                "tool_calls",
            )],
            "128 calls",
        ),
    ] {
        let attempts = replies.len();
        let stage = Stage::new(replies);
        stage.run(&GO).fails(1, words);
        assert_eq!((stage.asked().len(), stage.audit().len()), (attempts, 0), "{words}");
    }
}

#[test]
fn an_answer_may_come_whole_or_lack_either_sign_of_its_end() {
    let finished = r#"{"choices": [{"message": {"content": "hi", "tool_calls": null}, "finish_reason": "stop"}]}"#;
    let parts = finished.replace(r#""hi""#, r#"[{"type": "thinking"}, {"type": "text", "text": "hi"}]"#);
    for reply in [
        Reply::ok(format!("event: ping\ndata: alive\nnew: field\n\ndata: {parts}")),
        Reply::ok(finished).header("Content-Type", "application/json; charset=utf-8"),
        Reply::ok(format!(
            ": waiting\r\n\r\ndata:{}\r\n\r\ndata: {{\"choices\": []}}\r\n\r\n",
            finished.replace("message", "delta")
        )),
        Reply::ok(events(&[json!({ "reasoning": "Hm." }), json!({ "content": "hi" })]) + "data: [DONE]\n\n"),
    ] {
        assert_eq!(Stage::new([reply]).run(&GO).ok(), "hi\n");
    }
}

#[test]
fn an_answer_that_met_the_length_limit_says_so() {
    let stage = Stage::new([
        streams(&[json!({ "content": "a" }), call(0, "file_list", "")], "length"),
        says("b"),
    ]);
    stage.run(&GO).fails(0, "cut short by the model's limit on length");
    assert_has(&stage.told("tool")[0], "invalid_args");
}
