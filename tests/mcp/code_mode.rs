//! What a model gets from `code_run` and `code_types`.

use super::client::{Client, NEW, OLD, code};
use crate::mcp_servers::scripted::{Scripted, text_result};
use crate::support::{Scratch, assert_has, json};

#[test]
fn the_list_stays_small_and_scripts_keep_every_tool() {
    let tool = |number| json!({ "name": format!("tool_{number}"), "description": "Does it. ".repeat(40) });
    let count = json!({ "type": "object", "properties": { "bedCount": { "type": "number" } } });
    let beds = json!({ "name": "survey", "description": "Counts the garden's beds", "outputSchema": count });
    let server = Scripted::with(json!(Vec::from_iter((0..50).map(tool).chain([beds]))), |_| {
        text_result("done")
    });
    let scratch = Scratch::new();
    scratch.configure(&String::from_iter(
        (0..60).map(|number| server.table(&format!("server{number}"))),
    ));
    for number in 0..30 {
        let skill = format!(
            "---\nname: s{number}\ndescription: {}\n---\nDo it.",
            "Tidies. ".repeat(30)
        );
        scratch.write(&format!("skills/s{number}/SKILL.md"), skill);
    }
    scratch.run(&["skill", "install", "-y", "skills"]).ok();
    let mut client = Client::new(&scratch, OLD, &["--code-mode", "--preview", "--allow=mcp:*"]);
    let names = [
        "code_run",
        "code_types",
        "skill_load",
        "skill_read",
        "skill_run",
        "skill_search",
    ];
    assert_eq!(client.names(), names);
    let size = json!(client.tools()).to_string().len();
    assert!(size < 4750, "{size}");
    let found = client.call(
        "code_types",
        json!({ "query": "count garden beds", "tools": ["server7_"] }),
    );
    assert_has(
        &found.unwrap(),
        "server7_survey: { args: Record<string, unknown>; result: Json<{ bedCount?: number }>",
    );

    let mut caged = Client::new(
        &scratch,
        NEW,
        &["--code-mode", "--tools=server7_survey", "--allow=mcp:*"],
    );
    assert_eq!(caged.run("nocturn.call('server7_survey')").unwrap(), "done");
    assert_has(&caged.run("nocturn.call('time_now')").unwrap_err(), "unknown_tool");
}

#[test]
fn a_run_that_prints_nothing_gives_its_value() {
    let scratch = Scratch::new();
    let mut client = Client::new(&scratch, NEW, &[]);
    for (source, result) in [
        ("return 6 * 7", "42"),
        ("const a = await 6\na * 7 // the answer", "42"),
        ("'text'", "text"),
        ("async () => { return 42 }", "42"),
        ("(async () => 42)()", "42"),
        ("async function main() { return 42 }", "42"),
        (
            "import os from 'os'; export default async function main() { return os.EOL.length }",
            "1",
        ),
        (
            "let n = 0; export default function main() { return ++n }; main(); print(n)",
            "1",
        ),
        ("import os from 'os'; return os.tmpdir()", "/tmp"),
        ("enum E { A = 2 }\nconst n: number = E.A; n satisfies number", "2"),
        ("const [a, b, c] = [1, 2, 0]; a < b > (c)", "true"),
        ("({ a: [{ b: { c: [null] } }] })", r#"{"a":[{"b":{"c":[null]}}]}"#),
        ("new Map([[1, 2n]])", "Map(1) { 1 => 2n }"),
        ("print(1); 2", "1"),
        ("const a = 1", "The script ran, and printed nothing."),
    ] {
        assert_eq!(client.run(source).as_deref(), Ok(result), "{source}");
    }
    assert_has(
        &client.run("const a = 1; Promise.reject(new Error('no'))").unwrap_err(),
        "script.js:1:33",
    );
    let mut python = |source| client.call("code_run", json!({ "source": source, "language": "python" }));
    assert_eq!(
        python("import asyncio\n[await asyncio.sleep(0, 'a')]").unwrap(),
        "['a']"
    );
    assert_eq!(python("return 6 * 7").unwrap(), "42");
    assert_eq!(python("print(1)\n2").unwrap(), "1");
    assert_eq!(scratch.call("code_run", json!({ "source": "42" }), &[]).ok().trim(), "");
}

#[test]
fn output_that_is_too_long_is_cut_and_the_rest_can_be_had() {
    let scratch = Scratch::new();
    let mut client = Client::new(&scratch, NEW, &["--tools=code_run"]);
    let cut = client
        .run("print('a'.repeat(500000) + 'needle' + 'z'.repeat(500000))")
        .unwrap();
    assert!(cut.len() < 66_000 && !cut.contains("needle"));
    let advice = cut
        .split_once("In code_run, ")
        .unwrap()
        .1
        .split_once(" returns")
        .unwrap()
        .0;
    assert_eq!(client.run(&format!("{advice}.indexOf('needle')")).unwrap(), "500000");
    assert_has(
        &Client::new(&scratch, NEW, &[]).run(advice).unwrap_err(),
        "no longer kept",
    );
}

#[test]
fn a_form_that_the_client_declines_is_not_blamed_on_the_user() {
    let scratch = Scratch::new();
    let mut client = Client::asking(&scratch, OLD, &[]);
    let write = code("nocturn.call('file_write', { path: 'a', content: '' })");
    let denial = client.attend(write, |_| json!({ "action": "decline" })).unwrap_err();
    assert!(denial.contains("approval_policy") && denial.contains("--no-elicitation") && !denial.contains("user said"));
    assert_eq!(scratch.logged(&["ruling", "by"]), ["deny client"]);
}
