//! `nocturn mcp --preview`.

use super::{HELPERS, tree};
use crate::mcp::client::{Client, NEW, OLD, choose, code, text};
use crate::support::{Scratch, Value, assert_has, json};

fn script(rest: &str) -> Value {
    code(&format!(
        "{HELPERS} write('a', 'one\\n'); write('b', 'two\\n'); print(read('a')); {rest}"
    ))
}

#[test]
fn a_client_gets_one_form_with_the_diff_and_only_its_yes_applies() {
    for version in [OLD, NEW] {
        let scratch = Scratch::new();
        let mut client = Client::asking(&scratch, version, &["--preview"]);
        assert_has(&client.description("code_run"), "simulated");
        let mut answer = |choice| {
            let mut forms = Vec::new();
            let result = client.attend(script(""), |form| {
                forms.push(form.clone());
                choose(choice)
            });
            assert_eq!(forms.len(), 1);
            assert_has(forms[0]["message"].as_str().unwrap(), "+one\ncreate file b\n");
            assert_eq!(
                forms[0]["requestedSchema"]["properties"]["answer"]["enum"],
                json!(["deny", "apply"])
            );
            result
        };
        for choice in ["deny", "allow once"] {
            assert_has(
                &answer(choice).unwrap_err(),
                "denied: nothing was applied: the user said no",
            );
            assert!(tree(&scratch.mnt("")).is_empty());
        }
        assert_eq!(
            answer("apply").unwrap(),
            "one\n\nApplied: create 2 files (files under mnt; lines +2 -0)."
        );
        assert_eq!(scratch.get("b"), "two\n");
    }
}

#[test]
fn a_client_that_cannot_ask_has_the_diff_shown_at_a_desk() {
    let scratch = Scratch::new();
    let mut client = Client::new(&scratch, OLD, &["--preview", "--allow=file:*"]);
    assert_has(
        &text(&client.request("tools/call", script(""))).unwrap_err(),
        "nobody to ask: neither",
    );
    let mut desk = scratch.nocturn(&["approvals"]).env("NO_COLOR", "1").in_terminal();
    desk.expect("Waiting for questions");
    let id = client.send("tools/call", script(""));
    desk.expect("+two").expect("direct wants to create 2 files").answer("y");
    assert_has(&text(&client.response(id)["result"]).unwrap(), "Applied");
    assert_eq!(scratch.get("a"), "one\n");
}

#[test]
fn a_failed_script_asks_nothing_and_a_long_diff_gives_way_to_its_list() {
    let scratch = Scratch::new();
    let mut client = Client::asking(&scratch, OLD, &["--preview"]);
    let failed = client.attend(script("throw Error('boom')"), |form| panic!("it asked {form}"));
    assert_has(&failed.unwrap_err(), "Nothing was applied.");
    let refused = client.attend(script("write('c', 'x\\n'.repeat(200000))"), |form| {
        assert_has(
            form["message"].as_str().unwrap(),
            "too long to show here\n\ncreate file a\ncreate file b\n",
        );
        choose("deny")
    });
    assert!(refused.is_err() && tree(&scratch.mnt("")).is_empty());
}

#[test]
fn with_yes_each_script_is_applied_whole_if_rules_cover_it() {
    let scratch = Scratch::new();
    let mut client = Client::asking(&scratch, NEW, &["--preview", "-y", "--allow=file:a", "--allow=file:b"]);
    let mut run = |rest| client.attend(script(rest), |form| panic!("it asked {form}"));
    assert_has(&run("write('c', '')").unwrap_err(), "--allow file:c");
    assert!(tree(&scratch.mnt("")).is_empty());
    assert_has(&run("").unwrap(), "Applied");
}
