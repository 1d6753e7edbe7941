//! The skill that a plugin brings.

use super::{WRITER, grant, install, installed, run, show, text, write};
use crate::support::{Outcome, Reply, Scratch, Server, json};

/// Writes the plugin `p`, whose skill is `guide` and has `script` as its `run.js`, and installs it.
fn install_plugin(scratch: &Scratch, manifest: &str, front: &str, script: &str) -> Outcome {
    scratch.plugin("p", manifest, "() => 1");
    scratch.write("p/SKILL.md", text("guide", front));
    scratch.write("p/run.js", script);
    scratch.run(&["plugin", "install", "-y", "p"])
}

#[test]
fn it_comes_and_goes_with_the_plugin_and_so_do_its_grants() {
    let scratch = Scratch::new();
    for file in ["p/.env", "p/tests/a.toml", "p/target/a"] {
        scratch.write(file, "");
    }
    let install = || install_plugin(&scratch, "uses = ['file_write']", "model: large", WRITER);
    install().fails(0, "guide").fails(0, "outside the specification: model");
    let skill = show(&scratch, "guide");
    assert_eq!(
        (&skill["source"], &skill["files"]),
        (&json!("plugin:p"), &json!(["run.js"]))
    );
    scratch
        .run(&["skill", "remove", "guide"])
        .fails(2, "comes and goes with the plugin p");
    grant(&scratch, "guide");
    run(&scratch, "guide", "run.js", &[]).ok();
    install().ok();
    run(&scratch, "guide", "run.js", &[]).fails(3, "nobody to ask");
    grant(&scratch, "guide");
    scratch.run(&["plugin", "remove", "p"]).ok();
    assert!(installed(&scratch).is_empty());
    assert_eq!(scratch.run(&["grants", "list", "--json"]).json(), json!([]));
}

#[test]
fn its_scripts_have_no_tool_or_host_that_the_plugin_lacks() {
    let scratch = Scratch::new();
    let server = Server::http(|_| Reply::ok(""));
    let script = "if (process.argv[2]) await fetch(process.argv[2]); else nocturn.call('file_write', {})";
    install_plugin(
        &scratch,
        "uses = ['http_read']\nhosts = ['example.com']",
        "allowed-tools: Write WebFetch",
        script,
    )
    .ok();
    assert_eq!(show(&scratch, "guide")["uses"], json!(["http_read"]));
    run(&scratch, "guide", "run.js", &[]).fails(1, "file_write");
    run(&scratch, "guide", "run.js", &[&server.allow(), "--", &server.url("/")]).fails(3, "hosts");
    assert!(server.requests().is_empty());
}

#[test]
fn the_users_skill_wins_a_clash_and_its_grants_never_pass_to_the_plugins() {
    let scratch = Scratch::new();
    write(&scratch, "guide", "");
    scratch.write("guide/run.js", WRITER);
    install(&scratch, "guide").ok();
    grant(&scratch, "guide");
    install_plugin(&scratch, "uses = ['file_write']", "", WRITER).fails(0, "your own skill guide hides it");
    assert_eq!(show(&scratch, "guide")["source"], "user");
    run(&scratch, "guide", "run.js", &[]).ok();
    scratch.run(&["skill", "remove", "guide"]).ok();
    assert_eq!(show(&scratch, "guide")["source"], "plugin:p");
    run(&scratch, "guide", "run.js", &[]).fails(3, "nobody to ask");
}

#[test]
fn an_install_says_which_skill_hides_which() {
    let scratch = Scratch::new();
    let bring = |plugin: &str| {
        scratch.plugin(plugin, "", "() => 1");
        scratch.write(&format!("{plugin}/SKILL.md"), text("guide", ""));
        scratch.run(&["plugin", "install", "-y", plugin])
    };
    bring("b").ok();
    assert!(!bring("b").stderr.contains("hides"));
    bring("c").fails(0, "the plugin b's skill guide hides it");
    bring("a").fails(0, "it hides the plugin b's skill guide");
    assert_eq!(show(&scratch, "guide")["source"], "plugin:a");
    write(&scratch, "guide", "");
    install(&scratch, "guide").fails(0, "it hides the plugin a's skill");
}

#[test]
fn installing_in_place_never_replaces_the_users_own_folder_named_skill() {
    let scratch = Scratch::new();
    let folder = "workspace/plugins/p";
    write(&scratch, "p", "");
    scratch.write("p/skill/mine.md", "mine");
    let source = scratch.plugin("p", "", "() => 1");
    std::fs::create_dir_all(scratch.path("workspace/plugins")).unwrap();
    std::fs::rename(source, scratch.path(folder)).unwrap();
    let install = || scratch.run(&["plugin", "install", "-y", folder]);
    install().fails(2, "is in the way");
    std::fs::rename(scratch.path(folder).join("skill"), scratch.path("p")).unwrap();
    assert_eq!(scratch.read("p/mine.md"), "mine");
    install().ok();
    install().ok();
    assert_eq!(installed(&scratch), ["p"]);
}
