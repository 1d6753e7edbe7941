//! What other processes do to the workspace while a server runs.

use super::client::{Client, NEW, OLD, choose};
use super::{install, install_skill};
use crate::support::{Reply, Scratch, Server, Value, assert_has, json};

const CHANGED: &str = "notifications/tools/list_changed";
const USES: &str = "uses = ['file_write']";
const WRITER: &str = "() => nocturn.call('file_write', { path: 'a', content: '' })";

fn run_writer() -> Value {
    json!({ "name": "writer_run" })
}

#[test]
fn installs_upgrades_and_removals_are_announced_and_take_effect() {
    for version in [OLD, NEW] {
        let scratch = Scratch::new();
        let mut client = Client::new(&scratch, version, &[]);
        if version == NEW {
            let notifications = json!({ "toolsListChanged": true, "resourcesListChanged": true });
            client.send("subscriptions/listen", json!({ "notifications": notifications }));
            client.expect("notifications/subscriptions/acknowledged");
        }
        install(&scratch, "greet", "instance = 'kept'", "() => 'hello'");
        client.expect(CHANGED);
        assert!(client.names().contains(&"greet_run".to_owned()));
        assert_eq!(client.call("greet_run", json!({})).unwrap(), "hello");

        install(&scratch, "greet", "instance = 'kept'", "() => 'howdy'");
        client.expect(CHANGED);
        assert_eq!(client.run("print(nocturn.call('greet_run'))").unwrap(), "howdy");

        scratch.run(&["plugin", "remove", "-y", "greet"]).ok();
        client.expect(CHANGED);
        assert_has(&client.call("greet_run", json!({})).unwrap_err(), "unknown_tool");

        install_skill(&scratch, "tidy");
        client.expect(CHANGED);
        client.expect("notifications/resources/list_changed");
        assert_has(&client.description("skill_load"), "- tidy: About tidy");
        assert_eq!(client.call("skill_load", json!({ "name": "tidy" })).unwrap(), "Do it.");
    }
}

#[test]
fn a_grant_holds_from_when_it_is_added_until_it_is_revoked() {
    let scratch = Scratch::new();
    let mut client = Client::new(&scratch, OLD, &[]);
    let mut is_allowed = || client.call("file_write", json!({ "path": "a", "content": "" })).is_ok();
    assert!(!is_allowed());
    scratch.run(&["grants", "add", "file:a"]).ok();
    assert!(is_allowed());
    scratch.run(&["grants", "revoke", "file:a"]).ok();
    assert!(!is_allowed());
}

#[test]
fn a_secret_is_sent_as_it_is_now() {
    let scratch = Scratch::new();
    let web = Server::http(|_| Reply::ok(""));
    let credential = format!(
        "{{ name = 'key', host = '127.0.0.1:{}', header = 'X-Key', optional = true }}",
        web.port
    );
    let tool = format!("async () => (await fetch('http://127.0.0.1:{}')).status", web.port);
    install(
        &scratch,
        "api",
        &format!("uses = ['http_read']\ncredentials = [{credential}]"),
        &tool,
    );
    let mut client = Client::new(&scratch, OLD, &["--allow=net:127.0.0.1:*"]);
    let mut sent = || {
        client
            .call("api_run", json!({}))
            .map(|_| web.requests().pop().unwrap().headers.remove("x-key"))
    };
    assert_eq!(sent(), Ok(None));
    for value in ["the-first-value", "the-second-value"] {
        scratch
            .nocturn(&["secret", "set", "plugin:api/key"])
            .stdin(value)
            .run()
            .ok();
        assert_eq!(sent(), Ok(Some(value.to_owned())));
    }
    scratch.run(&["secret", "remove", "-y", "plugin:api/key"]).ok();
    assert_eq!(sent(), Ok(None));
}

#[test]
fn an_answer_for_this_process_does_not_pass_to_a_plugins_successor() {
    let scratch = Scratch::new();
    install(&scratch, "writer", USES, WRITER);
    let mut client = Client::asking(&scratch, OLD, &[]);
    let mut questions = || {
        let mut count = 0;
        let human = |form: &Value| {
            assert_has(form["message"].as_str().unwrap(), "plugin:writer wants");
            count += 1;
            choose("allow file:a until this process ends")
        };
        client.attend(run_writer(), human).unwrap();
        count
    };
    assert_eq!((questions(), questions()), (1, 0));
    install(&scratch, "other", "", "() => 1");
    assert_eq!(questions(), 0);
    install(&scratch, "writer", "uses = ['file_write', 'file_read']", WRITER);
    assert_eq!((questions(), questions()), (1, 0));
    scratch.run(&["plugin", "remove", "-y", "writer"]).ok();
    scratch.run(&["plugin", "install", "-y", "writer"]).ok();
    assert_eq!(questions(), 1);
}

#[test]
fn a_yes_to_a_plugin_that_was_removed_meanwhile_is_not_remembered() {
    let scratch = Scratch::new();
    install(&scratch, "writer", USES, WRITER);
    let human = |_: &Value| {
        scratch.run(&["plugin", "remove", "-y", "writer"]).ok();
        choose("allow file:a always")
    };
    Client::asking(&scratch, NEW, &[]).attend(run_writer(), human).unwrap();
    assert_eq!(scratch.run(&["grants", "list", "--json"]).json(), json!([]));
}

#[test]
fn an_answer_for_this_process_ends_with_the_skill_that_it_was_given_to() {
    let scratch = Scratch::new();
    let write = |path: &str| format!("await nocturn.fs.writeFile('{path}', '');");
    scratch.write("tidy/go.js", ["a", "a", "b", "a"].map(write).concat());
    install_skill(&scratch, "tidy");
    let mut terminal = scratch.nocturn(&["skill", "run", "tidy", "go.js"]).in_terminal();
    terminal.answer("p");
    terminal.expect("change b");
    install_skill(&scratch, "tidy");
    terminal.answer("y");
    terminal.answer("n");
    assert_eq!(terminal.finish().status, 3);
}
