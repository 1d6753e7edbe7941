//! `disable-model-invocation`

use super::{install, installed, run, write};
use crate::mcp::client::{Client, NEW};
use crate::support::{Scratch, assert_has, json};

fn with_skills() -> Scratch {
    let scratch = Scratch::new();
    write(&scratch, "all/beds", "disable-model-invocation: false");
    write(&scratch, "all/clear-plot", "disable-model-invocation: true");
    write(&scratch, "all/clear-path", "disableModelInvocation: 'Yes'");
    write(&scratch, "all/clear-pond", "  disable-model-invocation: true");
    scratch.write(
        "all/clear-plot/go.js",
        "print(await nocturn.skillFile('clear-plot', 'a'))",
    );
    scratch.write("all/clear-plot/a", "dug");
    install(&scratch, "all").ok();
    scratch
}

#[test]
fn the_user_can_list_show_and_run_it() {
    let scratch = with_skills();
    assert_eq!(installed(&scratch), ["beds", "clear-path", "clear-plot", "clear-pond"]);
    assert_has(&scratch.run(&["skill", "show", "clear-plot"]).ok(), "not told of it");
    assert_eq!(run(&scratch, "clear-plot", "go.js", &[]).ok(), "dug\n");
}

#[test]
fn no_list_of_an_mcp_server_has_it() {
    let scratch = with_skills();
    let mut client = Client::new(&scratch, NEW, &[]);
    for list in [
        client.description("skill_load"),
        client.call("skill_search", json!({ "query": "about" })).unwrap(),
        client.request("skills/list", json!({})).to_string(),
        client.request("resources/list", json!({})).to_string(),
    ] {
        assert!(list.contains("beds") && !list.contains("clear-"), "{list}");
    }
}

#[test]
fn a_model_that_asks_for_it_is_told_that_there_is_none() {
    let scratch = with_skills();
    let mut client = Client::new(&scratch, NEW, &[]);
    for name in ["clear-plot", "clear-plop"] {
        for error in [
            client.call("skill_load", json!({ "name": name })),
            client.call("skill_read", json!({ "name": name, "path": "SKILL.md" })),
            client.run(&format!("await nocturn.skillFile('{name}', 'SKILL.md')")),
        ] {
            let error = error.unwrap_err();
            assert!(
                error.contains("no skill named") && !error.contains("did you mean"),
                "{error}"
            );
        }
    }
    client.refusal("skills/get", json!({ "uri": "skill://clear-plot/SKILL.md" }));
    client.refusal("resources/read", json!({ "uri": "skill://clear-plot/a" }));
    client.refusal("resources/directory/read", json!({ "uri": "skill://clear-plot" }));
}
