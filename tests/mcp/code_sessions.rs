//! Runs of `code_run` that share their globals.

use super::client::{Client, NEW};
use crate::support::{Scratch, assert_has, json};

fn run(client: &mut Client, session: &str, source: &str) -> Result<String, String> {
    client.call("code_run", json!({ "source": source, "session": session }))
}

#[test]
fn every_kind_of_declaration_lasts_and_can_be_made_anew() {
    let scratch = Scratch::new();
    let mut client = Client::new(&scratch, NEW, &[]);
    let first = "import path, {\n  sep } from 'node:path'
        const { a, b: [b] } = await { a: 1, b: [2] }, twice = (n: number) => 2 * n
        let c, d = hoisted()
        function hoisted() { return 4 }
        export class E { static n = 5 }
        for (var i = 0; i < 6; i++) try { var f = i } catch {}
        for (const local of [1]) {}";
    run(&mut client, "s", first).unwrap();
    let all = "[path.basename('x/y'), sep, a, b, twice(3), c, d, hoisted(), E.n, i, f, typeof local]";
    assert_eq!(
        run(&mut client, "s", all).unwrap(),
        r#"["y","/",1,2,6,null,4,4,5,6,5,"undefined"]"#
    );
    assert_eq!(
        run(&mut client, "s", "const a = 7; let d; class E {}\nreturn [a, d, E.n]").unwrap(),
        "[7,null,null]"
    );

    assert_has(
        &run(&mut client, "s", "const g = 8; null.x").unwrap_err(),
        "script-4.js:1:14",
    );
    assert_has(&run(&mut client, "s", "process.exit(3)").unwrap_err(), "3");
    assert_eq!(run(&mut client, "s", "a + g").unwrap(), "15");
    assert_eq!(run(&mut client, "other", "typeof a").unwrap(), "undefined");
    assert_eq!(client.run("typeof a").unwrap(), "undefined");
    assert_has(
        &run(&mut Client::new(&scratch, NEW, &[]), "s", "a").unwrap_err(),
        "first run of the session",
    );
}

#[test]
fn python_has_sessions_too() {
    let scratch = Scratch::new();
    let mut client = Client::new(&scratch, NEW, &["--allow=file:*"]);
    let mut python = |source| {
        client.call(
            "code_run",
            json!({ "source": source, "session": "s", "language": "python" }),
        )
    };
    python("import io\ntext = io.StringIO('kept'); file = open('a', 'w'); file.write('written')").unwrap();
    assert_eq!(scratch.get("a"), "written");
    assert_has(&python("1 / 0").unwrap_err(), "script-2.py");
    assert_eq!(python("text.read()").unwrap(), "kept");
    assert_has(&run(&mut client, "s", "1").unwrap(), "it was in another language");
}

#[test]
fn a_session_that_was_lost_says_so_once() {
    let scratch = Scratch::new();
    let mut client = Client::new(&scratch, NEW, &["--memory=16MiB"]);
    run(&mut client, "s", "const a = 1").unwrap();
    let greedy = "const all = []; for (;;) all.push(new ArrayBuffer(1 << 20))";
    assert_has(&run(&mut client, "s", greedy).unwrap_err(), "has lost its variables");
    assert_has(
        &run(&mut client, "s", "typeof a").unwrap(),
        "undefined\n\nThe session `s` had lost its variables",
    );
    assert_eq!(run(&mut client, "s", "1").unwrap(), "1");
    for number in 0..8 {
        run(&mut client, &number.to_string(), "1").unwrap();
    }
    assert_has(
        &run(&mut client, "s", "1").unwrap(),
        "only the 8 latest sessions are kept",
    );
    let args = json!({ "source": "1", "session": "s" });
    scratch
        .call("code_run", args, &[])
        .fails(2, "only an MCP client or a chat");
}
