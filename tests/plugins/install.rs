//! `plugin new`, `install`, `list`, `show` and `remove`.

use std::fs;
use std::os::unix::fs::symlink;

use crate::support::{Outcome, Scratch, assert_has, json};

const WRITER: &str = "() => nocturn.fs.writeFile('a', 'x')";

fn install(scratch: &Scratch, folder: &str) -> Outcome {
    scratch.run(&["plugin", "install", "-y", folder])
}

fn call(scratch: &Scratch, plugin: &str) -> Outcome {
    scratch.run(&["call", &format!("{plugin}_run")])
}

fn installed(scratch: &Scratch) -> Vec<String> {
    let list = scratch.run(&["plugin", "list", "--json"]).json();
    list.as_array()
        .unwrap()
        .iter()
        .map(|plugin| plugin["name"].as_str().unwrap().to_owned())
        .collect()
}

fn files_in(scratch: &Scratch, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(scratch.path(folder)).unwrap();
    let mut names: Vec<_> = entries
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

/// Has the plugin `p` installed, with a grant that it needs.
fn with_granted_writer(fields: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.plugin("p", fields, WRITER);
    install(&scratch, "p").ok();
    scratch.run(&["grants", "add", "file:a", "--for", "plugin:p"]).ok();
    call(&scratch, "p").ok();
    scratch
}

#[test]
fn new_refuses_a_folder_that_exists_and_a_name_that_cannot_be_installed() {
    let scratch = Scratch::new();
    scratch.write("p/plugin.js", "mine");
    scratch.run(&["plugin", "new", "p"]).fails(2, "already exists");
    scratch.run(&["plugin", "new", "http"]).fails(2, "may not be named");
    scratch.run(&["plugin", "new", "a/b"]).fails(2, "is not a name");
    assert_eq!(scratch.read("p/plugin.js"), "mine");
}

#[test]
fn without_a_terminal_an_install_shows_the_whole_reach_and_needs_yes() {
    let scratch = Scratch::new();
    let fields = "uses = ['http_read', 'file_read']\nhosts = ['a.example']\nheaders = ['Accept']\n\
                  credentials = [{ name = 'key', host = 'a.example', header = 'Authorization' }]";
    scratch.plugin("p", fields, "() => 1");
    let refused = scratch.run(&["plugin", "install", "p"]);
    refused.fails(2, "pass -y");
    assert!(installed(&scratch).is_empty());
    let digest = scratch.run(&["plugin", "install", "-y", "--json", "p"]).json()["digest"].clone();
    for words in [
        "p_run",
        "http_read",
        "if the gate allows",
        "without asking",
        "at most a.example",
        "accept",
    ] {
        assert_has(&refused.stderr, words);
    }
    assert_has(&refused.stderr, "key: sent to a.example as authorization");
    assert_has(&refused.stderr, digest.as_str().unwrap());
}

#[test]
fn on_a_terminal_only_a_yes_installs_or_removes() {
    let scratch = Scratch::new();
    scratch.plugin("p", "uses = ['file_read']", "() => 1");
    let answer = |step: &str, keys: &str| {
        scratch
            .nocturn(&["plugin", step, "p"])
            .stdin("y\n")
            .in_terminal()
            .expect("[y/N] ")
            .press(keys)
            .finish()
    };
    for keys in ["\n", "n\n", "yeah\n", "\x04"] {
        answer("install", keys)
            .fails(1, "nothing was changed")
            .fails(1, "file_read");
    }
    assert!(installed(&scratch).is_empty());
    answer("install", "Y\n").ok();
    answer("remove", "\n").fails(1, "nothing was changed");
    assert_eq!(installed(&scratch), ["p"]);
    answer("remove", "yes\n").ok();
    assert!(installed(&scratch).is_empty());
}

#[test]
fn what_is_installed_is_what_was_shown_even_if_it_changes_during_the_question() {
    let scratch = Scratch::new();
    scratch.plugin("p", "", "() => 1");
    let mut terminal = scratch.nocturn(&["plugin", "install", "p"]).in_terminal();
    terminal.expect("[y/N] ");
    scratch.plugin("p", "uses = ['*']", "() => 2");
    terminal.press("y\n").finish().ok();
    assert_eq!(call(&scratch, "p").json(), 1);
    assert_eq!(
        scratch.run(&["plugin", "show", "p", "--json"]).json()["uses"],
        json!([])
    );
}

#[test]
fn only_the_manifest_and_the_code_are_copied_and_none_of_it_runs() {
    let scratch = Scratch::new();
    scratch.plugin_of("p", "", "plugin.js", "print('evaluated'); export const run = () => 1;");
    for file in ["target/big", "node_modules/a/index.js", "tests/a.toml", ".env"] {
        scratch.write(&format!("p/{file}"), "");
    }
    let outcome = install(&scratch, "p");
    assert!(!(outcome.ok() + &outcome.stderr).contains("evaluated"));
    fs::remove_dir_all(scratch.path("p")).unwrap();
    let mut copied = files_in(&scratch, "workspace/plugins/p");
    copied.retain(|name| !name.ends_with(".lock"));
    assert_eq!(copied, ["installed.json", "plugin.js", "plugin.toml"]);
    assert_eq!(call(&scratch, "p").json(), 1);
}

#[test]
fn a_symlink_is_copied_as_a_file_unless_it_leads_out_of_the_folder() {
    for file in ["plugin.js", "plugin.toml"] {
        let scratch = Scratch::new();
        let link = scratch.plugin("p", "", "() => 1").join(file);
        fs::rename(&link, scratch.path("real")).unwrap();
        symlink("../real", &link).unwrap();
        install(&scratch, "p").fails(2, &format!("{file} is a symlink that leads out"));
        fs::rename(scratch.path("real"), scratch.path("p/real")).unwrap();
        fs::remove_file(&link).and_then(|()| symlink("real", &link)).unwrap();
        install(&scratch, "p").ok();
        assert!(
            scratch
                .path("workspace/plugins/p")
                .join(file)
                .symlink_metadata()
                .unwrap()
                .is_file()
        );
    }
}

#[test]
fn a_linked_plugin_follows_edits_but_not_a_wider_manifest() {
    let scratch = Scratch::new();
    let link = || scratch.run(&["plugin", "install", "-y", "--link", "p"]).ok();
    scratch.plugin("p", "uses = ['time_now']\nhosts = ['a.example']", "() => 1");
    link();
    scratch.plugin("p", "hosts = []", "() => 2");
    assert_eq!(call(&scratch, "p").json(), 2);
    for (fields, extra) in [
        ("hosts = []\nuses = ['file_read']", "the tool file_read"),
        ("hosts = ['*.a.example']", "the host *.a.example"),
        ("", "any host"),
        ("hosts = []\nheaders = ['Accept']", "the header accept"),
        (
            "hosts = ['a.example']\ncredentials = [{ name = 'k', host = 'a.example', header = 'X-K' }]",
            "credential k",
        ),
        ("hosts = []\nuses = ['*']", "the tool file_write"),
    ] {
        scratch.plugin("p", fields, "() => 3");
        call(&scratch, "p").fails(2, extra).fails(2, "plugin install --link");
    }
    link();
    assert_eq!(call(&scratch, "p").json(), 3);
    scratch.run(&["plugin", "remove", "p"]).ok();
    assert_eq!(files_in(&scratch, "p"), ["plugin.js", "plugin.toml"]);
}

#[test]
fn an_installed_copy_is_pinned_too_and_a_star_does_not_grow() {
    let scratch = Scratch::new();
    scratch.plugin("p", "uses = ['*']", "() => nocturn.now()");
    install(&scratch, "p").ok();
    // As if time_now had come in a later release.
    let pin = "workspace/plugins/p/installed.json";
    scratch.write(pin, scratch.read(pin).replace("\"time_now\"", "\"file_read\""));
    call(&scratch, "p").fails(1, "time_now");
    let manifest = "workspace/plugins/p/plugin.toml";
    scratch.write(manifest, scratch.read(manifest).replace("'*'", "'time_now'"));
    call(&scratch, "p").fails(2, "has come to ask for the tool time_now");
}

#[test]
fn an_upgrade_keeps_grants_only_if_it_asks_for_nothing_new() {
    let scratch = with_granted_writer("uses = ['file_write', 'file_read']");
    scratch.plugin("p", "uses = ['file_write']", WRITER);
    install(&scratch, "p")
        .fails(0, "grants are kept")
        .fails(0, "- loses the tool file_read");
    call(&scratch, "p").ok();

    scratch.plugin("p", "uses = ['file_write', 'file_read']", WRITER);
    scratch
        .run(&["plugin", "install", "p"])
        .fails(2, "+ gains the tool file_read");
    call(&scratch, "p").ok();
    install(&scratch, "p").fails(0, "Dropped its grants: file:a");
    call(&scratch, "p").fails(3, "file:a");
}

#[test]
fn a_refused_upgrade_leaves_the_installed_plugin_and_its_grants() {
    let scratch = with_granted_writer("uses = ['file_write']");
    fs::remove_file(scratch.path("p/plugin.js")).unwrap();
    scratch.plugin_of("p", "uses = ['*']", "plugin.wat", "(module)");
    install(&scratch, "p").fails(2, "exports no function");
    call(&scratch, "p").ok();
}

#[test]
fn grants_go_with_their_plugin_and_never_pass_to_a_namesake() {
    let scratch = with_granted_writer("uses = ['file_write']");
    scratch.run(&["call", "--plugin", "p", "run"]).fails(3, "file:a");
    scratch.run(&["grants", "add", "file:b", "--for", "plugin:other"]).ok();
    scratch
        .run(&["plugin", "remove", "p"])
        .fails(0, "Dropped its grants: file:a");
    assert_eq!(
        scratch
            .run(&["grants", "list", "--json"])
            .json()
            .as_array()
            .unwrap()
            .len(),
        1
    );
    scratch.run(&["plugin", "remove", "p"]).fails(2, "no plugin named `p`");

    scratch.run(&["grants", "add", "file:a", "--for", "plugin:p"]).ok();
    install(&scratch, "p").ok();
    call(&scratch, "p").fails(3, "file:a");
}

#[test]
fn a_name_that_collides_is_refused() {
    let scratch = Scratch::new();
    scratch.plugin("a_b", "", "() => 1");
    install(&scratch, "a_b").ok();
    for (name, fields, why) in [
        ("a", "[[tools]]\nname = 'b_run'", "a_b already has a tool named a_b_run"),
        ("A_B", "", "differs only in letter case"),
        ("File", "", "may not be named"),
        ("nocturn", "", "may not be named"),
        (&"n".repeat(61), "", "longer than 64"),
    ] {
        fs::rename(scratch.plugin(name, fields, "() => 2"), scratch.path("candidate")).unwrap();
        install(&scratch, "candidate").fails(2, why);
        fs::remove_dir_all(scratch.path("candidate")).unwrap();
    }
    assert_eq!(installed(&scratch), ["a_b"]);
}

#[test]
fn a_broken_plugin_is_skipped_with_a_warning_and_can_be_removed() {
    let scratch = Scratch::new();
    for (name, damaged) in [
        ("good", "notes"),
        ("manifest", "plugin.toml"),
        ("pin", "installed.json"),
    ] {
        scratch.plugin(name, "", "() => 1");
        install(&scratch, name).ok();
        scratch.write(&format!("workspace/plugins/{name}/{damaged}"), "{");
    }
    fs::rename(
        scratch.plugin("dropped", "", "() => 1"),
        scratch.path("workspace/plugins/dropped"),
    )
    .unwrap();
    assert_eq!(installed(&scratch), ["good"]);
    assert_eq!(call(&scratch, "good").json(), 1);
    for (name, why) in [
        ("manifest", "plugin.toml"),
        ("pin", "installed.json"),
        ("dropped", "never installed"),
    ] {
        assert_has(&scratch.run(&["tools"]).fails(0, why).stdout, "good_run");
        call(&scratch, name).fails(2, why);
        scratch.run(&["plugin", "remove", "-y", name]).ok();
    }
    assert_eq!(scratch.run(&["tools"]).stderr, "");
}

#[test]
fn an_install_never_replaces_a_folder_that_it_did_not_make() {
    let scratch = Scratch::new();
    scratch.write("workspace/plugins/p/notes.txt", "mine");
    scratch.plugin("p", "", "() => 1");
    install(&scratch, "p").fails(2, "is in the way");
    assert_eq!(scratch.read("workspace/plugins/p/notes.txt"), "mine");
}

#[test]
fn sources_that_were_installed_where_they_lie_go_only_after_a_warning_and_a_yes() {
    let scratch = Scratch::new();
    scratch.write("workspace/plugins/p/src/plugin.ts", "mine");
    for file in ["plugin.toml", "plugin.js"] {
        fs::copy(
            scratch.plugin("p", "", "() => 1").join(file),
            scratch.path("workspace/plugins/p").join(file),
        )
        .unwrap();
    }
    install(&scratch, "workspace/plugins/p").ok();
    assert_eq!(call(&scratch, "p").json(), 1);
    install(&scratch, "p").fails(2, "is in the way");
    let remove = || scratch.nocturn(&["plugin", "remove", "p"]);
    remove().run().fails(2, "may be your only copy").fails(2, "pass -y");
    remove()
        .in_terminal()
        .expect("[y/N] ")
        .press("n\n")
        .finish()
        .fails(1, "may be your only copy");
    assert_eq!(scratch.read("workspace/plugins/p/src/plugin.ts"), "mine");
    scratch.run(&["plugin", "remove", "-y", "p"]).ok();
    assert!(!scratch.path("workspace/plugins/p").exists());
}

#[test]
fn naming_one_of_a_plugins_files_points_to_its_folder() {
    let scratch = Scratch::new();
    scratch.plugin("p", "", "() => 1");
    for file in ["p/plugin.toml", "p/plugin.js"] {
        install(&scratch, file).fails(2, "name the folder");
        scratch
            .run(&["call", "--plugin", file, "run"])
            .fails(2, "name the folder");
    }
}

#[test]
fn list_and_show_describe_what_is_installed() {
    let scratch = with_granted_writer("description = 'Writes'\nuses = ['file_write']");
    let table = scratch.run(&["plugin", "list"]).ok();
    assert_eq!(
        table.lines().last().unwrap().split_whitespace().collect::<Vec<_>>(),
        ["p", "1", "file_write", "Writes"]
    );
    assert_has(&scratch.run(&["plugin", "show", "p"]).ok(), "Grants       file:a");
    let shown = scratch.run(&["plugin", "show", "p", "--json"]).json();
    assert_eq!(
        [
            &shown["tools"][0]["name"],
            &shown["language"],
            &shown["grants"][0]["caller"]
        ],
        ["p_run", "javascript", "plugin:p"]
    );
    scratch
        .run(&["plugin", "show", "../plugins/p"])
        .fails(2, "is not a name");
    scratch.run(&["plugin", "remove", ".."]).fails(2, "is not a name");
}

#[test]
fn an_authors_text_cannot_move_the_cursor_or_forge_a_line() {
    let scratch = Scratch::new();
    let text = "x\u{1b}[2J\u{9b}\u{202e}\r\u{2028}\n  Can use      forged";
    let tools = [json!({ "name": "run", "description": text })];
    let manifest = json!({ "name": "p", "version": text, "description": text, "tools": tools });
    scratch.write("p/plugin.json", manifest.to_string());
    scratch.write("p/plugin.js", "");
    let commands: [&[&str]; 5] = [
        &["plugin", "install", "-y", "p"],
        &["plugin", "list"],
        &["plugin", "show", "p"],
        &["plugin", "show", "p", "--json"],
        &["tools"],
    ];
    for command in commands {
        let outcome = scratch.run(command);
        let shown = outcome.ok() + &outcome.stderr;
        assert!(
            !shown.contains(['\u{1b}', '\u{9b}', '\u{202e}', '\r', '\u{2028}']),
            "{shown:?}"
        );
        assert!(!shown.contains("\n  Can use      f"), "{shown}");
    }
    assert_eq!(
        scratch.run(&["plugin", "list", "--json"]).json()[0]["description"],
        text
    );
}
