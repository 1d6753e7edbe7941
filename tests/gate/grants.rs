//! Remembered answers: whose they are, where and how long they hold, and the file that keeps them.

use crate::support::{Outcome, Scratch, json, wait_for};

fn add(scratch: &Scratch, args: &[&str]) {
    scratch.run(&[&["grants", "add"], args].concat()).ok();
}

fn count(scratch: &Scratch) -> usize {
    scratch
        .run(&["grants", "list", "--json"])
        .json()
        .as_array()
        .unwrap()
        .len()
}

#[test]
fn a_grant_holds_until_it_is_revoked_and_never_against_a_deny() {
    let scratch = Scratch::new();
    add(&scratch, &["file:out/**"]);
    assert_eq!(
        scratch.run(&["grants", "list", "--json"]).json(),
        json!([{ "caller": "direct", "kind": "file", "pattern": "file:out/**", "root": "mnt", "expires": null }])
    );
    scratch.try_write("out/a", &[]).ok();
    scratch
        .try_write("out/a", &["--deny=file:out/a"])
        .fails(3, "forbids it");
    scratch.run(&["grants", "revoke", "file:out/**"]).ok();
    scratch.try_write("out/a", &[]).fails(3, "nobody to ask");
    scratch
        .run(&["grants", "revoke", "file:out/**"])
        .fails(1, "has no grant");
}

#[test]
fn a_grant_is_for_one_caller_and_a_local_plugin_is_known_by_its_content() {
    let scratch = Scratch::new();
    let write_plugin = |text| {
        scratch.plugin(
            "scribe",
            "uses = ['file_write']",
            &format!("() => nocturn.fs.writeFile('a', '{text}')"),
        )
    };
    write_plugin("one");
    add(&scratch, &["file:a", "--for", "plugin:scribe"]);
    scratch.try_write("a", &[]).fails(3, "nobody to ask");
    add(&scratch, &["file:a"]);
    scratch.call_plugin("scribe", &[]).fails(3, "nobody to ask");
    let caller = scratch
        .audit()
        .into_iter()
        .rfind(|line| line["ruling"] == "deny")
        .unwrap()["caller"]
        .take();
    add(&scratch, &["file:a", "--for", caller.as_str().unwrap()]);
    scratch.call_plugin("scribe", &[]).ok();
    write_plugin("two");
    scratch.call_plugin("scribe", &[]).fails(3, "nobody to ask");
}

#[test]
fn a_grant_holds_until_it_expires() {
    let scratch = Scratch::new();
    add(&scratch, &["file:long", "--expires", "2h"]);
    add(&scratch, &["file:short", "--expires", "50ms"]);
    wait_for("the grant to expire", || (count(&scratch) == 1).then_some(()));
    scratch.try_write("long", &[]).ok();
    scratch.try_write("short", &[]).fails(3, "nobody to ask");
}

#[test]
fn a_file_grant_holds_only_under_its_own_root_and_workspace() {
    let scratch = Scratch::new();
    scratch.write("one/a", "");
    scratch.write("two/a", "");
    add(&scratch, &["file:a", "--mnt=one"]);
    scratch.try_write("a", &["--mnt=./one/"]).ok();
    for flags in [&["--mnt=two"][..], &[], &["--mnt=one", "--workspace=other"]] {
        scratch.try_write("a", flags).fails(3, "nobody to ask");
    }
}

#[test]
fn a_file_that_cannot_be_understood_is_named_kept_and_permits_nothing() {
    let scratch = Scratch::new();
    let misspelt = r#"{"version":1,"grants":[{"caller":"direct","pattern":"file:*","root":"mnt","expire":"2000"}]}"#;
    for content in [r#"{"version": 1, "gra"#, r#"{"version": 99, "grants": []}"#, misspelt] {
        scratch.write("workspace/grants.json", content);
        scratch.run(&["grants", "add", "file:a"]).fails(1, "grants.json");
        scratch.run(&["grants", "list"]).fails(1, "grants.json");
        scratch.try_write("a", &[]).fails(3, "grants.json");
        assert_eq!(scratch.read("workspace/grants.json"), content);
    }
}

#[test]
fn grants_added_at_the_same_time_are_all_kept() {
    let scratch = Scratch::new();
    let adds: Vec<_> = (0..16)
        .map(|n| scratch.nocturn(&["grants", "add", &format!("file:{n}")]).spawn())
        .collect();
    for add in adds {
        Outcome::of(add).ok();
    }
    assert_eq!(count(&scratch), 16);
}
