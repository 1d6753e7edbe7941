//! File requests as they come from a module that has no PDK, which may send anything.

use super::ALLOW;
use crate::support::{Scratch, assert_has};

/// What a module that `uses` these tools is told when it sends `request`.
fn send(scratch: &Scratch, uses: &str, request: &str) -> String {
    let data: String = request.bytes().map(|byte| format!("\\{byte:02x}")).collect();
    let module = include_str!("../guests/pointer-abi.wat")
        .replace(r#""nocturn" "call""#, r#""nocturn" "file""#)
        .replace(
            "(i32.const 1024) (i32.load (i32.const 8))))",
            &format!(
                r#"(i32.const 8192) (i32.const {}))) (data (i32.const 8192) "{data}")"#,
                request.len()
            ),
        );
    scratch.plugin_of("p", &format!("uses = [{uses}]"), "plugin.wat", &module);
    scratch.call_plugin("p", &[ALLOW]).ok()
}

#[test]
fn bytes_follow_the_line_in_both_directions() {
    let scratch = Scratch::new();
    let write = "{\"op\":\"writeFile\",\"path\":\"a\"}\none\n\0two";
    assert_eq!(send(&scratch, "'file_write'", write), "{}");
    assert_eq!(
        send(&scratch, "'file_read'", r#"{"op":"readFile","path":"/mnt/a"}"#),
        "{\"size\":8}\none\n\0two"
    );
}

#[test]
fn a_malformed_request_is_answered_with_its_fault() {
    let scratch = Scratch::new();
    scratch.put("a", "old");
    for (request, words) in [
        ("", "invalid_args"),
        ("[", "invalid_args"),
        (r#"{"op":"chmod","path":"a"}"#, "chmod"),
        (r#"{"op":"stat"}"#, "needs `path`"),
        (r#"{"op":"stat","path":"a","fallow":true}"#, "fallow"),
        (r#"{"op":"stat","path":"/etc/passwd"}"#, "invalid_args outside"),
        (r#"{"op":"stat","path":"/tmp/../etc"}"#, "invalid_args outside"),
        (r#"{"op":"stat","path":"a\u0000"}"#, "NUL"),
        (r#"{"op":"read","file":3,"length":1}"#, "invalid_args not_open"),
        (r#"{"op":"read","file":0,"length":1}"#, "invalid_args not_open"),
        (r#"{"op":"close","file":18446744073709551615}"#, "invalid_args not_open"),
        (
            r#"{"op":"setTimes","path":"a","modified":[0,1000000000]}"#,
            "nanoseconds",
        ),
    ] {
        let answer = send(&scratch, "'*'", request);
        assert!(answer.starts_with("error: "), "{request}: {answer}");
        assert_has(&answer, words);
    }
    assert_eq!(scratch.get("a"), "old");
}

#[test]
fn a_request_needs_every_tool_that_it_stands_for() {
    let scratch = Scratch::new();
    scratch.put("d/a", "old");
    for (uses, request) in [
        ("", r#"{"op":"readFile","path":"d/a"}"#),
        ("'file_write'", r#"{"op":"open","path":"d/a","read":true,"write":true}"#),
        ("'file_read'", r#"{"op":"open","path":"d/a","truncate":true}"#),
        ("'file_read'", r#"{"op":"open","path":"d","folder":true}"#),
        ("'file_stat'", r#"{"op":"readLink","path":"d/a"}"#),
        ("'file_write'", r#"{"op":"copy","from":"d/a","to":"/tmp/a"}"#),
        (
            "'file_write'",
            r#"{"op":"copy","path":"/code/a","from":"d/a","to":"b"}"#,
        ),
        ("'file_remove'", r#"{"op":"removeTree","path":"d"}"#),
        ("'file_write', 'file_remove'", r#"{"op":"move","from":"d/a","to":"b"}"#),
    ] {
        assert_has(&send(&scratch, uses, request), "error: unknown_tool");
    }
    assert_eq!(scratch.get("d/a"), "old");
}
